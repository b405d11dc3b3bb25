//! Splits a source into tokens.

use super::Result;
use crate::source::{Language, Position, Source};

/// Each comes before its prefixes.
const PUNCTUATION: [&str; 17] =
    [":=", "<>", "<=", ">=", "<", ">", "=", "+", "-", "*", "/", "%", "(", ")", ",", ";", "."];

const PL0_KEYWORDS: [&str; 13] = [
    "begin", "const", "do", "end", "function", "if", "odd", "return", "then", "var", "while",
    "write", "writeln",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A word that starts with a digit. The parser checks the rest.
    Number,
    Name,
    /// A keyword or punctuation.
    Fixed,
    End,
}

#[derive(Clone, Copy)]
pub struct Token<'s> {
    pub kind: Kind,
    pub text: &'s str,
    pub position: Position,
}

pub struct Lexer<'s> {
    source: &'s Source,
    position: Position,
}

impl<'s> Lexer<'s> {
    pub fn new(source: &'s Source) -> Self {
        Self { source, position: Position { offset: 0, line: source.first_line, column: 1 } }
    }

    pub fn next_token(&mut self) -> Result<Token<'s>> {
        let after_last_token = self.position;
        self.skip_space_and_comments();
        let (position, rest) = (self.position, self.rest());
        let Some(first) = rest.chars().next() else {
            // What is missing belongs after the last token, however many blank lines follow.
            return Ok(Token { kind: Kind::End, text: "", position: after_last_token });
        };
        if is_in_word(first) {
            let text = self.take_while(is_in_word);
            return Ok(Token { kind: self.classify(text), text, position });
        }
        if let Some(text) = PUNCTUATION.into_iter().find(|text| rest.starts_with(text)) {
            self.advance_over(text);
            return Ok(Token { kind: Kind::Fixed, text, position });
        }
        let cause = match first {
            char::REPLACEMENT_CHARACTER | '\0' => "this is not UTF-8 text".to_owned(),
            _ if first.is_ascii_graphic() => format!("unexpected character `{first}`"),
            _ => format!(
                "unexpected character U+{:04X}: only comments may go beyond printable ASCII",
                u32::from(first)
            ),
        };
        Err(self.source.error(position, cause))
    }

    fn classify(&self, word: &str) -> Kind {
        match self.source.language {
            _ if word.starts_with(|first: char| first.is_ascii_digit()) => Kind::Number,
            Language::Pl0 if PL0_KEYWORDS.contains(&word) => Kind::Fixed,
            Language::Sv if word == "assign" => Kind::Fixed,
            _ => Kind::Name,
        }
    }

    fn skip_space_and_comments(&mut self) {
        // Wirth's PL/0 spells "not equal" `#`; there it must be an error, not a comment.
        let hash_comments = self.source.language != Language::Pl0;
        loop {
            self.take_while(char::is_whitespace);
            let rest = self.rest();
            if !(rest.starts_with("//") || hash_comments && rest.starts_with('#')) {
                return;
            }
            self.take_while(|character| character != '\n');
        }
    }

    fn rest(&self) -> &'s str {
        &self.source.text[self.position.offset as usize..]
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'s str {
        let rest = self.rest();
        let text = &rest[..rest.find(|character| !wanted(character)).unwrap_or(rest.len())];
        self.advance_over(text);
        text
    }

    fn advance_over(&mut self, text: &str) {
        let Position { offset, line, column } = &mut self.position;
        *offset += text.len() as u32;
        for character in text.chars() {
            (*line, *column) =
                if character == '\n' { (*line + 1, 1) } else { (*line, *column + 1) };
        }
    }
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
