//! Has a loop that got a tree keep its last stored values in registers.
//!
//! Otherwise the trip through memory would undo much of what the tree saves. LLVM gets part of the
//! way by unrolling, which a pin prevents.

use either::Either;

use super::{remarks, write};
use crate::ir::{Builder, Function, Loop};
use crate::plan::strategies::in_place::{InPlace, in_place};
use crate::plan::{Machine, Refusal, check};
use crate::read::depth::Depths;
use crate::read::problem::{ProblemReader, Reading};
use crate::read::region::{Region, Values};
use crate::read::simple_loop::SimpleLoop;

pub struct Forwarding<'f> {
    l: Loop<'f>,
    values: Values<'f>,
    edits: InPlace,
}

impl<'f> Forwarding<'f> {
    /// Only for a loop of one block. Each of its loads runs in the first iteration, so it can also
    /// run before that.
    pub fn plan(
        function: &'f Function,
        region: &Region<'f>,
        machine: Machine,
        depths: &Depths<'f>,
    ) -> Option<Self> {
        let simple = SimpleLoop::new(region).ok().filter(|_| region.blocks.len() == 1)?;
        let reader = ProblemReader::new(function, simple, machine, depths, region.read(function));
        let Reading { problem, values, .. } = reader.ok()?.reading;
        let edits = in_place(&problem)?;
        if let Err(fault) = check::fast_path(&problem, &edits.as_fast_path, 0) {
            let remark = || remarks::about_refusal(Refusal::FailedCheck(fault));
            remarks::emit(function, Either::Right(simple.l), remark);
            return None;
        }
        Some(Self { l: simple.l, values, edits })
    }

    pub fn write(self, function: &'f Function) {
        let Self { l, mut values, edits: InPlace { graph, setup, phis, loads, .. } } = self;
        let (header, preheader) = (l.header(), function.isolate(l));
        let builder = Builder::before(function, preheader.terminator());
        setup.iter().for_each(|&id| _ = write::node(&builder, &graph, &mut values, id));
        for &id in &phis {
            let first = values.get(graph[id].operands[0]);
            builder.move_before(header.instructions().next().expect("a block is not empty"));
            let phi = builder.phi(first.ty());
            phi.add_incoming(first, preheader);
            values.set(id, *phi);
        }
        for &id in &phis {
            let next = write::operand(&builder, &graph, &values, graph.feeds[&id].from);
            values.instruction(id).add_incoming(next, header);
        }
        for (load, phi) in loads {
            values.instruction(load).replace_with(values.get(phi));
            function.retire(values.instruction(load));
        }
    }
}
