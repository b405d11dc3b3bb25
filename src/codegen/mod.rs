//! Translates a syntax tree to LLVM IR as it is written: nothing is folded or regrouped, so the
//! passes have work. The IR names no target, and is the same on every machine.

mod assignments;
mod emitter;
mod pl0;

use std::sync::Once;

use anyhow::{Result, ensure};
use inkwell::context::Context;
use inkwell::llvm_sys::support::LLVMParseCommandLineOptions;

use crate::syntax::ast::{Body, Expression, Program};
use crate::toolchain::{Format, OPAQUE_POINTERS};
use emitter::Emitter;

#[derive(Clone, Copy)]
pub struct Options {
    pub purpose: Purpose,
    /// Whether `main` returns an expression's value rather than printing it.
    pub exit_code: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Emit,
    /// Assignments gain a `main`; the other languages always have one.
    Execute,
}

/// The program's verified module, with the built-in functions that it calls linked in.
pub fn translate(program: &Program, options: Options, format: Format) -> Result<Vec<u8>> {
    let is_expression = matches!(program.body, Body::Expression(_));
    ensure!(is_expression || !options.exit_code, "--exit-code is only for expressions");
    let context = context();
    let mut emitter = Emitter::new(&context, program)?;
    match &program.body {
        Body::Expression(expression) => emitter.expression_main(expression, options)?,
        Body::Block(block) => emitter.pl0_main(block)?,
        Body::Assignments(list) => emitter.assignments(list, options.purpose)?,
    }
    let module = emitter.finish()?;
    Ok(match format {
        Format::Text => module.print_to_string().to_bytes().to_vec(),
        Format::Bitcode => module.write_bitcode_to_memory().as_slice().to_vec(),
    })
}

fn context() -> Context {
    static OPTIONS: Once = Once::new();
    if let Some(option) = OPAQUE_POINTERS {
        let arguments = [c"espalier".as_ptr(), option.as_ptr()];
        // SAFETY: the count is right, and the strings are static.
        OPTIONS.call_once(|| unsafe {
            LLVMParseCommandLineOptions(2, arguments.as_ptr(), c"".as_ptr())
        });
    }
    Context::create()
}

impl Emitter<'_> {
    fn expression_main(&mut self, expression: &Expression, options: Options) -> Result<()> {
        self.start_function("main", self.context.i32_type().fn_type(&[], false));
        let mut result = self.expression(expression)?;
        if !options.exit_code {
            let format = self.string("format", "%d\n");
            self.call_builtin("printf", &[format.into(), result.into()])?;
            result = self.i32(0);
        }
        self.builder.build_return(Some(&result))?;
        Ok(())
    }
}
