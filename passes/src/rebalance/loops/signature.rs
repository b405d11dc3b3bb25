//! What a fast path is given, and what it returns.
//!
//! Its parameters are the loop's inputs, the first values of its phis, and the gate's condition,
//! which it ignores. It returns a record: whether it ran, the loop's outputs, and, if the loop has
//! several exits, which of them it took.

use rustc_hash::FxHashSet;

use crate::ir::{BasicBlock, Builder, Function, Helper, Instruction, Opcode, Type, Value};
use crate::plan;
use crate::read::nest::{ExitEdge, Nest, is_passed};

/// The function attribute that counts the operations added so far, for later runs of the pass.
pub const GROWTH: &str = "espalier-growth";
/// The field that says whether the fast path ran.
pub const RAN: u32 = 0;
pub const EXIT_NUMBER: plan::Type = plan::Type::int(32);
/// A version computes again what lies at most this many operations ahead of the loop.
const DEEPEST: u32 = 8;

pub struct Signature<'f> {
    pub inputs: Vec<Value<'f>>,
    /// What a version computes itself, so as to see how its constants enter. Each comes after its
    /// operands.
    pub derived: Vec<Instruction<'f>>,
    pub phis: Vec<Instruction<'f>>,
    pub outputs: Vec<Instruction<'f>>,
    pub exits: Vec<ExitEdge<'f>>,
}

impl<'f> Signature<'f> {
    pub fn new(nest: &Nest<'f>) -> Self {
        let (phis, derived) = (nest.l.header().phis().collect(), Vec::new());
        Self { inputs: nest.inputs(), derived, phis, outputs: nest.outputs(), exits: nest.exits() }
    }

    pub fn add_input(&mut self, value: Value<'f>) {
        if is_passed(value) && !self.inputs.contains(&value) {
            self.inputs.push(value);
        }
    }

    /// Lets versions compute the addresses among the inputs and `starts`, and all that depends on
    /// `roots`.
    pub fn derive_from(&mut self, roots: &[Value<'f>], starts: Vec<Value<'f>>) {
        roots.iter().for_each(|&root| self.add_input(root));
        let mut seen = FxHashSet::default();
        for value in self.inputs.clone().into_iter().chain(starts) {
            self.derive(value, roots, DEEPEST, &mut seen);
        }
    }

    fn derive(
        &mut self,
        value: Value<'f>,
        roots: &[Value<'f>],
        depth: u32,
        seen: &mut FxHashSet<Value<'f>>,
    ) {
        let is_wanted = |it: &Instruction<'f>| {
            let is_address = it.ty().address_space().is_some() && it.opcode() != Opcode::LLVMSelect;
            depth > 0
                && !roots.contains(&value)
                && is_pure(*it)
                && it.operands().all(|it| it.ty().describe().is_word())
                && (is_address || reads(value, roots, depth))
        };
        match value.as_instruction().filter(is_wanted) {
            _ if !seen.insert(value) => {}
            Some(instruction) => {
                instruction.operands().for_each(|it| self.derive(it, roots, depth - 1, seen));
                self.derived.push(instruction);
            }
            None => self.add_input(value),
        }
    }

    /// The field for a value of the loop that an exit takes. That is an output, or one of the phis
    /// that have since been made to pass an output out of an inner loop.
    pub fn field_of(&self, value: Value<'f>) -> u32 {
        let (mut pending, mut seen) = (vec![value], FxHashSet::default());
        while let Some(value) = pending.pop() {
            if let Some(place) = self.outputs.iter().position(|output| **output == value) {
                return RAN + 1 + place as u32;
            }
            let phi = value.as_instruction().filter(|&it| seen.insert(it));
            pending.extend(phi.into_iter().flat_map(Instruction::operands));
        }
        unreachable!("an exit takes only outputs")
    }

    /// The types of all that is passed and returned, but for flags and counts.
    pub fn types(&self) -> impl Iterator<Item = plan::Type> {
        let own = self.phis.iter().chain(&self.outputs).map(|it| **it);
        self.inputs.iter().copied().chain(own).map(|value| value.ty().describe())
    }

    /// The field that says which exit it took, if there is a choice.
    pub fn exit_field(&self) -> Option<u32> {
        (self.exits.len() > 1).then_some(RAN + 1 + self.outputs.len() as u32)
    }

    /// The types of the record's fields.
    fn fields(&self, function: &'f Function) -> Vec<Type<'f>> {
        let exit = self.exit_field().map(|_| Type::of_numbers(function, EXIT_NUMBER));
        let outputs = self.outputs.iter().map(|output| output.ty());
        [Type::of_numbers(function, plan::Type::BOOL)]
            .into_iter()
            .chain(outputs)
            .chain(exit)
            .collect()
    }

    /// A function of this signature.
    pub fn helper(&self, function: &'f Function) -> Helper {
        let given = self.inputs.iter().copied().chain(self.phis.iter().map(|phi| **phi));
        let gate = Type::of_numbers(function, plan::Type::BOOL);
        let parameters = Vec::from_iter(given.map(Value::ty).chain([gate]));
        new_helper(function, Type::record(function, &self.fields(function)), &parameters)
    }
}

pub fn new_helper(function: &Function, result: Type, parameters: &[Type]) -> Helper {
    let helper = Helper::new(function, result, parameters);
    helper.add_attribute("noinline");
    helper.spare_callers();
    // Two helpers are shared only if all their attributes agree.
    helper.set_attribute(GROWTH, "0");
    helper
}

/// Adds a block that returns without having run.
pub fn decline<'f>(helper: &'f Helper) -> BasicBlock<'f> {
    let builder = Builder::new(helper);
    let block = builder.last_block(c"fast.declined");
    builder.move_to_end(block);
    builder.ret(builder.record(helper.result(), [(RAN, builder.int(plan::Type::BOOL, 0))]));
    block
}

/// Whether it only computes a number or an address, and cannot trap.
fn is_pure(instruction: Instruction) -> bool {
    use Opcode::*;
    let is_extremum =
        |name: String| ["smin.", "smax.", "umin.", "umax."].iter().any(|it| name.starts_with(it));
    matches!(instruction.opcode(), LLVMAdd | LLVMSub | LLVMMul | LLVMShl | LLVMLShr | LLVMAShr)
        || matches!(instruction.opcode(), LLVMAnd | LLVMOr | LLVMXor | LLVMICmp | LLVMSelect)
        || matches!(
            instruction.opcode(),
            LLVMZExt | LLVMSExt | LLVMTrunc | LLVMBitCast | LLVMGetElementPtr
        )
        || instruction.intrinsic().is_some_and(is_extremum)
}

/// Whether at most `depth` pure operations lead from one of `roots` to `value`.
fn reads<'f>(value: Value<'f>, roots: &[Value<'f>], depth: u32) -> bool {
    let instruction = value.as_instruction().filter(|&it| depth > 0 && is_pure(it));
    roots.contains(&value)
        || instruction.is_some_and(|it| it.operands().any(|it| reads(it, roots, depth - 1)))
}
