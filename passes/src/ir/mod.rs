//! A safe view of IR and of LLVM's analyses.
//!
//! Every handle borrows the [`Function`] that it came from. Instructions are deleted and analyses
//! dropped only in [`Function::commit`], which takes `&mut self`, so no handle can dangle. That is
//! the reason for each `unsafe` block here that says only "the handle is live".

mod address;
mod annotation;
mod basic_block;
mod builder;
mod calls;
mod cleanup;
mod effects;
mod evolution;
pub(crate) mod ffi;
mod function;
mod helper;
mod instruction;
mod loops;
mod memory;
mod module;
mod names;
mod phi;
mod remark;
mod target;
mod ty;
mod value;

pub use address::{Form, Gep};
pub use basic_block::BasicBlock;
pub use builder::Builder;
pub use cleanup::Cleanup;
pub use effects::Effect;
pub use evolution::{Evolution, Scev};
pub use function::{Change, Function, Reach};
pub use helper::Helper;
pub use instruction::{Instruction, Opcode};
pub use loops::Loop;
pub use module::FunctionId;
pub use names::{Location, Names, Numbering};
pub use remark::Remark;
pub use target::{Architecture, Processor, Target};
pub use ty::Type;
pub use value::Value;

/// Ends the host with an error message and no stack dump.
pub fn fail(message: &str) -> ! {
    ffi::espalier_fail(ffi::Text::new(&format!("espalier: {message}")))
}

/// Defines a copyable, non-null pointer to something of LLVM's that lives for `'f`.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($raw:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name<'f>(std::ptr::NonNull<()>, std::marker::PhantomData<&'f ()>);

        impl $name<'_> {
            /// `raw` must be null or live for `'f`.
            pub(super) fn nullable(raw: $raw) -> Option<Self> {
                std::ptr::NonNull::new(raw.cast()).map(|raw| Self(raw, std::marker::PhantomData))
            }

            #[allow(dead_code, reason = "a handle that LLVM may always withhold never calls it")]
            pub(super) fn new(raw: $raw) -> Self {
                Self::nullable(raw).expect(concat!("LLVM returned no ", stringify!($name)))
            }

            pub(super) fn raw(self) -> $raw {
                self.0.as_ptr().cast()
            }
        }
    };
}
use handle;
