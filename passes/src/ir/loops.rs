//! LLVM's loops.

use super::ffi::{self, Text};
use super::{Block, Change, Function, handle};

handle!(Loop(*mut ffi::Loop));

impl Function {
    /// The innermost loop that holds `block`.
    pub fn loop_of<'f>(&'f self, block: Block<'f>) -> Option<Loop<'f>> {
        // SAFETY: the handles are live.
        Loop::nullable(unsafe { ffi::espalier_loop_of(self.analyses(), block.raw()) })
    }

    /// Gives the loop a block that only enters it, which is returned, and exits that only it leads
    /// to, with a phi for each value that is used after it. None of its blocks then closes an outer
    /// loop, where expanding an evolution may write. The analyses stay valid.
    pub fn isolate<'f>(&'f self, l: Loop<'f>) -> Block<'f> {
        self.note(Change::Blocks);
        // SAFETY: the handles are live.
        unsafe {
            let preheader = ffi::espalier_form_preheader(self.analyses(), l.raw());
            ffi::espalier_form_exits(self.analyses(), l.raw());
            ffi::espalier_form_lcssa(self.analyses(), l.raw());
            Block::new(preheader)
        }
    }
}

impl<'f> Loop<'f> {
    pub fn header(self) -> Block<'f> {
        // SAFETY: the handle is live.
        Block::new(unsafe { ffi::espalier_loop_header(self.raw()) })
    }

    /// The block with the back edge, if there is just one.
    pub fn latch(self) -> Option<Block<'f>> {
        // SAFETY: the handle is live.
        Block::nullable(unsafe { ffi::espalier_loop_latch(self.raw()) })
    }

    /// The block that enters the loop, if there is just one and it ends in a branch or a switch.
    pub fn entering(self) -> Option<Block<'f>> {
        use super::Opcode::{LLVMBr, LLVMSwitch};
        // SAFETY: the handle is live.
        let block = Block::nullable(unsafe { ffi::espalier_loop_entering(self.raw()) })?;
        matches!(block.terminator().opcode(), LLVMBr | LLVMSwitch).then_some(block)
    }

    /// The loop around it.
    pub fn parent(self) -> Option<Self> {
        // SAFETY: the handle is live.
        Self::nullable(unsafe { ffi::espalier_loop_parent(self.raw()) })
    }

    pub fn is_innermost(self) -> bool {
        // SAFETY: the handle is live.
        unsafe { ffi::espalier_loop_is_innermost(self.raw()) }
    }

    pub fn contains(self, block: Block) -> bool {
        // SAFETY: the handles are live.
        unsafe { ffi::espalier_loop_contains(self.raw(), block.raw()) }
    }

    /// An option of the loop's metadata. One without a value counts as 1.
    pub fn option(self, name: &str) -> Option<i64> {
        let mut value = 0;
        // SAFETY: the handle is live.
        unsafe { ffi::espalier_loop_option(self.raw(), Text::new(name), &mut value) }
            .then_some(value)
    }

    /// The usual number of iterations, according to a profile.
    pub fn estimated_trips(self) -> Option<u32> {
        // SAFETY: the handle is live.
        Some(unsafe { ffi::espalier_loop_estimated_trips(self.raw()) }).filter(|&trips| trips > 0)
    }

    pub(super) fn location(self) -> ffi::LLVMMetadataRef {
        // SAFETY: the handle is live.
        unsafe { ffi::espalier_loop_location(self.raw()) }
    }
}
