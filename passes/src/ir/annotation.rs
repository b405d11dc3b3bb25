//! What `__attribute__((annotate("...")))` says of a function.
//!
//! Clang lists annotations in `@llvm.global.annotations`, as structures that start with the
//! function and its text. Before LLVM 15 both are behind casts.

use std::iter::successors;

use super::Function;
use super::ffi::{self, LLVMValueRef, Text};

impl Function {
    pub fn has_annotation(&self, text: &str) -> bool {
        // SAFETY: the function is live, and so is all that it leads to.
        unsafe { is_annotated(self.raw(), text.as_bytes()) }
    }
}

/// # Safety
/// `value` is live.
unsafe fn is_annotated(value: LLVMValueRef, text: &[u8]) -> bool {
    // SAFETY: its uses and their users are live, and each is asked only what its kind can answer.
    unsafe {
        let first = Some(ffi::LLVMGetFirstUse(value)).filter(|it| !it.is_null());
        let next = |&last: &_| Some(ffi::LLVMGetNextUse(last)).filter(|it| !it.is_null());
        successors(first, next).map(|it| ffi::LLVMGetUser(it)).any(|user| {
            if !ffi::LLVMIsAConstantExpr(user).is_null() {
                return is_annotated(user, text);
            }
            !ffi::LLVMIsAConstantStruct(user).is_null()
                && ffi::LLVMGetNumOperands(user) > 1
                && is_string(ffi::LLVMGetOperand(user, 1), text)
        })
    }
}

/// Whether `pointer` leads to `text`, in the section that keeps annotations out of the program.
///
/// # Safety
/// `pointer` is live.
unsafe fn is_string(pointer: LLVMValueRef, text: &[u8]) -> bool {
    // SAFETY: its operands are live, and each is asked only what its kind can answer.
    unsafe {
        if !ffi::LLVMIsAConstantExpr(pointer).is_null() {
            return is_string(ffi::LLVMGetOperand(pointer, 0), text);
        }
        if ffi::LLVMIsAGlobalVariable(pointer).is_null() {
            return false;
        }
        let (section, data) = (ffi::LLVMGetSection(pointer), ffi::LLVMGetInitializer(pointer));
        if section.is_null()
            || std::ffi::CStr::from_ptr(section) != c"llvm.metadata"
            || data.is_null()
            || ffi::LLVMIsAConstantDataArray(data).is_null()
            || ffi::LLVMIsConstantString(data) == 0
        {
            return false;
        }
        let mut length = 0;
        let start = ffi::LLVMGetAsString(data, &mut length);
        Text::from_raw(start, length).bytes().strip_suffix(b"\0") == Some(text)
    }
}
