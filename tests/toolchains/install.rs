//! Each way to install, and to uninstall.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::slice;

use test_support::{Host, glob, root, run};

use crate::{Installed, assert_has, failure, sample};

/// Runs the pass by the plugin's bare name, with `folder` on the loader's path.
fn assert_loads(host: &Host, folder: &Path) {
    let mut opt = host.tool("opt");
    opt.args(["-load-pass-plugin=libpasses.so", "-passes=rebalance-adds", "-disable-output"]);
    opt.arg("-pass-remarks=rebalance-adds").args((host.major < 15).then_some("-opaque-pointers"));
    opt.arg(root().join("ir_samples/five_terms.ll")).env("LD_LIBRARY_PATH", folder);
    assert_has(&run(&mut opt).stderr, "rebalanced add chain");
}

fn assert_works(prefix: &Path, hosts: &[Host]) {
    hosts.iter().for_each(|host| assert_loads(host, &prefix.join("lib")));
    let mut driver = Command::new(prefix.join("bin/espalier"));
    driver.arg("run").arg(root().join("ir_samples/driver/gcd.pl0"));
    let expected = fs::read_to_string(root().join("ir_samples/driver/gcd.out")).unwrap();
    assert_eq!(run(driver.args(["--passes", "mem2reg-rebalance"])).stdout, expected);
}

fn files(folder: &Path) -> String {
    run(Command::new("find").arg(folder).args(["!", "-type", "d", "-printf", "%P\n"])).stdout
}

fn uninstall(prefix: &Path) {
    run(&mut Command::new(prefix.join("lib/espalier/uninstall")));
}

fn script(name: &str) -> Command {
    Command::new(root().join("scripts").join(name))
}

#[test]
fn from_a_checkout() {
    let Installed { prefix, scratch: _scratch } = Installed::under("a $prefix");
    assert_works(&prefix, Host::all());

    fs::write(prefix.join("lib/other.so"), "").unwrap();
    uninstall(&prefix);
    assert_eq!(files(&prefix), "lib/other.so\n");
}

#[test]
fn for_the_oldest_llvm_alone() {
    let prefix = tempfile::tempdir().unwrap();
    let [newest, .., oldest] = Host::all() else { panic!("this takes two hosts") };
    run(script("install")
        .args(["--llvm", &oldest.major.to_string(), "--prefix"])
        .arg(prefix.path()));
    assert_works(prefix.path(), slice::from_ref(oldest));

    let mut clang = newest.tool("clang");
    clang
        .args(["-O2", "-fpass-plugin=libpasses.so", "-c", "-o", "/dev/null"])
        .arg(sample("levels.c"));
    let message = failure(clang.env("LD_LIBRARY_PATH", prefix.path().join("lib")));
    assert_has(
        &message,
        &format!("built for LLVM {}, loaded into LLVM {}", oldest.major, newest.major),
    );
}

#[test]
fn from_a_git_url() {
    let scratch = tempfile::tempdir().unwrap();
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.current_dir(&scratch).args(arguments.split(' '));
        git
    };
    // The files as they are now, which need not be committed, nor in a repository at all.
    run(&mut git("init --bare origin"));
    for step in ["add --all", "-c user.name=test -c user.email= commit --no-gpg-sign -nm test"] {
        run(git(step).env("GIT_DIR", scratch.path().join("origin")).env("GIT_WORK_TREE", root()));
    }
    run(git("clone").arg(format!("file://{}/origin", scratch.path().display())).arg("clone"));

    // Built dependencies save a minute. The project's own crates are built again.
    let target = scratch.path().join("clone/target");
    fs::create_dir(&target).unwrap();
    let release = Host::default_host().plugin().parent().unwrap();
    let mut copy = Command::new("flock");
    run(copy.arg(release.join(".cargo-lock")).args(["cp", "-a"]).arg(release).arg(&target));

    let prefix = scratch.path().join("prefix");
    let mut install = Command::new(scratch.path().join("clone/scripts/install"));
    let log = run(install.args(["--llvm", "22", "--prefix"]).arg(&prefix)).stderr;
    assert_has(&log, "Compiling passes");
    fs::remove_dir_all(scratch.path().join("clone")).unwrap();
    assert_works(&prefix, slice::from_ref(Host::default_host()));
}

#[test]
fn from_a_tarball_and_a_debian_package() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    run(script("package").arg(folder).args(Host::all().iter().map(|it| it.major.to_string())));
    let package = |pattern| -> PathBuf { glob(folder, pattern).pop().expect(pattern) };

    let prefix = folder.join("prefix");
    run(Command::new("tar").current_dir(folder).arg("-xf").arg(package("espalier-*.tar.gz")));
    run(Command::new(folder.join("espalier/install")).arg("--prefix").arg(&prefix));
    fs::remove_dir_all(folder.join("espalier")).unwrap();
    assert_works(&prefix, Host::all());
    uninstall(&prefix);
    assert_eq!(files(&prefix), "");

    // A root of its own, whose empty database has none of the dependencies.
    let system = folder.join("system");
    fs::create_dir_all(system.join("var/lib/dpkg")).unwrap();
    let dpkg = || {
        let mut dpkg = Command::new("dpkg");
        dpkg.args(["--force-depends,not-root,bad-path", "--log=/dev/null", "--root"]).arg(&system);
        dpkg
    };
    run(dpkg().arg("--install").arg(package("espalier_*.deb")));
    assert_works(&system.join("usr"), Host::all());
    run(dpkg().args(["--remove", "espalier"]));
    assert!(!system.join("usr").exists());
}

#[test]
fn what_cannot_be_installed_is_explained() {
    let prefix = tempfile::tempdir().unwrap();
    let install = |major: &str| {
        let mut install = script("install");
        install.args(["--llvm", major, "--prefix"]).arg(prefix.path());
        install
    };
    assert_has(&failure(&mut install("13")), "LLVM 13 is not supported. Install one from 14 to 22");
    assert_has(&failure(&mut install("new")), "'new' is no major version");
    let missing = failure(install("17").env("LLVM_SYS_170_PREFIX", prefix.path()));
    assert_has(&missing, "apt install llvm-17-dev), or set LLVM_SYS_170_PREFIX");
    assert_has(&failure(script("install").arg("--prefix")), "cannot use '--prefix'");
    assert_eq!(files(prefix.path()), "");

    fs::create_dir(prefix.path().join("lib")).unwrap();
    fs::write(prefix.path().join("lib/libpasses.so"), "another project's").unwrap();
    assert_has(&failure(&mut install("22")), "libpasses.so is not Espalier's");
    assert_eq!(files(prefix.path()), "lib/libpasses.so\n");
}
