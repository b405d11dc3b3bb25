//! Finds the run-time number that hides a loop's recurrence: a distance, a stride or an order.

use std::mem::take;

use rustc_hash::{FxHashMap, FxHashSet};

use super::nest::{Nest, is_passed};
use super::region::Region;
use crate::ir::{Evolution, Form, Function, Instruction, Loop, Opcode, Scev, Value};
use crate::plan::choice::versions::Quantity;

/// A quantity that depends on more values than this is not simply a small number.
const MOST_ROOTS: usize = 2;
/// A `switch` with fewer cases chooses a mode, not an order.
const FEWEST_CASES: usize = 3;
/// An element has at most two to the power of this many bytes.
const ELEMENT_BITS: u32 = 4;
/// How many operations ahead of the loop a root may be cut out of a word.
const NEAREST_CUTS: u32 = 4;

/// A version of the loop takes each of `roots` to be the same small constant.
pub struct Hidden<'f> {
    pub quantity: Quantity,
    pub roots: Vec<Value<'f>>,
}

struct Access<'f> {
    instruction: Instruction<'f>,
    address: Scev<'f>,
}

pub fn hidden<'f>(function: &'f Function, nest: &Nest<'f>) -> Option<Hidden<'f>> {
    let evolution = function.evolution();
    let (stores, loads) =
        (accesses(evolution, nest, Opcode::LLVMStore), accesses(evolution, nest, Opcode::LLVMLoad));
    let pairs = stores.iter().flat_map(|store| loads.iter().map(move |load| (store, load)));
    let mut pairs = pairs.filter_map(|(store, load)| {
        Some((store, load, evolution.distance(store.address, load.address)?))
    });
    let l = nest.l;
    let is_unknown =
        |scev: &Scev<'f>| scev.constant().is_none() && evolution.is_invariant(*scev, l);
    let (quantity, expressions) = if let Some(orders) = orders(evolution, nest) {
        pairs.find(|&(store, load, distance)| feeds_back(evolution, l, [store, load], distance))?;
        (Quantity::Order, orders)
    } else if !nest.inner.is_empty() {
        return None;
    } else if let Some(distance) = pairs
        .filter(|(store, load, distance)| {
            is_unknown(distance) && depends_on(store.instruction.operand(0), load.instruction, l)
        })
        .map(|(.., distance)| distance)
        // The others lead to another row of the same array.
        .min_by_key(|distance| distance.parts().len())
    {
        (Quantity::Distance, vec![distance])
    } else {
        let steps = stores.iter().chain(&loads).filter_map(|it| evolution.step(it.address, l));
        (Quantity::Stride, steps.filter(is_unknown).collect())
    };

    let roots = roots(evolution, nest, expressions)?;
    let is_number =
        |root: &Value| root.ty().describe().is_int() && root.ty().describe().bits() >= 8;
    let are_numbers = roots.iter().all(|it| is_number(it) && is_passed(*it));
    (are_numbers && (1..=MOST_ROOTS).contains(&roots.len())).then_some(Hidden { quantity, roots })
}

/// The values that `expressions` are made of. The original may branch on some bits of a word only,
/// and the others may be secret, so a root is then the instruction that cuts those out.
fn roots<'f>(
    evolution: Evolution<'f>,
    nest: &Nest<'f>,
    mut pending: Vec<Scev<'f>>,
) -> Option<Vec<Value<'f>>> {
    let cuts = cuts(nest).into_iter().filter_map(|it| Some((evolution.of(it)?, it)));
    let cuts: FxHashMap<Scev, Value> = cuts.collect();
    let (mut roots, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some(part) = pending.pop() {
        let root = cuts.get(&part).copied().or(part.opaque_value());
        // Counts of elements lose only the few top bits that a size in bytes has no room for.
        let loses_bits = || match (part.form(), part.operands().next()) {
            (Form::Truncation, Some(whole)) => bits(part) + ELEMENT_BITS < bits(whole),
            (Form::Quotient, Some(whole)) => whole.opaque_value().is_some(),
            _ => false,
        };
        match root {
            _ if !seen.insert(part) => {}
            Some(root) => roots.push(root),
            None if loses_bits() => return None,
            None => pending.extend(part.operands()),
        }
    }
    Some(roots)
}

fn bits(scev: Scev) -> u32 {
    scev.ty().describe().bits()
}

/// The masks, truncations and right shifts that the loop's inputs and first values come from.
fn cuts<'f>(nest: &Nest<'f>) -> Vec<Value<'f>> {
    use Opcode::*;
    let starts = nest.l.entering().map(|it| nest.state_from(it)).unwrap_or_default();
    let (mut level, mut cuts) = ([nest.inputs(), starts].concat(), Vec::new());
    for _ in 0..NEAREST_CUTS {
        let instructions = take(&mut level).into_iter().filter_map(Value::as_instruction);
        for it in instructions.filter(|it| !matches!(it.opcode(), LLVMPHI | LLVMLoad | LLVMCall)) {
            cuts.extend(matches!(it.opcode(), LLVMAnd | LLVMTrunc | LLVMLShr).then_some(*it));
            level.extend(it.operands());
        }
    }
    cuts
}

fn accesses<'f>(evolution: Evolution<'f>, nest: &Nest<'f>, opcode: Opcode) -> Vec<Access<'f>> {
    let access = |it: Instruction<'f>| {
        Some(Access { instruction: it, address: evolution.of(it.operands().last()?)? })
    };
    nest.instructions().filter(|it| it.opcode() == opcode).filter_map(access).collect()
}

/// The trip counts of the inner loops and the values that are switched on, if all are invariant.
fn orders<'f>(evolution: Evolution<'f>, nest: &Nest<'f>) -> Option<Vec<Scev<'f>>> {
    let count = |region: &Region<'f>| {
        let inner = region.of_loop?;
        let goes_on = |to| !inner.contains(to) && nest.l.contains(to);
        let block = region.blocks.iter().find(|block| block.successors().any(goes_on))?;
        evolution.exit_count(inner, *block)
    };
    let ends = nest.own.blocks.iter().map(|block| block.terminator());
    let switches =
        ends.filter(|it| it.opcode() == Opcode::LLVMSwitch && it.cases().count() >= FEWEST_CASES);
    let orders = nest.inner.iter().map(count).chain(switches.map(|it| evolution.of(it.operand(0))));
    let orders: Vec<_> = orders.collect::<Option<_>>()?;
    let are_invariant = orders.iter().all(|&it| evolution.is_invariant(it, nest.l));
    (are_invariant && !orders.is_empty()).then_some(orders)
}

/// Whether a load `distance` bytes before a store may read it in a later iteration of `l`.
fn feeds_back<'f>(
    evolution: Evolution<'f>,
    l: Loop<'f>,
    pair: [&Access<'f>; 2],
    distance: Scev<'f>,
) -> bool {
    let is_fixed = |it: &&Access<'f>| {
        let address =
            if evolution.step(it.address, l).is_some() { it.address } else { it.address.start() };
        evolution.is_invariant(address, l)
    };
    let moves_by_one = evolution.step(pair[0].address, l).is_some_and(|it| it.constant().is_some());
    // The state is an array of its own, or else the last few outputs.
    pair.iter().all(is_fixed) || moves_by_one && distance.constant() != Some(0)
}

/// Whether arithmetic within one iteration leads from `load` to `value`.
fn depends_on<'f>(value: Value<'f>, load: Instruction<'f>, l: Loop<'f>) -> bool {
    let (mut pending, mut read) = (Vec::from_iter(value.as_instruction()), FxHashSet::default());
    while let Some(it) = pending.pop() {
        if l.contains(it.block()) && !matches!(it.opcode(), Opcode::LLVMPHI | Opcode::LLVMLoad) {
            let operands = it.operands().filter_map(Value::as_instruction);
            pending.extend(operands.filter(|&operand| read.insert(operand)));
        }
    }
    read.contains(&load)
}
