//! Values: instructions, arguments and constants.

use std::iter::successors;

use super::ffi::{self, Text};
use super::{Instruction, Type, handle};

handle!(Value(ffi::LLVMValueRef));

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

    pub fn is_parameter(self) -> bool {
        // SAFETY: the handle is live.
        !unsafe { ffi::LLVMIsAArgument(self.raw()) }.is_null()
    }

    /// Whether it is a constant made from the address of a variable or of a label. Functions do not
    /// count, nor do constant tables that any function may name.
    pub fn is_address_constant(self) -> bool {
        // SAFETY: the handle is live.
        unsafe { ffi::espalier_is_relocated(self.raw()) && !ffi::espalier_is_in_table(self.raw()) }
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

    /// All that use it, once for each use.
    pub(super) fn all_users(self) -> impl Iterator<Item = Self> {
        let live = |raw: ffi::LLVMUseRef| (!raw.is_null()).then_some(raw);
        // SAFETY: the handle is live, and so are its uses.
        unsafe {
            let first = live(ffi::LLVMGetFirstUse(self.raw()));
            let uses = successors(first, move |&last| live(ffi::LLVMGetNextUse(last)));
            uses.map(|it| Self::new(ffi::LLVMGetUser(it)))
        }
    }

    /// Every operand of an instruction or a constant.
    pub fn all_operands(self) -> impl ExactSizeIterator<Item = Self> {
        let raw = self.raw();
        // SAFETY: the handle is live, only a user is asked, and each index is in range.
        unsafe {
            let count =
                if ffi::LLVMIsAUser(raw).is_null() { 0 } else { ffi::LLVMGetNumOperands(raw) };
            (0..count as u32).map(move |index| Self::new(ffi::LLVMGetOperand(raw, index)))
        }
    }
}
