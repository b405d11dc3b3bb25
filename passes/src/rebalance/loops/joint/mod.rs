//! Has a nest planned, and overlaps its iterations if that gains.
//!
//! ```text
//! if the nest seems large enough:              f.espalier:
//!     while (lanes = f.espalier(done)) > 0:        decline unless the lanes are independent
//!         for each lane:                           run their inner loops as one
//!             the serial copy of an iteration      leave their results in the buffer
//! the original, from where that stopped
//! ```
//!
//! The serial copy stays in the caller, so it may call and leave as the original does.

mod install;
mod serial;
mod write;

use super::dispatch::{self, Wider};
use super::planner::Planner;
use crate::ir::{Instruction, Opcode, Remark};
use crate::plan::choice::admission::LARGEST_BODY;
use crate::plan::choice::nests::{self, Choice, Setting};
use crate::plan::problem::trace::Ending;
use crate::plan::strategies::joint::assemble::Candidate;
use crate::plan::{Fault, Refusal, Type, check};
use crate::read::nest::Nest;
use crate::read::trace::{self, Sources};
use crate::rebalance::loops::screen;
use crate::rebalance::round::DONE;
use crate::rebalance::{remarks, selects};

/// A plan, with the IR that it is about.
struct Plan<'f> {
    candidate: Candidate,
    sources: Sources<'f>,
    choice: Choice,
}

/// Returns its remarks, and how many operations it added. The function changes only if it succeeds.
pub fn overlap<'f>(
    planner: &Planner<'_, 'f>,
    nest: &Nest<'f>,
) -> Result<(Vec<Remark>, usize), Refusal> {
    let function = planner.function;
    let carries = |l| screen::may_carry(&nest.region(l).read(function).graph);
    let is_small = nest.instructions().nth(LARGEST_BODY).is_none()
        && nest.loops().all(|l| l.option(DONE).is_none());
    let children = if is_small { nest.children(nest.l) } else { Vec::new() };
    // The trace ends with a loop that has a chain, and takes in as many as it can.
    let has_chain = |count: &usize| {
        [children[count - 1]].into_iter().chain(nest.children(children[count - 1])).any(carries)
    };
    let counts = Vec::from_iter((1..=children.len()).rev().filter(has_chain));
    if counts.is_empty() {
        return Err(Refusal::NothingToSay);
    }
    admit(planner, nest)?;
    let retry = |last: Result<_, _>, count| last.or_else(|_| plan(planner, nest, count));
    let plan = counts.into_iter().fold(Err(Refusal::NothingToSay), retry)?;
    let said = remarks::about_nest(&plan.choice);
    let size = plan.choice.size + nest.instructions().count();
    install::install(planner, nest, plan);
    Ok((said, size))
}

fn admit<'f>(planner: &Planner<'_, 'f>, nest: &Nest<'f>) -> Result<(), Refusal> {
    let function = planner.function;
    planner.permit(nest)?;
    let is_plain = |it: Instruction| {
        let ends_well = it != it.block().terminator()
            || matches!(it.opcode(), Opcode::LLVMBr | Opcode::LLVMSwitch);
        ends_well && it.may_duplicate() && it.opcode() != Opcode::LLVMAlloca
    };
    // Guards compute with 64-bit addresses, and strict code may look at its floats' exceptions.
    let hardware = planner.hardware();
    if hardware.word_bits < Type::INDEX.bits() || !function.has_wide_pointers() {
        Err(Refusal::Emulated)
    } else if function.has_attribute("strictfp")
        || function.is_sampled()
        || function.has_garbage_collector()
        || !nest.instructions().all(is_plain)
    {
        Err(Refusal::CannotCopy)
    } else if !planner.depths.allow(nest.instructions()) {
        Err(Refusal::TooLarge)
    } else {
        Ok(())
    }
}

/// Plans the trace through the first `count` inner loops.
fn plan<'f>(planner: &Planner<'_, 'f>, nest: &Nest<'f>, count: usize) -> Result<Plan<'f>, Refusal> {
    let function = planner.function;
    let (trace, sources) = trace::read(function, nest, count)?;
    let candidate = Candidate::new(trace)?;
    if planner.is_cold(nest) {
        return Err(Refusal::Cold);
    }
    let trace = &candidate.trace;
    // With no loop left in it, the serial copy becomes a short innermost loop.
    if trace.ending == Ending::Complete && nest.inner.len() == sources.loops.len() {
        let kept = sources.serial(nest);
        selects::check(function, || kept.iter().copied())?;
    }
    let in_lanes = || sources.loops.iter().flat_map(|it| nest.region(it.l).instructions());

    let types = || sources.inputs(trace).into_iter().map(|id| trace.graph()[id].ty);
    let wider =
        (dispatch::suits(types()) && planner.may_call(types())).then(|| planner.wider()).flatten();
    let lowering = wider.map(Wider::target);
    let choice = nests::choose(
        &candidate,
        Setting {
            machine: planner.machine,
            wider: wider.zip(lowering.as_ref()).map(|(it, lowering)| it.machine(lowering)),
            may_vectorize: planner.round.permissions.vectors
                && !trace.graph().nodes().any(|it| it.1.ty.is_vector())
                && !nest.instructions().any(|it| it.has_metadata("nontemporal")),
            may_use_scalars: selects::check(function, in_lanes).is_ok(),
            budget: planner.budget.saturating_sub(nest.instructions().count()),
        },
    )?;
    outruns_others(planner, nest, &candidate, &sources, &choice)?;
    check::joint(&candidate, &choice.joint, &choice.requests).map_err(|fault| match fault {
        Fault::NeverRuns => Refusal::Dependent,
        fault => Refusal::FailedCheck(fault),
    })?;
    Ok(Plan { candidate, sources, choice })
}

/// An inner loop that may be regrouped can gain by itself, from blocks or from LLVM's vectoriser.
fn outruns_others<'f>(
    planner: &Planner<'_, 'f>,
    nest: &Nest<'f>,
    candidate: &Candidate,
    sources: &Sources<'f>,
    choice: &Choice,
) -> Result<(), Refusal> {
    for (place, joint) in sources.loops.iter().enumerate().filter(|it| it.1.l.is_innermost()) {
        let own = nest.region(joint.l).clone();
        match planner.plan_original(&Nest { l: joint.l, own, inner: Vec::new() }) {
            Ok((_, rival)) if !choice.beats(rival.after[0]) => {
                return Err(Refusal::NothingToSay);
            }
            Err(Refusal::LeftToVectorizer) if candidate.suits_vectorizer(place) => {
                return Err(Refusal::NothingToSay);
            }
            _ => {}
        }
    }
    Ok(())
}
