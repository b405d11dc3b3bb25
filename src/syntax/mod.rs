//! Parses the three languages. Names are resolved on the way, so a tree that leaves this module
//! is a correct program.

mod assignments;
pub mod ast;
mod expression;
mod lexer;
mod parser;
mod pl0;
mod tree;

pub use tree::Tree;

use crate::source::{Language, Report, Source};
use ast::{Body, Program};
use lexer::{Kind, Lexer};
use parser::Parser;

type Result<T> = std::result::Result<T, Report>;

/// The most parameters of a function that is compiled to machine code. LLVM's back end takes
/// more than linear time in their number.
pub const MAX_PARAMETERS: usize = 4096;

pub fn parse(source: &Source) -> Result<Program<'_>> {
    let mut parser = Parser::new(source)?;
    let body = match source.language {
        Language::Calc => Body::Expression(parser.closed_by(";", Parser::expression)?),
        Language::Pl0 => Body::Block(parser.closed_by(".", Parser::block)?),
        Language::Sv => Body::Assignments(parser.assignments()?),
    };
    Ok(Program { source, symbols: parser.symbols, body })
}

/// Whether `source` holds only space and comments.
pub fn is_blank(source: &Source) -> bool {
    Lexer::new(source).next_token().is_ok_and(|token| token.kind == Kind::End)
}
