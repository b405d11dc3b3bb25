//! Builds all the fast paths of one loop: for the loop as it is written, or under assumptions that
//! change how it reads.

use log::debug;

use super::copy::Constant;
use super::planner::Planner;
use super::signature::Signature;
use super::version::{Source, Version};
use crate::ir::{Instruction, Opcode, Value};
use crate::plan::Refusal;
use crate::plan::choice::admission::LARGEST_BODY;
use crate::plan::choice::versions::{self, LARGEST_TOTAL, Quantity};
use crate::read::classify;
use crate::read::length::{Length, length};
use crate::read::nest::Nest;
use crate::read::quantity::{Hidden, hidden};
use crate::read::simple_loop::SimpleLoop;
use crate::read::steering::steering;

/// The versions of a loop, of which the first that applies runs.
pub struct Versions<'f> {
    pub signature: Signature<'f>,
    /// The values that choose among them.
    pub roots: Vec<Value<'f>>,
    pub length: Option<Length<'f>>,
    pub versions: Vec<Version>,
}

/// The function changes only if this succeeds.
pub fn build<'f>(planner: &Planner<'_, 'f>, nest: &Nest<'f>) -> Result<Versions<'f>, Refusal> {
    let function = planner.function;
    let mut plain = planner.plan_original(nest);
    let outcome = plain.as_ref().map(|(_, choice)| choice).map_err(|refusal| *refusal);
    let may_assume = versions::may_help(outcome) && suits_versions(planner, nest);
    let hidden = may_assume.then(|| hidden(function, nest)).flatten();
    let hidden = hidden.filter(|it| it.quantity.may_help(outcome));
    let is_steered = || SimpleLoop::new(&nest.own).ok().and_then(steering).is_some();
    let is_steered = may_assume && outcome.is_err() && is_steered();
    if let Err(refusal) = outcome
        && (hidden.is_none() && !is_steered || planner.is_cold(nest))
    {
        return Err(refusal);
    }

    let length = length(function, nest, planner.hardware());
    let mut signature = Signature::new(nest);
    if let Ok((reading, _)) = &mut plain {
        let preheader = function.isolate(nest.l);
        for (id, scev) in reading.expressions.drain(..) {
            reading.values.set(id, function.evolution().expand(scev, preheader.terminator()));
            signature.add_input(reading.values.get(id));
        }
    }
    let hidden = hidden.filter(|_| length.is_some());
    if let Some((hidden, entering)) = hidden.as_ref().zip(nest.l.entering()) {
        signature.derive_from(&hidden.roots, nest.state_from(entering));
    }

    let source = Source { planner, nest, signature: &signature, is_counted: length.is_some() };
    let plain = plain.map(|(reading, choice)| source.plain(reading, choice));
    let mut versions = match &hidden {
        Some(hidden) => with_constants(source, hidden, plain.as_ref().ok())?,
        None => Vec::new(),
    };
    match plain {
        Ok(plain) => versions.push(plain),
        Err(_) if !versions.is_empty() => {}
        Err(refusal) if is_steered => {
            let assumed = "no store reaches its bounds and pointers";
            let version = source.assuming(None, assumed, planner.budget);
            versions.push(version.map_err(|it| if is_bug(it) { it } else { refusal })?);
        }
        Err(refusal) => return Err(refusal),
    }
    let roots = hidden.map(|it| it.roots).unwrap_or_default();
    Ok(Versions { signature, roots, length, versions })
}

/// Whether a copy of the loop could be simplified on its own, and is worth the time.
fn suits_versions<'f>(planner: &Planner<'_, 'f>, nest: &Nest<'f>) -> bool {
    let function = planner.function;
    let is_plain = |it: Instruction| {
        classify::is_portable(function, it) && it.opcode() != Opcode::LLVMIndirectBr
    };
    !planner.round.downstream(function).back_end
        && nest.instructions().nth(LARGEST_BODY).is_none()
        && nest.instructions().any(|it| it.opcode() == Opcode::LLVMStore)
        && nest.instructions().all(is_plain)
        && nest.l.entering().and(nest.l.latch()).is_some()
        && planner.permit(nest).is_ok()
        && planner.depths.allow(nest.instructions())
}

/// A version for each usual value that gains, over the `plain` one too. Fails only on a bug.
fn with_constants<'f>(
    source: Source<'_, 'f>,
    hidden: &Hidden<'f>,
    plain: Option<&Version>,
) -> Result<Vec<Version>, Refusal> {
    let Hidden { quantity, roots } = hidden;
    let budget = source.planner.budget.saturating_sub(plain.map_or(0, |it| it.size));
    let (mut budget, mut versions) = (budget.min(LARGEST_TOTAL), Vec::new());
    for &value in quantity.usual_values() {
        let name = match quantity {
            Quantity::Distance => "distance",
            Quantity::Stride => "stride",
            Quantity::Order => "order",
        };
        let assumed = format!("its {name} is {value}");
        let version = source.assuming(Some(Constant { roots, value }), &assumed, budget);
        match version.inspect_err(|why| debug!("no version if {assumed}: {why}")) {
            Ok(it) if plain.is_none_or(|plain| versions::beats(it.cycles, plain.cycles)) => {
                budget = budget.saturating_sub(it.size);
                versions.push(it);
            }
            Err(refusal) if is_bug(refusal) => return Err(refusal),
            _ if versions.is_empty() => break,
            _ => {}
        }
    }
    Ok(versions)
}

fn is_bug(refusal: Refusal) -> bool {
    matches!(refusal, Refusal::FailedCheck(_))
}
