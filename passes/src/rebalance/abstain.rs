//! The reasons to leave a whole function alone.

use either::Either;

use super::{loops, remarks};
use crate::ir::{Architecture, Function, Remark};
use crate::pass::{FunctionPass, Point};

/// As in `__attribute__((annotate("espalier-off")))`, or as a function attribute in IR.
const OFF: &str = "espalier-off";
/// Rust has no annotations, but it has `link_section`.
const OFF_SECTION: &str = ".text.espalier_off";

/// These sanitizers follow each bit and each access as the source has them. `freeze` would hide
/// unwritten bits from the one, and wide accesses would hide races from the other.
const SANITIZERS: [(&str, &str); 2] =
    [("sanitize_memory", "MemorySanitizer"), ("sanitize_thread", "ThreadSanitizer")];

/// Whether the function's source, or a sanitizer, wants it as it is.
pub fn is_switched_off(function: &Function, point: Option<Point>) -> bool {
    let is_annotated = function.has_annotation(OFF)
        || function.attribute(OFF) == "true"
        || function.is_in_section(OFF_SECTION);
    let reason = match SANITIZERS.iter().find(|it| function.has_attribute(it.0)) {
        _ if is_annotated => format!("function annotated {OFF}"),
        Some((_, sanitizer)) => format!("function left as it is for {sanitizer}"),
        None => return false,
    };
    if matches!(point, None | Some(Point::Last)) {
        explain(function, Remark::missed("SwitchedOff").text(reason));
    }
    true
}

/// A GPU hides latency with threads. Its portable formats have no cost tables to say so.
pub fn is_for_gpu(function: &Function) -> bool {
    function.architecture() == Architecture::Gpu || function.target().registers().is_divergent
}

/// Takes the place of the pass's last run ahead of link-time optimisation, which would flatten the
/// trees again, and which what protects them would hinder.
pub struct LeftToLinker;

impl FunctionPass for LeftToLinker {
    fn run(&self, function: &mut Function) {
        loops::gate::open_all(function);
        if !function.is_helper() && !is_switched_off(function, Some(Point::Last)) {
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
