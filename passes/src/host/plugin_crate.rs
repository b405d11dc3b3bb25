//! The host for LLVM 14 to 18, on the `llvm-plugin` crate.

use std::cell::OnceCell;
use std::ffi::c_void;
use std::ptr;

use llvm_plugin::inkwell::module::Module;
use llvm_plugin::inkwell::values::{AsValueRef, FunctionValue};
use llvm_plugin::{
    FunctionAnalysisManager, FunctionPassManager, LlvmFunctionPass, LlvmModulePass,
    ModuleAnalysisManager, ModulePassManager, OptimizationLevel, PassBuilder, PipelineParsing,
    PreservedAnalyses,
};

use super::hook::Hook;
use super::{guarded, run_on_function, start_logging};
use crate::ir::{Change, Reach, ffi};
use crate::pipeline::{self, Scheduled};

#[repr(C)]
struct RawAnalyses([u8; 0]);

// own_analyses.cpp
unsafe extern "C" {
    fn espalier_own_analyses_create(module: ffi::LLVMModuleRef) -> *mut RawAnalyses;
    fn espalier_own_analyses_manager(own: *mut RawAnalyses) -> *mut ffi::AnalysisManager;
    fn espalier_own_analyses_clear(own: *mut RawAnalyses);
    fn espalier_own_analyses_destroy(own: *mut RawAnalyses);
}

// required_pass.cpp
unsafe extern "C" {
    fn espalier_add_required_pass(manager: *mut c_void, hosted: *mut c_void);
}

#[llvm_plugin::plugin(name = "espalier", version = "0.2.0")]
fn register(builder: &mut PassBuilder) {
    start_logging();
    builder.add_function_pipeline_parsing_callback(|text, manager| {
        parse(text, |pass| add_required(manager, pass))
    });
    builder.add_module_pipeline_parsing_callback(|text, manager| {
        parse(text, |pass| manager.add_pass(pass))
    });
    #[cfg(not(feature = "llvm14"))]
    builder.add_optimizer_early_ep_callback(|manager, level| {
        automatic(Hook::OptimizerEarly, level, None).for_each(|pass| manager.add_pass(pass));
    });
    builder.add_vectorizer_start_ep_callback(|manager, level| {
        automatic(Hook::VectorizerStart, level, None).for_each(|pass| manager.add_pass(pass));
    });
    builder.add_optimizer_last_ep_callback(|manager, level| {
        automatic(Hook::OptimizerLast, level, Some(manager))
            .for_each(|pass| manager.add_pass(pass));
    });
    #[cfg(not(feature = "llvm14"))]
    builder.add_full_lto_last_ep_callback(|manager, level| {
        automatic(Hook::FullLtoLast, level, Some(manager)).for_each(|pass| manager.add_pass(pass));
    });
}

fn parse(text: &str, add: impl FnOnce(Hosted)) -> PipelineParsing {
    match guarded(|| pipeline::named(text)).map(Hosted::new).map(add) {
        Some(()) => PipelineParsing::Parsed,
        None => PipelineParsing::NotParsed,
    }
}

fn automatic(
    hook: Hook,
    level: OptimizationLevel,
    modules: Option<&mut ModulePassManager>,
) -> impl Iterator<Item = Hosted> + use<> {
    let level = match level {
        OptimizationLevel::O0 => 0,
        OptimizationLevel::O1 => 1,
        OptimizationLevel::O2 | OptimizationLevel::Os | OptimizationLevel::Oz => 2,
        OptimizationLevel::O3 => 3,
    };
    // SAFETY: it is one of the crate's pass managers, and the one that is being built.
    let passes = unsafe { hook.passes(level, modules.map_or(ptr::null_mut(), |it| unwrap(it))) };
    passes.into_iter().map(Hosted::new)
}

/// Adds a function pass that LLVM also runs on `optnone` functions, which the crate cannot do.
fn add_required(manager: &mut FunctionPassManager, hosted: Hosted) {
    // SAFETY: it is a live pass manager, which hands the box back to `espalier_drop_hosted`.
    unsafe { espalier_add_required_pass(unwrap(manager), Box::into_raw(Box::new(hosted)).cast()) }
}

/// The pointer to LLVM's own pass manager, which the crate keeps private.
///
/// # Safety
/// `manager` is one of the crate's pass managers, whose one field is that pointer.
unsafe fn unwrap<Manager>(manager: &mut Manager) -> *mut c_void {
    const { assert!(size_of::<Manager>() == size_of::<*mut c_void>()) };
    // SAFETY: the caller's promise.
    unsafe { ptr::from_mut(manager).cast::<*mut c_void>().read() }
}

#[unsafe(no_mangle)]
extern "C" fn espalier_run_hosted(hosted: &Hosted, function: ffi::LLVMValueRef) -> bool {
    hosted.run(function, Reach::Function) != Change::Nothing
}

#[unsafe(no_mangle)]
extern "C" fn espalier_drop_hosted(hosted: Box<Hosted>) {
    drop(hosted);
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

    fn run(&self, raw: ffi::LLVMValueRef, reach: Reach) -> Change {
        // SAFETY: the host lends the function, which has a body, for this call.
        unsafe {
            let create = || espalier_own_analyses_create(ffi::LLVMGetGlobalParent(raw));
            let own = *self.analyses.get_or_init(create);
            let analyses = espalier_own_analyses_manager(own);
            let change = run_on_function(&self.scheduled, raw, analyses, reach);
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
        preserved(self.run(function.as_value_ref(), Reach::Function))
    }
}

impl LlvmModulePass for Hosted {
    fn run_pass(&self, module: &mut Module, _: &ModuleAnalysisManager) -> PreservedAnalyses {
        let bodies = module.get_functions().filter(|function| function.count_basic_blocks() > 0);
        let change = bodies
            .map(|body| self.run(body.as_value_ref(), Reach::Module))
            .fold(Change::Nothing, Change::max);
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
