//! `add-to-sub`: spells integer adds as subtractions or, for mutation testing, breaks them.
//!
//! ```llvm
//! %s = add nsw i32 %a, %b     =>    %n = sub i32 0, %b
//!                                   %s = sub i32 %a, %n
//! ```
//!
//! The subtractions have no flags. With `nsw`, `0 - b` would be poison for the least `b`; with
//! `nuw`, for every `b` but 0. Each operand is still used once, so `undef` needs no `freeze`.
//!
//! `mutate` writes `a - b` and `drop` just `a`, which change the program's results.

use std::cell::Cell;

use crate::ir::{self, Builder, Function, Instruction, Opcode};
use crate::parameters::{Kind, Parameter, Parameters};
use crate::pass::{FunctionPass, Placement};
use crate::sites::{self, Sites};

pub const NAME: &str = "add-to-sub";

const MUTATE: Parameter = Parameter { name: "mutate", kind: Kind::Switch };
const DROP: Parameter = Parameter { name: "drop", kind: Kind::Switch };
const SITE: Parameter = Parameter { name: "site", kind: Kind::Count };
pub const PARAMETERS: &[Parameter] = &[MUTATE, DROP, SITE];

pub fn build(parameters: &Parameters, _: Option<Placement>) -> Box<dyn FunctionPass> {
    let edit = match [MUTATE, DROP].map(|switch| parameters.get(switch).unwrap_or(false)) {
        [false, false] => Edit::Negate,
        [true, false] => Edit::Mutate,
        [false, true] => Edit::Drop,
        [true, true] => ir::fail(&format!("{NAME}: choose one of 'mutate' and 'drop'")),
    };
    match parameters.get(SITE) {
        None => Box::new(EveryAdd(edit)),
        Some(site) => {
            Box::new(OneAdd { edit, site, sites: Sites::default(), is_done: false.into() })
        }
    }
}

#[derive(Clone, Copy)]
enum Edit {
    Negate,
    Mutate,
    Drop,
}

impl Edit {
    fn apply<'f>(self, function: &'f Function, add: Instruction<'f>) {
        let builder = Builder::before(function, add);
        let subtract = |a, b| builder.binary(Opcode::LLVMSub, a, b);
        let subtrahend = match self {
            Self::Negate => subtract(builder.int(add.ty().describe(), 0), add.operand(1)),
            Self::Mutate => add.operand(1),
            Self::Drop => return function.bypass(add),
        };
        add.replace_with(subtract(add.operand(0), subtrahend));
        function.retire(add);
    }
}

struct EveryAdd(Edit);

impl FunctionPass for EveryAdd {
    fn run(&self, function: &mut Function) {
        // A new instruction goes before the add, where the walk has been.
        sites::adds(function).for_each(|add| self.0.apply(function, add));
    }
}

struct OneAdd {
    edit: Edit,
    site: usize,
    sites: Sites,
    is_done: Cell<bool>,
}

impl OneAdd {
    fn find<'f>(&self, function: &'f Function) -> Option<Instruction<'f>> {
        // The edit gives the number to the next add.
        if self.is_done.get() {
            return None;
        }
        let mut sites = self.sites.of(function).into_iter();
        sites.find(|&(site, _)| site == self.site).map(|(_, add)| add)
    }
}

impl FunctionPass for OneAdd {
    fn run(&self, function: &mut Function) {
        if let Some(add) = self.find(function) {
            self.edit.apply(function, add);
            self.is_done.set(true);
        }
    }

    /// An unchanged program would pass for a mutant that the tests missed.
    fn skip(&self, function: &Function) {
        if self.find(function).is_some() {
            let (site, name) = (self.site, function.name());
            ir::fail(&format!(
                "{NAME}: site {site} is in '{}', which is optnone",
                name.escape_debug()
            ));
        }
    }

    fn finish(&self) -> Result<(), String> {
        let range = match self.sites.count() {
            count if (1..=count).contains(&self.site) => return Ok(()),
            0 => "the module has no integer add".to_owned(),
            count => format!("the module's adds are numbered 1 to {count}"),
        };
        Err(format!("{NAME}: site {} is out of range: {range}", self.site))
    }
}
