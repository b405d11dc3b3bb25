//! Translates assignments to MLIR's `func` and `arith` dialects. Those have no pointers, so the
//! outputs are the function's results.

use std::collections::HashMap;
use std::fmt::{self, Display};

use anyhow::{Result, bail};

use crate::source::Position;
use crate::syntax::ast::{Body, Expression, ExpressionKind, Operator, Program, Step, SymbolId};

pub fn translate(program: &Program) -> Result<String> {
    let Body::Assignments(list) = &program.body else {
        bail!("--mlir is only for assignments (.sv)")
    };
    let mut writer = Writer { file: quoted(&program.source.name), ..Writer::default() };
    let mut parameters = Vec::new();
    for &input in &list.inputs {
        let (value, symbol) = (writer.new_value(), &program.symbols[input]);
        let place = writer.place(symbol.position);
        parameters.push(format!("{value}: i64 loc({}({place}))", quoted(symbol.name)));
        writer.values.insert(input, value);
    }
    for &index in &list.schedule {
        let value = writer.expression(&list.outputs[index].value);
        writer.values.insert(list.outputs[index].target, value);
    }
    let results = list.outputs.iter().map(|output| writer.values[&output.target].to_string());
    let (parameters, results) = (parameters.join(", "), Vec::from_iter(results).join(", "));
    let types = vec!["i64"; list.outputs.len()].join(", ");
    let start = list.outputs[0].position;
    writer.operation(format_args!("func.return {results} : {types}"), start);
    let (body, start) = (&writer.body, writer.place(start));
    Ok(format!("func.func @assignments({parameters}) -> ({types}) {{\n{body}}} loc({start})\n"))
}

#[derive(Clone, Copy)]
struct Value(usize);

impl Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "%{}", self.0)
    }
}

#[derive(Default)]
struct Writer {
    /// The source's name, as a string literal.
    file: String,
    body: String,
    values: HashMap<SymbolId, Value>,
    value_count: usize,
}

impl Writer {
    fn expression(&mut self, Expression { position, kind }: &Expression) -> Value {
        match kind {
            ExpressionKind::Number(value) => self.constant(value.cast_signed(), *position),
            ExpressionKind::Name(name) => self.values[name],
            ExpressionKind::Call(..) => unreachable!("assignments have no functions"),
            ExpressionKind::Negate(operand) => {
                let (zero, operand) = (self.constant(0, *position), self.expression(operand));
                self.arithmetic(zero, Operator::Subtract, operand, *position)
            }
            ExpressionKind::Chain(first, steps) => {
                let first = self.expression(first);
                steps.iter().fold(first, |left, step| self.step(left, step))
            }
        }
    }

    fn step(&mut self, mut left: Value, step: &Step) -> Value {
        let (mut right, at) = (self.expression(&step.operand), step.position);
        if step.needs_checks() {
            let [zero, minus_one] = [0, -1].map(|value| self.constant(value, at));
            let nonzero = self.define(format_args!("cmpi ne, {right}, {zero}"), at);
            self.operation(format_args!("cf.assert {nonzero}, \"division by zero\""), at);
            // x / -1 can overflow, which is undefined; -x / 1 wraps to the same value.
            let flip = self.define(format_args!("cmpi eq, {right}, {minus_one}"), at);
            [left, right] = [left, right].map(|value| {
                let negated = self.arithmetic(zero, Operator::Subtract, value, at);
                self.define(format_args!("select {flip}, {negated}, {value}"), at)
            });
        }
        self.arithmetic(left, step.operator, right, at)
    }

    fn arithmetic(&mut self, left: Value, operator: Operator, right: Value, at: Position) -> Value {
        let name = match operator {
            Operator::Add => "addi",
            Operator::Subtract => "subi",
            Operator::Multiply => "muli",
            Operator::Divide => "divsi",
            Operator::Remainder => "remsi",
        };
        self.define(format_args!("{name} {left}, {right}"), at)
    }

    fn constant(&mut self, value: i64, at: Position) -> Value {
        self.define(format_args!("constant {value}"), at)
    }

    /// An `arith` operation on 64-bit integers.
    fn define(&mut self, text: fmt::Arguments, at: Position) -> Value {
        let value = self.new_value();
        self.operation(format_args!("{value} = arith.{text} : i64"), at);
        value
    }

    fn operation(&mut self, text: fmt::Arguments, at: Position) {
        self.body += &format!("  {text} loc({})\n", self.place(at));
    }

    fn place(&self, position: Position) -> String {
        format!("{}:{position}", self.file)
    }

    fn new_value(&mut self) -> Value {
        self.value_count += 1;
        Value(self.value_count - 1)
    }
}

/// An MLIR string literal, whose escapes are two hexadecimal digits a byte.
fn quoted(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
