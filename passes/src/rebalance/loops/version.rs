//! Builds one fast path, in a helper of its own.

use super::copy::{Constant, copy};
use super::odds::Odds;
use super::planner::Planner;
use super::signature::Signature;
use super::write::Writer;
use super::{dispatch, hold};
use crate::ir::{Builder, Cleanup, Helper, Opcode, Remark};
use crate::plan::choice::choose::Choice;
use crate::plan::choice::situation::{Processor, Subject};
use crate::plan::{Refusal, Type};
use crate::read::depth::Depths;
use crate::read::nest::{LEVELS_OF_LOOP, Nest, nests};
use crate::read::problem::{ProblemReader, Reading};
use crate::read::region::Values;
use crate::read::simple_loop::SimpleLoop;
use crate::rebalance::remarks;

/// What makes a simple loop of one whose order has become a constant.
const SIMPLIFY: [Cleanup; 5] = [
    Cleanup::InstSimplify,
    Cleanup::SimplifyCfg,
    Cleanup::FullUnroll,
    Cleanup::InstSimplify,
    Cleanup::SimplifyCfg,
];

pub struct Version {
    pub helper: Helper,
    /// The value that the roots must have for it, if any.
    pub constant: Option<i64>,
    pub processor: Processor,
    pub warm_up: u32,
    pub least_trips: u32,
    /// The cycles of an iteration, and the operations added.
    pub cycles: f64,
    pub size: usize,
    pub remarks: Vec<Remark>,
}

/// The loop that versions are made of.
#[derive(Clone, Copy)]
pub struct Source<'a, 'f> {
    pub planner: &'a Planner<'a, 'f>,
    pub nest: &'a Nest<'f>,
    pub signature: &'a Signature<'f>,
    /// Whether anything tells its trip count before it starts.
    pub is_counted: bool,
}

impl<'f> Source<'_, 'f> {
    /// Carries out a plan for the loop as it is written. The signature has all of its inputs.
    pub fn plain(self, Reading { problem, values, .. }: Reading<'f>, choice: Choice) -> Version {
        let Self { planner, nest, signature, .. } = self;
        let helper = signature.helper(planner.function);
        let copies = copy(&helper, planner.function, nest, signature, None);
        let values = values.map(|value| copies.of(value));
        let copied = nests(&helper, LEVELS_OF_LOOP).remove(0);
        let simple = SimpleLoop::new(&copied.own).expect("it is as simple as the original");
        let reading = Reading { problem, values, expressions: Vec::new() };
        self.write(&helper, simple, reading, &choice, choice.warm_up);
        finish(helper, choice, None, None)
    }

    /// Plans a copy that holds what steers it, and perhaps takes some values to be a `constant`.
    pub fn assuming(
        self,
        constant: Option<Constant<'_, 'f>>,
        assumed: &str,
        budget: usize,
    ) -> Result<Version, Refusal> {
        let Self { planner, nest, signature, is_counted } = self;
        let mut helper = signature.helper(planner.function);
        copy(&helper, planner.function, nest, signature, constant);
        constant.iter().flat_map(|_| SIMPLIFY).for_each(|pass| helper.clean_up(pass));

        let [copied] = &nests(&helper, LEVELS_OF_LOOP)[..] else { return Err(Refusal::Branches) };
        let simple = SimpleLoop::new(&copied.own)?;
        // If only an inner loop is left, the outer one's stores would come ahead of the guards.
        let stores = || helper.instructions().filter(|it| it.opcode() == Opcode::LLVMStore);
        if !stores().all(|store| helper.dominates(simple.l.header(), store.block())) {
            return Err(Refusal::Branches);
        }
        let held = hold::hold(&helper, simple);
        let (code, depths) = (copied.own.read(&helper), Depths::new(&helper));
        let mut reading = ProblemReader::new(&helper, simple, planner.machine, &depths, code)?
            .read_to_end(simple);
        held.add_premises(&mut reading);
        let bound = planner.function.evolution().most_trips(nest.l);
        let problem = &mut reading.problem;
        problem.usual_trips = problem.usual_trips.into_iter().chain(bound).min();
        let subject = Subject::Version { original_is_counted: is_counted };
        let choice = planner.plan(nest, simple, problem, subject, budget)?;
        if constant.is_some() && choice.warm_up > 0 {
            // Such a copy starts from the first iteration.
            return Err(Refusal::EffectsBeforeExit);
        }
        // It counts from where it is called.
        self.write(&helper, simple, reading, &choice, 0);
        drop(depths);
        Ok(finish(helper, choice, constant.map(|it| it.value), Some(assumed)))
    }

    fn write<'g>(
        self,
        helper: &'g Helper,
        simple: SimpleLoop<'_, 'g>,
        reading: Reading<'g>,
        choice: &Choice,
        elapsed: u32,
    ) where
        Self: 'g,
    {
        let Reading { mut values, expressions, .. } = reading;
        let preheader = helper.isolate(simple.l);
        for (id, scev) in expressions {
            values.set(id, helper.evolution().expand(scev, preheader.terminator()));
        }
        let mut builder = Builder::before(helper, simple.latch.terminator());
        if choice.processor == Processor::Dispatched
            && let Some(wider) = self.planner.wider()
        {
            dispatch::widen(helper);
            builder.set_target(wider.target());
        }
        bind_starts(&builder, simple, &mut values, choice, elapsed);
        let is_sampled = self.planner.function.is_sampled();
        let writer = Writer { builder, path: &choice.path, rest: simple, values, is_sampled };
        writer.write(helper, Odds::new(self.planner.function.profiled_trips(self.nest.l)));
    }
}

/// Gives their values to the inputs that say where the fast path starts.
fn bind_starts<'g>(
    builder: &Builder<'g>,
    simple: SimpleLoop<'_, 'g>,
    values: &mut Values<'g>,
    choice: &Choice,
    elapsed: u32,
) {
    let preheader = simple.l.entering().expect("it has been isolated");
    for (phi, &start) in simple.l.header().phis().zip(&choice.path.starts) {
        if values.try_get(start).is_none() {
            values.set(start, phi.incoming_from(preheader).expect("it is the preheader"));
        }
    }
    let count = builder.int(Type::INDEX, elapsed.into());
    choice.path.elapsed.inspect(|&id| values.set(id, count));
}

fn finish(
    mut helper: Helper,
    choice: Choice,
    constant: Option<i64>,
    assumed: Option<&str>,
) -> Version {
    helper.clean_up(Cleanup::UnreachableBlocks);
    let Choice { processor, warm_up, least_trips, .. } = choice;
    let remarks = remarks::about_fast_path(&choice, assumed);
    let size = choice.path.size();
    Version {
        helper,
        constant,
        processor,
        warm_up,
        least_trips,
        cycles: choice.after[0],
        size,
        remarks,
    }
}
