//! The memory of a trial, and all else that a loop does to the world.

use rustc_hash::FxHashMap;

use crate::plan::Type;
use crate::plan::operations::field::hash;
use crate::plan::operations::interpret::Dice;

#[derive(Clone, Default)]
pub struct Memory {
    /// What has been stored since the last effect.
    bytes: FxHashMap<i64, Byte>,
    /// A hash of every effect so far, and of the memory that each saw.
    history: u64,
    /// The conditions of the early exits, in the order of their tests.
    pub exits: Vec<bool>,
    /// For each address and size that was read, how many exits had been tested the first time.
    pub reads: FxHashMap<(i64, i64), usize>,
}

/// A float of the prime field has no bytes, so each byte names the whole value that it is part of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Byte {
    ty: Type,
    value: u128,
    place: i64,
}

impl Memory {
    /// Reads one lane.
    pub fn load(&mut self, dice: Dice, ty: Type, address: i64, size: i64) -> u128 {
        self.reads.entry((address, size)).or_insert(self.exits.len());
        let bytes = || (0..size).map(|place| (place, self.bytes.get(&(address + place))));
        if self.bytes.is_empty() || bytes().all(|(_, byte)| byte.is_none()) {
            return dice.draw(ty, hash((self.history, address, size)));
        }
        let value = self.bytes.get(&address).map_or(0, |byte| byte.value);
        if bytes().all(|(place, byte)| byte == Some(&Byte { ty, value, place })) {
            return value;
        }
        dice.draw(ty, bytes().fold(hash((self.history, address)), |key, byte| hash((key, byte))))
    }

    pub fn store(&mut self, ty: Type, value: u128, address: i64, size: i64) {
        self.bytes.extend((0..size).map(|place| (address + place, Byte { ty, value, place })));
    }

    /// Runs an operation that may read and write anything. Returns a hash of all that it saw.
    pub fn effect(&mut self, key: u64) -> u64 {
        let seen = self.bytes.drain().map(hash).fold(0, u64::wrapping_add);
        self.history = hash((self.history, seen, key));
        self.history
    }

    pub fn is_written(&self, address: i64, size: i64) -> bool {
        (address..address + size).any(|byte| self.bytes.contains_key(&byte))
    }

    pub fn has_contents_of(&self, other: &Self) -> bool {
        self.history == other.history && self.bytes == other.bytes
    }
}
