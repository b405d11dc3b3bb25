//! Reads the runner's record of each call of a kernel, and judges it against the reference's.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use anyhow::Result;

use crate::build::Program;
use crate::folder::{Folder, HANG, SIGKILL};

/// The size of `struct Record` in `runner/main.c`.
const RECORD: usize = 32;

/// A program that has crashed this often is not started again.
const MOST_CRASHES: usize = 4;

/// A delicate call may stray this many times as far as it does without the plugin.
const MOST_LOSS: f64 = 4.0;

#[derive(Default, PartialEq)]
pub struct Call {
    /// How it ended the program, if it did. Nothing else is then known of it.
    pub crash: Option<ExitStatus>,
    pub kernel: usize,
    n: u32,
    /// Whether its flags would let any compiler spoil it, by cancelling a NaN or by rounding before
    /// an offset is taken away. The plugin must then do about as well as the compiler does alone.
    pub is_delicate: bool,
    ignores_zero_signs: bool,
    falls: bool,
    /// Of the integers that it wrote.
    hash: u64,
    /// How far each float may be off. Only the reference has one, and NaN if it cannot judge.
    tolerance: f64,
    floats: Vec<f64>,
}

/// How a call differs from the reference's.
pub struct Difference {
    pub description: String,
    /// In tolerances; infinite for any difference but that of two finite floats.
    size: f64,
}

/// Runs a program of kernels, and after a crash goes on from the next call.
pub fn run(folder: &Folder, program: &Program) -> Result<Vec<Call>> {
    let mut calls = Vec::new();
    for _ in 0..MOST_CRASHES {
        let output = folder.attempt(program.command().arg(calls.len().to_string()), HANG)?;
        calls.extend(read(&output.stdout));
        let crash = Some(output.status).filter(|status| !status.success());
        calls.extend(crash.map(|_| Call { crash, ..Call::default() }));
        if crash.is_none_or(|status| status.signal() == Some(SIGKILL)) {
            break;
        }
    }
    Ok(calls)
}

fn read(mut rest: &[u8]) -> Vec<Call> {
    let mut calls = Vec::new();
    while let Some((record, after)) = rest.split_first_chunk::<RECORD>() {
        let (halves, words) = (record.as_chunks().0, record.as_chunks().0);
        let [kernel, n, count] = [0, 1, 2].map(|place| u32::from_le_bytes(halves[place]));
        let [is_delicate, ignores_zero_signs, falls, _] = halves[3].map(|byte| byte != 0);
        let Some((floats, after)) = after.split_at_checked(8 * count as usize) else { break };
        calls.push(Call {
            crash: None,
            kernel: kernel as usize,
            n,
            is_delicate,
            ignores_zero_signs,
            falls,
            hash: u64::from_le_bytes(words[2]),
            tolerance: f64::from_le_bytes(words[3]),
            floats: floats.as_chunks().0.iter().map(|&it| f64::from_le_bytes(it)).collect(),
        });
        rest = after;
    }
    calls
}

impl Call {
    /// Whether this call of the reference says what another build's must give.
    pub fn can_judge(&self) -> bool {
        self.tolerance.is_finite()
    }

    /// How `actual` differs from this call of the reference, by more than is allowed.
    pub fn difference(&self, actual: &Call) -> Option<Difference> {
        let differs = |size, what: &str| {
            Some(Difference { description: format!("at n = {}, {what}", self.n), size })
        };
        if let Some(status) = actual.crash {
            return differs(f64::INFINITY, &format!("it ends with {status}"));
        }
        if self.hash != actual.hash || self.floats.len() != actual.floats.len() {
            return differs(f64::INFINITY, "its integers differ");
        }
        if actual.falls && !self.falls {
            return differs(f64::INFINITY, "a running sum of positive numbers falls");
        }
        let sizes = self.floats.iter().zip(&actual.floats).map(|(&a, &b)| self.distance(a, b));
        let (place, size) = sizes.enumerate().reduce(|a, b| if b.1 > a.1 { b } else { a })?;
        (size > 1.0).then_some(())?;
        let (expected, found, tolerance) =
            (self.floats[place], actual.floats[place], self.tolerance);
        differs(size, &format!("float {place} is {found:e}, not {expected:e} ± {tolerance:.1e}"))
    }

    /// In tolerances.
    fn distance(&self, expected: f64, found: f64) -> f64 {
        let is_same = expected.to_bits() == found.to_bits()
            || expected.is_nan() && found.is_nan()
            || expected == found && self.ignores_zero_signs;
        let size = (expected - found).abs() / self.tolerance;
        match (is_same, size.is_nan()) {
            (true, _) => 0.0,
            (false, true) => f64::INFINITY,
            (false, false) => size,
        }
    }
}

impl Difference {
    /// Whether a delicate call that differs this much without the plugin may differ by `ours`.
    pub fn allows(&self, ours: &Difference) -> bool {
        ours.size <= MOST_LOSS * self.size
    }
}

#[test]
fn differences_are_noticed() {
    let call = |float, tolerance| Call { floats: vec![1.0, float], tolerance, ..Call::default() };
    let (nan, infinity) = (f64::NAN, f64::INFINITY);
    for (expected, tolerance, right, wrong) in [
        (1.0, 0.1, 1.05, 1.2),
        (1.0, 0.1, 1.0, nan),
        (1.0, 0.0, 1.0, 1.0 + f64::EPSILON),
        (0.0, 0.0, 0.0, -0.0),
        (nan, 0.1, -nan, 0.0),
        (infinity, 0.1, infinity, nan),
        (infinity, 0.1, infinity, -infinity),
    ] {
        let expected = call(expected, tolerance);
        assert!(expected.difference(&call(right, 0.0)).is_none(), "{right}");
        assert!(expected.difference(&call(wrong, 0.0)).is_some(), "{wrong}");
    }
    let same = || call(1.0, 0.1);
    assert!(same().difference(&Call { hash: 1, ..same() }).is_some());
    assert!(same().difference(&Call { falls: true, ..same() }).is_some());
    assert!(same().difference(&Call { crash: Some(ExitStatus::from_raw(8)), ..same() }).is_some());
    assert!(!call(1.0, nan).can_judge() && !call(1.0, infinity).can_judge());
}
