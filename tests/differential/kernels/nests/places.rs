//! Where a nest loads and stores. Each place is also noted for the measuring function.

use super::Feature::*;
use super::{Nest, Trait};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Array {
    A,
    B,
    Out,
}

/// Which element a lane takes at each trip.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Shared,
    Adjacent,
    Decimated,
    ReversedTrips,
    ReversedLanes,
    Rows,
    FixedRows,
    Interleaved,
    /// Rows that start where a table of pointers says, or one of offsets, or a running position.
    Pointers,
    Offsets,
    Packed,
}

use Layout::*;

/// In these a lane walks up, one element at a time, and in the next each has elements of its own.
const RISING: [Layout; 9] =
    [Adjacent, Adjacent, Decimated, ReversedLanes, Rows, FixedRows, Pointers, Offsets, Packed];
const SEPARATE: [Layout; 7] =
    [Rows, Rows, Interleaved, Interleaved, Interleaved, Pointers, Offsets];

impl Layout {
    /// The index at trip `j`, and its step.
    fn index(self) -> (&'static str, &'static str) {
        match self {
            Shared => ("j", "1"),
            Adjacent => ("i + j", "1"),
            Decimated => ("2 * i + j", "1"),
            ReversedTrips => ("i + top - j", "-1"),
            ReversedLanes => ("m - 1 - i + j", "1"),
            Rows => ("i * pitch + j", "1"),
            FixedRows => ("i * 72 + j", "1"),
            Interleaved => ("j * frame + i", "frame"),
            Pointers => ("(long)order[i] * (long)pitch + (long)j", "1"),
            Offsets => ("starts[i] + j", "1"),
            Packed => ("position + j", "1"),
        }
    }
}

impl Array {
    fn name(self) -> &'static str {
        ["a", "b", "out"][self as usize]
    }
}

impl Nest {
    pub(super) fn choose_layouts(&mut self) {
        if self.bounds.is_global() {
            return;
        }
        let a = match self.rng.u32(..8) {
            _ if self.has(SeeksZero) => self.pick(&RISING),
            0 => ReversedTrips,
            1..4 => self.pick(&SEPARATE),
            _ if self.has(Stores) && !self.one_in(4) => self.pick(&SEPARATE),
            _ => self.pick(&RISING),
        };
        // A row's pointer would pass by the check, and by the ring's mask.
        let a = if a == Pointers && (self.has(ChecksBounds) || self.has(Ring)) { Rows } else { a };
        let b = self.pick(&[Shared, Shared, Shared, Shared, Adjacent, Rows, Interleaved]);
        let out = if self.one_in(4) { self.pick(&SEPARATE) } else { a };
        self.layouts = [a, b, out];
    }

    pub(super) fn element(&self, array: Array) -> &'static str {
        self.elements[array as usize]
    }

    /// The element that a trip takes for its `role`, which is usually the array of that name.
    pub(super) fn at_trip(&mut self, role: Array) -> String {
        let (array, layout) = (self.array_for(role), self.layouts[role as usize]);
        let level = if self.has(ThirdLevel) && role == Array::A { " + l * pitch" } else { "" };
        let mut index = format!("{}{level}", layout.index().0);
        if self.has(Ring) && role == Array::A {
            index = format!("(u8)(phase + {index})");
        }
        self.trip_touches.push(touch(array, &index));
        match layout {
            Pointers => format!("{}_rows[i][j{level}]", array.name()),
            _ => self.place(array, &index),
        }
    }

    /// An element that a lane takes once.
    pub(super) fn at_lane(&mut self, array: Array, index: &str) -> String {
        self.lane_touches.push(touch(array, index));
        self.place(array, index)
    }

    /// One of the first 64 elements, which the integer `key` chooses.
    pub(super) fn looked_up(&mut self, array: Array, key: &str) -> String {
        self.lane_touches.extend(["0", "63"].map(|index| touch(array, index)));
        self.place(array, &format!("({key}) & 63"))
    }

    /// Declares `walk` at a lane's first element of `a`, and returns that with the pointer's step.
    pub(super) fn walker(&mut self) -> (String, &'static str) {
        let (ty, start) = (self.element(self.array_for(Array::A)), self.at_trip(Array::A));
        let declaration = format!("{ty} *walk = ({{ I j = {}; &{start}; }});", self.bounds.first);
        (declaration, self.layouts[Array::A as usize].index().1)
    }

    /// Decides what a failed bounds check does, and returns the statement.
    pub(super) fn failure(&mut self) -> &'static str {
        // A negative index would fail the check, even in an array that is long enough.
        if !self.traits.contains(&Trait::SignedPitches) && self.one_in(3) {
            return "__builtin_trap();";
        }
        self.traits.push(Trait::ChecksBounds);
        self.pick(&["return;", "words[HASH] = 1; goto end;"])
    }

    fn array_for(&self, role: Array) -> Array {
        match role {
            Array::A if self.has(InPlace) => Array::Out,
            Array::B if self.has(Substitutes) => Array::Out,
            _ => role,
        }
    }

    fn place(&self, array: Array, index: &str) -> String {
        match array {
            Array::A if self.has(ChecksBounds) => format!("a[CHECKED({index})]"),
            _ => format!("{}[{index}]", array.name()),
        }
    }
}

fn touch(array: Array, index: &str) -> String {
    format!("TOUCH({}, {index});", array.name().to_uppercase())
}
