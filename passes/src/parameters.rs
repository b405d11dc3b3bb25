//! A pass's parameters, as in `rebalance-adds<no-loops;max-growth=200>`.

use std::fmt;
use std::str::FromStr;

use crate::plan::schedule::Delay;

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
    /// `name=CYCLES`, for a number that may have a fraction.
    Delay,
    /// Stands for these parameters, which several passes share.
    Group(&'static [Parameter]),
}

/// The parameters that were given, all of them known and well-formed. The last of a name wins.
#[derive(Clone, Debug, Default)]
pub struct Parameters(Vec<(&'static str, String)>);

impl Parameters {
    /// Reads the text between the angle brackets of `pass`.
    pub fn parse(pass: &str, accepted: &[Parameter], text: &str) -> Result<Self, String> {
        let accepted: Vec<_> = accepted.iter().flat_map(Parameter::members).copied().collect();
        let items = text.split(';').map(str::trim).filter(|item| !item.is_empty());
        let given = items.map(|item| read(item, &accepted)).collect::<Result<_, _>>();
        given.map(Self).map_err(|problem| {
            let valid: Vec<_> = accepted.iter().map(Parameter::to_string).collect();
            let valid = if valid.is_empty() { "none".to_owned() } else { valid.join(", ") };
            format!("{pass}: {problem}; valid parameters: {valid}")
        })
    }

    /// The value of `parameter`: a `bool` for a switch, a `u32` for a count, or a [`Delay`].
    pub fn get<T: FromStr>(&self, parameter: Parameter) -> Option<T> {
        self.0.iter().rfind(|(name, _)| *name == parameter.name)?.1.parse().ok()
    }

    /// Whether `parameter`, or any of its group, was given.
    pub fn has(&self, parameter: Parameter) -> bool {
        self.0.iter().any(|(name, _)| parameter.members().iter().any(|it| it.name == *name))
    }
}

impl Parameter {
    fn members(&self) -> &[Self] {
        match self.kind {
            Kind::Group(members) => members,
            _ => std::slice::from_ref(self),
        }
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
        (Kind::Delay, Some(value)) if value.parse::<Delay>().is_ok() => {
            Ok((parameter.name, value.to_owned()))
        }
        (Kind::Delay, _) => Err(format!(
            "parameter '{name}' needs a number of cycles from 0 to {}, in '{item}'",
            Delay::MOST_CYCLES
        )),
        (Kind::Group(_), _) => unreachable!("groups do not nest"),
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            Kind::Switch => write!(formatter, "{0}, no-{0}", self.name),
            Kind::Count => write!(formatter, "{}=N", self.name),
            Kind::Delay => write!(formatter, "{}=CYCLES", self.name),
            Kind::Group(_) => formatter.write_str(self.name),
        }
    }
}

#[test]
fn random_lists_are_read_or_refused() {
    let switch = Parameter { name: "on", kind: Kind::Switch };
    let count = Parameter { name: "n", kind: Kind::Count };
    let pieces = ["on", "no-", "n", "n=", "=", ";", ";", " ", "7", "4294967296", "-", "é", "<"];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..50_000 {
        let text: String = (0..rng.u32(..7)).map(|_| rng.choice(pieces).unwrap()).collect();
        match Parameters::parse("pass", &[switch, count], &text) {
            Ok(read) => {
                let numbers = text.rsplit(';').find_map(|item| item.split_once('='));
                assert_eq!(read.get::<u32>(count), numbers.map(|it| it.1.trim().parse().unwrap()));
                let word = text.rsplit(';').find(|item| item.contains("on"));
                assert_eq!(read.get(switch), word.map(|it| it.trim() == "on"), "{text}");
                accepted += usize::from(numbers.is_some() || word.is_some());
            }
            Err(message) => assert!(message.ends_with("on, no-on, n=N"), "{text}: {message}"),
        }
    }
    assert!(accepted > 1000, "{accepted}");
}
