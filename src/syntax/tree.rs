//! Prints a syntax tree: one node a line, children indented, each with its position.

use std::fmt::{self, Display, Formatter};

use super::ast::{
    Block, Body, Condition, ConditionKind, Declaration, Expression, ExpressionKind, Program,
    Statement, StatementKind, SymbolId,
};
use crate::source::Position;

pub struct Tree<'a>(pub &'a Program<'a>);

impl Display for Tree<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut printer = Printer { program: self.0, out };
        match &self.0.body {
            Body::Expression(expression) => printer.expression(0, expression),
            Body::Block(block) => printer.block(0, block),
            Body::Assignments(assignments) => assignments.outputs.iter().try_for_each(|output| {
                printer.named(0, "assign", output.target, output.position)?;
                printer.expression(1, &output.value)
            }),
        }
    }
}

struct Printer<'a, 'f> {
    program: &'a Program<'a>,
    out: &'a mut Formatter<'f>,
}

impl Printer<'_, '_> {
    fn node(&mut self, depth: usize, label: impl Display, position: Position) -> fmt::Result {
        let (indent, file) = (2 * depth, &self.program.source.name);
        writeln!(self.out, "{:indent$}{label} @ {file}:{position}", "")
    }

    fn named(&mut self, depth: usize, label: &str, name: SymbolId, at: Position) -> fmt::Result {
        let name = self.program.symbols[name].name;
        self.node(depth, format_args!("{label} {name}"), at)
    }

    fn declared(&mut self, depth: usize, label: &str, name: SymbolId) -> fmt::Result {
        self.named(depth, label, name, self.program.symbols[name].position)
    }

    fn block(&mut self, depth: usize, block: &Block) -> fmt::Result {
        for declaration in &block.declarations {
            match declaration {
                Declaration::Constant(name, value) => {
                    let symbol = &self.program.symbols[*name];
                    let label = format_args!("const {} = {value}", symbol.name);
                    self.node(depth, label, symbol.position)?;
                }
                Declaration::Variable(name) => self.declared(depth, "var", *name)?,
                Declaration::Function(function) => {
                    self.declared(depth, "function", function.symbol)?;
                    for &parameter in &function.parameters {
                        self.declared(depth + 1, "parameter", parameter)?;
                    }
                    self.block(depth + 1, &function.block)?;
                }
            }
        }
        self.statement(depth, &block.body)
    }

    fn statement(&mut self, depth: usize, Statement { position, kind }: &Statement) -> fmt::Result {
        match kind {
            StatementKind::Empty => Ok(()),
            StatementKind::Assign(name, value) => {
                self.named(depth, "assign", *name, *position)?;
                self.expression(depth + 1, value)
            }
            StatementKind::Begin(statements) => {
                self.node(depth, "begin", *position)?;
                statements.iter().try_for_each(|statement| self.statement(depth + 1, statement))
            }
            StatementKind::If(condition, body) | StatementKind::While(condition, body) => {
                let label = if matches!(kind, StatementKind::If(..)) { "if" } else { "while" };
                self.node(depth, label, *position)?;
                self.condition(depth + 1, condition)?;
                self.statement(depth + 1, body)
            }
            StatementKind::Return(value) => self.parent(depth, "return", *position, value),
            StatementKind::Write(value) => self.parent(depth, "write", *position, value),
            StatementKind::WriteLine => self.node(depth, "writeln", *position),
        }
    }

    fn condition(&mut self, depth: usize, Condition { position, kind }: &Condition) -> fmt::Result {
        match kind {
            ConditionKind::Odd(value) => self.parent(depth, "odd", *position, value),
            ConditionKind::Compare(left, relation, right) => {
                self.parent(depth, relation.spelling(), *position, left)?;
                self.expression(depth + 1, right)
            }
        }
    }

    fn expression(&mut self, depth: usize, expression: &Expression) -> fmt::Result {
        let position = expression.position;
        match &expression.kind {
            ExpressionKind::Number(value) => {
                self.node(depth, format_args!("number {value}"), position)
            }
            ExpressionKind::Name(name) => self.named(depth, "name", *name, position),
            ExpressionKind::Call(name, arguments) => {
                self.named(depth, "call", *name, position)?;
                arguments.iter().try_for_each(|argument| self.expression(depth + 1, argument))
            }
            ExpressionKind::Negate(operand) => self.parent(depth, "negate", position, operand),
            ExpressionKind::Chain(first, steps) => {
                self.parent(depth, "chain", position, first)?;
                steps.iter().try_for_each(|step| {
                    self.parent(depth + 1, step.operator.spelling(), step.position, &step.operand)
                })
            }
        }
    }

    /// A node and its first child.
    fn parent(
        &mut self,
        depth: usize,
        label: &str,
        at: Position,
        child: &Expression,
    ) -> fmt::Result {
        self.node(depth, label, at)?;
        self.expression(depth + 1, child)
    }
}
