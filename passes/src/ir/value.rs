//! Values, and the instructions among them.

use std::iter::successors;
use std::ops::Deref;

use super::ffi::{self, Text};
use super::{Block, Type, handle};
use crate::plan::{Comparison, Flags};

pub use super::ffi::LLVMOpcode as Opcode;

handle!(Value(ffi::LLVMValueRef));

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction<'f>(Value<'f>);

impl<'f> Value<'f> {
    pub fn ty(self) -> Type<'f> {
        // SAFETY: the handle is live.
        Type::new(unsafe { ffi::LLVMTypeOf(self.raw()) })
    }

    pub fn name(self) -> String {
        let mut length = 0;
        // SAFETY: the handle is live, and the name is copied before anything can change it.
        let name =
            unsafe { Text::from_raw(ffi::LLVMGetValueName2(self.raw(), &mut length), length) };
        name.to_text().into_owned()
    }

    pub fn as_instruction(self) -> Option<Instruction<'f>> {
        // SAFETY: the handle is live.
        Instruction::nullable(unsafe { ffi::LLVMIsAInstruction(self.raw()) })
    }

    /// The value of an integer constant, or of every lane of one, if an `i64` holds it.
    pub fn int_value(self) -> Option<i64> {
        let mut result = 0;
        // SAFETY: the handle is live.
        unsafe { ffi::espalier_int_value(self.raw(), &mut result) }.then_some(result)
    }

    /// The value of a float constant, or of every lane of one, if an `f64` holds it exactly.
    pub fn float_value(self) -> Option<f64> {
        let mut result = 0.0;
        // SAFETY: the handle is live.
        unsafe { ffi::espalier_float_value(self.raw(), &mut result) }.then_some(result)
    }

    /// Whether it is known to be neither `undef` nor poison.
    pub fn is_well_defined(self) -> bool {
        // SAFETY: the handle is live.
        unsafe { ffi::espalier_is_well_defined(self.raw()) }
    }
}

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

    pub fn block(self) -> Block<'f> {
        // SAFETY: the handle is a live instruction.
        Block::new(unsafe { ffi::LLVMGetInstructionParent(self.raw()) })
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

    pub fn has_uses(self, count: u32) -> bool {
        // SAFETY: the handle is live.
        unsafe { ffi::espalier_has_uses(self.raw(), count) }
    }

    pub fn users(self) -> impl Iterator<Item = Instruction<'f>> {
        let live = |raw: ffi::LLVMUseRef| (!raw.is_null()).then_some(raw);
        // SAFETY: the handle is live, and only instructions can use an instruction.
        unsafe {
            let first = live(ffi::LLVMGetFirstUse(self.raw()));
            let uses = successors(first, move |&last| live(ffi::LLVMGetNextUse(last)));
            uses.map(|it| Self::new(ffi::LLVMGetUser(it)))
        }
    }

    /// The values that a phi takes, each with the block that it comes from.
    pub fn incoming(self) -> impl Iterator<Item = (Value<'f>, Block<'f>)> {
        assert_eq!(self.opcode(), Opcode::LLVMPHI);
        let raw = self.raw();
        // SAFETY: it is a phi, with a block for each operand.
        let block = move |index| Block::new(unsafe { ffi::LLVMGetIncomingBlock(raw, index) });
        self.operands().zip((0..).map(block))
    }

    pub fn incoming_from(self, block: Block) -> Option<Value<'f>> {
        self.incoming().find(|(_, from)| from.raw() == block.raw()).map(|(value, _)| value)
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

    /// Whether it is neither volatile nor atomic.
    pub fn is_simple_access(self) -> bool {
        // SAFETY: the handle is a live instruction.
        unsafe { ffi::espalier_is_simple_access(self.raw()) }
    }

    /// Whether it does more than compute its result from its operands.
    pub fn has_effects(self) -> bool {
        // SAFETY: the handle is a live instruction.
        unsafe { ffi::espalier_has_effects(self.raw()) }
    }

    pub fn may_duplicate(self) -> bool {
        // SAFETY: the handle is a live instruction.
        unsafe { ffi::espalier_may_duplicate(self.raw()) }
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

    pub fn add_incoming(self, value: Value<'f>, from: Block<'f>) {
        assert!(self.opcode() == Opcode::LLVMPHI && self.ty() == value.ty());
        // SAFETY: it is a phi of the value's type.
        unsafe { ffi::LLVMAddIncoming(self.raw(), &mut value.raw(), &mut from.raw(), 1) }
    }

    /// Makes a phi take `value` from `new` where it took something from `old`.
    pub fn redirect_incoming(self, old: Block<'f>, new: Block<'f>, value: Value<'f>) {
        assert_eq!(self.ty(), value.ty());
        for (index, _) in (0..).zip(self.incoming()).filter(|(_, (_, from))| *from == old) {
            // SAFETY: it is a phi of the value's type, and the index is in range.
            unsafe {
                ffi::espalier_set_incoming_block(self.raw(), index, new.raw());
                ffi::LLVMSetOperand(self.raw(), index, value.raw());
            }
        }
    }
}

impl<'f> Deref for Instruction<'f> {
    type Target = Value<'f>;

    fn deref(&self) -> &Value<'f> {
        &self.0
    }
}
