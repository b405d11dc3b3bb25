//! The cost model, which judges old and new code alike.

pub mod hardware;
pub mod machine;
pub mod timing;
