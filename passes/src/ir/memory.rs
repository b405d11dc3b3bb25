//! Writes loads and stores of memory that a pass has added: a byte in a module, or some on the stack.

use std::ffi::CStr;

use super::builder::UNNAMED;
use super::{Builder, Function, Instruction, Type, Value, ffi};
use crate::plan;

/// No stack must be realigned for this.
const STACK_ALIGNMENT: u32 = 16;

/// As in `builder.rs`, the caller gives each operation operands of the right types.
impl<'f> Builder<'f> {
    /// Loads from an address that suits one element of `ty`.
    pub fn load(&self, ty: Type<'f>, address: Value<'f>) -> Value<'f> {
        let address = self.pointing_to(address, ty);
        // SAFETY: see the block.
        *aligned(unsafe { ffi::LLVMBuildLoad2(self.raw(), ty.raw(), address.raw(), UNNAMED) }, ty)
    }

    pub fn store(&self, value: Value<'f>, address: Value<'f>) -> Value<'f> {
        let address = self.pointing_to(address, value.ty());
        // SAFETY: see the block.
        *aligned(unsafe { ffi::LLVMBuildStore(self.raw(), value.raw(), address.raw()) }, value.ty())
    }

    /// Reads a byte that other threads may be writing.
    pub fn load_relaxed(&self, address: Value<'f>) -> Value<'f> {
        relaxed(self.load(self.ty(plan::Type::int(8)), address))
    }

    pub fn store_relaxed(&self, byte: Value<'f>, address: Value<'f>) {
        relaxed(self.store(byte, address));
    }
}

fn aligned<'f>(access: ffi::LLVMValueRef, ty: Type) -> Instruction<'f> {
    let access = Instruction::new(access);
    access.limit_alignment(ty.describe().bits().div_ceil(8).next_power_of_two());
    access
}

fn relaxed(access: Value) -> Value {
    // SAFETY: it is a live load or store.
    unsafe {
        ffi::LLVMSetOrdering(access.raw(), ffi::LLVMAtomicOrdering::LLVMAtomicOrderingMonotonic)
    };
    access
}

impl Function {
    /// The address of so many new bytes in its frame.
    pub fn stack_bytes(&self, size: i64) -> Value<'_> {
        let first = self.instructions().next().expect("it has a body");
        let builder = Builder::before(self, first);
        let byte = builder.ty(plan::Type::int(8));
        // SAFETY: the handles are live, and the new instruction is an `alloca`.
        let bytes = unsafe {
            let count = builder.int(plan::Type::INDEX, size);
            let bytes = ffi::LLVMBuildArrayAlloca(builder.raw(), byte.raw(), count.raw(), UNNAMED);
            ffi::LLVMSetAlignment(bytes, STACK_ALIGNMENT);
            bytes
        };
        Value::new(bytes)
    }

    /// The address of the module's own byte of this name, which starts as zero.
    pub fn module_byte(&self, name: &CStr) -> Value<'_> {
        let (module, byte) = (self.module(), Type::of_numbers(self, plan::Type::int(8)).raw());
        // SAFETY: the module is live.
        Value::new(unsafe {
            let mut global = ffi::LLVMGetNamedGlobal(module, name.as_ptr());
            if global.is_null() {
                global = ffi::LLVMAddGlobal(module, byte, name.as_ptr());
                ffi::LLVMSetInitializer(global, ffi::LLVMConstNull(byte));
                ffi::LLVMSetLinkage(global, ffi::LLVMLinkage::LLVMInternalLinkage);
            }
            global
        })
    }
}
