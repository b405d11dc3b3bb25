//! Passes that describe IR and change nothing. Each collects records, which
//! [`crate::report::Report`] prints.

pub mod adds;
pub mod gep_loads;
mod phi_kinds;
pub mod phi_same_block;
mod stride;

use crate::parameters::Parameter;
use crate::report;

pub const PARAMETERS: &[Parameter] = &[report::JSON];
