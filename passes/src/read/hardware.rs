//! Fills in the cost model from LLVM's description of a function's processor.

use std::cell::RefCell;

use enum_map::EnumMap;
use rustc_hash::FxHashMap;

use crate::ir::{Architecture, Function, Processor};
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

/// The attributes that choose a function's processor.
const CHOICES: [&str; 3] = ["target-cpu", "tune-cpu", "target-features"];

/// What has been read of processors so far, by their attributes; most modules name one.
#[derive(Default)]
pub struct Cache(RefCell<FxHashMap<[String; 3], Hardware>>);

impl Cache {
    /// The function's hardware; none if its module has no target.
    pub fn of(&self, function: &Function) -> Option<Hardware> {
        if function.triple().is_empty() {
            return None;
        }
        let mut known = self.0.borrow_mut();
        let entry = known.entry(CHOICES.map(|name| function.attribute(name)));
        let processor = entry.or_insert_with_key(|choices| read_processor(function, choices));
        Some(within_function(function, processor))
    }
}

/// The part of the processor that the function may use. Many attributes bear on that, so it is
/// asked afresh for each function.
fn within_function(function: &Function, processor: &Hardware) -> Hardware {
    let target = function.target();
    let registers = target.registers();
    // As in a kernel, where only code that asks for float and vector registers may touch them.
    let keeps_to_integers = function.has_attribute("noimplicitfloat");
    let has_vectors = registers.vectors > 0 && !keeps_to_integers;
    let has_format = |kind| {
        let ty = Type::BOOL.of(Element::Float(kind));
        let is_barred = kind == FloatKind::X87 && keeps_to_integers;
        processor.floats[kind] && !is_barred && target.is_legal(ty) && target.adds_floats(ty)
    };
    // Apple's and the M profile's vectors flush subnormals too, although LLVM uses them freely.
    let is_inexact = registers.has_inexact_vectors || function.architecture() == Architecture::Arm;
    Hardware {
        registers: registers.scalars.max(8),
        vector_registers: registers.vectors.max(8),
        word_bits: registers.scalar_bits.max(8),
        vector_bits: if has_vectors { registers.vector_bits } else { 0 },
        floats: EnumMap::from_fn(has_format),
        has_inexact_vectors: has_vectors && registers.vector_bits > 0 && is_inexact,
        ..processor.clone()
    }
}

/// What follows from the processor's name and features alone, and is slow to look up.
fn read_processor(function: &Function, [cpu, tune, features]: &[String; 3]) -> Hardware {
    let architecture = function.architecture();
    let has_features = matches!(
        architecture,
        Architecture::X86 | Architecture::AArch64 | Architecture::Arm | Architecture::RiscV
    );
    let processor = has_features.then(|| function.processor(cpu, features)).flatten();
    let has = |feature| processor.as_ref().is_some_and(|it| it.has(feature));
    let word = function.target().registers().scalar_bits;
    let (widest_product, widest_quotient) = match architecture {
        Architecture::X86 | Architecture::AArch64 => (u32::MAX, word),
        Architecture::Arm if has("+thumb-mode") && !has("+thumb2") => (word, 0),
        Architecture::Arm => (2 * word, 0),
        Architecture::RiscV if !has("+m") => (0, 0),
        Architecture::RiscV | Architecture::Conventional => (2 * word, word),
        Architecture::WebAssembly => (64, 64),
        Architecture::Gpu | Architecture::Unknown => (0, 0),
    };
    // LLVM counts as cheap a format that it only stores, and widens for each operation.
    let may_have_format = |kind| match (kind, architecture) {
        (FloatKind::Half, Architecture::X86) => has("+avx512fp16"),
        (FloatKind::Half, Architecture::AArch64 | Architecture::Arm) => has("+fullfp16"),
        (FloatKind::Half, Architecture::RiscV) => has("+zfh"),
        (FloatKind::Half | FloatKind::Brain | FloatKind::Quad, _) => false,
        // Windows sets the x87 to round as `double` does.
        (FloatKind::X87, _) => !function.triple().contains("windows-msvc"),
        (FloatKind::Single | FloatKind::Double, _) => true,
    };
    let mut hardware = Hardware {
        fuses_multiply_add: architecture == Architecture::AArch64
            || architecture == Architecture::X86 && has("+fma"),
        splices_vectors: architecture != Architecture::X86 || has("+ssse3"),
        floats: EnumMap::from_fn(may_have_format),
        vectorizes_strict_sums: architecture != Architecture::X86,
        branches_for_extrema: architecture == Architecture::X86,
        widest_product,
        widest_quotient,
        ..Hardware::typical()
    };

    // Code for no processor in particular runs on present-day ones, not on the old or small core
    // that LLVM schedules it for.
    let tuned_for = if tune.is_empty() { cpu } else { tune };
    let is_generic =
        ["", "generic"].contains(&tuned_for.as_str()) || tuned_for.starts_with("x86-64");
    let column =
        [Architecture::X86, Architecture::AArch64].iter().position(|&it| it == architecture);
    if let Some(column) = column.filter(|_| !is_generic)
        && let Some(model) = function.processor(tuned_for, "")
    {
        read_timings(&mut hardware, &model, column);
    }
    hardware
}

/// `column` says which of the names in [`INSTRUCTIONS`] the processor knows.
fn read_timings(hardware: &mut Hardware, model: &Processor, column: usize) {
    hardware.issue_width = model.issue_width().max(1);
    hardware.window = model.window().max(1);
    for (unit, names) in INSTRUCTIONS {
        if let Some(timing) = model.timing(names[column]) {
            hardware.units[unit] = timing;
        }
    }
}
