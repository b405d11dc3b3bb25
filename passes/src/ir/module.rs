//! A function's place in its module.

use std::iter::successors;

use super::{BasicBlock, Function, Instruction, Reach, ffi};

/// Tells a module's functions apart. It gives no access, so it may outlive its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FunctionId(ffi::LLVMValueRef);

type Step = unsafe extern "C" fn(ffi::LLVMValueRef) -> ffi::LLVMValueRef;

impl Function {
    pub fn id(&self) -> FunctionId {
        FunctionId(self.raw())
    }

    /// The nearest earlier function that has a body.
    pub fn previous(&self) -> Option<FunctionId> {
        self.bodies(ffi::LLVMGetPreviousFunction).next().map(FunctionId)
    }

    /// Whether no later function has a body.
    pub fn is_last(&self) -> bool {
        self.bodies(ffi::LLVMGetNextFunction).next().is_none()
    }

    /// Every instruction, in the order of the IR's text.
    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.blocks().flat_map(BasicBlock::instructions)
    }

    /// How many instructions of the earlier functions pass `test`.
    pub fn count_earlier(&self, test: fn(Instruction) -> bool) -> usize {
        let count = |raw| {
            // SAFETY: it has a body, and is only read.
            let earlier = unsafe { Function::new(raw, self.analyses(), Reach::Function) };
            earlier.instructions().filter(|&instruction| test(instruction)).count()
        };
        self.bodies(ffi::LLVMGetPreviousFunction).map(count).sum()
    }

    pub(super) fn bodies(&self, step: Step) -> impl Iterator<Item = ffi::LLVMValueRef> {
        // SAFETY: the module's functions are live.
        unsafe {
            let next = move |&last: &_| Some(step(last)).filter(|raw| !raw.is_null());
            let others = successors(Some(self.raw()), next).skip(1);
            others.filter(|&raw| !ffi::LLVMGetFirstBasicBlock(raw).is_null())
        }
    }
}
