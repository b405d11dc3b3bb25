//! Runs each file in this folder and in `ir_samples/` that has `RUN:` lines, under every host.
//!
//! A file's `RUN:` lines are one bash script, in which every command must succeed: also one in a
//! condition, or before `&&` or `||`. Put `not` or `!` before a command that must fail. The host's
//! tools are first on `PATH`, and these words are replaced:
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

mod script;

use std::fs;

use libtest_mimic::{Arguments, Trial};
use test_support::{Host, glob, root};

fn main() {
    let mut trials = script::own_tests();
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
            trials.push(Trial::test(name, move || script::run(host, &path, &script)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// What follows `word` in each comment that starts with it.
fn directives<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    let comments = text.lines().map(|line| line.trim_start_matches([';', '/', '#', ' ']));
    comments.filter_map(move |comment| comment.strip_prefix(word)).map(str::trim)
}
