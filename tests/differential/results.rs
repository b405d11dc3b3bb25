//! Runs a build of kernels, and judges each call by the reference's.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};

use crate::build::{self, Build};
use crate::calls::{self, Call};
use crate::known_faults;

#[derive(Default)]
pub struct Results {
    /// The kernels that ran, and that are right in at least one call and wrong in none.
    pub right: BTreeSet<String>,
    /// What is first wrong with each other kernel.
    pub wrong: BTreeMap<String, String>,
    /// The fault of LLVM's that each kernel meets.
    pub excused: BTreeMap<String, &'static str>,
    pub judged_calls: usize,
    pub unjudged_calls: usize,
}

/// What one call shows.
enum Verdict {
    Right,
    Unjudged,
    Excused(&'static str),
    Wrong(String),
}

pub fn judge(ours: &Build) -> Result<Results> {
    let expected = calls::run(ours.folder, &build::reference(ours.folder, ours.source)?)?;
    if let Some(place) = expected.iter().position(|call| call.crash.is_some()) {
        let last = expected[..place].last().map_or(0, |call| call.kernel);
        bail!("unoptimised, it crashes in f{last} or the next: the generator has a fault");
    }
    let actual = calls::run(ours.folder, &ours.link()?)?;
    let judge = Judge { ours, plain_calls: OnceCell::new() };

    let mut results = Results::default();
    for (place, (expected, actual)) in expected.iter().zip(&actual).enumerate() {
        let name = format!("f{}", expected.kernel);
        match judge.verdict(&name, place, expected, actual)? {
            Verdict::Right => {
                results.judged_calls += 1;
                results.right.insert(name);
            }
            Verdict::Unjudged => results.unjudged_calls += 1,
            Verdict::Excused(fault) => _ = results.excused.insert(name, fault),
            Verdict::Wrong(description) => _ = results.wrong.entry(name).or_insert(description),
        }
    }
    let Results { right, wrong, excused, .. } = &mut results;
    right.retain(|name| !wrong.contains_key(name) && !excused.contains_key(name));
    ensure!(actual.len() == expected.len() || !wrong.is_empty(), "it did not make every call");
    Ok(results)
}

struct Judge<'a, 'b> {
    ours: &'a Build<'b>,
    /// The calls of the build without the plugin, which runs only if one of ours differs.
    plain_calls: OnceCell<Vec<Call>>,
}

impl Judge<'_, '_> {
    fn verdict(&self, name: &str, place: usize, expected: &Call, actual: &Call) -> Result<Verdict> {
        let has_ended = actual.crash.is_none();
        if has_ended && !expected.can_judge() {
            return Ok(Verdict::Unjudged);
        }
        let Some(ours) = expected.difference(actual) else { return Ok(Verdict::Right) };
        let plain = self.plain_calls()?.get(place);
        let Some((plain, theirs)) = plain.and_then(|it| Some((it, expected.difference(it)?)))
        else {
            return Ok(Verdict::Wrong(ours.description));
        };
        if has_ended && expected.is_delicate && theirs.allows(&ours) {
            return Ok(Verdict::Unjudged);
        }
        let fault = known_faults::explain(self.ours.plain()?, name, plain.crash);
        Ok(match fault.filter(|_| plain.crash == actual.crash) {
            Some(fault) => Verdict::Excused(fault),
            None => Verdict::Wrong(format!(
                "{}; without the plugin, {}",
                ours.description, theirs.description
            )),
        })
    }

    fn plain_calls(&self) -> Result<&[Call]> {
        if let Some(calls) = self.plain_calls.get() {
            return Ok(calls);
        }
        let calls = calls::run(self.ours.folder, &self.ours.plain()?.link()?)?;
        Ok(self.plain_calls.get_or_init(|| calls))
    }
}
