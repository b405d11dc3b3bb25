//! Chooses the format that blocks compute a float system in.

use crate::plan::algebras::system::System;
use crate::plan::{FloatKind, Type};

/// The type that blocks compute the system in: a wider one than the state's, with three exceptions.
pub fn format(system: &System) -> Type {
    let (ty, precise) = (system.algebra.ty, system.algebra.precise());
    let has_no_vectors = precise.float_kind() == Some(FloatKind::X87);
    // Converting would more than double the work of an average of one input.
    let is_average = !system.is_identity && matches!(&system.inputs[..], [row] if row.len() == 1);
    // If only the last state is used, the original's code computes that.
    if has_no_vectors || is_average || !system.mode.uses_every_state() { ty } else { precise }
}
