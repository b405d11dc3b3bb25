//! Exports each kernel for the benchmark and the tests to load.

mod nests;
mod spellings;

use std::ffi::c_char;
use std::slice;

/// Every kernel, in one namespace.
mod kernels {
    pub use crate::nests::*;
    pub use crate::spellings::*;
}

/// A kernel may read and write this many elements beyond `n`.
const SPARE: usize = 8;

macro_rules! export {
    ($($name:ident),*) => {
        /// The kernels' names, with a space after each.
        #[unsafe(no_mangle)]
        extern "C" fn names() -> *const c_char {
            concat!($(stringify!($name), " ",)* "\0").as_ptr().cast()
        }

        $(
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name(input: *const u8, output: *mut u8, n: usize, calls: usize) {
                for _ in 0..calls {
                    // SAFETY: the caller gives two aligned buffers of `n + SPARE` words or more.
                    let (input, output) = unsafe {
                        (
                            slice::from_raw_parts(input.cast(), n),
                            slice::from_raw_parts_mut(output.cast(), n + SPARE),
                        )
                    };
                    kernels::$name(input, std::hint::black_box(output));
                }
            }
        )*
    };
}

export!(
    hash31_fold,
    hash31_indexed,
    hash_take_while,
    polynomial_rfold,
    fletcher_fold,
    adler_modulo_for,
    prefix_sum_scan,
    prefix_sum_indexed,
    running_max_scan,
    lcg_fill_with,
    lpc8_indexed,
    crate_adler32,
    rolling_variance,
    sector_digests,
    markov_forward,
    slew_limiter,
    duffing_ensemble
);
