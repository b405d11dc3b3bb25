//! Instructions.

use std::ops::Deref;

use super::{BasicBlock, Value, ffi};
use crate::plan::{Comparison, Flags, Predicate};

pub use super::ffi::LLVMOpcode as Opcode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction<'f>(Value<'f>);

impl<'f> Instruction<'f> {
    pub(super) fn nullable(raw: ffi::LLVMValueRef) -> Option<Self> {
        Value::nullable(raw).map(Self)
    }

    pub(super) fn new(raw: ffi::LLVMValueRef) -> Self {
        Self(Value::new(raw))
    }

    pub fn opcode(self) -> Opcode {
        // SAFETY: the handle is a live instruction.
        unsafe { ffi::LLVMGetInstructionOpcode(self.raw()) }
    }

    pub fn block(self) -> BasicBlock<'f> {
        // SAFETY: the handle is a live instruction.
        BasicBlock::new(unsafe { ffi::LLVMGetInstructionParent(self.raw()) })
    }

    pub fn flags(self) -> Flags {
        // SAFETY: the handle is a live instruction.
        Flags::from_bits_truncate(unsafe { ffi::espalier_flags(self.raw()) })
    }

    /// Sets those of the flags that this kind of instruction can have, and clears the others.
    pub fn set_flags(self, flags: Flags) {
        // SAFETY: the handle is a live instruction.
        unsafe { ffi::espalier_set_flags(self.raw(), flags.bits()) }
    }

    /// The values that it computes with: a call's arguments, a branch's condition.
    pub fn operands(self) -> impl ExactSizeIterator<Item = Value<'f>> {
        let raw = self.raw();
        // SAFETY: the handle is a live instruction, and each kind is asked only what it has.
        let count = unsafe {
            match self.opcode() {
                Opcode::LLVMCall | Opcode::LLVMInvoke => ffi::LLVMGetNumArgOperands(raw),
                Opcode::LLVMBr => ffi::LLVMIsConditional(raw) as u32,
                Opcode::LLVMSwitch => 1,
                _ => ffi::LLVMGetNumOperands(raw) as u32,
            }
        };
        // SAFETY: the index is in range.
        (0..count).map(move |index| Value::new(unsafe { ffi::LLVMGetOperand(raw, index) }))
    }

    pub fn operand(self, index: usize) -> Value<'f> {
        self.operands().nth(index).expect("the instruction has the operand")
    }

    pub fn set_operand(self, index: u32, value: Value<'f>) {
        assert_eq!(self.all_operands().nth(index as usize).map(Value::ty), Some(value.ty()));
        // SAFETY: the handles are live, and the operand exists and keeps its type.
        unsafe { ffi::LLVMSetOperand(self.raw(), index, value.raw()) }
    }

    /// The value of a string attribute of its function, or an empty string.
    pub fn function_attribute(self, name: &str) -> String {
        // SAFETY: the instruction is live, and so are its block and its function.
        let value = unsafe {
            let function = ffi::LLVMGetBasicBlockParent(self.block().raw());
            ffi::espalier_attribute_value(function, ffi::Text::new(name))
        };
        value.to_text().into_owned()
    }

    pub fn has_metadata(self, kind: &str) -> bool {
        // SAFETY: the handle is a live instruction.
        unsafe { ffi::espalier_has_metadata(self.raw(), ffi::Text::new(kind)) }
    }

    /// Gives it metadata of a kind that has no contents.
    pub fn mark(self, kind: &str) {
        // SAFETY: the handle is a live instruction.
        unsafe { ffi::espalier_mark(self.raw(), ffi::Text::new(kind)) }
    }

    pub fn drop_metadata(self, kind: &str) {
        // SAFETY: the handle is a live instruction, and the name outlives the call.
        unsafe {
            let context = ffi::LLVMGetTypeContext(self.ty().raw());
            let kind =
                ffi::LLVMGetMDKindIDInContext(context, kind.as_ptr().cast(), kind.len() as u32);
            ffi::LLVMSetMetadata(self.raw(), kind, std::ptr::null_mut());
        }
    }

    pub fn has_uses(self, count: u32) -> bool {
        // SAFETY: the handle is live.
        unsafe { ffi::espalier_has_uses(self.raw(), count) }
    }

    pub fn users(self) -> impl Iterator<Item = Instruction<'f>> {
        self.all_users().filter_map(Value::as_instruction)
    }

    /// Which field an `extractvalue` takes.
    pub fn indices(self) -> &'f [u32] {
        assert_eq!(self.opcode(), Opcode::LLVMExtractValue);
        // SAFETY: it is a live `extractvalue`, which owns its indices.
        unsafe {
            let count = ffi::LLVMGetNumIndices(self.raw()) as usize;
            std::slice::from_raw_parts(ffi::LLVMGetIndices(self.raw()), count)
        }
    }

    /// The values that a switch does not take to its default.
    pub fn cases(self) -> impl Iterator<Item = Value<'f>> {
        assert_eq!(self.opcode(), Opcode::LLVMSwitch);
        let count = self.block().successors().len() as u32 - 1;
        // SAFETY: it is a live switch, and each index is in range.
        (0..count).map(move |it| Value::new(unsafe { ffi::espalier_case_value(self.raw(), it) }))
    }

    /// What it tests, if it compares integers or pointers.
    pub fn predicate(self) -> Option<Predicate> {
        (self.opcode() == Opcode::LLVMICmp).then_some(())?;
        // SAFETY: it is a live comparison of integers.
        Some(match unsafe { ffi::LLVMGetICmpPredicate(self.raw()) } {
            ffi::LLVMIntPredicate::LLVMIntEQ => Predicate::Equal,
            ffi::LLVMIntPredicate::LLVMIntNE => Predicate::NotEqual,
            _ => Predicate::Order(self.comparison()?),
        })
    }

    /// What it tests, if it compares the order of two numbers.
    pub fn comparison(self) -> Option<Comparison> {
        use ffi::{LLVMIntPredicate::*, LLVMRealPredicate::*};
        // SAFETY: each kind of comparison is asked for its own predicate.
        let (less, or_equal, signed) = unsafe {
            match self.opcode() {
                Opcode::LLVMICmp => match ffi::LLVMGetICmpPredicate(self.raw()) {
                    LLVMIntEQ | LLVMIntNE => return None,
                    it => (
                        matches!(it, LLVMIntULT | LLVMIntULE | LLVMIntSLT | LLVMIntSLE),
                        matches!(it, LLVMIntULE | LLVMIntUGE | LLVMIntSLE | LLVMIntSGE),
                        matches!(it, LLVMIntSLT | LLVMIntSLE | LLVMIntSGT | LLVMIntSGE),
                    ),
                },
                Opcode::LLVMFCmp => match ffi::LLVMGetFCmpPredicate(self.raw()) {
                    LLVMRealOLT | LLVMRealULT => (true, false, true),
                    LLVMRealOLE | LLVMRealULE => (true, true, true),
                    LLVMRealOGT | LLVMRealUGT => (false, false, true),
                    LLVMRealOGE | LLVMRealUGE => (false, true, true),
                    _ => return None,
                },
                _ => return None,
            }
        };
        Some(Comparison { less, or_equal, signed })
    }

    fn callee(self) -> Option<Value<'f>> {
        // SAFETY: it is a live call.
        let callee = || Value::new(unsafe { ffi::LLVMGetCalledValue(self.raw()) });
        (self.opcode() == Opcode::LLVMCall).then(callee)
    }

    /// The name of the intrinsic that it calls, without `llvm.` but with its types: `smin.i32`.
    pub fn intrinsic(self) -> Option<String> {
        // SAFETY: the handle is live.
        let is_function = |callee: &Value| !unsafe { ffi::LLVMIsAFunction(callee.raw()) }.is_null();
        Some(self.callee().filter(is_function)?.name().strip_prefix("llvm.")?.to_owned())
    }

    /// Whether it only describes variables to a debugger.
    pub fn is_debug_info(self) -> bool {
        // SAFETY: the handle is live.
        !unsafe { ffi::LLVMIsADbgInfoIntrinsic(self.raw()) }.is_null()
    }

    /// Whether it calls inline assembly that has no text and no side effects.
    pub fn is_blank_asm(self) -> bool {
        // SAFETY: the handle is live.
        self.callee().is_some_and(|callee| unsafe { ffi::espalier_is_blank_asm(callee.raw()) })
    }

    /// Makes a load or store promise no more alignment than `bytes`, a power of two.
    pub fn limit_alignment(self, bytes: u32) {
        assert!(matches!(self.opcode(), Opcode::LLVMLoad | Opcode::LLVMStore));
        // SAFETY: it is a live load or store.
        unsafe { ffi::LLVMSetAlignment(self.raw(), ffi::LLVMGetAlignment(self.raw()).min(bytes)) }
    }

    pub(super) fn location(self) -> ffi::LLVMMetadataRef {
        // SAFETY: the handle is a live instruction.
        unsafe { ffi::LLVMInstructionGetDebugLoc(self.raw()) }
    }

    /// Makes its users use `value`, which takes its name if it can have one.
    pub fn replace_with(self, value: Value<'f>) {
        assert_eq!(self.ty(), value.ty());
        // SAFETY: both handles are live and of one type.
        unsafe {
            ffi::LLVMReplaceAllUsesWith(self.raw(), value.raw());
            if value.as_instruction().is_some() && value.name().is_empty() {
                ffi::espalier_take_name(value.raw(), self.raw());
            }
        }
    }

    pub fn move_before(self, position: Self) {
        // SAFETY: both handles are live instructions.
        unsafe { ffi::espalier_move_before(self.raw(), position.raw()) }
    }
}

impl<'f> Deref for Instruction<'f> {
    type Target = Value<'f>;

    fn deref(&self) -> &Value<'f> {
        &self.0
    }
}
