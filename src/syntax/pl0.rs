//! The blocks, statements and names of PL/0'. The grammar is in `docs/driver.md`.

use std::mem;

use super::ast::{
    Block, Condition, ConditionKind, Declaration, ExpressionKind, Function, Relation, Statement,
    StatementKind, SymbolId, SymbolKind,
};
use super::lexer::{Kind, Token};
use super::parser::Parser;
use super::{MAX_PARAMETERS, Result};

impl Parser<'_> {
    pub fn block(&mut self) -> Result<Block> {
        let mut declarations = Vec::new();
        loop {
            if self.eat("const")? {
                declarations.extend(self.separated(",", Self::constant)?);
            } else if self.eat("var")? {
                let variables = self.separated(",", Self::variable)?;
                declarations.extend(variables.into_iter().map(Declaration::Variable));
            } else if self.eat("function")? {
                declarations.push(Declaration::Function(Box::new(self.nested(Self::function)?)));
            } else {
                return Ok(Block { declarations, body: self.statement()? });
            }
            self.expect(";")?;
        }
    }

    fn constant(&mut self) -> Result<Declaration> {
        let name = self.name()?;
        self.expect("=")?;
        let value = self.number()?;
        Ok(Declaration::Constant(self.declare(name, SymbolKind::Constant)?, value))
    }

    fn variable(&mut self) -> Result<SymbolId> {
        let name = self.name()?;
        self.declare(name, SymbolKind::Variable)
    }

    fn function(&mut self) -> Result<Function> {
        let name = self.name()?;
        let names = self.parenthesized(Self::name)?;
        if names.len() > MAX_PARAMETERS {
            let complaint = format!("has more parameters than the limit of {MAX_PARAMETERS}");
            return Err(self.refuse(name, &complaint));
        }
        let symbol = self.declare(name, SymbolKind::Function { parameters: names.len() })?;

        self.outer_scopes.push(mem::take(&mut self.scope));
        let parameters = names.into_iter().map(|name| self.declare(name, SymbolKind::Variable));
        let parameters = parameters.collect::<Result<_>>()?;
        let block = self.block()?;
        self.scope = self.outer_scopes.pop().expect("pushed above");
        Ok(Function { symbol, parameters, block })
    }

    fn statement(&mut self) -> Result<Statement> {
        let position = self.token.position;
        let kind = match self.token.text {
            "begin" => self.nested(Self::begin)?,
            "if" => self.nested(|parser| parser.guarded("then", StatementKind::If))?,
            "while" => self.nested(|parser| parser.guarded("do", StatementKind::While))?,
            "return" => StatementKind::Return(self.advance().and_then(|_| self.expression())?),
            "write" => StatementKind::Write(self.advance().and_then(|_| self.expression())?),
            "writeln" => self.advance().map(|_| StatementKind::WriteLine)?,
            _ if self.token.kind == Kind::Name => self.assign()?,
            _ => StatementKind::Empty,
        };
        Ok(Statement { position, kind })
    }

    fn begin(&mut self) -> Result<StatementKind> {
        self.expect("begin")?;
        let statements = self.separated(";", Self::statement)?;
        if !self.eat("end")? {
            return Err(self.expected("`;` or `end`"));
        }
        Ok(StatementKind::Begin(statements))
    }

    /// An `if` or a `while`.
    fn guarded(
        &mut self,
        keyword: &str,
        make: fn(Condition, Box<Statement>) -> StatementKind,
    ) -> Result<StatementKind> {
        self.advance()?;
        let condition = self.condition()?;
        self.expect(keyword)?;
        Ok(make(condition, Box::new(self.statement()?)))
    }

    fn assign(&mut self) -> Result<StatementKind> {
        let name = self.name()?;
        let symbol = self.resolve(name)?;
        match self.symbols[symbol].kind {
            SymbolKind::Variable | SymbolKind::Captured => self.expect(":=")?,
            SymbolKind::Constant => {
                return Err(self.refuse(name, "is a constant, not a variable"));
            }
            SymbolKind::Function { .. } => {
                return Err(self.refuse(name, "is a function, and a call is not a statement"));
            }
        }
        Ok(StatementKind::Assign(symbol, self.expression()?))
    }

    fn condition(&mut self) -> Result<Condition> {
        if self.token.text == "odd" {
            let position = self.advance()?.position;
            return Ok(Condition { position, kind: ConditionKind::Odd(self.expression()?) });
        }
        let left = self.expression()?;
        let relation = Relation::ALL.into_iter().find(|it| it.spelling() == self.token.text);
        let relation = relation.ok_or_else(|| self.expected("one of `= <> < <= > >=`"))?;
        let position = self.advance()?.position;
        Ok(Condition { position, kind: ConditionKind::Compare(left, relation, self.expression()?) })
    }

    pub fn name_or_call(&mut self) -> Result<ExpressionKind> {
        let name = self.name()?;
        let symbol = self.resolve(name)?;
        let SymbolKind::Function { parameters } = self.symbols[symbol].kind else {
            if self.token.text == "(" {
                return Err(self.refuse(name, "is not a function"));
            }
            return Ok(ExpressionKind::Name(symbol));
        };
        if self.token.text != "(" {
            return Err(self.refuse(name, "is a function: call it with parentheses"));
        }
        let arguments = self.nested(|parser| parser.parenthesized(Self::expression))?;
        if arguments.len() != parameters {
            let plural = if parameters == 1 { "" } else { "s" };
            let complaint = format!("takes {parameters} argument{plural}, not {}", arguments.len());
            return Err(self.refuse(name, &complaint));
        }
        Ok(ExpressionKind::Call(symbol, arguments))
    }

    /// The nearest declaration of `name`. A variable of an outer block becomes captured.
    fn resolve(&mut self, name: Token) -> Result<SymbolId> {
        if let Some(&symbol) = self.scope.get(name.text) {
            return Ok(symbol);
        }
        let found = self.outer_scopes.iter().rev().find_map(|scope| scope.get(name.text));
        let symbol = *found.ok_or_else(|| self.refuse(name, "is not declared before this use"))?;
        if self.symbols[symbol].kind == SymbolKind::Variable {
            self.symbols[symbol].kind = SymbolKind::Captured;
        }
        Ok(symbol)
    }
}
