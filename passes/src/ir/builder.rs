//! Writes instructions. Operations on constants fold, so a result need not be an instruction.

use std::ffi::CStr;

use super::ffi::{self, LLVMIntPredicate, LLVMRealPredicate, Text};
use super::{Block, Change, Function, Instruction, Opcode, Type, Value};
use crate::plan::{self, Predicate};

const UNNAMED: *const std::ffi::c_char = c"".as_ptr();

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
}

impl<'f> Builder<'f> {
    /// A builder that writes before `position`, with its source location.
    pub fn before(function: &'f Function, position: Instruction<'f>) -> Self {
        function.note(Change::Instructions);
        // SAFETY: the context is live.
        let raw = unsafe { ffi::LLVMCreateBuilderInContext(function.context()) };
        let builder = Self { raw, function };
        builder.move_before(position);
        builder
    }

    pub fn function(&self) -> &'f Function {
        self.function
    }

    pub fn move_before(&self, position: Instruction<'f>) {
        // SAFETY: see the type.
        unsafe { ffi::espalier_position_before(self.raw, position.raw()) }
    }

    /// Goes on at the end of `block`, with the same source location.
    pub fn move_to_end(&self, block: Block<'f>) {
        // SAFETY: see the type.
        unsafe { ffi::LLVMPositionBuilderAtEnd(self.raw, block.raw()) }
    }

    /// Gives what is written next the source location of `instruction`.
    pub fn locate_at(&self, instruction: Instruction<'f>) {
        // SAFETY: see the type.
        unsafe { ffi::LLVMSetCurrentDebugLocation2(self.raw, instruction.location()) }
    }

    pub fn block(&self) -> Block<'f> {
        // SAFETY: see the type.
        Block::new(unsafe { ffi::LLVMGetInsertBlock(self.raw) })
    }

    /// An empty block, laid out before `next`.
    pub fn new_block(&self, name: &CStr, next: Block<'f>) -> Block<'f> {
        self.function.note(Change::Blocks);
        let context = self.function.context();
        // SAFETY: see the type.
        Block::new(unsafe {
            ffi::LLVMInsertBasicBlockInContext(context, next.raw(), name.as_ptr())
        })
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
            Predicate::AtLeast => (LLVMIntPredicate::LLVMIntUGE, LLVMRealPredicate::LLVMRealOGE),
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

    pub fn freeze(&self, value: Value<'f>) -> Value<'f> {
        // SAFETY: see the type.
        Value::new(unsafe { ffi::LLVMBuildFreeze(self.raw, value.raw(), UNNAMED) })
    }

    /// Calls `llvm.NAME`, which must be overloaded on the type of its first argument alone.
    pub fn intrinsic(&self, name: &str, arguments: &[Value<'f>]) -> Value<'f> {
        self.call(name, &[arguments[0].ty()], arguments)
    }

    /// Calls `llvm.NAME`, which must have no result and not be overloaded.
    pub fn hint(&self, name: &str, arguments: &[Value<'f>]) -> Instruction<'f> {
        Instruction::new(self.call(name, &[], arguments).raw())
    }

    fn call(&self, name: &str, overloads: &[Type<'f>], arguments: &[Value<'f>]) -> Value<'f> {
        let name = format!("llvm.{name}");
        let mut overloads: Vec<_> = overloads.iter().map(|ty| ty.raw()).collect();
        let mut arguments: Vec<_> = arguments.iter().map(|argument| argument.raw()).collect();
        // SAFETY: see the type.
        self.finish_call(unsafe {
            let id = ffi::LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len());
            assert!(id != 0, "this LLVM has no {name}");
            let (module, types) = (self.function.module(), overloads.as_mut_ptr());
            let callee = ffi::LLVMGetIntrinsicDeclaration(module, id, types, overloads.len());
            let (signature, count) = (ffi::LLVMGlobalGetValueType(callee), arguments.len() as u32);
            ffi::LLVMBuildCall2(self.raw, signature, callee, arguments.as_mut_ptr(), count, UNNAMED)
        })
    }

    /// Passes `value` through inline assembly that has no text, in a general register.
    pub fn blank_asm(&self, value: Value<'f>) -> Value<'f> {
        // SAFETY: see the type.
        self.finish_call(unsafe {
            ffi::espalier_blank_asm(self.raw, value.raw(), Text::new("=r,0"))
        })
    }

    /// Every call in a `strictfp` function must have that attribute too.
    fn finish_call(&self, call: ffi::LLVMValueRef) -> Value<'f> {
        if self.function.has_attribute("strictfp") {
            // SAFETY: see the type.
            unsafe { ffi::espalier_mark_strict(call) }
        }
        Value::new(call)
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
        let kept = KEPT_IN_COPIES.map(Text::new);
        // SAFETY: see the type.
        unsafe {
            let copy =
                ffi::espalier_copy(self.raw, original.raw(), ty.raw(), kept.as_ptr(), kept.len());
            for (index, operand) in (0..).zip(operands) {
                ffi::LLVMSetOperand(copy, index, operand.raw());
            }
            Value::new(copy)
        }
    }

    /// A phi that has no incoming values yet.
    pub fn phi(&self, ty: Type<'f>) -> Instruction<'f> {
        // SAFETY: see the type.
        Instruction::new(unsafe { ffi::LLVMBuildPhi(self.raw, ty.raw(), UNNAMED) })
    }

    pub fn jump(&self, to: Block<'f>) {
        // SAFETY: see the type.
        unsafe { ffi::LLVMBuildBr(self.raw, to.raw()) };
    }

    /// Branches to the first block if `condition` holds, or else to the second. Each may come
    /// with how likely it is, in proportion.
    pub fn branch(&self, condition: Value<'f>, to: [Block<'f>; 2], odds: Option<[u32; 2]>) {
        // SAFETY: see the type.
        unsafe { ffi::LLVMBuildCondBr(self.raw, condition.raw(), to[0].raw(), to[1].raw()) };
        odds.inspect(|&odds| self.block().set_odds(odds));
    }

    /// Splits the block before `position`, with an empty block between the halves that runs if
    /// `condition` holds, which should be seldom. Returns that block.
    pub fn detour(&self, condition: Value<'f>, position: Instruction<'f>) -> Block<'f> {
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
