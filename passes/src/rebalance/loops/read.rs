//! Reads a loop into a problem for the planner.

use rustc_hash::FxHashMap;

use crate::ir::{Block, Evolution, Function, Instruction, Loop, Opcode, Scev, Value};
use crate::plan::blocking::{Access, Exit, Limit, Motion, Problem};
use crate::plan::{Element, Graph, Id, Lanes, Node, Op, Operator, Refusal, Work};
use crate::rebalance::memory;
use crate::rebalance::region::{Code, Region, Values};

/// A problem, with the IR that its nodes stand for.
pub struct Reading<'f> {
    pub problem: Problem,
    pub values: Values<'f>,
    /// The inputs that have yet to be computed.
    pub expressions: Vec<(Id, Scev<'f>)>,
}

/// A quick test that spares most loops from scalar evolution: whether anything but a counter or a
/// pointer may be carried from one iteration to the next.
pub fn may_carry(graph: &Graph) -> bool {
    let is_arithmetic =
        |node: &Node| node.operator().is_some() || matches!(node.op, Op::Cast(_) | Op::ShiftLeft);
    let loads = graph.order.iter().any(|&id| graph[id].op == Op::Load);
    graph.order.iter().any(|id| match graph[*id].op {
        Op::Store => loads && is_arithmetic(&graph[graph[*id].operands[0]]),
        Op::Phi => graph.feeds.get(id).is_some_and(|feed| {
            let (ty, next) = (graph[*id].ty, &graph[feed.from]);
            let steps = next.operands.first() == Some(id)
                && next.operands[1..].iter().all(|&it| graph[it].is_given());
            let counts =
                steps && ty.is_int() && !ty.is_vector() && next.op == Op::Join(Operator::Add);
            (ty.is_int() || ty.is_float()) && !counts
        }),
        _ => false,
    })
}

/// Whether a phi may accumulate with an operator that takes more than a cycle.
pub fn has_slow_phi(l: Loop) -> bool {
    let is_product =
        |value: Value| value.as_instruction().is_some_and(|it| it.opcode() == Opcode::LLVMMul);
    l.header().phis().any(|phi| phi.ty().describe().is_float() || phi.operands().any(is_product))
}

/// Whether the loop is a line of blocks that can be copied. If so, returns its entering block and
/// its latch.
pub fn check_shape<'f>(region: &Region<'f>, l: Loop<'f>) -> Result<[Block<'f>; 2], Refusal> {
    let is_link = |block: &Block| {
        block.terminator().opcode() == Opcode::LLVMBr
            && block.successors().filter(|&it| l.contains(it)).count() == 1
    };
    let merges = region.blocks[1..].iter().any(|block| block.phis().next().is_some());
    match (l.entering(), l.latch()) {
        _ if merges || !region.blocks.iter().all(is_link) => Err(Refusal::Branches),
        _ if region.blocks.iter().all(|block| block.successors().len() == 1) => {
            Err(Refusal::NothingToSay)
        }
        _ if !region.instructions().all(Instruction::may_duplicate) => Err(Refusal::CannotCopy),
        (Some(entering), Some(latch)) => Ok([entering, latch]),
        _ => Err(Refusal::Branches),
    }
}

pub fn read<'f>(
    function: &'f Function,
    region: &Region<'f>,
    l: Loop<'f>,
    mut code: Code<'f>,
) -> Result<Reading<'f>, Refusal> {
    let [entering, latch] = check_shape(region, l)?;
    let accesses = memory::accesses(function, l, &code).ok_or(Refusal::TooLarge)?;
    memory::add_feeds(&mut code, &accesses);

    let evolution = function.evolution();
    let most_trips = evolution.most_trips(l);
    let problem = Problem {
        graph: code.graph,
        steps: FxHashMap::default(),
        accesses: Vec::new(),
        may_alias: memory::may_alias(evolution, l, &code.values, &accesses),
        counts: Vec::new(),
        limits: Vec::new(),
        exits: Vec::new(),
        leaves_at_end: false,
        leaves_only_state: leaves_only_state(region, l, latch),
        most_trips,
        usual_trips: l.estimated_trips().or(most_trips),
    };
    let reading = Reading { problem, values: code.values, expressions: Vec::new() };
    let mut reader = Reader { reading, evolution, l, before_loop: entering.terminator() };
    reader.read_inductions();
    accesses.iter().for_each(|access| reader.read_access(access));
    reader.read_exits(region, latch);

    Ok(reader.reading)
}

struct Reader<'f> {
    reading: Reading<'f>,
    evolution: Evolution<'f>,
    l: Loop<'f>,
    before_loop: Instruction<'f>,
}

impl<'f> Reader<'f> {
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
        self.evolution.can_expand(scev, self.before_loop).then_some(())?;
        let id = problem.graph.push(Node::new(Op::Input, ty, &[]));
        expressions.push((id, scev));
        Some(id)
    }

    fn read_inductions(&mut self) {
        for id in self.reading.problem.graph.order.clone() {
            if self.reading.problem.graph[id].op != Op::Phi {
                break;
            }
            let scev = self.evolution.of(self.reading.values.get(id));
            let step = scev
                .and_then(|scev| self.evolution.step(scev, self.l))
                .and_then(|step| self.input(step));
            self.reading.problem.steps.extend(step.map(|step| (id, step)));
        }
    }

    fn read_access(&mut self, access: &memory::Access<'f>) {
        let graph = &self.reading.problem.graph;
        let address = *graph[access.id].operands.last().expect("an access has an address");
        let value = if access.is_store { graph[access.id].operands[0] } else { access.id };
        // In another address space, an address need not be a number that can be compared.
        let is_flat = self.reading.values.get(address).ty().address_space() == Some(0);
        // Nothing bounds the size of a scalable vector.
        let is_sized = !matches!(graph[value].ty.lanes, Lanes::Scalable(_))
            && graph[value].ty.element != Element::Other
            && access.size > 0;
        let motion = match access.motion {
            _ if !is_flat || !is_sized || !self.is_arithmetic_on_inductions(address, &mut 64) => {
                Motion::Other
            }
            memory::Motion::Still => Motion::Step(0),
            memory::Motion::Step(step) => {
                let id = self.input(step);
                self.reading.problem.steps.extend(id.map(|step| (address, step)));
                step.constant()
                    .filter(|step| i32::try_from(*step).is_ok())
                    .map_or(Motion::Other, Motion::Step)
            }
            memory::Motion::Irregular => Motion::Other,
        };
        let &memory::Access { id, is_store, size, family, offset, .. } = access;
        self.reading.problem.accesses.push(Access { id, is_store, size, motion, family, offset });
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
            | Op::ShiftRight
            | Op::Cast(_)
            | Op::Other(Work::Address | Work::Free) => {
                *fuel > 0
                    && node.operands.iter().all(|&id| self.is_arithmetic_on_inductions(id, fuel))
            }
            _ => false,
        }
    }

    fn read_exits(&mut self, region: &Region<'f>, latch: Block<'f>) {
        let graph = &self.reading.problem.graph;
        let branches = graph.order.iter().filter(|&&id| graph[id].op == Op::Other(Work::Branch));
        let conditions: Vec<_> = branches.map(|&id| graph[id].operands.first().copied()).collect();
        for (&block, condition) in region.blocks.iter().zip(conditions) {
            let Some(condition) = condition else { continue };
            let count = self
                .evolution
                .exit_count(self.l, block)
                .filter(|it| it.ty().describe().bits() <= 64);
            let count = count.and_then(|count| self.input(count));
            let leaves_if = block.successors().next().is_some_and(|it| !self.l.contains(it));
            let exit = Exit { condition, leaves_if };
            let limit = self.limit(exit);
            let problem = &mut self.reading.problem;
            match (count, limit) {
                (Some(count), _) => problem.counts.push(count),
                (None, Some(limit)) => problem.limits.push(limit),
                (None, None) => problem.exits.push(exit),
            }
            let is_first = problem.counts.len() + problem.limits.len() == 1;
            problem.leaves_at_end = block == latch && is_first && problem.exits.is_empty();
        }
        if !self.reading.problem.exits.is_empty() {
            self.start_after_warm_up();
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
        let is_known =
            problem.graph[limit].is_given() && self.is_arithmetic_on_inductions(counter, &mut 64);
        (approaches && is_word && is_known).then_some(Limit { counter, step, comparison, limit })
    }

    /// Makes each phi start from what the original loop has for it at the end of an iteration.
    fn start_after_warm_up(&mut self) {
        let Reading { problem: Problem { graph, .. }, values, .. } = &mut self.reading;
        for phi in graph
            .order
            .clone()
            .into_iter()
            .take_while(|&id| graph[id].op == Op::Phi)
            .collect::<Vec<_>>()
        {
            let initial = graph.push(Node::new(Op::Input, graph[phi].ty, &[]));
            values.set(initial, values.get(graph.feeds[&phi].from));
            graph[phi].operands[0] = initial;
        }
    }
}

fn leaves_only_state<'f>(region: &Region<'f>, l: Loop<'f>, latch: Block<'f>) -> bool {
    let state: Vec<_> = l.header().phis().filter_map(|phi| phi.incoming_from(latch)).collect();
    region
        .instructions()
        .all(|it| state.contains(&it) || it.users().all(|user| l.contains(user.block())))
}
