//! Arithmetic modulo a prime, and the hash that stands for an unknown value. Two different
//! polynomials of degree `d` agree at a random point of the field about `d` times in 2^64.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

/// The largest prime below 2^64.
const PRIME: u64 = u64::MAX - 58;

pub fn hash(key: impl Hash) -> u64 {
    // The table hash is nearly linear, which would make sums of hashes agree.
    let scramble = |word: u64| (word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (scramble(scramble(FxBuildHasher.hash_one(key))) ^ 1).rotate_left(29) % PRIME
}

pub fn add(a: u64, b: u64) -> u64 {
    let (sum, carries) = a.overflowing_add(b);
    if carries || sum >= PRIME { sum.wrapping_sub(PRIME) } else { sum }
}

pub fn negate(a: u64) -> u64 {
    if a == 0 { 0 } else { PRIME - a }
}

pub fn multiply(a: u64, b: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(PRIME)) as u64
}

/// `base` to a whole power, which may be negative.
pub fn power(base: u64, exponent: i64) -> u64 {
    let exponent = i128::from(exponent).rem_euclid(i128::from(PRIME) - 1) as u64;
    (0..u64::BITS - exponent.leading_zeros()).rev().fold(1, |result, bit| {
        let square = multiply(result, result);
        if exponent >> bit & 1 == 1 { multiply(square, base) } else { square }
    })
}

pub fn of_int(value: i64) -> u64 {
    if value < 0 { negate(value.unsigned_abs()) } else { value.unsigned_abs() }
}

/// The exact value of a finite `f64`, given as its bits.
pub fn of_float(bits: u64) -> u64 {
    let (exponent, fraction) = ((bits >> 52 & 0x7ff) as i64, bits & ((1 << 52) - 1));
    let size = match exponent {
        0x7ff => hash(bits),
        0 => multiply(fraction, power(2, -1074)),
        _ => multiply(fraction | 1 << 52, power(2, exponent - 1075)),
    };
    if bits >> 63 == 1 { negate(size) } else { size }
}
