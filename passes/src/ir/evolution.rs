//! Scalar evolution, and the alias queries that rest on it.

use super::ffi;
use super::{
    BasicBlock, Builder, Change, Function, Instruction, Loop, Opcode, Type, Value, handle,
};

#[derive(Clone, Copy)]
pub struct Evolution<'f> {
    raw: *mut ffi::Evolution,
    function: &'f Function,
}

handle! {
    /// An integer or a pointer as a function of the iteration. Equal functions are equal handles.
    Scev(*mut ffi::Scev)
}

impl Function {
    pub fn evolution(&self) -> Evolution<'_> {
        // SAFETY: the function is live.
        let raw = unsafe { ffi::espalier_evolution(self.analyses(), self.raw()) };
        Evolution { raw, function: self }
    }
}

impl<'f> Evolution<'f> {
    pub fn of(self, value: Value<'f>) -> Option<Scev<'f>> {
        // SAFETY: the handles are live.
        Scev::nullable(unsafe { ffi::espalier_scev_of(self.raw, value.raw()) })
    }

    /// What each iteration of `l` adds, if that is invariant.
    pub fn step(self, scev: Scev<'f>, l: Loop<'f>) -> Option<Scev<'f>> {
        // SAFETY: the handles are live.
        Scev::nullable(unsafe { ffi::espalier_scev_step(self.raw, scev.raw(), l.raw()) })
    }

    pub fn is_invariant(self, scev: Scev<'f>, l: Loop<'f>) -> bool {
        // SAFETY: the handles are live.
        unsafe { ffi::espalier_scev_is_invariant(self.raw, scev.raw(), l.raw()) }
    }

    /// The bytes from pointer `b` to pointer `a`, if they have one base.
    pub fn distance(self, a: Scev<'f>, b: Scev<'f>) -> Option<Scev<'f>> {
        self.base(a).filter(|&base| self.base(b) == Some(base))?;
        // SAFETY: the handles are live pointers with one base.
        Some(Scev::new(unsafe { ffi::espalier_scev_minus(self.raw, a.raw(), b.raw()) }))
    }

    /// An integer plus one.
    pub fn next(self, scev: Scev<'f>) -> Scev<'f> {
        // SAFETY: the handles are live.
        Scev::new(unsafe { ffi::espalier_scev_next(self.raw, scev.raw()) })
    }

    /// The pointer that an address is an offset from.
    pub fn base(self, address: Scev<'f>) -> Option<Value<'f>> {
        // SAFETY: the handles are live.
        Value::nullable(unsafe { ffi::espalier_scev_base(self.raw, address.raw()) })
    }

    /// Whether two accesses miss each other in any two iterations. Each comes with its address's
    /// base, which must be invariant.
    pub fn never_alias(self, a: (Instruction, Value), b: (Instruction, Value)) -> bool {
        let analyses = self.function.analyses();
        // SAFETY: the handles are live.
        unsafe { ffi::espalier_never_alias(analyses, a.0.raw(), a.1.raw(), b.0.raw(), b.1.raw()) }
    }

    /// How many iterations pass `exiting` before the one that leaves by it.
    pub fn exit_count(self, l: Loop<'f>, exiting: BasicBlock<'f>) -> Option<Scev<'f>> {
        // SAFETY: the handles are live.
        Scev::nullable(unsafe { ffi::espalier_exit_count(self.raw, l.raw(), exiting.raw()) })
    }

    pub fn most_trips(self, l: Loop<'f>) -> Option<u32> {
        // SAFETY: the handles are live.
        Some(unsafe { ffi::espalier_most_trips(self.raw, l.raw()) }).filter(|&trips| trips > 0)
    }

    pub fn can_expand(self, scev: Scev<'f>, before: Instruction<'f>) -> bool {
        // SAFETY: the handles are live.
        unsafe { ffi::espalier_scev_can_expand(self.raw, scev.raw(), before.raw()) }
    }

    /// Writes instructions that compute `scev`. They never trap, even where the original code
    /// would not have come to need it.
    pub fn expand(self, scev: Scev<'f>, before: Instruction<'f>) -> Value<'f> {
        extern "C" fn note(written: &mut Vec<ffi::LLVMValueRef>, instruction: ffi::LLVMValueRef) {
            written.push(instruction);
        }
        self.function.note(Change::Instructions);
        let mut written = Vec::new();
        // SAFETY: the handles are live.
        let result = unsafe {
            ffi::espalier_scev_expand(self.raw, scev.raw(), before.raw(), note, &mut written)
        };
        written.into_iter().map(Instruction::new).for_each(|it| self.make_total(it));
        Value::new(result)
    }

    /// LLVM takes a divisor to be nonzero if it would otherwise be poison, which traps all the
    /// same.
    fn make_total(self, instruction: Instruction<'f>) {
        if instruction.opcode() != Opcode::LLVMUDiv || instruction.operand(1).int_value().is_some()
        {
            return;
        }
        let (builder, divisor) =
            (Builder::before(self.function, instruction), instruction.operand(1));
        let one = builder.int(divisor.ty().describe(), 1);
        instruction.set_operand(1, builder.intrinsic("umax", &[builder.freeze(divisor), one]));
    }
}

impl<'f> Scev<'f> {
    pub fn ty(self) -> Type<'f> {
        // SAFETY: the handle is live.
        Type::new(unsafe { ffi::espalier_scev_type(self.raw()) })
    }

    /// Its value in the first iteration of the loop that it steps in.
    pub fn start(self) -> Self {
        // SAFETY: the handle is live.
        Self::new(unsafe { ffi::espalier_scev_start(self.raw()) })
    }

    pub fn constant(self) -> Option<i64> {
        // SAFETY: the handle is live.
        Value::nullable(unsafe { ffi::espalier_scev_constant(self.raw()) })?.int_value()
    }
}
