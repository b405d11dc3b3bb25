//! The data that the libraries work on. It is the same on every run.

use std::f64::consts::TAU;
use std::fs;

use anyhow::{Context, Result};
use fastrand::Rng;
use serde::Deserialize;

use crate::corpus::Corpus;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Input {
    /// The driver makes its own.
    #[default]
    None,
    /// Bytes from the start of SQLite's source: a mix of English and C.
    Text,
    /// Frames of 16-bit stereo at 48 kHz.
    Audio,
    /// Doubles between 0.25 and 0.75.
    Reals,
}

impl Input {
    pub fn generate(self, count: usize, corpus: &Corpus) -> Result<Vec<u8>> {
        let mut random = Rng::with_seed(1);
        Ok(match self {
            Self::None => Vec::new(),
            Self::Text => {
                let path = corpus.library("sqlite")?.folder.join("sqlite3.c");
                let text = fs::read(&path).with_context(|| path.display().to_string())?;
                text.into_iter().cycle().take(count).collect()
            }
            Self::Audio => (0..count)
                .flat_map(|frame| music(frame as f64 / 48_000.0, &mut random))
                .flat_map(i16::to_le_bytes)
                .collect(),
            Self::Reals => {
                (0..count).flat_map(|_| (0.25 + random.f64() / 2.0).to_le_bytes()).collect()
            }
        })
    }
}

/// Three plucked strings over a little hiss. The overtones make an encoder choose long predictors,
/// as it does for recorded music.
fn music(seconds: f64, random: &mut Rng) -> [i16; 2] {
    // The lowest pitch, notes a second, and the place between the speakers.
    const STRINGS: [(f64, f64, f64); 3] = [(110.0, 1.0, 0.5), (220.0, 3.0, 0.2), (440.0, 4.0, 0.8)];
    const MELODY: [f64; 7] = [0.0, 7.0, 3.0, 10.0, 5.0, 12.0, 2.0];

    let mut channels = [0.0; 2];
    for (lowest, tempo, place) in STRINGS {
        let beat = seconds * tempo;
        let pitch = lowest * (MELODY[beat as usize % MELODY.len()] / 12.0).exp2();
        let age = beat.fract() / tempo;
        let partial = |k: f64| (TAU * k * pitch * age).sin() * (-age * (2.0 + k / 2.0)).exp() / k;
        let level = 4000.0 * (1..=16).map(f64::from).map(partial).sum::<f64>();
        channels[0] += level * (1.0 - place);
        channels[1] += level * place;
    }
    channels.map(|level| (level + 32.0 * (random.f64() - 0.5)) as i16)
}
