//! A list of assignments as one function: a value for each input, then a pointer for each output.

use anyhow::{Result, ensure};
use inkwell::values::{BasicMetadataValueEnum, FunctionValue};

use super::Purpose;
use super::emitter::{Binding, Emitter, result_of};
use crate::syntax::MAX_PARAMETERS;
use crate::syntax::ast::Assignments;

impl<'c> Emitter<'c> {
    pub(super) fn assignments(&mut self, list: &Assignments, purpose: Purpose) -> Result<()> {
        if purpose == Purpose::Emit {
            return self.assignments_function(list).map(drop);
        }
        let count = list.inputs.len() + list.outputs.len();
        ensure!(
            count <= MAX_PARAMETERS,
            "{} has {count} inputs and outputs, and the limit for `run` and `build` is \
             {MAX_PARAMETERS}",
            self.program.source.name
        );
        let function = self.assignments_function(list)?;
        self.assignments_main(list, function)
    }

    fn assignments_function(&mut self, list: &Assignments) -> Result<FunctionValue<'c>> {
        let mut types = vec![self.int.into(); list.inputs.len()];
        types.resize(list.inputs.len() + list.outputs.len(), self.pointer.into());
        let signature = self.context.void_type().fn_type(&types, false);
        let function = self.start_function("assignments", signature);

        let parameters = function.get_params();
        let (values, pointers) = parameters.split_at(list.inputs.len());
        for (&input, value) in list.inputs.iter().zip(values) {
            value.set_name(self.name(input));
            self.bindings.insert(input, Binding::Value(value.into_int_value()));
        }
        for &index in &list.schedule {
            let (output, pointer) = (&list.outputs[index], pointers[index].into_pointer_value());
            pointer.set_name(self.name(output.target));
            let value = self.expression(&output.value)?;
            self.builder.build_store(pointer, value)?;
            self.bindings.insert(output.target, Binding::Value(value));
        }
        self.builder.build_return(None)?;
        Ok(function)
    }

    /// A `main` that reads the inputs from its command line and prints the outputs.
    fn assignments_main(&mut self, list: &Assignments, function: FunctionValue<'c>) -> Result<()> {
        let i32 = self.context.i32_type();
        let signature = i32.fn_type(&[i32.into(), self.pointer.into()], false);
        let parameters = self.start_function("main", signature).get_params();
        let (argc, argv) = (parameters[0].into(), parameters[1].into());
        let slots = list.outputs.iter().map(|_| self.builder.build_alloca(self.int, ""));
        let slots = slots.collect::<Result<Vec<_>, _>>()?;

        let names = Vec::from_iter(list.inputs.iter().map(|&input| self.name(input)));
        let (count, usage) =
            (self.i32(names.len() as u32), self.string("inputs", &names.join(" ")));
        self.call_builtin("espalier.expect_inputs", &[argc, count.into(), usage.into()])?;
        let mut arguments = Vec::new();
        for (index, name) in (1..).zip(names) {
            let request = [argv, self.i32(index).into(), self.string("input", name).into()];
            arguments.push(result_of(self.call_builtin("espalier.read_input", &request)?).into());
        }
        arguments.extend(slots.iter().map(|&slot| BasicMetadataValueEnum::from(slot)));
        self.call(function, &arguments)?;

        for (output, slot) in list.outputs.iter().zip(slots) {
            let name = self.string("output", self.name(output.target));
            self.call_builtin("espalier.write_output", &[name.into(), self.load(slot)?.into()])?;
        }
        self.builder.build_return(Some(&self.i32(0)))?;
        Ok(())
    }
}
