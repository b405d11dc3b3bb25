//! LLVM's extension points, and what each says about the pipeline that is being built.

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::{Arc, OnceLock};

use super::guarded;
use crate::ir::ffi::Text;
use crate::pass::{Permissions, Pipeline, Placement, Point};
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
    OptimizerEarly,
    VectorizerStart,
    OptimizerLast,
    /// OptimizerLast, where the host says that link-time optimisation follows.
    PreLinkLast,
    FullLtoLast,
}

/// A pipeline that has yet to reach its end.
#[derive(Default)]
struct Pending {
    points: Vec<Point>,
    complete: Arc<OnceLock<Pipeline>>,
}

thread_local! {
    /// The pipeline that this thread is building.
    static PENDING: Cell<Pending> = Cell::default();
}

impl Hook {
    /// The passes to add here at `-O{level}`. LLVM must call the hooks in the order of its
    /// pipeline.
    ///
    /// # Safety
    /// At a hook that ends a pipeline, `modules` is the live module pass manager that is being built.
    pub unsafe fn passes(self, level: u32, modules: *mut c_void) -> Vec<Scheduled> {
        let Pending { mut points, complete } = PENDING.take();
        let at = |point, phase| {
            let placement = Placement { point, pipeline: complete.clone() };
            guarded(|| pipeline::automatic(&placement, phase))
        };
        let point = match self {
            Self::OptimizerEarly => Point::Early,
            Self::VectorizerStart => Point::BeforeVectorizers,
            _ => Point::Last,
        };
        if level == 0 {
            return at(point, Phase::Unoptimized);
        }
        // Older hosts name no phase, but only ThinLTO's first ends before the vectorisers.
        let is_pre_link = self == Self::PreLinkLast
            || self == Self::OptimizerLast && !points.contains(&Point::BeforeVectorizers);
        points.push(point);
        if point != Point::Last {
            PENDING.set(Pending { points, complete: complete.clone() });
            // Full LTO vectorises and unrolls before it links, so these runs cannot wait.
            return at(point, Phase::Optimizing);
        }
        // SAFETY: the caller's promise; the text is read before the next call.
        let text = unsafe { espalier_pipeline_text(modules) }.to_text();
        complete.get_or_init(|| Pipeline { points, permissions: read_permissions(level, &text) });
        if !is_pre_link {
            at(Point::Last, Phase::Optimizing)
        } else if LINKER_LOADS_PLUGINS {
            at(Point::Last, Phase::PreLink)
        } else {
            // The vectorisers are still to come, so only the run before them fits; then the listed
            // passes.
            let mut passes = at(Point::BeforeVectorizers, Phase::Optimizing);
            passes.extend(at(Point::Last, Phase::Unoptimized));
            passes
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
