//! Gives nodes to a nest's values, and turns what scalar evolution knows of them into formulas.

use rustc_hash::FxHashMap;

use crate::ir::{BasicBlock, Evolution, Form, Function, Instruction, Loop, Opcode, Scev, Value};
use crate::plan::problem::trace::{Trace, Variation};
use crate::plan::{Cast, Element, Id, Node, Op, Operator, Section, Traits, Type};
use crate::read::classify;
use crate::read::nest::Nest;
use crate::read::region::Values;

/// The most parts that a formula may have.
const LARGEST_FORMULA: usize = 64;

pub struct Formulas<'a, 'f> {
    pub function: &'f Function,
    pub evolution: Evolution<'f>,
    pub nest: &'a Nest<'f>,
    pub trace: Trace,
    pub values: Values<'f>,
    /// The inputs that have yet to be computed.
    pub expressions: Vec<(Id, Scev<'f>)>,
    /// A value of the nest that is missing here cannot be computed in lanes.
    pub known: FxHashMap<Value<'f>, Id>,
    pub counters: FxHashMap<Loop<'f>, Id>,
}

impl<'a, 'f> Formulas<'a, 'f> {
    pub fn new(function: &'f Function, nest: &'a Nest<'f>) -> Self {
        let trace = Trace::empty();
        Self {
            function,
            evolution: function.evolution(),
            nest,
            counters: FxHashMap::from_iter([(nest.l, trace.iteration)]),
            trace,
            values: Values::default(),
            expressions: Vec::new(),
            known: FxHashMap::default(),
        }
    }

    pub fn value(&mut self, value: Value<'f>) -> Option<Id> {
        if self.nest.defines(value) || self.known.contains_key(&value) {
            return self.known.get(&value).copied();
        }
        let ty = self.plain_type(value)?;
        let constant = value.int_value().map(Op::Int).or(value.float_value().map(Op::float));
        let id = match constant {
            Some(op) => self.trace.program.op(op, ty, &[]),
            None => {
                let id = self.input(ty);
                self.values.set(id, value);
                id
            }
        };
        self.known.insert(value, id);
        Some(id)
    }

    pub fn input(&mut self, ty: Type) -> Id {
        self.trace.program.place(Node::new(Op::Input, ty, &[]), Section::Given)
    }

    /// Its type, unless it is a pointer that is not a number of 64 bits.
    pub fn plain_type(&self, value: Value<'f>) -> Option<Type> {
        let ty = value.ty();
        let is_flat = |space| space == 0 && self.function.size_of(ty) == 8;
        ty.address_space().is_none_or(is_flat).then(|| ty.describe())
    }

    /// A node that does what `instruction` does, if all its operands have nodes.
    pub fn describe(&mut self, instruction: Instruction<'f>) -> Option<Node> {
        self.plain_type(*instruction)?;
        let mut node = classify::node(self.function, instruction);
        if node.traits.contains(Traits::SELECTED) {
            (node.op, node.traits) = (Op::Select, node.traits - Traits::SELECTED);
        }
        node.operands = instruction.operands().map(|it| self.value(it)).collect::<Option<_>>()?;
        Some(node)
    }

    /// Adds `node`, which stands for `instruction`.
    pub fn place(&mut self, instruction: Instruction<'f>, node: Node, own: Variation) -> Id {
        let id = self.trace.place_original(node, own);
        self.values.set(id, *instruction);
        id
    }

    /// Gives a node to an instruction that only computes, and cannot trap.
    pub fn compute(&mut self, instruction: Instruction<'f>) -> Option<Id> {
        let is_access = matches!(instruction.opcode(), Opcode::LLVMLoad | Opcode::LLVMStore);
        let is_pure = !is_access
            && instruction.opcode() != Opcode::LLVMPHI
            && classify::is_portable(self.function, instruction)
            && instruction.may_duplicate()
            && !may_trap(instruction);
        let node = is_pure.then(|| self.describe(instruction))??;
        // The serial copy repeats all but the work on data, and two freezes could disagree.
        let has_data = |id: &Id| self.trace.variation(*id).contains(Variation::DATA);
        (node.op != Op::Freeze || node.operands.iter().any(has_data)).then_some(())?;
        let id = self.place(instruction, node, Variation::empty());
        self.known.insert(*instruction, id);
        Some(id)
    }

    /// As a formula if there is one, and else as it is computed.
    pub fn address(&mut self, pointer: Value<'f>) -> Option<Id> {
        self.plain_type(pointer)?;
        self.evolution.of(pointer).and_then(|it| self.formula(it)).or_else(|| self.value(pointer))
    }

    /// How many iterations of `l` pass `exiting`, if that is known before any inner loop runs.
    pub fn count(&mut self, l: Loop<'f>, exiting: BasicBlock<'f>) -> Option<Id> {
        let count = self.formula(self.evolution.exit_count(l, exiting)?)?;
        let is_known = self.trace.variation(count).is_head();
        is_known.then(|| self.trace.program.convert(count, Type::INDEX.element))
    }

    pub fn formula(&mut self, scev: Scev<'f>) -> Option<Id> {
        self.part(scev, &mut { LARGEST_FORMULA })
    }

    fn part(&mut self, scev: Scev<'f>, fuel: &mut usize) -> Option<Id> {
        *fuel = fuel.checked_sub(1)?;
        let ty = Some(scev.ty().describe()).filter(|ty| ty.bits() <= 64)?;
        if let Some(value) = scev.constant() {
            return Some(self.trace.program.number(ty, value));
        }
        if let Some(value) = scev.opaque_value() {
            // A guard may test what the original never comes to use.
            let id = self.value(value)?;
            let node = &self.trace.graph()[id];
            let is_foreign = node.origin.is_some() || matches!(node.op, Op::Input | Op::Phi);
            let is_tested = is_foreign && self.trace.variation(id).is_head();
            return Some(if is_tested { self.trace.program.freeze(id) } else { id });
        }
        let is_division = matches!(scev.form(), Form::Quotient)
            && scev.operands().last().is_some_and(|it| it.constant().is_none_or(|it| it <= 0));
        if (is_division || scev.of_loop().is_some())
            && self.evolution.is_invariant(scev, self.nest.l)
        {
            return self.expression(scev);
        }
        let mut operands: Vec<Id> =
            scev.operands().map(|it| self.part(it, fuel)).collect::<Option<_>>()?;
        let program = &mut self.trace.program;
        let operator = match (scev.form(), &operands[..]) {
            (Form::Recurrence, &[start, step]) => {
                let counter = *self.counters.get(&scev.of_loop()?)?;
                let counter = program.convert(counter, program.ty(step).element);
                let distance = program.join(Operator::Mul, counter, step);
                return Some(program.displace(start, distance));
            }
            (Form::Sum, _) => {
                operands.sort_by_key(|&id| program.ty(id).element != Element::Pointer);
                return operands.into_iter().reduce(|a, b| program.displace(a, b));
            }
            (Form::Quotient, &[a, b]) if program.graph[b].int_value().is_some_and(|it| it > 0) => {
                return Some(program.binary(Op::QUOTIENT, a, b));
            }
            (Form::SignExtension, _) => {
                return Some(program.op(Op::Cast(Cast::SignExtend), ty, &operands));
            }
            (Form::ZeroExtension, _) => {
                return Some(program.op(Op::Cast(Cast::ZeroExtend), ty, &operands));
            }
            (Form::Truncation, _) => {
                return Some(program.op(Op::Cast(Cast::Truncate), ty, &operands));
            }
            (Form::PointerBits, _) => return Some(program.op(Op::PointerBits, ty, &operands)),
            (Form::Product, _) => Operator::Mul,
            (Form::UnsignedMinimum, _) => Operator::UMin,
            (Form::UnsignedMaximum, _) => Operator::UMax,
            (Form::SignedMinimum, _) => Operator::SMin,
            (Form::SignedMaximum, _) => Operator::SMax,
            _ => return None,
        };
        // LLVM puts a constant first, and the cost model looks for it second.
        operands
            .into_iter()
            .rev()
            .reduce(|a, b| program.join(operator, a, b))
            .filter(|_| ty.is_int())
    }

    /// An input for what steps with a loop around the nest, or divides. The original most likely has
    /// the value at hand. A pointer keeps its base.
    fn expression(&mut self, scev: Scev<'f>) -> Option<Id> {
        if scev.ty().address_space().is_some() {
            let base = self.evolution.of(self.evolution.base(scev)?)?;
            let [base, distance] = [base, self.evolution.distance(scev, base)?];
            let (base, distance) = (self.formula(base)?, self.formula(distance)?);
            return Some(self.trace.program.displace(base, distance));
        }
        let known = self.expressions.iter().find(|it| it.1 == scev).map(|it| it.0);
        let id = known.or_else(|| {
            // LLVM fears a division by zero, which an expansion here never makes.
            let before = self.nest.l.entering()?.terminator();
            let mut recurrences = scev.parts().into_iter().filter(|it| it.of_loop().is_some());
            recurrences.all(|it| self.evolution.can_expand(it, before)).then_some(())?;
            let id = self.input(scev.ty().describe());
            self.expressions.push((id, scev));
            Some(id)
        })?;
        Some(self.trace.program.freeze(id))
    }
}

/// Whether it divides integers by what may be zero, or by minus one.
pub fn may_trap(instruction: Instruction) -> bool {
    use Opcode::*;
    matches!(instruction.opcode(), LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem)
        && instruction.operand(1).int_value().is_none_or(|it| it == 0 || it == -1)
}
