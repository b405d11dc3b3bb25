//! Under link-time optimisation every kernel is right, and keeps the change that it gets without.

use rayon::prelude::*;
use test_support::kernels::{Kernel, Target};
use test_support::{Host, run};

#[test]
fn kernels_keep_their_changes_under_full_and_thin_lto() {
    let (host, target) = (Host::default_host(), Target::local("native"));
    let mut kernels = Kernel::all();
    kernels.retain(|kernel| target.supports(kernel) && kernel.set().is_empty());
    let changed = kernels.par_iter().filter(|kernel| {
        let clang = |lto: &str| {
            let mut clang = host.tool("clang");
            clang.args(["-O3", lto, &host.plugin_flag(), &host.lld_flag()]);
            clang.arg(host.linker_plugin_flag());
            clang
        };
        let change = |lto| {
            let mut clang = clang(lto);
            clang.args(["-march=native", "-fPIC", "-shared", "-nostdlib", "-o", "/dev/null"]);
            let log = run(clang
                .args(&kernel.flags)
                .args(kernel.source_arguments())
                .env("RUST_LOG", "info"));
            [": blocked loop", ": rebalanced "].into_iter().find(|it| log.stderr.contains(it))
        };
        let (reference, plain) = (target.reference(kernel, &[2048]), change("-fno-lto"));
        for lto in ["-flto=full", "-flto=thin"] {
            // The linker sees unrolled loops, and may find a way to change one more.
            assert!(plain.is_none() || change(lto) == plain, "{} {lto}", kernel.name);
            let verdict = reference.check(&target.build(kernel, clang(lto)));
            verdict.unwrap_or_else(|error| panic!("{} {lto}: {error:#}", kernel.name));
        }
        plain.is_some()
    });
    assert!(changed.count() > kernels.len() / 2);
}
