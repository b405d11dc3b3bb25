//! The rebalancer's way to the scheduler, for when it is given a datapath.

use super::Options;
use super::read::{self, Body};
use crate::ir::Function;
use crate::plan::tree::{Fitter, Tree, Verdict};
use crate::plan::{Id, Machine};
use crate::read::region::Code;

/// Decides each of the `trees` in `code` by the schedules that its shapes give.
pub fn plan_trees<'f>(
    function: &'f Function,
    code: &mut Code<'f>,
    trees: &[Tree],
    options: &Options,
) -> Vec<Verdict> {
    let machine = Machine { hardware: None, lowering: &function.target() };
    let fitter = Fitter { datapath: &options.datapath, budget: options.budget, machine };
    let blocks: Vec<_> = read::blocks(code).collect();
    let read = |first: Id, last: Id| {
        let from = blocks.partition_point(|ids| ids[ids.len() - 1] < first);
        let listing = |ids: &&[Id]| {
            let body = Body::read(function, code, ids);
            body.problem(function, code, options);
            body.listing
        };
        blocks[from..].iter().take_while(|ids| ids[0] <= last).map(listing).collect()
    };
    let mut graph = code.graph.clone();
    let verdicts = fitter.plan(&mut graph, trees, read);
    code.graph = graph;
    verdicts
}
