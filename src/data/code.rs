//! Writing a polynomial as a function in C or Python.
//!
//! The function works in a centred, scaled variable t. It uses Horner's rule where powers of t
//! lose next to nothing, and Clenshaw's recurrence on Chebyshev polynomials otherwise.

use std::path::Path;

use crate::number::exact;
use crate::numerics::{Basis, Error, Family, Interval, Map, Polynomial, Result};

/// How many times larger the coefficients of powers may be, in sum, than those of Chebyshev.
const HORNER_GROWTH: f64 = 64.0;

/// Words that cannot name a function in C or Python.
const KEYWORDS: &str = "auto bool break case char const constexpr continue default do double else \
    enum extern false float for goto if inline int long nullptr register restrict return short \
    signed sizeof static struct switch true typedef typeof union unsigned void volatile while asm \
    main exit abort index time read write open close signal printf puts free malloc \
    and as assert async await class def del elif except finally from global import in is lambda \
    nonlocal not or pass raise try with yield False None True reversed";

/// The mathematical functions that both languages have.
const MATHEMATICS: &str = "abs fabs exp exp2 expm1 log log2 log10 log1p pow sqrt cbrt sin cos tan \
    asin acos atan atan2 sinh cosh tanh erf erfc gamma lgamma tgamma floor ceil round trunc fmod \
    hypot j0 j1 jn y0 y1 yn";

/// The rest of `math.h` and `complex.h`. A C compiler puts its own code in place of a call to one.
const C_MATHEMATICS: &str = "acosh asinh atanh copysign drem exp10 fdim finite fma fmax fmin \
    fpclassify frexp ilogb isfinite isinf isnan isnormal ldexp llrint llround logb lrint lround \
    modf nan nearbyint nextafter nexttoward nextdown nextup pow10 remainder remquo rint roundeven \
    scalb scalbln scalbn signbit significand sincos exp2m1 exp10m1 log2p1 log10p1 logp1 compoundn \
    pown powr rootn rsqrt acospi asinpi atanpi atan2pi cospi sinpi tanpi cabs cacos cacosh carg \
    casin casinh catan catanh ccos ccosh cexp cimag clog conj cpow cproj creal csin csinh csqrt \
    ctan ctanh";

/// Other names of C's library that a file might well have.
const C_LIBRARY: &str = "alloca atof atoi atol bsearch calloc clock complex div errno ffs getc \
    getchar getenv gets labs ldiv link linux memcmp memcpy memmove memset pause pipe putc putchar \
    qsort rand random realloc remove rename rewind scanf select sleep srand stat stderr stdin \
    stdout strcmp strcpy strlen sync system tolower toupper unix wait";

/// A programming language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// C99.
    C,
    /// Python 3. The function takes numpy arrays too.
    Python,
}

/// The polynomial as the code evaluates it.
struct Routine {
    name: String,
    /// The lines of the comment.
    about: Vec<String>,
    range: [String; 2],
    variable: String,
    is_horner: bool,
    /// One to a line, lowest degree first.
    coefficients: Vec<String>,
}

impl Language {
    /// The language that a file's ending stands for.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "c" => Some(Self::C),
            "py" => Some(Self::Python),
            _ => None,
        }
    }

    /// A function that evaluates `polynomial`, which holds `on` an interval. Its `name` is made
    /// into an identifier, and the `remark` goes into its comment.
    ///
    /// ```
    /// use orthofit::data::Language;
    /// use orthofit::numerics::{Interval, Polynomial};
    ///
    /// let line = Polynomial::from_powers(vec![1.0, 2.0])?;
    /// let code = Language::C.function("probe 7", &line, Interval::STANDARD, "")?;
    /// assert!(code.contains("double probe_7(double x)"));
    /// # Ok::<(), orthofit::numerics::Error>(())
    /// ```
    pub fn function(
        self,
        name: &str,
        polynomial: &Polynomial,
        on: Interval,
        remark: &str,
    ) -> Result<String> {
        let routine =
            Routine::new(self.identifier(name), polynomial, on.finite("generated code")?, remark)?;
        Ok(match self {
            Self::C => routine.in_c(),
            Self::Python => routine.in_python(),
        })
    }

    /// Whether the language or its library has taken a name.
    pub fn reserves(self, name: &str) -> bool {
        let is_in = |list: &str, name: &str| list.split(' ').any(|word| word == name);
        let is_function = |name: &str| is_in(MATHEMATICS, name) || is_in(C_MATHEMATICS, name);
        // `sinf` and `sinl` are `sin` for other types.
        let is_in_c = is_function(name) || name.strip_suffix(['f', 'l']).is_some_and(is_function);
        is_in(KEYWORDS, name)
            || is_in(MATHEMATICS, name)
            || (self == Self::C && (is_in_c || is_in(C_LIBRARY, name)))
    }

    fn identifier(self, name: &str) -> String {
        let words =
            name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        match words.collect::<Vec<_>>().join("_") {
            name if name.is_empty() => "polynomial".into(),
            name if name.starts_with(|c: char| c.is_ascii_digit()) || self.reserves(&name) => {
                format!("polynomial_{name}")
            }
            name => name,
        }
    }
}

impl Routine {
    fn new(name: String, polynomial: &Polynomial, on: Interval, remark: &str) -> Result<Self> {
        let (map, degree) = (Map::onto(on), polynomial.degree());
        let chebyshev =
            polynomial.coefficients_in(&Basis::family(Family::Chebyshev, degree, on, false)?)?;
        let size = |coefficients: &[f64]| coefficients.iter().map(|c| c.abs()).sum::<f64>();
        if !size(&chebyshev).is_finite() {
            return Err(Error::Overflow("a coefficient of this polynomial".into()));
        }
        let powers = polynomial.coefficients_in(&Basis::powers(degree, map)?).ok();
        let powers = powers.filter(|powers| size(powers) <= HORNER_GROWTH * size(&chebyshev));
        let less = |value: f64| match value {
            0.0 => String::new(),
            _ => format!(" {} {}", if value < 0.0 { '+' } else { '-' }, literal(value.abs())),
        };
        // The second part of the centre matters only where the interval is far from 0.
        let residue = if map.residue.abs() > map.scale * f64::EPSILON { map.residue } else { 0.0 };
        let shift = less(map.centre) + &less(residue);
        let shifted = if shift.is_empty() { "x".into() } else { format!("(x{shift})") };
        let [lower, upper] = [on.lower(), on.upper()];
        let sum = if powers.is_some() {
            "c[k] t^k"
        } else {
            "c[k] T_k(t), for the Chebyshev polynomials T_k"
        };
        let about = [
            format!(
                "A polynomial of degree {degree}, valid for {} <= x <= {}.",
                exact(lower),
                exact(upper)
            ),
            remark
                .chars()
                .map(|c| if c.is_alphanumeric() || " .,;()[]-+=%^".contains(c) { c } else { '_' })
                .collect(),
            format!("It is the sum of {sum}, where t runs from -1 to 1."),
        ];
        Ok(Self {
            name,
            about: about.into_iter().filter(|line| !line.is_empty()).collect(),
            range: [lower, upper].map(literal),
            variable: format!("{shifted} / {}", literal(map.scale)),
            is_horner: powers.is_some(),
            coefficients: powers
                .unwrap_or(chebyshev)
                .into_iter()
                .map(|c| format!("        {},", literal(c)))
                .collect(),
        })
    }

    fn in_c(&self) -> String {
        let Self { name, variable, range: [lower, upper], .. } = self;
        let (about, coefficients) = (self.about.join("\n * "), self.coefficients.join("\n"));
        let degree = self.coefficients.len() - 1;
        let sum = if self.is_horner {
            format!(
                "double y = 0.0;
    for (int k = {degree}; k >= 0; k--) {{
        y = y * t + c[k];
    }}
    return y;"
            )
        } else {
            format!(
                "double b1 = 0.0, b2 = 0.0;
    for (int k = {degree}; k >= 1; k--) {{
        const double b0 = c[k] + 2.0 * t * b1 - b2;
        b2 = b1;
        b1 = b0;
    }}
    return c[0] + t * b1 - b2;"
            )
        };
        format!(
            "/* {about}
 */

const double {name}_x_min = {lower};
const double {name}_x_max = {upper};

double {name}(double x)
{{
    static const double c[] = {{
{coefficients}
    }};
    const double t = {variable};
    {sum}
}}
"
        )
    }

    fn in_python(&self) -> String {
        let Self { name, variable, range: [lower, upper], .. } = self;
        let (about, coefficients) = (self.about.join("\n    "), self.coefficients.join("\n"));
        let sum = if self.is_horner {
            "y = 0.0
    for term in reversed(c):
        y = y * t + term
    return y"
        } else {
            "b1 = b2 = 0.0
    for term in reversed(c[1:]):
        b1, b2 = term + 2.0 * t * b1 - b2, b1
    return c[0] + t * b1 - b2"
        };
        format!(
            r#"X_MIN = {lower}
X_MAX = {upper}


def {name}(x: float) -> float:
    """{about}
    """
    c = (
{coefficients}
    )
    t = {variable}
    {sum}
"#
        )
    }
}

/// A number that both languages read as a float.
fn literal(value: f64) -> String {
    let text = exact(value);
    if text.contains(['.', 'e']) { text } else { text + ".0" }
}
