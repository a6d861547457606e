//! Making text stay text, in each format that output is written in.

/// `text` on one line, with no control character that a terminal would obey.
pub fn line(text: &str) -> String {
    let visible = |character: char| match character {
        '\t' | '\n' | '\r' => ' ',
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(visible).collect()
}

/// `text` for an HTML element or a quoted attribute.
pub fn html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// `text` for a Markdown paragraph or table cell.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in line(text).chars() {
        if r"\`*_[]<>|#$~&".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// `text` for LaTeX's text mode, with no package loaded.
pub fn latex(text: &str) -> String {
    let spell = |character: char| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!(r"\{character}"),
        // After the `\\` that ends a row, these would be read as its options.
        '[' | '*' => format!("{{{character}}}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '"' => r#"\texttt{"}"#.into(),
        '<' | '>' | '|' => format!("${character}$"),
        _ if let Some(symbol) = symbol(character) => format!("${symbol}$"),
        _ if is_in_text_fonts(character) => character.into(),
        // XeTeX and LuaTeX take any character, but pdfTeX would stop at this one.
        _ => format!(r"\ifdefined\Umathchar {character}\else(U+{:04X})\fi{{}}", character as u32),
    };
    line(text).chars().map(spell).collect()
}

/// Whether pdfLaTeX can set a character in its default font encoding, OT1.
fn is_in_text_fonts(character: char) -> bool {
    let is_latin = character <= 'ž' && !"«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų".contains(character);
    is_latin || "ȘșȚț–—‘’“”†‡•…‰€℃№™".contains(character)
}

/// The mathematics for a character that LaTeX's text fonts lack.
fn symbol(character: char) -> Option<&'static str> {
    const CHARACTERS: &str = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ−≤≥≠≈∞√∫∑‖⋮⋯→ᵀ⁻⁰⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉\
        ϕϵϑϱϖςο′″‴\u{2126}\u{2206}\u{212b}∂∇ℓℏ⋅∘∝∼⟨⟩⊥∥⁺ⁿ₊₋ᵢⱼₖₙₓ";
    const SYMBOLS: &str = r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa
        \lambda \mu \nu \xi \pi \rho \sigma \tau \upsilon \varphi \chi \psi \omega \Gamma \Delta
        \Theta \Lambda \Xi \Pi \Sigma \Phi \Psi \Omega - \le \ge \ne \approx \infty \surd \int \sum
        \| \vdots \cdots \to ^T ^- ^0 ^4 ^5 ^6 ^7 ^8 ^9 _0 _1 _2 _3 _4 _5 _6 _7 _8 _9
        \phi \epsilon \vartheta \varrho \varpi \varsigma o ^\prime ^{\prime\prime} ^{\prime\prime\prime} \Omega \Delta \mbox{\AA}
        \partial \nabla \ell \hbar \cdot \circ \propto \sim \langle \rangle \perp \parallel
        ^+ ^n _+ _- _i _j _k _n _x";
    if character.is_ascii() {
        return None;
    }
    SYMBOLS.split_whitespace().nth(CHARACTERS.chars().position(|known| known == character)?)
}
