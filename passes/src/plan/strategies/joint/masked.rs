//! Composes an inner loop whose exit depends on its data.
//!
//! A lane that would leave waits, with the state that it has, and the serial copy runs it on from
//! there. So the loop may end at any time, and does when too few lanes are busy to repay it.

use std::iter::zip;

use super::buffer::Slot;
use super::group::Group;
use super::loops::Loops;
use super::request::Request;
use crate::plan::operations::routine::{Over, Purpose};
use crate::plan::{Id, Node, Op, Operator, Program, Type};

/// A nest starts with so much credit that one in this many groups may end at once.
const SHARE_OF_SHORT_GROUPS: u32 = 16;

/// Also keeps the state. Each lane goes on while `stays` is true.
pub fn compose(loops: &mut Loops, place: usize, stays: Id, request: &Request) {
    let (trace, parts) = (loops.lanes.trace, loops.lanes.starts.len());
    let phis = &trace.loops[place].phis;
    // State that is the same in all lanes runs on freely, and a lane keeps a copy to wait with. It
    // must then remember that it waits.
    let shared = Vec::from_iter((0..phis.len()).filter(|&it| !trace.differs_by_lane(phis[it])));
    let mut initial = loops.initial(place);
    initial.extend(shared.iter().map(|&it| loops.lanes.parts(trace.graph()[phis[it]].operands[0])));
    let (width, program) = (loops.lanes.width, loops.lanes.program());
    initial.extend(
        (!shared.is_empty()).then(|| vec![program.number(Type::BOOL.widened(width), 1); parts]),
    );

    let zero = program.index(0);
    let (counter, old) = loops.open(zero, &initial);
    let mut new = loops.iterate(place, old[..phis.len()].to_vec(), None);
    new.extend(shared.iter().map(|&it| loops.lanes.parts(trace.graph().feeds[&phis[it]].from)));
    let (mut busy, program) = (loops.lanes.parts(stays), loops.lanes.program());
    if let Some(was_busy) = old.get(new.len()) {
        busy = zip(busy, was_busy).map(|(is, &was)| program.join(Operator::And, is, was)).collect();
    }
    // A single lane never waits, since the loop ends with it.
    let is_alone = request.layout.iterations == 1;
    for (_, (new, old)) in
        zip(&mut new, &old).enumerate().filter(|it| !is_alone && !shared.contains(&it.0))
    {
        zip(new, zip(old, &busy))
            .for_each(|(new, (&old, &busy))| *new = program.select(busy, *new, old));
    }
    let (again, trips) = (has_quorum(program, &busy, request.quorum), program.plus(counter, 1));
    new.extend((!shared.is_empty()).then_some(busy));
    loops.lanes.group.code.close_loop(
        Over::Iterations(1),
        &[vec![trips], new.concat()].concat(),
        again,
    );

    settle_credit(loops.lanes.group, trips, request);
    for (place, &phi) in phis.iter().enumerate() {
        let kept = shared.iter().position(|&it| it == place).map_or(place, |it| phis.len() + it);
        loops.lanes.keep(phi, if is_alone { &old[kept] } else { &new[kept] });
    }
}

/// Whether at least so many lanes are busy.
fn has_quorum(program: &mut Program, busy: &[Id], quorum: u32) -> Id {
    let word = Type::int(32);
    let mut total = program.number(word, 0);
    for &part in busy {
        let count = match program.ty(part).is_vector() {
            true => program.op(Op::Count, word, &[part]),
            false => program.convert(part, word.element),
        };
        total = program.join(Operator::Add, total, count);
    }
    program.is_at_least(total, quorum)
}

/// Declines once the groups have been too short to gain, on the whole.
fn settle_credit(group: &mut Group, trips: Id, request: &Request) {
    let address = group.word(Slot::Credit);
    let left = group.code.act(Node::new(Op::Load, Type::INDEX, &[address]));
    let program = &mut group.code.program;
    let least = program.index(request.sizes.least_trips());
    let share = program.index(SHARE_OF_SHORT_GROUPS * request.layout.iterations);
    let groups = program.binary(Op::QUOTIENT, group.available, share);
    let (first, has_begun) =
        (program.join(Operator::Mul, groups, least), program.is_at_least(group.given.done, 1));
    let before = program.select(has_begun, left, first);
    let earned = program.join(Operator::Add, before, trips);
    let [pays, left] = [Op::AT_LEAST, Op::Sub].map(|op| program.binary(op, earned, least));
    group.require(pays, Purpose::Profit);
    group.keep_word(Slot::Credit, left);
}
