//! Keeps in registers the values that a loop stores and soon loads back.
//!
//! ```llvm
//! %last = load i32, ptr %previous     =>    %last = phi i32 [ %first, %entry ], [ %y, %loop ]
//! store i32 %y, ptr %current                store i32 %y, ptr %current
//! ```
//!
//! Otherwise the trip through memory would undo much of what a tree saves on a recurrence. LLVM
//! gets part of the way by unrolling, which a pin prevents.

use crate::ir::{Builder, Function, Instruction, Loop, Scev};
use crate::plan::Feed;
use crate::plan::memory::{self, Relay};
use crate::read::memory::Memory;
use crate::read::region::Code;

/// A store, and the loads that read it from one iteration back, from two, and so on.
pub struct Line<'f> {
    l: Loop<'f>,
    store: Instruction<'f>,
    /// For each distance: the loads, and their address in the first iteration.
    taps: Vec<(Vec<Instruction<'f>>, Scev<'f>)>,
}

/// The lines of a loop that is one block. Each of its loads runs in the first iteration, so it can
/// also run before that.
pub fn find<'f>(
    function: &'f Function,
    Code { graph, values }: &Code<'f>,
    memory: &Memory<'f>,
) -> Vec<Line<'f>> {
    let l = memory.of_loop;
    let is_one_block = l.latch() == Some(l.header());
    let Some(entering) = l.entering().filter(|_| is_one_block && !graph.has_effects()) else {
        return Vec::new();
    };
    let line = |Relay { store, loads }| {
        let tap = |distance| {
            let at_distance = || loads.iter().filter(|it| it.0 == distance).map(|it| it.1);
            let start = memory.address(at_distance().next()?).start();
            let loads = at_distance().map(|load| values.instruction(load)).collect();
            function.evolution().can_expand(start, entering.terminator()).then_some((loads, start))
        };
        let taps = (1..=Feed::IN_FLIGHT).map_while(tap).collect();
        Line { l, store: values.instruction(store), taps }
    };
    let relays = memory::relays(graph, &memory.accesses, &memory.may_alias(values));
    relays.into_iter().map(line).filter(|line| !line.taps.is_empty()).collect()
}

/// Replaces the line's loads with phis.
pub fn write<'f>(function: &'f Function, line: &Line<'f>) {
    let (header, preheader) = (line.l.header(), function.isolate(line.l));
    let builder = Builder::before(function, line.store);
    let mut newer = None;
    let mut phis = Vec::new();
    for (loads, start) in &line.taps {
        let address = function.evolution().expand(*start, preheader.terminator());
        builder.move_before(preheader.terminator());
        let ty = loads[0].ty();
        let first = builder.copy(loads[0], ty, &[builder.pointing_to(address, ty)]);
        builder.move_before(header.instructions().next().expect("a block is not empty"));
        let phi = builder.phi(ty);
        phi.add_incoming(first, preheader);
        phi.add_incoming(newer.unwrap_or_else(|| line.store.operand(0)), header);
        newer = Some(*phi);
        phis.extend(loads.iter().map(|&load| (load, *phi)));
    }
    for (load, phi) in phis {
        load.replace_with(phi);
        function.retire(load);
    }
}
