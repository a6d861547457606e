//! Items of `plot` that were meant as options, and would otherwise be drawn as labelled curves.

use crate::interpreter::{Call, Diagnostic, Item, Value, suggest};

/// The options of MATLAB, matplotlib, R and gnuplot, with what there is here.
const FOREIGN: &[(&[&str], &str)] = &[
    (
        &[
            "linewidth",
            "lw",
            "lwd",
            "color",
            "colour",
            "col",
            "alpha",
            "grid",
            "fontsize",
            "cex",
            "markersize",
            "ms",
            "dpi",
            "zorder",
        ],
        "widths, colours, fonts and the grid are chosen for you",
    ),
    (
        &["marker", "pch", "linestyle", "ls", "lty", "style", "type", "dashed"],
        "`scatter(xs, ys)` draws points, and `line(xs, ys, dashed)` a dashed line",
    ),
    (
        &["legend", "label"],
        "`labels=[\"a\", \"b\"]` sets the legend, and `name=expr` labels one curve",
    ),
    (&["main", "xlab", "ylab"], "text is set with `title=`, `xlabel=` and `ylabel=`"),
    (&["figsize", "width", "height"], "`size=[800, 500]` sets the size in pixels"),
    (
        &["xrange", "yrange", "axis", "xticks", "yticks"],
        "ranges are set with `xlim=[0, 1]` and `ylim=[0, 1]`",
    ),
    (&["log", "xscale", "yscale", "xlog", "ylog"], "`logx` and `logy` give logarithmic axes"),
];

/// The error for an item that is no curve. `value` is what it gave, unless it failed.
pub fn mistaken_option(
    call: &Call,
    item: Item,
    value: Option<&Value>,
    sweeps: bool,
) -> Option<Diagnostic> {
    let Some(label) = item.label_span() else {
        return value.is_none().then(|| misspelt_flag(call, item)).flatten();
    };
    // In a sweep, one number or truth value is a point of a curve.
    let is_single = matches!(value, Some(Value::Number(_) | Value::Bool(_) | Value::Text(_)));
    if !(item.is_literal() || value.is_none() || is_single && !sweeps) {
        return None;
    }
    let options: Vec<_> = call.builtin.options().map(|option| option.name).collect();
    let error = Diagnostic::new(format!("`plot` has no option `{}`", label.text()));
    let word = label.text().to_lowercase();
    let error = match FOREIGN.iter().find(|(names, _)| names.contains(&word.as_str())) {
        Some((_, advice)) => error.at(label).help(*advice),
        None if matches!(value, Some(Value::Bool(_) | Value::Text(_) | Value::List(_)))
            || word.len() > 3 && suggest::nearest(&word, &options).is_some() =>
        {
            suggest::among(error, label, &options, "options")
        }
        None => return None,
    };
    Some(match value {
        Some(Value::Number(_) | Value::Array(_)) => error.help("to draw it, choose another label"),
        _ => error,
    })
}

/// The error for an item that has no value because it was meant for `logx` or `logy`.
fn misspelt_flag(call: &Call, item: Item) -> Option<Diagnostic> {
    let word = item.label();
    let flag = match word {
        _ if call.interpreter.state.variable_named(word).is_some() => return None,
        "loglog" | "logxy" => "logx logy",
        "semilogx" | "xlog" => "logx",
        "semilogy" | "ylog" => "logy",
        _ => suggest::misspelt(word, ["logx", "logy"])?,
    };
    Some(Diagnostic::new(format!("unknown option `{word}`")).correct(item.span(), flag))
}
