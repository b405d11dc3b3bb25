//! Ways to remove instructions: LLVM's own clean-up passes, and one at a time.

use super::{Change, Function, Instruction, ffi};

/// LLVM's passes of these names.
#[derive(Clone, Copy, Debug)]
pub enum Cleanup {
    Mem2Reg,
    InstSimplify,
    Adce,
    SimplifyCfg,
    /// Of loops with a small constant trip count.
    FullUnroll,
    UnreachableBlocks,
}

impl Function {
    /// Commits, then runs the pass.
    pub fn clean_up(&mut self, pass: Cleanup) {
        let (run, change): (unsafe extern "C" fn(_, _) -> _, _) = match pass {
            Cleanup::Mem2Reg => (ffi::espalier_mem2reg, Change::Instructions),
            Cleanup::InstSimplify => (ffi::espalier_instsimplify, Change::Instructions),
            Cleanup::Adce => (ffi::espalier_adce, Change::Blocks),
            Cleanup::SimplifyCfg => (ffi::espalier_simplifycfg, Change::Blocks),
            Cleanup::FullUnroll => (ffi::espalier_unroll_fully, Change::Blocks),
            Cleanup::UnreachableBlocks => (ffi::espalier_remove_unreachable, Change::Blocks),
        };
        self.commit();
        // SAFETY: `&mut self` shows that no handle is left to dangle.
        if unsafe { run(self.analyses(), self.raw()) } {
            self.note(change);
            self.commit();
        }
    }

    /// Gives the users of a binary operation its first operand, and has the next commit delete it
    /// and nothing else.
    pub fn bypass(&self, operation: Instruction) {
        let (raw, first) = (operation.raw(), operation.operand(0));
        assert!(operation.operands().map(|it| it.ty()).eq([operation.ty(); 2]));
        // SAFETY: the handles are live, and the operands and the result are of one type.
        unsafe {
            let poison = ffi::LLVMGetPoison(operation.ty().raw());
            // In unreachable code an instruction can be its own operand.
            ffi::LLVMReplaceAllUsesWith(
                raw,
                if first == *operation { poison } else { first.raw() },
            );
            (0..2).for_each(|index| ffi::LLVMSetOperand(raw, index, poison));
        }
        self.retire(operation);
    }
}
