//! Under `-ffast-math`, the plugin's error against a wider reference is at most four times clang's
//! own, plus a few units in the last place. `sweep.c` measures that for the code in `forms.c`.

use std::env;
use std::process::Command;

use rayon::prelude::*;
use test_support::{Host, root, run};

/// Forms that the plugin must change, or the sweep would show nothing about them.
const CHANGED: [&str; 13] = [
    "direct_2_2",
    "transposed_2",
    "arrays_2",
    "sections_2",
    "ringing_1",
    "average_1",
    "horner_1",
    "leaky_1",
    "decay_1",
    "running_sum_1",
    "energy_until_1",
    "exponential_1",
    "polynomial_1",
];
/// Those of them that compute two variables, which is declined where there is no wider format.
const ONLY_IN_FLOAT: [&str; 3] = ["transposed_2", "sections_2", "ringing_1"];

#[test]
fn floats_keep_the_promise() {
    sweep("float", &[1], 4096);
}

#[test]
fn doubles_keep_the_promise() {
    sweep("double", &[1], 4096);
}

/// Takes `SEEDS` more seeds, on signals of `LENGTH` samples.
#[test]
#[ignore = "runs for as long as asked"]
fn soak() {
    let number = |name, default| env::var(name).map_or(default, |it| it.parse().expect(name));
    let seeds = Vec::from_iter(2..2 + number("SEEDS", 10));
    ["float", "double"].into_par_iter().for_each(|it| sweep(it, &seeds, number("LENGTH", 4096)));
}

fn sweep(sample: &str, seeds: &[u32], length: u32) {
    let folder = tempfile::tempdir().unwrap();
    let host = Host::default_host();
    let clang = |arguments: &str| {
        let mut clang = host.tool("clang");
        clang.current_dir(folder.path()).arg(format!("-DSample={sample}"));
        clang.args(["-Wall", "-Wextra", "-Werror"]).args(arguments.split(' '));
        clang
    };
    let source = |name| root().join("tests/accuracy").join(name);
    run(clang("-O2 -c").args(["sweep.c", "designs.c", "signals.c"].map(source)));
    run(clang("-O1 -DEXACT -DBUILD=exact -c -o exact.o").arg(source("forms.c")));

    let mut wrong = Vec::new();
    for arch in ["x86-64", "x86-64-v3", "native"] {
        for (build, plugin) in [("plain", None), ("ours", Some(host.plugin_flag()))] {
            let flags = format!("-O2 -ffast-math -march={arch} -DBUILD={build} -c -o {build}.o");
            run(clang(&flags).args(plugin).arg(source("forms.c")));
        }
        run(&mut clang("sweep.o designs.o signals.o exact.o plain.o ours.o -lm -o sweep"));
        let mut cases = String::new();
        for seed in seeds {
            let mut sweep = Command::new(folder.path().join("sweep"));
            cases += &run(sweep.args([seed, &length].map(u32::to_string))).stdout;
        }
        for form in CHANGED.iter().filter(|it| sample == "float" || !ONLY_IN_FLOAT.contains(it)) {
            assert!(
                cases.contains(&format!("ok {form} ")),
                "{sample} {form} is unchanged at {arch}"
            );
        }
        let with = |verdict| cases.lines().filter(move |line| line.starts_with(verdict));
        let [ok, unlocked, missed] = ["ok", "unlocked", "WRONG"].map(|it| with(it).count());
        println!("{sample} at {arch}: {ok} hold, {unlocked} are unlocked, {missed} miss");
        assert!(unlocked * 1000 <= ok, "too many cycles are unlocked at {arch}");
        wrong.extend(with("WRONG").map(|line| format!("{sample} at {arch}: {line}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
