//! The copy of the original loop that runs what the blocks leave.

use crate::ir::{Block, Builder, Instruction, Value};
use crate::read::problem::SimpleLoop;
use crate::rebalance::selects;

/// The copy, and the way into it.
pub struct Rest<'f> {
    pub entrance: Block<'f>,
    pub header: Block<'f>,
    pub latch: Block<'f>,
    /// What each of the original's phis starts from.
    phis: Vec<Instruction<'f>>,
}

impl<'f> Rest<'f> {
    /// Copies the loop and joins the copy to its exits. Nothing leads to its entrance yet.
    pub fn copy(
        builder: &Builder<'f>,
        simple: SimpleLoop<'_, 'f>,
        preheader: Block<'f>,
        options: &[&str],
    ) -> Self {
        let SimpleLoop { region, l, .. } = simple;
        let mut results = Vec::new();
        for (place, &block) in region.blocks.iter().enumerate() {
            let exits = block.successors().filter(|&exit| !l.contains(exit));
            results.extend(
                exits
                    .flat_map(Block::phis)
                    .filter_map(|phi| Some((place, phi, phi.incoming_from(block)?))),
            );
        }
        let values: Vec<_> = results.iter().map(|result| result.2).collect();
        let (blocks, values) = Block::copy_all(&region.blocks, &values);
        for ((place, phi, _), value) in results.into_iter().zip(values) {
            phi.add_incoming(value, blocks[place]);
        }
        let (header, latch) = (blocks[0], blocks[blocks.len() - 1]);
        latch.take_loop_options(latch, options);
        selects::protect(&blocks);
        let entrance = builder.new_block(c"blocked.rest", header);
        builder.move_to_end(entrance);
        let start = |copy: Instruction<'f>| {
            let start = builder.phi(copy.ty());
            copy.redirect_incoming(preheader, entrance, *start);
            start
        };
        let phis = header.phis().map(start).collect();
        builder.jump(header);
        Self { entrance, header, latch, phis }
    }

    /// Gives the phis their values for when `block` leads here.
    pub fn start_from(&self, block: Block<'f>, values: &[Value<'f>]) {
        self.phis.iter().zip(values).for_each(|(phi, &value)| phi.add_incoming(value, block));
    }
}
