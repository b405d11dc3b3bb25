//! The host for LLVM 14 to 18, on the `llvm-plugin` crate.

use std::cell::OnceCell;

use llvm_plugin::inkwell::module::Module;
use llvm_plugin::inkwell::values::{AsValueRef, FunctionValue};
use llvm_plugin::{
    FunctionAnalysisManager, LlvmFunctionPass, LlvmModulePass, ModuleAnalysisManager,
    OptimizationLevel, PassBuilder, PipelineParsing, PreservedAnalyses,
};

use super::{guarded, run_on_function, start_logging};
use crate::ir::{Change, ffi};
use crate::pipeline::{self, Point, Scheduled};

#[repr(C)]
struct RawAnalyses([u8; 0]);

// own_analyses.cpp
unsafe extern "C" {
    fn espalier_own_analyses_create(module: ffi::LLVMModuleRef) -> *mut RawAnalyses;
    fn espalier_own_analyses_manager(own: *mut RawAnalyses) -> *mut ffi::AnalysisManager;
    fn espalier_own_analyses_clear(own: *mut RawAnalyses);
    fn espalier_own_analyses_destroy(own: *mut RawAnalyses);
}

#[llvm_plugin::plugin(name = "espalier", version = "0.1.0")]
fn register(builder: &mut PassBuilder) {
    start_logging();
    builder.add_function_pipeline_parsing_callback(|text, manager| {
        parse(text, |pass| manager.add_pass(pass))
    });
    builder.add_module_pipeline_parsing_callback(|text, manager| {
        parse(text, |pass| manager.add_pass(pass))
    });
    builder.add_vectorizer_start_ep_callback(|manager, level| {
        automatic(Point::BeforeVectorizers, level).for_each(|pass| manager.add_pass(pass));
    });
    builder.add_optimizer_last_ep_callback(|manager, level| {
        automatic(Point::Last, level).for_each(|pass| manager.add_pass(pass));
    });
}

fn parse(text: &str, add: impl FnOnce(Hosted)) -> PipelineParsing {
    match guarded(|| pipeline::named(text)).map(Hosted::new).map(add) {
        Some(()) => PipelineParsing::Parsed,
        None => PipelineParsing::NotParsed,
    }
}

fn automatic(point: Point, level: OptimizationLevel) -> impl Iterator<Item = Hosted> {
    let optimizes = !matches!(level, OptimizationLevel::O0);
    guarded(|| pipeline::automatic(point, optimizes)).into_iter().map(Hosted::new)
}

/// A pass with an analysis manager of its own.
struct Hosted {
    scheduled: Scheduled,
    analyses: OnceCell<*mut RawAnalyses>,
}

impl Hosted {
    fn new(scheduled: Scheduled) -> Self {
        Self { scheduled, analyses: OnceCell::new() }
    }

    fn run(&self, function: FunctionValue, is_alone: bool) -> Change {
        let raw = function.as_value_ref();
        // SAFETY: the host lends the function, which has a body, for this call.
        unsafe {
            let create = || espalier_own_analyses_create(ffi::LLVMGetGlobalParent(raw));
            let own = *self.analyses.get_or_init(create);
            let analyses = espalier_own_analyses_manager(own);
            let change = run_on_function(&self.scheduled, raw, analyses, is_alone);
            // The host will not say when other passes outdate the results.
            espalier_own_analyses_clear(own);
            change
        }
    }
}

impl LlvmFunctionPass for Hosted {
    fn run_pass(
        &self,
        function: &mut FunctionValue,
        _: &FunctionAnalysisManager,
    ) -> PreservedAnalyses {
        preserved(self.run(*function, true))
    }
}

impl LlvmModulePass for Hosted {
    fn run_pass(&self, module: &mut Module, _: &ModuleAnalysisManager) -> PreservedAnalyses {
        let bodies = module.get_functions().filter(|function| function.count_basic_blocks() > 0);
        let change = bodies.map(|body| self.run(body, false)).fold(Change::Nothing, Change::max);
        guarded(|| self.scheduled.finish());
        preserved(change)
    }
}

impl Drop for Hosted {
    fn drop(&mut self) {
        if let Some(own) = self.analyses.take() {
            // SAFETY: this is its only owner.
            unsafe { espalier_own_analyses_destroy(own) }
        }
    }
}

fn preserved(change: Change) -> PreservedAnalyses {
    if change == Change::Nothing { PreservedAnalyses::All } else { PreservedAnalyses::None }
}
