//! Whatever text the parsers are given, they accept it or explain why not.

use std::fs;

use fastrand::Rng;
use test_support::{Host, glob, root};

use crate::{Check, espalier};

const MUTANTS: usize = 40;

/// Deletes, repeats, moves and replaces a few short runs of bytes.
fn mutate(rng: &mut Rng, text: &[u8]) -> Vec<u8> {
    const PIECES: [&str; 12] =
        ["(", ")", ";", "<", ">", "=", "-", "/*", "99999999999999999999", "é", "\0", "\r\n"];
    let mut bytes = text.to_vec();
    let mut below = |bound: usize| rng.u32(..bound as u32) as usize;
    for _ in 0..1 + below(3) {
        let start = below(bytes.len() + 1);
        let run = start..bytes.len().min(start + below(8));
        let from = below(text.len());
        let replacement = match below(5) {
            0 => Vec::new(),
            1 => bytes[run.clone()].repeat(2 + below(40)),
            2 => text[from..text.len().min(from + 12)].to_vec(),
            3 => vec![below(256) as u8],
            _ => PIECES[below(PIECES.len())].into(),
        };
        bytes.splice(run, replacement);
    }
    bytes
}

#[test]
fn mutated_programs_compile_or_get_an_error() {
    let mut rng = Rng::with_seed(1);
    let folder = tempfile::tempdir().unwrap();
    for extension in ["calc", "js", "pl0", "sv"] {
        let samples = glob(root(), &format!("ir_samples/driver/*.{extension}"));
        let file = folder.path().join(format!("mutant.{extension}"));
        let mut refused = 0;
        for sample in samples.iter().cycle().take(MUTANTS) {
            let mutant = mutate(&mut rng, &fs::read(sample).unwrap());
            fs::write(&file, &mutant).unwrap();
            let (code, ir, errors) = espalier("emit").arg(&file).outcome();
            let is_explained = code == 1 && errors.starts_with("error") && ir.is_empty();
            let text = String::from_utf8_lossy(&mutant);
            assert!(is_explained || code == 0 && ir.contains("define"), "{text}\n{code}: {errors}");
            refused += code;
        }
        assert!(refused > 0, "no {extension} mutant is wrong");
    }
}

#[test]
fn mutated_options_work_or_get_an_error() {
    let mut rng = Rng::with_seed(2);
    let valid = "no-loops;max-growth=200,rebalance-adds<trees;max-growth=7>,add-to-sub";
    let mut accepted = 0;
    for _ in 0..2 * MUTANTS {
        let options =
            String::from_utf8_lossy(&mutate(&mut rng, valid.as_bytes())).replace('\0', "");
        let mut opt = Host::default_host().opt("default<O2>");
        opt.env("ESPALIER_OPTIONS", &options).arg("-disable-output");
        let (code, _, errors) = opt.arg(root().join("ir_samples/five_terms.ll")).outcome();
        assert!(
            code == 0 || code == 1 && errors.contains("ESPALIER_OPTIONS"),
            "{options}\n{errors}"
        );
        accepted += usize::from(code == 0);
    }
    assert!((1..MUTANTS).contains(&accepted), "{accepted} were accepted");
}
