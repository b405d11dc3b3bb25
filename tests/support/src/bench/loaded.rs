//! Loads a build into this process, to be timed.

use std::fs;
use std::path::Path;

use anyhow::Result;
use libloading::Library;

/// The same code runs several percent faster at one address than at another, so a build is loaded
/// this many times and the copies take turns.
const COPIES: usize = 7;

/// A shared library, at several addresses.
pub struct Loaded(Vec<Library>);

impl Loaded {
    /// # Safety
    /// The library's initialisers, if it has any, must be safe to run.
    pub unsafe fn new(path: &Path) -> Result<Self> {
        let copies = (0..COPIES).map(|number| {
            // The loader maps one file only once.
            let copy = path.with_added_extension(number.to_string());
            fs::copy(path, &copy)?;
            // SAFETY: the caller answers for the initialisers.
            Ok(unsafe { Library::new(copy) }?)
        });
        copies.collect::<Result<_>>().map(Self)
    }

    /// The function `name` in each copy.
    ///
    /// # Safety
    /// `F` must be its type, and it must not be called once `self` is dropped.
    pub unsafe fn functions<F: Copy>(&self, name: &str) -> Result<Vec<F>> {
        // SAFETY: the caller answers for the type and the lifetime.
        self.0.iter().map(|copy| Ok(*unsafe { copy.get(name.as_bytes()) }?)).collect()
    }
}
