//! `cargo bench --bench rust`: times Rust spellings of the kernels with and without the plugin, in
//! rustc and in its linker. `docs/toolchains.md` has the results.

use anyhow::Result;
use clap::Parser;
use test_support::Host;
use test_support::bench::{Table, figure, time_kernel};
use test_support::kernels::Input;
use test_support::rust_kernels::RustKernels;

const LENGTH: usize = 2048;

/// Times Rust kernels with and without the plugin, and checks their results.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench rust --")]
struct Arguments {
    /// The -Ctarget-cpu of every build
    #[arg(long, default_value = "native")]
    march: String,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let cpu = format!("-Ctarget-cpu={}", Arguments::parse().march);
    let plugin = Host::default_host().plugin().display();
    let build = |flags: &[&str]| {
        let flags = flags.iter().map(ToString::to_string).chain([cpu.clone()]);
        RustKernels::build(&flags.collect::<Vec<_>>())
    };
    let builds = [
        build(&[])?,
        build(&[&format!("-Zllvm-plugins={plugin}")])?,
        build(&[
            "-Clinker-plugin-lto",
            "-Clink-arg=-fuse-ld=lld",
            &format!("-Clink-arg=-Wl,--load-pass-plugin={plugin}"),
        ])?,
    ];
    let names = builds[0].names()?;

    println!("{cpu}, {LENGTH} elements");
    let headings = ["kernel", "rustc, ns", "-Zllvm-plugins", "linker"];
    let table = Table::start(&headings, names.iter().map(String::as_str));
    for name in &names {
        builds[1..].iter().try_for_each(|build| build.check(&builds[0], name, LENGTH))?;
        let kernels = builds.iter().map(|build| build.kernel(name)).collect::<Result<Vec<_>>>()?;
        // SAFETY: the builds are loaded, and passed their check at this length.
        let times = unsafe { time_kernel(&kernels, Input::Words, LENGTH) };
        let speedup = |build: usize| format!("{:.2}", times[build].speedup_over(&times[0]).median);
        table.row(name, &[figure(times[0].median()), speedup(1), speedup(2)]);
    }
    Ok(())
}
