//! What was checked, and how much of it the pass changed.

use std::collections::BTreeSet;
use std::fmt;

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub programs: usize,
    pub changed_programs: usize,
    pub functions: usize,
    pub changed: usize,
    pub with_trees: usize,
    pub with_loops: usize,
    /// Programs that say nothing about the plugin.
    pub endless: usize,
    pub wrong_without_plugin: usize,
}

impl Tally {
    /// Counts one program, from the pass's remarks and the IR that it left.
    pub fn of(remarks: &str, ir: &str) -> Self {
        let functions_with = |name: &str| -> BTreeSet<&str> {
            let field =
                |remark, key| str::lines(remark).find_map(|it| it.strip_prefix(key)).map(str::trim);
            let named =
                remarks.split("--- !").filter(|remark| field(remark, "Name:") == Some(name));
            named.filter_map(|remark| field(remark, "Function:")).collect()
        };
        let [trees, loops] = ["Rebalanced", "Blocked"].map(functions_with);
        let changed = trees.union(&loops).count();
        Self {
            programs: 1,
            changed_programs: changed.min(1),
            functions: ir.matches("\ndefine ").count(),
            changed,
            with_trees: trees.len(),
            with_loops: loops.len(),
            ..Self::default()
        }
    }

    pub fn add(&mut self, other: Self) {
        self.programs += other.programs;
        self.changed_programs += other.changed_programs;
        self.functions += other.functions;
        self.changed += other.changed;
        self.with_trees += other.with_trees;
        self.with_loops += other.with_loops;
        self.endless += other.endless;
        self.wrong_without_plugin += other.wrong_without_plugin;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { programs, changed_programs, functions, changed, with_trees, with_loops, .. } =
            self;
        write!(
            formatter,
            "changed {changed_programs} of {programs} programs and {changed} of {functions} functions \
             ({with_trees} with trees, {with_loops} with blocked loops); \
             {} wrong without the plugin too; {} more left out as endless",
            self.wrong_without_plugin, self.endless
        )
    }
}
