//! Loop nests whose inner loops are serial and whose outer iterations are independent. The input is
//! random bits, so floats are converted from integers.

use std::hint::black_box;
use std::sync::LazyLock;

/// The variance of each window of returns, from a mean and then a sum of squares.
#[inline(never)]
pub fn rolling_variance(input: &[i16], output: &mut [f32]) {
    let period = input.len() / 100 + 2;
    for (window, variance) in input.windows(period).zip(output) {
        let mean = window.iter().map(|&r| f64::from(r)).sum::<f64>() / period as f64;
        let squares: f64 = window.iter().map(|&r| (f64::from(r) - mean).powi(2)).sum();
        *variance = (squares / (period - 1) as f64) as f32;
    }
}

/// Jenkins's one-at-a-time hash of each sector, seeded with the sector's number.
#[inline(never)]
pub fn sector_digests(input: &[u32], output: &mut [u32]) {
    let words = input.len() / 40 + 1;
    for (number, (sector, digest)) in input.chunks_exact(words).zip(output).enumerate() {
        let bytes = sector.iter().flat_map(|word| word.to_le_bytes());
        let mut h = bytes.fold(number as u32, |h, byte| {
            let h = h.wrapping_add(byte.into());
            let h = h.wrapping_add(h << 10);
            h ^ (h >> 6)
        });
        h = h.wrapping_add(h << 3);
        h ^= h >> 11;
        *digest = h.wrapping_add(h << 15);
    }
}

const STATES: usize = 160;

static TRANSITIONS: LazyLock<Vec<Vec<f32>>> = LazyLock::new(|| {
    let chance = |from: usize, to: usize| 0.1 / (1 + (from * 3).abs_diff(to * 2)) as f32;
    (0..STATES).map(|from| (0..STATES).map(|to| chance(from, to)).collect()).collect()
});

#[inline(never)]
fn forward_step(transitions: &[Vec<f32>], emission: &[f32], alpha: &[f32], next: &mut [f32]) {
    let states = alpha.len();
    for to in 0..states {
        let mut sum = 0.0;
        for from in 0..states {
            sum += alpha[from] * transitions[from][to];
        }
        next[to] = sum * emission[to];
    }
}

/// One step of a hidden Markov model's forward pass, down the columns of a vector of vectors.
#[inline(never)]
pub fn markov_forward(input: &[u16], output: &mut [f32]) {
    let states = (input.len() / 13).min(STATES);
    let (next, scratch) = output.split_at_mut(states);
    for (chance, &bits) in scratch.iter_mut().zip(&input[..2 * states]) {
        *chance = (f32::from(bits) + 1.0) / 65536.0;
    }
    forward_step(&TRANSITIONS, &scratch[..states], &scratch[states..2 * states], next);
}

#[inline(never)]
fn limit_slew(inputs: &[&[i16]], outputs: &mut [&mut [f32]], most: f32) {
    for (input, output) in inputs.iter().zip(outputs) {
        let mut level = 0.0;
        for (&sample, slot) in input.iter().zip(output.iter_mut()) {
            level += (f32::from(sample) / 32768.0 - level).clamp(-most, most);
            *slot = level;
        }
    }
}

/// A slew-rate limiter over six planar channels, passed as slices of slices.
#[inline(never)]
pub fn slew_limiter(input: &[i16], output: &mut [f32]) {
    let frames = input.len() / 6;
    let inputs: [_; 6] = std::array::from_fn(|channel| &input[channel * frames..][..frames]);
    let mut rest = output;
    let mut outputs = inputs.map(|_| rest.split_off_mut(..frames).unwrap());
    limit_slew(black_box(&inputs), black_box(&mut outputs), black_box(0.1));
}

struct Duffing {
    stiffness: f32,
    hardening: f32,
    damping: f32,
}

impl Duffing {
    fn acceleration(&self, x: f32, v: f32) -> f32 {
        -self.stiffness * x - self.hardening * x * x * x - self.damping * v
    }
}

/// An ensemble of stiffening springs, each stepped from its own position and velocity.
#[inline(never)]
pub fn duffing_ensemble(input: &[i16], output: &mut [f32]) {
    let spring = black_box(Duffing { stiffness: 1.0, hardening: 0.4, damping: 0.05 });
    let (dt, steps) = (0.01, (input.len() / 8).min(60));
    let starts = input.chunks_exact(2).take(input.len() / 10);
    for (start, end) in starts.zip(output.chunks_exact_mut(2)) {
        let (mut x, mut v) = (f32::from(start[0]) / 32768.0, f32::from(start[1]) / 32768.0);
        for _ in 0..steps {
            v += dt * spring.acceleration(x, v);
            x += dt * v;
        }
        end.copy_from_slice(&[x, v]);
    }
}
