//! What the runner is told of a kernel, and what each set of float flags lets a compiler do.

use Trait::{NoInfinities, NoNans, NoSignedZeros, Regroups};

/// `runner/kernel.h` says what each means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trait {
    MayOverlap,
    WritesB,
    SeeksZeroUp,
    SeeksZeroDown,
    Regroups,
    NoNans,
    NoInfinities,
    NoSignedZeros,
    NarrowState,
    Textbook,
    Rises,
    MayOverlapB,
    SignedPitches,
    Square,
    ChecksBounds,
}

pub const FAST: &[Trait] = &[Regroups, NoNans, NoInfinities, NoSignedZeros];

pub const STRICT: (&str, &[Trait]) = ("-ffp-contract=off", &[]);

/// A program is built with one of these.
pub const FLOAT_FLAGS: [(&str, &[Trait]); 12] = [
    ("-ffast-math", FAST),
    ("-ffast-math", FAST),
    ("-ffast-math", FAST),
    ("-ffast-math -fno-finite-math-only", &[Regroups, NoSignedZeros]),
    ("-ffast-math -fhonor-nans", &[Regroups, NoInfinities, NoSignedZeros]),
    ("-ffast-math -fhonor-infinities", &[Regroups, NoNans, NoSignedZeros]),
    ("-fassociative-math -fno-signed-zeros -fno-trapping-math", &[Regroups, NoSignedZeros]),
    ("-ffp-contract=off -ffinite-math-only", &[NoNans, NoInfinities]),
    (
        "-ffp-contract=off -ffinite-math-only -fno-signed-zeros",
        &[NoNans, NoInfinities, NoSignedZeros],
    ),
    STRICT,
    STRICT,
    STRICT,
];

impl Trait {
    /// Its name in C, such as `MAY_OVERLAP`.
    pub fn name(self) -> String {
        let mut name = String::new();
        for letter in format!("{self:?}").chars() {
            name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
            name.push(letter.to_ascii_uppercase());
        }
        name
    }
}
