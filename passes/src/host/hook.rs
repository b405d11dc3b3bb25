//! LLVM's extension points, and what each says about the pipeline that is being built.

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::{Arc, OnceLock};

use super::guarded;
use crate::ir::ffi::Text;
use crate::pass::{Permissions, Placement, Point};
use crate::pipeline::{self, Phase, Scheduled};

// pipeline_text.cpp
unsafe extern "C" {
    fn espalier_pipeline_text<'a>(modules: *mut c_void) -> Text<'a>;
}

/// LLVM 14's lld loads no plugins, so there nothing can be left to the linker.
const LINKER_LOADS_PLUGINS: bool = cfg!(not(feature = "llvm14"));

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
#[allow(dead_code, reason = "which of them a host makes depends on its version")]
pub enum Hook {
    VectorizerStart,
    OptimizerLast,
    /// OptimizerLast, where the host says that link-time optimisation follows.
    PreLinkLast,
    FullLtoLast,
}

thread_local! {
    /// Set from when the pipeline that this thread is building reaches the vectorisers to its end.
    static PENDING: Cell<Option<Arc<OnceLock<Permissions>>>> = const { Cell::new(None) };
}

impl Hook {
    /// The passes to add here at `-O{level}`. LLVM must call the hooks in the order of its
    /// pipeline.
    ///
    /// # Safety
    /// `modules` is the live module pass manager that is being built, or null at a hook that
    /// extends a function pass manager.
    pub unsafe fn passes(self, level: u32, modules: *mut c_void) -> Vec<Scheduled> {
        let pending = PENDING.take();
        // Older hosts name no phase, but only ThinLTO's first ends before the vectorisers.
        let is_pre_link =
            self == Self::PreLinkLast || self == Self::OptimizerLast && pending.is_none();
        let (permissions, optimizes) = (pending.unwrap_or_default(), level > 0);
        if modules.is_null() {
            PENDING.set(Some(permissions.clone()));
        } else if optimizes {
            // SAFETY: the caller's promise; the text is read before the next call.
            let text = unsafe { espalier_pipeline_text(modules) }.to_text();
            permissions.get_or_init(|| read_permissions(level, &text));
        }
        let at = |point, phase| {
            let has_sequel = self == Self::VectorizerStart;
            let placement = Placement { point, has_sequel, permissions: permissions.clone() };
            guarded(|| pipeline::automatic(&placement, phase))
        };
        match self {
            Self::VectorizerStart if !optimizes => Vec::new(),
            _ if !optimizes => at(Point::Last, Phase::Unoptimized),
            // Full LTO vectorises and unrolls before it links, so this run cannot wait.
            Self::VectorizerStart => at(Point::BeforeVectorizers, Phase::Optimizing),
            _ if !is_pre_link => at(Point::Last, Phase::Optimizing),
            _ if LINKER_LOADS_PLUGINS => at(Point::Last, Phase::PreLink),
            // The vectorisers are still to come, so only the early run fits; then the listed
            // passes.
            _ => {
                let mut passes = at(Point::BeforeVectorizers, Phase::Optimizing);
                passes.extend(at(Point::Last, Phase::Unoptimized));
                passes
            }
        }
    }
}

/// LLVM keeps `-fno-unroll-loops` and `-fno-vectorize` from plugins, but prints them as parameters
/// of its loop vectoriser.
fn read_permissions(level: u32, pipeline: &str) -> Permissions {
    let has = |parameter| pipeline.split(['<', ';', '>']).any(|it| it == parameter);
    Permissions {
        unrolling: level >= 2 && !has("interleave-forced-only"),
        vectors: !has("vectorize-forced-only"),
    }
}
