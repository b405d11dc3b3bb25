//! Which of a block's memory accesses and side effects must keep their order.

use fixedbitset::FixedBitSet;

use crate::ir::{Effect, Function, Instruction};
use crate::plan::Id;

/// Alias analysis is asked about this many pairs a block, or about each access's nearest
/// `SMALLEST_WINDOW`, whichever is more.
const MOST_PAIRS: usize = 1 << 20;
const SMALLEST_WINDOW: usize = 32;

/// Takes a block's accesses in program order.
pub struct Order<'f> {
    function: &'f Function,
    /// The last access that keeps its place among all others.
    barrier: Option<Id>,
    /// Those since then.
    window: Vec<Access<'f>>,
    /// The places in the window of those that write.
    writers: Vec<usize>,
    capacity: usize,
    is_exact: bool,
}

struct Access<'f> {
    id: Id,
    instruction: Instruction<'f>,
    /// The places of all that it follows, directly or not.
    follows: FixedBitSet,
}

impl<'f> Order<'f> {
    pub fn new(function: &'f Function, accesses: usize) -> Self {
        let capacity = (MOST_PAIRS / accesses.max(1)).max(SMALLEST_WINDOW);
        let (window, writers) = Default::default();
        Self { function, barrier: None, window, writers, capacity, is_exact: true }
    }

    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// The earlier accesses that `instruction` must follow, less those that the rest imply.
    pub fn add(&mut self, id: Id, instruction: Instruction<'f>) -> impl Iterator<Item = Id> {
        let effect = instruction.effect();
        let writes = effect.contains(Effect::WRITES);
        let is_pinned = effect.contains(Effect::MAY_NOT_RETURN) || !instruction.is_simple_access();
        let rival_count = if writes { self.window.len() } else { self.writers.len() };
        let is_barrier = is_pinned || rival_count > self.capacity;
        self.is_exact &= is_pinned || !is_barrier;

        let rivals = if writes || is_barrier {
            (0..self.window.len()).collect()
        } else {
            self.writers.clone()
        };
        let mut follows = FixedBitSet::new();
        let mut earlier = Vec::new();
        for place in rivals.into_iter().rev() {
            let rival = &self.window[place];
            if !follows.contains(place)
                && (is_barrier || self.clash(rival.instruction, instruction))
            {
                follows.union_with(&rival.follows);
                follows.grow_and_insert(place);
                earlier.push(rival.id);
            }
        }
        if earlier.is_empty() {
            earlier.extend(self.barrier);
        }

        if is_barrier {
            self.barrier = Some(id);
            self.window.clear();
            self.writers.clear();
        } else {
            self.writers.extend(writes.then_some(self.window.len()));
            self.window.push(Access { id, instruction, follows });
        }
        earlier.into_iter()
    }

    /// Whether one of the two may write what the other touches.
    fn clash(&self, a: Instruction, b: Instruction) -> bool {
        // The answer is more precise for the memory of a load or store than for that of a call.
        let (actor, target) = if b.is_call() { (b, a) } else { (a, b) };
        let effect = self.function.effect_on(actor, target);
        effect.contains(Effect::WRITES)
            || effect.contains(Effect::READS) && target.effect().contains(Effect::WRITES)
    }
}
