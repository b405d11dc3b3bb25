//! The faults of LLVM's that make a kernel go wrong without the plugin. Nothing else is excused.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use crate::build::Build;

const SIGFPE: i32 = 8;

/// At most one kernel in this many may be excused, besides the first.
pub const RARITY: usize = 200;

/// The fault that explains why `function` is wrong in `plain`, a build without the plugin, where it
/// may also `crash`.
pub fn explain(plain: &Build, function: &str, crash: Option<ExitStatus>) -> Option<&'static str> {
    let (recipe, ir) = (plain.recipe, plain.function(function));
    let has = |text| ir.contains(text);
    if let Some(status) = crash {
        // To count a later exit's iterations, it divides by a step that an earlier exit guards.
        let divides = status.signal() == Some(SIGFPE) && has("@llvm.ctlz.") && has(" = udiv ");
        return divides.then_some("LLVM's division ahead of an exit");
    }
    // The back end loses half of each sum if SVE's vectors are wider than NEON's.
    if recipe.host.major == 22
        && recipe.target.has_scalable_vectors()
        && has("@llvm.vector.partial.reduce.add.v2i64.v16i64(")
    {
        return Some("LLVM 22's sums of bytes under SVE");
    }
    // It takes what `restrict` says of one inlined call to hold between iterations too.
    if recipe.host.major == 14 && has("@llvm.experimental.noalias.scope.decl(") && has("= load <") {
        return Some("LLVM 14's vectoriser with inlined restrict");
    }
    // The back end takes stores of different types to be apart. Only a kernel that stores both an
    // integer and a float to the same bytes has this conversion.
    if recipe.target.is_arm() && has(" = uitofp ") {
        return Some("LLVM's swap of two stores of different types");
    }
    None
}
