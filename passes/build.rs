//! Compiles the C++ bridge against the LLVM that the Cargo feature names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use find_llvm::{Llvm, MAJORS};

/// The last LLVM that the `llvm-plugin` crate can load a plugin into.
const LAST_CRATE_HOST: u32 = 18;

fn main() {
    let llvm = Llvm::for_build_script();
    let major = llvm.major;
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));

    println!("cargo::rustc-env=LLVM_MAJOR={major}");
    println!("cargo::rustc-env=LLVM_MAJORS={} to {}", MAJORS.start(), MAJORS.end());
    println!("cargo::rustc-check-cfg=cfg(crate_host)");
    let mut sources = vec![
        "src/host/pipeline_text.cpp",
        "src/ir/bridge/addresses.cpp",
        "src/ir/bridge/analyses.cpp",
        "src/ir/bridge/cleanup.cpp",
        "src/ir/bridge/edits.cpp",
        "src/ir/bridge/effects.cpp",
        "src/ir/bridge/functions.cpp",
        "src/ir/bridge/messages.cpp",
        "src/ir/bridge/names.cpp",
        "src/ir/bridge/target.cpp",
        "src/ir/bridge/values.cpp",
    ];
    if major <= LAST_CRATE_HOST {
        println!("cargo::rustc-cfg=crate_host");
        sources.extend(["src/host/own_analyses.cpp", "src/host/required_pass.cpp"]);
        // That crate links libLLVM, which would bring a second LLVM into a host with another. The
        // linker finds this empty script first.
        fs::write(out.join("libLLVM.so"), "/* The host has LLVM. */").expect("OUT_DIR is writable");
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
    // A host may be built without RTTI, as rustc's LLVM is.
    build.flag("-fno-rtti");
    let objects = build.files(sources).compile_intermediates();
    weaken_imports(&llvm, &objects, &out.join("imports.txt"));
    cc::Build::new().cpp(true).objects(objects).compile("bridge");
}

/// Lets the plugin load into an LLVM that lacks some of the C++ symbols that it uses, so that
/// `host/check.rs` can say what is wrong. That file reads the `list` of them.
fn weaken_imports(llvm: &Llvm, objects: &[PathBuf], list: &Path) {
    let mut imports = BTreeSet::new();
    for object in objects {
        let undefined = run(llvm.tool("llvm-nm").args(["-u", "-j"]).arg(object));
        imports.extend(undefined.lines().filter(|it| it.contains("4llvm")).map(str::to_owned));
    }
    fs::write(list, Vec::from_iter(imports).join("\n")).expect("OUT_DIR is writable");
    for object in objects {
        run(llvm.tool("llvm-objcopy").arg("--weaken-symbols").arg(list).arg(object));
    }
    // The calls in `llvm-plugin`'s own C++ are out of reach here, but can wait until they are made.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,lazy");
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}
