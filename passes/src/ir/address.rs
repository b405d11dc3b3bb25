//! The parts of addresses: of a getelementptr, and of a scalar evolution.

use rustc_hash::FxHashSet;

use super::{Function, Loop, Scev, Type, Value, ffi};

/// A getelementptr: an instruction or a constant expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gep<'f>(Value<'f>);

/// What a scalar evolution does with its operands.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
#[expect(dead_code, reason = "the bridge makes them")]
pub enum Form {
    Other,
    Sum,
    Product,
    Quotient,
    SignExtension,
    ZeroExtension,
    Truncation,
    PointerBits,
    /// A start, and what each iteration of a loop adds.
    Recurrence,
    UnsignedMinimum,
    UnsignedMaximum,
    SignedMinimum,
    SignedMaximum,
}

impl<'f> Value<'f> {
    pub fn as_gep(self) -> Option<Gep<'f>> {
        // SAFETY: the handle is live.
        unsafe { ffi::espalier_is_gep(self.raw()) }.then_some(Gep(self))
    }

    /// The operand of a cast between pointers, whether an instruction or a constant expression.
    pub fn cast_pointer(self) -> Option<Self> {
        // SAFETY: the handle is live.
        unsafe { ffi::espalier_is_pointer_cast(self.raw()) }.then(|| self.all_operands().next())?
    }
}

impl<'f> Gep<'f> {
    pub fn value(self) -> Value<'f> {
        self.0
    }

    pub fn base(self) -> Value<'f> {
        self.0.all_operands().next().expect("a getelementptr has a base")
    }

    pub fn indices(self) -> impl Iterator<Item = Value<'f>> {
        self.0.all_operands().skip(1)
    }

    /// The type that its first index steps over.
    pub fn source_type(self) -> Type<'f> {
        // SAFETY: it is a live getelementptr.
        Type::new(unsafe { ffi::espalier_gep_source_type(self.0.raw()) })
    }

    /// The bytes from its base, if that is a constant.
    pub fn offset(self, function: &Function) -> Option<i64> {
        let mut result = 0;
        // SAFETY: it is a live getelementptr.
        unsafe { ffi::espalier_gep_offset(function.raw(), self.0.raw(), &mut result) }
            .then_some(result)
    }
}

impl<'f> Scev<'f> {
    pub fn form(self) -> Form {
        // SAFETY: the handle is live.
        unsafe { ffi::espalier_scev_form(self.raw()) }
    }

    pub fn operands(self) -> impl Iterator<Item = Self> + use<'f> {
        // SAFETY: the handle is live, and the bridge checks the index.
        let operand = move |at| unsafe { ffi::espalier_scev_operand(self.raw(), at) };
        (0..).map(operand).map_while(Self::nullable)
    }

    /// It and all that it is computed from, each once.
    pub fn parts(self) -> Vec<Self> {
        let (mut parts, mut seen, mut next) = (vec![self], FxHashSet::from_iter([self]), 0);
        while let Some(part) = parts.get(next) {
            parts.extend(part.operands().filter(|&it| seen.insert(it)));
            next += 1;
        }
        parts
    }

    /// The loop that it steps in, if it is a recurrence.
    pub fn of_loop(self) -> Option<Loop<'f>> {
        // SAFETY: the handle is live.
        Loop::nullable(unsafe { ffi::espalier_scev_loop(self.raw()) })
    }

    /// The value that it stands for, if it is one that LLVM cannot see into.
    pub fn opaque_value(self) -> Option<Value<'f>> {
        // SAFETY: the handle is live.
        Value::nullable(unsafe { ffi::espalier_scev_value(self.raw()) })
    }
}
