//! Lets a build for any x86-64 processor have fast paths for those with AVX2.
//!
//! FMA stays off, or a multiply-add would round otherwise than in the original. The processor is
//! asked once for each module, and its answer is kept in a byte. That takes no constructor, no ifunc
//! and no library.

use super::signature::new_helper;
use crate::ir::{BasicBlock, Builder, Function, Helper, Opcode, Target, Type, Value};
use crate::plan::{self, Hardware, Machine, Predicate};
use crate::read::hardware;

/// The systems on which user code may ask the processor. An enclave or firmware may not.
const SYSTEMS: [&str; 7] = ["linux", "darwin", "macos", "windows", "freebsd", "netbsd", "openbsd"];
/// The attributes of freestanding code and of kernels.
const BARE: [&str; 3] = ["no-builtins", "noimplicitfloat", "noredzone"];
/// Both processors pass vectors of up to this many bits alike.
const COMMON_VECTOR: u32 = 128;

const BYTE: plan::Type = plan::Type::int(8);
const WORD: plan::Type = plan::Type::int(32);
/// What the byte holds once the processor has been asked. Until then it is zero.
const LACKS: i64 = 1;
const HAS: i64 = 2;
/// The odds that it has been asked, and has AVX2.
const LIKELY: [u32; 2] = [1 << 10, 1];

/// The function's processor, with AVX2.
pub struct Wider {
    /// LLVM gives costs only for a function.
    stand_in: Helper,
    hardware: Hardware,
}

impl Wider {
    /// None if the user named a processor or turned a feature off, or there is no system to ask.
    pub fn new(function: &Function, processors: &hardware::Cache) -> Option<Self> {
        let (triple, features) = (function.triple(), function.attribute("target-features"));
        let is_allowed = function.attribute("target-cpu") == "x86-64"
            && !features.split(',').any(|it| it.starts_with('-') || it == "+avx2")
            && SYSTEMS.iter().any(|system| triple.contains(system))
            && function.may_clobber_vectors()
            && !BARE.iter().any(|name| function.has_attribute(name));
        let stand_in =
            is_allowed.then(|| Helper::new(function, Type::of_numbers(function, BYTE), &[]))?;
        widen(&stand_in);
        Some(Self { hardware: processors.of(&stand_in)?, stand_in })
    }

    /// The cost model, given its [`Wider::target`].
    pub fn machine<'a>(&'a self, lowering: &'a Target) -> Machine<'a> {
        Machine { hardware: Some(&self.hardware), lowering }
    }

    pub fn target(&self) -> Target<'_> {
        self.stand_in.target()
    }
}

/// Whether both processors pass these values alike.
pub fn suits(mut types: impl Iterator<Item = plan::Type>) -> bool {
    types.all(|ty| match ty.is_vector() {
        true => ty.is_number() && ty.bits() >= 8 && ty.lane_count() * ty.bits() <= COMMON_VECTOR,
        false => ty.is_word() || ty.is_float(),
    })
}

/// Has `helper` compiled for the wider processor.
pub fn widen(helper: &Helper) {
    let features = helper.attribute("target-features") + ",+avx2,+popcnt";
    helper.set_attribute("target-features", features.trim_start_matches(','));
    if ["", "generic", "x86-64"].contains(&helper.attribute("tune-cpu").as_str()) {
        helper.set_attribute("tune-cpu", "x86-64-v3");
    }
}

/// Goes on in a new block if the processor has AVX2, and otherwise branches to `declined`.
pub fn require<'f>(builder: &Builder<'f>, caller: &'f Function, declined: BasicBlock<'f>) {
    let [unsure, ask, has] = [c"unsure", c"ask", c"wide"].map(|name| builder.last_block(name));
    let is = |answer, value| builder.compare(Predicate::Equal, answer, builder.int(BYTE, value));
    let kept = caller.module_byte(c"espalier.avx2");
    let answer = builder.load_relaxed(kept);
    builder.branch(is(answer, HAS), [has, unsure], Some(LIKELY));
    builder.move_to_end(unsure);
    builder.branch(is(answer, LACKS), [declined, ask], Some(LIKELY));
    builder.move_to_end(ask);
    let answer = *builder.call_helper(asker(caller), &[]);
    builder.store_relaxed(answer, kept);
    builder.branch(is(answer, HAS), [has, declined], None);
    builder.move_to_end(has);
}

/// A function that returns [`HAS`] if the processor has AVX2 and the system saves its registers.
fn asker(caller: &Function) -> Value<'_> {
    const POPCNT_OSXSAVE_AND_AVX: i64 = 1 << 23 | 1 << 27 | 1 << 28;
    const XMM_AND_YMM: i64 = 1 << 1 | 1 << 2;
    const AVX2: i64 = 1 << 5;

    let helper = new_helper(caller, Type::of_numbers(caller, BYTE), &[]);
    helper.add_attribute("cold");
    {
        let builder = Builder::new(&helper);
        let [entry, lacks] = [c"entry", c"lacks"].map(|name| builder.last_block(name));
        let word = |value| builder.int(WORD, value);
        let registers = Type::record(&helper, &[builder.ty(WORD); 4]);
        let cpuid = |leaf, register| {
            let constraints = "={eax},={ebx},={ecx},={edx},{eax},{ecx}";
            builder.field(
                builder.asm("cpuid", constraints, registers, &[word(leaf), word(0)]),
                register,
            )
        };
        let go_on_if = |holds| {
            let next = builder.last_block(c"has");
            builder.branch(holds, [next, lacks], None);
            builder.move_to_end(next);
        };
        let need = |value, bits| {
            let set = builder.binary(Opcode::LLVMAnd, value, word(bits));
            go_on_if(builder.compare(Predicate::Equal, set, word(bits)));
        };
        builder.move_to_end(entry);
        go_on_if(builder.compare(Predicate::AT_LEAST, cpuid(0, 0), word(7)));
        need(cpuid(1, 2), POPCNT_OSXSAVE_AND_AVX);
        need(
            builder.asm("xgetbv", "={eax},{ecx},~{edx}", builder.ty(WORD), &[word(0)]),
            XMM_AND_YMM,
        );
        need(cpuid(7, 1), AVX2);
        builder.ret(builder.int(BYTE, HAS));
        builder.move_to_end(lacks);
        builder.ret(builder.int(BYTE, LACKS));
    }
    helper.keep(caller)
}
