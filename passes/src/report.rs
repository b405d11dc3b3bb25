//! How inspectors print: to stderr, as text or as one JSON object a line.

use std::fmt::{self, Display};
use std::io::{self, Write};

use serde::Serialize;

use crate::ir::{Function, Location, Names, Numbering};
use crate::parameters::{Kind, Parameter, Parameters};

pub const JSON: Parameter = Parameter { name: "json", kind: Kind::Switch };

/// An inspector's output. The pass keeps one, so that the module is numbered only once.
pub struct Report {
    pass: &'static str,
    is_json: bool,
    numbering: Numbering,
}

#[derive(Serialize)]
struct Line<'a, R> {
    pass: &'a str,
    function: &'a str,
    #[serde(flatten)]
    record: R,
}

impl Report {
    pub fn new(pass: &'static str, parameters: &Parameters) -> Self {
        let is_json = parameters.get(JSON).unwrap_or(false);
        Self { pass, is_json, numbering: Numbering::default() }
    }

    pub fn names<'f>(&'f self, function: &'f Function) -> Names<'f> {
        self.numbering.names(function)
    }

    /// Prints a function's records, each of which must serialize as an object. Text goes indented
    /// under a heading; JSON objects also get the fields `pass` and `function`.
    pub fn print<R: Display + Serialize>(
        &self,
        function: &Function,
        records: impl IntoIterator<Item = R>,
    ) {
        let (pass, function) = (self.pass, &function.name());
        let mut text = String::new();
        if !self.is_json {
            text = format!("{pass} for function '{}':\n", function.escape_debug());
        }
        for record in records {
            if self.is_json {
                let line = serde_json::to_string(&Line { pass, function, record });
                text.extend([&line.expect("a record is an object"), "\n"]);
            } else {
                text.extend(record.to_string().lines().flat_map(|line| ["  ", line, "\n"]));
            }
        }
        to_stderr(text.as_bytes());
    }
}

/// Shows as ` at file:line:column`, or as nothing.
pub struct At<'a>(pub &'a Option<Location>);

impl Display for At<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.as_ref().map_or(Ok(()), |location| write!(formatter, " at {location}"))
    }
}

/// Such as `1 bit` or `2 bits`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Writes all at once, so that a host's threads do not interleave.
pub fn to_stderr(text: &[u8]) {
    // A closed stderr is no reason to fail a compilation, and leaves nowhere to say so.
    let _ = io::stderr().write_all(text);
}
