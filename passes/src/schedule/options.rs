//! The parameters that describe a datapath, which every pass that schedules accepts.

use crate::parameters::{Kind as Syntax, Parameter, Parameters};
use crate::plan::schedule::{Budget, Datapath, Kind, Resource};

/// In millions of steps for each block: two or three seconds' search.
const DEFAULT_BUDGET: u32 = 200;

/// In the order of [`Resource`]: how many units, and whether they are pipelined.
const UNITS: [[Parameter; 2]; 4] = [
    [count("adders"), switch("pipelined-adders")],
    [count("multipliers"), switch("pipelined-multipliers")],
    [count("dividers"), switch("pipelined-dividers")],
    [count("memory-ports"), switch("pipelined-memory-ports")],
];
const DELAYS: [(Kind, Parameter); 7] = [
    (Kind::Add, delay("add-delay")),
    (Kind::Multiply, delay("multiply-delay")),
    (Kind::Divide, delay("divide-delay")),
    (Kind::Load, delay("load-delay")),
    (Kind::Store, delay("store-delay")),
    (Kind::Logic, delay("logic-delay")),
    (Kind::Call, delay("call-delay")),
];
/// Asks for a datapath without changing anything about it.
const WANTED: Parameter = switch("datapath");
const PIPELINED: Parameter = switch("pipelined");
const BUDGET: Parameter = count("budget");

#[rustfmt::skip]
pub const DATAPATH: Parameter = Parameter {
    name: "datapath",
    kind: Syntax::Group(&[
        UNITS[0][0], UNITS[1][0], UNITS[2][0], UNITS[3][0],
        DELAYS[0].1, DELAYS[1].1, DELAYS[2].1, DELAYS[3].1, DELAYS[4].1, DELAYS[5].1, DELAYS[6].1,
        PIPELINED, UNITS[0][1], UNITS[1][1], UNITS[2][1], UNITS[3][1],
        BUDGET, WANTED,
    ]),
};

pub struct Options {
    pub datapath: Datapath,
    pub budget: Budget,
}

impl Options {
    pub fn if_given(parameters: &Parameters) -> Option<Self> {
        parameters.get(WANTED).unwrap_or(parameters.has(DATAPATH)).then(|| Self::new(parameters))
    }

    pub fn new(parameters: &Parameters) -> Self {
        let mut datapath = Datapath::default();
        for (resource, units) in &mut datapath.units {
            let [count, pipelined] = UNITS[resource as usize];
            *units = parameters.get(count);
            datapath.pipelined[resource] =
                parameters.get(pipelined).or(parameters.get(PIPELINED)).unwrap_or(false);
        }
        for (kind, parameter) in DELAYS {
            datapath.delays[kind] = parameters.get(parameter).unwrap_or(datapath.delays[kind]);
        }
        Self {
            datapath,
            budget: Budget::millions(parameters.get(BUDGET).unwrap_or(DEFAULT_BUDGET)),
        }
    }
}

/// The parameter that says how many units `resource` has.
pub fn count_of(resource: Resource) -> Parameter {
    UNITS[resource as usize][0]
}

const fn count(name: &'static str) -> Parameter {
    Parameter { name, kind: Syntax::Count }
}

const fn delay(name: &'static str) -> Parameter {
    Parameter { name, kind: Syntax::Delay }
}

const fn switch(name: &'static str) -> Parameter {
    Parameter { name, kind: Syntax::Switch }
}
