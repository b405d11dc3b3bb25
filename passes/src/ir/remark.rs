//! Optimisation remarks: what `-Rpass` prints and `-fsave-optimization-record` keeps.

use std::ffi::CStr;
use std::fmt::Display;

use either::Either;

use super::ffi::{self, Text};
use super::{Function, Instruction, Loop};

pub struct Remark {
    name: &'static str,
    passed: bool,
    parts: Vec<(&'static str, String)>,
}

impl Remark {
    /// A remark about a change.
    pub fn passed(name: &'static str) -> Self {
        Self { name, passed: true, parts: Vec::new() }
    }

    /// A remark about a change that was not made.
    pub fn missed(name: &'static str) -> Self {
        Self { name, passed: false, parts: Vec::new() }
    }

    pub fn text(self, text: impl Display) -> Self {
        self.value("", text)
    }

    /// Adds text that a record also keeps under `key`.
    pub fn value(mut self, key: &'static str, value: impl Display) -> Self {
        self.parts.push((key, value.to_string()));
        self
    }

    pub fn message(&self) -> String {
        self.parts.iter().map(|(_, text)| text.as_str()).collect()
    }
}

impl Function {
    /// Whether anyone is listening to this pass's remarks.
    pub fn wants_remarks(&self, pass: &'static CStr) -> bool {
        // SAFETY: the function is live.
        unsafe { ffi::espalier_wants_remarks(self.raw(), pass.as_ptr()) }
    }

    pub fn emit(&self, pass: &'static CStr, at: Either<Instruction, Loop>, remark: &Remark) {
        let (location, block) =
            at.either(|it| (it.location(), it.block()), |it| (it.location(), it.header()));
        let parts = remark.parts.iter();
        let parts: Vec<_> = parts
            .map(|(key, value)| ffi::RemarkPart { key: Text::new(key), value: Text::new(value) })
            .collect();
        // SAFETY: the handles are live, and the text outlives the call.
        unsafe {
            ffi::espalier_remark(
                self.analyses(),
                pass.as_ptr(),
                remark.passed,
                Text::new(remark.name),
                location,
                block.raw(),
                parts.as_ptr(),
                parts.len(),
            );
        }
    }
}
