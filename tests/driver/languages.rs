//! What programs mean, and how they are printed.

use crate::{Check, assert_has, espalier, mlir_opt};

/// What a PL/0' program writes, on one line.
fn pl0(source: &str) -> String {
    espalier("run --lang pl0 -").given(source).prints().trim_end().replace('\n', " ")
}

#[test]
fn an_expression_is_printed_or_returned() {
    for (source, value, code) in
        [("5 * (12 + 3) - 1", 74, 74), ("1 + 2 + (3 + (4 + 5));", 15, 15), ("300;", 300, 44)]
    {
        assert_eq!(espalier("run -").given(source).prints(), format!("{value}\n"));
        let outcome = espalier("run --exit-code -").given(source).outcome();
        assert_eq!(outcome, (code, String::new(), String::new()));
    }
}

#[test]
fn nothing_is_folded() {
    let ir =
        espalier("emit --lang pl0 -").given("if odd 1 then if 2 < 3 then write -4 + 0").prints();
    for instruction in ["and i64 1, 1", "icmp slt i64 2, 3", "sub i64 0, 4", "= add i64 %"] {
        assert_has(&ir, instruction);
    }
}

#[test]
fn conditions_are_signed() {
    for (condition, holds_for) in [
        ("x = 0", "0"),
        ("x <> 0", "-1 1"),
        ("x < 0", "-1"),
        ("x <= 0", "-1 0"),
        ("x > 0", "1"),
        ("x >= 0", "0 1"),
        ("odd x", "-1 1"),
    ] {
        let body = format!("begin if {condition} then write x; x := x + 1 end");
        assert_eq!(pl0(&format!("var x; begin x := -1; while x < 2 do {body} end")), holds_for);
    }
}

#[test]
fn variables_start_at_zero_and_arguments_are_copies() {
    let source = "var x; function f(a) var t; begin write t; t := 5; a := 6 end;
                  begin write f(x); write f(x); write x end";
    assert_eq!(pl0(source), "0 0 0 0 0");
}

#[test]
fn a_name_means_the_nearest_declaration_around_it() {
    let source = "var x; function get() return x;
                  function f(x) function g() function h() return x; return h(); return g() * 10 + get();
                  function k() const x = 7; function get() return x; return get();
                  begin x := 1; write f(2); write k() end";
    assert_eq!(pl0(source), "21 7");
}

#[test]
fn operands_and_conditions_are_evaluated_once_from_the_left() {
    let source = "var n; function next() begin n := n + 1; return n end;
                  function pair(a, b) return a * 10 + b;
                  begin write n + next() * 10 + n; write pair(next(), next());
                        while next() < 6 do write n; write n end";
    assert_eq!(pl0(source), "11 23 4 5 6");
}

#[test]
fn return_leaves_loops_and_ends_the_program() {
    let source = "function f() begin while 1 = 1 do begin return 4; write 8 end; write 9 end;
                  begin write f(); return 3; write 5 end";
    assert_eq!(espalier("run --lang pl0 -").given(source).outcome(), (3, "4\n".into(), "".into()));
}

#[test]
fn functions_may_have_the_names_of_libcs() {
    let source = "function printf(main) return main; function main(exit) return printf(exit);
                  write main(5)";
    assert_eq!(pl0(source), "5");
    assert!(!espalier("emit --lang pl0 -").given(source).prints().contains("@write"));
}

#[test]
fn assignments_are_printed_with_positions() {
    let source = "assign A = 0;\nassign Hoge = 2;";
    let tree = "\
assign A @ <stdin>:1:1
  number 0 @ <stdin>:1:12
assign Hoge @ <stdin>:2:1
  number 2 @ <stdin>:2:15
";
    assert_eq!(espalier("ast --lang sv -").given(source).prints(), tree);
    let mlir = espalier("emit --mlir --lang sv -").given(source).prints();
    let flags = ["--mlir-print-debuginfo", "--mlir-print-local-scope"];
    let checked = mlir_opt().args(flags).given(mlir).prints();
    assert_has(&checked, r#"arith.constant 2 : i64 loc("<stdin>":2:15)"#);
}

#[test]
fn every_node_of_pl0_is_printed() {
    let source = "const k = 2; var x;\nfunction f(a) return -a * k;\n\
                  begin while x < 1 do x := f(3);\nif odd x then write x; writeln end";
    let tree = "\
const k = 2 @ 1:7
var x @ 1:18
function f @ 2:10
  parameter a @ 2:12
  return @ 2:15
    chain @ 2:22
      negate @ 2:22
        name a @ 2:23
      * @ 2:25
        name k @ 2:27
begin @ 3:1
  while @ 3:7
    < @ 3:15
      name x @ 3:13
      number 1 @ 3:17
    assign x @ 3:22
      call f @ 3:27
        number 3 @ 3:29
  if @ 4:1
    odd @ 4:4
      name x @ 4:8
    write @ 4:15
      name x @ 4:21
  writeln @ 4:24
";
    assert_eq!(espalier("ast --lang pl0 -").given(source).prints().replace("<stdin>:", ""), tree);
}
