//! Numbers a module's integer adds from 1, in the order of its text. `print<adds>` shows the
//! numbers that `add-to-sub<site=N>` takes.

use std::cell::Cell;

use crate::ir::{Function, FunctionId, Instruction, Opcode};

#[derive(Default)]
pub struct Sites {
    last_function: Cell<Option<FunctionId>>,
    count: Cell<usize>,
}

impl Sites {
    /// The adds of `function`, each with its number.
    pub fn of<'f>(&self, function: &'f Function) -> Vec<(usize, Instruction<'f>)> {
        // Functions come in the module's order, except under `cgscc(...)`.
        let last = self.last_function.replace(Some(function.id()));
        let is_next = last.is_some() && last == function.previous();
        let earlier = if is_next { self.count() } else { function.count_earlier(is_site) };
        let sites: Vec<_> = (earlier + 1..).zip(adds(function)).collect();
        self.count.set(earlier + sites.len());
        sites
    }

    /// How many adds there are up to the end of the last function asked about.
    pub fn count(&self) -> usize {
        self.count.get()
    }
}

pub fn adds(function: &Function) -> impl Iterator<Item = Instruction<'_>> {
    function.instructions().filter(|&instruction| is_site(instruction))
}

fn is_site(instruction: Instruction) -> bool {
    instruction.opcode() == Opcode::LLVMAdd
}
