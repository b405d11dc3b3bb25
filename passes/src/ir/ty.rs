//! LLVM's types, and their plain descriptions.

use super::ffi::{self, LLVMTypeKind as Kind};
use super::{Function, handle};
use crate::plan::{self, Element, FloatKind, Lanes};

handle!(Type(ffi::LLVMTypeRef));

impl<'f> Type<'f> {
    /// The LLVM type for a description of numbers. A pointer is one to bytes.
    pub fn of_numbers(function: &'f Function, ty: plan::Type) -> Self {
        let context = function.context();
        // SAFETY: the context is live, and any number can be a vector's element.
        Self::new(unsafe {
            let element = match ty.element {
                Element::Int(bits) => ffi::LLVMIntTypeInContext(context, bits),
                Element::Float(FloatKind::Half) => ffi::LLVMHalfTypeInContext(context),
                Element::Float(FloatKind::Brain) => ffi::LLVMBFloatTypeInContext(context),
                Element::Float(FloatKind::Single) => ffi::LLVMFloatTypeInContext(context),
                Element::Float(FloatKind::Double) => ffi::LLVMDoubleTypeInContext(context),
                Element::Float(FloatKind::X87) => ffi::LLVMX86FP80TypeInContext(context),
                Element::Float(FloatKind::Quad) => ffi::LLVMFP128TypeInContext(context),
                Element::Pointer => ffi::LLVMPointerType(ffi::LLVMInt8TypeInContext(context), 0),
                Element::Other => panic!("{ty:?} is not a type of numbers"),
            };
            match ty.lanes {
                Lanes::Scalar => element,
                Lanes::Fixed(count) => ffi::LLVMVectorType(element, count),
                Lanes::Scalable(count) => ffi::LLVMScalableVectorType(element, count),
            }
        })
    }

    /// A structure of these types.
    pub fn record(function: &'f Function, fields: &[Self]) -> Self {
        let mut fields: Vec<_> = fields.iter().map(|field| field.raw()).collect();
        let (start, count) = (fields.as_mut_ptr(), fields.len() as u32);
        // SAFETY: the handles are live.
        Self::new(unsafe { ffi::LLVMStructTypeInContext(function.context(), start, count, 0) })
    }

    pub fn address_space(self) -> Option<u32> {
        let is_pointer = self.describe().element == Element::Pointer;
        // SAFETY: it is a live pointer, or a vector of them.
        is_pointer.then(|| unsafe { ffi::LLVMGetPointerAddressSpace(self.raw()) })
    }

    pub fn is_sized(self) -> bool {
        // SAFETY: the handle is live.
        unsafe { ffi::LLVMTypeIsSized(self.raw()) != 0 }
    }

    pub fn describe(self) -> plan::Type {
        let raw = self.raw();
        // SAFETY: the handle is live, and each kind is asked only what it has.
        unsafe {
            let in_lanes = |lanes: fn(u32) -> Lanes| plan::Type {
                lanes: lanes(ffi::LLVMGetVectorSize(raw)),
                ..Self::new(ffi::LLVMGetElementType(raw)).describe()
            };
            let element = match ffi::LLVMGetTypeKind(raw) {
                Kind::LLVMVectorTypeKind => return in_lanes(Lanes::Fixed),
                Kind::LLVMScalableVectorTypeKind => return in_lanes(Lanes::Scalable),
                Kind::LLVMIntegerTypeKind => Element::Int(ffi::LLVMGetIntTypeWidth(raw)),
                Kind::LLVMHalfTypeKind => Element::Float(FloatKind::Half),
                Kind::LLVMBFloatTypeKind => Element::Float(FloatKind::Brain),
                Kind::LLVMFloatTypeKind => Element::Float(FloatKind::Single),
                Kind::LLVMDoubleTypeKind => Element::Float(FloatKind::Double),
                Kind::LLVMX86_FP80TypeKind => Element::Float(FloatKind::X87),
                Kind::LLVMFP128TypeKind => Element::Float(FloatKind::Quad),
                Kind::LLVMPointerTypeKind => Element::Pointer,
                _ => Element::Other,
            };
            plan::Type { element, lanes: Lanes::Scalar }
        }
    }
}
