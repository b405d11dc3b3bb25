//! The cost model: what an operation takes from a processor, and for how long.

use enum_map::EnumMap;

use super::hardware::{Hardware, Time, Unit};
use crate::plan::{Cast, Element, Flags, Graph, Id, Node, Op, Operator, Scope, Traits, Type, Work};

/// The guess for a call's latency and for the issue slots that it fills.
const CALL_COST: u32 = 20;

/// A processor, and the way one function's code is compiled for it.
#[derive(Clone, Copy)]
pub struct Machine<'a> {
    /// Without a target, every operation takes one cycle and nothing runs out.
    pub hardware: Option<&'a Hardware>,
    pub lowering: &'a dyn Lowering,
}

/// What the code will go through after a plan is written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Downstream {
    /// The vectorisers have yet to run.
    pub vectorizers: bool,
    /// Nothing but the back end is left to run.
    pub back_end: bool,
    /// The back end regroups floats whatever their flags say.
    pub ignores_float_flags: bool,
}

/// Says how many instructions the back end makes of a vector operation.
pub trait Lowering {
    fn instructions(&self, op: Op, result: Type, operand: Type) -> Option<u32>;
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub unit: Option<Unit>,
    pub count: u16,
    pub latency: u16,
    /// The simple instructions that come with those.
    pub extra: u16,
}

/// The operations of some code, added up by unit.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    by_unit: EnumMap<Unit, f64>,
    pub operations: f64,
}

impl Machine<'_> {
    pub fn fuses_multiply_add(&self) -> bool {
        self.hardware.is_some_and(|hardware| hardware.fuses_multiply_add)
    }

    /// Whether arithmetic in this type takes calls or conversions, which the costs know nothing of.
    pub fn emulates(&self, ty: Type) -> bool {
        self.hardware.zip(ty.float_kind()).is_some_and(|(hardware, kind)| !hardware.floats[kind])
    }

    /// Whether a product of this type is a call that the back end saves only where it can see that
    /// the high word is unused.
    pub fn splits_products(&self, ty: Type) -> bool {
        let calls = |it: &Hardware| it.calls_for(Op::Join(Operator::Mul), ty, None);
        self.hardware.is_some_and(|it| calls(it) && ty.bits() > it.word_bits)
    }

    /// Whether a new operation would become a call, which a freestanding program cannot link.
    pub fn calls_for(&self, graph: &Graph, node: &Node) -> bool {
        let constant = node.operands.get(1).and_then(|&id| graph[id].int_value());
        self.hardware.is_some_and(|hardware| hardware.calls_for(node.op, node.ty, constant))
    }

    /// Whether a new operation in a loop might become a branch, whose timing would give its data
    /// away.
    pub fn may_branch_for(&self, node: &Node) -> bool {
        let is_extremum = node.operator().is_some_and(|it| Operator::EXTREMA.contains(&it));
        let is_word = node.ty.is_int() && !node.ty.is_vector();
        is_extremum && is_word && self.hardware.is_some_and(|it| it.branches_for_extrema)
    }

    /// The cost of `node`, whose operands are in `graph`.
    pub fn cost(&self, graph: &Graph, node: &Node) -> Cost {
        let operand = node.operands.first().map_or(node, |&id| &graph[id]);
        let Some(unit) = unit_of(node, operand) else { return Cost::default() };
        let Some(hardware) = self.hardware else { return Cost::new(unit, 1, 1) };
        let latency = |unit| hardware.units[unit].latency;
        let pieces = hardware.pieces(node.ty).max(hardware.pieces(operand.ty));
        match node.op {
            Op::Load if node.traits.contains(Traits::FORWARDED) => Cost::new(unit, pieces, 0),
            Op::Other(Work::Call) => Cost::new(unit, CALL_COST, CALL_COST.into()),
            op if op.is_compound() && node.ty.is_vector() => Cost::new(unit, 8 * pieces, 8),
            op if op.is_compound() => Cost::new(unit, 2 * pieces, 3 * latency(unit)),
            // Two multiplications divide by a constant; only lanes up to 32 bits have them.
            Op::Divide { remainder, .. } if node.ty.is_int() => {
                let (lanes, by_constant) =
                    (node.ty.lane_count(), graph[node.operands[1]].is_constant());
                match by_constant {
                    true if lanes > 1 && node.ty.bits() <= 32 => {
                        Cost::new(Unit::Vector, 8 * pieces, 14)
                    }
                    true => {
                        let (products, extra) = if remainder { (2, 4) } else { (1, 2) };
                        // A wider lane is taken out of its vector, and put back.
                        let moves = if lanes > 1 { 4 } else { 0 };
                        let time =
                            Time::from(products) * latency(Unit::Multiply) + 3 + Time::from(moves);
                        let extra = (lanes * (extra + moves)).try_into().unwrap_or(u16::MAX);
                        Cost { extra, ..Cost::new(Unit::Multiply, products * lanes, time) }
                    }
                    false => Cost::new(unit, lanes, latency(unit)),
                }
            }
            // LLVM will multiply by a reciprocal that it computes ahead of the loop.
            Op::Divide { .. }
                if node.flags.contains(Flags::RECIPROCAL)
                    && graph.scope != Scope::Straight
                    && graph[node.operands[1]].is_given() =>
            {
                Cost::new(Unit::FloatMultiply, pieces, latency(Unit::FloatMultiply))
            }
            // Few targets convert 64-bit integers in vectors.
            Op::Other(Work::Convert)
                if [node.ty, operand.ty].iter().any(|ty| ty.element == Element::Int(64)) =>
            {
                Cost::new(unit, 2 * node.ty.lane_count(), latency(unit) + 1)
            }
            Op::Other(Work::Convert) | Op::Cast(Cast::Float) => {
                Cost::new(unit, 2 * pieces, latency(unit) + 1)
            }
            Op::MulAdd if !hardware.fuses_multiply_add => Cost::new(
                Unit::Vector,
                2 * pieces,
                latency(Unit::FloatMultiply) + latency(Unit::FloatAdd),
            ),
            Op::Count => Cost { extra: 1, ..Cost::new(unit, 1, 4) },
            Op::IsFinite => Cost::new(unit, 2 * pieces, 2 * latency(unit)),
            Op::Vector => Cost::new(unit, node.ty.lane_count(), node.ty.lane_count().into()),
            // The load fills the vector, or its upper half, with little further work.
            Op::Splat if operand.op == Op::Load => Cost::new(Unit::Vector, 0, 1),
            Op::Shuffle if node.ty.lane_count() == 2 * operand.ty.lane_count() => {
                Cost::new(Unit::Vector, pieces, 2)
            }
            Op::Shuffle | Op::Extract(_) | Op::Splat | Op::All => {
                let crossing = latency(unit) + 3;
                match Movement::of(graph, node, operand.ty) {
                    // It takes two shifts and an `or`, or two shuffles of words.
                    Movement::WithinParts
                        if is_splice(graph, node) && !hardware.splices_vectors =>
                    {
                        let count = if node.ty.bits() < 32 { 3 } else { 2 };
                        Cost::new(Unit::Vector, count * pieces, 2 * latency(unit))
                    }
                    // Present-day cores do these on several of their vector ports.
                    Movement::WithinParts if node.op == Op::Shuffle => {
                        Cost::new(Unit::Vector, pieces, latency(unit))
                    }
                    Movement::WithinParts => Cost::new(unit, pieces, latency(unit)),
                    Movement::OneStep => Cost::new(unit, pieces, crossing),
                    Movement::Other => Cost::new(unit, 3 * pieces, crossing),
                }
            }
            _ if node.ty.is_vector() && node.ty.is_int() && unit != Unit::VectorLoad => {
                let mut count = self.lowering.instructions(node.op, node.ty, operand.ty);
                // Where a minimum is not one instruction, it is a comparison and a blend by masks.
                if matches!(node.op, Op::Join(operator) if Operator::EXTREMA.contains(&operator)) {
                    count = count.map(|count| if count > pieces { 2 * count } else { count });
                }
                // LLVM's tables price an instruction at its worst on any processor that has it.
                let dearest = if unit == Unit::VectorMultiply { 4 } else { 2 };
                match count.unwrap_or(pieces) {
                    // The target lacks the instruction and builds it from simpler ones.
                    count if count > dearest * pieces => {
                        Cost::new(Unit::Vector, count, Time::from(count / pieces) + 2)
                    }
                    _ => Cost::new(unit, pieces, latency(unit)),
                }
            }
            // A shift and an add or subtract multiply by a neighbour of a power of two.
            Op::Join(Operator::Mul) if unit == Unit::Multiply && pieces == 1 => {
                let is_near =
                    |it: u64| (it + 1).is_power_of_two() || it.wrapping_sub(1).is_power_of_two();
                match graph[node.operands[1]].int_value() {
                    // The shift is short enough to be part of the add.
                    Some(3 | 5 | 9) => Cost::new(Unit::Integer, 1, 1),
                    Some(factor) if factor.unsigned_abs().is_power_of_two() => {
                        Cost::new(Unit::Integer, 1, 1)
                    }
                    Some(factor) if is_near(factor.unsigned_abs()) => {
                        Cost::new(Unit::Integer, 2, 2)
                    }
                    _ => Cost::new(unit, 1, latency(unit)),
                }
            }
            // The words of a wide integer wait for each other's carries.
            _ if node.ty.is_int() && !node.ty.is_vector() => {
                let count =
                    if unit == Unit::Multiply { pieces.saturating_mul(pieces) } else { pieces };
                Cost::new(unit, count, latency(unit) + Time::from(pieces) - 1)
            }
            _ => Cost::new(unit, pieces, latency(unit)),
        }
    }

    /// How much of an operation's latency has passed when it needs the operand at `place`.
    pub fn head_start(&self, node: &Node, place: usize) -> Time {
        let is_addend = node.op == Op::MulAdd && place == 2 && !self.fuses_multiply_add();
        self.hardware.filter(|_| is_addend).map_or(0, |it| it.units[Unit::FloatMultiply].latency)
    }

    /// The cycles that the busiest resource needs for `usage`.
    pub fn throughput(&self, usage: &Usage) -> f64 {
        let Some(hardware) = self.hardware else { return 0.0 };
        let busy = usage.by_unit.iter().map(|(unit, count)| count * hardware.units[unit].interval);
        busy.fold(usage.operations / f64::from(hardware.issue_width), f64::max)
    }

    /// How many values of this type fit in registers.
    pub fn registers_for(&self, ty: Type) -> u32 {
        self.hardware.map_or(u32::MAX, |hardware| {
            let is_vector = ty.is_vector() || ty.is_float();
            let count = if is_vector { hardware.vector_registers } else { hardware.registers };
            count / hardware.pieces(ty)
        })
    }

    /// How many independent operations of this cost keep their unit busy.
    pub fn parallelism(&self, cost: Cost) -> u32 {
        let (Some(hardware), Some(unit)) = (self.hardware, cost.unit) else { return u32::MAX };
        let interval = hardware.units[unit].interval * f64::from(cost.count);
        (f64::from(cost.latency) / interval).ceil() as u32
    }
}

impl Cost {
    fn new(unit: Unit, count: u32, latency: Time) -> Self {
        let count = count.try_into().unwrap_or(u16::MAX);
        Self { unit: Some(unit), count, latency: latency.try_into().unwrap_or(u16::MAX), extra: 0 }
    }
}

impl Usage {
    pub fn add(&mut self, node: &Node, cost: Cost) {
        let share = if node.traits.contains(Traits::CONDITIONAL) { 0.5 } else { 1.0 };
        let count = share * f64::from(cost.count);
        for unit in std::iter::successors(cost.unit, |unit| unit.within()) {
            self.by_unit[unit] += count;
        }
        self.by_unit[Unit::Integer] += share * f64::from(cost.extra);
        self.operations += share * f64::from(cost.extra);
        // A load with one user is part of that user's instruction, and a branch of its test's.
        let rides = node.op == Op::Load && node.has_one_use() || cost.unit == Some(Unit::Branch);
        if !rides {
            self.operations += count;
        }
    }
}

/// How an operation moves data among the 128-bit parts of a register, between which that is slow.
enum Movement {
    WithinParts,
    /// It moves whole parts, or permutes the words of one register.
    OneStep,
    Other,
}

impl Movement {
    fn of(graph: &Graph, node: &Node, operand: Type) -> Self {
        if node.ty.lane_count().max(operand.lane_count()) * node.ty.bits() <= 128 {
            return Self::WithinParts;
        }
        if node.op != Op::Shuffle || node.ty != operand {
            return Self::Other;
        }
        let (lanes, in_part) =
            (i64::from(operand.lane_count()), i64::from(128 / operand.bits()).max(1));
        let choices =
            graph[node.operands[2]].operands.iter().filter_map(|&it| graph[it].int_value());
        let moves = || (0..).zip(choices.clone()).filter(|&(_, from)| from >= 0);
        if moves().all(|(to, from)| from % lanes / in_part == to / in_part) {
            Self::WithinParts
        } else if moves().all(|(to, from)| from % in_part == to % in_part)
            || node.operands[0] == node.operands[1] && operand.bits() >= 32
        {
            Self::OneStep
        } else {
            Self::Other
        }
    }
}

/// Whether it takes integers narrower than half a register from two vectors.
fn is_splice(graph: &Graph, node: &Node) -> bool {
    let are_two = |a: Id, b: Id| a != b && !graph[b].is_constant();
    let is_narrow = node.ty.is_int() && node.ty.bits() < 64;
    node.op == Op::Shuffle && is_narrow && are_two(node.operands[0], node.operands[1])
}

/// The unit that runs `node`, given its first operand; none if it makes no instruction.
fn unit_of(node: &Node, operand: &Node) -> Option<Unit> {
    let is_wide = |ty: Type| ty.is_vector() || ty.is_float();
    let by_type = |integer, vector, float| match node.ty {
        ty if ty.is_float() => float,
        ty if is_wide(ty) || is_wide(operand.ty) => vector,
        _ => integer,
    };
    Some(match node.op {
        Op::Input | Op::InnerResult | Op::Int(_) | Op::Float(_) | Op::Phi => return None,
        Op::Counter | Op::Freeze | Op::Pin | Op::Neg | Op::Offset | Op::AddressOf(_) => {
            return None;
        }
        Op::Address { .. } | Op::PointerBits | Op::Other(Work::Free | Work::Merge) => return None,
        Op::Cast(Cast::Float | Cast::ToFloat) | Op::Other(Work::Convert) => Unit::FloatAdd,
        Op::Cast(_) if node.ty.is_vector() => Unit::Shuffle,
        Op::Cast(Cast::Truncate | Cast::ZeroExtend) => return None,
        Op::Cast(Cast::SignExtend) if operand.op == Op::Load => return None,
        Op::Join(Operator::Mul) => {
            by_type(Unit::Multiply, Unit::VectorMultiply, Unit::FloatMultiply)
        }
        Op::Join(_) | Op::Sub => by_type(Unit::Integer, Unit::Vector, Unit::FloatAdd),
        Op::MulAdd => Unit::FloatFused,
        Op::Divide { .. } | Op::Other(Work::SquareRoot) => {
            by_type(Unit::Divide, Unit::Divide, Unit::FloatDivide)
        }
        Op::Load => by_type(Unit::Load, Unit::VectorLoad, Unit::VectorLoad),
        Op::Store => Unit::Store,
        Op::Splat | Op::Vector | Op::Shuffle | Op::Extract(_) | Op::All => Unit::Shuffle,
        Op::Count | Op::Other(Work::Shuffle) => Unit::Shuffle,
        // Its result must cross to the flags, which one port does.
        Op::Other(Work::Compare) if operand.ty.is_float() && !operand.ty.is_vector() => {
            Unit::Shuffle
        }
        Op::LeaveIf(_) | Op::GiveUpUnless(_) | Op::Other(Work::Branch) => Unit::Branch,
        Op::Other(Work::Call) => Unit::Integer,
        Op::Cast(Cast::SignExtend)
        | Op::ShiftLeft
        | Op::ShiftRight { .. }
        | Op::Compare(_)
        | Op::IsFinite
        | Op::Abs
        | Op::Select
        | Op::Bits(_)
        | Op::Saturate { .. }
        | Op::Other(Work::Simple | Work::Compare | Work::Intrinsic) => {
            by_type(Unit::Integer, Unit::Vector, Unit::Vector)
        }
    })
}
