//! Writes calls, returns and the records that they pass.

use super::builder::UNNAMED;
use super::ffi::{self, Text};
use super::{Builder, Function, Instruction, Type, Value};

/// As in `builder.rs`, the caller gives each operation operands of the right types.
impl<'f> Builder<'f> {
    /// Calls a kept helper. An argument that it does not use is left out, so as to need no register.
    pub fn call_helper(&self, helper: Value<'f>, arguments: &[Value<'f>]) -> Instruction<'f> {
        // SAFETY: a kept helper is a function, with a parameter for each argument.
        unsafe {
            let pass = |(index, argument): (u32, &Value<'f>)| {
                let is_used =
                    !ffi::LLVMGetFirstUse(ffi::LLVMGetParam(helper.raw(), index)).is_null();
                if is_used { *argument } else { self.poison(argument.ty()) }
            };
            let call = self.call(helper, &Vec::from_iter((0..).zip(arguments).map(pass)));
            ffi::LLVMSetInstructionCallConv(call.raw(), ffi::LLVMGetFunctionCallConv(helper.raw()));
            self.function().locate_call(Instruction::new(call.raw()));
            Instruction::new(call.raw())
        }
    }

    /// Calls `llvm.NAME`, which must be overloaded on the type of its first argument alone.
    pub fn intrinsic(&self, name: &str, arguments: &[Value<'f>]) -> Value<'f> {
        let (name, module) = (format!("llvm.{name}"), self.function().module());
        // SAFETY: see the block.
        let callee = unsafe {
            let id = ffi::LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len());
            assert!(id != 0, "this LLVM has no {name}");
            ffi::LLVMGetIntrinsicDeclaration(module, id, &mut arguments[0].ty().raw(), 1)
        };
        self.call(Value::new(callee), arguments)
    }

    /// Runs assembly that touches no memory. If it has no text it may move freely, and otherwise it
    /// stays where it is.
    pub fn asm(
        &self,
        text: &str,
        constraints: &str,
        ty: Type<'f>,
        inputs: &[Value<'f>],
    ) -> Value<'f> {
        let (text, constraints) = (Text::new(text), Text::new(constraints));
        // SAFETY: see the block; handles are transparent pointers.
        self.finish_call(unsafe {
            let (start, count) = (inputs.as_ptr().cast(), inputs.len());
            ffi::espalier_asm(self.raw(), text, constraints, ty.raw(), start, count)
        })
    }

    fn call(&self, callee: Value<'f>, arguments: &[Value<'f>]) -> Value<'f> {
        let mut arguments: Vec<_> = arguments.iter().map(|argument| argument.raw()).collect();
        // SAFETY: see the block.
        self.finish_call(unsafe {
            let signature = ffi::LLVMGlobalGetValueType(callee.raw());
            let (start, count) = (arguments.as_mut_ptr(), arguments.len() as u32);
            ffi::LLVMBuildCall2(self.raw(), signature, callee.raw(), start, count, UNNAMED)
        })
    }

    /// Every call in a `strictfp` function must have that attribute too.
    fn finish_call(&self, call: ffi::LLVMValueRef) -> Value<'f> {
        if self.function().has_attribute("strictfp") {
            // SAFETY: see the block.
            unsafe { ffi::espalier_mark_strict(call) }
        }
        Value::new(call)
    }

    pub fn ret(&self, value: Value<'f>) {
        // SAFETY: see the block.
        unsafe { ffi::LLVMBuildRet(self.raw(), value.raw()) };
    }

    /// A record of this type. The fields that are not given are poison.
    pub fn record(
        &self,
        ty: Type<'f>,
        fields: impl IntoIterator<Item = (u32, Value<'f>)>,
    ) -> Value<'f> {
        fields.into_iter().fold(self.poison(ty), |record, (index, value)| {
            // SAFETY: see the block.
            Value::new(unsafe {
                ffi::LLVMBuildInsertValue(self.raw(), record.raw(), value.raw(), index, UNNAMED)
            })
        })
    }

    pub fn field(&self, record: Value<'f>, index: u32) -> Value<'f> {
        // SAFETY: see the block.
        Value::new(unsafe { ffi::espalier_field(self.raw(), record.raw(), index) })
    }
}

impl Function {
    /// A call that could be inlined must have a location, if its function has any.
    pub(super) fn locate_call(&self, call: Instruction) {
        // SAFETY: the handles are live.
        unsafe {
            let scope = ffi::LLVMGetSubprogram(self.raw());
            if !scope.is_null() && ffi::LLVMInstructionGetDebugLoc(call.raw()).is_null() {
                let (context, none) = (self.context(), std::ptr::null_mut());
                let nowhere = ffi::LLVMDIBuilderCreateDebugLocation(context, 0, 0, scope, none);
                ffi::LLVMInstructionSetDebugLoc(call.raw(), nowhere);
            }
        }
    }
}
