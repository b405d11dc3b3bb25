//! Bad sources and bad command lines.

use crate::{Check, assert_has, espalier};

#[test]
fn an_error_shows_its_cause_place_and_line() {
    let report = espalier("emit --lang sv -").given("assign a = 1;\nassign b = a + ;\n").fails();
    let expected = "\
error: expected an expression, found `;`
 --> <stdin>:2:16
  |
2 | assign b = a + ;
  |                ^
";
    assert_eq!(report, expected);
}

#[test]
fn each_mistake_is_named_and_placed() {
    for (language, source, place, cause) in [
        ("calc", "", "1:1", "expected an expression, found the end of the input"),
        ("calc", "(1 + 2\n\n", "1:7", "expected `)`, found the end of the input"),
        ("calc", "1 2", "1:3", "expected the end of the input, found `2`"),
        ("calc", "1.5", "1:2", "expected the end of the input, found `.`"),
        ("calc", "1 +\r\n\t$", "2:2", "unexpected character `$`"),
        ("calc", "\u{feff}1 − 2", "1:3", "unexpected character U+2212"),
        ("calc", "0x10", "1:1", "`0x10` is not a decimal integer"),
        ("calc", "1 - 2147483648", "1:5", "does not fit in 32 bits"),
        ("calc", "-2147483649", "1:2", "does not fit in 32 bits"),
        ("calc", "1 + x", "1:5", "`x` is a name, and an expression has none"),
        ("pl0", "write 99999999999999999999", "1:7", "does not fit in 64 bits"),
        ("pl0", "write x", "1:7", "`x` is not declared"),
        ("pl0", "function f() var x;; write x", "1:28", "`x` is not declared"),
        ("pl0", "var x, x;", "1:8", "`x` is already declared, at 1:5"),
        ("pl0", "function f(a) var a;;", "1:19", "`a` is already declared, at 1:12"),
        ("pl0", "var end;", "1:5", "expected a name, found `end`"),
        ("pl0", "const c = 1; c := 2", "1:14", "`c` is a constant"),
        ("pl0", "var x; x = 2", "1:10", "expected `:=`, found `=`"),
        ("pl0", "var x; write x(1)", "1:14", "`x` is not a function"),
        ("pl0", "function f(); write f", "1:21", "`f` is a function: call it"),
        ("pl0", "function f(); f()", "1:15", "a call is not a statement"),
        ("pl0", "function f(a); write f(1, 2)", "1:22", "`f` takes 1 argument, not 2"),
        ("pl0", "begin write 1 write 2 end", "1:15", "expected `;` or `end`"),
        ("pl0", "if 1 then writeln", "1:6", "expected one of `= <> < <= > >=`"),
        ("pl0", "if 1 # 2 then writeln", "1:6", "unexpected character `#`"),
        ("sv", "// nothing", "1:1", "expected `assign`"),
        ("sv", "assign a = 1", "1:13", "expected `;`"),
        ("sv", "assign a = 1;\nassign a = 2;", "2:1", "`a` is already assigned, at 1:1"),
        ("sv", "assign a = 1 + a;", "1:16", "`a` depends on itself"),
        ("sv", "assign a = b;\nassign b = -a;", "2:13", "`a` depends on itself, through `b`"),
    ] {
        let report = espalier(&format!("emit --lang {language} -")).given(source).fails();
        assert_has(&report, cause);
        assert_has(&report, &format!("--> <stdin>:{place}\n"));
    }
}

#[test]
fn bytes_that_are_not_text_are_refused() {
    assert_has(&espalier("emit -").given(b"1 + \xff").fails(), "not UTF-8");
}

#[test]
fn each_misuse_is_explained() {
    for (arguments, cause) in [
        ("emit missing.calc", "cannot read missing.calc"),
        ("emit Cargo.toml", "cannot tell the language of Cargo.toml"),
        ("emit ir_samples/driver/gcd.pl0 --mlir", "only for assignments"),
        ("emit ir_samples/driver/gcd.pl0 --exit-code", "only for expressions"),
        ("emit ir_samples/driver/gcd.pl0 -o missing/gcd.ll", "cannot write"),
        ("emit ir_samples/driver/gcd.pl0 --passes dce --plugin no.so", "find the plugin no.so"),
        ("emit ir_samples/driver/sum.sv --mlir -o missing/sum.bc", "--mlir writes text"),
        ("run ir_samples/driver/gcd.pl0 5", "only assignments take inputs"),
        ("run ir_samples/driver/sum.sv 1 2", "the inputs are (a b c d e): expected 5, got 2"),
        ("run ir_samples/driver/sum.sv 1 2 3x 4 5", "input c is `3x`"),
        ("run ir_samples/driver/sum.sv 9223372036854775808 2 3 4 5", "not a 64-bit integer"),
    ] {
        assert_has(&espalier(arguments).fails(), cause);
    }
}

#[test]
fn division_by_zero_ends_the_program_and_keeps_its_output() {
    for operator in ["/", "%"] {
        let source = format!("begin write 1;\nwrite 2 {operator} 0; write 3 end");
        let message = "<stdin>:2:9: error: division by zero\n";
        let outcome = espalier("run --lang pl0 -").given(source).outcome();
        assert_eq!(outcome, (1, "1\n".into(), message.into()));
    }
}

#[test]
fn endless_recursion_is_reported() {
    let source = "function f() return f() + 1; write f()";
    assert_has(&espalier("run --lang pl0 -").given(source).fails(), "recurse too deeply");
}

#[test]
fn the_repl_carries_on_after_errors() {
    let (code, stdout, stderr) = espalier("repl").given("1 +\n\n// note\n7 / 0\n6 * 7").outcome();
    assert_eq!((code, stdout.as_str()), (1, "42\n"));
    assert_has(&stderr, "<stdin>:1:4");
    assert_has(&stderr, "<stdin>:4:3: error: division by zero");
}

#[test]
fn the_repl_stops_when_its_reader_does() {
    let mut shell = test_support::command("bash");
    let script = r#"yes 1 | "$0" repl | head -n 1; exit "${PIPESTATUS[1]}""#;
    assert_eq!(shell.args(["-c", script, crate::DRIVER]).prints(), "1\n");
}
