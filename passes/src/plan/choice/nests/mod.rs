//! Whether a nest's iterations should run side by side, and in which layouts.

mod admission;
mod profit;

use log::debug;

use self::profit::{Baseline, Offer};
use super::situation::Processor;
use crate::plan::operations::routine::Routine;
use crate::plan::problem::trace::{Trace, Variation};
use crate::plan::strategies::joint::assemble::{Candidate, Joint};
use crate::plan::strategies::joint::estimate::estimate;
use crate::plan::strategies::joint::request::Request;
use crate::plan::strategies::layout::Layout;
use crate::plan::{Machine, Op, Refusal};

const MOST_LANES: u32 = 64;
const WIDEST: u32 = 16;
const PARTS: [u32; 6] = [1, 2, 3, 4, 6, 8];
/// The most bytes that the buffer may take from the stack.
const LARGEST_BUFFER: i64 = 2048;

pub struct Choice {
    pub joint: Joint,
    pub gate: Routine,
    pub requests: Vec<Request>,
    pub processor: Processor,
    /// The cycles of an inner iteration in one lane: of the original, and of each layout.
    pub before: f64,
    pub after: Vec<f64>,
    pub size: usize,
}

/// What a choice depends on besides the nest.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub machine: Machine<'a>,
    /// A processor that the routine may be built for, to be looked for at run time.
    pub wider: Option<Machine<'a>>,
    pub may_vectorize: bool,
    pub may_use_scalars: bool,
    /// How many operations may be added.
    pub budget: usize,
}

pub fn choose(candidate: &Candidate, setting: Setting) -> Result<Choice, Refusal> {
    let alone = admission::admit(candidate, setting.machine)?;
    let baseline = Baseline::new(candidate, &alone, setting.machine)?;
    let (offers, refusal) = offers(candidate, setting, &baseline);
    let main = baseline.best(&offers).ok_or(if offers.is_empty() {
        refusal
    } else {
        Refusal::TooShort
    })?;
    let fits = |it: &&Offer| {
        it.processor == main.processor && it.estimate.size + main.estimate.size <= setting.budget
    };
    let chosen = Vec::from_iter(
        [main].into_iter().chain(baseline.best_for_few(main, offers.iter().filter(fits))),
    );

    let requests = Vec::from_iter(chosen.iter().map(|it| it.request.clone()));
    Ok(Choice {
        joint: candidate.assemble(&requests)?,
        gate: candidate.gate(&baseline.worth_a_call(&chosen), baseline.far_trips()),
        requests,
        processor: main.processor,
        before: baseline.each,
        after: chosen
            .iter()
            .map(|it| it.estimate.each / f64::from(it.request.layout.iterations))
            .collect(),
        size: chosen.iter().map(|it| it.estimate.size).sum(),
    })
}

impl Choice {
    /// Whether it gains on an inner loop that would take `rival` cycles an iteration by other means.
    pub fn beats(&self, rival: f64) -> bool {
        self.after[0] < rival
    }
}

/// The layouts that gain on long loops, and the most telling reason against the others.
fn offers(candidate: &Candidate, setting: Setting, baseline: &Baseline) -> (Vec<Offer>, Refusal) {
    let (mut offers, mut refusal) = (Vec::new(), Refusal::ThroughputBound);
    let own = (setting.machine, Processor::Own);
    let machines = [own].into_iter().chain(setting.wider.map(|it| (it, Processor::Dispatched)));
    let machines = Vec::from_iter(
        machines.map(|(it, processor)| (it, processor, widest(&candidate.trace, it))),
    );
    let most_lanes =
        candidate.facts.most_lanes.map_or(MOST_LANES, |it| it.min(MOST_LANES.into()) as u32);
    let widest = machines[machines.len() - 1].2;
    for width in widths(widest, setting) {
        let layouts =
            PARTS.map(|parts| Layout { iterations: width * parts, width, ..Layout::SERIAL });
        for layout in layouts
            .into_iter()
            .filter(|it| (2..=most_lanes).contains(&it.iterations) && baseline.can_use(*it))
        {
            let joint = candidate.assemble(&[Request::any(layout)]);
            let mut may_gain_more = false;
            for &(machine, processor, _) in machines.iter().filter(|it| width <= it.2) {
                let offer = joint.as_ref().map_err(|why| *why).and_then(|joint| {
                    admission::check_survey(&candidate.trace, joint, machine)?;
                    let estimate = estimate(&joint.routine, machine)?;
                    debug!("{processor:?} {layout:?}: {:.2} -> {estimate:?}", baseline.each);
                    let fits =
                        estimate.size <= setting.budget && joint.buffer.size <= LARGEST_BUFFER;
                    fits.then_some(()).ok_or(Refusal::TooLarge)?;
                    // More full vectors also share what a group does once.
                    may_gain_more |= estimate.has_idle_units || width == widest;
                    baseline.offer(layout, estimate, processor)
                });
                match offer {
                    Ok(offer) => offers.push(offer),
                    Err(why)
                        if refusal == Refusal::ThroughputBound && why != Refusal::Registers =>
                    {
                        refusal = why
                    }
                    Err(_) => {}
                }
            }
            if !may_gain_more {
                break;
            }
        }
    }
    (offers, refusal)
}

/// Full vectors and half ones, and then pairs and scalars for when there are few lanes.
fn widths(widest: u32, setting: Setting) -> Vec<u32> {
    let is_allowed =
        |width: u32| if width > 1 { setting.may_vectorize } else { setting.may_use_scalars };
    let mut widths = vec![1, 2, widest / 2, widest];
    widths.retain(|&it| (1..=widest).contains(&it) && is_allowed(it));
    widths.sort();
    widths.dedup();
    widths
}

/// How many lanes of the widest state, or of what leads to it, fill a register.
fn widest(trace: &Trace, machine: Machine) -> u32 {
    let phis = trace.joint_loops().into_iter().flat_map(|it| trace.loops[it].phis.clone());
    let is_data = |id: &_| trace.variation(*id).contains(Variation::LANES | Variation::DATA);
    let data = trace.cone(phis).into_iter().filter(is_data).map(|it| &trace.graph()[it]);
    let bits = data.filter(|it| it.op != Op::Offset).map(|it| it.ty.bits()).fold(8, u32::max);
    (machine.hardware.map_or(0, |it| it.vector_bits) / bits.next_power_of_two()).clamp(1, WIDEST)
}
