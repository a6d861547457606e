//! The Markdown of a report as HTML.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use orthofit::Diagnostic;
use orthofit::output::report::mathml;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

fn parse(text: &str) -> Parser<'_> {
    Parser::new_ext(
        text,
        Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
    )
}

/// The words of the first heading in `text`.
pub fn first_heading(text: &str) -> Option<String> {
    let mut events = parse(text);
    events.find(|event| matches!(event, Event::Start(Tag::Heading { .. })))?;
    let heading = events.take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let words = heading.filter_map(|event| match event {
        Event::Text(words) | Event::Code(words) | Event::InlineMath(words) => {
            Some(words.into_string())
        }
        _ => None,
    });
    Some(words.collect())
}

/// `text` as HTML, with its mathematics as MathML, and its pictures, which lie beside the `script`,
/// taken in. Tags in it stay text.
pub fn to_html(text: &str, script: &Path) -> Result<String, Diagnostic> {
    let convert = |event| {
        Ok(match event {
            Event::InlineMath(latex) => Event::InlineHtml(mathml(&latex, false).into()),
            Event::DisplayMath(latex) => Event::InlineHtml(mathml(&latex, true).into()),
            Event::Html(tag) | Event::InlineHtml(tag) => Event::Text(tag),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
            Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
                let dest_url = embedded(script, &dest_url)?.into();
                Event::Start(Tag::Image { link_type, dest_url, title, id })
            }
            event => event,
        })
    };
    let mut is_kept = true;
    let is_harmless = |event: &Event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => {
            is_kept = is_plain_link(dest_url);
            is_kept
        }
        Event::End(TagEnd::Link) => is_kept,
        _ => true,
    };
    let events =
        parse(text).filter(is_harmless).map(convert).collect::<Result<Vec<_>, Diagnostic>>()?;
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    Ok(html)
}

/// Whether a link only leads somewhere. Other schemes, such as `javascript:`, can run code.
fn is_plain_link(url: &str) -> bool {
    const SCHEMES: [&str; 5] = ["http", "https", "ftp", "mailto", "doi"];
    let scheme = url.split(['/', '?', '#']).next().and_then(|start| start.split_once(':'));
    scheme.is_none_or(|(scheme, _)| SCHEMES.contains(&&*scheme.to_lowercase()))
}

/// The picture that the prose of the `script` calls `name`, as a data URL.
fn embedded(script: &Path, name: &str) -> Result<String, Diagnostic> {
    let path = script.with_file_name(&*percent_decode_str(name).decode_utf8_lossy());
    let refusal = |reason: &dyn std::fmt::Display| {
        Diagnostic::new(format!("cannot put the picture `{name}` in the report: {reason}"))
            .help("a report needs no network, so its pictures are files, relative to the script")
    };
    let kind = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => "png",
        Some("jpg" | "jpeg") => "jpeg",
        Some("gif") => "gif",
        Some("svg") => "svg+xml",
        _ => return Err(refusal(&"it must be a .png, .jpg, .gif or .svg file")),
    };
    // A report is made to be passed on, so someone else's script must not gather private files.
    let real = |path: &Path| path.canonicalize().map_err(|error| refusal(&error));
    if !real(&path)?.starts_with(real(&script.with_file_name("."))?) {
        return Err(refusal(&"it must lie in the script's folder, or below"));
    }
    let bytes = std::fs::read(path).map_err(|error| refusal(&error))?;
    Ok(format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(bytes)))
}
