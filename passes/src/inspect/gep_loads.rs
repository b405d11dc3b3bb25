//! `print<gep-loads>`: each getelementptr, with the loads that read through it.
//!
//! ```text
//! %at = getelementptr i32, ptr %p, i64 %i    =>   gep %at: base %p, type i32, indices [%i]
//! %x = load i32, ptr %at                            stride 4 bytes in loop %body
//!                                                   load %x: i32
//! ```
//!
//! Casts between pointers are looked through. Where one getelementptr is the base of another, it
//! names that one and does not repeat its loads, which would make a chain's report quadratic.

use std::fmt::{self, Display};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::stride::{self, Stride};
use crate::ir::{Function, Gep, Instruction, Location, Names, Opcode, Value};
use crate::parameters::Parameters;
use crate::pass::{FunctionPass, Placement};
use crate::read::depth::Depths;
use crate::report::{At, Report};

pub const NAME: &str = "print<gep-loads>";

/// The intrinsics that load through their first argument.
const LOADS: [&str; 5] =
    ["masked.load.", "masked.gather.", "masked.expandload.", "vp.load.", "vp.gather."];

pub fn build(parameters: &Parameters, _: Option<Placement>) -> Box<dyn FunctionPass> {
    Box::new(PrintGepLoads(Report::new(NAME, parameters)))
}

struct PrintGepLoads(Report);

#[derive(Serialize)]
struct Record {
    /// For a constant expression, all of it.
    name: String,
    constant: bool,
    base: String,
    r#type: String,
    indices: Vec<String>,
    offset: Option<i64>,
    r#loop: Option<String>,
    stride: Option<Stride>,
    /// Whether the stride was not sought.
    too_deep: bool,
    loads: Vec<Load>,
    base_of: Vec<String>,
    location: Option<Location>,
}

#[derive(Serialize)]
struct Load {
    name: String,
    r#type: String,
    location: Option<Location>,
}

impl FunctionPass for PrintGepLoads {
    fn run(&self, function: &mut Function) {
        let names = self.0.names(function);
        let depths = Depths::new(function);
        let uses = Uses::find(function);
        self.0.print(function, uses.geps.iter().map(|it| it.describe(function, &names, &depths)));
    }
}

/// A function's getelementptrs, in the order in which its text first mentions them.
#[derive(Default)]
struct Uses<'f> {
    geps: Vec<Users<'f>>,
    /// The place in `geps` of each getelementptr, and of what each cast leads to.
    places: FxHashMap<Value<'f>, Option<usize>>,
}

struct Users<'f> {
    gep: Gep<'f>,
    loads: Vec<Instruction<'f>>,
    base_of: Vec<Gep<'f>>,
}

impl<'f> Uses<'f> {
    fn find(function: &'f Function) -> Self {
        let mut uses = Self::default();
        for instruction in function.instructions() {
            for value in instruction.operands().chain([*instruction]) {
                uses.place_of(value);
            }
            let address = is_load(instruction).then(|| instruction.operand(0));
            if let Some(place) = address.and_then(|address| uses.place_of(address)) {
                uses.geps[place].loads.push(instruction);
            }
        }
        // The list grows here by the constant expressions that are only bases of others.
        let mut next = 0;
        while let Some(&Users { gep, .. }) = uses.geps.get(next) {
            if let Some(place) = uses.place_of(gep.base()) {
                uses.geps[place].base_of.push(gep);
            }
            next += 1;
        }
        uses
    }

    /// The getelementptr that `value` is, or is a cast of.
    fn place_of(&mut self, mut value: Value<'f>) -> Option<usize> {
        let mut path = Vec::new();
        let place = loop {
            if let Some(&known) = self.places.get(&value) {
                break known;
            }
            if let Some(gep) = value.as_gep() {
                path.push(value);
                self.geps.push(Users { gep, loads: Vec::new(), base_of: Vec::new() });
                break Some(self.geps.len() - 1);
            }
            let Some(operand) = value.cast_pointer() else { break None };
            // In unreachable code, casts can form a cycle.
            self.places.insert(value, None);
            path.push(value);
            value = operand;
        };
        self.places.extend(path.into_iter().map(|value| (value, place)));
        place
    }
}

fn is_load(instruction: Instruction) -> bool {
    let is_listed = |name: String| LOADS.iter().any(|prefix| name.starts_with(prefix));
    instruction.opcode() == Opcode::LLVMLoad || instruction.intrinsic().is_some_and(is_listed)
}

impl<'f> Users<'f> {
    fn describe(&self, function: &'f Function, names: &Names, depths: &Depths<'f>) -> Record {
        let gep = self.gep;
        let instruction = gep.value().as_instruction();
        let in_loop = instruction.and_then(|it| function.loop_of(it.block()));
        let too_deep = in_loop.is_some() && !depths.allow(instruction);
        let load = |load: &Instruction| Load {
            name: names.value(**load),
            r#type: names.ty(load.ty()),
            location: load.source_location(),
        };
        Record {
            name: names.value(gep.value()),
            constant: instruction.is_none(),
            base: names.value(gep.base()),
            r#type: names.ty(gep.source_type()),
            indices: gep.indices().map(|index| names.value(index)).collect(),
            offset: gep.offset(function),
            r#loop: in_loop.map(|it| names.block(it.header())),
            stride: in_loop
                .filter(|_| !too_deep)
                .and_then(|it| stride::of(function, gep.value(), it, names)),
            too_deep,
            loads: self.loads.iter().map(load).collect(),
            base_of: self.base_of.iter().map(|other| names.value(other.value())).collect(),
            location: instruction.and_then(Instruction::source_location),
        }
    }
}

impl Display for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { base, r#type: ty, location, .. } = self;
        match self.constant {
            true => write!(formatter, "constant gep")?,
            false => write!(formatter, "gep {}{}", self.name, At(location))?,
        }
        write!(formatter, ": base {base}, type {ty}, indices [{}]", self.indices.join(", "))?;
        if let Some(offset) = self.offset {
            write!(formatter, ", offset {offset}")?;
        }
        match (&self.r#loop, &self.stride) {
            (Some(header), Some(stride)) => {
                write!(formatter, "\n  stride {stride} bytes in loop {header}")?;
            }
            (Some(header), None) if self.too_deep => {
                write!(formatter, "\n  too deep to seek its stride in loop {header}")?;
            }
            (Some(header), None) => write!(formatter, "\n  no known stride in loop {header}")?,
            (None, _) => {}
        }
        for Load { name, r#type: ty, location } in &self.loads {
            write!(formatter, "\n  load {name}{}: {ty}", At(location))?;
        }
        match (&self.loads[..], &self.base_of[..]) {
            ([], []) => write!(formatter, "\n  no loads"),
            (_, []) => Ok(()),
            (_, others) => write!(formatter, "\n  base of {}", others.join(", ")),
        }
    }
}
