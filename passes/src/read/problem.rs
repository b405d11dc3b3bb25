//! Reads a loop into a problem for the planner of blocked loops.

use rustc_hash::{FxHashMap, FxHashSet};

use super::depth::Depths;
use super::memory::Memory;
use super::region::{Code, Region, Values};
use crate::ir::{Block, Evolution, Form, Function, Instruction, Loop, Opcode, Scev, Value};
use crate::plan::blocking::{Exit, Limit, Problem};
use crate::plan::memory::Access;
use crate::plan::{Hardware, Id, Machine, Node, Op, Operator, Refusal, Type, Work};

/// The most operations that are copied to compute a value of the first iteration ahead of the loop.
const MOST_COPIED: u32 = 64;

/// A switch that leaves is copied as a comparison for each case.
const MOST_CASES: usize = 4;

/// An innermost loop that can be copied, and whose blocks run one after the other.
#[derive(Clone, Copy)]
pub struct SimpleLoop<'a, 'f> {
    pub region: &'a Region<'f>,
    pub l: Loop<'f>,
    pub latch: Block<'f>,
    entering: Block<'f>,
}

/// A problem, with the IR that its nodes stand for.
pub struct Reading<'f> {
    pub problem: Problem,
    pub values: Values<'f>,
    /// The inputs that have yet to be computed.
    pub expressions: Vec<(Id, Scev<'f>)>,
}

impl<'a, 'f> SimpleLoop<'a, 'f> {
    pub fn new(region: &'a Region<'f>) -> Result<Self, Refusal> {
        let l = region.innermost_loop().ok_or(Refusal::Branches)?;
        let is_link = |block: &Block| {
            let stays: Vec<bool> = block.successors().map(|it| l.contains(it)).collect();
            match block.terminator().opcode() {
                Opcode::LLVMBr => matches!(stays[..], [true] | [true, false] | [false, true]),
                // Clang makes one of a test for several delimiters.
                Opcode::LLVMSwitch => {
                    (1..=MOST_CASES).contains(&(stays.len() - 1))
                        && stays[0]
                        && !stays[1..].contains(&true)
                }
                _ => false,
            }
        };
        // The graph has no edge to a callee, so a copy would call what the original last did.
        let varies = |value: Value| value.as_instruction().is_some_and(|it| l.contains(it.block()));
        let may_copy = |it: Instruction| it.may_duplicate() && !it.other_operands().any(varies);
        let merges = region.blocks[1..].iter().any(|block| block.phis().next().is_some());
        match (l.entering(), l.latch()) {
            _ if merges || !region.blocks.iter().all(is_link) => Err(Refusal::Branches),
            _ if region.blocks.iter().all(|block| block.successors().len() == 1) => {
                Err(Refusal::NothingToSay)
            }
            _ if !region.instructions().all(may_copy) => Err(Refusal::CannotCopy),
            (Some(entering), Some(latch)) => Ok(Self { region, l, latch, entering }),
            _ => Err(Refusal::Branches),
        }
    }

    /// Adds to the loop's `code` what scalar evolution and alias analysis know of it.
    pub fn read(
        self,
        function: &'f Function,
        machine: Machine,
        depths: &Depths<'f>,
        mut code: Code<'f>,
    ) -> Result<Reading<'f>, Refusal> {
        let Self { region, l, latch, entering } = self;
        let memory = Memory::read(function, region, depths, &mut code).ok_or(Refusal::TooLarge)?;
        let evolution = function.evolution();
        let most_trips = evolution.most_trips(l);
        // LLVM estimates only a loop that leaves at its end, so for others frequencies are
        // compared.
        let ratio = || (function.frequency(l.header()) / function.frequency(entering)) as u32;
        let problem = Problem {
            graph: code.graph,
            steps: FxHashMap::default(),
            accesses: Vec::new(),
            may_alias: memory.may_alias(&code.values),
            counts: Vec::new(),
            limits: Vec::new(),
            exits: Vec::new(),
            leaves_at_end: false,
            leaves_only_state: false,
            most_trips,
            usual_trips: l.estimated_trips().or(most_trips),
            profiled_trips: function
                .has_profile()
                .then(|| l.estimated_trips().unwrap_or_else(ratio)),
            is_tail: false,
            // Vectors bypass the cache only at alignments that a scalar loop does not promise.
            may_vectorize: !region.instructions().any(|it| it.has_metadata("nontemporal")),
        };
        let reading = Reading { problem, values: code.values, expressions: Vec::new() };
        let (hardware, before_loop) = (machine.hardware, entering.terminator());
        let mut reader = Reader { reading, evolution, hardware, l, before_loop };
        reader.read_inductions();
        memory.accesses.iter().for_each(|&it| reader.read_access(it, memory.address(it.id)));
        reader.read_results(region);
        reader.read_exits(region, latch);
        Ok(reader.reading)
    }
}

struct Reader<'a, 'f> {
    reading: Reading<'f>,
    evolution: Evolution<'f>,
    hardware: Option<&'a Hardware>,
    l: Loop<'f>,
    before_loop: Instruction<'f>,
}

impl<'f> Reader<'_, 'f> {
    /// A node for an invariant expression, if it can be computed before the loop.
    fn input(&mut self, scev: Scev<'f>) -> Option<Id> {
        let Reading { problem, expressions, .. } = &mut self.reading;
        let ty = scev.ty().describe();
        if let Some(value) = scev.constant() {
            return Some(problem.graph.push(Node::new(Op::Int(value), ty, &[])));
        }
        if let Some(&(known, _)) = expressions.iter().find(|(_, other)| *other == scev) {
            return Some(known);
        }
        let needs_call = self.hardware.is_some_and(|hardware| needs_call(hardware, scev));
        (!needs_call && self.evolution.can_expand(scev, self.before_loop)).then_some(())?;
        let id = problem.graph.push(Node::new(Op::Input, ty, &[]));
        expressions.push((id, scev));
        Some(id)
    }

    fn read_inductions(&mut self) {
        for phi in self.reading.problem.graph.phis().to_vec() {
            if let Some(scev) = self.evolution.of(self.reading.values.get(phi)) {
                self.read_step(phi, scev);
            }
        }
    }

    /// Notes what each iteration adds to `id`, if that can be computed before the loop.
    fn read_step(&mut self, id: Id, scev: Scev<'f>) {
        let step = self.evolution.step(scev, self.l).and_then(|step| self.input(step));
        self.reading.problem.steps.extend(step.map(|step| (id, step)));
    }

    fn read_access(&mut self, mut access: Access, scev: Scev<'f>) {
        let address = self.reading.problem.graph[access.id].address();
        // In another address space, an address need not be a number that can be compared.
        let is_flat = self.reading.values.get(address).ty().address_space() == Some(0);
        if is_flat && self.is_arithmetic_on_inductions(address, &mut { MOST_COPIED }) {
            self.read_step(address, scev);
        } else {
            access.step = None;
        }
        self.reading.problem.accesses.push(access);
    }

    /// Whether the value's first instance can be computed before the loop, in at most `fuel` steps.
    fn is_arithmetic_on_inductions(&self, id: Id, fuel: &mut u32) -> bool {
        let problem = &self.reading.problem;
        let node = &problem.graph[id];
        *fuel = fuel.saturating_sub(1);
        match node.op {
            _ if node.is_given() => true,
            Op::Phi => problem.steps.contains_key(&id),
            Op::Join(_)
            | Op::Sub
            | Op::ShiftLeft
            | Op::ShiftRight { .. }
            | Op::Cast(_)
            | Op::Other(Work::Address | Work::Free) => {
                *fuel > 0
                    && node.operands.iter().all(|&id| self.is_arithmetic_on_inductions(id, fuel))
            }
            _ => false,
        }
    }

    fn read_results(&mut self, region: &Region<'f>) {
        let Reading { problem, values, .. } = &mut self.reading;
        let (graph, steps) = (&problem.graph, &problem.steps);
        let next = |phi: &Id| graph.feeds[phi].from;
        // Scalar evolution vouches for a step only where the loop goes on. The last is sure to be
        // like the others if it is spelled as one.
        let is_sure = |phi: &Id| {
            let node = &graph[next(phi)];
            let adds =
                matches!(node.op, Op::Join(Operator::Add) | Op::Sub | Op::Other(Work::Address));
            !steps.contains_key(phi)
                || adds && node.operands.iter().all(|it| it == phi || graph[*it].is_given())
        };
        let is_state = |value: Value| {
            let mut fed =
                graph.phis().iter().filter(|phi| values.get(next(phi)) == value).peekable();
            fed.peek().is_some() && fed.all(is_sure)
        };
        let stays = |it: Instruction| it.users().all(|user| self.l.contains(user.block()));
        problem.leaves_only_state = region.instructions().all(|it| stays(it) || is_state(*it));
    }

    fn read_exits(&mut self, region: &Region<'f>, latch: Block<'f>) {
        let graph = &self.reading.problem.graph;
        let branches = graph.order.iter().filter(|&&id| graph[id].op == Op::Other(Work::Branch));
        let branches: Vec<Id> = branches.copied().collect();
        for (&block, branch) in region.blocks.iter().zip(branches) {
            let problem = &mut self.reading.problem;
            let node = &mut problem.graph[branch];
            let Some(&condition) = node.operands.first() else { continue };
            if block.terminator().opcode() == Opcode::LLVMSwitch {
                // From here on it stands for whether a case matches.
                (node.op, node.ty) = (Op::Other(Work::Intrinsic), Type::BOOL);
                problem.exits.push(Exit { branch, condition: branch, leaves_if: true });
                problem.leaves_at_end = false;
                continue;
            }
            let count = self
                .evolution
                .exit_count(self.l, block)
                .filter(|it| it.ty().describe().bits() <= 64);
            let count = count.and_then(|count| self.input(count));
            let leaves_if = block.successors().next().is_some_and(|it| !self.l.contains(it));
            let exit = Exit { branch, condition, leaves_if };
            let limit = self.limit(exit);
            let problem = &mut self.reading.problem;
            match (count, limit) {
                (Some(count), _) => problem.counts.push(count),
                (None, Some(limit)) => problem.add_limit(limit),
                (None, None) => problem.exits.push(exit),
            }
            let is_first = problem.counts.len() + problem.limits.len() == 1;
            problem.leaves_at_end = block == latch && is_first && problem.exits.is_empty();
        }
    }

    /// The exit as a test of a counter that moves towards a limit.
    fn limit(&self, exit: Exit) -> Option<Limit> {
        let Reading { problem, values, .. } = &self.reading;
        let mut comparison = values.get(exit.condition).as_instruction()?.comparison()?;
        let &[mut counter, mut limit] = &problem.graph[exit.condition].operands[..] else {
            return None;
        };
        if problem.graph[counter].is_given() {
            (counter, limit, comparison.less) = (limit, counter, !comparison.less);
        }
        comparison.less ^= exit.leaves_if;
        comparison.or_equal ^= exit.leaves_if;
        let ty = problem.graph[counter].ty;
        let step =
            self.evolution.step(self.evolution.of(values.get(counter))?, self.l)?.constant()?;
        let approaches =
            i32::try_from(step).is_ok() && step.signum() == if comparison.less { 1 } else { -1 };
        let is_word = ty.is_int() && (8..=64).contains(&ty.bits());
        let is_known = problem.graph[limit].is_given()
            && self.is_arithmetic_on_inductions(counter, &mut { MOST_COPIED });
        let found = Limit { counter, step, comparison, limit };
        (approaches && is_word && is_known && !found.always_may_wrap(&problem.graph))
            .then_some(found)
    }
}

/// Whether computing `scev` takes arithmetic that the target leaves to a library.
fn needs_call(hardware: &Hardware, scev: Scev) -> bool {
    let (mut pending, mut seen) = (vec![scev], FxHashSet::default());
    while let Some(scev) = pending.pop() {
        let operands: Vec<_> = scev.operands().collect();
        let ty = scev.ty().describe();
        let calls = match (scev.form(), &operands[..]) {
            (Form::Product, [factor, _]) => {
                hardware.calls_for(Op::Join(Operator::Mul), ty, factor.constant())
            }
            (Form::Product, _) => hardware.calls_for(Op::Join(Operator::Mul), ty, None),
            (Form::Quotient, [_, divisor]) => {
                hardware.calls_for(Op::QUOTIENT, ty, divisor.constant())
            }
            _ => false,
        };
        if calls {
            return true;
        }
        pending.extend(operands.into_iter().filter(|&it| seen.insert(it)));
    }
    false
}
