//! Functions that a pass makes beside the one that it was given.

use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};

use super::ffi::{self, Text};
use super::{BasicBlock, Change, Function, Instruction, Opcode, Reach, Type, Value};

/// The attributes that describe a whole function, and need not hold for a part of it.
const NOT_INHERITED: [&str; 17] = [
    "allockind",
    "allocsize",
    "alwaysinline",
    "argmemonly",
    "hybrid_patchable",
    "inaccessiblemem_or_argmemonly",
    "inaccessiblememonly",
    "inlinehint",
    "jumptable",
    "memory",
    "noreturn",
    "presplitcoroutine",
    "readnone",
    "readonly",
    "returns_twice",
    "speculatable",
    "writeonly",
];

/// Those of them that are text.
const NOT_INHERITED_TEXT: [&str; 5] =
    ["alloc-family", "dontcall-error", "dontcall-warn", "modular-format", "warn-stack-size"];
/// The attributes that put code ahead of a function's prologue, which saves no registers.
const PRELUDES: [&str; 6] = [
    "fentry-call",
    "function-instrument",
    "patchable-function",
    "patchable-function-entry",
    "split-stack",
    "xray-instruction-threshold",
];
/// The metadata that changes what an instruction is compiled to.
const HINTS: [&str; 2] = ["nontemporal", "unpredictable"];

/// Helpers are named after their first caller, with this.
const SUFFIX: &str = ".espalier";
/// The attribute of a helper that has been kept.
const KEPT: &str = "espalier-helper";

/// A new internal function. Dropping it deletes it, so a pass that declines leaves no trace.
pub struct Helper(Function);

impl Helper {
    /// A function with no body yet, which is compiled as `like` is and named after it.
    pub fn new(like: &Function, result: Type, parameters: &[Type]) -> Self {
        let mut parameters: Vec<_> = parameters.iter().map(|ty| ty.raw()).collect();
        // SAFETY: the handles are live, and the new function is this value's alone.
        unsafe {
            let (types, count) = (parameters.as_mut_ptr(), parameters.len() as u32);
            let signature = ffi::LLVMFunctionType(result.raw(), types, count, 0);
            let raw = ffi::espalier_new_function(like.raw(), signature, Text::new(SUFFIX));
            for kind in NOT_INHERITED.into_iter().filter_map(attribute_kind) {
                ffi::LLVMRemoveEnumAttributeAtIndex(raw, ffi::LLVMAttributeFunctionIndex, kind);
            }
            for name in NOT_INHERITED_TEXT {
                let (index, length) = (ffi::LLVMAttributeFunctionIndex, name.len() as u32);
                ffi::LLVMRemoveStringAttributeAtIndex(raw, index, name.as_ptr().cast(), length);
            }
            // Its code will move into `like`, and must be written as for such a function.
            if like.has_funclets() {
                ffi::LLVMSetPersonalityFn(raw, ffi::LLVMGetPersonalityFn(like.raw()));
            }
            Self(Function::new(raw, like.analyses(), Reach::Function))
        }
    }

    pub fn parameters(&self) -> impl Iterator<Item = Value<'_>> {
        // SAFETY: the function is live, and each index is in range.
        unsafe {
            let count = ffi::LLVMCountParams(self.raw());
            (0..count).map(|index| Value::new(ffi::LLVMGetParam(self.raw(), index)))
        }
    }

    pub fn result(&self) -> Type<'_> {
        // SAFETY: the function is live.
        Type::new(unsafe { ffi::LLVMGetReturnType(ffi::LLVMGlobalGetValueType(self.raw())) })
    }

    /// Adds one of LLVM's own attributes that has no value.
    pub fn add_attribute(&self, name: &str) {
        let kind = attribute_kind(name).expect("every LLVM has it");
        // SAFETY: the function is live.
        unsafe {
            let attribute = ffi::LLVMCreateEnumAttribute(self.context(), kind, 0);
            ffi::LLVMAddAttributeAtIndex(self.raw(), ffi::LLVMAttributeFunctionIndex, attribute);
        }
    }

    /// Has it save the general registers that it uses, so that its callers need save none. Before
    /// LLVM 22 its epilogue could pop a stack slot into one of them.
    pub fn spare_callers(&self) {
        if cfg!(feature = "llvm22")
            && self.is_x86_64()
            && !self.triple().contains("windows")
            && !PRELUDES.iter().any(|it| self.has_attribute(it))
        {
            let convention = ffi::LLVMCallConv::LLVMPreserveMostCallConv as u32;
            // SAFETY: the function is live, and has no callers yet.
            unsafe { ffi::LLVMSetFunctionCallConv(self.raw(), convention) }
        }
    }

    /// Leaves it in the module of `caller`, unless an earlier one has the same code.
    /// Returns the one to call.
    pub fn keep<'f>(mut self, caller: &'f Function) -> Value<'f> {
        assert_eq!(caller.reach(), Reach::Module);
        self.set_attribute(KEPT, "true");
        // LLVM's comparison overlooks it.
        self.instructions().for_each(|instruction| instruction.drop_metadata("tbaa"));
        self.commit();
        // SAFETY: the module's functions are live, and those with a body are only read.
        unsafe {
            let is_kept =
                |raw: &_| !ffi::espalier_attribute_value(*raw, Text::new(KEPT)).bytes().is_empty();
            // Helpers are at the module's end.
            let is_helper = |raw: &_| Value::new(*raw).name().contains(SUFFIX);
            let mut kept =
                self.bodies(ffi::LLVMGetPreviousFunction).take_while(is_helper).filter(is_kept);
            if let Some(same) = kept.find(|&it| self.equals(it)) {
                return Value::new(same);
            }
            ffi::espalier_describe_function(self.raw(), caller.raw());
            // Its costs may be those of the processor that it was first meant for.
            ffi::espalier_forget_function(self.analyses(), self.raw());
        }
        Value::new(ManuallyDrop::new(self).raw())
    }

    /// LLVM's comparison takes a pointer for an integer, and overlooks some flags and all hints.
    ///
    /// # Safety
    ///
    /// `other` must be a live function with a body.
    unsafe fn equals(&self, other: ffi::LLVMValueRef) -> bool {
        let is_same = |(a, b): (Instruction, Instruction)| {
            // SAFETY: both are live.
            let is_same = unsafe { ffi::espalier_is_same_operation(a.raw(), b.raw()) };
            is_same && HINTS.iter().all(|it| a.has_metadata(it) == b.has_metadata(it))
        };
        // SAFETY: the caller vouches for it, and it is only read.
        unsafe {
            let is_alike = ffi::LLVMGlobalGetValueType(self.raw())
                == ffi::LLVMGlobalGetValueType(other)
                && ffi::espalier_functions_are_equal(self.raw(), other);
            let other = ManuallyDrop::new(Function::new(other, self.analyses(), Reach::Function));
            is_alike && self.instructions().zip(other.instructions()).all(is_same)
        }
    }

    /// Moves its blocks in front of `position`, with `arguments` for its parameters. Returns its
    /// entry, and its returns, which are the caller's business.
    pub fn move_into<'f>(
        mut self,
        function: &'f Function,
        position: BasicBlock<'f>,
        arguments: &[Value<'f>],
    ) -> (BasicBlock<'f>, Vec<Instruction<'f>>) {
        self.commit();
        function.note(Change::Blocks);
        let blocks = Vec::from_iter(self.blocks().map(|block| BasicBlock::new(block.raw())));
        // SAFETY: the handles are live, each argument has its parameter's type, and the blocks are
        // the other function's from here on.
        unsafe {
            for (parameter, argument) in self.parameters().zip(arguments) {
                assert_eq!(parameter.ty(), argument.ty());
                ffi::LLVMReplaceAllUsesWith(parameter.raw(), argument.raw());
            }
            for block in &blocks {
                ffi::LLVMRemoveBasicBlockFromParent(block.raw());
                ffi::LLVMAppendExistingBasicBlock(function.raw(), block.raw());
                ffi::LLVMMoveBasicBlockBefore(block.raw(), position.raw());
            }
        }
        let calls = blocks.iter().flat_map(|block| block.instructions());
        calls.filter(|it| it.opcode() == Opcode::LLVMCall).for_each(|it| function.locate_call(it));
        let ends = blocks.iter().map(|block| block.terminator());
        (blocks[0], ends.filter(|end| end.opcode() == Opcode::LLVMRet).collect())
    }
}

impl Function {
    pub fn is_helper(&self) -> bool {
        self.has_attribute(KEPT)
    }

    /// Whether its callers expect it to change vector registers, as a usual function may.
    pub fn may_clobber_vectors(&self) -> bool {
        use ffi::LLVMCallConv::*;
        let usual = [LLVMCCallConv, LLVMFastCallConv, LLVMX8664SysVCallConv, LLVMWin64CallConv];
        // SAFETY: the function is live.
        let convention = unsafe { ffi::LLVMGetFunctionCallConv(self.raw()) };
        usual.map(|it| it as u32).contains(&convention)
            && !self.has_attribute("no_caller_saved_registers")
    }

    /// Adds to the profile of a kept helper the calls that `block` will make.
    pub fn count_calls(&self, block: BasicBlock, helper: Value) {
        if self.has_profile() {
            // SAFETY: the handles are live, and a kept helper is a function.
            unsafe { ffi::espalier_count_entries(self.analyses(), helper.raw(), block.raw()) }
        }
    }
}

fn attribute_kind(name: &str) -> Option<u32> {
    // SAFETY: the name outlives the call.
    let kind = unsafe { ffi::LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) };
    (kind != 0).then_some(kind)
}

impl Deref for Helper {
    type Target = Function;

    fn deref(&self) -> &Function {
        &self.0
    }
}

impl DerefMut for Helper {
    fn deref_mut(&mut self) -> &mut Function {
        &mut self.0
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        // SAFETY: nothing calls it, as it was never kept.
        unsafe {
            ffi::espalier_forget_function(self.analyses(), self.raw());
            ffi::LLVMDeleteFunction(self.raw());
        }
    }
}
