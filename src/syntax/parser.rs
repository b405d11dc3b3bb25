//! What the grammars share: one token of look-ahead, the nesting limit, and the scopes.

use std::collections::HashMap;
use std::mem;

use super::Result;
use super::ast::{Symbol, SymbolId, SymbolKind};
use super::lexer::{Kind, Lexer, Token};
use crate::source::{Report, Source};

/// How deep parentheses, signs, calls, statements and functions may nest, all counted together.
const MAX_NESTING: usize = 256;

pub struct Parser<'s> {
    pub source: &'s Source,
    pub token: Token<'s>,
    pub symbols: Vec<Symbol<'s>>,
    /// The names of the innermost block.
    pub scope: Scope<'s>,
    /// Those of the blocks around it, outermost first.
    pub outer_scopes: Vec<Scope<'s>>,
    lexer: Lexer<'s>,
    nesting: usize,
}

type Scope<'s> = HashMap<&'s str, SymbolId>;

impl<'s> Parser<'s> {
    pub fn new(source: &'s Source) -> Result<Self> {
        let mut lexer = Lexer::new(source);
        Ok(Self {
            source,
            token: lexer.next_token()?,
            symbols: Vec::new(),
            scope: Scope::new(),
            outer_scopes: Vec::new(),
            lexer,
            nesting: 0,
        })
    }

    /// Moves on, and returns the token that was current.
    pub fn advance(&mut self) -> Result<Token<'s>> {
        Ok(mem::replace(&mut self.token, self.lexer.next_token()?))
    }

    pub fn eat(&mut self, text: &str) -> Result<bool> {
        let found = self.token.text == text;
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text)? { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn name(&mut self) -> Result<Token<'s>> {
        if self.token.kind == Kind::Name { self.advance() } else { Err(self.expected("a name")) }
    }

    pub fn expected(&self, wanted: &str) -> Report {
        let cause = match self.token.kind {
            Kind::End => format!("expected {wanted}, found the end of the input"),
            _ => format!("expected {wanted}, found `{}`", self.token.text),
        };
        self.source.error(self.token.position, cause)
    }

    /// An error that reads "`token` `complaint`".
    pub fn refuse(&self, token: Token, complaint: &str) -> Report {
        self.source.error(token.position, format!("`{}` {complaint}", token.text))
    }

    /// The whole input: `rule`, then an optional `closer`.
    pub fn closed_by<T>(&mut self, closer: &str, rule: fn(&mut Self) -> Result<T>) -> Result<T> {
        let result = rule(self)?;
        self.eat(closer)?;
        if self.token.kind != Kind::End {
            return Err(self.expected("the end of the input"));
        }
        Ok(result)
    }

    /// One or more of `rule`.
    pub fn separated<T>(
        &mut self,
        separator: &str,
        rule: fn(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![rule(self)?];
        while self.eat(separator)? {
            items.push(rule(self)?);
        }
        Ok(items)
    }

    /// `"(" [rule {"," rule}] ")"`
    pub fn parenthesized<T>(&mut self, rule: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect("(")?;
        let items = if self.token.text == ")" { Vec::new() } else { self.separated(",", rule)? };
        self.expect(")")?;
        Ok(items)
    }

    /// Every cycle of the grammar passes through here.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            let cause = format!("nested more deeply than the limit of {MAX_NESTING} levels");
            return Err(self.source.error(self.token.position, cause));
        }
        self.nesting += 1;
        let result = rule(self);
        self.nesting -= 1;
        result
    }

    pub fn declare(&mut self, name: Token<'s>, kind: SymbolKind) -> Result<SymbolId> {
        let symbol = self.symbols.len();
        if let Some(earlier) = self.scope.insert(name.text, symbol) {
            let place = self.symbols[earlier].position;
            return Err(self.refuse(name, &format!("is already declared, at {place}")));
        }
        self.symbols.push(Symbol { name: name.text, position: name.position, kind });
        Ok(symbol)
    }
}
