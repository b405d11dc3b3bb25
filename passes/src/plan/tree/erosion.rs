//! What later passes do to a good tree, and the pins that stop them.
//!
//! | left alone | becomes |
//! |---|---|
//! | `(early + constant) + late` | `(early + late) + constant`, in instruction selection |
//! | `(a + b) + phi` | `(phi + a) + b`, in the machine combiner, to which a phi is early |
//! | `(ab + cd) + late` | one chain of fused multiply-adds that starts from `late` |
//! | a long sum on a recurrence | a horizontal sum, in the SLP vectoriser |

use rustc_hash::FxHashMap;

use super::chain::Tree;
use super::find;
use super::setting::Setting;
use crate::plan::timing::{ALWAYS, Timing};
use crate::plan::{Feed, Graph, Node, Op, Scope, Time};

/// The fewest like terms that the SLP vectoriser makes a horizontal sum of.
const HORIZONTAL_TERMS: usize = 4;
/// The cycles to move a value into a vector, multiply it, sum across it and move the sum out.
const HORIZONTAL_CYCLES: Time = 14;
/// A tree with this spread between its terms' arrivals has room for its constant early on.
const ROOM_FOR_CONSTANT: Time = 2;

/// Which new operations need a pin on an operand.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pins {
    /// Those on a recurrence with an operand that arrives after this. Older values are in memory
    /// by now, where a vector can fetch them.
    pub carried_after: Option<Time>,
    /// Those that follow the join of a constant.
    pub constant: bool,
}

pub fn pins(setting: Setting, graph: &Graph, timing: &Timing, tree: &Tree) -> Pins {
    let Some(hardware) = setting.machine.hardware else { return Pins::default() };

    let arrivals = || {
        let variables = tree.leaves().filter(|&id| !graph[id].is_constant());
        variables.map(|id| timing.arrival(graph, id, tree.root))
    };
    let carried_after = timing.recurrence_of(tree.root).map(|recurrence| {
        let recent = (f64::from(Feed::IN_FLIGHT) - 0.5) * timing.recurrence_cycles(recurrence);
        arrivals().fold(0, Time::max) - recent as Time
    });
    if tree.ty.is_float() {
        // Dropping `reassoc` is enough, where the back end heeds it.
        let carried_after = carried_after.filter(|_| setting.downstream.ignores_float_flags);
        return Pins { carried_after, constant: false };
    }
    let spread = || arrivals().fold(0, Time::max) - arrivals().fold(-ALWAYS, Time::min);
    let is_word = !tree.ty.is_vector() && tree.ty.bits() <= hardware.word_bits;
    // A polynomial's leading coefficient is a term too, but is only multiplied.
    let mut joins = tree.interior.iter().filter(|&&id| graph[id].operator() == Some(tree.operator));
    let has_constant =
        joins.any(|&id| graph[id].operands.iter().any(|&it| graph[it].is_constant()));
    Pins {
        carried_after: carried_after.filter(|_| graph.scope == Scope::InnermostLoop),
        constant: is_word && has_constant && spread() >= ROOM_FOR_CONSTANT,
    }
}

/// How much later than its shape suggests the tree's root will arrive if nothing is pinned.
pub fn delay(setting: Setting, graph: &Graph, timing: &Timing, tree: &Tree) -> Time {
    if setting.machine.hardware.is_none() || find::check(tree, graph, setting.machine).is_err() {
        return 0;
    }
    let root = &graph[tree.root];
    let join = Time::from(timing.cost(tree.root).latency);
    let is_carried =
        graph.scope == Scope::InnermostLoop && timing.recurrence_of(tree.root).is_some();
    let at_root = |test: fn(&Node) -> bool| root.operands.iter().any(|&id| test(&graph[id]));
    let is_fused = tree.terms().filter(|term| term.times.is_some()).count() >= 2;

    if is_carried && setting.downstream.vectorizers && has_like_terms(graph, tree) {
        HORIZONTAL_CYCLES
    } else if is_carried && (is_fused || tree.ty.is_int()) && at_root(|node| node.op == Op::Phi)
        || pins(setting, graph, timing, tree).constant && !at_root(Node::is_constant)
    {
        join
    } else {
        0
    }
}

/// Whether enough terms are the same operation for them to be the lanes of a vector.
fn has_like_terms(graph: &Graph, tree: &Tree) -> bool {
    let mut counts: FxHashMap<Op, usize> = FxHashMap::default();
    for term in tree.terms() {
        *counts.entry(term.times.map_or(graph[term.value].op, |_| Op::MulAdd)).or_default() += 1;
    }
    counts.into_iter().any(|(op, count)| count >= HORIZONTAL_TERMS && op != Op::Input)
}
