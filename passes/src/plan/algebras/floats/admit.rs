//! Refuses the float systems that no block would keep accurate.

use super::format::format;
use crate::plan::algebras::system::System;
use crate::plan::algebras::systems::Systems;
use crate::plan::assumptions::template::{Order, Template};
use crate::plan::{Id, Op, Operator, Refusal};

/// `system` is one of `all` the loop's.
pub fn admit(system: &System, all: &Systems, template: &Template) -> Result<(), Refusal> {
    let (operator, ty, precise) =
        (system.algebra.operator, system.algebra.ty, system.algebra.precise());
    let graph = &template.program.graph;
    // On a constant input every partial product would be rounded the same way, and drift.
    if operator == Operator::Mul {
        return Err(Refusal::RunningProduct);
    }
    // The error of a power comes back in every block.
    if !system.is_identity && precise == ty {
        return Err(Refusal::NoWiderFloat);
    }
    if !system.is_identity && system.has_differences {
        return Err(Refusal::Differences);
    }
    // Where blocks decline at run time, the original runs. LLVM may regroup that otherwise than
    // without the plugin, if it has several operations to choose from and the state is fed back.
    let is_alone = all.linear.iter().filter(|it| it.algebra.rounds()).count() == 1;
    let often_declines = format(system) == ty && !system.is_identity;
    let is_computed = |phi: &&Id| graph[graph.feeds[phi].from].op != Op::Phi;
    let leaves_choices = match &system.inputs[..] {
        [terms] => terms.len() > 1,
        // LLVM pairs two computed variables in a vector or not, by the slightest change around them.
        _ => !is_alone || system.phis.iter().filter(is_computed).count() > 1,
    };
    if often_declines && leaves_choices || system.is_power() && !is_alone {
        return Err(Refusal::Feedback);
    }
    // Its states may go on to a recurrence that no guard has seen.
    if all.serial.is_some() && system.mode.uses_every_state() {
        return Err(Refusal::Feedback);
    }
    // A block may be given up only before it has done anything that cannot be taken back.
    if template.order == Order::LoadsFirst { Ok(()) } else { Err(Refusal::MayOverlap) }
}
