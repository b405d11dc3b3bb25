//! The memory that a timed kernel works in.

use crate::kernels::{Input, output_bytes};

const PAGE: usize = 4096;

/// `repeat` in `benches/harness/repeat.c`: runs a kernel `calls` times.
pub type Repeat = unsafe extern "C" fn(input: *const u8, output: *mut u8, n: usize, calls: usize);

/// An input, and an output that lies half a page off it, or loads would wait for unrelated stores.
pub struct Buffers {
    memory: Vec<u8>,
    gap: usize,
}

impl Buffers {
    pub fn new(input: Input, n: usize) -> Self {
        let data = input.generate(n);
        let memory = vec![0; data.len() + output_bytes(n) + 3 * PAGE];
        let mut buffers = Self { memory, gap: data.len().next_multiple_of(PAGE) + PAGE / 2 };
        buffers.split().0[..data.len()].copy_from_slice(&data);
        buffers
    }

    /// The input and the output.
    pub fn split(&mut self) -> (&mut [u8], &mut [u8]) {
        let start = self.memory.as_ptr().align_offset(PAGE);
        self.memory[start..].split_at_mut(self.gap)
    }
}
