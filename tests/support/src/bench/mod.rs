//! What the benchmarks share: their options, their clock and their tables.

mod options;
mod table;
mod timing;

use std::process::ExitCode;

pub use options::Options;
pub use table::{Table, figure};
pub use timing::{Ratio, Rounds, Times, geometric_mean};

/// Why a benchmark stopped.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Ends a benchmark's `main`, printing the failure if there is one.
pub fn exit_code(result: Result<(), Failure>) -> ExitCode {
    let Err(failure) = result else { return ExitCode::SUCCESS };
    eprintln!("error: {failure}");
    ExitCode::FAILURE
}
