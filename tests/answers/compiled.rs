//! A function means the same when it is called, which interprets it, and when it is compiled.

use crate::bodies::function;
use crate::running::run;

const FUNCTIONS: u64 = 300;
/// Eighths fall on the places where the bodies branch, and the others between them.
const POINTS: &str = "concat(-1..1 step 0.125, [-0.70703125, 0.05078125, 0.61328125, 2.5])";

#[test]
fn compiled_and_interpreted_functions_agree_exactly() {
    let differs = |definition: &String| {
        let [interpreted, compiled] =
            [("", "f"), ("target f; ", "target")].map(|(setting, name)| {
                run(&format!("{definition}; {setting}print [{name}(t) + 0 for t in {POINTS}]"))
                    .printed
            });
        assert!(interpreted.is_ok(), "{definition}: {interpreted:?}");
        interpreted != compiled
    };
    let failures: Vec<_> = (0..FUNCTIONS).map(function).filter(differs).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

fn is_sampled(definition: &str) -> bool {
    let run = run(&format!("{definition}; print integrate(f)"));
    assert!(run.printed.is_ok(), "{definition}: {:?}", run.printed);
    run.warnings.iter().any(|warning| warning.contains("can only be sampled"))
}

#[test]
fn branches_loops_and_vectors_are_compiled() {
    assert!(is_sampled("f(t) = integrate(exp(x), on=[-2, t])"), "the warning has changed");
    let failures: Vec<_> = (0..FUNCTIONS).map(function).filter(|code| is_sampled(code)).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}
