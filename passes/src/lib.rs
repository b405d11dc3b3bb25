//! Espalier, an LLVM pass plugin that flattens serial arithmetic. `docs/architecture.md` is the map.

mod host;
mod ir;
mod parameters;
mod pipeline;
mod plan;
mod rebalance;
mod report;

use pipeline::{Entry, Role};

/// Every pass, by the name that a pipeline gives it.
const PASSES: &[Entry] = &[Entry {
    name: rebalance::NAME,
    parameters: rebalance::PARAMETERS,
    role: Role::Rewriter,
    build: rebalance::build,
}];
