//! Joins terms into a tree of the least height that their arrival allows.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::chain::Term;
use super::shaper::{Shaper, Timed};
use crate::plan::timing::ALWAYS;
use crate::plan::{Op, Operator, Time};

/// A term or a partial result. Signs are carried along, so that no negation is ever computed
/// where a subtraction can do it.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub value: Timed,
    /// The other factor of a product that has yet to be computed.
    pub times: Option<Timed>,
    pub negative: bool,
}

/// Joins `terms` with about `width` partial results open at once.
pub fn build(shaper: &mut Shaper, terms: &[Term], width: u32) -> Option<Part> {
    let mut parts: Vec<Part> = Vec::with_capacity(terms.len());
    for group in terms.chunk_by(|a, b| a.group.is_some() && a.group == b.group) {
        let members: SmallVec<[_; 2]> = group.iter().map(|term| Part::of(shaper, term)).collect();
        parts.extend(members.into_iter().reduce(|a, b| join(shaper, a, b)));
    }
    if shaper.tree.rounds() {
        join_neighbours(shaper, parts, width)
    } else {
        join_earliest(shaper, parts, width)
    }
}

/// Keeps the order of a float sum, so that each partial result is the difference of two of the
/// original's, and what cancelled there cancels here. Only a term that is later than all others
/// moves, to the end.
fn join_neighbours(shaper: &mut Shaper, mut parts: Vec<Part>, width: u32) -> Option<Part> {
    let latest = parts.iter().map(Part::ready).max()?;
    if let [place] = Vec::from_iter((0..parts.len()).filter(|&it| parts[it].ready() == latest))[..]
    {
        parts[place..].rotate_left(1);
    }
    // Each open part is ready before the one below it, or else they are joined.
    let mut open: Vec<Part> = Vec::new();
    for next in parts.into_iter().map(Some).chain([None]) {
        while let [.., below, top] = open[..] {
            let is_due = next.is_none_or(|next| below.ready() <= top.ready().max(next.ready()));
            if !is_due && open.len() <= width as usize {
                break;
            }
            open.truncate(open.len() - 2);
            open.push(join(shaper, below, top));
        }
        open.extend(next);
    }
    open.pop()
}

/// Joins the two earliest parts again and again.
fn join_earliest(shaper: &mut Shaper, mut parts: Vec<Part>, width: u32) -> Option<Part> {
    // Constants go first so that they fold; equals stay in program order, so that few values wait.
    parts.sort_by_key(|part| {
        let node = &shaper.graph[part.value.id];
        (part.ready(), !node.is_constant(), (!node.is_given()).then_some(part.value.id))
    });
    let mut leaves = VecDeque::from(parts);
    let mut open: VecDeque<Part> = VecDeque::new();
    loop {
        let open_before = open.len();
        let first = earliest(&mut leaves, &mut open)?;
        let is_full = open.len() == open_before && open.len() >= width as usize;
        let second = if is_full { open.pop_front() } else { earliest(&mut leaves, &mut open) };
        let Some(second) = second else { return Some(first) };
        let joined = join(shaper, first, second);
        let later = open.iter().rev().take_while(|part| part.ready() > joined.ready()).count();
        open.insert(open.len() - later, joined);
    }
}

fn earliest(leaves: &mut VecDeque<Part>, open: &mut VecDeque<Part>) -> Option<Part> {
    match (leaves.front(), open.front()) {
        (Some(leaf), Some(partial)) if partial.ready() < leaf.ready() => open.pop_front(),
        _ => leaves.pop_front().or_else(|| open.pop_front()),
    }
}

/// Joins two parts. If both are products, the later one is fused.
pub fn join(shaper: &mut Shaper, a: Part, b: Part) -> Part {
    let (early, late) = if b.ready() < a.ready() { (b, a) } else { (a, b) };
    let (plain, other) = match (early.times, late.times) {
        (Some(_), None) => (late, early),
        _ => (early.computed(shaper), late),
    };
    let (value, negative) = match (other.times, plain.negative == other.negative) {
        (Some(times), same_sign) => {
            let (mut factor, mut addend) = (other.value, plain.value);
            if !same_sign {
                let negated = if other.negative { &mut factor } else { &mut addend };
                *negated = shaper.push(Op::Neg, &[*negated]);
            }
            (shaper.push(Op::MulAdd, &[factor, times, addend]), same_sign && plain.negative)
        }
        (None, true) => {
            // LLVM expects a constant on the right.
            let mut operands = [plain.value, other.value];
            operands.sort_by_key(|it| shaper.is_constant(it.id));
            (shaper.push(Op::Join(shaper.tree.operator), &operands), plain.negative)
        }
        (None, false) => {
            let (plus, minus) = if other.negative { (plain, other) } else { (other, plain) };
            (shaper.push(Op::Sub, &[plus.value, minus.value]), false)
        }
    };
    Part { value, times: None, negative }
}

impl Part {
    pub fn of(shaper: &mut Shaper, term: &Term) -> Self {
        let (value, times) = (shaper.leaf(term.value), term.times.map(|id| shaper.leaf(id)));
        Self::new(shaper, value, times, term.negative)
    }

    /// A product stays pending only if it can be fused and is not invariant.
    pub fn new(shaper: &mut Shaper, value: Timed, times: Option<Timed>, negative: bool) -> Self {
        let part = Self { value, times, negative };
        if shaper.fuses() && part.ready() != ALWAYS { part } else { part.computed(shaper) }
    }

    pub fn ready(&self) -> Time {
        self.times.map_or(self.value.ready, |times| times.ready.max(self.value.ready))
    }

    /// The same part with its product computed.
    pub fn computed(self, shaper: &mut Shaper) -> Self {
        let Some(times) = self.times else { return self };
        let value = shaper.push(Op::Join(Operator::Mul), &[self.value, times]);
        Self { value, times: None, ..self }
    }

    /// The value with its product computed and its sign applied.
    pub fn finished(self, shaper: &mut Shaper) -> Timed {
        let value = self.computed(shaper).value;
        if self.negative { shaper.push(Op::Neg, &[value]) } else { value }
    }
}
