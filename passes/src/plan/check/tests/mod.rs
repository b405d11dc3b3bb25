//! The real planner's plans pass, and fail once they are broken.

mod fast_paths;
mod graphs;
mod nests;
mod trees;
