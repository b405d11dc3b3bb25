//! What IR's text and the source call things.
//!
//! Asked to print one value, LLVM numbers its whole function, and to print an instruction it walks
//! the module's globals. Here a module and each function are numbered once.

use std::cell::{RefCell, RefMut};
use std::fmt;

use serde::Serialize;

use super::ffi::{self, Text};
use super::{BasicBlock, Function, Instruction, Type, Value};

/// The numbers of a module's unnamed globals, kept from one function to the next.
#[derive(Default)]
pub struct Numbering(RefCell<Option<Printer>>);

/// Spells the values of one function. Each call takes time in proportion to its result.
pub struct Names<'f>(RefMut<'f, Printer>);

struct Printer {
    raw: *mut ffi::Printer,
    /// Only ever compared, as they may be gone.
    module: ffi::LLVMModuleRef,
    function: ffi::LLVMValueRef,
}

/// A place in the source.
#[derive(Clone, Debug, Serialize)]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl Numbering {
    /// The names in `function`. Those of the last call must have been dropped.
    pub fn names<'f>(&'f self, function: &'f Function) -> Names<'f> {
        let (module, function) = (function.module(), function.raw());
        Names(RefMut::map(self.0.borrow_mut(), |kept| {
            // LLVM would not renumber the function that it saw last, which may have changed.
            kept.take_if(|printer| printer.module != module || printer.function == function);
            // SAFETY: the module is live.
            let create = || unsafe { ffi::espalier_printer_create(module) };
            let printer = kept.get_or_insert_with(|| Printer { raw: create(), module, function });
            printer.function = function;
            // SAFETY: the function is live, and of the printer's module.
            unsafe { ffi::espalier_printer_enter(printer.raw, function) };
            printer
        }))
    }
}

impl Names<'_> {
    /// As an operand, without its type: `%x`, `%7`, `@table`, `42`.
    pub fn value(&self, value: Value) -> String {
        // SAFETY: the handle is live, and the text is copied before the next call.
        unsafe { ffi::espalier_print_operand(self.0.raw, value.raw()) }.to_text().into_owned()
    }

    pub fn function(&self, function: &Function) -> String {
        self.value(Value::new(function.raw()))
    }

    pub fn block(&self, block: BasicBlock) -> String {
        // SAFETY: the handle is live.
        self.value(Value::new(unsafe { ffi::LLVMBasicBlockAsValue(block.raw()) }))
    }

    pub fn ty(&self, ty: Type) -> String {
        // SAFETY: the handle is live, and the text is copied before the next call.
        unsafe { ffi::espalier_print_type(self.0.raw, ty.raw()) }.to_text().into_owned()
    }
}

impl Drop for Printer {
    fn drop(&mut self) {
        // SAFETY: this is its only owner, and destroying it does not touch the module.
        unsafe { ffi::espalier_printer_destroy(self.raw) }
    }
}

impl Instruction<'_> {
    /// Such as `add` or `getelementptr`.
    pub fn opcode_name(self) -> &'static str {
        // SAFETY: the handle is a live instruction.
        let name = unsafe { ffi::espalier_opcode_name(self.raw()) };
        str::from_utf8(name.bytes()).expect("opcodes are ASCII")
    }

    /// Where it comes from, if debug information says.
    pub fn source_location(self) -> Option<Location> {
        let (raw, mut length) = (self.raw(), 0);
        // SAFETY: the handle is a live instruction, and the name is copied at once.
        unsafe {
            let line = Some(ffi::LLVMGetDebugLocLine(raw)).filter(|&line| line > 0)?;
            let start = ffi::LLVMGetDebugLocFilename(raw, &mut length);
            let file = Text::from_raw(start, length as usize).to_text().into_owned();
            Some(Location { file, line, column: ffi::LLVMGetDebugLocColumn(raw) })
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for character in self.file.chars() {
            match character.is_control() {
                true => write!(formatter, "{}", character.escape_default())?,
                false => write!(formatter, "{character}")?,
            }
        }
        write!(formatter, ":{}:{}", self.line, self.column)
    }
}
