//! What the three languages share: the module, the built-in functions, and expressions.

use std::collections::HashMap;

use anyhow::{Result, anyhow};
use inkwell::basic_block::BasicBlock;
use inkwell::builder::{Builder, BuilderError};
use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::{Linkage, Module};
use inkwell::support::LLVMString;
use inkwell::types::{FunctionType, IntType, PointerType};
use inkwell::values::{
    BasicMetadataValueEnum, CallSiteValue, FunctionValue, IntValue, PointerValue,
};

use crate::syntax::ast::{Expression, ExpressionKind, Operator, Program, Step, SymbolId};

/// At each call, LLVM's fast register allocator visits every value that it has seen in the block.
/// Starting a new block after this many calls keeps its time linear.
const MAX_CALLS_IN_BLOCK: u32 = 256;

pub struct Emitter<'c> {
    pub program: &'c Program<'c>,
    pub context: &'c Context,
    pub module: Module<'c>,
    pub builder: Builder<'c>,
    /// The type of the language's values.
    pub int: IntType<'c>,
    pub pointer: PointerType<'c>,
    pub bindings: HashMap<SymbolId, Binding<'c>>,
    runtime: Module<'c>,
    /// Any value of type `int` that is not a constant. See [`Emitter::unfolded`].
    stand_in: IntValue<'c>,
    file_name: Option<PointerValue<'c>>,
    calls_in_block: HashMap<BasicBlock<'c>, u32>,
}

/// What a name stands for.
#[derive(Clone, Copy)]
pub enum Binding<'c> {
    Value(IntValue<'c>),
    Slot(PointerValue<'c>),
    /// A global that points to the stack slot.
    Indirect(PointerValue<'c>),
    Function(FunctionValue<'c>),
}

impl<'c> Emitter<'c> {
    pub fn new(context: &'c Context, program: &'c Program) -> Result<Self> {
        let bits = program.source.language.bits();
        let text = include_str!("runtime.ll").replace("iN", &format!("i{bits}"));
        let buffer = MemoryBuffer::create_from_memory_range_copy(text.as_bytes(), "runtime");
        let runtime = context.create_module_from_ir(buffer).map_err(bug)?;
        let divide = runtime.get_function("espalier.divide").expect("the runtime divides");
        let stand_in = divide.get_params()[0].into_int_value();
        // The identifier is printed unescaped, in a comment; the file's name is not safe there.
        let module = context.create_module("espalier");
        module.set_source_file_name(&program.source.name);
        Ok(Self {
            program,
            context,
            module,
            builder: context.create_builder(),
            int: stand_in.get_type(),
            pointer: divide.as_global_value().as_pointer_value().get_type(),
            bindings: HashMap::new(),
            runtime,
            stand_in,
            file_name: None,
            calls_in_block: HashMap::new(),
        })
    }

    pub fn finish(self) -> Result<Module<'c>> {
        self.module.link_in_module(self.runtime).map_err(bug)?;
        for function in self.module.get_functions() {
            if function.get_linkage() == Linkage::LinkOnceODR {
                function.set_linkage(Linkage::Internal);
            }
        }
        self.module.verify().map_err(bug)?;
        Ok(self.module)
    }

    /// Adds a function and moves to its entry.
    pub fn start_function(&self, name: &str, signature: FunctionType<'c>) -> FunctionValue<'c> {
        let function = self.module.add_function(name, signature, None);
        self.builder.position_at_end(self.context.append_basic_block(function, "entry"));
        function
    }

    pub fn current_block(&self) -> BasicBlock<'c> {
        self.builder.get_insert_block().expect("a function has been started")
    }

    /// A new block, straight after the current one.
    pub fn next_block(&self, name: &str) -> BasicBlock<'c> {
        self.context.insert_basic_block_after(self.current_block(), name)
    }

    pub fn is_terminated(&self) -> bool {
        self.current_block().get_terminator().is_some()
    }

    pub fn fall_into(&self, block: BasicBlock<'c>) -> Result<()> {
        if !self.is_terminated() {
            self.builder.build_unconditional_branch(block)?;
        }
        self.builder.position_at_end(block);
        Ok(())
    }

    pub fn name(&self, symbol: SymbolId) -> &'c str {
        self.program.symbols[symbol].name
    }

    pub fn i32(&self, value: u32) -> IntValue<'c> {
        self.context.i32_type().const_int(value.into(), false)
    }

    pub fn string(&self, name: &str, text: &str) -> PointerValue<'c> {
        let bytes = self.context.const_string(text.as_bytes(), true);
        let global = self.module.add_global(bytes.get_type(), None, name);
        global.set_initializer(&bytes);
        global.set_linkage(Linkage::Private);
        global.set_constant(true);
        global.as_pointer_value()
    }

    /// Calls a function that `runtime.ll` declares or defines.
    pub fn call_builtin(
        &mut self,
        name: &str,
        arguments: &[BasicMetadataValueEnum<'c>],
    ) -> Result<CallSiteValue<'c>> {
        let function = self.module.get_function(name).unwrap_or_else(|| {
            let builtin = self.runtime.get_function(name).expect("the runtime has each built-in");
            self.module.add_function(name, builtin.get_type(), None)
        });
        self.call(function, arguments)
    }

    pub fn call(
        &mut self,
        function: FunctionValue<'c>,
        arguments: &[BasicMetadataValueEnum<'c>],
    ) -> Result<CallSiteValue<'c>> {
        let call = self.builder.build_call(function, arguments, "")?;
        let calls = self.calls_in_block.entry(self.current_block()).or_default();
        *calls += 1;
        if *calls == MAX_CALLS_IN_BLOCK {
            self.fall_into(self.next_block("continued"))?;
        }
        Ok(call)
    }

    pub fn load(&self, slot: PointerValue<'c>) -> Result<IntValue<'c>> {
        Ok(self.builder.build_load(self.int, slot, "")?.into_int_value())
    }

    /// The stack slot of a variable.
    pub fn slot(&self, variable: SymbolId) -> Result<PointerValue<'c>> {
        Ok(match self.bindings[&variable] {
            Binding::Slot(slot) => slot,
            Binding::Indirect(global) => {
                self.builder.build_load(self.pointer, global, "")?.into_pointer_value()
            }
            _ => unreachable!("the parser checks what is a variable"),
        })
    }

    pub fn expression(&mut self, expression: &Expression) -> Result<IntValue<'c>> {
        match &expression.kind {
            ExpressionKind::Number(value) => Ok(self.int.const_int(*value, false)),
            ExpressionKind::Name(name) => match self.bindings[name] {
                Binding::Value(value) => Ok(value),
                _ => self.load(self.slot(*name)?),
            },
            ExpressionKind::Call(name, arguments) => {
                let Binding::Function(function) = self.bindings[name] else {
                    unreachable!("the parser checks what is a function")
                };
                let values = arguments.iter().map(|argument| Ok(self.expression(argument)?.into()));
                let values = values.collect::<Result<Vec<_>>>()?;
                Ok(result_of(self.call(function, &values)?))
            }
            ExpressionKind::Negate(operand) => {
                let operand = self.expression(operand)?;
                self.arithmetic(self.int.const_zero(), Operator::Subtract, operand)
            }
            ExpressionKind::Chain(first, steps) => {
                let first = self.expression(first)?;
                steps.iter().try_fold(first, |left, step| self.step(left, step))
            }
        }
    }

    fn step(&mut self, left: IntValue<'c>, step: &Step) -> Result<IntValue<'c>> {
        let right = self.expression(&step.operand)?;
        if !step.needs_checks() {
            return self.arithmetic(left, step.operator, right);
        }
        // A call rather than branches, so that a loop that divides is still one block.
        let builtin = match step.operator {
            Operator::Divide => "espalier.divide",
            _ => "espalier.remainder",
        };
        let file = self.file_name.unwrap_or_else(|| self.string("file", &self.program.source.name));
        self.file_name = Some(file);
        let (line, column) = (self.i32(step.position.line), self.i32(step.position.column));
        let arguments = [left.into(), right.into(), file.into(), line.into(), column.into()];
        Ok(result_of(self.call_builtin(builtin, &arguments)?))
    }

    fn arithmetic(
        &self,
        left: IntValue<'c>,
        operator: Operator,
        right: IntValue<'c>,
    ) -> Result<IntValue<'c>> {
        let build = match operator {
            Operator::Add => Builder::build_int_add,
            Operator::Subtract => Builder::build_int_sub,
            Operator::Multiply => Builder::build_int_mul,
            Operator::Divide => Builder::build_int_signed_div,
            Operator::Remainder => Builder::build_int_signed_rem,
        };
        self.unfolded(left, |left| build(&self.builder, left, right, ""))
    }

    /// The instruction that `build` makes with `first` as its first operand. The C API's builder
    /// always folds constants, so it is shown a stand-in, which `first` then replaces.
    pub fn unfolded(
        &self,
        first: IntValue<'c>,
        build: impl FnOnce(IntValue<'c>) -> Result<IntValue<'c>, BuilderError>,
    ) -> Result<IntValue<'c>> {
        let result = build(self.stand_in)?;
        result.as_instruction().expect("an argument does not fold").set_operand(0, first);
        Ok(result)
    }
}

pub fn result_of(call: CallSiteValue) -> IntValue {
    call.try_as_basic_value().unwrap_basic().into_int_value()
}

fn bug(message: LLVMString) -> anyhow::Error {
    anyhow!("the driver made invalid IR, which is a bug in it: {}", message.to_string_lossy())
}
