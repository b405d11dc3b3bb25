//! Runs the `RUN:` lines of one file.

use std::env;
use std::path::Path;

use libtest_mimic::{Failed, Trial};
use test_support::{Host, command};

/// Runs the `script` of the file at `path`. The error holds its trace.
pub fn run(host: &Host, path: &Path, script: &str) -> Result<(), Failed> {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    // Paths travel as variables, so that the shell never parses them.
    let words = [
        ("%opaque", "$OPAQUE"),
        ("%opt", r#"opt $OPAQUE -load-pass-plugin="$PLUGIN""#),
        ("%clang", r#"clang -fpass-plugin="$PLUGIN""#),
        ("%plugin", r#""$PLUGIN""#),
        ("%s", r#""$SOURCE""#),
        ("%S", r#""${SOURCE%/*}""#),
        ("%t", r#""$SCRATCH"/t"#),
    ];
    let script = words.iter().fold(script.to_owned(), |text, (word, to)| text.replace(word, to));
    let inherited = env::var_os("PATH").unwrap_or_default();
    // conda-forge keeps FileCheck in the second.
    let search = [host.tools.clone(), host.tools.with_file_name("libexec/llvm")].into_iter();
    let search = search.chain(env::split_paths(&inherited));
    let failed = scratch.path().join("failed");
    let output = command("bash")
        .args(["-c", &[include_str!("strict.bash"), &script].concat()])
        .current_dir(scratch.path())
        .env("PATH", env::join_paths(search).expect("the folders were on PATH"))
        .env("OPAQUE", if host.major < 15 { "-opaque-pointers" } else { "" })
        .env("PLUGIN", host.plugin())
        .env("SOURCE", path)
        .env("SCRATCH", scratch.path())
        .env("FAILED", &failed)
        .output()?;
    if output.status.success() && !failed.exists() {
        return Ok(());
    }
    let printed = [output.stdout, output.stderr].concat();
    Err(format!("a command failed:\n{}", String::from_utf8_lossy(&printed)).into())
}

/// Tests that a failure counts wherever it is. Each script must pass with `true` in the place of
/// `COMMAND`, and fail with `false`, both as the shell's own commands and as programs.
pub fn own_tests() -> Vec<Trial> {
    let scripts = [
        ("before_and", "COMMAND && true"),
        ("after_and", "true && COMMAND"),
        ("before_or", "COMMAND || true"),
        ("negated", "! not COMMAND"),
        ("in_a_pipe", "COMMAND | cat"),
        ("in_a_loop", "for word in 'COMMAND' true; do $word && true; done"),
        ("negated_in_a_loop", "for word in 'COMMAND' true; do ! not $word; done"),
        ("in_a_function", "steps() { COMMAND && true; true; }; steps | cat"),
        ("in_an_argument", "echo $(COMMAND && true)"),
        ("in_a_compared_output", "diff <(COMMAND) /dev/null"),
    ];
    let test = |script: &str| {
        for (command, succeeds) in
            [("true", true), ("false", false), ("env true", true), ("env false", false)]
        {
            let script = script.replace("COMMAND", command);
            let outcome = run(Host::first(), Path::new(""), &format!("{script}\ntrue"));
            assert_eq!(outcome.is_ok(), succeeds, "{script}: {outcome:?}");
        }
        Ok(())
    };
    let trial = |(name, script)| Trial::test(format!("script::{name}"), move || test(script));
    scripts.map(trial).into()
}
