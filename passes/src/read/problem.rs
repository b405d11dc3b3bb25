//! Reads a loop into a problem.

use super::depth::Depths;
use super::memory::Memory;
use super::region::{Code, Values};
use super::simple_loop::SimpleLoop;
use crate::ir::{Evolution, Form, Function, Instruction, Loop, Scev, Value};
use crate::plan::problem::Problem;
use crate::plan::problem::memory::Access;
use crate::plan::{Element, Hardware, Id, Machine, Node, Op, Operator, Refusal, Type, Work};

/// The most operations that are copied to compute a value of the first iteration ahead of the loop.
pub const MOST_COPIED: u32 = 64;

/// A problem, with the IR that its nodes stand for.
pub struct Reading<'f> {
    pub problem: Problem,
    pub values: Values<'f>,
    /// The inputs that have yet to be computed.
    pub expressions: Vec<(Id, Scev<'f>)>,
}

impl<'f> Reading<'f> {
    /// The node for a value from before the loop.
    pub fn given(&mut self, value: Value<'f>) -> Id {
        self.values.id(value).unwrap_or_else(|| {
            let id = self.problem.graph.push(Node::new(Op::Input, value.ty().describe(), &[]));
            self.values.set(id, value);
            id
        })
    }
}

pub struct ProblemReader<'a, 'f> {
    pub reading: Reading<'f>,
    pub function: &'f Function,
    pub evolution: Evolution<'f>,
    pub l: Loop<'f>,
    hardware: Option<&'a Hardware>,
    before_loop: Instruction<'f>,
}

impl<'a, 'f> ProblemReader<'a, 'f> {
    /// Adds to the loop's `code` what scalar evolution and alias analysis know of its inductions and
    /// its accesses. The loop seems endless until its exits have been read.
    pub fn new(
        function: &'f Function,
        SimpleLoop { region, l, entering, .. }: SimpleLoop<'_, 'f>,
        machine: Machine<'a>,
        depths: &Depths<'f>,
        mut code: Code<'f>,
    ) -> Result<Self, Refusal> {
        let memory = Memory::read(function, region, depths, &mut code).ok_or(Refusal::TooLarge)?;
        let evolution = function.evolution();
        let problem = Problem {
            graph: code.graph,
            may_alias: memory.may_alias(&code.values),
            // Vectors bypass the cache only at alignments that a scalar loop does not promise.
            may_vectorize: !region.instructions().any(|it| it.has_metadata("nontemporal")),
            ..Problem::default()
        };
        let reading = Reading { problem, values: code.values, expressions: Vec::new() };
        let (hardware, before_loop) = (machine.hardware, entering.terminator());
        let mut reader = Self { reading, function, evolution, hardware, l, before_loop };
        reader.read_inductions();
        memory.accesses.iter().for_each(|&it| reader.read_access(it, memory.address(it.id)));
        Ok(reader)
    }

    /// A node for an invariant expression, if it can be computed before the loop.
    pub fn input(&mut self, scev: Scev<'f>) -> Option<Id> {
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
            let Problem { graph, steps, .. } = &mut self.reading.problem;
            if graph[phi].operands[0] == graph.feeds[&phi].from
                && graph[phi].ty.element == Element::Pointer
            {
                steps.insert(phi, graph.push(Node::new(Op::Int(0), Type::INDEX, &[])));
            } else if let Some(scev) = self.evolution.of(self.reading.values.get(phi)) {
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
    pub fn is_arithmetic_on_inductions(&self, id: Id, fuel: &mut u32) -> bool {
        let problem = &self.reading.problem;
        let node = &problem.graph[id];
        *fuel = fuel.saturating_sub(1);
        match node.op {
            _ if node.is_given() => true,
            Op::Phi => problem.steps.contains_key(&id),
            _ => {
                is_total(node)
                    && *fuel > 0
                    && node.operands.iter().all(|&id| self.is_arithmetic_on_inductions(id, fuel))
            }
        }
    }
}

/// Whether it is arithmetic that cannot trap.
pub fn is_total(node: &Node) -> bool {
    use Op::*;
    matches!(node.op, Join(_) | Sub | ShiftLeft | ShiftRight { .. } | Cast(_))
        || matches!(node.op, Address { .. } | PointerBits | Other(Work::Free))
}

/// Whether computing `scev` takes arithmetic that the target leaves to a library.
pub fn needs_call(hardware: &Hardware, scev: Scev) -> bool {
    scev.parts().into_iter().any(|part| {
        let calls = |op, constant| hardware.calls_for(op, part.ty().describe(), constant);
        match (part.form(), &Vec::from_iter(part.operands())[..]) {
            (Form::Product, [factor, _]) => calls(Op::Join(Operator::Mul), factor.constant()),
            (Form::Product, _) => calls(Op::Join(Operator::Mul), None),
            (Form::Quotient, [_, divisor]) => calls(Op::QUOTIENT, divisor.constant()),
            _ => false,
        }
    })
}
