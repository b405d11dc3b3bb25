//! Asks a SAT solver for a schedule one cycle shorter, until it proves that there is none.
//!
//! A variable says that a task has started by a cycle. Offsets within a cycle need none: where a
//! chain of tasks is too slow for one cycle, its last task must start a cycle after its first.

use std::cell::Cell;
use std::ops::Range;

use batsat::{Callbacks, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::bound::Windows;
use super::network::Network;
use super::{Budget, Moment, Resource};

/// What the solver's work costs, in steps of the budget.
const STEPS_FOR_CLAUSE: usize = 40;
const STEPS_FOR_PROPAGATION: usize = 8;
/// With more idle turns than this to spare, counting them tells the solver little.
const MOST_SPARE: u64 = 48;
/// The solver pauses after this many decisions, to have its work counted.
const DECISIONS_BETWEEN_PAUSES: u32 = 4000;

/// Shortens `best` while `budget` lasts, and returns a lower bound.
pub fn improve(
    network: &Network,
    windows: &Windows,
    best: &mut Vec<Moment>,
    budget: &mut Budget,
) -> u32 {
    while network.length(best) > windows.lower_bound {
        let cycles = network.length(best) - 1;
        let formula = Formula::new(network, windows, cycles, budget);
        match formula.and_then(|formula| formula.solve(budget)) {
            Ok(Some(cycles)) => *best = network.earliest(|task, _| cycles[task]),
            Ok(None) => return cycles + 1,
            Err(Spent) => break,
        }
    }
    windows.lower_bound
}

/// The budget ran out.
struct Spent;

struct Formula {
    solver: Solver<Pause>,
    truth: Lit,
    /// For each task: its first possible cycle, and whether it has started by that one and each
    /// later one but its last.
    started: Vec<(u32, Vec<Lit>)>,
    clause: Vec<Lit>,
}

#[derive(Default)]
struct Pause(Cell<u32>);

impl Callbacks for Pause {
    fn stop(&self) -> bool {
        self.0.replace(self.0.get() + 1) >= DECISIONS_BETWEEN_PAUSES
    }
}

impl Formula {
    /// Says that there is a schedule of `cycles`, which is at least the lower bound.
    fn new(
        network: &Network,
        windows: &Windows,
        cycles: u32,
        budget: &mut Budget,
    ) -> Result<Self, Spent> {
        let choices = |task: usize| {
            let last = cycles.saturating_sub(network.profile(task).span + windows.tail(task));
            windows.heads[task].cycle..last
        };
        let clauses = (0..network.len()).map(|task| {
            let units = network.limit(task).map_or(0, |(_, units)| units as usize);
            let cycles = choices(task).len() + network.profile(task).hold as usize;
            cycles * (4 + network.after[task].len() + 4 * units)
        });
        let steps = clauses.sum::<usize>() * STEPS_FOR_CLAUSE + network.len() * network.size;
        budget.afford(steps).then_some(()).ok_or(Spent)?;

        let mut solver = Solver::new(SolverOpts::default(), Pause::default());
        let truth = Lit::new(solver.new_var_default(), true);
        let mut formula = Self { solver, truth, started: Vec::new(), clause: vec![truth] };
        formula.solver.add_clause_reuse(&mut formula.clause);
        for task in 0..network.len() {
            // Variables are first tried as false, so these make early starts the first guess.
            let literal = |_| Lit::new(formula.solver.new_var_default(), false);
            let started: Vec<_> = choices(task).map(literal).collect();
            started.windows(2).for_each(|pair| formula.require(&[!pair[0], pair[1]]));
            formula.started.push((choices(task).start, started));
        }
        for task in 0..network.len() {
            formula.keep_distances(network, task);
        }
        for (resource, units) in network.limits {
            units.inspect(|&units| formula.share_units(network, resource, units, cycles));
        }
        Ok(formula)
    }

    /// The cycle of each task, if there is a schedule.
    fn solve(mut self, budget: &mut Budget) -> Result<Option<Vec<u32>>, Spent> {
        loop {
            let before = self.solver.num_propagations();
            self.solver.cb_mut().0.set(0);
            let answer = self.solver.solve_limited(&[]);
            let work = (self.solver.num_propagations() - before) as usize + 1;
            let goes_on = budget.afford(work * STEPS_FOR_PROPAGATION);
            if answer == lbool::FALSE {
                return Ok(None);
            } else if answer == lbool::TRUE {
                let waits = |literal: &&Lit| self.solver.value_lit(**literal) == lbool::FALSE;
                let cycle = |(first, started): &(u32, Vec<Lit>)| {
                    first + started.iter().take_while(waits).count() as u32
                };
                return Ok(Some(self.started.iter().map(cycle).collect()));
            } else if !goes_on {
                return Err(Spent);
            }
        }
    }

    fn has_started(&self, task: usize, cycle: i64) -> Lit {
        let (first, started) = &self.started[task];
        match usize::try_from(cycle - i64::from(*first)) {
            Ok(place) => started.get(place).copied().unwrap_or(self.truth),
            Err(_) => !self.truth,
        }
    }

    /// The cycles in which `task` can start.
    fn window(&self, task: usize) -> Range<i64> {
        let (first, started) = &self.started[task];
        i64::from(*first)..i64::from(*first) + started.len() as i64 + 1
    }

    fn require(&mut self, any: &[Lit]) {
        self.clause.clear();
        self.clause.extend(any);
        self.solver.add_clause_reuse(&mut self.clause);
    }

    /// Keeps later tasks far enough from `first`, where that does not follow from nearer ones.
    fn keep_distances(&mut self, network: &Network, first: usize) {
        let distances = network.distances(first);
        for task in first + 1..network.len() {
            let Some(distance) = distances[task] else { continue };
            let is_implied = network.after[task].iter().any(|&link| {
                let between = distances[link.0].filter(|_| link.0 != first);
                let from_edge = |it: Moment| network.follow(task, link, Moment::edge(it.cycle));
                between.is_some_and(|between| from_edge(between).cycle >= distance.cycle)
            });
            for cycle in self.window(task).filter(|_| !is_implied) {
                let earlier = self.has_started(first, cycle - i64::from(distance.cycle));
                self.require(&[!self.has_started(task, cycle), earlier]);
            }
        }
    }

    /// Says that no cycle uses more units than there are. It follows that few can stand idle,
    /// but a solver would take exponential time to see that, so it is said too.
    fn share_units(&mut self, network: &Network, resource: Resource, units: u32, cycles: u32) {
        let mut holders = vec![Vec::new(); cycles as usize];
        let mut spare = u64::from(units) * u64::from(cycles);
        for task in (0..network.len()).filter(|&it| network.kinds[it].resource() == Some(resource))
        {
            let (window, hold) = (self.window(task), i64::from(network.profile(task).hold));
            spare = spare.saturating_sub(hold as u64);
            for cycle in window.start..window.end + hold - 1 {
                let (started, done) =
                    (self.has_started(task, cycle), self.has_started(task, cycle - hold));
                holders[cycle as usize].push(self.or_both(!self.truth, started, !done));
            }
        }
        let busy = holders.iter().flat_map(|holders| self.at_most(units as usize, holders));
        let idle: Vec<_> = busy.map(|busy| !busy).collect();
        if spare <= MOST_SPARE {
            self.at_most(spare as usize, &idle);
        }
    }

    /// Caps how many of `literals` are true, and returns their count in unary: literal `k` of the
    /// result says that more than `k` are.
    fn at_most(&mut self, most: usize, literals: &[Lit]) -> Vec<Lit> {
        let mut count = vec![!self.truth; most];
        for &literal in literals {
            let mut one_fewer = self.truth;
            for digit in &mut count {
                let next = self.or_both(*digit, one_fewer, literal);
                one_fewer = std::mem::replace(digit, next);
            }
            self.require(&[!literal, !one_fewer]);
        }
        count
    }

    /// A literal for `either || (a && b)`.
    fn or_both(&mut self, either: Lit, a: Lit, b: Lit) -> Lit {
        if either == self.truth || a == !self.truth || b == !self.truth {
            return either;
        }
        let result = Lit::new(self.solver.new_var_default(), true);
        self.require(&[!either, result]);
        self.require(&[!a, !b, result]);
        self.require(&[!result, either, a]);
        self.require(&[!result, either, b]);
        result
    }
}
