//! What `__attribute__((annotate("...")))` and `section("...")` say of a function.
//!
//! Clang lists annotations in `@llvm.global.annotations`, as structures that start with the
//! function and its text. Before LLVM 15 both are behind casts.

use std::ffi::CStr;

use super::ffi::{self, LLVMValueRef, Text};
use super::{Function, Value};

impl Function {
    pub fn has_annotation(&self, text: &str) -> bool {
        is_annotated(Value::new(self.raw()), text)
    }

    pub fn is_in_section(&self, name: &str) -> bool {
        is_in_section(Value::new(self.raw()), name)
    }
}

fn is_annotated(value: Value, text: &str) -> bool {
    value.all_users().any(|user| match is(user, ffi::LLVMIsAConstantExpr) {
        true => is_annotated(user, text),
        false => {
            let second = || user.all_operands().nth(1);
            is(user, ffi::LLVMIsAConstantStruct) && second().is_some_and(|it| leads_to(it, text))
        }
    })
}

/// Whether `pointer` leads to `text`, in the section that keeps annotations out of the program.
fn leads_to(pointer: Value, text: &str) -> bool {
    let Some(inner) = pointer.all_operands().next() else { return false };
    if is(pointer, ffi::LLVMIsAConstantExpr) {
        return leads_to(inner, text);
    }
    // SAFETY: it is a live array of bytes, which outlives the comparison.
    let bytes = || unsafe {
        let mut length = 0;
        Text::from_raw(ffi::LLVMGetAsString(inner.raw(), &mut length), length).bytes()
    };
    is_in_section(pointer, "llvm.metadata")
        && is(inner, ffi::LLVMIsAConstantDataArray)
        // SAFETY: it is a live array of data.
        && unsafe { ffi::LLVMIsConstantString(inner.raw()) } != 0
        && bytes().strip_suffix(b"\0") == Some(text.as_bytes())
}

fn is_in_section(value: Value, name: &str) -> bool {
    // SAFETY: only a live global is asked, and LLVM returns null or a C string.
    is(value, ffi::LLVMIsAGlobalObject)
        && unsafe {
            let section = ffi::LLVMGetSection(value.raw());
            !section.is_null() && CStr::from_ptr(section).to_bytes() == name.as_bytes()
        }
}

/// `class` is one of the C API's `LLVMIsA` functions.
fn is(value: Value, class: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef) -> bool {
    // SAFETY: the handle is live, and those functions take any value.
    !unsafe { class(value.raw()) }.is_null()
}
