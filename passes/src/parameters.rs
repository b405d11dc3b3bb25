//! A pass's parameters, as in `rebalance-adds<no-loops;max-growth=200>`.

use std::fmt;
use std::str::FromStr;

/// One parameter that a pass accepts.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// `name` turns it on and `no-name` off.
    Switch,
    /// `name=N`, for a whole number.
    Count,
}

/// The parameters that were given, all of them known and well-formed. The last of a name wins.
#[derive(Clone, Debug, Default)]
pub struct Parameters(Vec<(&'static str, String)>);

impl Parameters {
    /// Reads the text between the angle brackets of `pass`.
    pub fn parse(pass: &str, accepted: &[Parameter], text: &str) -> Result<Self, String> {
        let items = text.split(';').map(str::trim).filter(|item| !item.is_empty());
        let given = items.map(|item| read(item, accepted)).collect::<Result<_, _>>();
        given.map(Self).map_err(|problem| {
            let valid: Vec<_> = accepted.iter().map(Parameter::to_string).collect();
            let valid = if valid.is_empty() { "none".to_owned() } else { valid.join(", ") };
            format!("{pass}: {problem}; valid parameters: {valid}")
        })
    }

    /// The value of `parameter`: a `bool` for a switch, a `u32` for a count.
    pub fn get<T: FromStr>(&self, parameter: Parameter) -> Option<T> {
        self.0.iter().rfind(|(name, _)| *name == parameter.name)?.1.parse().ok()
    }
}

fn read(item: &str, accepted: &[Parameter]) -> Result<(&'static str, String), String> {
    let (name, value) = match item.split_once('=') {
        Some((name, value)) => (name.trim(), Some(value.trim())),
        None => (item, None),
    };
    let is_named = |parameter: &&Parameter| {
        let is_negated = name.strip_prefix("no-") == Some(parameter.name);
        name == parameter.name || is_negated && matches!(parameter.kind, Kind::Switch)
    };
    let parameter =
        accepted.iter().find(is_named).ok_or_else(|| format!("unknown parameter '{name}'"))?;
    match (parameter.kind, value) {
        (Kind::Switch, None) => Ok((parameter.name, (name == parameter.name).to_string())),
        (Kind::Switch, Some(_)) => Err(format!("parameter '{name}' takes no value, in '{item}'")),
        (Kind::Count, Some(value)) if value.parse::<u32>().is_ok() => {
            Ok((parameter.name, value.to_owned()))
        }
        (Kind::Count, _) => Err(format!(
            "parameter '{name}' needs a whole number from 0 to {}, in '{item}'",
            u32::MAX
        )),
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            Kind::Switch => write!(formatter, "{0}, no-{0}", self.name),
            Kind::Count => write!(formatter, "{}=N", self.name),
        }
    }
}
