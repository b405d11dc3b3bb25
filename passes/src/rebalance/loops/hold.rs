//! Has a copy of a loop load its bounds and base pointers once, ahead of it.
//!
//! ```llvm
//! loop:                                        %end.held = load ptr, ptr %v.end
//!   store i8 %x, ptr %p                =>    loop:
//!   %end = load ptr, ptr %v.end                store i8 %x, ptr %p
//!   %more = icmp ult ptr %p, %end              %more = icmp ult ptr %p, %end.held
//! ```
//!
//! The old loads stay for now, so that the planner knows which bytes no store may reach.

use crate::ir::{Builder, Function, Instruction, Opcode, Value};
use crate::plan::problem::Premise;
use crate::read::problem::Reading;
use crate::read::simple_loop::SimpleLoop;
use crate::read::steering::steering;

/// What the copy now takes as given.
#[derive(Default)]
pub struct Held<'f> {
    loads: Vec<Instruction<'f>>,
    equal: Vec<[Value<'f>; 2]>,
}

/// Must come before scalar evolution has seen the loop.
pub fn hold<'f>(function: &'f Function, simple: SimpleLoop<'_, 'f>) -> Held<'f> {
    let mut held = Held::default();
    let Some(steering) = steering(simple) else { return held };
    let first = |phi: Instruction<'f>| phi.incoming_from(simple.entering).expect("it enters there");
    let replace = |old: Instruction<'f>, new| {
        old.replace_with(new);
        function.retire(old);
    };
    steering.phis.iter().for_each(|&phi| replace(phi, first(phi)));
    let builder = Builder::before(function, simple.entering.terminator());
    for original in steering.operations {
        replace(original, *builder.duplicate(original));
        held.loads.extend((original.opcode() == Opcode::LLVMLoad).then_some(original));
    }
    let next = |phi: Instruction<'f>| phi.incoming_from(simple.latch).expect("it is the latch");
    for phi in steering.phis {
        held.equal.push([first(phi), next(phi)]);
        phi.redirect_incoming(simple.latch, simple.latch, first(phi));
    }
    held
}

impl<'f> Held<'f> {
    pub fn add_premises(self, reading: &mut Reading<'f>) {
        for load in self.loads {
            let id = reading.values.id(*load).expect("it is in the loop");
            reading.problem.premises.push(Premise::Unchanged(id));
        }
        for pair in self.equal {
            let [a, b] = pair.map(|value| reading.given(value));
            reading.problem.premises.push(Premise::Equal(a, b));
        }
    }
}
