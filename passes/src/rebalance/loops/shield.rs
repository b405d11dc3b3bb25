//! Hides from LLVM's SLP vectoriser that the original's results now meet the fast path's.
//!
//! ```llvm
//!                                               %z.own = call @llvm.arithmetic.fence(%z)
//! %r = phi [ %z, %loop ], [ %fast, %ran ]  =>   %r = phi [ %z.own, %left ], [ %fast, %ran ]
//! ```
//!
//! That pass tries to make vectors of whatever computes a phi's operand. In a float recurrence it
//! often can, and the original would then be slower than without the plugin, and round otherwise.

use crate::ir::{Builder, Instruction, Opcode};
use crate::read::nest::ExitEdge;
use crate::rebalance::write;

/// The phis of one exit that merged nothing before there was a fast path.
pub struct Shield<'f> {
    edge: ExitEdge<'f>,
    phis: Vec<Instruction<'f>>,
}

impl<'f> Shield<'f> {
    /// The loop has been isolated, and the fast path does not lead to its exits yet.
    pub fn new(edge: ExitEdge<'f>) -> Self {
        let is_new_merge = |phi: &Instruction| {
            let ty = phi.ty().describe();
            ty.is_float()
                && !ty.is_vector()
                && phi.operands().len() == 1
                && phi.users().all(|user| user.opcode() != Opcode::LLVMPHI)
        };
        Self { edge, phis: edge.to().phis().filter(is_new_merge).collect() }
    }

    pub fn write(self, builder: &Builder<'f>) {
        if self.phis.is_empty() {
            return;
        }
        let exit = self.edge.to();
        let left = builder.new_block(c"original.exit", exit);
        builder.divert([self.edge.from, exit], [left; 2]);
        builder.move_before(left.terminator());
        for phi in self.phis {
            let result = phi.incoming_from(left).expect("it was just led there");
            phi.redirect_incoming(left, left, write::pin(builder, result, result.ty().describe()));
        }
    }
}
