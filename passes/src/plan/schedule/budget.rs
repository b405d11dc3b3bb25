//! A limit on the work of a search.

/// The steps that a search may still take. Counting steps, not seconds, gives the same schedule
/// on every machine.
#[derive(Clone, Copy, Debug)]
pub struct Budget(pub(super) u64);

impl Budget {
    /// A step is about the work of following one dependence.
    pub const fn millions(steps: u32) -> Self {
        Self(steps as u64 * 1_000_000)
    }

    pub fn divided(self, parts: u64) -> Self {
        Self(self.0 / parts)
    }

    /// Takes `steps` if that many are left.
    pub(super) fn afford(&mut self, steps: usize) -> bool {
        self.0.checked_sub(steps as u64).map(|left| self.0 = left).is_some()
    }

    /// Lends `work` one of `parts` equal parts, and takes back what it leaves.
    pub(super) fn share<T>(&mut self, parts: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut part = self.divided(parts);
        self.0 -= part.0;
        let result = work(&mut part);
        self.0 += part.0;
        result
    }
}
