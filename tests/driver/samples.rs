//! The programs in `ir_samples/driver`. Beside each lie the files made from it: its IR (`.ll`),
//! its output (`.out`) and, for assignments, its MLIR. `BLESS=1` rewrites those.

use std::process::Command;
use std::{env, fs};

use test_support::root;

use crate::{Check, espalier, mlir_opt};

const FOLDER: &str = "ir_samples/driver";

pub struct Sample {
    /// From the root of the checkout.
    pub path: String,
}

impl Sample {
    pub fn all() -> Vec<Self> {
        let samples = fs::read_dir(root().join(FOLDER))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .filter(|name| ![".ll", ".mlir", ".out"].iter().any(|made| name.ends_with(made)))
            .map(|name| Self { path: format!("{FOLDER}/{name}") });
        let samples = Vec::from_iter(samples);
        assert!(!samples.is_empty());
        samples
    }

    /// `espalier run`, with the values that the source lists after `// inputs:`.
    pub fn run(&self) -> Command {
        let source = fs::read_to_string(root().join(&self.path)).unwrap();
        let inputs = source.lines().find_map(|line| line.strip_prefix("// inputs:"));
        espalier(&format!("run {} {}", self.path, inputs.unwrap_or_default()))
    }

    fn assert_current(&self, extension: &str, made: &str) {
        let path = root().join(&self.path).with_extension(extension);
        if env::var_os("BLESS").is_some() {
            fs::write(&path, made).unwrap();
        }
        let stored = fs::read_to_string(&path).unwrap_or_default();
        assert_eq!(stored, made, "{} is out of date; BLESS=1 rewrites it", path.display());
    }
}

#[test]
fn the_files_made_from_each_sample_are_current() {
    for sample in Sample::all() {
        sample.assert_current("ll", &espalier("emit").arg(&sample.path).prints());
        sample.assert_current("out", &sample.run().prints());
        if sample.path.ends_with(".sv") {
            let mlir = espalier("emit --mlir").arg(&sample.path).prints();
            mlir_opt().given(&mlir).prints();
            sample.assert_current("mlir", &mlir);
        }
    }
}
