//! The raw declarations of `bridge/*.cpp`, and LLVM's C API.

use std::ffi::{c_char, c_int, c_uint};
use std::marker::PhantomData;

#[cfg(not(crate_host))]
use inkwell::llvm_sys;
#[cfg(crate_host)]
use llvm_plugin::inkwell::llvm_sys;

pub use llvm_sys::core::*;
pub use llvm_sys::debuginfo::*;
pub use llvm_sys::prelude::*;
pub use llvm_sys::{LLVMAtomicOrdering, LLVMAttributeFunctionIndex, LLVMCallConv, LLVMLinkage};
pub use llvm_sys::{LLVMIntPredicate, LLVMOpcode, LLVMRealPredicate, LLVMTypeKind};

use super::{Effect, Form};

macro_rules! opaque {
    ($($name:ident),*) => {$(
        #[repr(C)]
        pub struct $name([u8; 0]);
    )*};
}

opaque!(AnalysisManager, Loop, Evolution, Scev, TargetCosts, Processor, Printer);

/// Borrowed bytes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Text<'a> {
    start: *const u8,
    length: usize,
    bytes: PhantomData<&'a [u8]>,
}

impl<'a> Text<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { start: text.as_ptr(), length: text.len(), bytes: PhantomData }
    }

    /// # Safety
    /// `start` is null or points to `length` bytes that live for `'a`.
    pub unsafe fn from_raw(start: *const c_char, length: usize) -> Self {
        Self { start: start.cast(), length, bytes: PhantomData }
    }

    pub fn bytes(self) -> &'a [u8] {
        if self.start.is_null() {
            return &[];
        }
        // SAFETY: both constructors and the bridge keep the bytes alive for `'a`.
        unsafe { std::slice::from_raw_parts(self.start, self.length) }
    }

    pub fn to_text(self) -> std::borrow::Cow<'a, str> {
        String::from_utf8_lossy(self.bytes())
    }
}

#[repr(C)]
pub struct RemarkPart<'a> {
    pub key: Text<'a>,
    pub value: Text<'a>,
}

#[repr(C)]
pub struct Registers {
    pub scalars: c_uint,
    pub vectors: c_uint,
    pub scalar_bits: c_uint,
    pub vector_bits: c_uint,
    pub is_divergent: bool,
    pub has_inexact_vectors: bool,
}

type Analyses = *mut AnalysisManager;
type BasicBlock = LLVMBasicBlockRef;
type Builder = LLVMBuilderRef;
type Type = LLVMTypeRef;
type Value = LLVMValueRef;

// values.cpp
unsafe extern "C" {
    pub fn espalier_flags(instruction: Value) -> u8;
    pub fn espalier_set_flags(instruction: Value, flags: u8);
    pub fn espalier_int_value(value: Value, result: &mut i64) -> bool;
    pub fn espalier_float_value(value: Value, result: &mut f64) -> bool;
    pub fn espalier_is_well_defined(value: Value) -> bool;
    pub fn espalier_has_metadata(instruction: Value, kind: Text) -> bool;
    pub fn espalier_has_uses(value: Value, count: c_uint) -> bool;
    pub fn espalier_case_value(switch: Value, index: c_uint) -> Value;
    pub fn espalier_is_blank_asm(value: Value) -> bool;
    pub fn espalier_store_size(function: Value, ty: Type) -> u64;
    pub fn espalier_has_funclets(function: Value) -> bool;
    pub fn espalier_has_attribute(function: Value, name: Text) -> bool;
    pub fn espalier_attribute_value<'a>(function: Value, name: Text) -> Text<'a>;
    pub fn espalier_bisection_allows(function: Value, pass: Text) -> bool;
}

// messages.cpp
unsafe extern "C" {
    pub fn espalier_wants_remarks(function: Value, pass: *const c_char) -> bool;
    pub fn espalier_remark(
        analyses: Analyses,
        pass: *const c_char,
        passed: bool,
        name: Text,
        location: LLVMMetadataRef,
        block: BasicBlock,
        parts: *const RemarkPart,
        count: usize,
    );
    pub safe fn espalier_fail(message: Text) -> !;
}

// analyses.cpp
unsafe extern "C" {
    pub fn espalier_invalidate(analyses: Analyses, function: Value, keeps_blocks: bool);
    pub fn espalier_loop_of(analyses: Analyses, block: BasicBlock) -> *mut Loop;
    pub fn espalier_loop_header(l: *mut Loop) -> BasicBlock;
    pub fn espalier_loop_latch(l: *mut Loop) -> BasicBlock;
    pub fn espalier_loop_entering(l: *mut Loop) -> BasicBlock;
    pub fn espalier_loop_parent(l: *mut Loop) -> *mut Loop;
    pub fn espalier_loop_is_innermost(l: *mut Loop) -> bool;
    pub fn espalier_loop_contains(l: *mut Loop, block: BasicBlock) -> bool;
    pub fn espalier_loop_location(l: *mut Loop) -> LLVMMetadataRef;
    pub fn espalier_loop_option(l: *mut Loop, name: Text, result: &mut i64) -> bool;
    pub fn espalier_loop_estimated_trips(l: *mut Loop) -> c_uint;
    pub fn espalier_dominates(analyses: Analyses, a: BasicBlock, b: BasicBlock) -> bool;
    pub fn espalier_dominator(analyses: Analyses, block: BasicBlock) -> BasicBlock;
    pub fn espalier_edge_dominates_uses(
        analyses: Analyses,
        from: BasicBlock,
        to: BasicBlock,
        value: Value,
    ) -> bool;
    pub fn espalier_frequency(analyses: Analyses, block: BasicBlock) -> u64;
    pub fn espalier_has_profile(function: Value) -> bool;
    pub fn espalier_is_cold_in_profile(analyses: Analyses, block: BasicBlock) -> bool;
    pub fn espalier_never_alias(
        analyses: Analyses,
        a: Value,
        base_a: Value,
        b: Value,
        base_b: Value,
    ) -> bool;
    pub fn espalier_evolution(analyses: Analyses, function: Value) -> *mut Evolution;
    pub fn espalier_scev_of(evolution: *mut Evolution, value: Value) -> *mut Scev;
    pub fn espalier_scev_type(scev: *mut Scev) -> Type;
    pub fn espalier_scev_step(
        evolution: *mut Evolution,
        scev: *mut Scev,
        l: *mut Loop,
    ) -> *mut Scev;
    pub fn espalier_scev_is_invariant(
        evolution: *mut Evolution,
        scev: *mut Scev,
        l: *mut Loop,
    ) -> bool;
    pub fn espalier_scev_start(scev: *mut Scev) -> *mut Scev;
    pub fn espalier_scev_constant(scev: *mut Scev) -> Value;
    pub fn espalier_scev_minus(evolution: *mut Evolution, a: *mut Scev, b: *mut Scev) -> *mut Scev;
    pub fn espalier_scev_next(evolution: *mut Evolution, scev: *mut Scev) -> *mut Scev;
    pub fn espalier_scev_base(evolution: *mut Evolution, scev: *mut Scev) -> Value;
    pub fn espalier_exit_count(
        evolution: *mut Evolution,
        l: *mut Loop,
        exiting: BasicBlock,
    ) -> *mut Scev;
    pub fn espalier_most_trips(evolution: *mut Evolution, l: *mut Loop) -> c_uint;
    pub fn espalier_scev_can_expand(
        evolution: *mut Evolution,
        scev: *mut Scev,
        before: Value,
    ) -> bool;
    #[expect(improper_ctypes, reason = "the bridge only hands the list back")]
    pub fn espalier_scev_expand(
        evolution: *mut Evolution,
        scev: *mut Scev,
        before: Value,
        visit: extern "C" fn(&mut Vec<Value>, Value),
        written: &mut Vec<Value>,
    ) -> Value;
}

// edits.cpp
unsafe extern "C" {
    pub fn espalier_int(ty: Type, value: i64) -> Value;
    pub fn espalier_float(ty: Type, value: f64) -> Value;
    pub fn espalier_position_before(builder: Builder, instruction: Value);
    pub fn espalier_splat(builder: Builder, value: Value, lanes: c_uint) -> Value;
    pub fn espalier_asm(
        builder: Builder,
        code: Text,
        constraints: Text,
        result: Type,
        inputs: *const Value,
        count: usize,
    ) -> Value;
    pub fn espalier_copy(
        builder: Builder,
        instruction: Value,
        ty: Type,
        kept: *const Text,
        count: usize,
    ) -> Value;
    pub fn espalier_mark(instruction: Value, kind: Text);
    pub fn espalier_mark_strict(call: Value);
    pub fn espalier_set_attribute(function: Value, name: Text, value: Text);
    pub fn espalier_take_name(to: Value, from: Value);
    pub fn espalier_move_before(instruction: Value, position: Value);
    pub fn espalier_delete_dead(roots: *const Value, count: usize);
    pub fn espalier_detour(condition: Value, instruction: Value, odds: c_uint) -> Value;
    pub fn espalier_set_odds(branch: Value, taken: c_uint, not_taken: c_uint);
    pub fn espalier_multiply_samples(block: BasicBlock, factor: c_uint);
    pub fn espalier_set_incoming_block(phi: Value, index: c_uint, block: BasicBlock);
    pub fn espalier_remove_incoming(phi: Value, index: c_uint);
    pub fn espalier_form_preheader(analyses: Analyses, l: *mut Loop) -> BasicBlock;
    pub fn espalier_form_exits(analyses: Analyses, l: *mut Loop);
    pub fn espalier_form_lcssa(analyses: Analyses, l: *mut Loop);
    pub fn espalier_split_before(instruction: Value, name: Text) -> BasicBlock;
    pub fn espalier_add_loop_options(
        to: Value,
        from: Value,
        moves: bool,
        names: *const Text,
        count: usize,
    );
}

// target.cpp
unsafe extern "C" {
    pub fn espalier_target(analyses: Analyses, function: Value) -> *const TargetCosts;
    pub fn espalier_registers(target: *const TargetCosts) -> Registers;
    pub fn espalier_is_legal(target: *const TargetCosts, ty: Type) -> bool;
    pub fn espalier_adds_floats(target: *const TargetCosts, ty: Type) -> bool;
    pub fn espalier_multiply_cost(target: *const TargetCosts, ty: Type) -> c_uint;
    pub fn espalier_extremum_cost(target: *const TargetCosts, ty: Type, signed: bool) -> c_uint;
    pub fn espalier_resize_cost(
        target: *const TargetCosts,
        to: Type,
        from: Type,
        signed: bool,
    ) -> c_uint;
    pub fn espalier_processor_create(
        module: LLVMModuleRef,
        name: Text,
        features: Text,
    ) -> *mut Processor;
    pub fn espalier_processor_destroy(processor: *mut Processor);
    pub fn espalier_processor_has(processor: *mut Processor, features: Text) -> bool;
    pub fn espalier_issue_width(processor: *mut Processor) -> c_uint;
    pub fn espalier_window(processor: *mut Processor) -> c_int;
    pub fn espalier_instruction_timing(
        processor: *mut Processor,
        name: Text,
        latency: &mut c_int,
        interval: &mut f64,
    ) -> bool;
}

// addresses.cpp
unsafe extern "C" {
    pub fn espalier_is_gep(value: Value) -> bool;
    pub fn espalier_is_pointer_cast(value: Value) -> bool;
    pub fn espalier_gep_source_type(gep: Value) -> Type;
    pub fn espalier_gep_offset(function: Value, gep: Value, result: &mut i64) -> bool;
    pub fn espalier_scev_form(scev: *mut Scev) -> Form;
    pub fn espalier_scev_operand(scev: *mut Scev, index: usize) -> *mut Scev;
    pub fn espalier_scev_loop(scev: *mut Scev) -> *mut Loop;
    pub fn espalier_scev_value(scev: *mut Scev) -> Value;
}

// cleanup.cpp
unsafe extern "C" {
    pub fn espalier_mem2reg(analyses: Analyses, function: Value) -> bool;
    pub fn espalier_instsimplify(analyses: Analyses, function: Value) -> bool;
    pub fn espalier_adce(analyses: Analyses, function: Value) -> bool;
    pub fn espalier_simplifycfg(analyses: Analyses, function: Value) -> bool;
    pub fn espalier_unroll_fully(analyses: Analyses, function: Value) -> bool;
    pub fn espalier_remove_unreachable(analyses: Analyses, function: Value) -> bool;
}

// functions.cpp
unsafe extern "C" {
    pub fn espalier_new_function(like: Value, ty: Type, suffix: Text) -> Value;
    pub fn espalier_forget_function(analyses: Analyses, function: Value);
    pub fn espalier_is_same_operation(a: Value, b: Value) -> bool;
    pub fn espalier_functions_are_equal(a: Value, b: Value) -> bool;
    pub fn espalier_describe_function(function: Value, source: Value);
    pub fn espalier_count_entries(analyses: Analyses, function: Value, caller: BasicBlock);
    pub fn espalier_is_sampled(function: Value) -> bool;
    pub fn espalier_is_relocated(value: Value) -> bool;
    pub fn espalier_is_in_table(value: Value) -> bool;
    pub fn espalier_field(builder: Builder, record: Value, index: c_uint) -> Value;
}

// effects.cpp
unsafe extern "C" {
    pub fn espalier_is_simple_access(instruction: Value) -> bool;
    pub fn espalier_has_effects(instruction: Value) -> bool;
    pub fn espalier_may_duplicate(instruction: Value) -> bool;
    pub fn espalier_effect(instruction: Value) -> Effect;
    pub fn espalier_effect_through(
        analyses: Analyses,
        instruction: Value,
        access: Value,
        base: Value,
    ) -> Effect;
    pub fn espalier_effect_on(analyses: Analyses, instruction: Value, other: Value) -> Effect;
}

// names.cpp
unsafe extern "C" {
    pub fn espalier_printer_create(module: LLVMModuleRef) -> *mut Printer;
    pub fn espalier_printer_destroy(printer: *mut Printer);
    pub fn espalier_printer_enter(printer: *mut Printer, function: Value);
    pub fn espalier_print_operand<'a>(printer: *mut Printer, value: Value) -> Text<'a>;
    pub fn espalier_print_type<'a>(printer: *mut Printer, ty: Type) -> Text<'a>;
    pub fn espalier_opcode_name(instruction: Value) -> Text<'static>;
}
