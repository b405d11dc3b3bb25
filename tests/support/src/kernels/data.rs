//! What a kernel reads, and when two of its outputs agree.

use anyhow::{Result, ensure};
use fastrand::Rng;
use serde::Deserialize;

/// The widest element that a kernel may step through.
const ELEMENT_BYTES: usize = 32;

/// How much a kernel may write at length `n`. It starts as zeros, and all of it is compared.
pub fn output_bytes(n: usize) -> usize {
    (n + 64) * ELEMENT_BYTES
}

/// The kind of random data that a kernel is given.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Input {
    Bytes,
    /// Odd as 32-bit and as 64-bit integers, so that products never reach zero.
    Words,
    /// Between 0.25 and 0.75, so that sums do not cancel.
    F32,
    /// Likewise.
    F64,
}

impl Input {
    /// Data for any length up to `n`, with room for fixed offsets. More data extends less.
    pub fn generate(self, n: usize) -> Vec<u8> {
        let mut random = Rng::with_seed(1);
        let mut next = || match self {
            Self::Bytes => random.u64(..),
            Self::Words => random.u64(..) | 1 << 32 | 1,
            Self::F32 => {
                let [low, high] = [(); 2].map(|()| (0.25 + random.f32() / 2.0).to_bits());
                u64::from(high) << 32 | u64::from(low)
            }
            Self::F64 => (0.25 + random.f64() / 2.0).to_bits(),
        };
        let bytes = output_bytes(n) + (1 << 16);
        (0..bytes / 8).flat_map(|_| next().to_le_bytes()).collect()
    }
}

/// How outputs are compared.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Output {
    /// Bit for bit.
    #[default]
    Int,
    /// To a relative error of 1e-3.
    F32,
    /// To a relative error of 1e-10.
    F64,
}

impl Output {
    /// Says where `got` first departs from `want`.
    pub fn compare(self, want: &[u8], got: &[u8]) -> Result<()> {
        ensure!(want.len() == got.len(), "{} bytes of output, expected {}", got.len(), want.len());
        if want == got {
            return Ok(());
        }
        match self {
            Self::Int => compare_elements(want, got, |[byte]| byte.into(), 0.0),
            Self::F32 => compare_elements(want, got, |x| f32::from_le_bytes(x).into(), 1e-3),
            Self::F64 => compare_elements(want, got, f64::from_le_bytes, 1e-10),
        }
    }
}

fn compare_elements<const SIZE: usize>(
    want: &[u8],
    got: &[u8],
    decode: fn([u8; SIZE]) -> f64,
    tolerance: f64,
) -> Result<()> {
    let pairs = want.as_chunks::<SIZE>().0.iter().zip(got.as_chunks::<SIZE>().0);
    for (index, (&want, &got)) in pairs.enumerate().filter(|(_, (want, got))| want != got) {
        let (want, got) = (decode(want), decode(got));
        let close = want.is_finite() && (want - got).abs() <= tolerance * want.abs();
        ensure!(close, "{got} at byte {}, expected {want}", index * SIZE);
    }
    Ok(())
}
