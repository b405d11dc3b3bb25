//! A cheaper way to reduce integers whose matrix is constant and triangular.
//!
//! Each lane runs a cascade of sums over its own inputs, with the diagonal `d` of `M = A^K`:
//!
//! ```text
//! t[0] = d[0] * t[0] + input        t[k] = d[k] * t[k] + t[k - 1]
//! ```
//!
//! The lane's share of the state is the sum of `t[k] * v[k]`, where `v[0]` is the input's column of
//! coefficients and `v[k + 1] = (M - d[k]) * v[k]`; by Cayley and Hamilton these end in zero. All
//! other coefficients wait until after the loop, so a checksum of any order takes one add an order.
//! A lane may take any element of an iteration, so a loop that its author unrolled needs no
//! shuffle.

use super::block::Block;
use super::leap;
use super::recurrence::Recurrence;
use crate::plan::algebras::algebra::{Form, Matrix};
use crate::plan::algebras::residues;
use crate::plan::algebras::system::{Mode, System};
use crate::plan::assumptions::template::Template;
use crate::plan::{Element, Graph, Id, Node, Op, Operator, Program, Refusal, Type};

/// The width that sums are kept in if they are known to fit.
const NARROW: u32 = 32;
/// Sums that could wrap in fewer iterations than this would leave too much to the slow loop.
const FEWEST_TRIPS: u32 = 1 << 20;

#[derive(Clone, Debug)]
pub struct Cascade {
    streams: Vec<Stream>,
    /// The invariant terms of each row.
    constants: Vec<Form>,
}

/// One input of each iteration, or several that are neighbours in memory.
#[derive(Clone, Debug)]
struct Stream {
    /// The first input, and if there are several, its load.
    input: Id,
    load: Option<Id>,
    /// Each input's coefficient in each row.
    columns: Vec<Vec<Id>>,
}

/// A cascade in a block.
pub struct Running<'a> {
    cascade: &'a Cascade,
    system: &'a System,
    width: u32,
    /// The state as it would be without the varying inputs.
    track: Vec<Id>,
    /// Each vector of sums, with its lanes' weights in each row.
    sums: Vec<(Id, Vec<Id>)>,
}

impl Cascade {
    pub fn of(template: &mut Template, system: &System) -> Option<Self> {
        let (algebra, problem, program) = (system.algebra, template.problem, &mut template.program);
        let terms = || system.inputs.iter().flatten();
        let mut coefficients = system.matrix.iter().flatten().chain(terms().map(|term| &term.1));
        let is_word = algebra.ty.is_int() && !algebra.ty.is_vector() && algebra.ty.bits() <= 64;
        let is_sum = system.mode == Mode::Reduce && algebra.operator == Operator::Add;
        if !(is_sum && is_word && coefficients.all(|&id| program.graph[id].is_constant())) {
            return None;
        }

        let zero = program.number(algebra.ty, 0);
        let column = |input: Id| {
            let coefficient =
                |row: &Form| row.iter().find(|term| term.0 == input).map_or(zero, |term| term.1);
            system.inputs.iter().map(coefficient).collect()
        };
        let mut inputs: Vec<Id> =
            terms().map(|term| term.0).filter(|&id| !program.is_invariant(id)).collect();
        inputs.sort();
        inputs.dedup();
        let graph = &program.graph;
        let load_of = |input| load_of(graph, input);
        let mut streams = Vec::new();
        while let Some(&first) = inputs.first() {
            let is_alike =
                |id: Id| graph[id].op == graph[first].op && graph[id].ty == graph[first].ty;
            let input_of =
                |load| inputs.iter().copied().find(|&it| is_alike(it) && load_of(it) == Some(load));
            let group = load_of(first).and_then(|load| problem.group(problem.access(load)));
            let members = group.and_then(|group| group.iter().map(|it| input_of(it.id)).collect());
            let members: Vec<Id> =
                members.filter(|it: &Vec<Id>| it.contains(&first)).unwrap_or(vec![first]);
            inputs.retain(|input| !members.contains(input));
            let load = load_of(members[0]).filter(|_| members.len() > 1);
            streams.push(Stream {
                input: members[0],
                load,
                columns: members.into_iter().map(column).collect(),
            });
        }
        let constant =
            |row: &Form| row.iter().copied().filter(|term| program.is_invariant(term.0)).collect();
        Some(Self { streams, constants: system.inputs.iter().map(constant).collect() })
    }

    /// The most inputs that an iteration has in one stream.
    pub fn elements(&self) -> u32 {
        self.streams.iter().map(|stream| stream.columns.len() as u32).max().unwrap_or(1)
    }

    /// Its lanes need not be the block's: there are `width` of them.
    pub fn start<'a>(&'a self, system: &'a System, width: u32) -> Running<'a> {
        Running { cascade: self, system, width, track: Vec::new(), sums: Vec::new() }
    }
}

/// For each row, the `weights` of the inputs at `places`: a vector, or one number if all are alike.
fn in_lanes(program: &mut Program, weights: &[Vec<Id>], places: &[u32]) -> Vec<Id> {
    let row = |row: usize| {
        let lanes: Vec<_> = places.iter().map(|&place| weights[place as usize][row]).collect();
        if lanes.iter().all(|&lane| lane == lanes[0]) { lanes[0] } else { program.vector(&lanes) }
    };
    (0..weights[0].len()).map(row).collect()
}

/// The load that `input` is, or is a cast of.
fn load_of(graph: &Graph, input: Id) -> Option<Id> {
    let id = if matches!(graph[input].op, Op::Cast(_)) { graph[input].operands[0] } else { input };
    (graph[id].op == Op::Load && graph[id].ty.is_packed()).then_some(id)
}

impl Stream {
    /// Adds the stream's sums; none if its inputs do not fill vectors, or the cascade has no end.
    fn run(&self, block: &mut Block, running: &mut Running, power: &Matrix) -> Option<()> {
        let (system, width, elements) = (running.system, running.width, self.columns.len() as u32);
        let algebra = system.algebra;
        (block.iterations * elements).is_multiple_of(width).then_some(())?;
        let weights = self.weights(block, system, power)?;
        let diagonal: Vec<Id> = (0..weights.len()).map(|level| power[level][level]).collect();
        let program = &block.template.program;
        if algebra.modulus().is_some() {
            // The weighted sum of all lanes must not wrap before its remainder is taken.
            let weights =
                weights.iter().flatten().flatten().filter_map(|&id| program.graph[id].int_value());
            let room = 59u32.checked_sub(weights.sum::<i64>().max(1).ilog2())?;
            let blocks = self.blocks_within(program, &diagonal, room)?;
            let most = blocks.saturating_mul(block.iterations).min(1 << 31);
            (most >= FEWEST_TRIPS).then_some(())?;
            block.most_trips = Some(block.most_trips.unwrap_or(most).min(most));
        }
        let narrow =
            self.blocks_within(program, &diagonal, NARROW).zip(block.template.problem.most_trips);
        let fits = narrow.is_some_and(|(blocks, trips)| trips / block.iterations <= blocks);
        let element =
            Element::Int(if fits { NARROW.min(algebra.ty.bits()) } else { algebra.ty.bits() });

        let mut parts = Vec::new();
        for part in 0..block.iterations * elements / width {
            let input = self.vector(block, part, width, element);
            let place =
                |lane| part * width + if self.load.is_some() { lane } else { block.lane(lane) };
            let places: Vec<_> = (0..width).map(place).collect();
            let weights =
                weights.iter().map(|it| in_lanes(&mut block.template.program, it, &places));
            parts.push((input, weights.collect::<Vec<_>>()));
        }
        let program = &mut block.template.program;
        let one = program.number(algebra.ty, 1);
        // If each part would be multiplied in every block anyway, it may as well be by its weights.
        // One sum then serves all parts, and the join has only its lanes to add.
        if system.phis.len() == 1 && diagonal.first().is_some_and(|&it| !program.is_number(it, 1)) {
            let terms: Vec<_> = parts.iter().map(|(input, it)| (*input, it[0][0])).collect();
            parts = vec![(algebra.combine(program, &terms)?, vec![vec![one]])];
        }
        for (input, weights) in parts {
            let zero = program.number(program.ty(input), 0);
            let sums = program.recur(&vec![zero; diagonal.len()], |program, sums| {
                // Last level first, so that each sum is read before it is overwritten.
                let levels = (0..sums.len()).rev().map(|level| {
                    let addend = level.checked_sub(1).map_or(input, |above| sums[above]);
                    algebra
                        .combine(program, &[(addend, one), (sums[level], diagonal[level])])
                        .unwrap_or(zero)
                });
                levels.collect::<Vec<_>>().into_iter().rev().collect()
            });
            running.sums.extend(sums.into_iter().zip(weights));
        }
        Some(())
    }

    /// For each level, each input of a block, and each row: what a unit of that sum is worth.
    fn weights(
        &self,
        block: &mut Block,
        system: &System,
        power: &Matrix,
    ) -> Option<Vec<Vec<Vec<Id>>>> {
        let (algebra, program) = (system.algebra, &mut block.template.program);
        let mut columns = self.columns.clone();
        let mut levels = Vec::new();
        while columns.iter().flatten().any(|&id| !program.is_number(id, 0)) {
            let diagonal = *power.get(levels.len())?.get(levels.len())?;
            let mut by_iteration = vec![columns.clone()];
            for last in 0..block.iterations as usize - 1 {
                let earlier = by_iteration[last]
                    .iter()
                    .map(|it| algebra.apply(program, &system.matrix, it, &[]));
                by_iteration.push(earlier.collect());
            }
            levels.push(by_iteration.into_iter().rev().flatten().collect());
            for column in &mut columns {
                let stepped = algebra.apply(program, power, column, &[]);
                for (entry, stepped) in column.iter_mut().zip(stepped) {
                    let scaled = program.binary(Op::Join(Operator::Mul), *entry, diagonal);
                    let difference = program.binary(Op::Sub, stepped, scaled);
                    *entry = algebra.reduce(program, difference);
                }
            }
        }
        Some(levels)
    }

    /// How many blocks keep every sum within `bits`, if that can be told.
    fn blocks_within(&self, program: &Program, diagonal: &[Id], bits: u32) -> Option<u32> {
        let is_plain = diagonal.iter().all(|&id| program.is_number(id, 1));
        (is_plain && program.ty(self.input).bits() <= 64).then_some(())?;
        let input = residues::interval(&program.graph, self.input).end().max(&1).ilog2() + 1;
        // After `n` blocks, the sum at level `k` is less than `n^(k + 1)` times the largest input.
        Some(1 << (bits.checked_sub(input)?.checked_div(diagonal.len() as u32)?).min(31))
    }

    fn vector(&self, block: &mut Block, part: u32, width: u32, element: Element) -> Id {
        let Some(load) = self.load else {
            let program = &mut block.template.program;
            // A weight of zero would not hide a poison that the original kept from that variable.
            let may_be_hidden =
                self.columns[0].len() > 1 && load_of(&program.graph, self.input).is_none();
            let input = if may_be_hidden { program.freeze(self.input) } else { self.input };
            let input = program.convert(input, element);
            return block.vector(input, part);
        };
        let start = block.scalar(block.template.address_of(load), 0);
        let size = block.template.problem.access(load).size;
        let program = &mut block.template.program;
        let bytes = program.number(Type::INDEX, i64::from(part * width) * size);
        let address = program.binary(Op::Offset, start, bytes);
        let node = block.template.copy_of(load);
        let mut value =
            block.put(Node { ty: node.ty.widened(width), operands: [address][..].into(), ..node });
        let program = &mut block.template.program;
        if self.input != load {
            let cast = &program.graph[self.input];
            value = program.op(cast.op, cast.ty.widened(width), &[value]);
        }
        program.convert(value, element)
    }
}

impl Recurrence for Running<'_> {
    fn run(&mut self, block: &mut Block) -> Result<(), Refusal> {
        let Self { cascade, system, .. } = *self;
        let (algebra, program) = (system.algebra, &mut block.template.program);
        let powers = algebra.powers(program, &system.matrix, block.iterations);
        let constants = cascade.constants.iter().map(|row| system.input(program, row)).collect();
        self.track = leap::states(program, system, &powers, constants);
        // The bound on a modular total allows for this many streams.
        if algebra.modulus().is_some() && cascade.streams.len() > 4 {
            return Err(Refusal::TooLarge);
        }
        for stream in &cascade.streams {
            stream.run(block, self, &powers[powers.len() - 1]).ok_or(Refusal::ThroughputBound)?;
        }
        Ok(())
    }

    fn resume(&self, block: &mut Block) -> Vec<Id> {
        let (algebra, program) = (self.system.algebra, &mut block.template.program);
        let row = |(row, &track): (usize, &Id)| {
            let term = |(sum, weights): &(Id, Vec<Id>)| {
                (program.convert(*sum, algebra.ty.element), weights[row])
            };
            let terms: Vec<_> = self.sums.iter().map(term).collect();
            let Some(mut total) = algebra.combine(program, &terms) else { return track };
            let width = i64::from(program.ty(total).lane_count());
            for half in (0..width.ilog2()).rev().map(|exponent| 1 << exponent) {
                let choices: Vec<_> =
                    (0..width).map(|it| if it < half { it + half } else { -1 }).collect();
                let upper = program.shuffle(total, total, &choices);
                total = program.binary(Op::Join(Operator::Add), total, upper);
            }
            let total = program.op(Op::Extract(0), algebra.ty, &[total]);
            let total = program.binary(Op::Join(Operator::Add), total, track);
            algebra.reduce(program, total)
        };
        let state: Vec<_> = self.track.iter().enumerate().map(row).collect();
        self.system.restore(program, &state)
    }
}
