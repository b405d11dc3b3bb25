//! Long sources work, and those past a limit are refused.

use crate::{Check, assert_has, espalier};

#[test]
fn a_sum_of_a_million_terms_runs() {
    let sum = vec!["3"; 1_000_000].join("+");
    assert_eq!(espalier("run -").given(sum).prints(), "3000000\n");
}

#[test]
fn a_long_sum_is_printed_in_every_form() {
    let source = format!("assign o = {};", vec!["a"; 100_000].join(" + "));
    for (command, addition) in [("ast", "+ @"), ("emit", "add i64"), ("emit --mlir", "addi")] {
        let printed = espalier(&format!("{command} --lang sv -")).given(&source).prints();
        assert_eq!(printed.matches(addition).count(), 99_999, "{command}");
    }
}

#[test]
fn a_long_run_of_calls_is_split_into_blocks() {
    let source =
        format!("var x; while x < 2 do begin x := x + 1; write {}0 end", "6 / x + ".repeat(1000));
    assert_eq!(espalier("run --lang pl0 -").given(&source).prints(), "6000\n3000\n");
    let ir = espalier("emit --lang pl0 -").given(&source).prints();
    assert_eq!(ir.split("\n\n").map(|block| block.matches(" call ").count()).max(), Some(256));
}

#[test]
fn an_error_in_a_long_line_is_short() {
    let report = espalier("emit -").given("1+".repeat(100_000) + "*1").fails();
    assert_has(&report, "<stdin>:1:200001");
    assert!(report.len() < 1000, "{} bytes", report.len());
}

#[test]
fn a_long_path_of_assignments_is_scheduled() {
    let source = String::from_iter((0..50_000).map(|n| format!("assign s{n} = s{} + 1;", n + 1)));
    let ir = espalier("emit --lang sv -").given(source).prints();
    assert_has(ir.lines().find(|line| line.contains(" = add ")).unwrap(), "%s50000, 1");
}

#[test]
fn nesting_works_up_to_the_limit_and_no_further() {
    for (start, open, middle, close) in [
        ("write ", "1 + 1 * (", "1", ")"),
        ("write ", "-", "1", ""),
        ("function f(a); write ", "1 + 1 * f(", "1", ")"),
        ("", "begin ", "", " end"),
        ("", "if odd 1 then ", "", ""),
        ("", "while odd 0 do ", "", ""),
        ("", "function f() ", "", ";"),
    ] {
        let source = |depth| [start, &open.repeat(depth), middle, &close.repeat(depth)].concat();
        for command in ["emit --lang pl0 -", "ast --lang pl0 -"] {
            espalier(command).given(source(256)).prints();
        }
        for depth in [257, 100_000] {
            let report = espalier("emit --lang pl0 -").given(source(depth)).fails();
            assert_has(&report, "the limit of 256 levels");
        }
    }
}

#[test]
fn too_many_parameters_are_refused() {
    let names = Vec::from_iter((0..4097).map(|index| format!("a{index}")));
    let function = format!("function f({});", names.join(", "));
    assert_has(&espalier("emit --lang pl0 -").given(function).fails(), "the limit of 4096");
    let sum = format!("assign o = {};", names.join(" + "));
    assert_has(&espalier("run --lang sv -").given(&sum).fails(), "4098 inputs and outputs");
    assert_has(&espalier("emit --lang sv -").given(&sum).prints(), "i64 %a4096, ptr %o)");
}

#[test]
fn too_large_a_source_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(1 << 32).unwrap();
    assert_has(&espalier("emit --lang calc").arg(file.path()).fails(), "the limit of 256 MiB");
}
