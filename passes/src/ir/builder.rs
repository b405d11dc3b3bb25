//! Writes instructions. Operations on constants fold, so a result need not be an instruction.

use std::ffi::CStr;

use super::ffi::{self, LLVMIntPredicate, LLVMRealPredicate, Text};
use super::{BasicBlock, Change, Function, Instruction, Opcode, Target, Type, Value};
use crate::plan::{self, Predicate};

pub(super) const UNNAMED: *const std::ffi::c_char = c"".as_ptr();

/// The odds against a path that should almost never be taken.
const SELDOM: u32 = 2000;

/// The metadata that says how to do an operation. The other kinds state facts about one iteration
/// or one lane, which need not hold for a copy.
const KEPT_IN_COPIES: [&str; 7] =
    ["nontemporal", "unpredictable", "nosanitize", "pcsections", "mmra", "srcloc", "fpmath"];

/// The caller gives each operation operands of the types that LLVM's reference asks for; that,
/// with live handles, is the reason for every `unsafe` block in this file.
pub struct Builder<'f> {
    raw: ffi::LLVMBuilderRef,
    function: &'f Function,
    target: Option<Target<'f>>,
}

impl<'f> Builder<'f> {
    /// A builder that writes before `position`, with its source location.
    pub fn before(function: &'f Function, position: Instruction<'f>) -> Self {
        let builder = Self::new(function);
        builder.move_before(position);
        builder
    }

    /// A builder that stands nowhere yet.
    pub fn new(function: &'f Function) -> Self {
        function.note(Change::Instructions);
        // SAFETY: the context is live.
        let raw = unsafe { ffi::LLVMCreateBuilderInContext(function.context()) };
        Self { raw, function, target: None }
    }

    pub(super) fn raw(&self) -> ffi::LLVMBuilderRef {
        self.raw
    }

    pub fn function(&self) -> &'f Function {
        self.function
    }

    /// Writes for this processor, where the function's analyses still describe another.
    pub fn set_target(&mut self, target: Target<'f>) {
        self.target = Some(target);
    }

    pub fn target(&self) -> Target<'f> {
        self.target.unwrap_or_else(|| self.function.target())
    }

    pub fn move_before(&self, position: Instruction<'f>) {
        // SAFETY: see the type.
        unsafe { ffi::espalier_position_before(self.raw, position.raw()) }
    }

    /// Goes on at the end of `block`, with the same source location.
    pub fn move_to_end(&self, block: BasicBlock<'f>) {
        // SAFETY: see the type.
        unsafe { ffi::LLVMPositionBuilderAtEnd(self.raw, block.raw()) }
    }

    /// Gives what is written next the source location of `instruction`.
    pub fn locate_at(&self, instruction: Instruction<'f>) {
        // SAFETY: see the type.
        unsafe { ffi::LLVMSetCurrentDebugLocation2(self.raw, instruction.location()) }
    }

    pub fn block(&self) -> BasicBlock<'f> {
        // SAFETY: see the type.
        BasicBlock::new(unsafe { ffi::LLVMGetInsertBlock(self.raw) })
    }

    /// An empty block, laid out before `next`.
    pub fn new_block(&self, name: &CStr, next: BasicBlock<'f>) -> BasicBlock<'f> {
        self.function.note(Change::Blocks);
        let context = self.function.context();
        // SAFETY: see the type.
        BasicBlock::new(unsafe {
            ffi::LLVMInsertBasicBlockInContext(context, next.raw(), name.as_ptr())
        })
    }

    /// An empty block at the function's end.
    pub fn last_block(&self, name: &CStr) -> BasicBlock<'f> {
        self.function.note(Change::Blocks);
        let (context, function) = (self.function.context(), self.function.raw());
        // SAFETY: see the type.
        BasicBlock::new(unsafe {
            ffi::LLVMAppendBasicBlockInContext(context, function, name.as_ptr())
        })
    }

    /// Moves `position` and all that follows it to a new block, and leaves the old one with no end.
    /// The builder goes on there.
    pub fn split_before(&self, position: Instruction<'f>, name: &str) -> BasicBlock<'f> {
        let head = position.block();
        // SAFETY: see the type.
        let tail = unsafe { ffi::espalier_split_before(position.raw(), Text::new(name)) };
        self.function.erase(head.terminator());
        self.move_to_end(head);
        BasicBlock::new(tail)
    }

    pub fn ty(&self, ty: plan::Type) -> Type<'f> {
        Type::of_numbers(self.function, ty)
    }

    /// The integer in every lane, sign-extended or truncated.
    pub fn int(&self, ty: plan::Type, value: i64) -> Value<'f> {
        // SAFETY: see the type.
        Value::new(unsafe { ffi::espalier_int(self.ty(ty).raw(), value) })
    }

    pub fn float(&self, ty: plan::Type, value: f64) -> Value<'f> {
        // SAFETY: see the type.
        Value::new(unsafe { ffi::espalier_float(self.ty(ty).raw(), value) })
    }

    pub fn poison(&self, ty: Type<'f>) -> Value<'f> {
        // SAFETY: see the type.
        Value::new(unsafe { ffi::LLVMGetPoison(ty.raw()) })
    }

    pub fn binary(&self, opcode: Opcode, a: Value<'f>, b: Value<'f>) -> Value<'f> {
        // SAFETY: see the type.
        Value::new(unsafe { ffi::LLVMBuildBinOp(self.raw, opcode, a.raw(), b.raw(), UNNAMED) })
    }

    pub fn float_negation(&self, value: Value<'f>) -> Value<'f> {
        // SAFETY: see the type.
        Value::new(unsafe { ffi::LLVMBuildFNeg(self.raw, value.raw(), UNNAMED) })
    }

    pub fn cast(&self, opcode: Opcode, value: Value<'f>, to: Type<'f>) -> Value<'f> {
        // SAFETY: see the type.
        Value::new(unsafe { ffi::LLVMBuildCast(self.raw, opcode, value.raw(), to.raw(), UNNAMED) })
    }

    pub fn compare(&self, predicate: Predicate, a: Value<'f>, b: Value<'f>) -> Value<'f> {
        let (for_ints, for_floats) = match predicate {
            Predicate::Equal => (LLVMIntPredicate::LLVMIntEQ, LLVMRealPredicate::LLVMRealOEQ),
            Predicate::AT_LEAST => (LLVMIntPredicate::LLVMIntUGE, LLVMRealPredicate::LLVMRealOGE),
            _ => unreachable!("{predicate:?} is only ever copied"),
        };
        // SAFETY: see the type.
        Value::new(unsafe {
            if a.ty().describe().is_float() {
                ffi::LLVMBuildFCmp(self.raw, for_floats, a.raw(), b.raw(), UNNAMED)
            } else {
                ffi::LLVMBuildICmp(self.raw, for_ints, a.raw(), b.raw(), UNNAMED)
            }
        })
    }

    pub fn select(&self, test: Value<'f>, a: Value<'f>, b: Value<'f>) -> Value<'f> {
        let b = self.retyped(b, a.ty());
        // SAFETY: see the type.
        Value::new(unsafe { ffi::LLVMBuildSelect(self.raw, test.raw(), a.raw(), b.raw(), UNNAMED) })
    }

    /// A pointer as one of another type. That is a change only where pointers are typed.
    pub fn retyped(&self, value: Value<'f>, ty: Type<'f>) -> Value<'f> {
        if ty.address_space().is_some() { self.cast(Opcode::LLVMBitCast, value, ty) } else { value }
    }

    /// The value itself, if that cannot be `undef` or poison.
    pub fn freeze(&self, value: Value<'f>) -> Value<'f> {
        if value.is_well_defined() {
            return value;
        }
        // SAFETY: see the type.
        Value::new(unsafe { ffi::LLVMBuildFreeze(self.raw, value.raw(), UNNAMED) })
    }

    /// `pointer` plus a number of bytes.
    pub fn offset(&self, pointer: Value<'f>, bytes: Value<'f>) -> Value<'f> {
        let byte = self.ty(plan::Type::int(8));
        let start = self.pointing_to(pointer, byte).raw();
        // SAFETY: see the type.
        let end = unsafe {
            ffi::LLVMBuildGEP2(self.raw, byte.raw(), start, &mut bytes.raw(), 1, UNNAMED)
        };
        self.cast(Opcode::LLVMBitCast, Value::new(end), pointer.ty())
    }

    /// The same address as a pointer to `ty`. That is a change only where pointers are typed.
    pub fn pointing_to(&self, pointer: Value<'f>, ty: Type<'f>) -> Value<'f> {
        // SAFETY: see the type.
        let to = unsafe {
            ffi::LLVMPointerType(ty.raw(), ffi::LLVMGetPointerAddressSpace(pointer.ty().raw()))
        };
        self.cast(Opcode::LLVMBitCast, pointer, Type::new(to))
    }

    pub fn splat(&self, value: Value<'f>, lanes: u32) -> Value<'f> {
        // SAFETY: see the type.
        Value::new(unsafe { ffi::espalier_splat(self.raw, value.raw(), lanes) })
    }

    pub fn insert(&self, vector: Value<'f>, lane: u32, value: Value<'f>) -> Value<'f> {
        let lane = self.int(plan::Type::INDEX, lane.into()).raw();
        // SAFETY: see the type.
        Value::new(unsafe {
            ffi::LLVMBuildInsertElement(self.raw, vector.raw(), value.raw(), lane, UNNAMED)
        })
    }

    pub fn extract(&self, vector: Value<'f>, lane: u32) -> Value<'f> {
        let lane = self.int(plan::Type::INDEX, lane.into()).raw();
        // SAFETY: see the type.
        Value::new(unsafe { ffi::LLVMBuildExtractElement(self.raw, vector.raw(), lane, UNNAMED) })
    }

    /// The chosen lanes of `a` followed by `b`. A negative choice is any value.
    pub fn shuffle(&self, a: Value<'f>, b: Value<'f>, choices: &[i64]) -> Value<'f> {
        let lane = plan::Type::int(32);
        // SAFETY: see the type.
        Value::new(unsafe {
            let choose = |&choice: &i64| match choice {
                ..0 => ffi::LLVMGetUndef(self.ty(lane).raw()),
                _ => self.int(lane, choice).raw(),
            };
            let mut choices: Vec<_> = choices.iter().map(choose).collect();
            let mask = ffi::LLVMConstVector(choices.as_mut_ptr(), choices.len() as u32);
            ffi::LLVMBuildShuffleVector(self.raw, a.raw(), b.raw(), mask, UNNAMED)
        })
    }

    /// A copy of `original`, for other operands.
    pub fn copy(
        &self,
        original: Instruction<'f>,
        ty: Type<'f>,
        operands: &[Value<'f>],
    ) -> Value<'f> {
        assert_eq!(original.operands().len(), operands.len());
        let copy = self.clone_as(original, ty, &[]);
        for (index, operand) in (0..).zip(operands) {
            // SAFETY: see the type.
            unsafe { ffi::LLVMSetOperand(copy.raw(), index, operand.raw()) }
        }
        *copy
    }

    /// A copy that stands for `original` in the same iteration, and has its operands so far.
    pub fn duplicate(&self, original: Instruction<'f>) -> Instruction<'f> {
        self.clone_as(original, original.ty(), &["tbaa", "prof", "llvm.loop"])
    }

    fn clone_as(&self, original: Instruction<'f>, ty: Type<'f>, kept: &[&str]) -> Instruction<'f> {
        let kept = Vec::from_iter(KEPT_IN_COPIES.iter().chain(kept).map(|it| Text::new(it)));
        // SAFETY: see the type.
        let copy = Instruction::new(unsafe {
            ffi::espalier_copy(self.raw, original.raw(), ty.raw(), kept.as_ptr(), kept.len())
        });
        // LLVM always keeps this link to a variable, which may not cross to another function.
        copy.drop_metadata("DIAssignID");
        copy
    }

    /// A phi that has no incoming values yet.
    pub fn phi(&self, ty: Type<'f>) -> Instruction<'f> {
        // SAFETY: see the type.
        Instruction::new(unsafe { ffi::LLVMBuildPhi(self.raw, ty.raw(), UNNAMED) })
    }

    /// A phi of the header that the builder is in. Until the latch replaces the poison from the header
    /// itself, that keeps LLVM from taking the first value for the only one.
    pub fn loop_phi(&self, first: Value<'f>, entering: BasicBlock<'f>) -> Instruction<'f> {
        let phi = self.phi(first.ty());
        phi.add_incoming(first, entering);
        phi.add_incoming(self.poison(first.ty()), self.block());
        phi
    }

    pub fn jump(&self, to: BasicBlock<'f>) {
        // SAFETY: see the type.
        unsafe { ffi::LLVMBuildBr(self.raw, to.raw()) };
    }

    /// Makes an edge lead to `first` instead, and come from `last`, which is empty and gets its jump.
    pub fn divert(&self, [from, to]: [BasicBlock<'f>; 2], [first, last]: [BasicBlock<'f>; 2]) {
        from.redirect(to, first);
        for phi in to.phis() {
            phi.enter_only_from(from, last, phi.incoming_from(from).expect("it is an edge"));
        }
        self.move_to_end(last);
        self.jump(to);
    }

    /// Branches to the first block if `condition` holds, or else to the second. Each may come
    /// with how likely it is, in proportion.
    pub fn branch(&self, condition: Value<'f>, to: [BasicBlock<'f>; 2], odds: Option<[u32; 2]>) {
        // SAFETY: see the type.
        unsafe { ffi::LLVMBuildCondBr(self.raw, condition.raw(), to[0].raw(), to[1].raw()) };
        odds.inspect(|&odds| self.block().set_odds(odds));
    }

    /// Splits the block before `position`, with an empty block between the halves that runs if
    /// `condition` holds, which should be seldom. Returns that block.
    pub fn detour(&self, condition: Value<'f>, position: Instruction<'f>) -> BasicBlock<'f> {
        self.function.note(Change::Blocks);
        // SAFETY: see the type.
        Instruction::new(unsafe { ffi::espalier_detour(condition.raw(), position.raw(), SELDOM) })
            .block()
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        // SAFETY: this is its only owner.
        unsafe { ffi::LLVMDisposeBuilder(self.raw) }
    }
}
