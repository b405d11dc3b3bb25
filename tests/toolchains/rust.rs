//! rustc and its linker, given the flags that `espalier flags` prints.

use std::fs;
use std::process::Command;

use test_support::rust_kernels::RustKernels;
use test_support::{assert_has, run};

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

#[test]
fn a_section_turns_the_pass_off() {
    let installed = Installed::under("prefix");
    let source = installed.scratch.path().join("hash.rs");
    let hash = |attribute| {
        let body = "text.iter().fold(0, |h, &c| h.wrapping_mul(31).wrapping_add(c.into()))";
        fs::write(
            &source,
            format!("{attribute} #[inline(never)] pub fn hash(text: &[u8]) -> u32 {{ {body} }}"),
        )
        .unwrap();
        let mut rustc = Command::new("rustc");
        rustc.args(["-O", "--crate-type=lib", "--emit=obj", "-o", "hash.o"]).arg(&source);
        rustc
            .arg("-Zllvm-plugins=libpasses.so")
            .env("LD_LIBRARY_PATH", installed.prefix.join("lib"));
        run(rustc
            .current_dir(&installed.scratch)
            .env("RUSTC_BOOTSTRAP", "1")
            .env("RUST_LOG", "info"))
        .stderr
    };
    assert_has(&hash(""), "blocked loop");
    let off = hash(r#"#[unsafe(link_section = ".text.espalier_off")]"#);
    assert!(off.contains("espalier-off") && !off.contains("blocked"), "{off}");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_generic_rust_program_dispatches_and_is_right_on_any_processor() {
    let installed = Installed::under("prefix");
    let [source, program] = ["predict.rs", "predict"].map(|it| installed.scratch.path().join(it));
    fs::write(&source, include_str!("predict.rs")).unwrap();
    let build = |flags: &[String]| {
        let mut rustc = Command::new("rustc");
        rustc.args(["-O", "-Ccodegen-units=1", "-o"]).args([&program, &source]).args(flags);
        run(rustc.env("RUSTC_BOOTSTRAP", "1").env("RUST_LOG", "passes=info")).stderr
    };
    build(&[]);
    let expected = run(&mut Command::new(&program)).stdout;
    let log = build(&shlex::split(&run(installed.flags().arg("rustc")).stdout).unwrap());
    assert_has(&log, "on a processor with AVX2");
    assert_has(&log, "if its order is 2");
    for processor in ["Nehalem", "max"] {
        let mut qemu = Command::new("qemu-x86_64");
        assert_eq!(run(qemu.args(["-cpu", processor]).arg(&program)).stdout, expected);
    }
}
