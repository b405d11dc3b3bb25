//! What a float recurrence must be like for blocks to keep it accurate.

pub mod admit;
pub mod damping;
pub mod differences;
pub mod format;
pub mod inputs;
