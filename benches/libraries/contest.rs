//! The builds of one row, loaded side by side: checks that they agree, and times them.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;
use test_support::bench::{Loaded, Rounds, Times};

use crate::compiler::Compilers;
use crate::corpus::{Corpus, Kind, Row};

const OUTPUT_CAPACITY: usize = 16 << 20;

/// `struct job` in `drivers/job.h`.
#[repr(C)]
struct Job {
    input: *const u8,
    input_bytes: usize,
    output: *mut u8,
    capacity: usize,
    count: usize,
    argument: i32,
}

type Entry = unsafe extern "C" fn(&Job) -> usize;

pub struct Contest<'a> {
    pub row: &'a Row<'a>,
    /// Whether the plugin changed any of the code that the row can reach.
    pub changed: bool,
    /// clang's build, the plugin's, and for a routine GCC's.
    builds: Vec<Loaded>,
    input: Vec<u8>,
}

impl<'a> Contest<'a> {
    /// Links the objects of `row`, which must be current, and checks each build's output.
    pub fn new(row: &'a Row, corpus: &Corpus, compilers: &Compilers) -> Result<Self> {
        let mut entrants = vec![&compilers.clang, &compilers.plugin];
        entrants.extend((row.kind == Kind::Routine).then_some(&compilers.gcc));
        let files = TempDir::new()?;
        let paths = entrants.iter().map(|compiler| compiler.link(row, files.path()));
        let paths: Vec<_> = paths.collect::<Result<_>>()?;
        // SAFETY: these C libraries have no initialisers.
        let builds = paths.iter().map(|path| unsafe { Loaded::new(path) });

        let workload = row.workload;
        let mut contest = Self {
            row,
            changed: fs::read(&paths[0])? != fs::read(&paths[1])?,
            builds: builds.collect::<Result<_>>()?,
            input: workload.input.generate(workload.count, corpus)?,
        };
        if let Some(prepare) = &workload.prepare {
            contest.input = contest.output(0, prepare)?;
        }

        let want = contest.output(0, &workload.entry)?;
        for (build, compiler) in entrants.iter().enumerate().skip(1) {
            let verdict = workload.output.compare(&want, &contest.output(build, &workload.entry)?);
            verdict.with_context(|| format!("the {} build is wrong", compiler.name))?;
        }
        Ok(contest)
    }

    /// The times of clang, the plugin, and for a routine GCC.
    pub fn time(&self) -> Result<Vec<Times>> {
        let rounds = match self.row.kind {
            Kind::Routine => Rounds { count: 77, turn: Duration::from_micros(500) },
            Kind::Program => Rounds { count: 35, turn: Duration::from_millis(5) },
        };
        let name = &self.row.workload.entry;
        let entries = (0..self.builds.len()).map(|build| self.entries(build, name));
        let mut output = vec![0; OUTPUT_CAPACITY];
        Ok(rounds.time(&entries.collect::<Result<Vec<_>>>()?, |entry, calls| {
            for _ in 0..calls {
                self.call(entry, &mut output);
            }
        }))
    }

    fn entries(&self, build: usize, name: &str) -> Result<Vec<Entry>> {
        // SAFETY: a driver exports only what `ENTRY` defines, and no entry outlives `self`.
        unsafe { self.builds[build].functions(name) }
    }

    fn output(&self, build: usize, entry: &str) -> Result<Vec<u8>> {
        let mut output = vec![0; OUTPUT_CAPACITY];
        let bytes = self.call(self.entries(build, entry)?[0], &mut output);
        if bytes == 0 {
            bail!("`{entry}` wrote nothing to compare");
        }
        Ok(output[..bytes].to_vec())
    }

    fn call(&self, entry: Entry, output: &mut [u8]) -> usize {
        let job = Job {
            input: self.input.as_ptr(),
            input_bytes: self.input.len(),
            output: output.as_mut_ptr(),
            capacity: output.len(),
            count: self.row.workload.count,
            argument: self.row.argument,
        };
        // SAFETY: the entry's library is loaded, and drivers keep within the job's buffers.
        unsafe { entry(&job) }
    }
}
