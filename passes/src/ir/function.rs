//! A function, with the analysis manager that serves it.

use std::cell::{Cell, RefCell};
use std::iter::successors;

use rustc_hash::FxHashSet;

use super::ffi::{self, Text};
use super::{BasicBlock, Instruction, Type, Value};
use crate::plan;

pub struct Function {
    raw: ffi::LLVMValueRef,
    analyses: *mut ffi::AnalysisManager,
    reach: Reach,
    retired: RefCell<Vec<ffi::LLVMValueRef>>,
    erased: RefCell<FxHashSet<ffi::LLVMValueRef>>,
    uncommitted: Cell<Change>,
    committed: Change,
}

/// How much of a function has changed, and so which analyses still hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Change {
    Nothing,
    Instructions,
    Blocks,
}

/// What a pass may change, by the kind of pass manager that runs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Reach {
    Function,
    /// It may add functions too.
    Module,
}

impl Function {
    /// # Safety
    /// `raw` is a function and `analyses` is its manager. Both outlive the result, and
    /// nothing else touches the function meanwhile.
    pub(crate) unsafe fn new(
        raw: ffi::LLVMValueRef,
        analyses: *mut ffi::AnalysisManager,
        reach: Reach,
    ) -> Self {
        let (retired, erased) = Default::default();
        let uncommitted = Cell::new(Change::Nothing);
        Self { raw, analyses, reach, retired, erased, uncommitted, committed: Change::Nothing }
    }

    pub(super) fn raw(&self) -> ffi::LLVMValueRef {
        self.raw
    }

    pub(super) fn module(&self) -> ffi::LLVMModuleRef {
        // SAFETY: the function is live.
        unsafe { ffi::LLVMGetGlobalParent(self.raw) }
    }

    pub(super) fn context(&self) -> ffi::LLVMContextRef {
        // SAFETY: the module is live.
        unsafe { ffi::LLVMGetModuleContext(self.module()) }
    }

    pub(super) fn analyses(&self) -> *mut ffi::AnalysisManager {
        self.analyses
    }

    pub fn reach(&self) -> Reach {
        self.reach
    }

    pub fn name(&self) -> String {
        Value::new(self.raw).name()
    }

    /// Whether its exception handlers are compiled as functions of their own, as on Windows.
    pub fn has_funclets(&self) -> bool {
        // SAFETY: the function is live.
        unsafe { ffi::espalier_has_funclets(self.raw) }
    }

    pub fn has_garbage_collector(&self) -> bool {
        // SAFETY: the function is live.
        !unsafe { ffi::LLVMGetGC(self.raw) }.is_null()
    }

    /// Whether its debug info is meant for a sampling profiler.
    pub fn is_sampled(&self) -> bool {
        // SAFETY: the function is live.
        unsafe { ffi::espalier_is_sampled(self.raw) }
    }

    /// Whether it has the attribute, such as `optsize`.
    pub fn has_attribute(&self, name: &str) -> bool {
        // SAFETY: the function is live.
        unsafe { ffi::espalier_has_attribute(self.raw, Text::new(name)) }
    }

    /// Counts a run of `pass` towards `-opt-bisect-limit`, and says whether it is within it.
    pub fn bisection_allows(&self, pass: &str) -> bool {
        // SAFETY: the function is live.
        unsafe { ffi::espalier_bisection_allows(self.raw, Text::new(pass)) }
    }

    /// The value of a string attribute, or an empty string.
    pub fn attribute(&self, name: &str) -> String {
        // SAFETY: the function is live.
        unsafe { ffi::espalier_attribute_value(self.raw, Text::new(name)) }.to_text().into_owned()
    }

    pub fn set_attribute(&self, name: &str, value: &str) {
        self.note(Change::Instructions);
        // SAFETY: the function is live, and LLVM copies the text.
        unsafe { ffi::espalier_set_attribute(self.raw, Text::new(name), Text::new(value)) }
    }

    /// Every block, in the order of the IR's text.
    pub fn blocks(&self) -> impl Iterator<Item = BasicBlock<'_>> {
        // SAFETY: the handles are live.
        unsafe {
            let entry = BasicBlock::nullable(ffi::LLVMGetFirstBasicBlock(self.raw));
            successors(entry, |last| BasicBlock::nullable(ffi::LLVMGetNextBasicBlock(last.raw())))
        }
    }

    /// The blocks that can run, each after those that dominate it. Only in the others can an
    /// instruction be its own operand.
    pub fn reverse_postorder(&self) -> Vec<BasicBlock<'_>> {
        let mut order = Vec::new();
        let mut seen: FxHashSet<_> = self.blocks().take(1).collect();
        let mut path: Vec<_> =
            seen.iter().map(|&entry| (entry, entry.successors().rev())).collect();
        while let Some((block, successors)) = path.last_mut() {
            match successors.find(|&next| seen.insert(next)) {
                Some(next) => path.push((next, next.successors().rev())),
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }

    pub fn dominates(&self, a: BasicBlock, b: BasicBlock) -> bool {
        // SAFETY: the handles are live.
        unsafe { ffi::espalier_dominates(self.analyses, a.raw(), b.raw()) }
    }

    /// The block, and then those that every path to it passes, back to the entry.
    pub fn dominators<'f>(&'f self, block: BasicBlock<'f>) -> impl Iterator<Item = BasicBlock<'f>> {
        // SAFETY: the handles are live.
        let before = |it: &BasicBlock| unsafe { ffi::espalier_dominator(self.analyses, it.raw()) };
        std::iter::successors(Some(block), move |it| BasicBlock::nullable(before(it)))
    }

    /// Whether every use of `value` outside its block comes after the edge from there to `to`.
    pub fn edge_dominates_uses(&self, value: Instruction, to: BasicBlock) -> bool {
        let from = value.block().raw();
        // SAFETY: the handles are live.
        unsafe { ffi::espalier_edge_dominates_uses(self.analyses, from, to.raw(), value.raw()) }
    }

    /// How often the block is expected to run in one call.
    pub fn frequency(&self, block: BasicBlock) -> f64 {
        // SAFETY: the handles are live.
        let of = |block: BasicBlock| unsafe { ffi::espalier_frequency(self.analyses, block.raw()) }
            as f64;
        self.blocks().next().map_or(1.0, |entry| of(block) / of(entry))
    }

    /// Whether its branches' odds were measured.
    pub fn has_profile(&self) -> bool {
        // SAFETY: the function is live.
        unsafe { ffi::espalier_has_profile(self.raw) }
    }

    pub fn is_cold_in_profile(&self, block: BasicBlock) -> bool {
        // SAFETY: the handles are live.
        unsafe { ffi::espalier_is_cold_in_profile(self.analyses, block.raw()) }
    }

    /// The bytes that a load or store of this type touches; for a scalable type, the least.
    pub fn size_of(&self, ty: Type) -> u64 {
        // SAFETY: the handles are live.
        unsafe { ffi::espalier_store_size(self.raw, ty.raw()) }
    }

    pub fn has_wide_pointers(&self) -> bool {
        self.size_of(Type::of_numbers(self, plan::Type::POINTER)) == 8
    }

    /// Has the next commit delete `instruction` if it is unused, and then its unused operands.
    pub fn retire(&self, instruction: Instruction) {
        self.note(Change::Instructions);
        self.retired.borrow_mut().push(instruction.raw());
    }

    /// Has the next commit delete an instruction that has no result. If that is a terminator, its
    /// block must get another.
    pub fn erase(&self, instruction: Instruction) {
        assert!(instruction.has_uses(0));
        instruction.operands().filter_map(Value::as_instruction).for_each(|it| self.retire(it));
        self.note(Change::Blocks);
        self.erased.borrow_mut().insert(instruction.raw());
    }

    pub(super) fn note(&self, change: Change) {
        self.uncommitted.set(self.uncommitted.get().max(change));
    }

    /// Deletes what was retired and drops the analyses that the edits outdated. Returns how much
    /// changed since the last commit.
    pub fn commit(&mut self) -> Change {
        let change = self.uncommitted.replace(Change::Nothing);
        let retired = self.retired.take();
        if change != Change::Nothing {
            // SAFETY: `&mut self` shows that no handle is left to dangle.
            unsafe {
                self.erased
                    .take()
                    .into_iter()
                    .for_each(|it| ffi::LLVMInstructionEraseFromParent(it));
                ffi::espalier_delete_dead(retired.as_ptr(), retired.len());
                ffi::espalier_invalidate(self.analyses, self.raw, change == Change::Instructions);
            }
        }
        self.committed = self.committed.max(change);
        change
    }

    /// Commits, and returns how much has changed in all.
    pub(crate) fn finish(mut self) -> Change {
        self.commit();
        self.committed
    }
}
