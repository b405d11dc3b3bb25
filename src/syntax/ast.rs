//! The syntax tree. A run of operators is one node with a list, so a tree is only as deep as its
//! source is nested, and the nesting limit makes recursion over it safe.

use crate::source::{Position, Source};

pub struct Program<'s> {
    pub source: &'s Source,
    pub symbols: Vec<Symbol<'s>>,
    pub body: Body,
}

pub enum Body {
    Expression(Expression),
    Block(Block),
    Assignments(Assignments),
}

/// An index into [`Program::symbols`].
pub type SymbolId = usize;

pub struct Symbol<'s> {
    pub name: &'s str,
    /// Where it is declared or, in assignments, first seen.
    pub position: Position,
    pub kind: SymbolKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SymbolKind {
    Constant,
    Variable,
    /// A variable that a function inside its block uses.
    Captured,
    Function {
        parameters: usize,
    },
}

pub struct Expression {
    pub position: Position,
    pub kind: ExpressionKind,
}

pub enum ExpressionKind {
    Number(u64),
    Name(SymbolId),
    Call(SymbolId, Vec<Expression>),
    Negate(Box<Expression>),
    /// A first operand, then steps of equal precedence to apply from left to right.
    Chain(Box<Expression>, Vec<Step>),
}

pub struct Step {
    pub position: Position,
    pub operator: Operator,
    pub operand: Expression,
}

impl Step {
    /// Whether this divides by what may be 0 or -1, where a machine's division traps.
    pub fn needs_checks(&self) -> bool {
        matches!(self.operator, Operator::Divide | Operator::Remainder)
            && !matches!(self.operand.kind, ExpressionKind::Number(1..))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
        }
    }
}

pub struct Block {
    pub declarations: Vec<Declaration>,
    pub body: Statement,
}

pub enum Declaration {
    Constant(SymbolId, u64),
    Variable(SymbolId),
    Function(Box<Function>),
}

pub struct Function {
    pub symbol: SymbolId,
    pub parameters: Vec<SymbolId>,
    pub block: Block,
}

pub struct Statement {
    pub position: Position,
    pub kind: StatementKind,
}

pub enum StatementKind {
    Empty,
    Assign(SymbolId, Expression),
    Begin(Vec<Statement>),
    If(Condition, Box<Statement>),
    While(Condition, Box<Statement>),
    Return(Expression),
    Write(Expression),
    WriteLine,
}

pub struct Condition {
    pub position: Position,
    pub kind: ConditionKind,
}

pub enum ConditionKind {
    Odd(Expression),
    Compare(Expression, Relation, Expression),
}

#[derive(Clone, Copy)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    pub const ALL: [Self; 6] =
        [Self::Equal, Self::Unequal, Self::Less, Self::AtMost, Self::Greater, Self::AtLeast];

    pub fn spelling(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::Unequal => "<>",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }
}

pub struct Assignments {
    /// The names that are never assigned, in order of first use.
    pub inputs: Vec<SymbolId>,
    /// In source order.
    pub outputs: Vec<Assignment>,
    /// Indices into `outputs`, each after those that it reads.
    pub schedule: Vec<usize>,
}

pub struct Assignment {
    pub position: Position,
    pub target: SymbolId,
    pub value: Expression,
}
