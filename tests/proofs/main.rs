//! Proves with Z3 that what the real pass writes refines what it read.

mod loops;
mod nests;
mod parse;
mod paths;
mod prove;
mod terms;
mod trees;
