//! How far an address moves in one iteration, according to LLVM's scalar evolution.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::ir::{Form, Function, Loop, Names, Scev, Value};

/// A formula with more parts than this helps no reader, and can be exponentially long.
const MOST_PARTS: u32 = 16;

/// A number of bytes.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Stride {
    Constant(i64),
    /// Of values that the loop does not change, such as `4 * sext(%n)`.
    Formula(String),
}

/// The stride of `address` in `l`, which holds it. See [`crate::read::depth`] for what may be
/// asked.
pub fn of<'f>(
    function: &'f Function,
    address: Value<'f>,
    l: Loop<'f>,
    names: &Names,
) -> Option<Stride> {
    let evolution = function.evolution();
    let address = evolution.of(address)?;
    if evolution.is_invariant(address, l) {
        return Some(Stride::Constant(0));
    }
    let step = evolution.step(address, l)?;
    let formula = || spell(step, names, &mut { MOST_PARTS }).map(Stride::Formula);
    step.constant().map(Stride::Constant).or_else(formula)
}

fn spell(scev: Scev, names: &Names, parts_left: &mut u32) -> Option<String> {
    *parts_left = parts_left.checked_sub(1)?;
    let (open, between, close) = match scev.form() {
        Form::Sum => ("(", " + ", ")"),
        Form::Product => ("", " * ", ""),
        Form::SignExtension => ("sext(", "", ")"),
        Form::ZeroExtension => ("zext(", "", ")"),
        Form::Truncation => ("trunc(", "", ")"),
        _ => {
            let constant = || scev.constant().map(|value| value.to_string());
            return scev.opaque_value().map(|value| names.value(value)).or_else(constant);
        }
    };
    let parts: Option<Vec<_>> = scev.operands().map(|it| spell(it, names, parts_left)).collect();
    Some(format!("{open}{}{close}", parts?.join(between)))
}

impl Display for Stride {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Constant(bytes) => bytes.fmt(formatter),
            Self::Formula(text) => text.fmt(formatter),
        }
    }
}
