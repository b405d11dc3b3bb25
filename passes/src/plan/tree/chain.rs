//! A chain, flattened into its terms.

use crate::plan::{Flags, Id, Operator, Type};

/// Operations of one operator, each but the root used only by another of them.
#[derive(Clone, Debug)]
pub struct Tree {
    pub root: Id,
    pub operator: Operator,
    pub ty: Type,
    /// The flags that all its operations have.
    pub flags: Flags,
    /// Its operations, ascending; the root is last.
    pub interior: Vec<Id>,
    /// Its value is `levels[0] + factors[0] * (levels[1] + factors[1] * (...))`, so a tree that is
    /// no polynomial has one level. A level in the middle can be empty.
    pub levels: Vec<Vec<Term>>,
    pub factors: Vec<Factor>,
    /// Whether it is a float sum whose rounding feedback would magnify.
    pub feeds_back: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub value: Id,
    /// The other factor of a product that can be fused with its add.
    pub times: Option<Id>,
    pub negative: bool,
    /// In a float sum, names the neighbours that stay together: two that are joined directly, and
    /// those that follow until they cancel. They may be far larger than any sum that the original
    /// rounds, as in `end - start` or `left - 2 * middle + right`.
    pub group: Option<Id>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    Value(Id),
    /// An integer constant, which the source may spell as a shift.
    Constant(i64),
}

impl Tree {
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.levels.iter().flatten()
    }

    pub fn term_count(&self) -> usize {
        self.levels.iter().map(Vec::len).sum()
    }

    /// Whether it is a float sum, whose value depends on its shape.
    pub fn rounds(&self) -> bool {
        self.ty.is_float() && self.operator == Operator::Add
    }

    /// Every value that the tree reads.
    pub fn leaves(&self) -> impl Iterator<Item = Id> {
        let factors = self.factors.iter().filter_map(|factor| match factor {
            Factor::Value(id) => Some(*id),
            Factor::Constant(_) => None,
        });
        self.terms().flat_map(|term| [term.value].into_iter().chain(term.times)).chain(factors)
    }
}
