//! The two reasons to leave a whole function alone: its source says so, or the linker is to come.

use either::Either;

use super::remarks;
use crate::ir::{Function, Remark};
use crate::pass::{FunctionPass, Point};

/// As in `__attribute__((annotate("espalier-off")))`, or as a function attribute in IR.
const OFF: &str = "espalier-off";
/// Rust has no annotations, but it has `link_section`.
const OFF_SECTION: &str = ".text.espalier_off";

pub fn is_switched_off(function: &Function, point: Option<Point>) -> bool {
    let is_off = function.has_annotation(OFF)
        || function.attribute(OFF) == "true"
        || function.is_in_section(OFF_SECTION);
    if is_off && point != Some(Point::BeforeVectorizers) {
        explain(function, Remark::missed("SwitchedOff").text(format!("function annotated {OFF}")));
    }
    is_off
}

/// Takes the place of the pass's last run ahead of link-time optimisation, which would flatten the
/// trees again, and which what protects them would hinder.
pub struct LeftToLinker;

impl FunctionPass for LeftToLinker {
    fn run(&self, function: &mut Function) {
        if !is_switched_off(function, Some(Point::Last)) {
            let advice = "left to the linker, which needs the plugin too: \
                          -fuse-ld=lld -Wl,--load-pass-plugin=libpasses.so";
            explain(function, Remark::missed("LeftToLinker").text(advice));
        }
    }
}

fn explain(function: &Function, remark: Remark) {
    if let Some(end) = function.blocks().next().and_then(|entry| entry.instructions().last()) {
        remarks::emit(function, Either::Left(end), || remark);
    }
}
