//! `mem2reg-rebalance`: rebalances what a front end emits, where chains hide behind stack slots.
//!
//! ```llvm
//! %ab = add i32 %a, %b
//! store i32 %ab, ptr %slot            %ab = add i32 %a, %b
//! %x = load i32, ptr %slot      =>    %cd = add i32 %c, %d
//! %copy = or i32 %x, 0                %sum = add i32 %ab, %cd
//! %abc = add i32 %copy, %c
//! %sum = add i32 %abc, %d
//! ```
//!
//! A copy cuts a chain in two, and so does a second use of a partial sum, even a dead one.

use crate::ir::{Cleanup, Function};
use crate::parameters::Parameters;
use crate::pass::{FunctionPass, Placement};
use crate::rebalance;

pub const NAME: &str = "mem2reg-rebalance";

/// The parameters are the rebalancer's.
pub fn build(parameters: &Parameters, placement: Option<Placement>) -> Box<dyn FunctionPass> {
    Box::new(Mem2RegRebalance(rebalance::build(parameters, placement)))
}

struct Mem2RegRebalance(Box<dyn FunctionPass>);

impl FunctionPass for Mem2RegRebalance {
    fn run(&self, function: &mut Function) {
        function.clean_up(Cleanup::Mem2Reg);
        function.clean_up(Cleanup::InstSimplify);
        // Plain `dce` would keep a dead variable that a loop updates.
        function.clean_up(Cleanup::Adce);
        self.0.run(function);
    }
}
