//! Reads how a loop ends, and what is used after it.

use super::problem::{MOST_COPIED, ProblemReader, Reading, is_total};
use super::region::Region;
use super::simple_loop::SimpleLoop;
use crate::ir::{BasicBlock, Instruction, Opcode, Value};
use crate::plan::problem::{Exit, Limit};
use crate::plan::{Id, Op, Operator, Type, Work};

impl<'f> ProblemReader<'_, 'f> {
    /// Completes the problem.
    pub fn read_to_end(mut self, simple: SimpleLoop<'_, 'f>) -> Reading<'f> {
        let (function, l, problem) = (self.function, self.l, &mut self.reading.problem);
        problem.most_trips = self.evolution.most_trips(l);
        problem.usual_trips = l.estimated_trips().or(problem.most_trips);
        problem.profiled_trips = function.profiled_trips(l);
        self.read_results(simple.region);
        self.read_exits(simple.region, simple.latch);
        self.reading
    }

    fn read_results(&mut self, region: &Region<'f>) {
        let Reading { problem, values, .. } = &mut self.reading;
        let (graph, steps) = (&problem.graph, &problem.steps);
        let next = |phi: &Id| graph.feeds[phi].from;
        // Scalar evolution vouches for a step only where the loop goes on. The last is sure to be
        // like the others if it is spelled as one.
        let is_sure = |phi: &Id| {
            let node = &graph[next(phi)];
            let adds = matches!(node.op, Op::Join(Operator::Add) | Op::Sub | Op::Address { .. });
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

    fn read_exits(&mut self, region: &Region<'f>, latch: BasicBlock<'f>) {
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
            let leaves_if = block.successors().next().is_some_and(|it| !self.l.contains(it));
            let exit = Exit { branch, condition, leaves_if };
            if block != latch && self.is_invariant(condition, &mut { MOST_COPIED }) {
                self.reading.problem.checks.push(exit);
                continue;
            }
            let count = self
                .evolution
                .exit_count(self.l, block)
                .filter(|it| it.ty().describe().bits() <= 64);
            let count = count.and_then(|count| self.input(count));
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

    /// Whether the value is the same in every iteration, and can be computed before the loop.
    fn is_invariant(&self, id: Id, fuel: &mut u32) -> bool {
        let node = &self.reading.problem.graph[id];
        *fuel = fuel.saturating_sub(1);
        let is_test = matches!(node.op, Op::Compare(_) | Op::Select);
        node.op == Op::Input
            || (is_test || is_total(node))
                && *fuel > 0
                && node.operands.iter().all(|&it| {
                    self.reading.problem.graph[it].is_constant() || self.is_invariant(it, fuel)
                })
    }

    /// Whether it is a 64-bit pointer, at a constant distance from one that the loop steps.
    fn is_cursor(&self, id: Id) -> bool {
        let (node, ty) = (&self.reading.problem.graph[id], self.reading.values.get(id).ty());
        let is_flat = node.ty == Type::POINTER && ty.address_space() == Some(0);
        match node.op {
            Op::Address { offset: Some(_) } => self.is_cursor(node.operands[0]),
            op => op == Op::Phi && is_flat && self.function.size_of(ty) == 8,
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
        let is_word = ty.is_int() && (8..=64).contains(&ty.bits()) || self.is_cursor(counter);
        let is_known = problem.graph[limit].is_given()
            && self.is_arithmetic_on_inductions(counter, &mut { MOST_COPIED });
        let found = Limit { counter, step, comparison, limit };
        let is_ordered = ty.is_int() || !comparison.signed;
        (approaches && is_word && is_ordered && is_known && !found.always_may_wrap(&problem.graph))
            .then_some(found)
    }
}
