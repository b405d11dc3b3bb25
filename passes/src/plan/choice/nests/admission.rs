//! Refuses a nest or a layout that would not keep a promise, however fast it is.

use crate::plan::operations::routine::Routine;
use crate::plan::problem::trace::Trace;
use crate::plan::strategies::joint::assemble::{Candidate, Joint};
use crate::plan::strategies::joint::request::Request;
use crate::plan::strategies::joint::sums::{loose_sums, sums};
use crate::plan::strategies::layout::Layout;
use crate::plan::{Flags, FloatKind, Id, Machine, Node, Op, Operator, Refusal, Type};

/// Returns the routine for a single lane, which stands for the original.
pub fn admit(candidate: &Candidate, machine: Machine) -> Result<Routine, Refusal> {
    let hardware = machine.hardware.expect("a nest needs a processor to plan for");
    for (_, node) in candidate.trace.graph().nodes().filter(|it| it.1.ty.is_float()) {
        // Another format may be computed with more precision in one place than in another.
        let is_plain = matches!(node.ty.float_kind(), Some(FloatKind::Single | FloatKind::Double));
        if machine.emulates(node.ty) || !is_plain {
            return Err(Refusal::Emulated);
        } else if hardware.has_inexact_vectors {
            return Err(Refusal::InexactVectors);
        }
    }
    let alone = candidate.assemble(&[Request::any(Layout::SERIAL)])?.routine;
    // Under fast-math LLVM groups each chain as suits the code around it. The lanes keep up with that
    // only in plain sums, and feedback would magnify any other difference.
    let trace = &candidate.trace;
    for place in trace.joint_loops() {
        let (inner, loose) = (&trace.loops[place], loose_sums(trace, place));
        let is_loose = |id: Id| {
            trace.graph()[id].ty.is_float() && trace.graph()[id].flags.contains(Flags::REASSOC)
        };
        let is_regrouped = |phi: &Id| {
            let on_chain = |id: &Id| trace.cone([*id]).contains(phi) && is_loose(*id);
            !loose.contains(phi) && trace.cone([*phi]).iter().any(on_chain)
        };
        if inner.phis.iter().any(is_regrouped) {
            return Err(Refusal::Regrouped);
        }
        let graph = trace.graph();
        let is_fused =
            |phi: &Id| graph[graph.feeds[phi].from].op == Op::MulAdd && !loose.contains(phi);
        if hardware.vectorizes_strict_sums && sums(trace, place).iter().any(is_fused) {
            return Err(Refusal::Unfused);
        }
    }
    Ok(alone)
}

/// The survey is a short loop, in which a back end may make a branch of a choice among data.
pub fn check_survey(trace: &Trace, joint: &Joint, machine: Machine) -> Result<(), Refusal> {
    let may_branch = |id: &Id| {
        let node = &trace.graph()[*id];
        // Whatever is true of a minimum is true of the selects that it becomes.
        let is_choice =
            matches!(node.op, Op::Select | Op::Saturate { .. }) && node.ty != Type::BOOL;
        let minimum = Node::new(Op::Join(Operator::UMin), node.ty, &[]);
        node.origin.is_some()
            && trace.differs_by_lane(*id)
            && machine.may_branch_for(if is_choice { &minimum } else { node })
    };
    let computed = trace.cone(joint.held.iter().chain(&trace.carried).copied());
    if computed.iter().any(may_branch) { Err(Refusal::MayBranch) } else { Ok(()) }
}
