//! Scans `y[i] = a * y[i - d] + b`, which is `d` recurrences of one variable that take turns, as the
//! channels of pixels do. As a system of `d` variables it would take `d` times the work.
//!
//! It is [`super::scan`] with every reach multiplied by `d`.

use super::block::{Block, History};
use super::recurrence::Recurrence;
use crate::plan::algebras::linear;
use crate::plan::algebras::system::{Mode, System};
use crate::plan::{Id, Program};

pub struct Interleaved<'a> {
    system: &'a System,
    /// The variables, from the newest to the oldest.
    line: Vec<usize>,
    /// The phi that has the state from some iterations back.
    state: Id,
}

impl<'a> Interleaved<'a> {
    /// None for any other system, and for a block that is too small to step a vector at a time.
    pub fn new(block: &mut Block, system: &'a System) -> Option<Self> {
        let (algebra, program) = (system.algebra, &mut block.template.program);
        let line = line(program, system).filter(|_| system.mode == Mode::Scan)?;
        let distance = line.len() as u32;
        let steps = 1 << (block.iterations / distance).checked_ilog2()?;
        (steps * distance >= block.width).then_some(())?;

        let multiplier = system.matrix[line[0]][line[line.len() - 1]];
        let powers = algebra.powers(program, &vec![vec![multiplier]], steps);
        let initial = system.initial_state(program);
        let input = system.input(program, &system.inputs[line[0]]);
        // Each input now reaches several states by itself.
        let input = program.freeze(input);
        let mut window = algebra.reduce(program, input);
        let history = history(block, &Vec::from_iter(line.iter().map(|&it| initial[it])));
        let mut state = window;
        for (exponent, power) in (0..).zip(&powers) {
            state = block.delay(initial[line[0]], history.clone());
            let sum = algebra.apply(&mut block.template.program, power, &[state], &[window])[0];
            // The last step adds the state itself, where the others added the window.
            block.feed(
                state,
                if 1 << exponent == steps { sum } else { window },
                distance << exponent,
            );
            window = sum;
        }
        let next = block.template.program.graph.feeds[&system.phis[line[0]]].from;
        let restored = linear::restore(&mut block.template.program, next, window);
        block.substitutes.insert(next, restored);
        (1..=distance)
            .for_each(|back| _ = block.carried(state, (block.iterations - back) / block.width));
        Some(Self { system, line, state })
    }
}

impl Recurrence for Interleaved<'_> {
    fn resume(&self, block: &mut Block) -> Vec<Id> {
        let next = block.template.program.graph.feeds[&self.system.phis[self.line[0]]].from;
        let mut resume = self.system.phis.clone();
        for (back, &variable) in (1..).zip(&self.line) {
            let value = block.earlier(self.state, back);
            resume[variable] = linear::restore(&mut block.template.program, next, value);
        }
        resume
    }
}

/// The variables in order of age, if each only delays the one before, and only the oldest is read.
fn line(program: &Program, system: &System) -> Option<Vec<usize>> {
    let System { phis, matrix, .. } = system;
    let fed = |variable: usize| program.graph.feeds[&phis[variable]].from;
    let mut line = vec![(0..phis.len()).find(|&it| !phis.contains(&fed(it)))?];
    while line.len() < phis.len() {
        line.push((0..phis.len()).find(|&it| fed(it) == phis[line[line.len() - 1]])?);
    }
    let (_, newer) = line.split_last()?;
    let reads_oldest = newer.iter().all(|&it| program.is_number(matrix[line[0]][it], 0));
    (reads_oldest && !newer.is_empty()).then_some(line)
}

/// A block before the first, which has zeros but for its `last` values, the newest first.
fn history(block: &mut Block, last: &[Id]) -> History {
    let part = |part: u32| {
        let back = |lane| block.iterations - 1 - part * block.width - block.lane(lane);
        Vec::from_iter((0..block.width).map(|lane| last.get(back(lane) as usize).copied()))
    };
    let parts = Vec::from_iter((0..block.parts()).map(part));
    let program = &mut block.template.program;
    let zero = program.number(program.ty(last[0]), 0);
    let vector = |lanes: Vec<Option<Id>>| match Vec::from_iter(
        lanes.iter().map(|it| it.unwrap_or(zero)),
    )[..]
    {
        [scalar] => scalar,
        ref lanes => program.vector(lanes),
    };
    History::Parts(parts.into_iter().map(vector).collect())
}
