//! A copy of the loop that calls the fast path once, after so many iterations.
//!
//! ```text
//! start:  run the loop, but for at most `cap` iterations
//!         if the fast path runs from there, return its results
//!         go back to start, with no cap
//! ```
//!
//! That is how a run of unknown length proves to be long, and how residues come to be reduced. If the
//! latch has a count, the cap only lowers that, and so costs an iteration nothing.

use super::callee::{Callee, absorb};
use super::copy::copy;
use super::odds::Odds;
use super::signature::{RAN, Signature};
use super::write::FINAL;
use crate::ir::{BasicBlock, Builder, Function, Helper, Opcode, Scev, Value};
use crate::plan::{Hardware, Predicate, Type};
use crate::read::nest::{LEVELS_OF_LOOP, Nest, nests};
use crate::read::problem::needs_call;
use crate::rebalance::round::DONE;
use crate::rebalance::selects;
use crate::rebalance::write::pin;

/// It has the fast path's signature, and never declines.
pub fn warm_up<'f>(
    function: &'f Function,
    hardware: &Hardware,
    (nest, signature): (&Nest<'f>, &Signature<'f>),
    fast_path: Callee<'f>,
    iterations: u32,
) -> Helper {
    let known_count = nest.l.latch().and_then(|it| function.evolution().exit_count(nest.l, it));
    let known_count = known_count.and_then(Scev::constant).filter(|&it| it >= 0);
    let helper = signature.helper(function);
    copy(&helper, function, nest, signature, None);
    {
        let nest = nests(&helper, LEVELS_OF_LOOP).remove(0);
        let (header, latch) = (nest.l.header(), nest.l.latch().expect("a copy has one back edge"));
        let (entry, state) = (helper.isolate(nest.l), nest.state_from(latch));
        let builder = Builder::before(&helper, latch.terminator());
        let count = count(&builder, hardware, &nest);
        selects::protect(&nest.own.blocks);

        let [start, calling, again] =
            [c"warm.start", c"warm.call", c"warm.again"].map(|it| builder.new_block(it, header));
        entry.redirect(header, start);
        builder.move_to_end(start);
        let restart = |first, second| {
            let phi = builder.phi(Value::ty(first));
            phi.add_incoming(first, entry);
            phi.add_incoming(second, again);
            *phi
        };
        for ((phi, first), &second) in header.phis().zip(nest.state_from(entry)).zip(&state) {
            phi.redirect_incoming(entry, start, restart(first, second));
        }
        builder.move_before(entry.terminator());
        let [one, cap] = [1, iterations].map(|it| builder.int(Type::INDEX, it.into()));
        let [first, second] = match count {
            Some(count) => {
                let rounds =
                    builder.intrinsic("umin", &[count, builder.binary(Opcode::LLVMSub, cap, one)]);
                let [first, all] =
                    [rounds, count].map(|it| builder.binary(Opcode::LLVMAdd, it, one));
                [first, builder.binary(Opcode::LLVMSub, all, cap)]
            }
            // It is too wide to count down to zero again.
            None => [cap, builder.int(Type::INDEX, 0)],
        };
        builder.move_to_end(start);
        // Were this block empty, LLVM would make one loop of the two, with a slower latch.
        let mut trips = pin(&builder, restart(first, second), Type::INDEX);
        // LLVM unrolls a loop with several exits only if it sees that this leaves nothing over.
        let total = count.map_or(Some(0), |_| Some(known_count?.wrapping_add(1)));
        let zeros = total.map_or(0, |total| (total | i64::from(iterations)).trailing_zeros());
        if zeros > 0 {
            trips = builder.binary(Opcode::LLVMAnd, trips, builder.int(Type::INDEX, -1 << zeros));
        }
        builder.jump(header);
        builder.move_to_end(again);
        builder.jump(start);
        again.copy_loop_options(latch, &FINAL);
        builder.locate_at(latch.terminator());
        let blocks = [start, header, latch, calling];
        let counting = count_down(&builder, blocks, trips, count.is_some(), iterations);
        let has_one_exit = count.is_some() && signature.exits.len() == 1;
        counting.take_loop_options(counting, if has_one_exit { &FINAL } else { &[DONE] });

        let mut arguments = Vec::from_iter(helper.parameters());
        let inputs = signature.inputs.len();
        arguments.splice(inputs..inputs + state.len(), state);
        builder.move_to_end(calling);
        call(&builder, fast_path, &arguments, again);
    }
    helper
}

/// How often the latch goes round, if that can be computed ahead of the loop.
fn count<'f>(builder: &Builder<'f>, hardware: &Hardware, nest: &Nest<'f>) -> Option<Value<'f>> {
    let (evolution, before) = (builder.function().evolution(), nest.l.entering()?.terminator());
    let latch = nest.l.latch().filter(|it| it.terminator().opcode() == Opcode::LLVMBr)?;
    let count = evolution.exit_count(nest.l, latch).filter(|_| latch.successors().len() == 2)?;
    let is_cheap = count.ty().describe().bits() <= 64 && !needs_call(hardware, count);
    (is_cheap && evolution.can_expand(count, before)).then_some(())?;
    let count = evolution.expand(count, before);
    builder.move_before(before);
    // It may be poison if the latch is never reached.
    Some(builder.cast(Opcode::LLVMZExt, builder.freeze(count), builder.ty(Type::INDEX)))
}

/// Has the loop run at most `trips` iterations, and then go to `calling`. If it is sure not to leave
/// at its latch before that, the latch's own test waits until then. Returns the new latch.
fn count_down<'f>(
    builder: &Builder<'f>,
    [start, header, latch, calling]: [BasicBlock<'f>; 4],
    trips: Value<'f>,
    includes_latch: bool,
    iterations: u32,
) -> BasicBlock<'f> {
    let end = latch.terminator();
    let (counting, over) = if includes_latch {
        let own_test = builder.split_before(end, "warm.end");
        own_test.redirect(header, calling);
        (latch, own_test)
    } else {
        let counting = builder.new_block(c"warm.up", calling);
        latch.redirect(header, counting);
        (counting, calling)
    };
    let was_latch = end.block();
    for phi in header.phis() {
        let next = phi.incoming_from(was_latch).expect("it was the latch");
        phi.enter_only_from(was_latch, counting, next);
    }
    builder.move_before(header.instructions().next().expect("a block is not empty"));
    builder.locate_at(end);
    let left = builder.phi(trips.ty());
    builder.move_to_end(counting);
    let fewer = builder.binary(Opcode::LLVMSub, *left, builder.int(Type::INDEX, 1));
    left.add_incoming(trips, start);
    left.add_incoming(fewer, counting);
    let is_over = builder.compare(Predicate::Equal, fewer, builder.int(Type::INDEX, 0));
    builder.branch(is_over, [over, header], Some(Odds::warm(iterations)));
    counting.take_loop_options(was_latch, &[]);
    counting
}

/// Returns what the fast path does, unless that declines.
fn call<'f>(
    builder: &Builder<'f>,
    fast_path: Callee<'f>,
    arguments: &[Value<'f>],
    declined: BasicBlock<'f>,
) {
    match fast_path {
        Callee::Kept(function) => {
            let (record, ran) =
                (*builder.call_helper(function, arguments), builder.last_block(c"warm.ran"));
            builder.branch(builder.field(record, RAN), [ran, declined], Some(Odds::SAFE));
            builder.move_to_end(ran);
            builder.ret(record);
        }
        Callee::Loose(blocks) => builder.jump(absorb(builder, blocks, arguments, declined).0),
    }
}
