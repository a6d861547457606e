//! Generated C and Python, compiled and run.

use std::path::Path;
use std::process::Command;

use orthofit::data::Language;
use orthofit::numerics::{Fit, Function, Interval, Model, Observations};

fn run(folder: &Path, program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[cfg(unix)]
fn generated_code_gives_the_values_of_the_fit() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    for (start, degree, name, function) in [
        (1.7e9 + 0.1, 3, "cal", "cal"),
        (-70.0, 40, "2 é*/b", "polynomial_2_b"),
        (-31.5, 0, "for", "polynomial_for"),
    ] {
        let x: Vec<f64> = (0..400).map(|i| start + 0.157 * f64::from(i)).collect();
        let y: Vec<f64> = x.iter().map(|x| (0.8 * (x - start)).sin()).collect();
        let fit =
            Fit::new(&Observations::new(x.clone(), y).unwrap(), Model::degree(degree).unwrap())
                .unwrap();
        let code = |language: Language| {
            language
                .function(
                    name,
                    fit.polynomial().unwrap(),
                    Interval::spanning(&x),
                    "*/ \"\"\" \\\n??/",
                )
                .unwrap()
        };
        let point = x[57] + 0.01;
        write("cal.py", &code(Language::Python));
        write(
            "main.c",
            &format!(
                "#include <stdio.h>\n{}int main(void) {{ printf(\"%.17g\", {function}({point:?})); }}\n",
                code(Language::C)
            ),
        );
        run(
            folder.path(),
            "cc",
            &["-std=c99", "-Wall", "-Wextra", "-Werror", "main.c", "-o", "main"],
        );
        let in_c = run(folder.path(), folder.path().join("main").to_str().unwrap(), &[]);
        let in_python = run(
            folder.path(),
            "python3",
            &["-B", "-c", &format!("import cal; print(cal.{function}({point:?}))")],
        );
        for value in [in_c, in_python] {
            assert!(
                (value.trim().parse::<f64>().unwrap() - fit.at(point).unwrap()).abs() < 1e-13,
                "{value}"
            );
        }
    }
}

#[test]
#[cfg(unix)]
fn no_function_is_named_like_one_of_the_c_library() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.c"), "#include <math.h>\n#include <complex.h>").unwrap();
    let header = run(folder.path(), "cc", &["-std=c99", "-E", "-P", "a.c"]);
    let names = header
        .split("extern ")
        .filter_map(|declaration| declaration.split_once('(')?.0.split_whitespace().last());
    let names: Vec<_> = names.filter(|name| name.starts_with(char::is_alphabetic)).collect();
    assert!(names.contains(&"asinh"));
    let line = orthofit::numerics::Polynomial::from_powers(vec![1.0, 2.0]).unwrap();
    let code =
        |language: Language, name| language.function(name, &line, Interval::STANDARD, "").unwrap();
    for name in names {
        assert!(code(Language::C, name).contains(&format!("double polynomial_{name}(")), "{name}");
    }
    assert!(code(Language::Python, "asinh").contains("def asinh("));
}
