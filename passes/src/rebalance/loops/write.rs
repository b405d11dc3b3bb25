//! Writes a fast path ahead of a helper's copy of the loop, which then runs only the rest.

use std::ffi::CStr;

use super::odds::Odds;
use super::signature::decline;
use crate::ir::{BasicBlock, Builder, Helper, Instruction, Value};
use crate::plan::strategies::fast_path::{FastPath, Finish, Stage, Test};
use crate::plan::{Id, Op};
use crate::read::classify;
use crate::read::region::Values;
use crate::read::simple_loop::SimpleLoop;
use crate::rebalance::round::DONE;
use crate::rebalance::{selects, write};

/// The new loops are as wide and as long as they should be.
pub const FINAL: [&str; 2] = [DONE, "llvm.loop.unroll.disable"];

pub struct Writer<'a, 'f> {
    pub builder: Builder<'f>,
    pub path: &'a FastPath,
    /// The copy, which has been isolated.
    pub rest: SimpleLoop<'a, 'f>,
    pub values: Values<'f>,
    /// Whether a sampling profiler must be told how many iterations a block has.
    pub is_sampled: bool,
}

impl<'f> Writer<'_, 'f> {
    pub fn write(mut self, helper: &'f Helper, mut odds: Odds) {
        let (path, SimpleLoop { region, l, latch, .. }) = (self.path, self.rest);
        let (header, preheader) = (l.header(), l.entering().expect("it has been isolated"));
        let (declined, start) = (decline(helper), self.block(c"fast.guard"));
        preheader.redirect(header, start);
        self.builder.move_to_end(start);
        path.guards.iter().for_each(|guard| self.go_on_if(guard, declined, Some(Odds::SAFE)));
        self.operations(&path.prologue);
        for stage in &path.stages {
            self.stage(stage, odds);
            odds = odds.at_most(stage.layout.iterations.div_ceil(2));
        }
        path.has_begun.iter().for_each(|test| self.go_on_if(test, declined, Some(Odds::SAFE)));
        self.operations(&path.epilogue);

        let end = self.builder.block();
        let resume = Vec::from_iter(path.resume.iter().map(|&id| self.value(id)));
        let nexts = Vec::from_iter(header.phis().filter_map(|phi| phi.incoming_from(latch)));
        header
            .phis()
            .zip(&resume)
            .for_each(|(phi, &value)| phi.redirect_incoming(preheader, end, value));
        latch.take_loop_options(latch, &FINAL);
        odds.set_trips(header, latch);
        selects::protect(&region.blocks);
        let exit = latch.successors().find(|&block| block != header);
        let Some(exit) = exit.filter(|_| path.finish != Finish::Never) else {
            return self.builder.jump(header);
        };
        match path.finish {
            Finish::If(is_done) => self.builder.branch(self.value(is_done), [exit, header], None),
            _ => {
                // The copy is left with no way in, and goes with the other unreachable blocks.
                let unreachable = self.block(c"fast.never");
                header.phis().for_each(|phi| {
                    phi.redirect_incoming(end, unreachable, self.builder.poison(phi.ty()))
                });
                self.builder.jump(exit);
                self.builder.move_to_end(unreachable);
                self.builder.jump(header);
            }
        }
        for result in exit.phis() {
            let last = result.incoming_from(latch).expect("the latch leaves to it");
            let place = nexts.iter().position(|&next| next == last);
            result.add_incoming(place.map_or(last, |place| resume[place]), end);
        }
    }

    fn block(&self, name: &CStr) -> BasicBlock<'f> {
        self.builder.new_block(name, self.rest.l.header())
    }

    fn value(&self, id: Id) -> Value<'f> {
        write::operand(&self.builder, &self.path.graph, &self.values, id)
    }

    fn operations(&mut self, operations: &[Id]) {
        for &id in operations {
            write::node(&self.builder, &self.path.graph, &mut self.values, id);
        }
    }

    /// Goes on in a new block if the test holds.
    fn go_on_if(&mut self, test: &Test, otherwise: BasicBlock<'f>, odds: Option<[u32; 2]>) {
        self.operations(&test.operations);
        let next = self.block(c"blocked.setup");
        self.builder.branch(self.value(test.holds), [next, otherwise], odds);
        self.builder.move_to_end(next);
    }

    fn stage(&mut self, stage: &Stage, odds: Odds) {
        let graph = &self.path.graph;
        let skip = stage.entry.as_ref().map(|entry| {
            let (testing, after) =
                (self.builder.block(), self.builder.last_block(c"blocked.after"));
            self.go_on_if(entry, after, odds.measured(stage.least_trips));
            (testing, after)
        });
        self.operations(&stage.setup);
        self.body(stage, odds);
        self.operations(&stage.join);
        let join = self.builder.block();
        if let Some((_, after)) = skip {
            self.builder.jump(after);
            self.builder.move_to_end(after);
        }
        for &id in &stage.results {
            let mut result = self.value(graph[id].operands[0]);
            if let Some((testing, _)) = skip {
                let phi = self.builder.phi(result.ty());
                phi.add_incoming(result, join);
                phi.add_incoming(self.value(graph[id].operands[1]), testing);
                result = *phi;
            }
            self.values.set(id, result);
        }
    }

    /// Writes the loop of blocks, and goes on in the block that it leaves to.
    fn body(&mut self, stage: &Stage, odds: Odds) {
        let (graph, setup) = (&self.path.graph, self.builder.block());
        let (header, join) = (self.block(c"blocked.body"), self.block(c"blocked.join"));
        self.builder.jump(header);
        self.builder.move_to_end(header);
        let (mut phis, mut early_exits) = (Vec::new(), Vec::new());
        let (operations, count_exit) =
            stage.body.split_at(stage.body.len() - usize::from(stage.is_counted));
        for &id in operations {
            match graph[id].op {
                Op::Phi => {
                    let phi = self.builder.loop_phi(self.value(graph[id].operands[0]), setup);
                    self.values.set(id, *phi);
                    phis.push((id, phi));
                }
                op @ (Op::LeaveIf(_) | Op::GiveUpUnless(_)) => {
                    let odds = if matches!(op, Op::GiveUpUnless(_)) {
                        Odds::SOUND
                    } else {
                        odds.no_exit()
                    };
                    let stay = self.builder.new_block(c"blocked.body", join);
                    early_exits.push(self.builder.block());
                    self.leave_if(id, [stay, join], odds);
                    self.builder.move_to_end(stay);
                }
                _ => self.operations(&[id]),
            }
        }
        let (iterations, latch) = (stage.layout.iterations, self.builder.block());
        self.copy_probes(iterations);
        match count_exit {
            &[id] => self.leave_if(id, [header, join], odds.another_block(iterations)),
            _ => self.builder.jump(header),
        }
        latch.copy_loop_options(self.rest.latch, &FINAL);
        let blocks = [&early_exits[..], &[latch]].concat();
        blocks
            .iter()
            .filter(|_| self.is_sampled)
            .for_each(|block| block.multiply_samples(iterations));
        selects::protect(&blocks);

        self.builder.move_to_end(join);
        let nexts: Vec<_> = phis.iter().map(|(id, _)| self.value(graph.feeds[id].from)).collect();
        for ((id, phi), next) in phis.into_iter().zip(nexts) {
            phi.redirect_incoming(header, latch, next);
            let last = self.builder.phi(phi.ty());
            early_exits.iter().for_each(|&block| last.add_incoming(*phi, block));
            count_exit.iter().for_each(|_| last.add_incoming(next, latch));
            self.values.set(id, *last);
        }
    }

    /// A profiler that counts by probes must see every iteration.
    fn copy_probes(&self, iterations: u32) {
        let probes: Vec<Instruction> =
            self.rest.region.instructions().filter(|&it| classify::is_probe(it)).collect();
        (0..iterations).flat_map(|_| &probes).for_each(|&probe| _ = self.builder.duplicate(probe));
    }

    /// Branches to the first block to stay in the loop, or to the second.
    fn leave_if(&self, exit: Id, mut targets: [BasicBlock<'f>; 2], mut odds: [u32; 2]) {
        let node = &self.path.graph[exit];
        if node.op == Op::LeaveIf(true) {
            targets.reverse();
            odds.reverse();
        }
        self.builder.branch(self.value(node.operands[0]), targets, Some(odds));
    }
}
