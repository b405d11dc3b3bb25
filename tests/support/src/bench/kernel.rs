//! Times the builds of one kernel on the same memory.

use std::time::Duration;

use super::{Rounds, Times};
use crate::kernels::{Input, output_bytes};

const PAGE: usize = 4096;
const ROUNDS: Rounds = Rounds { count: 56, turn: Duration::from_micros(200) };

/// `repeat` in `benches/harness/repeat.c`: runs a kernel `calls` times.
pub type Repeat = unsafe extern "C" fn(input: *const u8, output: *mut u8, n: usize, calls: usize);

/// The times of each build at length `n`. A build is a list of copies of one kernel.
///
/// # Safety
/// Each copy must be loaded, and keep within an [`Input`] and [`output_bytes`] of that length.
pub unsafe fn time_kernel(builds: &[Vec<Repeat>], input: Input, n: usize) -> Vec<Times> {
    let mut buffers = Buffers::new(input, n);
    let (input, output) = buffers.split();
    ROUNDS.time(builds, |repeat, calls| {
        // SAFETY: the caller answers for the kernel, and the buffers have those sizes.
        unsafe { repeat(input.as_ptr(), output.as_mut_ptr(), n, calls) }
    })
}

/// An input, and an output that lies half a page off it, or loads would wait for unrelated stores.
struct Buffers {
    memory: Vec<u8>,
    gap: usize,
}

impl Buffers {
    fn new(input: Input, n: usize) -> Self {
        let data = input.generate(n);
        let memory = vec![0; data.len() + output_bytes(n) + 3 * PAGE];
        let mut buffers = Self { memory, gap: data.len().next_multiple_of(PAGE) + PAGE / 2 };
        buffers.split().0[..data.len()].copy_from_slice(&data);
        buffers
    }

    /// The input and the output.
    fn split(&mut self) -> (&mut [u8], &mut [u8]) {
        let start = self.memory.as_ptr().align_offset(PAGE);
        self.memory[start..].split_at_mut(self.gap)
    }
}
