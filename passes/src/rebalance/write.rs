//! Writes one planned node as IR.

use crate::ir::{Architecture, Builder, Instruction, Opcode, Value};
use crate::plan::{Cast, Element, Graph, Id, Lanes, Node, Op, Operator, Predicate, Type};
use crate::read::classify;
use crate::read::region::Values;

/// Writes `id`, whose operands are written or constant, where the builder stands.
pub fn node<'f>(
    builder: &Builder<'f>,
    graph: &Graph,
    values: &mut Values<'f>,
    id: Id,
) -> Value<'f> {
    let node = &graph[id];
    let value = if node.op == Op::Shuffle {
        let lanes = graph[node.operands[2]].operands.iter();
        let choices: Vec<_> = lanes.filter_map(|&lane| graph[lane].int_value()).collect();
        let [a, b] = [0, 1].map(|index| operand(builder, graph, values, node.operands[index]));
        builder.shuffle(a, b, &choices)
    } else {
        let operands = node.operands.iter().map(|&id| operand(builder, graph, values, id));
        let operands: smallvec::SmallVec<[_; 4]> = operands.collect();
        let write = |node: &Node, operands: &[Value<'f>]| match node
            .origin
            .and_then(|it| values.try_get(it)?.as_instruction())
        {
            Some(original) => copy(builder, original, node, operands),
            None => fresh(builder, node, operands),
        };
        // Without a pin, LLVM might make a vector of several such divisions.
        let divide = |node: &Node, operands: &[Value<'f>]| {
            let result = write(node, operands);
            result.as_instruction().map_or(result, |_| pin(builder, result, node.ty))
        };
        match node.ty.lanes {
            _ if !is_wide_division(node) || builder.function().is_x86_64() => {
                write(node, &operands)
            }
            Lanes::Fixed(count) => {
                let scalar = Node { ty: node.ty.scalar(), ..node.clone() };
                let insert = |vector, lane| {
                    let operands = [0, 1].map(|index| builder.extract(operands[index], lane));
                    builder.insert(vector, lane, divide(&scalar, &operands))
                };
                (0..count).fold(builder.poison(builder.ty(node.ty)), insert)
            }
            _ => divide(node, &operands),
        }
    };
    values.set(id, value);
    value
}

/// Back ends divide such a scalar by a constant with multiplications. For a vector, all but that of
/// x86-64 may call or really divide.
fn is_wide_division(node: &Node) -> bool {
    matches!(node.op, Op::Divide { .. }) && node.ty.is_int() && node.ty.bits() > 32
}

/// The value of a node that is written or constant.
pub fn operand<'f>(builder: &Builder<'f>, graph: &Graph, values: &Values<'f>, id: Id) -> Value<'f> {
    values.try_get(id).unwrap_or_else(|| fresh(builder, &graph[id], &[]))
}

fn fresh<'f>(builder: &Builder<'f>, node: &Node, operands: &[Value<'f>]) -> Value<'f> {
    let ty = node.ty;
    let pick = |for_ints, for_floats| if ty.is_float() { for_floats } else { for_ints };
    let value = match (node.op, operands) {
        (Op::Int(value), []) => builder.int(ty, value),
        (Op::Float(bits), []) => builder.float(ty, f64::from_bits(bits)),
        (Op::Join(operator), &[a, b]) => match operator {
            Operator::Add => builder.binary(pick(Opcode::LLVMAdd, Opcode::LLVMFAdd), a, b),
            Operator::Mul => builder.binary(pick(Opcode::LLVMMul, Opcode::LLVMFMul), a, b),
            Operator::And => builder.binary(Opcode::LLVMAnd, a, b),
            Operator::Or => builder.binary(Opcode::LLVMOr, a, b),
            Operator::Xor => builder.binary(Opcode::LLVMXor, a, b),
            extremum => builder.intrinsic(extremum.name(), operands),
        },
        (Op::Sub, &[a, b]) => builder.binary(pick(Opcode::LLVMSub, Opcode::LLVMFSub), a, b),
        (Op::QUOTIENT, &[a, b]) => builder.binary(pick(Opcode::LLVMUDiv, Opcode::LLVMFDiv), a, b),
        (Op::REMAINDER, &[a, b]) => builder.binary(Opcode::LLVMURem, a, b),
        (Op::Neg, &[a]) if ty.is_float() => builder.float_negation(a),
        (Op::Neg, &[a]) => builder.binary(Opcode::LLVMSub, builder.int(ty, 0), a),
        (Op::MulAdd, _) => builder.intrinsic("fmuladd", operands),
        (Op::Abs, _) => builder.intrinsic("fabs", operands),
        (Op::Compare(predicate), &[a, b]) => builder.compare(predicate, a, b),
        (Op::IsFinite, &[a]) => return is_finite(builder, a),
        (Op::All, _) => builder.intrinsic("vector.reduce.and", operands),
        (Op::Count, &[truths]) => {
            let bits = builder.ty(Type::int(truths.ty().describe().lane_count()));
            let bits = builder.cast(Opcode::LLVMBitCast, truths, bits);
            builder.intrinsic("ctpop", &[builder.cast(Opcode::LLVMZExt, bits, builder.ty(ty))])
        }
        (Op::Cast(cast), &[a]) => builder.cast(cast_opcode(cast, a, ty), a, builder.ty(ty)),
        (Op::AddressOf(_) | Op::PointerBits, &[a]) => {
            builder.cast(Opcode::LLVMPtrToInt, a, builder.ty(ty))
        }
        (Op::Offset, &[pointer, bytes]) => builder.offset(pointer, bytes),
        (Op::Select, &[test, a, b]) => builder.select(test, a, b),
        (Op::Load, &[address]) => builder.load(builder.ty(ty), address),
        (Op::Store, &[value, address]) => builder.store(value, address),
        (Op::Freeze, &[a]) => return builder.freeze(a),
        (Op::Pin, &[a]) => return pin(builder, a, ty),
        (Op::Splat, &[a]) => builder.splat(a, ty.lane_count()),
        (Op::Extract(lane), &[vector]) => builder.extract(vector, lane),
        (Op::Vector, _) => {
            let insert = |vector, (lane, &value)| builder.insert(vector, lane, value);
            (0..).zip(operands).fold(builder.poison(builder.ty(ty)), insert)
        }
        _ => unreachable!("{node:?} cannot be made, only copied"),
    };
    // A fold can return an operand, whose flags are not ours to set.
    if let Some(instruction) = value.as_instruction().filter(|_| !operands.contains(&value)) {
        instruction.set_flags(node.flags);
    }
    value
}

fn cast_opcode(cast: Cast, from: Value, to: Type) -> Opcode {
    match cast {
        Cast::Truncate => Opcode::LLVMTrunc,
        Cast::ZeroExtend => Opcode::LLVMZExt,
        Cast::SignExtend => Opcode::LLVMSExt,
        Cast::Float if to.bits() > from.ty().describe().bits() => Opcode::LLVMFPExt,
        Cast::Float => Opcode::LLVMFPTrunc,
        Cast::ToFloat => Opcode::LLVMUIToFP,
    }
}

/// Compares the bits, since a back end that assumes no NaNs may let one pass a float comparison.
/// The bound is not infinity, or LLVM would turn the test into such a comparison.
fn is_finite<'f>(builder: &Builder<'f>, value: Value<'f>) -> Value<'f> {
    let ty = value.ty().describe();
    let exponent = ty.float_kind().expect("it is a float").max_exponent();
    let bound = builder.float(ty, 2f64.powi(exponent));
    let size = builder.intrinsic("fabs", &[value]);
    let word = builder.ty(ty.of(Element::Int(ty.bits())));
    let [bound, size] = [bound, size].map(|it| builder.cast(Opcode::LLVMBitCast, it, word));
    builder.compare(Predicate::AT_LEAST, bound, size)
}

/// Hides how `value` was computed, at no cost in the machine code.
pub fn pin<'f>(builder: &Builder<'f>, value: Value<'f>, ty: Type) -> Value<'f> {
    let function = builder.function();
    let (architecture, is_legal) = (function.architecture(), builder.target().is_legal(ty));
    // Other back ends cannot lower a fence.
    let has_fence =
        ty.is_float() && matches!(architecture, Architecture::X86 | Architecture::AArch64);
    // Older back ends delete a handler's code from the first call that does not name its funclet.
    let has_register = ty.is_int()
        && !ty.is_vector()
        && !matches!(
            architecture,
            Architecture::WebAssembly | Architecture::Gpu | Architecture::Unknown
        )
        && !function.has_funclets();
    if is_legal && has_fence {
        builder.intrinsic("arithmetic.fence", &[value])
    } else if is_legal && has_register {
        builder.asm("", "=r,0", value.ty(), &[value])
    } else {
        builder.freeze(value)
    }
}

/// Does what `original` does, to other operands and perhaps in several lanes.
fn copy<'f>(
    builder: &Builder<'f>,
    original: Instruction<'f>,
    node: &Node,
    operands: &[Value<'f>],
) -> Value<'f> {
    let is_widened = node.ty != original.ty().describe();
    let ty = if is_widened { builder.ty(node.ty) } else { original.ty() };
    match (node.op, operands) {
        (Op::Load, &[address]) => {
            let load = builder.copy(original, ty, &[builder.pointing_to(address, ty)]);
            // A vector may start at an element that the original never starts at.
            let widened = load.as_instruction().filter(|_| is_widened);
            widened.inspect(|load| load.limit_alignment(node.ty.bits() / 8));
            load
        }
        (Op::Store, &[value, address]) => {
            builder.copy(original, ty, &[value, builder.pointing_to(address, value.ty())])
        }
        (_, &[value]) if original.opcode() == Opcode::LLVMSwitch => {
            let matches =
                original.cases().map(|case| builder.compare(Predicate::Equal, value, case));
            matches.reduce(|a, b| builder.binary(Opcode::LLVMOr, a, b)).expect("it has a case")
        }
        _ => match classify::lanewise_intrinsic(original).filter(|_| is_widened) {
            Some(name) => {
                let call = builder.intrinsic(name, operands);
                call.as_instruction().inspect(|call| call.set_flags(node.flags));
                call
            }
            None => {
                let retyped = |(&new, old): (&Value<'f>, Value<'f>)| builder.retyped(new, old.ty());
                let operands: smallvec::SmallVec<[_; 4]> =
                    operands.iter().zip(original.operands()).map(retyped).collect();
                builder.copy(original, ty, &operands)
            }
        },
    }
}
