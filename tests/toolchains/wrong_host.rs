//! A plugin that is loaded into another LLVM says so, and nothing else.

use std::fs;
use std::process::Command;

use test_support::{Host, run};

use crate::{assert_has, failure, sample};

#[test]
fn every_plugin_stops_every_other_host() {
    for (built, host) in Host::all().iter().flat_map(|a| Host::all().iter().map(move |b| (a, b))) {
        if built.major == host.major {
            continue;
        }
        let folder = tempfile::tempdir().unwrap();
        let stops = |command: &mut Command| {
            let message = failure(command.current_dir(&folder));
            let (built, host) = (built.major, host.major);
            assert_has(&message, &format!("built for LLVM {built}, loaded into LLVM {host}\n"));
            assert_has(&message, &format!("scripts/install --llvm {host}"));
            assert!(!message.contains("Stack dump") && !message.contains("PLEASE"), "{message}");
        };
        let clang = || {
            let mut clang = host.tool("clang");
            clang.arg("-O2").arg(sample("levels.c"));
            clang
        };

        let load = format!("-load-pass-plugin={}", built.plugin().display());
        stops(host.tool("opt").args([&load, "-passes=rebalance-adds", "-S", "/dev/null"]));
        stops(clang().arg("-c").arg(built.plugin_flag()));
        if host.major > 14 {
            stops(clang().args(["-flto=thin", &host.lld_flag(), &built.linker_plugin_flag()]));
        }
        let left: Vec<_> = fs::read_dir(&folder).unwrap().collect();
        assert!(left.is_empty(), "{left:?}");
    }
}

/// A second LLVM in one process is a crash of its own.
#[test]
fn no_plugin_brings_its_own_llvm() {
    for host in Host::all() {
        let libraries = run(host.tool("llvm-readelf").arg("--needed-libs").arg(host.plugin()));
        assert_has(&libraries.stdout, "libc.so");
        assert!(!libraries.stdout.contains("LLVM"), "{}", libraries.stdout);
    }
}
