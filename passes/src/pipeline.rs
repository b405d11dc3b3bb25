//! Which passes run: those that a `-passes=` string names, and those that join a compiler's own
//! pipeline.

use std::env;

use crate::ir::Function;
use crate::parameters::{Parameter, Parameters};
use crate::{PASSES, rebalance};

/// How clang, which has no flag for a plugin's parameters, is given them.
const OPTIONS_VARIABLE: &str = "ESPALIER_OPTIONS";

/// A row of the table of passes.
pub struct Entry {
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    /// Makes the pass for a point of a compiler's pipeline, or for where a user named it.
    pub build: fn(&Parameters, Option<Point>) -> Box<dyn FunctionPass>,
}

pub trait FunctionPass {
    fn run(&self, function: &mut Function);
}

/// A place in LLVM's default pipelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Point {
    BeforeVectorizers,
    Last,
}

/// A pass that is ready to join a pass manager.
pub struct Scheduled {
    /// Its row in the table.
    #[cfg_attr(crate_host, expect(dead_code, reason = "that host cannot name passes"))]
    pub slot: usize,
    pub pass: Box<dyn FunctionPass>,
}

/// The pass that an element of a `-passes=` string names, if it is one of ours.
pub fn named(text: &str) -> Result<Option<Scheduled>, String> {
    Ok(Request::parse(text)?.map(|request| request.build(None)))
}

/// The passes that run at `point` without being named there.
pub fn automatic(point: Point, optimizes: bool) -> Result<Vec<Scheduled>, String> {
    let options = env::var_os(OPTIONS_VARIABLE).unwrap_or_default();
    let options = options.to_string_lossy();
    let options = options.trim();
    // The rebalancer's parameters may come without its name.
    let text = if options.starts_with(rebalance::NAME) {
        options.to_owned()
    } else {
        format!("{}<{options}>", rebalance::NAME)
    };
    let request = Request::parse(&text)
        .and_then(|request| request.ok_or_else(|| format!("unknown pass '{text}'")))
        .map_err(|message| format!("in {OPTIONS_VARIABLE}: {message}"))?;
    Ok(optimizes.then(|| request.build(Some(point))).into_iter().collect())
}

struct Request {
    slot: usize,
    parameters: Parameters,
}

impl Request {
    /// Reads `name` or `name<parameters>`; none if the name is not in the table.
    fn parse(text: &str) -> Result<Option<Self>, String> {
        let found = PASSES.iter().enumerate().find_map(|(slot, entry)| {
            let rest = text.strip_prefix(entry.name)?;
            (rest.is_empty() || rest.starts_with('<')).then_some((slot, entry, rest))
        });
        let Some((slot, entry, rest)) = found else { return Ok(None) };
        let inside = match rest.strip_prefix('<') {
            Some(rest) => {
                rest.strip_suffix('>').ok_or_else(|| format!("'{text}' lacks its '>'"))?
            }
            None => "",
        };
        Ok(Some(Self {
            slot,
            parameters: Parameters::parse(entry.name, entry.parameters, inside)?,
        }))
    }

    fn build(&self, point: Option<Point>) -> Scheduled {
        Scheduled { slot: self.slot, pass: (PASSES[self.slot].build)(&self.parameters, point) }
    }
}
