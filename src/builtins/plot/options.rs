//! The options of plots.

use crate::interpreter::{Argument, Call, Diagnostic, Result, Value, Vector};
use crate::number::{counted, exact};
use crate::numerics::Interval;
use crate::output::{Axis, Figure, View};

/// How functions are to be sampled.
pub fn view(call: &Call) -> Result<View> {
    let on = call.option::<Interval>("on")?;
    if on.is_some_and(|on| !on.is_finite()) {
        let error =
            Diagnostic::new("a plot needs a finite interval").help("for example `on=[0, 10]`");
        return Err(error.at(&call.required("on")?.span));
    }
    let on = on.or(call.option::<Interval>("xlim")?.filter(|limits| limits.is_finite()));
    Ok(View {
        domain: call.setup().domain(),
        on,
        log_x: call.flag("logx")?,
        log_y: call.flag("logy")?,
    })
}

/// Sets the title, the size and the axes.
pub fn apply(call: &Call, figure: &mut Figure) -> Result<()> {
    if let Some(title) = call.option("title")? {
        match figure.panels.as_mut_slice() {
            [panel] => panel.title = title,
            _ => figure.title = title,
        }
    }
    figure.size = call.argument("size").map(size).transpose()?.or(figure.size);
    for panel in &mut figure.panels {
        set_axis(call, &mut panel.x, ["logx", "xlabel", "xlim"])?;
        set_axis(call, &mut panel.y, ["logy", "ylabel", "ylim"])?;
    }
    Ok(())
}

fn set_axis(call: &Call, axis: &mut Axis, [log, label, limits]: [&str; 3]) -> Result<()> {
    axis.log = call.option(log)?.unwrap_or(axis.log);
    if let Some(label) = call.option(label)? {
        axis.label = label;
    }
    let Some(argument) = call.argument(limits) else { return Ok(()) };
    let range: Interval = argument.to()?;
    if axis.log && (range.upper() <= 0.0 || (range.lower() <= 0.0 && range.lower().is_finite())) {
        let upper = exact(if range.upper() > 0.0 { range.upper() } else { 1.0 });
        return Err(Diagnostic::new(format!("a log axis cannot reach {}", exact(range.lower())))
            .at(&argument.span)
            .help(format!(
                "give positive limits, or let the data choose the lower: `{limits}=[-inf, {upper}]`"
            )));
    }
    axis.limits = Some(range);
    Ok(())
}

fn size(argument: &Argument) -> Result<[f64; 2]> {
    let &[width, height] = argument.to::<Vector>()?.as_slice() else {
        return Err(argument.mismatch("a width and a height in pixels, such as [800, 500]"));
    };
    let fits = |size: [f64; 2]| size.iter().all(|length| Figure::SIZES.contains(length));
    if fits([width, height]) {
        return Ok([width, height]);
    }
    let (least, most) = Figure::SIZES.into_inner();
    let error = Diagnostic::new(format!("`size` is in pixels, from {least} to {most} each way"))
        .at(&argument.span);
    Err(match [width, height].map(|inches| (96.0 * inches).round()) {
        [across, up] if fits([across, up]) => {
            error.help(format!("for {width} by {height} inches, write `size=[{across}, {up}]`"))
        }
        _ => error,
    })
}

/// Puts the strings of `labels=` in the legend: one for each entry, or else for each series.
pub fn relabel(call: &Call, figure: &mut Figure) -> Result<()> {
    let Some(argument) = call.argument("labels") else { return Ok(()) };
    let labels: Vec<String> = match &argument.value {
        Value::List(list) => {
            argument.blame(list.items().iter().map(|label| label.to("a label")).collect())?
        }
        Value::Text(label) => vec![label.to_string()],
        _ => return Err(argument.mismatch("a list of strings, such as [\"fit\", \"data\"]")),
    };
    let mut series: Vec<_> = figure.panels.iter_mut().flat_map(|panel| &mut panel.series).collect();
    if series.len() != labels.len() && series.iter().any(|series| !series.label.is_empty()) {
        series.retain(|series| !series.label.is_empty());
    }
    if series.len() != labels.len() {
        let (given, drawn) = (counted(labels.len(), "string"), counted(series.len(), "curve"));
        return Err(Diagnostic::new(format!("`labels` has {given}, but the plot has {drawn}"))
            .at(&argument.span));
    }
    series.into_iter().zip(labels).for_each(|(series, label)| series.label = label);
    Ok(())
}
