//! The commands that set and show the set-up.

use crate::interpreter::setup::{Setup, Unset};
use crate::interpreter::{
    Answer, Argument, Builtin, Call, Diagnostic, Form, Kind, Parameter, Result, Value,
};
use crate::numerics::Interval;

const fn setting(name: &'static str, summary: &'static str) -> Builtin {
    Builtin::new(name, Form::Setting, summary, set_or_read)
}

pub const BUILTINS: &[Builtin] = &[
    Builtin::command("setup", "Shows the seven settings that describe the experiment.", setup)
        .details(
            "The settings are `domain`, `measure`, `basis`, `nodes`, `noise`, `weights` and `target`. \
             Each is set by its command and shown by its bare name, in any order. An option of the \
             same name overrides it for one question, and so do `degree=`, `sigma=` and `cov=`.",
        )
        .example("nodes gauss 31\nbasis legendre 30\nsetup")
        .see(&["reset", "error"]),
    Builtin::new("domain", Form::Setting, "The interval of every family, measure and plot that has no `on=`.", domain)
        .takes(&[Parameter::optional("interval", "two finite ends; the default is `[-1, 1]`")])
        .details("The default is never mixed with another interval: nodes that seem meant for one are an error until you set the domain.")
        .example("domain [0, 10]\nequispaced(3).x")
        .see(&["setup"]),
    setting("measure", "The law of the point X at which the fit will be used.")
        .takes(&[Parameter::optional("law", "one of the choices below; the default is `uniform`")])
        .details("It is scaled to mass 1. Changing it never moves the nodes.")
        .example("measure normal mean=0.1 sd=0.3\nmeasure density(1 - x^2)")
        .see(&["expect", "recurrence"]),
    setting("basis", "The degree of the fit, and the polynomials that it is written in.")
        .takes(&[Parameter::optional("family", "a family and a degree; a degree alone means `legendre`")])
        .details("`basis[k]` is the polynomial of degree k. The expected error depends only on the degree.")
        .example("basis chebyshev 8\nbasis[2](0.5)")
        .see(&["matrix", "amplification"]),
    setting("nodes", "Where the samples are taken.")
        .takes(&[Parameter::optional("points", "a family and a count, or a vector")])
        .details(
            "Nodes act as the vector of their points: ascending for a family, and as given for a list. \
             `.x` is the points and `.w` the quadrature weights. An orthogonal family with n stands \
             for the n zeros of its polynomial of degree n.",
        )
        .example("nodes [-1, 0, 0, 1]\nnodes gauss 5\nnodes.w")
        .see(&["domain", "optimal"]),
    setting("noise", "The Gaussian noise on the samples.")
        .takes(&[
            Parameter::optional("model", "`ar1` and its correlation, or a deviation").of_kind(Kind::PerPoint),
            Parameter::named("sigma", "standard deviations: a number, a vector or a formula in `x`").of_kind(Kind::PerPoint),
            Parameter::named("cov", "a covariance matrix, or a function `k(s, t)`").of_kind(Kind::Kernel),
        ])
        .details("On a question, `sigma=` replaces the deviations and keeps the correlation, and `cov=` replaces both.")
        .example("noise sigma=0.1 + x^2\nnoise ar1 0.9 sigma=0.2")
        .see(&["weights", "simulate"]),
    setting("weights", "The w in the fit's min Σ w_i r_i².")
        .takes(&[Parameter::optional("rule", "a choice below, a vector or a formula in `x`; the default is `equal`").of_kind(Kind::PerPoint)])
        .example("weights gls\nweights 1 - x^2")
        .see(&["noise"]),
    setting("target", "The true function, where it is not a polynomial of the basis's degree.")
        .takes(&[Parameter::optional("function", "a function, a formula in `x`, or `none`").of_kind(Kind::Function)])
        .details("With a target, `error` includes `bias2`. In an expression, `target(t)` evaluates it.")
        .example("target 1/(1 + 25*x^2)\nprint target(0.2)")
        .see(&["bias2", "project"]),
    Builtin::function("none", "Clears a setting.", |_| Ok(Unset(None).into()))
        .example("target exp(x)\ntarget none"),
    Builtin::command("reset", "Restores the default settings. Variables are kept.", reset)
        .example("domain [0, 1]\nreset\ndomain")
        .see(&["setup", "seed"]),
];

fn set_or_read(call: &mut Call) -> Result<Value> {
    let setting = call.builtin.name;
    if call.arguments.is_empty() {
        return Ok(call.setup().read(setting));
    }
    let mut setup = call.setup().clone();
    // `noise sigma=…` describes the whole noise, unlike the override of that name.
    if setting == "noise" {
        setup.set(&Argument::new(setting, Unset(None).into(), call.span))?;
    }
    call.arguments.sort_by_key(|argument| argument.name == "sigma");
    for (index, argument) in call.arguments.iter().enumerate() {
        let name = if matches!(argument.name, "sigma" | "cov") { argument.name } else { setting };
        // Only `sigma=` adds to an earlier argument, and only to one that gives a correlation.
        if index > 0 && (name != "sigma" || setup.noise()?.independent().is_some()) {
            let earlier = call.arguments[index - 1].span.text();
            let message = format!("the noise is given twice: this would replace `{earlier}`");
            return Err(Diagnostic::new(message).at(&argument.span).help("keep one of them"));
        }
        setup.set(&Argument { name, ..argument.clone() })?;
    }
    call.interpreter.state.setup = setup;
    Ok(Value::Nothing)
}

fn domain(call: &mut Call) -> Result<Value> {
    let support = |setup: &Setup| setup.nodes().ok()?.support();
    let (old, was_on) = (call.setup().domain(), support(call.setup()));
    let value = set_or_read(call)?;
    let has_moved = call.setup().domain() != old;
    if has_moved && was_on == Some(old) && support(call.setup()) == was_on {
        call.warn(format!(
            "the nodes stay on {old}, where they were made; set them again to move them"
        ))?;
    }
    Ok(value)
}

fn setup(call: &mut Call) -> Result<Value> {
    let report = call.setup().report();
    Ok(Answer::new("the set-up", move |_| Ok(report.clone())).into())
}

fn reset(call: &mut Call) -> Result<Value> {
    call.interpreter.state.setup = Setup::default();
    Ok(Value::Nothing)
}

/// The option `on=` of families and measures.
pub const ON: Parameter = Parameter::named("on", "its own interval, in place of the domain");

/// The option `on`, or else the domain; and whether it is the domain.
pub fn interval(call: &Call) -> Result<(Interval, bool)> {
    let own = call.option("on")?;
    Ok((own.unwrap_or_else(|| call.setup().domain()), own.is_none()))
}

/// Refuses `on=` beside `of=`, whose measure has an interval already.
pub fn refuse_on_with_of(call: &Call) -> Result<()> {
    match call.argument("on").zip(call.argument("of")) {
        Some((on, _)) => Err(Diagnostic::new("with `of=`, the interval is the measure's")
            .at(&on.span)
            .help("give `on=` to the measure, as in `of=arcsine(on=[0, 1])`")),
        None => Ok(()),
    }
}
