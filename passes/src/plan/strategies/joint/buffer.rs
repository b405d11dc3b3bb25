//! The memory through which a group's routine talks to the serial copy.

use crate::plan::{Element, Id, Lanes, Type};

const WORD: i64 = 8;
const CACHE_LINE: u64 = 64;

/// What a place in the buffer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// For each lane, a value of the trace.
    Lanes(Id),
    /// The iteration of this inner loop at which the serial copy enters it.
    Entry(usize),
    /// The first address at which this watched store would spoil the group, and how many do.
    WatchStart(usize),
    WatchLength(usize),
    /// The iterations that masked groups may yet fall short by.
    Credit,
    /// Whether a watched store has spoiled the group. Only the serial copy uses it.
    Spoiled,
}

#[derive(Clone, Debug)]
pub struct Buffer {
    lanes: i64,
    offsets: Vec<(Slot, i64)>,
    pub size: i64,
}

impl Buffer {
    pub fn new(lanes: u32) -> Self {
        Self { lanes: lanes.into(), offsets: Vec::new(), size: 0 }
    }

    pub fn offset(&self, slot: Slot) -> Option<i64> {
        self.offsets.iter().find(|it| it.0 == slot).map(|it| it.1)
    }

    /// The offset of a slot for values of type `ty`, which is added if it is new.
    pub fn reserve(&mut self, slot: Slot, ty: Type) -> i64 {
        self.offset(slot).unwrap_or_else(|| {
            let size = if matches!(slot, Slot::Lanes(_)) { self.lanes * stride(ty) } else { WORD };
            // Every value is then aligned.
            let alignment = size.cast_unsigned().next_power_of_two().min(CACHE_LINE);
            let offset = self.size.cast_unsigned().next_multiple_of(alignment).cast_signed();
            self.offsets.push((slot, offset));
            self.size = offset + size;
            offset
        })
    }
}

/// The bytes from one lane's value to the next one's.
pub fn stride(ty: Type) -> i64 {
    i64::from((ty.bits() * ty.lane_count()).div_ceil(8).next_power_of_two())
}

/// Whether the buffer can hold values of this type.
pub fn can_hold(ty: Type) -> bool {
    let is_fixed = !matches!(ty.lanes, Lanes::Scalable(_));
    is_fixed && (ty.is_number() || ty.element == Element::Pointer && !ty.is_vector())
}

/// A truth value is kept in a byte.
pub fn stored(ty: Type) -> Type {
    if ty.element == Element::Int(1) { ty.of(Element::Int(8)) } else { ty }
}
