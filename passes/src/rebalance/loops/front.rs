//! Makes one function of a loop's versions, which chooses among them.

use super::dispatch;
use super::signature::{Signature, decline};
use super::version::Version;
use crate::ir::{Builder, Function, Helper, Opcode, Value};
use crate::plan::Predicate;
use crate::plan::choice::situation::Processor;

/// Where a fast path's code ends up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    OwnFunction,
    Caller,
}

/// A version with a constant runs if all of `roots` have that value.
pub fn front<'f>(
    function: &'f Function,
    signature: &Signature<'f>,
    roots: &[Value<'f>],
    mut versions: Vec<Version>,
    home: Home,
) -> Helper {
    if let [Version { constant: None, processor: Processor::Own, .. }] = versions[..] {
        return versions.remove(0).helper;
    }
    let front = signature.helper(function);
    let builder = Builder::new(&front);
    builder.move_to_end(builder.last_block(c"fast.front"));
    let (parameters, declined) = (Vec::from_iter(front.parameters()), decline(&front));
    let roots = signature.inputs.iter().zip(&parameters).filter(|it| roots.contains(it.0));
    let roots = Vec::from_iter(roots.map(|it| *it.1));
    for Version { helper, constant, processor, .. } in versions {
        let other = constant.map(|value| {
            let is_it = |&root: &_| {
                // The original may not have come to use it.
                builder.compare(
                    Predicate::Equal,
                    builder.freeze(root),
                    builder.int(Value::ty(root).describe(), value),
                )
            };
            let holds =
                roots.iter().map(is_it).reduce(|a, b| builder.binary(Opcode::LLVMAnd, a, b));
            let [this, other] =
                [c"fast.version", c"fast.other"].map(|name| builder.last_block(name));
            builder.branch(holds.expect("a constant has a root"), [this, other], None);
            builder.move_to_end(this);
            other
        });
        if processor == Processor::Dispatched {
            dispatch::require(&builder, function, declined);
        }
        match home {
            Home::OwnFunction => {
                builder.ret(*builder.call_helper(helper.keep(function), &parameters))
            }
            Home::Caller => builder.jump(helper.move_into(&front, declined, &parameters).0),
        }
        let Some(other) = other else {
            drop(builder);
            return front;
        };
        builder.move_to_end(other);
    }
    builder.jump(declined);
    drop(builder);
    front
}
