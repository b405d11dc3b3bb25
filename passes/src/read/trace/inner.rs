//! Reads an inner loop on a nest's route: its count, its phis and how far the lanes can run it.

use rustc_hash::FxHashSet;

use super::formulas::{Formulas, may_trap};
use super::route::{self, Stop};
use super::walk::{JointLoop, Role, UNKNOWN, Visit, Walk, body_of};
use crate::ir::{BasicBlock, Instruction, Loop, Opcode, Scev};
use crate::plan::problem::trace::{Ending, HeadStep, Inner, Variation};
use crate::plan::{Id, Node, Op, Operator, Refusal, Type};
use crate::read::classify;

impl<'f> Walk<'_, 'f> {
    /// Reads an inner loop, and returns its place in the list.
    pub fn inner(&mut self, l: Loop<'f>, stops: &[Stop<'f>]) -> Result<usize, Refusal> {
        let (place, outer) = (self.loops.len(), (self.top, self.within));
        let exits = route::exits(l, stops);
        let (count, is_complete) = self.count(l, &exits).unzip();
        let is_complete = is_complete == Some(true);
        if !is_complete && (self.top.is_some() || !l.is_innermost()) {
            return Err(Refusal::Branches);
        }
        let inner = self.formulas.add_loop(l, count).ok_or(Refusal::TooLarge)?;
        self.loops.push(JointLoop { l, inductions: vec![], state: vec![], cells: vec![] });
        (self.top, self.within) =
            (self.top.or(Some(place)), self.within | Variation::of_loop(inner));
        self.open_phis(place)?;
        self.open_cells(place)?;

        let (mut body, mut stays) = (Vec::new(), self.entry_condition(count.is_none()));
        for stop in stops {
            self.stop(stop, &mut body)?;
            let Stop::Block(block, Some(next)) = *stop else { continue };
            if !exits.iter().any(|exit| exit[0] == block) {
                self.stay_on_route(block, next)?;
            } else if !self.passed.contains(&block) && !is_complete {
                self.is_certain = false;
                if count.is_none() {
                    let condition = self.goes_to([block, next])?.expect("an exit is a choice");
                    stays.push(self.formulas.trace.program.freeze(condition));
                }
            }
        }
        // A lane that waits repeats the iteration in which it would leave.
        let later = stops
            .iter()
            .filter_map(block_of)
            .skip_while(|&it| exits.first().is_some_and(|exit| exit[0] != it));
        let acts = |it: Instruction| it.has_effects() && !classify::is_hint(it) || may_trap(it);
        if count.is_none() && later.skip(1).flat_map(body_of).any(acts) {
            return Err(Refusal::EffectsBeforeExit);
        }
        self.close_phis(place)?;
        let trace = &mut self.formulas.trace;
        trace.loops[inner].body = body;
        trace.ending = match count {
            Some(_) if is_complete => Ending::Complete,
            Some(_) => Ending::Resumed,
            None => Ending::Masked(trace.program.all(stays).ok_or(Refusal::Branches)?),
        };
        count.filter(|_| is_complete).inspect(|&count| self.formulas.leave(l, count));
        (self.top, self.within) = outer;
        Ok(place)
    }

    /// The loop's count, and whether all lanes can run it to its end. An exit that leaves the whole
    /// nest, as a bounds check does, must come too late to be taken.
    fn count(&mut self, l: Loop<'f>, exits: &[[BasicBlock<'f>; 2]]) -> Option<(Id, bool)> {
        let counted =
            exits.iter().map(|&[from, to]| Some((from, to, self.formulas.count(l, from)?)));
        let counted: Vec<_> = counted.collect::<Option<_>>()?;
        let (own, checks): (Vec<_>, Vec<_>) =
            counted.into_iter().partition(|it| self.formulas.nest.l.contains(it.1));
        let program = &mut self.formulas.trace.program;
        let count = own.iter().map(|it| it.2).reduce(|a, b| program.join(Operator::UMin, a, b))?;
        for (from, _, limit) in checks {
            let passes = self.formulas.trace.program.is_below(count, limit);
            self.require(passes);
            self.passed.insert(from);
        }
        let trace = &mut self.formulas.trace;
        let ends_at_latch = matches!(own[..], [(from, ..)] if Some(from) == l.latch());
        let is_complete = ends_at_latch && !trace.differs_by_lane(count) && !trace.is_speculative;
        Some((trace.decision(count), is_complete))
    }

    /// A masked loop that touches no memory can let the lanes that skip it wait from the start.
    fn entry_condition(&mut self, is_masked: bool) -> Vec<Id> {
        let (l, nest) = (self.loops[self.loops.len() - 1].l, self.formulas.nest);
        let mut instructions = nest.instructions().filter(|it| l.contains(it.block()));
        let is_idle = !instructions.any(|it| it.has_effects() || may_trap(it));
        let exits = nest.exits();
        let is_alone =
            self.loops.len() == 1 && !exits.iter().any(|it| self.passed.contains(&it.from));
        let trace = &mut self.formulas.trace;
        match trace.head.last() {
            Some(&HeadStep::Require(it))
                if is_masked && is_idle && is_alone && trace.differs_by_lane(it) =>
            {
                trace.head.pop();
                vec![it]
            }
            _ => Vec::new(),
        }
    }

    fn open_phis(&mut self, place: usize) -> Result<(), Refusal> {
        let (l, evolution) = (self.loops[place].l, self.formulas.evolution);
        let entering = l.entering().expect("it is on the route");
        for phi in l.header().phis() {
            let scev = evolution.of(*phi);
            let step =
                scev.and_then(|it| evolution.step(it, l)).filter(|&it| self.formulas.is_given(it));
            let id = match step.zip(scev.and_then(|it| self.formulas.formula(it))) {
                Some((step, formula)) => {
                    self.loops[place].inductions.push((phi, step));
                    formula
                }
                None => {
                    let initial =
                        phi.incoming_from(entering).and_then(|it| self.formulas.value(it));
                    let id = self.phi(place, initial.ok_or(UNKNOWN)?);
                    self.loops[place].state.push((phi, id));
                    id
                }
            };
            self.formulas.known.insert(*phi, id);
        }
        Ok(())
    }

    fn phi(&mut self, place: usize, initial: Id) -> Id {
        let trace = &mut self.formulas.trace;
        let node = Node::new(Op::Phi, trace.program.ty(initial), &[initial]);
        let id = trace.place(node, self.within | Variation::DATA);
        trace.loops[place].phis.push(id);
        id
    }

    /// Gives a phi to each cell that the loop loads, and stores later.
    fn open_cells(&mut self, place: usize) -> Result<(), Refusal> {
        let (l, function) = (self.loops[place].l, self.formulas.function);
        let accesses = self.formulas.nest.instructions().filter(|it| it.is_plain_access());
        let accesses = accesses.filter(|it| l.contains(it.block()));
        let accesses = Vec::from_iter(accesses.filter_map(|it| Some((it, self.cell(it)?))));
        let mut seen = FxHashSet::default();
        for &(store, cell) in accesses.iter().filter(|it| it.0.opcode() == Opcode::LLVMStore) {
            let is_load =
                |it: &&(Instruction, Scev)| it.1 == cell && it.0.opcode() == Opcode::LLVMLoad;
            let Some(&(load, _)) = accesses.iter().find(is_load).filter(|_| seen.insert(cell))
            else {
                continue;
            };
            let ty = |it: Instruction<'f>| {
                if it.opcode() == Opcode::LLVMStore { it.operand(0).ty() } else { it.ty() }
            };
            if accesses.iter().any(|it| it.1 == cell && ty(it.0) != load.ty()) {
                return Err(Refusal::MayOverlap);
            }
            let initial = match self.cells.get(&cell) {
                Some(&(value, id)) => id.filter(|_| value.ty() == load.ty()),
                // The load must be one that every iteration does before it stores or leaves.
                None if l.header().instructions().find(|&it| it == load || it == store)
                    == Some(load) =>
                {
                    let address = self.formulas.formula(cell).ok_or(UNKNOWN)?;
                    let node =
                        Node { operands: [address][..].into(), ..classify::node(function, load) };
                    let (id, role) = self.pin(load, node, &mut Vec::new());
                    let visit = Visit {
                        instruction: load,
                        id: Some(id),
                        role: Role::Initial,
                        top: self.top,
                    };
                    self.visits.push(visit);
                    (role == Role::Head).then_some(id)
                }
                None => None,
            };
            let id = self.phi(place, initial.ok_or(UNKNOWN)?);
            self.cells.insert(cell, (*load, Some(id)));
            self.loops[place].cells.push((store, id));
        }
        Ok(())
    }

    fn close_phis(&mut self, place: usize) -> Result<(), Refusal> {
        let JointLoop { l, state, cells, .. } = &self.loops[place];
        let latch = l.latch().expect("it is on the route");
        let mut feeds = Vec::new();
        for &(phi, id) in state {
            feeds.push((id, phi.incoming_from(latch).and_then(|it| self.formulas.value(it))));
        }
        for &(store, id) in cells {
            feeds.push((id, self.cell(store).and_then(|cell| self.cells[&cell].1)));
        }
        let program = &mut self.formulas.trace.program;
        for (id, next) in feeds {
            let next = next.filter(|&it| program.ty(it) == program.ty(id)).ok_or(UNKNOWN)?;
            program.feed(&[id], [next]);
        }
        Ok(())
    }
}

impl<'f> Formulas<'_, 'f> {
    /// Lists an inner loop. Formulas may use its counter if it has a count.
    pub fn add_loop(&mut self, l: Loop<'f>, count: Option<Id>) -> Option<usize> {
        let place = Some(self.trace.loops.len()).filter(|&it| it < Variation::MOST_LOOPS)?;
        let counter =
            self.trace.place(Node::new(Op::Counter, Type::INDEX, &[]), Variation::of_loop(place));
        let usual_trips = self.function.profiled_trips(l).or(self.evolution.most_trips(l));
        let (phis, body) = Default::default();
        self.trace.loops.push(Inner { counter, count, phis, body, usual_trips });
        self.counters.extend(count.map(|_| (l, counter)));
        Some(place)
    }

    /// Has what `l` counts stand for its last iteration, which is known ahead.
    fn leave(&mut self, l: Loop<'f>, count: Id) {
        self.counters.insert(l, count);
        let is_used_after = |it: &Instruction| {
            l.contains(it.block()) && it.users().any(|user| !l.contains(user.block()))
        };
        for instruction in self.nest.instructions().filter(is_used_after) {
            let is_counted = |id: &Id| !self.trace.variation(*id).contains(Variation::DATA);
            if self.known.get(&instruction).is_some_and(is_counted) {
                let last = self.evolution.of(*instruction).and_then(|it| self.formula(it));
                self.known.extend(last.map(|id| (*instruction, id)));
            }
        }
    }

    /// Whether it can be computed ahead of the nest.
    fn is_given(&self, scev: Scev<'f>) -> bool {
        let before = self.nest.l.entering().expect("it is on the route").terminator();
        self.evolution.is_invariant(scev, self.nest.l) && self.evolution.can_expand(scev, before)
    }
}

fn block_of<'f>(stop: &Stop<'f>) -> Option<BasicBlock<'f>> {
    if let Stop::Block(block, _) = *stop { Some(block) } else { None }
}
