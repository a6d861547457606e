//! Numbers as text, the same in messages, reports and files.

/// The shortest text that reads back as `value`: `3`, `0.1`, `1.5e-9`, `nan`.
pub fn exact(value: f64) -> String {
    if value.is_nan() {
        "nan".into()
    } else if value == 0.0 {
        "0".into()
    } else if (1e-4..1e16).contains(&value.abs()) {
        format!("{value}")
    } else {
        format!("{value:e}")
    }
}

/// The decimal that `value` is shown as, rounded to `places` after the point, with halves away from 0.
pub fn to_places(value: f64, places: usize) -> f64 {
    /// The highest power of ten that `f64` holds exactly.
    const EXACT_POWER: usize = 22;
    let scale = 10f64.powi(places.min(EXACT_POWER) as i32);
    let scaled = value * scale;
    // Reading the decimal and scaling it round once each, which can decide only a near tie.
    if places <= EXACT_POWER
        && (scaled.fract().abs() - 0.5).abs() > 2.0 * f64::EPSILON * scaled.abs()
    {
        return scaled.round() / scale;
    }
    let shortest = format!("{:e}", value.abs());
    let Some((digits, exponent)) = shortest.split_once('e') else { return value };
    let digits = digits.replace('.', "");
    let kept = exponent.parse::<i64>().unwrap_or_default() + 1 + places as i64;
    let magnitude = match usize::try_from(kept).map(|kept| digits.split_at_checked(kept)) {
        Ok(None) => value,
        Ok(Some((head, tail))) => {
            let whole = head.parse::<u64>().unwrap_or_default() + u64::from(tail >= "5");
            format!("{whole}e-{places}").parse().unwrap_or(value)
        }
        Err(_) => 0.0,
    };
    magnitude.copysign(value)
}

/// `value` rounded to `digits` significant digits, without trailing zeros. Whole numbers below
/// 1e9 are counts or years more often than measurements, and are shown in full.
pub fn rounded(value: f64, digits: usize) -> String {
    if digits >= 17 || !value.is_finite() || (value.fract() == 0.0 && value.abs() < 1e9) {
        return exact(value);
    }
    let digits = digits.max(1);
    let scientific = format!("{value:.*e}", digits - 1);
    match scientific.parse::<f64>() {
        // Fixed notation would pad with zeros that look like digits.
        Ok(near) if near.is_finite() && near.abs() >= 10f64.powi(digits as i32) => {
            format!("{near:e}")
        }
        Ok(near) if near.is_finite() => exact(near),
        _ => scientific,
    }
}

/// [`rounded`] in LaTeX, for use inside mathematics: `1.5 \times 10^{-9}`.
pub fn latex(value: f64, digits: usize) -> String {
    let text = rounded(value, digits);
    match text.split_once('e') {
        Some(("1", exponent)) => format!("10^{{{exponent}}}"),
        Some((mantissa, exponent)) => format!(r"{mantissa} \times 10^{{{exponent}}}"),
        None => text.replace("inf", r"\infty").replace("nan", r"\mathrm{nan}"),
    }
}

/// A count with its noun: "1 node", "3 nodes".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few of some numbered things: "line 4", "lines 4, 7 and 9", "rows 1, 2, … (40 in all)".
pub fn listed(numbers: &[usize], noun: &str) -> String {
    const SHOWN: usize = 8;
    let texts: Vec<String> = numbers.iter().take(SHOWN).map(usize::to_string).collect();
    match texts.split_last() {
        Some((only, [])) => format!("{noun} {only}"),
        Some((last, rest)) if numbers.len() <= SHOWN => {
            format!("{noun}s {} and {last}", rest.join(", "))
        }
        _ => format!("{noun}s {}, … ({} in all)", texts.join(", "), numbers.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_text_is_short_and_reads_back() {
        let texts = [3.0, -0.0, 0.1, 1.5e-9, 1e300, f64::NEG_INFINITY].map(exact);
        assert_eq!(texts, ["3", "0", "0.1", "1.5e-9", "1e300", "-inf"]);
    }

    #[test]
    fn rounding_shows_no_padding_zeros() {
        let values = [0.010000000000000002, 1234567.8, 999999.7, 1e7, f64::MAX];
        let texts = ["0.01", "1.23457e6", "1e6", "10000000", "1.79769e308"];
        assert_eq!(values.map(|value| rounded(value, 6)), texts);
    }
}
