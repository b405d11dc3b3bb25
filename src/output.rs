//! Writes results. A file is replaced whole or not at all.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub struct Destination {
    /// Absolute, with links followed. `None` is standard output.
    path: Option<PathBuf>,
    /// The permissions of a new file, before the umask.
    mode: u32,
}

impl Destination {
    pub fn standard_output() -> Self {
        Self { path: None, mode: 0o666 }
    }

    /// A file, or standard output if `path` is `-`.
    pub fn new(path: &Path) -> Result<Self> {
        if path == "-" {
            return Ok(Self::standard_output());
        }
        let path = path.canonicalize().or_else(|_| path::absolute(path))?;
        Ok(Self { path: Some(path), ..Self::standard_output() })
    }

    /// Refuses to be the file `source`.
    pub fn sparing(self, source: &Path) -> Result<Self> {
        let is_source = self.path.is_some() && self.path == source.canonicalize().ok();
        ensure!(!is_source, "the output would overwrite the source, {}", source.display());
        Ok(self)
    }

    pub fn executable(self) -> Self {
        Self { mode: 0o777, ..self }
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let Some(path) = &self.path else {
            let mut out = io::stdout().lock();
            let written = out.write_all(bytes).and_then(|()| out.flush());
            return written.context("cannot write to standard output");
        };
        self.replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        // Renaming over a device or a pipe would destroy it.
        let is_special = path.exists() && !path.is_file();
        let Some(folder) = path.parent().filter(|_| !is_special) else {
            return fs::write(path, bytes);
        };
        let permissions = Permissions::from_mode(self.mode);
        let mut file = tempfile::Builder::new().permissions(permissions).tempfile_in(folder)?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    }
}
