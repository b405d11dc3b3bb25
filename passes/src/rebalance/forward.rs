//! Keeps in registers the values that a loop stores and soon loads back.
//!
//! ```llvm
//! %last = load i32, ptr %previous     =>    %last = phi i32 [ %first, %entry ], [ %y, %loop ]
//! store i32 %y, ptr %current                store i32 %y, ptr %current
//! ```
//!
//! Otherwise the trip through memory would undo much of what a tree saves on a recurrence. LLVM
//! gets part of the way by unrolling, which a pin prevents.

use super::memory::{self, Access};
use super::region::Code;
use crate::ir::{Builder, Function, Instruction, Loop, Scev};
use crate::plan::{Graph, Id, Traits};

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
    l: Loop<'f>,
    code: &Code<'f>,
    accesses: &[Access<'f>],
) -> Vec<Line<'f>> {
    let (graph, evolution) = (&code.graph, function.evolution());
    let has_effects = graph.order.iter().any(|&id| graph[id].traits.contains(Traits::EFFECTS));
    let is_one_block = l.latch() == Some(l.header());
    let Some(entering) = l.entering().filter(|_| is_one_block && !has_effects) else {
        return Vec::new();
    };
    let may_alias = memory::may_alias(evolution, l, &code.values, accesses);

    let line = |(place, store): (usize, &Access<'f>)| {
        let other =
            |&(a, b): &(usize, usize)| [a, b].contains(&place).then(|| &accesses[a + b - place]);
        let is_only_writer = !may_alias.iter().filter_map(other).any(|other| other.is_store);
        let is_apart = matches!(store.motion, memory::Motion::Step(step)
            if step.constant().is_some_and(|step| step.unsigned_abs() >= store.size.unsigned_abs()));
        (store.is_store && is_only_writer && is_apart).then_some(())?;
        let stored = code.values.instruction(store.id).operand(0);
        let tap = |distance| {
            let reads = |load: &&Access| distance_from(graph, store.id, load.id) == Some(distance);
            let loads: Vec<&Access> = accesses.iter().filter(reads).collect();
            let start = loads.first()?.address.start();
            let loads: Vec<_> = loads.iter().map(|load| code.values.instruction(load.id)).collect();
            let is_whole = loads.iter().all(|load| load.ty() == stored.ty());
            (is_whole && evolution.can_expand(start, entering.terminator()))
                .then_some((loads, start))
        };
        Some(Line {
            l,
            store: code.values.instruction(store.id),
            taps: (1..).map_while(tap).collect(),
        })
    };
    accesses.iter().enumerate().filter_map(line).filter(|line| !line.taps.is_empty()).collect()
}

/// How many iterations back `load` reads `store`, if that is near enough to keep in a register.
fn distance_from(graph: &Graph, store: Id, load: Id) -> Option<u32> {
    let feed = graph.feeds.get(&load).filter(|feed| feed.from == store)?;
    graph[load].traits.contains(Traits::FORWARDED).then_some(feed.distance)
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
