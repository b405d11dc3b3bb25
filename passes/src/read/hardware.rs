//! Fills in the cost model from LLVM's description of a function's processor.

use std::cell::RefCell;
use std::rc::Rc;

use enum_map::EnumMap;
use rustc_hash::FxHashMap;

use crate::ir::{Family, Function};
use crate::plan::{Element, FloatKind, Hardware, Type, Unit};

/// For each unit, a machine instruction that stands for it on x86 and on AArch64.
const INSTRUCTIONS: [(Unit, [&str; 2]); 11] = [
    (Unit::Integer, ["ADD64rr", "ANDXri"]),
    (Unit::Multiply, ["IMUL64rr", "MADDXrrr"]),
    (Unit::Vector, ["VPANDrr", "ANDv16i8"]),
    (Unit::VectorMultiply, ["VPMULLDrr", "MULv4i32"]),
    (Unit::Shuffle, ["VPSHUFDri", "EXTv16i8"]),
    (Unit::FloatAdd, ["VADDPSrr", "FADDv4f32"]),
    (Unit::FloatMultiply, ["VMULPSrr", "FMULv4f32"]),
    (Unit::FloatFused, ["VFMADD231PSr", "FMLAv4f32"]),
    (Unit::FloatDivide, ["VDIVPSrr", "FDIVv4f32"]),
    (Unit::Load, ["MOV64rm", "LDRXui"]),
    (Unit::VectorLoad, ["VMOVUPSrm", "LDRQui"]),
];

/// The attributes that choose a function's processor and vector width.
const CHOICES: [&str; 4] = ["target-cpu", "tune-cpu", "target-features", "prefer-vector-width"];

/// The descriptions made so far; most modules need one.
#[derive(Default)]
pub struct Cache(RefCell<FxHashMap<Choices, Rc<Hardware>>>);

/// What a function's attributes say of its hardware.
#[derive(PartialEq, Eq, Hash)]
struct Choices {
    named: [String; 4],
    /// As in a kernel, where only code that asks for float and vector registers may touch them.
    keeps_to_integers: bool,
}

impl Cache {
    /// The function's hardware; none if its module has no target.
    pub fn of(&self, function: &Function) -> Option<Rc<Hardware>> {
        if function.triple().is_empty() {
            return None;
        }
        let mut known = self.0.borrow_mut();
        let entry = known.entry(Choices {
            named: CHOICES.map(|name| function.attribute(name)),
            keeps_to_integers: function.has_attribute("noimplicitfloat"),
        });
        Some(entry.or_insert_with_key(|choices| describe(function, choices).into()).clone())
    }
}

fn describe(function: &Function, choices: &Choices) -> Hardware {
    let Choices { named: [cpu, tune, features, _], keeps_to_integers } = choices;
    let target = function.target();
    let registers = target.registers();
    let has_format = |kind| match kind {
        // Most targets that keep these in registers still call a library to add them.
        FloatKind::Quad => false,
        FloatKind::X87 if *keeps_to_integers => false,
        _ => target.is_legal(Type::BOOL.of(Element::Float(kind))),
    };
    let mut hardware = Hardware {
        registers: registers.scalars.max(8),
        vector_registers: registers.vectors.max(8),
        word_bits: registers.scalar_bits.max(8),
        vector_bits: if registers.vectors == 0 || *keeps_to_integers {
            0
        } else {
            registers.vector_bits
        },
        floats: EnumMap::from_fn(has_format),
        ..Hardware::typical()
    };

    let has_fma = || function.processor(cpu, features).is_some_and(|it| it.has("+fma"));
    let column;
    (column, hardware.fuses_multiply_add) = match function.family() {
        Family::X86 => (0, has_fma()),
        Family::AArch64 => (1, true),
        Family::Conventional | Family::Unknown => return hardware,
    };
    // Code for no processor in particular runs on present-day ones, not on the old or small core
    // that LLVM schedules it for.
    let tuned_for = if tune.is_empty() { cpu } else { tune };
    let is_generic =
        ["", "generic"].contains(&tuned_for.as_str()) || tuned_for.starts_with("x86-64");
    let Some(processor) = (!is_generic).then(|| function.processor(tuned_for, "")).flatten() else {
        return hardware;
    };
    hardware.issue_width = processor.issue_width().max(1);
    hardware.window = processor.window().max(1);
    for (unit, names) in INSTRUCTIONS {
        if let Some(timing) = processor.timing(names[column]) {
            hardware.units[unit] = timing;
        }
    }
    hardware
}
