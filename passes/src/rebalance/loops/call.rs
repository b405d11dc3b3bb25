//! Has the original call its fast path, and take the results.
//!
//! ```text
//! preheader -> gate -> original loop -> exits
//!               '-> fast path -> results --^
//! ```

use super::callee::{Callee, absorb};
use super::front::{Home, front};
use super::gate;
use super::odds::Odds;
use super::planner::Planner;
use super::shield::Shield;
use super::signature::{EXIT_NUMBER, RAN, Signature};
use super::versions::Versions;
use super::warm_up::warm_up;
use crate::ir::{Builder, Opcode, Value};
use crate::pass::Point;
use crate::plan::{Predicate, Type};
use crate::read::length::Length;
use crate::read::nest::Nest;
use crate::rebalance::round::DONE;

pub fn install<'f>(planner: &Planner<'_, 'f>, nest: &Nest<'f>, built: Versions<'f>) {
    let Versions { signature, roots, length, versions } = built;
    let (function, header) = (planner.function, nest.l.header());
    let latch = nest.l.latch().expect("it has one back edge");
    let iterations = versions.iter().map(|it| it.warm_up).fold(0, u32::max);
    let least = iterations + versions.iter().map(|it| it.least_trips).fold(u32::MAX, u32::min);
    let odds = Odds::new(function.profiled_trips(nest.l));
    let home = if planner.may_outline(nest) { Home::OwnFunction } else { Home::Caller };
    let fast_path = front(function, &signature, &roots, versions, home);
    let mut callee = match home {
        Home::OwnFunction => Callee::Kept(fast_path.keep(function)),
        Home::Caller => Callee::Loose(fast_path),
    };
    if let Callee::Kept(helper) = callee {
        function.count_calls(nest.l.entering().expect("it has one way in"), helper);
    }
    if iterations > 0 {
        callee = Callee::Loose(warm_up(
            function,
            planner.hardware(),
            (nest, &signature),
            callee,
            iterations,
        ));
    }

    let preheader = function.isolate(nest.l);
    let exits = signature.exits.iter().filter(|_| planner.round.downstream(function).vectorizers);
    let shields = Vec::from_iter(exits.copied().map(Shield::new));
    let builder = Builder::before(function, preheader.terminator());
    builder.locate_at(latch.terminator());
    let is_long = length.map_or(builder.int(Type::BOOL, 1), |it| is_long(&builder, it, least));
    let arguments = [&signature.inputs[..], &nest.state_from(preheader), &[is_long]].concat();
    odds.at_most(least.div_ceil(2)).set_trips(header, latch);
    latch.take_loop_options(latch, &[DONE]);
    let [calling, original] = [c"fast.gate", c"original"].map(|it| builder.new_block(it, header));
    builder.divert([preheader, header], [calling, original]);
    builder.move_to_end(calling);

    match callee {
        Callee::Kept(helper) => {
            let call = builder.call_helper(helper, &arguments);
            call.set_operand(arguments.len() as u32 - 1, is_long);
            let results = builder.new_block(c"fast.results", original);
            builder.branch(builder.field(*call, RAN), [results, original], Some(odds.call(least)));
            builder.move_to_end(results);
            leave(&builder, nest, &signature, *call);
            match planner.round.point {
                Some(Point::Early) => call.mark(gate::PENDING),
                _ => gate::open(function, call),
            }
        }
        Callee::Loose(helper) => {
            let (entry, returns) = absorb(&builder, helper, &arguments, original);
            let is_long = builder.freeze(is_long);
            builder.branch(is_long, [entry, original], Some(odds.long(least)));
            for ret in returns {
                function.erase(ret);
                ret.operand(0).as_instruction().inspect(|&record| function.retire(record));
                builder.move_to_end(ret.block());
                leave(&builder, nest, &signature, ret.operand(0));
            }
        }
    }
    shields.into_iter().for_each(|shield| shield.write(&builder));
}

/// Whether the loop seems to have at least so many iterations.
fn is_long<'f>(
    builder: &Builder<'f>,
    Length { start, end, step }: Length<'f>,
    least: u32,
) -> Value<'f> {
    let (evolution, index) = (builder.function().evolution(), builder.ty(Type::INDEX));
    let number = |scev| {
        let value = evolution.expand(scev, builder.block().terminator());
        let is_pointer = value.ty().address_space().is_some();
        if is_pointer { builder.cast(Opcode::LLVMPtrToInt, value, index) } else { value }
    };
    let distance = start
        .map_or(number(end), |start| builder.binary(Opcode::LLVMSub, number(end), number(start)));
    let least = builder.int(Type::INDEX, i64::from(least) * i64::from(step));
    builder.compare(Predicate::AT_LEAST, builder.cast(Opcode::LLVMZExt, distance, index), least)
}

/// Leaves by the exit that the fast path's `record` names, with its outputs.
fn leave<'f>(builder: &Builder<'f>, nest: &Nest<'f>, signature: &Signature<'f>, record: Value<'f>) {
    let taken = signature.exit_field().map(|field| builder.field(record, field));
    let is_possible =
        |number: &i64| taken.and_then(Value::int_value).is_none_or(|it| it == *number);
    let mut exits =
        (0..).zip(&signature.exits).filter(|(number, _)| is_possible(number)).peekable();
    while let Some((number, edge)) = exits.next() {
        let (from, to) = (builder.block(), edge.to());
        for phi in to.phis() {
            let value = phi.incoming_from(edge.from).expect("the edge leads there");
            let field = nest.defines(value).then(|| signature.field_of(value));
            phi.add_incoming(field.map_or(value, |field| builder.field(record, field)), from);
        }
        let Some(taken) = taken.filter(|_| exits.peek().is_some()) else { return builder.jump(to) };
        let other = builder.new_block(c"fast.results", to);
        let is_it = builder.compare(Predicate::Equal, taken, builder.int(EXIT_NUMBER, number));
        builder.branch(is_it, [to, other], None);
        builder.move_to_end(other);
    }
}
