//! The expression grammar of all three languages.
//!
//! ```text
//! expression = product {("+" | "-") product}
//! product    = factor {("*" | "/" | "%") factor}
//! factor     = number | name | "-" factor | "(" expression ")"
//! ```

use super::Result;
use super::ast::{Expression, ExpressionKind, Operator, Step};
use super::lexer::Kind;
use super::parser::Parser;
use crate::source::Language;

impl Parser<'_> {
    pub fn expression(&mut self) -> Result<Expression> {
        self.chain(&[Operator::Add, Operator::Subtract], Self::product)
    }

    fn product(&mut self) -> Result<Expression> {
        self.chain(&[Operator::Multiply, Operator::Divide, Operator::Remainder], Self::factor)
    }

    fn chain(
        &mut self,
        operators: &[Operator],
        operand: fn(&mut Self) -> Result<Expression>,
    ) -> Result<Expression> {
        let position = self.token.position;
        let first = operand(self)?;
        let mut steps = Vec::new();
        while let Some(&operator) = operators.iter().find(|it| it.spelling() == self.token.text) {
            let position = self.advance()?.position;
            steps.push(Step { position, operator, operand: operand(self)? });
        }
        if steps.is_empty() {
            return Ok(first);
        }
        Ok(Expression { position, kind: ExpressionKind::Chain(Box::new(first), steps) })
    }

    fn factor(&mut self) -> Result<Expression> {
        let position = self.token.position;
        let kind = match (self.token.kind, self.token.text) {
            (Kind::Number, _) => ExpressionKind::Number(self.number()?),
            (Kind::Name, _) => self.named_value()?,
            (_, "-") => ExpressionKind::Negate(Box::new(self.nested(Self::negated)?)),
            (_, "(") => return self.nested(Self::group),
            _ => return Err(self.expected("an expression")),
        };
        Ok(Expression { position, kind })
    }

    fn group(&mut self) -> Result<Expression> {
        self.expect("(")?;
        let inner = self.expression()?;
        self.expect(")")?;
        Ok(inner)
    }

    fn negated(&mut self) -> Result<Expression> {
        self.expect("-")?;
        // The least value's magnitude is a number only here, after its sign.
        let magnitude = self.largest_number() + 1;
        if self.token.text.parse() == Ok(magnitude) {
            let position = self.advance()?.position;
            return Ok(Expression { position, kind: ExpressionKind::Number(magnitude) });
        }
        self.factor()
    }

    fn named_value(&mut self) -> Result<ExpressionKind> {
        match self.source.language {
            Language::Calc => Err(self.refuse(
                self.token,
                "is a name, and an expression has none; for another language, pass --lang",
            )),
            Language::Pl0 => self.name_or_call(),
            Language::Sv => self.signal().map(ExpressionKind::Name),
        }
    }

    pub fn number(&mut self) -> Result<u64> {
        let token = self.token;
        if token.kind != Kind::Number {
            return Err(self.expected("a number"));
        }
        if !token.text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(self.refuse(token, "is not a decimal integer"));
        }
        let (largest, bits) = (self.largest_number(), self.source.language.bits());
        let Some(value) = token.text.parse().ok().filter(|&value| value <= largest) else {
            let cause =
                format!("this number does not fit in {bits} bits: the largest is {largest}");
            return Err(self.source.error(token.position, cause));
        };
        self.advance()?;
        Ok(value)
    }

    fn largest_number(&self) -> u64 {
        (1 << (self.source.language.bits() - 1)) - 1
    }
}
