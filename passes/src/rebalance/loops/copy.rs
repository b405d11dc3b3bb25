//! Copies a loop into a helper, which then does what the loop does and says that it ran.

use std::ffi::{CStr, CString};

use rustc_hash::FxHashMap;

use super::signature::{EXIT_NUMBER, RAN, Signature};
use crate::ir::{BasicBlock, Builder, Function, Helper, Instruction, Opcode, Value};
use crate::plan::Type;
use crate::read::nest::{Nest, is_passed};

/// What each value of the original has become.
#[derive(Default)]
pub struct Copies<'g> {
    values: FxHashMap<Value<'g>, Value<'g>>,
    blocks: FxHashMap<BasicBlock<'g>, BasicBlock<'g>>,
}

/// Values that the copy takes to be one constant.
#[derive(Clone, Copy)]
pub struct Constant<'a, 'f> {
    pub roots: &'a [Value<'f>],
    pub value: i64,
}

impl<'g> Copies<'g> {
    /// None for a value that the helper was not given.
    pub fn of(&self, value: Value<'g>) -> Option<Value<'g>> {
        self.values.get(&value).copied().or((!is_passed(value)).then_some(value))
    }

    pub fn block(&self, original: BasicBlock<'g>) -> BasicBlock<'g> {
        self.blocks[&original]
    }

    /// Copies `blocks` into those that `new_block` makes. Their edges to and from others stay.
    pub fn duplicate(
        &mut self,
        builder: &Builder<'g>,
        blocks: &[BasicBlock<'g>],
        suffix: &str,
        new_block: impl Fn(&CStr) -> BasicBlock<'g>,
    ) {
        let mut made = Vec::new();
        for &block in blocks {
            let name =
                CString::new(block.name().replace('\0', "") + suffix).expect("it has no zero");
            builder.move_to_end(new_block(&name));
            self.values.insert(block.value(), builder.block().value());
            self.blocks.insert(block, builder.block());
            // The copy has no alias scopes, which hold only within the original's iterations.
            let is_needed = |it: &Instruction| {
                !it.is_debug_info()
                    && it.intrinsic().is_none_or(|name| !name.ends_with("scope.decl"))
            };
            for original in block.instructions().filter(is_needed) {
                made.push(builder.duplicate(original));
                self.values.insert(*original, *made[made.len() - 1]);
            }
        }
        for copy in made {
            self.remap(copy);
            let incoming =
                (copy.opcode() == Opcode::LLVMPHI).then(|| Vec::from_iter(copy.incoming()));
            for (value, from) in incoming.into_iter().flatten() {
                self.blocks.get(&from).inspect(|&&new| copy.redirect_incoming(from, new, value));
            }
        }
    }

    fn remap(&self, copy: Instruction<'g>) {
        for (index, operand) in (0..).zip(Vec::from_iter(copy.all_operands())) {
            self.values.get(&operand).inspect(|&&new| copy.set_operand(index, new));
        }
    }
}

/// With a `constant`, the copy starts as the original does. Otherwise it starts from parameters.
pub fn copy<'g>(
    helper: &'g Helper,
    function: &'g Function,
    nest: &Nest<'g>,
    signature: &Signature<'g>,
    constant: Option<Constant<'_, 'g>>,
) -> Copies<'g> {
    let entering = nest.l.entering().expect("it has one way in");
    let builder = Builder::new(helper);
    let entry = builder.last_block(c"fast.entry");
    builder.move_to_end(entry);
    builder.locate_at(nest.l.latch().expect("it has one back edge").terminator());
    let mut parameters = helper.parameters();
    let mut copies = Copies::default();
    copies.values.extend(signature.inputs.iter().copied().zip(&mut parameters));
    let mut starts = Vec::from_iter(parameters.take(signature.phis.len()));
    if let Some(Constant { roots, value }) = constant {
        copies
            .values
            .extend(roots.iter().map(|&root| (root, builder.int(root.ty().describe(), value))));
        for &original in &signature.derived {
            let copy = builder.duplicate(original);
            copies.remap(copy);
            copies.values.insert(*original, *copy);
        }
        starts = nest.state_from(entering).into_iter().filter_map(|it| copies.of(it)).collect();
    }

    let blocks = Vec::from_iter(nest.blocks());
    copies.duplicate(&builder, &blocks, ".rest", |name| builder.last_block(name));
    builder.move_to_end(entry);
    builder.jump(copies.block(nest.l.header()));
    for (phi, start) in copies.block(nest.l.header()).phis().zip(starts) {
        phi.enter_only_from(entering, entry, start);
    }

    for (number, edge) in (0..).zip(&signature.exits) {
        let exit = builder.last_block(c"fast.exit");
        copies.block(edge.from).redirect(edge.to(), exit);
        builder.move_to_end(exit);
        let outputs = (RAN + 1..).zip(&signature.outputs);
        let outputs = outputs.filter(|(_, output)| function.dominates(output.block(), edge.from));
        let outputs = outputs.map(|(field, output)| (field, copies.values[output]));
        let number = signature.exit_field().map(|field| (field, builder.int(EXIT_NUMBER, number)));
        let fields = [(RAN, builder.int(Type::BOOL, 1))].into_iter().chain(number).chain(outputs);
        builder.ret(builder.record(helper.result(), fields));
    }
    copies
}
