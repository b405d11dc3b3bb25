//! What each strategy makes of a system.

use super::block::Block;
use crate::plan::{Id, Refusal};

/// A system that has been rewritten for a block.
pub trait Recurrence {
    /// Adds the work that loads at once, and so must come after the block's exits.
    fn run(&mut self, _block: &mut Block) -> Result<(), Refusal> {
        Ok(())
    }

    /// The values of the system's phis after the last block.
    fn resume(&self, block: &mut Block) -> Vec<Id>;
}
