//! LLVM's loops.

use super::ffi::{self, Text};
use super::{BasicBlock, Change, Function, handle};

handle!(Loop(*mut ffi::Loop));

impl Function {
    /// The innermost loop that holds `block`.
    pub fn loop_of<'f>(&'f self, block: BasicBlock<'f>) -> Option<Loop<'f>> {
        // SAFETY: the handles are live.
        Loop::nullable(unsafe { ffi::espalier_loop_of(self.analyses(), block.raw()) })
    }

    /// The iterations of a usual run, if a profile has measured them.
    pub fn profiled_trips(&self, l: Loop) -> Option<u32> {
        let entering = l.entering().filter(|_| self.has_profile())?;
        // LLVM estimates only a loop that leaves at its end, so for others frequencies are compared.
        let ratio = || (self.frequency(l.header()) / self.frequency(entering)) as u32;
        Some(l.estimated_trips().unwrap_or_else(ratio))
    }

    /// Gives the loop a block that only enters it, which is returned, and exits that only it leads
    /// to, with a phi for each value that is used after it. None of its blocks then closes an outer
    /// loop, where expanding an evolution may write. The analyses stay valid.
    pub fn isolate<'f>(&'f self, l: Loop<'f>) -> BasicBlock<'f> {
        self.note(Change::Blocks);
        // SAFETY: the handles are live.
        unsafe {
            let preheader = ffi::espalier_form_preheader(self.analyses(), l.raw());
            ffi::espalier_form_exits(self.analyses(), l.raw());
            ffi::espalier_form_lcssa(self.analyses(), l.raw());
            BasicBlock::new(preheader)
        }
    }
}

impl<'f> Loop<'f> {
    pub fn header(self) -> BasicBlock<'f> {
        // SAFETY: the handle is live.
        BasicBlock::new(unsafe { ffi::espalier_loop_header(self.raw()) })
    }

    /// The block with the back edge, if there is just one.
    pub fn latch(self) -> Option<BasicBlock<'f>> {
        // SAFETY: the handle is live.
        BasicBlock::nullable(unsafe { ffi::espalier_loop_latch(self.raw()) })
    }

    /// The block that enters the loop, if there is just one and it ends in a branch or a switch.
    pub fn entering(self) -> Option<BasicBlock<'f>> {
        use super::Opcode::{LLVMBr, LLVMSwitch};
        // SAFETY: the handle is live.
        let block = BasicBlock::nullable(unsafe { ffi::espalier_loop_entering(self.raw()) })?;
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

    pub fn contains(self, block: BasicBlock) -> bool {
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
