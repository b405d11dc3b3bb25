//! How LLVM loads the plugin: through the `llvm-plugin` crate up to LLVM 18, and through a bridge
//! of our own from 19. Both ask [`crate::pipeline`] what to run.

#[cfg(not(crate_host))]
mod bridge;
#[cfg(not(test))]
mod check;
mod hook;
#[cfg(crate_host)]
mod plugin_crate;
#[cfg(not(test))]
mod process;

use std::panic::{self, AssertUnwindSafe};

use crate::ir::{self, Change, Function, Reach, ffi};
use crate::pipeline::Scheduled;

/// Runs `work` on behalf of LLVM. An error or a panic ends the host with a message, since
/// unwinding through LLVM's frames is undefined.
fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> T {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(result)) => result,
        Ok(Err(message)) => ir::fail(&message),
        Err(_) => ir::fail("internal error; please report the message above"),
    }
}

fn start_logging() {
    // A host may register the plugin many times; only the first sets the logger.
    let _ = env_logger::Builder::from_default_env().format_timestamp(None).try_init();
}

/// A function pass manager hands over functions one by one, and will not tell of the module's end.
///
/// # Safety
/// As for [`Function::new`].
unsafe fn run_on_function(
    scheduled: &Scheduled,
    function: ffi::LLVMValueRef,
    analyses: *mut ffi::AnalysisManager,
    reach: Reach,
) -> Change {
    guarded(|| {
        // SAFETY: the caller's promise.
        let mut function = unsafe { Function::new(function, analyses, reach) };
        scheduled.run(&mut function);
        if reach == Reach::Function && function.is_last() {
            scheduled.finish()?;
        }
        Ok(function.finish())
    })
}
