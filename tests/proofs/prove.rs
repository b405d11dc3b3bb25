//! Asks Z3 whether one function refines another.
//!
//! Wherever the old function is defined, the new one must be defined, read no other memory, and
//! return and store the same values, except where the old one's are poison.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::process::Command;

use test_support::{Host, run};

use crate::parse::{self, Function};
use crate::paths::{Path, World};
use crate::terms::Value;

/// Polynomials are put in a normal form first; taken bit by bit, even small products are too hard.
const TACTIC: &str = "(then simplify propagate-values \
                      (using-params simplify :som true :som_blowup 1000000 :bv_sort_ac true) smt)";
/// So that a proof that has become too hard fails instead of hanging.
const LIMITS: [&str; 2] = ["-T:300", "-memory:2000"];

/// A function, before and after the pass.
pub struct Pair {
    pub name: String,
    pub old: Function,
    pub new: Function,
    pub is_changed: bool,
}

/// Runs the real pass on a module. As a function pass, it leaves each fast path in its caller.
pub fn rebalanced(module: &str) -> Vec<Pair> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, module).unwrap();
    let print =
        |pipeline| run(Host::default_host().opt(pipeline).arg("-S").arg(file.path())).stdout;
    pairs(&print("verify"), &print("function(rebalance-adds)"))
}

pub fn pairs(old: &str, new: &str) -> Vec<Pair> {
    let pair = |((name, old), (_, new)): ((_, Function), (_, Function))| {
        let is_changed = format!("{:?}", old.blocks) != format!("{:?}", new.blocks);
        Pair { name, old, new, is_changed }
    };
    parse::functions(old).into_iter().zip(parse::functions(new)).map(pair).collect()
}

/// If the new function refines the old, the labels of the new blocks that the proof covers.
/// `known` names the parameters that are numbers; the others are unknown, and may be poison.
pub fn refines(pair: &Pair, known: &[(&str, u64)]) -> Result<BTreeSet<String>, String> {
    let mut world = World::default();
    let mut argument = |parameter: &parse::Operand| {
        let (scalar, name) = (parameter.ty.scalar, &parameter.words[0]);
        match known.iter().find(|it| it.0 == name) {
            Some(&(_, number)) => vec![Value::int(scalar.bits(), number)],
            None => (0..parameter.ty.lanes).map(|_| world.script.unknown(scalar)).collect(),
        }
    };
    let arguments: Vec<_> = pair.old.parameters.iter().map(&mut argument).collect();
    let [olds, news] = [&pair.old, &pair.new].map(|function| world.paths(function, &arguments));

    // Each question is a way to go wrong, and must have no solution.
    let mut questions = Vec::new();
    for old in &olds {
        let is_defined = format!("(not {})", world.script.any(&old.undefined));
        for new in news.iter().filter(|new| may_coincide(old, new)) {
            let tests = old.tests.iter().chain(&new.tests);
            let tests = tests.map(|(term, truth)| format!(" (= {term} #b{truth})"));
            let given = is_defined.clone() + &tests.collect::<String>();
            let faults = faults(&mut world, old, new).into_iter().filter(|it| it != "false");
            questions.extend(faults.map(|fault| format!("(and {given} {fault})")));
        }
    }
    let mut script = world.script.text;
    for question in &questions {
        writeln!(script, "(push) (assert {question}) (check-sat-using {TACTIC}) (pop)").unwrap();
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, script).unwrap();
    let answers = run(Command::new("z3").args(LIMITS).arg(file.path())).stdout;
    assert_eq!(answers.lines().count(), questions.len(), "{answers}");
    match answers.lines().find(|&answer| answer != "unsat") {
        Some(answer) => Err(answer.to_owned()),
        None => Ok(news.into_iter().flat_map(|path| path.blocks).collect()),
    }
}

/// False if the paths took opposite sides of one test.
fn may_coincide(old: &Path, new: &Path) -> bool {
    old.tests.iter().all(|(term, truth)| new.tests.get(term).is_none_or(|it| it == truth))
}

fn faults(world: &mut World, old: &Path, new: &Path) -> Vec<String> {
    let strays = !new.reads.is_subset(&old.reads) || !new.writes.keys().eq(old.writes.keys());
    let results = old.result.iter().zip(&new.result);
    let mut faults = vec![strays.to_string(), world.script.any(&new.undefined)];
    for (old, new) in results.chain(old.writes.values().zip(new.writes.values())) {
        faults.push(format!("(and (not {}) {})", old.poison, new.poison));
        faults.push(format!("(and (not {}) (distinct {} {}))", old.poison, old.term, new.term));
    }
    faults
}
