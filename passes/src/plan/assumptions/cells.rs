//! Keeps in a register what a loop keeps at one address, although a store might hit it.
//!
//! ```text
//!                                       z = f->z
//! for i in 0..n                         for i in 0..n
//!     f->z = f->a * f->z + x[i]   =>        z = a * z + x[i]
//!     y[i] = f->z                           y[i] = z
//!                                       f->z = z
//! ```

use super::overlap::{self, Separation};
use super::template::Template;
use crate::plan::problem::Problem;
use crate::plan::problem::memory::Access;

/// The accesses of one invariant address, in program order.
pub struct Cell<'a> {
    accesses: Vec<&'a Access>,
    /// What keeps all others from it.
    pub separations: Vec<Separation>,
}

/// The cells that can leave memory.
pub fn cells(problem: &Problem) -> Vec<Cell<'_>> {
    let graph = &problem.graph;
    let cell = |first: &Access| {
        let ty = graph[first.value(graph)].ty;
        let is_member = |it: &&Access| {
            // A description tells apart only the types of numbers.
            let is_alike = ty.is_number() && graph[it.value(graph)].ty == ty;
            let is_there = (it.family, it.offset, it.step) == (first.family, first.offset, Some(0));
            is_there && (is_alike || it.id == first.id)
        };
        let accesses: Vec<_> = problem.accesses.iter().filter(is_member).collect();
        (accesses.first()?.id == first.id).then_some(())?;
        let is_written = accesses.iter().any(|it| it.is_store);
        // State is written back even if an exit comes first, and a result by the next iteration.
        let may_wait = if first.is_store { problem.leaves_at_end } else { problem.is_counted() };
        (may_wait || !is_written).then_some(())?;
        let mut separations = Vec::new();
        for access in &accesses {
            let others = problem.rivals(access).filter(|it| !is_member(it));
            separations.extend(overlap::never_meet(problem, access, others).ok()?);
        }
        Some(Cell { accesses, separations })
    };
    let cells = problem.accesses.iter().filter_map(cell);
    if graph.has_effects() { Vec::new() } else { cells.collect() }
}

impl Cell<'_> {
    pub fn apply(self, template: &mut Template) {
        let (graph, first) = (&template.problem.graph, self.accesses[0]);
        let last_store = self.accesses.iter().rfind(|it| it.is_store);
        let mut value = match last_store {
            None => template.load_ahead(first.id, 0),
            Some(_) if first.is_store => {
                template.drops_stores = true;
                first.value(graph)
            }
            Some(store) => {
                let initial = template.load_ahead(first.id, 0);
                let phi = template.add_phi(initial, store.value(graph));
                template.write_backs.push((store.id, phi));
                phi
            }
        };
        for access in self.accesses {
            if access.is_store {
                value = access.value(graph);
                template.program.graph.order.retain(|&id| id != access.id);
            } else {
                template.replaced.insert(access.id, value);
            }
            template.promoted.push(access.id);
        }
        template.separations.extend(self.separations);
    }
}
