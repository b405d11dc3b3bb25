//! Reads a loop's recurrences as `state' = A * state + b(i)`, with an invariant matrix `A`.
//!
//! Sums, hashes, generators, checksums and filters all have that form, over wrapping integers,
//! residues or floats. Two such maps compose into a third, so many iterations can be one step.

pub mod algebra;
pub mod floats;
pub mod linear;
pub mod narrow;
pub mod residues;
pub mod system;
pub mod systems;
