//! Chains of each operator, with each combination of flags.

use crate::prove::{self, Pair};

/// A chain of five terms has three shapes with less height.
const TERMS: [&str; 5] = ["%a", "%b", "%c", "%d", "%e"];

/// `((a STEP b) STEP c) ...`. In a step, `$x` is the chain so far and `$y` the term, `$r` is a
/// name for a temporary, `$t` is the type and `$n` its name in an intrinsic's.
fn chain(name: &str, ty: &str, steps: &[String]) -> String {
    let parameters = TERMS.map(|term| format!("{ty} {term}")).join(", ");
    let mut text = format!("\ndefine {ty} @{name}({parameters}) {{\nentry:\n");
    let mut last = TERMS[0].to_owned();
    for (place, (step, term)) in steps.iter().zip(TERMS[1..].iter().cycle()).enumerate() {
        let (before, step) = step.rsplit_once("; ").unwrap_or(("", step));
        let line = format!("  {}\n  %v{place} = {step}\n", before.replace("; ", "\n  "));
        let line = line.replace("$x", &last).replace("$y", term).replace("$t", ty);
        text +=
            &line.replace("$r", &format!("%r{place}")).replace("$n", &ty.replace("float", "f32"));
        last = format!("%v{place}");
    }
    text + &format!("  ret {ty} {last}\n}}\n")
}

/// Every way to give each of four steps one of `choices`.
fn combinations(ty: &str, choices: &[&str]) -> Vec<String> {
    let count = choices.len();
    let function = |number: usize| {
        let steps = [0, 1, 2, 3].map(|place| choices[number / count.pow(place) % count].to_owned());
        chain(&format!("f{number}"), ty, &steps)
    };
    (0..count.pow(4)).map(function).collect()
}

/// Proves each function that the pass changes, and returns how many that is.
fn prove_all(functions: &[String]) -> usize {
    let pairs = prove::rebalanced(&functions.concat());
    let changed = pairs.iter().zip(functions).filter(|(pair, _)| pair.is_changed);
    let prove = |&(pair, text): &(&Pair, &String)| {
        let verdict = prove::refines(pair, &[]);
        assert!(verdict.is_ok(), "{verdict:?} for {text}");
    };
    changed.inspect(prove).count()
}

fn with_wrap_flags(opcode: &str) -> Vec<String> {
    let choices = ["", "nuw", "nsw", "nuw nsw"].map(|flags| format!("{opcode} {flags} $t $x, $y"));
    combinations("i3", &choices.each_ref().map(String::as_str))
}

#[test]
fn sums_with_any_flags() {
    assert_eq!(prove_all(&with_wrap_flags("add")), 256);
}

#[test]
fn products_with_any_flags() {
    assert_eq!(prove_all(&with_wrap_flags("mul")), 256);
}

#[test]
fn differences() {
    let choices = ["add nuw nsw $t $x, $y", "sub nuw nsw $t $x, $y", "sub nuw $t $y, $x"];
    assert!(prove_all(&combinations("i4", &choices)) >= 70);
}

#[test]
fn bitwise_operators() {
    assert_eq!(prove_all(&combinations("i4", &["or $t $x, $y", "or disjoint $t $x, $y"])), 16);
    for ty in ["i1", "i4", "<2 x i3>"] {
        for step in ["and $t $x, $y", "or $t $x, $y", "xor $t $x, $y", "add nuw $t $x, $y"] {
            assert_eq!(prove_all(&combinations(ty, &[step])), 1, "{step}");
        }
    }
}

#[test]
fn minima_and_maxima() {
    for (name, order) in [("smin", "slt"), ("smax", "sge"), ("umin", "ule"), ("umax", "ugt")] {
        let call = format!("call $t @llvm.{name}.$n($t $x, $t $y)");
        let select = format!("$r = icmp {order} $t $x, $y; select i1 $r, $t $x, $t $y");
        assert!(prove_all(&combinations("i3", &[&call, &select])) >= 14, "{name}");
    }
}

#[test]
fn integer_polynomials() {
    let step = |product: &str| format!("$r = {product}; add nuw nsw $t $r, $y");
    let constants = [step("mul nuw nsw $t $x, 3"), step("shl nuw nsw $t $x, 1")];
    assert!(prove_all(&combinations("i5", &[&constants[0], &constants[1]])) >= 12);
    assert_eq!(prove_all(&[chain("f", "i3", &vec![step("mul nsw $t $x, %e"); 7])]), 1);
}

/// Floats are real numbers here, so this proves the algebra that `reassoc` allows.
#[test]
fn floats_as_real_numbers() {
    let sums = ["fadd fast $t $x, $y", "fsub reassoc nsz $t $x, $y", "fsub fast $t $y, $x"];
    assert!(prove_all(&combinations("float", &sums)) >= 70);
    let calls = ["minnum", "maxnum", "minimum", "maximum"]
        .map(|name| format!("call fast $t @llvm.{name}.$n($t $x, $t $y)"));
    for step in calls.iter().map(String::as_str).chain(["fmul reassoc $t $x, $y"]) {
        assert_eq!(prove_all(&combinations("float", &[step])), 1, "{step}");
    }
    let horner = "$r = fmul fast $t $x, 0.5; fadd fast $t $r, $y".to_owned();
    assert_eq!(prove_all(&[chain("f", "float", &vec![horner; 7])]), 1);
}

#[test]
fn wrong_trees_are_refuted() {
    let sum = |first: &str, second: &str| {
        let body = format!("  %x = {first}\n  %y = {second}\n  ret i4 %y\n");
        format!("\ndefine i4 @f(i4 %a, i4 %b, i4 %c) {{\nentry:\n{body}}}\n")
    };
    let old = sum("add nsw i4 %a, %b", "add nsw i4 %x, %c");
    let verdict = |new: String| prove::refines(&prove::pairs(&old, &new)[0], &[]).err();
    assert_eq!(verdict(sum("add i4 %b, %c", "add i4 %a, %x")), None);
    assert_eq!(verdict(sum("add nsw i4 %b, %c", "add i4 %a, %x")).unwrap(), "sat");
    assert_eq!(verdict(sum("sub i4 %b, %c", "add i4 %a, %x")).unwrap(), "sat");
}
