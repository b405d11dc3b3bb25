//! A program for `rust.rs` to build: a hash, and a predictor whose order is known only at run time.

use std::hint::black_box;

#[inline(never)]
fn hash(samples: &[i32]) -> i32 {
    samples.iter().fold(0, |hash, &sample| hash.wrapping_mul(31).wrapping_add(sample))
}

#[inline(never)]
fn predict(taps: &[i32], samples: &mut [i32]) {
    let order = taps.len();
    for i in order..samples.len() {
        let pairs = taps.iter().zip(&samples[i - order..i]);
        let sum = pairs.fold(0i32, |sum, (tap, old)| sum.wrapping_add(tap.wrapping_mul(*old)));
        samples[i] = samples[i].wrapping_add(sum);
    }
}

fn main() {
    for length in 0..400 {
        let mut samples: Vec<i32> = (0..length).map(|it| it * it).collect();
        predict(black_box(&[3, -5, 7, 9, 11][..length as usize % 6]), &mut samples);
        println!("{}", hash(&samples));
    }
}
