//! What is within the limits works, and what is past them is refused.

use crate::support::{refusal, shown};

fn nested(open: &str, close: &str, depth: usize) -> String {
    format!("{}1{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn deep_programs_run_on_a_small_stack() {
    let recursion = "f(n) = if n == 0 { 0 } else { 1 + f(n - 1) }; f(1500)";
    let work = move || {
        assert_eq!(shown(recursion), "1500");
        assert_eq!(shown(&nested("abs(", ")", 250)), "1");
        assert_eq!(shown(&nested("if true { ", " }", 250)), "1");
        assert_eq!(shown(&nested("1+", "", 1900)), "1901");
        assert_eq!(shown(&format!("target {}x; print target(1)", "x+".repeat(1900))), "1901");
        assert_eq!(
            shown("wrap(f) = { g(t) = f(t); g }; h = sin; for k in 1..1e5 { h = wrap(h) }; h = 0"),
            ""
        );
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn deeper_programs_are_refused() {
    let shapes = [
        ("(", ")"),
        ("[", "]"),
        ("if true { ", " }"),
        ("1+", ""),
        ("-", ""),
        ("2^", ""),
        ("", "'"),
        ("time ", ""),
        ("if false { 0 } else ", ""),
        ("if ", ""),
    ];
    for (open, close) in shapes {
        let message = refusal(&nested(open, close, 20_000));
        assert!(message.starts_with("error:") && !message.contains("internal"), "{open}");
    }
    assert!(refusal("f(n) = f(n + 1); f(0)").contains("recursion"));
    assert!(refusal("f(x) = plot f(x); f(0)").contains("recursion"));
    assert!(refusal("l = [sin]; while true { l = [l, sin] }").contains("limit"));
}

#[test]
fn absurd_sizes_are_refused_before_memory_is_taken() {
    for code in [
        "zeros(1e6, 1e6)",
        "ones(1e300)",
        "zeros(1e12, 0)",
        "1..1e15",
        "[k for k in 1..1e12]",
        "identity(1e6)",
        "repeat(1..1e5, 1e5)",
        "randn(1e12)",
        "gauss(1e12)",
        "linspace(0, 1, 1e12)",
        "basis 1e9",
        "(1..1e5)*(1..1e5)'",
        "table k for k in 1..1e12",
        "l = [sin]; while true { l = [l, l] }",
        "nodes equispaced 1e5; k(s, t) = 1; error degree=1 cov=k",
    ] {
        assert!(refusal(code).contains("limit"), "`{code}`: {}", refusal(code));
    }
}
