//! Has one loop read, planned and checked, by the cheapest tests first.

use std::cell::OnceCell;

use super::dispatch::{self, Wider};
use super::screen;
use super::signature::Signature;
use crate::ir::{Architecture, Function, Reach, Value};
use crate::plan::choice::admission::admit;
use crate::plan::choice::choose::{Choice, SMALLEST_GROWTH, choose};
use crate::plan::choice::profit;
use crate::plan::choice::situation::{Situation, Subject};
use crate::plan::problem::Problem;
use crate::plan::{Hardware, Lanes, Machine, Refusal, Type, check};
use crate::read::classify;
use crate::read::depth::Depths;
use crate::read::nest::Nest;
use crate::read::problem::{ProblemReader, Reading};
use crate::read::simple_loop::SimpleLoop;
use crate::rebalance::round::{Round, is_for_size};
use crate::rebalance::{pragmas, remarks, selects};

/// With one of these features, a call may have no registers for floats and vectors.
const WITHOUT_FLOATS: [&str; 5] = ["-sse", "-sse2", "-x87", "-fp-armv8", "-neon"];

/// It holds only until the function changes.
pub struct Planner<'a, 'f> {
    pub function: &'f Function,
    pub round: Round<'a>,
    pub machine: Machine<'a>,
    /// How many operations may still be added.
    pub budget: usize,
    pub depths: Depths<'f>,
    wider: OnceCell<Option<Wider>>,
}

impl<'a, 'f> Planner<'a, 'f> {
    pub fn new(
        function: &'f Function,
        round: Round<'a>,
        machine: Machine<'a>,
        budget: usize,
    ) -> Self {
        let (depths, wider) = (Depths::new(function), OnceCell::new());
        Self { function, round, machine, budget, depths, wider }
    }

    pub fn hardware(&self) -> &Hardware {
        self.machine.hardware.expect("loops are planned for a processor")
    }

    /// The plan for the loop as it is written.
    pub fn plan_original(&self, nest: &Nest<'f>) -> Result<(Reading<'f>, Choice), Refusal> {
        let (function, region) = (self.function, &nest.own);
        // Most loops end here, before the cost of reading them.
        let is_last = self.round.downstream(function).back_end;
        if !nest.inner.is_empty() || is_last && !screen::has_slow_phi(nest.l.header()) {
            return Err(Refusal::NothingToSay);
        }
        // A remark should give the more telling reasons below.
        let simple = SimpleLoop::new(region);
        if !remarks::are_wanted(function) {
            simple?;
        }
        let code = region.read(function);
        if !screen::may_carry(&code.graph) {
            return Err(Refusal::NothingToSay);
        }
        self.permit(nest)?;
        let simple = simple?;
        let reader = ProblemReader::new(function, simple, self.machine, &self.depths, code)?;
        let mut reading = reader.read_to_end(simple);
        let choice =
            self.plan(nest, simple, &mut reading.problem, Subject::Original, self.budget)?;
        Ok((reading, choice))
    }

    /// Plans `problem`, which was read from `simple`: the loop of `nest`, or a version of it.
    pub fn plan(
        &self,
        nest: &Nest<'f>,
        simple: SimpleLoop,
        problem: &mut Problem,
        subject: Subject,
        budget: usize,
    ) -> Result<Choice, Refusal> {
        problem.may_vectorize &= self.round.permissions.vectors;
        let downstream = self.round.downstream(self.function);
        let situation = Situation { machine: self.machine, downstream, subject, budget };
        let admitted = admit(problem, situation)?;
        if self.is_cold(nest) {
            return Err(Refusal::Cold);
        }
        selects::check(self.function, || simple.region.instructions())?;
        let wider = (admitted.linear.is_ok()
            && dispatch::suits(Signature::new(nest).types())
            && self.may_outline(nest))
        .then(|| self.wider())
        .flatten();
        let lowering = wider.map(Wider::target);
        let wider = wider.zip(lowering.as_ref());
        let wider = wider.map(|(it, lowering)| it.machine(lowering));
        let choice = choose(problem, admitted, situation, wider)?;
        check::fast_path(problem, &choice.path, choice.warm_up).map_err(Refusal::FailedCheck)?;
        Ok(choice)
    }

    /// Refuses a loop that the user's flags or pragmas keep as it is.
    pub fn permit(&self, nest: &Nest) -> Result<(), Refusal> {
        let is_forbidden = |l| pragmas::forbids_blocks(l) || pragmas::awaits_llvm(l);
        if is_for_size(self.function) {
            Err(Refusal::OptimizedForSize)
        } else if !self.round.permissions.unrolling || nest.loops().any(is_forbidden) {
            Err(Refusal::Pragma)
        } else if self.budget < SMALLEST_GROWTH {
            Err(Refusal::TooLarge)
        } else {
            Ok(())
        }
    }

    pub fn is_cold(&self, nest: &Nest) -> bool {
        let (function, header) = (self.function, nest.l.header());
        let frequencies = function.dominators(header).map(|block| function.frequency(block));
        function.has_attribute("cold")
            || function.is_cold_in_profile(header)
            || profit::is_rare(frequencies)
    }

    /// Whether the fast path can stay a function of its own.
    pub fn may_outline(&self, nest: &Nest) -> bool {
        let is_scalable = |it: Value| matches!(it.ty().describe().lanes, Lanes::Scalable(_));
        let is_portable =
            |it| classify::is_portable(self.function, it) && !it.operands().any(is_scalable);
        self.may_call(Signature::new(nest).types()) && nest.instructions().all(is_portable)
    }

    /// Whether a helper can be added, and be passed values of these types.
    pub fn may_call(&self, mut types: impl Iterator<Item = Type>) -> bool {
        let function = self.function;
        let features = function.attribute("target-features");
        // Calls on other targets, and in streaming mode, have rules that a copy could break.
        let has_plain_calls = function.is_x86_64()
            || function.architecture() == Architecture::AArch64 && !features.contains("+sme");
        let passes_floats = !features.split(',').any(|it| WITHOUT_FLOATS.contains(&it));
        // A sampling profiler would count a function that the next build does not have yet.
        function.reach() == Reach::Module
            && has_plain_calls
            && (passes_floats || types.all(Type::is_word))
            && !(function.has_funclets()
                || function.has_garbage_collector()
                || function.is_sampled())
    }

    /// The processor that fast paths may be dispatched to.
    pub fn wider(&self) -> Option<&Wider> {
        self.wider.get_or_init(|| Wider::new(self.function, self.round.processors?)).as_ref()
    }
}
