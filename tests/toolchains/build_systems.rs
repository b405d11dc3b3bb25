//! `espalier flags`, pkg-config and CMake, from an installed prefix.

use std::fs;
use std::process::Command;

use test_support::{Host, run};

use crate::{Installed, assert_gains, assert_has, failure, sample};

/// With ThinLTO, the loop is blocked only if the plugin is where that host needs it.
fn assert_flags_gain(installed: &Installed, host: &Host, queries: &mut [&mut Command]) {
    let program = installed.scratch.path().join("program");
    let flags = queries.iter_mut().map(|query| shlex::split(&run(query).stdout).unwrap());
    let flags: Vec<_> = flags.collect();
    let clang = || {
        let mut clang = host.tool("clang");
        clang.arg("-O2").arg(sample("levels.c")).arg("-o").arg(&program);
        clang
    };
    assert_gains(clang().args(&flags[0]), &program);
    if flags.len() > 1 {
        assert_gains(clang().arg("-flto=thin").args(flags.concat()), &program);
    }
}

#[test]
fn espalier_flags_suit_each_clang() {
    let installed = Installed::under("it's a $prefix, too");
    for host in Host::all() {
        let [mut compile, mut link] = [installed.flags(), installed.flags()];
        compile.arg(host.tools.join("clang++"));
        link.arg(host.tools.join("clang")).arg("--link");
        if host.major == 14 {
            assert_has(&failure(&mut link), "LLVM 14's lld loads no plugins");
            assert_flags_gain(&installed, host, &mut [&mut compile]);
        } else {
            assert_flags_gain(&installed, host, &mut [&mut compile, &mut link]);
        }
    }

    assert_has(&failure(installed.flags().arg("gcc")), "gcc is neither clang nor rustc");
    assert_has(&failure(installed.flags().arg("no-such-cc")), "cannot run no-such-cc");
    assert_has(&failure(installed.flags().arg("rustc")), "split the plugin's path at its spaces");
    fs::remove_dir_all(installed.prefix.join("lib/espalier/llvm-22")).unwrap();
    assert_has(&failure(installed.flags().arg("clang-22")), "scripts/install --llvm 22");
}

#[test]
fn pkg_config_has_a_package_for_each_llvm() {
    let installed = Installed::under("prefix");
    for host in Host::all() {
        let [mut compile, mut link] = ["--cflags", "--libs"].map(|question| {
            let mut query = Command::new("pkg-config");
            query.env("PKG_CONFIG_PATH", installed.prefix.join("lib/pkgconfig"));
            query.args([question, &format!("espalier-{}", host.major)]);
            query
        });
        if host.major == 14 {
            assert_eq!(run(&mut link).stdout.trim(), "");
            assert_flags_gain(&installed, host, &mut [&mut compile]);
        } else {
            assert_flags_gain(&installed, host, &mut [&mut compile, &mut link]);
        }
    }
}

#[test]
fn cmake_finds_the_plugin_for_its_compiler() {
    let installed = Installed::under("a prefix");
    let project = installed.scratch.path();
    let lists = r#"
        cmake_minimum_required(VERSION 3.15)
        project(sample C)
        find_package(Espalier REQUIRED)
        foreach(name plain ipo by_hand)
          add_executable(${name} "${SOURCE}")
        endforeach()
        target_link_libraries(plain PRIVATE Espalier::Espalier)
        target_link_libraries(ipo PRIVATE Espalier::Espalier)
        set_property(TARGET ipo PROPERTY INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
        target_link_libraries(by_hand PRIVATE Espalier::LTO -flto=thin)
        target_compile_options(by_hand PRIVATE -flto=thin)
    "#;
    fs::write(project.join("CMakeLists.txt"), lists).unwrap();
    let configure = |compiler: &str| {
        let mut cmake = Command::new("cmake");
        cmake.current_dir(project).env("CC", compiler).env("CMAKE_PREFIX_PATH", &installed.prefix);
        cmake.args(["-B", compiler, "-DCMAKE_BUILD_TYPE=Release"]);
        cmake.arg(format!("-DSOURCE={}", sample("levels.c").display()));
        cmake
    };

    for host in Host::all() {
        let compiler = format!("clang-{}", host.major);
        run(&mut configure(&compiler));
        for name in ["plain", "ipo", "by_hand"] {
            let mut build = Command::new("cmake");
            build.current_dir(project).args(["--build", &compiler, "--target", name]);
            assert_gains(&mut build, &project.join(&compiler).join(name));
        }
    }
    assert_has(&failure(&mut configure("gcc")), "Espalier needs clang");
}
