//! LLVM's extension points, and what each says about the pipeline that is being built.

use std::cell::Cell;

use super::guarded;
use crate::pass::Point;
use crate::pipeline::{self, Phase, Scheduled};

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
    /// Whether the pipeline that this thread is building has reached the vectorisers.
    static VECTORIZES: Cell<bool> = const { Cell::new(false) };
}

impl Hook {
    /// The passes to add here. LLVM must call the hooks in the order of its pipeline.
    pub fn passes(self, optimizes: bool) -> Vec<Scheduled> {
        let at = |point, phase| guarded(|| pipeline::automatic(point, phase));
        let has_vectorized = VECTORIZES.replace(self == Self::VectorizerStart);
        // Older hosts name no phase, but only ThinLTO's first ends before the vectorisers.
        let is_pre_link =
            self == Self::PreLinkLast || self == Self::OptimizerLast && !has_vectorized;
        match self {
            Self::VectorizerStart if !optimizes => Vec::new(),
            _ if !optimizes => at(Point::Last, Phase::Unoptimized),
            // Full LTO vectorises and unrolls before it links, so this run cannot wait.
            Self::VectorizerStart => at(Point::BeforeVectorizers, Phase::Optimizing),
            _ if !is_pre_link => at(Point::Last, Phase::Optimizing),
            _ if LINKER_LOADS_PLUGINS => at(Point::Last, Phase::PreLink),
            // The vectorisers are still to come, so only the early run fits; then the listed passes.
            _ => {
                let mut passes = at(Point::BeforeVectorizers, Phase::Optimizing);
                passes.extend(at(Point::Last, Phase::Unoptimized));
                passes
            }
        }
    }
}
