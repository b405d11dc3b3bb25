//! What was checked, and how much of it the pass changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::known_faults;

#[derive(Default)]
pub struct Tally {
    /// What ran and was found right.
    pub ran: Counts,
    /// What was compiled for a target that cannot run here.
    pub compiled: Counts,
    /// Calls of kernels. One is not judged if its flags leave its result open, or it is chaotic.
    pub judged_calls: usize,
    pub unjudged_calls: usize,
    /// Programs that were left out.
    pub endless: usize,
    /// How many kernels met each fault of LLVM's.
    pub excused: BTreeMap<&'static str, usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub programs: usize,
    pub functions: usize,
    pub changed: usize,
    pub with_trees: usize,
    pub with_loops: usize,
    pub with_nests: usize,
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.ran.add(other.ran);
        self.compiled.add(other.compiled);
        self.judged_calls += other.judged_calls;
        self.unjudged_calls += other.unjudged_calls;
        self.endless += other.endless;
        for (fault, count) in other.excused {
            *self.excused.entry(fault).or_default() += count;
        }
    }

    /// Whether so much was passed over that a fault could hide in it.
    pub fn overlooks_too_much(&self) -> bool {
        self.excused.values().sum::<usize>() > 1 + self.ran.functions / known_faults::RARITY
            || self.unjudged_calls > self.judged_calls / 10
    }
}

impl Counts {
    /// Counts some `functions` of one program, by the pass's remarks.
    pub fn of<'a>(functions: impl Iterator<Item = &'a str>, remarks: &str) -> Self {
        let functions: BTreeSet<_> = functions.collect();
        let functions_with = |name: &str| -> BTreeSet<&str> {
            let field =
                |remark, key| str::lines(remark).find_map(|it| it.strip_prefix(key)).map(str::trim);
            let named =
                remarks.split("--- !").filter(|remark| field(remark, "Name:") == Some(name));
            named.filter_map(|remark| functions.get(field(remark, "Function:")?).copied()).collect()
        };
        let [trees, loops, nests] = ["Rebalanced", "Blocked", "Overlapped"].map(functions_with);
        Self {
            programs: 1,
            functions: functions.len(),
            changed: (&trees | &loops).union(&nests).count(),
            with_trees: trees.len(),
            with_loops: loops.len(),
            with_nests: nests.len(),
        }
    }

    fn add(&mut self, other: Self) {
        self.programs += other.programs;
        self.functions += other.functions;
        self.changed += other.changed;
        self.with_trees += other.with_trees;
        self.with_loops += other.with_loops;
        self.with_nests += other.with_nests;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { ran, compiled, judged_calls, unjudged_calls, endless, excused } = self;
        writeln!(formatter, "  ran: {ran}\n  only compiled: {compiled}")?;
        writeln!(formatter, "  calls: {judged_calls} judged, {unjudged_calls} not")?;
        write!(formatter, "  endless programs: {endless}\n  excused kernels: {excused:?}")
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { programs, functions, changed, with_trees, with_loops, with_nests } = self;
        write!(
            formatter,
            "{programs} programs, {functions} functions, {changed} changed \
             ({with_trees} with trees, {with_loops} with blocked loops, \
             {with_nests} with overlapped nests)"
        )
    }
}

#[test]
fn excuses_have_a_cap() {
    let ran = Counts { functions: known_faults::RARITY, ..Counts::default() };
    let excusing = |count| Tally { ran, excused: [("a fault", count)].into(), ..Tally::default() };
    assert!(!excusing(2).overlooks_too_much() && excusing(3).overlooks_too_much());
    assert!(Tally { judged_calls: 10, unjudged_calls: 2, ..Tally::default() }.overlooks_too_much());
}
