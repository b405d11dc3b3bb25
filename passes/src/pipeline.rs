//! Which passes run: those that a `-passes=` string names, and those that join a compiler's own
//! pipeline.

use std::env;
use std::sync::Once;

use crate::ir::{Function, Reach};
use crate::parameters::Parameters;
use crate::pass::{Entry, FunctionPass, Placement, Point, Role};
use crate::{PASSES, rebalance, report};

/// How clang, which has no flag for a plugin's passes or parameters, is given them.
const OPTIONS_VARIABLE: &str = "ESPALIER_OPTIONS";

/// What becomes of the code after a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Unoptimized,
    Optimizing,
    /// The linker will optimise it again.
    PreLink,
}

/// A pass that is ready to join a pass manager.
pub struct Scheduled {
    /// Its row in the table.
    pub slot: usize,
    /// Its name and parameters, as a `-passes=` string would have them.
    #[cfg_attr(crate_host, expect(dead_code, reason = "that host cannot name passes"))]
    pub text: String,
    /// Whether a user asked for it, so that LLVM must not skip it silently.
    pub is_required: bool,
    pass: Box<dyn FunctionPass>,
}

impl Scheduled {
    pub fn run(&self, function: &mut Function) {
        let entry = &PASSES[self.slot];
        if entry.role == Role::Inspector {
            self.pass.run(function);
        } else if function.has_attribute("optnone") {
            if self.is_required {
                explain_optnone(entry.name, function);
                self.pass.skip(function);
            }
        } else if (self.is_required || function.reach() == Reach::Module)
            && !function.bisection_allows(entry.name)
        {
            // LLVM bisects only the function passes that it may skip.
            self.pass.skip(function);
        } else {
            self.pass.run(function);
        }
    }

    pub fn finish(&self) -> Result<(), String> {
        self.pass.finish()
    }
}

fn explain_optnone(pass: &str, function: &Function) {
    static NOTICE: Once = Once::new();
    NOTICE.call_once(|| {
        let notice = format!(
            "espalier: {pass} skips '{}' and every other optnone function; \
             at -O0, give clang -Xclang -disable-O0-optnone\n",
            function.name().escape_debug()
        );
        report::to_stderr(notice.as_bytes());
    });
}

/// The pass that an element of a `-passes=` string names, if it is one of ours.
pub fn named(text: &str) -> Result<Option<Scheduled>, String> {
    Request::parse(text)?.map(|request| request.build(None)).transpose()
}

/// The passes that run at one place in a compiler's own pipeline.
pub fn automatic(placement: &Placement, phase: Phase) -> Result<Vec<Scheduled>, String> {
    let options = env::var_os(OPTIONS_VARIABLE).unwrap_or_default();
    listed(&options.to_string_lossy(), placement, phase)
        .map_err(|message| format!("in {OPTIONS_VARIABLE}: {message}"))
}

/// The passes of a comma-separated list run last, in its order. In an optimizing compiler the
/// rebalancer also runs early, and unasked, ahead of the list.
fn listed(options: &str, placement: &Placement, phase: Phase) -> Result<Vec<Scheduled>, String> {
    let optimizes = phase != Phase::Unoptimized;
    let mut requests = Vec::new();
    // The rebalancer's parameters may come without its name.
    let mut unasked = Request::parse(rebalance::NAME)?.expect("the table has the rebalancer");
    for item in options.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        match Request::parse(item)? {
            Some(request) => requests.push(request),
            None => {
                Parameters::parse(rebalance::NAME, rebalance::PARAMETERS, item).map_err(|why| {
                    let names: Vec<_> = PASSES.iter().map(|entry| entry.name).collect();
                    format!("{why}; valid passes: {}", names.join(", "))
                })?;
                unasked.parameters.push(item);
            }
        }
    }
    let is_rebalancer = |request: &Request| request.slot == unasked.slot;
    for request in requests.iter_mut().filter(|request| is_rebalancer(request)) {
        request.parameters.splice(..0, unasked.parameters.iter().copied());
    }
    if optimizes && !requests.iter().any(is_rebalancer) {
        requests.insert(0, unasked.clone());
    }
    let mut scheduled = Vec::new();
    for request in requests {
        let is_placed = optimizes && is_rebalancer(&request);
        if is_placed || placement.point == Point::Last {
            let mut next = request.build(is_placed.then(|| placement.clone()))?;
            if is_placed && phase == Phase::PreLink {
                next.pass = Box::new(rebalance::LeftToLinker);
            }
            scheduled.push(next);
        }
    }
    Ok(scheduled)
}

#[derive(Clone)]
struct Request<'a> {
    slot: usize,
    /// Lists of parameters, as yet unchecked.
    parameters: Vec<&'a str>,
}

impl<'a> Request<'a> {
    /// Reads `name` or `name<parameters>`; none if the name is not in the table. A name like
    /// `print<adds>` may also take its parameters inside: `print<adds;json>`.
    fn parse(text: &'a str) -> Result<Option<Self>, String> {
        for (slot, Entry { name, .. }) in PASSES.iter().enumerate() {
            if text == *name {
                return Ok(Some(Self { slot, parameters: Vec::new() }));
            }
            let after = || text.strip_prefix(name)?.strip_prefix('<');
            let within = || text.strip_prefix(name.strip_suffix('>')?)?.strip_prefix(';');
            let Some(rest) = after().or_else(within) else { continue };
            let inside = rest.strip_suffix('>').ok_or_else(|| format!("'{text}' lacks its '>'"))?;
            return Ok(Some(Self { slot, parameters: vec![inside] }));
        }
        Ok(None)
    }

    fn build(&self, placement: Option<Placement>) -> Result<Scheduled, String> {
        let Entry { name, parameters, build, .. } = PASSES[self.slot];
        let given = self.parameters.join(";");
        Ok(Scheduled {
            slot: self.slot,
            text: if given.is_empty() { name.to_owned() } else { format!("{name}<{given}>") },
            is_required: placement.is_none(),
            pass: build(&Parameters::parse(name, parameters, &given)?, placement),
        })
    }
}
