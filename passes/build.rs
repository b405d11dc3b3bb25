//! Compiles the C++ bridge against the LLVM that the Cargo feature names.

use std::{env, process};

use find_llvm::Llvm;

/// The last LLVM that the `llvm-plugin` crate can load a plugin into.
const LAST_CRATE_HOST: u32 = 18;

fn main() {
    let majors: Vec<u32> = env::vars()
        .filter_map(|(name, _)| name.strip_prefix("CARGO_FEATURE_LLVM")?.parse().ok())
        .collect();
    let [major] = majors[..] else {
        eprintln!("Choose one LLVM, as in: --no-default-features --features llvm14");
        process::exit(1);
    };
    let llvm = Llvm::for_build_script(major);

    println!("cargo::rustc-check-cfg=cfg(crate_host)");
    let mut sources = vec![
        "src/ir/bridge/addresses.cpp",
        "src/ir/bridge/analyses.cpp",
        "src/ir/bridge/cleanup.cpp",
        "src/ir/bridge/edits.cpp",
        "src/ir/bridge/effects.cpp",
        "src/ir/bridge/names.cpp",
        "src/ir/bridge/target.cpp",
        "src/ir/bridge/values.cpp",
    ];
    if major <= LAST_CRATE_HOST {
        println!("cargo::rustc-cfg=crate_host");
        sources.extend(["src/host/own_analyses.cpp", "src/host/required_pass.cpp"]);
    } else {
        sources.push("src/host/bridge.cpp");
    }
    for path in sources.iter().chain(&["src/ir/bridge/bridge.h"]) {
        println!("cargo::rerun-if-changed={path}");
    }

    let mut build = cc::Build::new();
    // As system headers, LLVM's own warnings stay out of ours.
    build.cpp(true).flag("-isystem").flag(llvm.config("--includedir"));
    for flag in llvm.config("--cxxflags").split_whitespace() {
        if !flag.starts_with("-I") && !flag.starts_with("-std") {
            build.flag(flag);
        }
    }
    if llvm.config("--assertion-mode") == "OFF" {
        build.define("NDEBUG", None);
    }
    // The bridge only forwards calls, so more optimisation would only slow the build.
    build.std("c++17").opt_level(1).debug(false).flag("-fvisibility=hidden");
    build.files(sources).compile("bridge");
}
