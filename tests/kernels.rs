//! The benchmark's kernels compute with the plugin what they compute at -O0. Nothing is timed.

use std::fs;

use rayon::prelude::*;
use test_support::Host;
use test_support::kernels::{Kernel, Target};

#[test]
fn kernels_are_right_on_this_processor() {
    check_every_kernel(&Target::local("native"));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn kernels_are_right_on_plain_x86_64() {
    check_every_kernel(&Target::local("x86-64"));
}

#[test]
fn kernels_are_right_on_aarch64() {
    check_every_kernel(&Target::aarch64());
}

fn check_every_kernel(target: &Target) {
    let mut kernels = Kernel::all();
    kernels.retain(|kernel| target.supports(kernel));
    let failures: Vec<_> = kernels.par_iter().flat_map(|kernel| failures(target, kernel)).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn failures(target: &Target, kernel: &Kernel) -> Vec<String> {
    let reference = target.reference(kernel, &[2048, 4099]);
    let mut failures = Vec::new();
    for host in Host::all() {
        for level in ["-O2", "-O3"] {
            let mut clang = host.tool("clang");
            clang.arg(level).arg(host.plugin_flag());
            if let Err(error) = reference.check(&target.build(kernel, clang)) {
                failures.push(format!("{}, clang {} {level}: {error:#}", kernel.name, host.major));
            }
        }
    }
    failures
}

/// Right results prove nothing of a kernel that the plugin has stopped changing.
#[test]
fn each_kernel_gets_its_remark() {
    let surprises: Vec<_> = Kernel::all().par_iter().flat_map(surprises).collect();
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}

fn surprises(kernel: &Kernel) -> Vec<String> {
    let Some(remark) = &kernel.remark else {
        return vec![format!("{} has no line `// remark: TEXT`", kernel.name)];
    };
    let targets = [
        ("x86-64", "--target=x86_64-linux-gnu -march=x86-64"),
        ("x86-64-v3", "--target=x86_64-linux-gnu -march=x86-64-v3"),
        ("aarch64", "--target=aarch64-linux-gnu"),
    ];
    let mut surprises = Vec::new();
    for (target, flags) in targets {
        for host in Host::all() {
            let mut clang = host.tool("clang");
            clang.args(flags.split(' ')).args(&kernel.flags).arg(host.plugin_flag());
            clang.args(["-O2", "-Rpass=rebalance-adds", "-Rpass-missed=rebalance-adds"]);
            clang.args(["-fno-caret-diagnostics", "-S", "-o", "-"]).args(kernel.source_arguments());
            let said = String::from_utf8(clang.output().unwrap().stderr).unwrap();
            if said.contains(remark) != kernel.expects_remark(host.major, target) {
                surprises.push(format!("{} on {}/{target}:\n{said}", kernel.name, host.major));
            }
        }
    }
    surprises
}

#[test]
fn the_check_catches_wrong_results_and_crashes() {
    let target = Target::local("native");
    let folder = tempfile::tempdir().unwrap();
    let verdict = |output: &str, fault: &str| {
        let source = folder.path().join("faulty.c");
        let text = format!(
            "// race: f64 {output}
            void kernel(double *in, double *out, unsigned long n) {{
              *out = *in;
            #ifdef __OPTIMIZE__
              if (n == 299) {fault};
            #endif
            }}"
        );
        fs::write(&source, text).unwrap();
        let kernel = Kernel::read(folder.path(), source);
        let mut clang = Host::default_host().tool("clang");
        clang.arg("-O2");
        target.reference(&kernel, &[]).check(&target.build(&kernel, clang))
    };

    verdict("f64", "*out += 1e-14").expect("rounding is allowed");
    for (output, fault, complaint) in [
        ("int", "*out += 1e-14", "at n = 299"),
        ("f64", "*out += 1e-8", "at n = 299"),
        ("f64", "*out = __builtin_nan(\"\")", "NaN at byte 0"),
        ("f64", "out[n] = 1", "1 at byte 2392"),
        ("f64", "*in = 1", "SIGSEGV"),
    ] {
        let error = format!("{:#}", verdict(output, fault).expect_err(fault));
        assert!(error.contains(complaint), "{fault}: {error}");
    }
}
