//! Reads the instructions along a nest's route.

use rustc_hash::{FxHashMap, FxHashSet};

use super::formulas::{Formulas, may_trap};
use super::route::Stop;
use crate::ir::{BasicBlock, Effect, Instruction, Loop, Opcode, Scev, Value};
use crate::plan::problem::trace::{Ending, HeadStep, Item, Variation};
use crate::plan::{Id, Node, Op, Refusal};
use crate::read::classify;

/// What the lanes cannot compute comes from an earlier outer iteration, or from a call.
pub const UNKNOWN: Refusal = Refusal::Dependent;

pub struct Walk<'a, 'f> {
    pub formulas: Formulas<'a, 'f>,
    /// The accesses ahead of the last loop's end, in order.
    pub visits: Vec<Visit<'f>>,
    /// One for each of the trace's loops so far.
    pub loops: Vec<JointLoop<'f>>,
    /// The blocks whose exits the lanes are known not to take.
    pub passed: FxHashSet<BasicBlock<'f>>,
    /// What the trace last stored at each address that no inner loop moves.
    pub cells: FxHashMap<Scev<'f>, (Value<'f>, Option<Id>)>,
    /// The outermost of the inner loops that the walk is in, and the bits of them all.
    pub top: Option<usize>,
    pub within: Variation,
    /// Whether the lanes are sure to get here, in the first iteration of each loop.
    pub is_certain: bool,
    previous: BasicBlock<'f>,
}

#[derive(Clone, Copy)]
pub struct Visit<'f> {
    pub instruction: Instruction<'f>,
    /// A load's value, or a store that the lanes do.
    pub id: Option<Id>,
    pub role: Role,
    pub top: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Head,
    /// A load in the head, of a cell that a loop then keeps in a phi.
    Initial,
    /// A load whose value is taken from the last store to its cell.
    Forwarded,
    Item,
    Serial,
}

/// What the serial copy must know of a loop that the lanes run.
pub struct JointLoop<'f> {
    pub l: Loop<'f>,
    /// The phis that are formulas, each with its step.
    pub inductions: Vec<(Instruction<'f>, Scev<'f>)>,
    pub state: Vec<(Instruction<'f>, Id)>,
    /// The phis that stand for memory, each with a store to there.
    pub cells: Vec<(Instruction<'f>, Id)>,
}

impl<'a, 'f> Walk<'a, 'f> {
    pub fn new(formulas: Formulas<'a, 'f>) -> Self {
        Self {
            previous: formulas.nest.l.header(),
            formulas,
            visits: Vec::new(),
            loops: Vec::new(),
            passed: FxHashSet::default(),
            cells: FxHashMap::default(),
            top: None,
            within: Variation::empty(),
            is_certain: true,
        }
    }

    /// Reads the outer loop's route. `counted` are the blocks whose exits are among the limits.
    pub fn outer(&mut self, stops: &[Stop<'f>], counted: &[BasicBlock<'f>]) -> Result<(), Refusal> {
        let end = stops.iter().rposition(|it| matches!(it, Stop::Loop(..))).ok_or(UNKNOWN)? + 1;
        let mut items = Vec::new();
        for stop in &stops[..end] {
            if self.formulas.trace.ending != Ending::Complete {
                return Err(Refusal::Branches);
            }
            self.stop(stop, &mut items)?;
            if let Stop::Block(block, Some(next)) = *stop
                && !counted.contains(&block)
            {
                self.stay_on_route(block, next)?;
            }
        }
        self.formulas.trace.items = items;
        self.formulas.trace.settle_phis();
        for stop in stops[end..].iter() {
            if let (Stop::Block(block, _), Ending::Complete) = (stop, self.formulas.trace.ending) {
                self.after_loops(*block);
            }
        }
        Ok(())
    }

    pub fn stop(&mut self, stop: &Stop<'f>, items: &mut Vec<Item>) -> Result<(), Refusal> {
        match *stop {
            Stop::Loop(l, ref body) => items.push(Item::Loop(self.inner(l, body)?)),
            Stop::Block(block, _) => {
                self.merge(block);
                body_of(block).try_for_each(|it| self.instruction(it, items))?;
            }
        }
        Ok(())
    }

    /// Arithmetic on the loops' results costs less in lanes too.
    fn after_loops(&mut self, block: BasicBlock<'f>) {
        self.merge(block);
        for instruction in body_of(block).filter(|it| it.ty().describe().is_number()) {
            self.formulas.compute(instruction);
        }
    }

    /// Enters `block`. Unless it is a header, each phi is what it takes from the route.
    fn merge(&mut self, block: BasicBlock<'f>) {
        let is_header = self.formulas.function.loop_of(block).is_some_and(|l| l.header() == block);
        for phi in block.phis().filter(|_| !is_header) {
            let id = phi.incoming_from(self.previous).and_then(|it| self.formulas.value(it));
            self.formulas.known.extend(id.map(|id| (*phi, id)));
        }
        self.previous = block;
    }

    /// Whether `block` goes on to `next`; none if it has no choice.
    pub fn goes_to(&mut self, [block, next]: [BasicBlock<'f>; 2]) -> Result<Option<Id>, Refusal> {
        let Some(condition) = block.terminator().operands().next() else { return Ok(None) };
        let condition = self.formulas.value(condition).ok_or(UNKNOWN)?;
        let is_first = block.successors().next() == Some(next);
        Ok(Some(if is_first { condition } else { self.formulas.trace.program.not(condition) }))
    }

    pub fn stay_on_route(
        &mut self,
        block: BasicBlock<'f>,
        next: BasicBlock<'f>,
    ) -> Result<(), Refusal> {
        let Some(condition) = self.goes_to([block, next])? else { return Ok(()) };
        let (function, nest) = (self.formulas.function, self.formulas.nest);
        let variation = self.formulas.trace.variation(condition);
        let is_inner = |it: BasicBlock<'f>| function.loop_of(it) != function.loop_of(block);
        let guards_loop = is_inner(next) || next.successors().all(is_inner);
        // Any other test that differs by lane is likely to fail in one of them.
        let is_usual = variation.is_empty()
            || guards_loop
            || !block.successors().all(|it| nest.l.contains(it));
        (variation.is_head() && is_usual).then_some(()).ok_or(Refusal::Branches)?;
        self.require(condition);
        self.passed.insert(block);
        Ok(())
    }

    pub fn require(&mut self, condition: Id) {
        let trace = &mut self.formulas.trace;
        let condition = trace.decision(condition);
        trace.head.push(HeadStep::Require(condition));
    }

    fn instruction(&mut self, it: Instruction<'f>, items: &mut Vec<Item>) -> Result<(), Refusal> {
        match it.opcode() {
            Opcode::LLVMLoad if it.is_simple_access() => self.load(it, items),
            Opcode::LLVMStore if it.is_simple_access() => self.store(it, items)?,
            _ if classify::is_hint(it) => {}
            _ if may_trap(it) => {
                let id = self.formulas.describe(it).map(|node| self.pin(it, node, items).0);
                self.formulas.known.extend(id.map(|id| (*it, id)));
            }
            _ if self.top.is_some() && it.has_effects() => return Err(Refusal::Calls),
            _ if it.effect().contains(Effect::MAY_NOT_RETURN) => return Err(Refusal::Calls),
            _ => drop(self.formulas.compute(it)),
        }
        Ok(())
    }

    /// Adds an operation that may trap: to the head if it can move there, and else to `items`.
    pub fn pin(&mut self, it: Instruction<'f>, node: Node, items: &mut Vec<Item>) -> (Id, Role) {
        let is_head = |id: &Id| self.formulas.trace.variation(*id).is_head();
        if self.is_certain && node.op != Op::Store && node.operands.iter().all(is_head) {
            let id = self.formulas.place(it, node, Variation::empty());
            self.formulas.trace.head.push(HeadStep::Do(id));
            return (id, Role::Head);
        }
        let id = self.formulas.place(it, node, self.within | Variation::DATA);
        items.push(Item::Do(id));
        (id, Role::Item)
    }

    /// The node of a load or a store, with a formula for its address.
    fn access(&mut self, it: Instruction<'f>) -> Option<Node> {
        let mut node = classify::node(self.formulas.function, it);
        self.formulas.plain_type(*it)?;
        if node.op == Op::Store {
            node.operands.push(self.formulas.value(it.operand(0))?);
        }
        node.operands.push(self.formulas.address(it.pointer())?);
        Some(node)
    }

    /// Its address, if no inner loop moves that.
    pub fn cell(&self, access: Instruction<'f>) -> Option<Scev<'f>> {
        let evolution = self.formulas.evolution;
        let stays = |it: &Scev<'f>| {
            self.top.is_none_or(|top| evolution.is_invariant(*it, self.loops[top].l))
        };
        evolution.of(access.pointer()).filter(stays)
    }

    fn load(&mut self, it: Instruction<'f>, items: &mut Vec<Item>) {
        let (id, role) = match self.cell(it).and_then(|cell| self.cells.get(&cell)) {
            Some(&(value, id)) => {
                // A node of its own shows what relies on it, even if the value is a constant.
                let (id, trace) = (id.filter(|_| value.ty() == it.ty()), &mut self.formulas.trace);
                let own = id.map(|id| Node::new(Op::Freeze, trace.program.ty(id), &[id]));
                (own.map(|node| trace.place(node, Variation::empty())), Role::Forwarded)
            }
            None => match self.access(it).map(|node| self.pin(it, node, items)) {
                Some((id, role)) => (Some(id), role),
                None => (None, Role::Serial),
            },
        };
        self.formulas.known.extend(id.map(|id| (*it, id)));
        self.visits.push(Visit { instruction: it, id, role, top: self.top });
    }

    /// Only a cell's last value matters, so the serial copy stores that.
    fn store(&mut self, it: Instruction<'f>, items: &mut Vec<Item>) -> Result<(), Refusal> {
        let (id, role) = match self.cell(it) {
            Some(_) if !self.is_certain => return Err(Refusal::EffectsBeforeExit),
            Some(cell) => {
                self.cells.insert(cell, (it.operand(0), self.formulas.value(it.operand(0))));
                (None, Role::Serial)
            }
            None => {
                let node = self.access(it).ok_or(UNKNOWN)?;
                (Some(self.pin(it, node, items).0), Role::Item)
            }
        };
        self.visits.push(Visit { instruction: it, id, role, top: self.top });
        Ok(())
    }
}

/// All but its phis, its terminator and its notes for a debugger.
pub fn body_of(block: BasicBlock<'_>) -> impl Iterator<Item = Instruction<'_>> {
    let is_body = move |it: &Instruction| {
        it.opcode() != Opcode::LLVMPHI && *it != block.terminator() && !it.is_debug_info()
    };
    block.instructions().filter(is_body)
}
