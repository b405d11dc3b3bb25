//! rustc and its linker, given the flags that `espalier flags` prints.

use test_support::run;
use test_support::rust_kernels::RustKernels;

use crate::Installed;

const BLOCKED: [&str; 4] = ["hash31_fold", "fletcher_fold", "prefix_sum_scan", "lcg_fill_with"];

#[test]
fn rust_kernels_are_blocked_and_right_in_rustc_and_in_its_linker() {
    let installed = Installed::under("prefix");
    let reference = RustKernels::build(&[]).unwrap();
    for arguments in [&["rustc"][..], &["rustc", "--link"]] {
        let mut flags = shlex::split(&run(installed.flags().args(arguments)).stdout).unwrap();
        // Cargo shows what a linker prints only with the second.
        flags.extend(["-Ctarget-cpu=native", "-Wlinker-messages"].map(str::to_owned));
        let build = RustKernels::build(&flags).unwrap();
        for name in BLOCKED {
            let is_blocked = |line: &str| line.contains(name) && line.contains(": blocked loop");
            assert!(build.log.lines().any(is_blocked), "{name}, {flags:?}:\n{}", build.log);
        }
        for name in reference.names().unwrap() {
            build.check(&reference, &name, 6000).unwrap();
        }
    }
}
