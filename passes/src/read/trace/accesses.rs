//! Lists a nest's loads and stores, and those pairs of them that a guard must keep apart.

use rustc_hash::FxHashSet;

use super::formulas::Formulas;
use super::walk::{Role, Visit, Walk};
use crate::ir::{Effect, Instruction, Loop, Opcode, Value};
use crate::plan::problem::trace::{Access, HeadStep, Item, Rivals, Variation};
use crate::plan::{Element, Id, Lanes, Refusal};
use crate::read::classify;

impl<'f> Walk<'_, 'f> {
    /// Completes the trace, and drops from it what nothing needs.
    pub fn read_accesses(&mut self) -> Result<(), Refusal> {
        let on_route = self.visits.len();
        let visited = FxHashSet::from_iter(self.visits.iter().map(|it| it.instruction));
        let late = self
            .formulas
            .nest
            .instructions()
            .filter(|it| it.is_plain_access() && !visited.contains(it));
        self.visits.extend(late.map(|instruction| Visit {
            instruction,
            id: None,
            role: Role::Serial,
            top: None,
        }));
        self.count_serial_loops();
        let accesses = (0..self.visits.len()).map(|place| self.listed(place, place >= on_route));
        let mut accesses: Vec<Access> =
            accesses.collect::<Option<_>>().ok_or(Refusal::MayOverlap)?;

        // A guard needs its rivals' addresses, whose loads may have rivals of their own.
        let trace = &self.formulas.trace;
        let stores = accesses.iter().filter(|it| it.is_store).filter_map(|it| it.id);
        let mut roots = [trace.decisions(), trace.outputs(), stores.collect()].concat();
        let (mut live, mut relied_on, mut rivals) = (FxHashSet::default(), Vec::new(), Vec::new());
        while roots.iter().any(|it| !live.contains(it)) {
            live = trace.cone(roots.iter().copied());
            for place in 0..on_route {
                let is_live = self.visits[place].id.is_some_and(|id| live.contains(&id));
                if (is_live || self.passes_cells(place)) && !relied_on.contains(&place) {
                    rivals.extend(self.rivals(place, &relied_on)?);
                    relied_on.push(place);
                }
            }
            let addresses =
                rivals.iter().flat_map(|it| it.places).filter_map(|it| accesses[it].address);
            roots.extend(addresses.filter(|&it| !trace.variation(it).contains(Variation::DATA)));
        }

        let trace = &mut self.formulas.trace;
        accesses.iter_mut().for_each(|it| it.id = it.id.filter(|id| live.contains(id)));
        let is_live = |item: &Item| !matches!(item, Item::Do(id) if !live.contains(id));
        trace.head.retain(|step: &HeadStep| live.contains(&step.id()));
        trace.carried.retain(|id| live.contains(id));
        trace.items.retain(is_live);
        for inner in &mut trace.loops {
            inner.body.retain(is_live);
            inner.phis.retain(|id| live.contains(id));
        }
        (trace.accesses, trace.rivals) = (accesses, rivals);
        Ok(())
    }

    /// Whether it loads in a loop that stores to cells. The serial copy skips nearly all those stores.
    fn passes_cells(&self, place: usize) -> bool {
        let is = |visit: &Visit, opcode| {
            visit.instruction.opcode() == opcode && visit.top == self.visits[place].top
        };
        let is_cell_store =
            |it: &Visit| is(it, Opcode::LLVMStore) && it.role == Role::Serial && it.top.is_some();
        is(&self.visits[place], Opcode::LLVMLoad) && self.visits.iter().any(is_cell_store)
    }

    /// Lets formulas describe the addresses in the loops that come after the trace.
    fn count_serial_loops(&mut self) {
        let is_joint = |l: &Loop| self.loops.iter().any(|it| it.l == *l);
        let serial = Vec::from_iter(self.formulas.nest.loops().skip(1).filter(|l| !is_joint(l)));
        for l in serial {
            if let Some(count) = l.latch().and_then(|latch| self.formulas.count(l, latch)) {
                let count = self.formulas.trace.decision(count);
                self.formulas.add_loop(l, Some(count));
            }
        }
    }

    /// None if nothing bounds its size.
    fn listed(&mut self, place: usize, is_after_trace: bool) -> Option<Access> {
        let Visit { instruction, id, role, .. } = self.visits[place];
        let (function, is_store) =
            (self.formulas.function, instruction.opcode() == Opcode::LLVMStore);
        let ty = if is_store { instruction.operand(0) } else { *instruction }.ty();
        let is_sized = !matches!(ty.describe().lanes, Lanes::Scalable(_))
            && ty.describe().element != Element::Other;
        let (value, id) = (id, id.filter(|_| role != Role::Forwarded));
        let address = |id: Id| self.formulas.trace.graph()[id].address();
        Some(Access {
            id,
            value,
            address: id.map(address).or_else(|| self.formulas.address(instruction.pointer())),
            size: function.size_of(ty).try_into().ok().filter(|_| is_sized)?,
            is_store,
            is_late: is_after_trace
                && function.loop_of(instruction.block()) == Some(self.formulas.nest.l),
        })
    }

    /// The rivals of an access that the lanes rely on, other than the `earlier` such ones. Refuses a
    /// call that may be one.
    fn rivals(&self, place: usize, earlier: &[usize]) -> Result<Vec<Rivals>, Refusal> {
        let (Formulas { nest, evolution, .. }, own) = (&self.formulas, self.visits[place]);
        let address = |it: Instruction<'f>| evolution.of(it.pointer());
        let is_call = |it: &Instruction| !it.is_plain_access() && !classify::is_hint(*it);
        if nest.instructions().filter(is_call).any(|it| self.may_disturb(it, own.instruction)) {
            return Err(Refusal::Calls);
        }
        // Either way round, alias analysis may know more.
        let meets = |other| {
            self.may_disturb(other, own.instruction) && self.may_disturb(own.instruction, other)
        };
        let rivals = |(other, visit): (usize, &Visit<'f>)| {
            let is_same_cell = |load: Role| {
                [own.role, visit.role] == [load, Role::Serial]
                    && address(own.instruction) == address(visit.instruction)
            };
            let is_ordered = is_same_cell(Role::Initial)
                || self.is_ordered([place, other])
                || visit.id.is_some() && self.is_ordered([other, place]);
            let is_settled = earlier.contains(&other) || is_same_cell(Role::Forwarded);
            (!is_settled && meets(visit.instruction))
                .then_some(Rivals { places: [place, other], is_ordered })
        };
        Ok(self.visits.iter().enumerate().filter_map(rivals).collect())
    }

    /// Whether `other` may write what `access` touches in any iteration, or read what that writes.
    fn may_disturb(&self, other: Instruction<'f>, access: Instruction<'f>) -> bool {
        let Formulas { function, nest, evolution, .. } = self.formulas;
        let harmful = match access.opcode() {
            Opcode::LLVMStore => Effect::READS | Effect::WRITES,
            _ => Effect::WRITES,
        };
        // Alias analysis may take a phi or a select to have one value, which holds for one iteration.
        let is_steady = |base: &Value| {
            !nest.defines(*base)
                || base.as_instruction().is_some_and(|it| it.opcode() == Opcode::LLVMLoad)
        };
        let base =
            || evolution.of(access.pointer()).and_then(|it| evolution.base(it)).filter(is_steady);
        other.effect().intersects(harmful)
            && base()
                .is_none_or(|it| function.effect_through(other, access, it).intersects(harmful))
    }

    /// Whether two accesses of one iteration keep their order, if the lanes do the first.
    fn is_ordered(&self, [first, second]: [usize; 2]) -> bool {
        let (a, b) = (self.visits[first], self.visits[second]);
        let is_later = second > first && (a.top.is_none() || a.top != b.top);
        match (a.role, b.role) {
            (Role::Item, Role::Item) => true,
            (Role::Item | Role::Head | Role::Initial | Role::Forwarded, Role::Serial) => is_later,
            // The serial copy does the head's loads again, after the lanes have stored.
            _ => false,
        }
    }
}
