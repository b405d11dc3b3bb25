//! Functions and statements of PL/0'. Variables are stack slots; phis are left to mem2reg.
//!
//! A function is not a value, so a nested one can only mean the latest activation of each block
//! around it. A captured variable therefore needs no chain of frames: one global points to its
//! latest slot, set when its block is entered and restored when it is left.

use anyhow::Result;
use inkwell::IntPredicate;
use inkwell::basic_block::BasicBlock;
use inkwell::module::Linkage;
use inkwell::values::{BasicValueEnum, FunctionValue, IntValue, PointerValue};

use super::emitter::{Binding, Emitter};
use crate::syntax::ast::{
    Block, Condition, ConditionKind, Declaration, Function, Relation, Statement, StatementKind,
    SymbolId, SymbolKind,
};

/// Where `return` leaves its value, and where it goes.
#[derive(Clone, Copy)]
struct Exit<'c> {
    result: PointerValue<'c>,
    block: BasicBlock<'c>,
}

/// A captured variable's global, and what it held on entry.
type Saved<'c> = (PointerValue<'c>, BasicValueEnum<'c>);

impl<'c> Emitter<'c> {
    pub(super) fn pl0_main(&mut self, block: &Block) -> Result<()> {
        let status = self.context.i32_type();
        let main = self.start_function("main", status.fn_type(&[], false));
        let result = self.body(main, &[], block)?;
        self.builder.build_return(Some(&self.builder.build_int_truncate(result, status, "")?))?;
        Ok(())
    }

    fn function(&mut self, Function { symbol, parameters, block }: &Function) -> Result<()> {
        let outer = self.current_block();
        let signature = self.int.fn_type(&vec![self.int.into(); parameters.len()], false);
        // External, so that an optimiser keeps it whole; prefixed, so that it cannot be libc's.
        let function = self.start_function(&format!("pl0.{}", self.name(*symbol)), signature);
        self.bindings.insert(*symbol, Binding::Function(function));
        let result = self.body(function, parameters, block)?;
        self.builder.build_return(Some(&result))?;
        self.builder.position_at_end(outer);
        Ok(())
    }

    /// All of a function but its `ret`. Returns the value for that.
    fn body(
        &mut self,
        function: FunctionValue<'c>,
        parameters: &[SymbolId],
        block: &Block,
    ) -> Result<IntValue<'c>> {
        let mut saved = Vec::new();
        for (&parameter, argument) in parameters.iter().zip(function.get_params()) {
            argument.set_name(self.name(parameter));
            saved.extend(self.variable(parameter, argument.into_int_value())?);
        }
        let zero = self.int.const_zero();
        for declaration in &block.declarations {
            match declaration {
                Declaration::Constant(name, value) => {
                    self.bindings.insert(*name, Binding::Value(self.int.const_int(*value, false)));
                }
                Declaration::Variable(name) => saved.extend(self.variable(*name, zero)?),
                Declaration::Function(inner) => self.function(inner)?,
            }
        }
        let exit = Exit { result: self.new_slot("return", zero)?, block: self.next_block("exit") };
        self.statement(&block.body, exit)?;
        self.fall_into(exit.block)?;
        for (global, previous) in saved {
            self.builder.build_store(global, previous)?;
        }
        self.load(exit.result)
    }

    fn variable(&mut self, name: SymbolId, initial: IntValue<'c>) -> Result<Option<Saved<'c>>> {
        let slot = self.new_slot(self.name(name), initial)?;
        if self.program.symbols[name].kind != SymbolKind::Captured {
            self.bindings.insert(name, Binding::Slot(slot));
            return Ok(None);
        }
        let global =
            self.module.add_global(self.pointer, None, &format!("latest.{}", self.name(name)));
        global.set_initializer(&self.pointer.const_null());
        global.set_linkage(Linkage::Internal);
        let global = global.as_pointer_value();
        let previous = self.builder.build_load(self.pointer, global, "")?;
        self.builder.build_store(global, slot)?;
        self.bindings.insert(name, Binding::Indirect(global));
        Ok(Some((global, previous)))
    }

    fn new_slot(&self, name: &str, initial: IntValue<'c>) -> Result<PointerValue<'c>> {
        let slot = self.builder.build_alloca(self.int, &format!("{name}.addr"))?;
        self.builder.build_store(slot, initial)?;
        Ok(slot)
    }

    fn statement(&mut self, statement: &Statement, exit: Exit<'c>) -> Result<()> {
        if self.is_terminated() {
            return Ok(());
        }
        match &statement.kind {
            StatementKind::Empty => {}
            StatementKind::Assign(name, value) => {
                let value = self.expression(value)?;
                self.builder.build_store(self.slot(*name)?, value)?;
            }
            StatementKind::Begin(statements) => {
                statements.iter().try_for_each(|statement| self.statement(statement, exit))?;
            }
            StatementKind::If(condition, body) => {
                let (after, then) = (self.next_block("if.end"), self.next_block("if.then"));
                self.branch(condition, then, after)?;
                self.builder.position_at_end(then);
                self.statement(body, exit)?;
                self.fall_into(after)?;
            }
            // Tested before the loop and at its foot: the form that LLVM's loop passes expect,
            // in which a straight body is one block with an edge to itself.
            StatementKind::While(condition, body) => {
                let (after, head) = (self.next_block("while.end"), self.next_block("while.body"));
                self.branch(condition, head, after)?;
                self.builder.position_at_end(head);
                self.statement(body, exit)?;
                if !self.is_terminated() {
                    self.branch(condition, head, after)?;
                }
                self.builder.position_at_end(after);
            }
            StatementKind::Return(value) => {
                let value = self.expression(value)?;
                self.builder.build_store(exit.result, value)?;
                self.builder.build_unconditional_branch(exit.block)?;
            }
            StatementKind::Write(value) => {
                let value = self.expression(value)?;
                self.call_builtin("espalier.write", &[value.into()])?;
            }
            StatementKind::WriteLine => {
                self.call_builtin("espalier.writeln", &[])?;
            }
        }
        Ok(())
    }

    fn branch(
        &mut self,
        condition: &Condition,
        yes: BasicBlock<'c>,
        no: BasicBlock<'c>,
    ) -> Result<()> {
        let (left, predicate, right) = match &condition.kind {
            ConditionKind::Odd(value) => {
                let (value, one) = (self.expression(value)?, self.int.const_int(1, false));
                let bit = self.unfolded(value, |value| self.builder.build_and(value, one, ""))?;
                (bit, IntPredicate::NE, self.int.const_zero())
            }
            ConditionKind::Compare(left, relation, right) => {
                (self.expression(left)?, predicate(*relation), self.expression(right)?)
            }
        };
        let holds =
            self.unfolded(left, |left| self.builder.build_int_compare(predicate, left, right, ""))?;
        self.builder.build_conditional_branch(holds, yes, no)?;
        Ok(())
    }
}

fn predicate(relation: Relation) -> IntPredicate {
    match relation {
        Relation::Equal => IntPredicate::EQ,
        Relation::Unequal => IntPredicate::NE,
        Relation::Less => IntPredicate::SLT,
        Relation::AtMost => IntPredicate::SLE,
        Relation::Greater => IntPredicate::SGT,
        Relation::AtLeast => IntPredicate::SGE,
    }
}
