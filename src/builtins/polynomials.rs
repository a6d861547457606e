//! Making polynomials, and asking about them.

use crate::interpreter::polynomial::{PolynomialValue, powers};
use crate::interpreter::setup::BasisValue;
use crate::interpreter::{
    Argument, Builtin, Call, Diagnostic, Kind, Parameter, Result, StoredFormula, Value, Vector,
};
use crate::numerics::Polynomial;

const P: Parameter =
    Parameter::required("p", "a polynomial, a fit, or a polynomial formula in `x`")
        .of_kind(Kind::Polynomial);
const BASIS: Parameter =
    Parameter::named("basis", "a family with a degree; the default is the powers of x");

pub const BUILTINS: &[Builtin] = &[
    Builtin::command("polynomial", "The polynomial with these coefficients.", polynomial)
        .takes(&[
            Parameter::required("c", "a vector, constant first, or a formula in `x`")
                .of_kind(Kind::DataOrFunction),
            BASIS,
        ])
        .details(
            "A polynomial is called like a function, and takes `+`, `-`, `*` and whole \
             powers. `.coeffs` is its coefficients in powers of x, and `.degree` its degree.",
        )
        .example("p = polynomial [-2, 0, 1]\np^2 + 1\np(3)")
        .see(&["coeffs", "roots", "derivative"]),
    Builtin::command("interpolate", "The polynomial through given points.", interpolate)
        .takes(&[
            Parameter::required("xs", "distinct points, in any order"),
            Parameter::required("ys", "the values there, or a function").of_kind(Kind::PerPoint),
        ])
        .details(
            "It is computed stably at any degree. Whether it is close to the function \
             between the points depends on the points: see `lebesgue`.",
        )
        .example("t = chebyshev(20).x\np = interpolate(t, exp(t))\np(0.5)")
        .see(&["fit", "project", "lebesgue"]),
    Builtin::question("project", "The best approximation in mean square.", project)
        .takes(&[
            Parameter::required("f", "a function, or a formula in `x`").of_kind(Kind::Function)
        ])
        .formula(r"p = \sum_{k=0}^{d} \mathrm{E}[f(X)\,q_k(X)]\,q_k", "p = Σ E[f(X) q_k(X)]·q_k")
        .details("The degree is that of `basis`, and the q_k are orthonormal for `measure`.")
        .example("measure normal\np = project cos(x) degree=8\nexpect (cos(x) - p(x))^2")
        .see(&["expect", "bias2", "interpolate"]),
    Builtin::command("derivative", "The derivative of a polynomial.", derivative)
        .takes(&[P, Parameter::optional("order", "how many times; the default is 1")])
        .example("derivative polynomial([1, 2, 3])\nderivative(x^4, 2)")
        .see(&["roots", "integrate"]),
    Builtin::command("roots", "The real roots of a polynomial, ascending.", roots)
        .takes(&[P])
        .details(
            "They are sought on the whole line, and a multiple root is repeated. Roots \
             that only the rounding of typed numbers, such as 0.1, sets apart count as multiple.",
        )
        .example("roots x^3 - 2*x\nroots legendre(5)[5]")
        .see(&["derivative", "maximum"]),
    Builtin::command("coeffs", "The coefficients of a polynomial, in any basis.", coeffs)
        .takes(&[P, BASIS])
        .details(
            "Entry k belongs to degree k. At a high degree, or far from 0, coefficients of \
             powers cancel, so evaluate the polynomial itself. Each is right to its \
             own size, however small; one of which no digit can be found is an error.",
        )
        .example("coeffs legendre(3)[3]\ncoeffs x^3 basis=chebyshev(3, normalized=false)")
        .see(&["polynomial", "basis"]),
];

fn value(polynomial: Polynomial) -> Result<Value> {
    Ok(PolynomialValue::new(polynomial).into())
}

/// The polynomial that an argument is, or that its formula spells out.
fn given(argument: &Argument) -> Result<Polynomial> {
    if let Some(polynomial) = argument.value.polynomial() {
        return Ok(polynomial.clone());
    }
    let Some(StoredFormula { function, text }) = argument.value.downcast() else {
        let advice = "make one from its coefficients, constant first: `polynomial([-2, 0, 1])`";
        return Err(argument.mismatch("a polynomial").help(advice));
    };
    let expanded = function.as_formula().map(|formula| formula.to_polynomial()).transpose();
    argument.blame(expanded)?.flatten().ok_or_else(|| {
        Diagnostic::new(format!("`{text}` is not a polynomial"))
            .at(&argument.span)
            .help(format!("approximate it by one: `project({text}, degree=20)`"))
    })
}

fn polynomial(call: &mut Call) -> Result<Value> {
    let (c, basis) = (call.required("c")?, call.option::<BasisValue>("basis")?);
    match basis {
        None if c.value.is_callable() => value(given(c)?),
        None => value(Polynomial::from_powers(c.to::<Vector>()?.to_vec())?),
        Some(basis) => value(Polynomial::new(basis.basis()?, c.to::<Vector>()?.to_vec())?),
    }
}

fn interpolate(call: &mut Call) -> Result<Value> {
    let x = call.get::<Vector>("xs")?;
    let ys = call.required("ys")?.for_points(&x)?;
    value(match ys.value.is_callable() {
        true => Polynomial::interpolate_function(&x, &*ys.to::<StoredFormula>()?.function)?,
        false => Polynomial::interpolate(&x, &ys.to::<Vector>()?)?,
    })
}

fn project(call: &mut Call) -> Result<Value> {
    let (f, measure) = (call.get::<StoredFormula>("f")?, call.setup().measure().measure().clone());
    super::calculus::sampling_under(call, &*f.function, &measure)?;
    value(measure.project(&*f.function, call.setup().basis()?.degree)?)
}

fn derivative(call: &mut Call) -> Result<Value> {
    let p = given(call.required("p")?)?;
    let order = call.option::<usize>("order")?.unwrap_or(1).min(p.degree() + 1);
    value((0..order).try_fold(p, |p, _| p.derivative())?)
}

fn roots(call: &mut Call) -> Result<Value> {
    Ok(given(call.required("p")?)?.roots()?.into())
}

fn coeffs(call: &mut Call) -> Result<Value> {
    let p = call.required("p")?;
    match call.option::<BasisValue>("basis")? {
        Some(basis) => Ok(given(p)?.coefficients_in(basis.basis()?)?.into()),
        // A fit has refined its own.
        None => match p.value.object().and_then(|object| object.field("coeffs")) {
            Some(own) => own,
            None => Ok(powers(&given(p)?)?.into()),
        },
    }
}
