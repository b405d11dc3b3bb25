//! Espalier, an LLVM pass plugin that flattens serial arithmetic. `docs/architecture.md` is the map.

mod add_to_sub;

mod host;
mod inspect;
mod ir;
mod mem2reg_rebalance;
mod parameters;
mod pass;
mod pipeline;
mod plan;
mod read;
mod rebalance;
mod report;
mod schedule;
mod sites;

use inspect::{adds, gep_loads, phi_same_block};
use pass::{Entry, Role};

/// Every pass, by the name that a pipeline gives it.
const PASSES: &[Entry] = &[
    Entry {
        name: rebalance::NAME,
        parameters: rebalance::PARAMETERS,
        role: Role::Rewriter,
        build: rebalance::build,
    },
    Entry {
        name: mem2reg_rebalance::NAME,
        parameters: rebalance::PARAMETERS,
        role: Role::Rewriter,
        build: mem2reg_rebalance::build,
    },
    Entry {
        name: add_to_sub::NAME,
        parameters: add_to_sub::PARAMETERS,
        role: Role::Rewriter,
        build: add_to_sub::build,
    },
    Entry {
        name: adds::NAME,
        parameters: inspect::PARAMETERS,
        role: Role::Inspector,
        build: adds::build,
    },
    Entry {
        name: gep_loads::NAME,
        parameters: inspect::PARAMETERS,
        role: Role::Inspector,
        build: gep_loads::build,
    },
    Entry {
        name: phi_same_block::NAME,
        parameters: inspect::PARAMETERS,
        role: Role::Inspector,
        build: phi_same_block::build,
    },
    Entry {
        name: schedule::print::NAME,
        parameters: schedule::print::PARAMETERS,
        role: Role::Inspector,
        build: schedule::print::build,
    },
    Entry {
        name: schedule::dot::NAME,
        parameters: schedule::dot::PARAMETERS,
        role: Role::Inspector,
        build: schedule::dot::build,
    },
];
