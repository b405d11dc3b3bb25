//! Runs each file in this folder and in `ir_samples/` that has `RUN:` lines, under every host.
//!
//! As in LLVM's own tests, a `RUN:` line is a shell command that must succeed, and a line that ends
//! in `\` goes on in the next. The host's tools are first on `PATH`, and these words are replaced:
//!
//! | word | meaning |
//! |---|---|
//! | `%opt` | `opt` with the plugin loaded |
//! | `%clang` | `clang` with the plugin loaded |
//! | `%plugin` | the plugin |
//! | `%opaque` | the flag, if any, that makes this LLVM's tools read `ptr` |
//! | `%s`, `%S` | the file, and its folder |
//! | `%t` | a path for scratch files |
//!
//! `SINCE: 19` leaves out older hosts, for a test of something that they cannot do.

use std::path::Path;
use std::{env, fs};

use libtest_mimic::{Arguments, Trial};
use test_support::{Host, command, glob, root, run};

fn main() {
    let mut trials = Vec::new();
    let paths = ["ir_samples/**/*", "tests/filetests/**/*"].map(|pattern| glob(root(), pattern));
    for path in paths.into_iter().flatten().filter(|path| path.is_file()) {
        let text = fs::read_to_string(&path).expect("a test is text");
        let script = directives(&text, "RUN:").collect::<Vec<_>>().join("\n");
        let since = directives(&text, "SINCE:").map(|major| major.parse().expect("a major")).max();
        let hosts = Host::all().iter().filter(|host| host.major >= since.unwrap_or(0));
        for host in hosts.filter(|_| !script.is_empty()) {
            let relative = path.strip_prefix(root()).expect("it is in the checkout");
            let name = format!("llvm{}::{}", host.major, relative.display());
            let (path, script) = (path.clone(), script.clone());
            trials.push(Trial::test(name, move || {
                run_script(host, &path, &script);
                Ok(())
            }));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// What follows `word` in each comment that starts with it.
fn directives<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    let comments = text.lines().map(|line| line.trim_start_matches([';', '/', '#', ' ']));
    comments.filter_map(move |comment| comment.strip_prefix(word)).map(str::trim)
}

fn run_script(host: &Host, path: &Path, script: &str) {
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
    run(command("bash")
        .args(["-euxo", "pipefail", "-c", &script])
        .current_dir(scratch.path())
        .env("PATH", env::join_paths(search).expect("the folders were on PATH"))
        .env("OPAQUE", if host.major < 15 { "-opaque-pointers" } else { "" })
        .env("PLUGIN", host.plugin())
        .env("SOURCE", path)
        .env("SCRATCH", scratch.path()));
}
