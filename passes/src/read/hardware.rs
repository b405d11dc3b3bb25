//! Fills in the cost model from LLVM's description of a function's processor.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::ir::Function;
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
const X86: usize = 0;
const AARCH64: usize = 1;

/// The attributes that choose a function's processor and vector width.
const CHOICES: [&str; 4] = ["target-cpu", "tune-cpu", "target-features", "prefer-vector-width"];

/// The descriptions made so far; most modules need one.
#[derive(Default)]
pub struct Cache(RefCell<FxHashMap<[String; 4], Rc<Hardware>>>);

impl Cache {
    /// The function's hardware; none if its module has no target.
    pub fn of(&self, function: &Function) -> Option<Rc<Hardware>> {
        if function.triple().is_empty() {
            return None;
        }
        let mut known = self.0.borrow_mut();
        let entry = known.entry(CHOICES.map(|name| function.attribute(name)));
        Some(entry.or_insert_with_key(|choices| describe(function, choices).into()).clone())
    }
}

fn describe(function: &Function, [cpu, tune, features, _]: &[String; 4]) -> Hardware {
    let target = function.target();
    let registers = target.registers();
    let mut hardware = Hardware {
        registers: registers.scalars.max(8),
        vector_registers: registers.vectors.max(8),
        word_bits: registers.scalar_bits.max(8),
        vector_bits: if registers.vectors == 0 { 0 } else { registers.vector_bits },
        has_extended_floats: target.is_legal(Type::BOOL.of(Element::Float(FloatKind::X87))),
        ..Hardware::typical()
    };

    let family = match function.triple().split('-').next() {
        Some("x86_64" | "i386" | "i686") => X86,
        Some("aarch64" | "arm64" | "arm64e") => AARCH64,
        _ => return hardware,
    };
    let has_fma = || function.processor(cpu, features).is_some_and(|it| it.has("+fma"));
    hardware.fuses_multiply_add = family == AARCH64 || has_fma();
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
        if let Some(timing) = processor.timing(names[family]) {
            hardware.units[unit] = timing;
        }
    }
    hardware
}
