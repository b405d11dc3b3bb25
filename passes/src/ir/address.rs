//! The parts of addresses: of a getelementptr, and of a scalar evolution.

use super::{Function, Scev, Type, Value, ffi};

// addresses.cpp
unsafe extern "C" {
    fn espalier_is_gep(value: ffi::LLVMValueRef) -> bool;
    fn espalier_is_pointer_cast(value: ffi::LLVMValueRef) -> bool;
    fn espalier_gep_source_type(gep: ffi::LLVMValueRef) -> ffi::LLVMTypeRef;
    fn espalier_gep_offset(
        function: ffi::LLVMValueRef,
        gep: ffi::LLVMValueRef,
        result: &mut i64,
    ) -> bool;
    fn espalier_scev_form(scev: *mut ffi::Scev) -> Form;
    fn espalier_scev_operand(scev: *mut ffi::Scev, index: usize) -> *mut ffi::Scev;
    fn espalier_scev_value(scev: *mut ffi::Scev) -> ffi::LLVMValueRef;
}

/// A getelementptr: an instruction or a constant expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gep<'f>(Value<'f>);

/// What a scalar evolution does with its operands.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
#[expect(dead_code, reason = "the bridge makes them")]
pub enum Form {
    Other,
    Sum,
    Product,
    SignExtension,
    ZeroExtension,
    Truncation,
}

impl<'f> Value<'f> {
    pub fn as_gep(self) -> Option<Gep<'f>> {
        // SAFETY: the handle is live.
        unsafe { espalier_is_gep(self.raw()) }.then_some(Gep(self))
    }

    /// The operand of a cast between pointers, whether an instruction or a constant expression.
    pub fn cast_pointer(self) -> Option<Self> {
        let raw = self.raw();
        // SAFETY: the handle is live, and a cast has an operand.
        unsafe { espalier_is_pointer_cast(raw).then(|| Self::new(ffi::LLVMGetOperand(raw, 0))) }
    }
}

impl<'f> Gep<'f> {
    pub fn value(self) -> Value<'f> {
        self.0
    }

    pub fn base(self) -> Value<'f> {
        // SAFETY: it is a live getelementptr, which has a base.
        Value::new(unsafe { ffi::LLVMGetOperand(self.0.raw(), 0) })
    }

    pub fn indices(self) -> impl Iterator<Item = Value<'f>> {
        let raw = self.0.raw();
        // SAFETY: the handle is live, and each index is in range.
        unsafe {
            let count = ffi::LLVMGetNumOperands(raw) as u32;
            (1..count).map(move |index| Value::new(ffi::LLVMGetOperand(raw, index)))
        }
    }

    /// The type that its first index steps over.
    pub fn source_type(self) -> Type<'f> {
        // SAFETY: it is a live getelementptr.
        Type::new(unsafe { espalier_gep_source_type(self.0.raw()) })
    }

    /// The bytes from its base, if that is a constant.
    pub fn offset(self, function: &Function) -> Option<i64> {
        let mut result = 0;
        // SAFETY: it is a live getelementptr.
        unsafe { espalier_gep_offset(function.raw(), self.0.raw(), &mut result) }.then_some(result)
    }
}

impl<'f> Scev<'f> {
    pub fn form(self) -> Form {
        // SAFETY: the handle is live.
        unsafe { espalier_scev_form(self.raw()) }
    }

    pub fn operands(self) -> impl Iterator<Item = Self> {
        // SAFETY: the handle is live, and the bridge checks the index.
        (0..).map_while(move |at| Self::nullable(unsafe { espalier_scev_operand(self.raw(), at) }))
    }

    /// The value that it stands for, if it is one that LLVM cannot see into.
    pub fn opaque_value(self) -> Option<Value<'f>> {
        // SAFETY: the handle is live.
        Value::nullable(unsafe { espalier_scev_value(self.raw()) })
    }
}
