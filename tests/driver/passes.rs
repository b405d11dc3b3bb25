//! `--passes`: the real `opt` and the real plugin, on the driver's programs.

use std::fs;
use std::process::Command;

use test_support::Host;

use crate::samples::Sample;
use crate::{Check, DRIVER, assert_has, espalier, generate};

const SEED: u64 = 1;
const FUNCTIONS: usize = 100;

/// Pipelines that must not change what any program prints.
const RESULT_PRESERVING: &[&str] = &[
    "rebalance-adds",
    "function(mem2reg,rebalance-adds)",
    "function(mem2reg,rebalance-adds,rebalance-adds)",
    "mem2reg-rebalance",
    "add-to-sub",
    "function(mem2reg,add-to-sub,rebalance-adds,instcombine<no-verify-fixpoint>)",
    "function(mem2reg,rebalance-adds<adders=2;multipliers=1;budget=1>)",
    "function(mem2reg,rebalance-adds<add-delay=0.4;budget=1>)",
    "default<O2>",
];

#[test]
fn samples_print_the_same_after_each_pipeline() {
    for sample in Sample::all() {
        let expected = sample.run().prints();
        for pipeline in RESULT_PRESERVING {
            assert_eq!(
                sample.run().passes(pipeline).prints(),
                expected,
                "{} {pipeline}",
                sample.path
            );
        }
    }
}

#[test]
fn random_programs_print_the_same_after_each_pipeline() {
    let source = generate::program(SEED, FUNCTIONS);
    let expected = espalier("run --lang pl0 -").given(&source).prints();
    for pipeline in RESULT_PRESERVING {
        let printed = espalier("run --lang pl0 -").passes(pipeline).given(&source).prints();
        let difference = printed.lines().zip(expected.lines()).position(|(new, old)| new != old);
        let function = difference.map(|line| format!("f{}", line % FUNCTIONS));
        assert!(printed == expected, "{pipeline} changes {function:?} of seed {SEED}");
    }
}

/// Without this, the comparison above could pass with nothing compared.
#[test]
fn the_rebalancer_rewrites_many_random_functions() {
    let source = generate::program(SEED, FUNCTIONS);
    let [before, after] = ["function(mem2reg)", "function(mem2reg,rebalance-adds)"]
        .map(|pipeline| espalier("emit --lang pl0 -").passes(pipeline).given(&source).prints());
    let functions = before.split("\ndefine ").zip(after.split("\ndefine "));
    let changed = functions.filter(|(before, after)| before != after).count();
    assert!(changed >= FUNCTIONS / 5, "only {changed} changed");
}

#[test]
fn mem2reg_makes_the_phis_of_gcd() {
    let emit = || espalier("emit ir_samples/driver/gcd.pl0");
    assert!(!emit().prints().contains("phi"));
    let ir = emit().passes("mem2reg").prints();
    let from_own_block = |line: &&str| line.contains("phi") && line.contains("%while.body ]");
    let (_, body) = ir.split_once("\nwhile.body:").unwrap();
    let (body, _) = body.split_once("\n\n").unwrap();
    assert_eq!(body.lines().filter(from_own_block).count(), 2, "{ir}");
}

#[test]
fn the_inspector_and_the_rebalancer_see_the_phis_of_gcd() {
    let report = |pipeline| {
        let (code, _, stderr) =
            espalier("emit ir_samples/driver/gcd.pl0").passes(pipeline).outcome();
        assert_eq!(code, 0, "{stderr}");
        stderr
    };
    assert!(!report("print<phi-same-block>").contains("  phi "));
    for pipeline in ["mem2reg,print<phi-same-block>", "mem2reg-rebalance,print<phi-same-block>"] {
        let report = report(pipeline);
        assert_has(
            &report,
            "phi %a.addr.0 in %while.body: takes %b.addr.0, another phi of the block",
        );
        assert_has(&report, "phi %b.addr.0 in %while.body");
        assert_eq!(report.matches("  recurrence, ").count(), 2, "{report}");
    }
}

/// The rebalancer adds the value that a phi carries last, and so shortens its cycle.
#[test]
fn mem2reg_rebalance_shortens_a_carried_sum() {
    let source = "function f(n, a, b, c) var s; begin
        while n > 0 do begin s := s + n + a + b + c; n := n - 1 end; return s
    end; write f(9, 1, 2, 3)";
    for (first, cost) in [("mem2reg", "4 cycles"), ("mem2reg-rebalance", "1 cycle")] {
        let pipeline = format!("{first},print<phi-same-block>");
        let (_, _, report) =
            espalier("emit --lang pl0 -").passes(&pipeline).given(source).outcome();
        assert_has(&report, &format!("add reduction, {cost} an iteration"));
    }
}

#[test]
fn the_plugin_is_found_beside_the_driver_or_in_lib() {
    let prefix = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let [bin, lib] = ["bin", "lib/espalier/llvm-22"].map(|name| prefix.path().join(name));
    [&bin, &lib].into_iter().try_for_each(fs::create_dir_all).unwrap();
    // A link: a copy could still be open for writing in another test's fork when it is run.
    fs::hard_link(DRIVER, bin.join("espalier")).unwrap();
    let run = || {
        let mut command = Command::new(bin.join("espalier"));
        command.args(["run", "-", "--passes", "dce"]).given("1 + 2").current_dir(&lib);
        command
    };
    assert_has(&run().fails(), "or pass --plugin");

    fs::copy(Host::default_host().plugin(), lib.join("libpasses.so")).unwrap();
    assert_eq!(run().prints(), "3\n");

    // The one beside the driver comes first, and --plugin before both, even as a bare name.
    fs::write(bin.join("libpasses.so"), "not a library").unwrap();
    assert_has(&run().fails(), "bin/libpasses.so");
    assert_eq!(run().args(["--plugin", "libpasses.so"]).prints(), "3\n");
}
