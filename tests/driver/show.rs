//! `show`, with the real clang, plugin and Graphviz.

use std::fs;
use std::process::Command;

use roxmltree::Document;
use test_support::Host;

use crate::{Check, assert_has, espalier};

fn show(arguments: &str) -> Command {
    let mut command = espalier("show --plugin");
    command.arg(Host::default_host().plugin()).args(arguments.split_whitespace());
    command
}

/// What a reader sees of a page, which must be well-formed.
fn words(svg: &str) -> String {
    let page = Document::parse(svg).unwrap();
    let texts = page.descendants().filter(|it| it.has_tag_name("text") || it.has_tag_name("tspan"));
    texts.filter_map(|it| it.text()).map(str::trim).collect::<Vec<_>>().join("|")
}

/// Runs `show` on a file in a folder of its own, and returns the page that it writes there.
fn page_of(file: &str, source: &str, arguments: &str, page: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(file), source).unwrap();
    show(&format!("{file} {arguments}")).current_dir(&folder).prints();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    fs::read_to_string(folder.path().join(page)).unwrap()
}

#[test]
fn five_terms_take_four_cycles_and_then_three() {
    let svg = show("ir_samples/five_terms.ll --hardware adders=2 -o -").prints();
    let words = words(&svg);
    assert_has(&words, "five_terms|adders=2|As written|4 cycles");
    assert_has(&words, "Rebalanced|3 cycles");
    assert_eq!(words.matches("cycle 3").count(), 2);
    assert_eq!(words.matches("cycle 4").count(), 1);
    // Three edges before, two after, and the key's sample.
    assert_eq!(svg.matches(r#"class="clock""#).count(), 6);
}

#[test]
fn takes_c_and_the_drivers_languages() {
    let c = "float f(float a, float b, float c, float d) { return a + b + c + d; } void g(void) {}";
    let strict = words(&page_of("sum.c", c, "", "sum.svg"));
    assert_has(&strict, "Rebalanced|3 cycles");
    assert_has(&strict, "Rebalanced|0 cycles");
    let fast = words(&page_of("sum.c", c, "--function f -- -ffast-math", "sum.svg"));
    assert_has(&fast, "Rebalanced|2 cycles");
    assert_eq!(fast.matches("Rebalanced").count(), 1);

    assert_has(&words(&show("ir_samples/driver/sum.sv -o -").prints()), "Rebalanced|3 cycles");
    assert_has(&words(&show("ir_samples/driver/gcd.pl0 -o -").prints()), " blocks");
}

#[test]
fn names_stay_text() {
    let ir = r#"define i32 @"<script>\01&"(i32 %"</text>") {
        %r = add i32 %"</text>", 1
        ret i32 %r
    }"#;
    let html = page_of("<i>.ll", ir, "-o page.html", "page.html");
    assert_has(&html, "<title>&lt;i&gt;.ll</title>");
    let words = words(&html[html.find("<svg").unwrap()..html.find("</body>").unwrap()]);
    assert_has(&words, "<script>\u{fffd}&|");
    assert_has(&words, r#"%"</text>""#);
}

#[test]
fn a_large_function_keeps_its_counts() {
    let terms: Vec<_> = (0..128).map(|place| format!("x[{place}]")).collect();
    let c = format!("int f(int *x) {{ return {}; }}", terms.join(" + "));
    let words = words(&page_of("long.c", &c, "", "long.svg"));
    assert_has(&words, "As written|128 cycles|Too large to draw");
    assert_has(&words, "Rebalanced|8 cycles");
}

#[test]
fn errors_name_their_cause() {
    for (arguments, cause) in [
        ("ir_samples/five_terms.ll --hardware adders=0", "adders=0, but '%ab = add'"),
        ("ir_samples/five_terms.ll --hardware >,dce", "--hardware cannot hold '>'"),
        ("ir_samples/five_terms.ll --function six", "defines no function named 'six'"),
        ("ir_samples/five_terms.ll -- -O2", "only C takes arguments for clang"),
        ("missing.ll", "cannot read missing.ll"),
        ("LICENSE", "show takes IR (.ll, .bc), C (.c) or a driver language"),
    ] {
        assert_has(&show(&format!("-o - {arguments}")).fails(), cause);
    }
    let mut without_dot = show("ir_samples/five_terms.ll -o -");
    assert_has(&without_dot.env("PATH", "/nonexistent").fails(), "show needs Graphviz");
}
