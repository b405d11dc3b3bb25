//! Source text, places in it, and errors that point at them.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

/// The largest source. It also keeps every offset, line and column within 32 bits.
pub const MAX_BYTES: u64 = 256 << 20;

pub const STANDARD_INPUT: &str = "<stdin>";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Language {
    /// One 32-bit expression (.calc, .js, .src)
    Calc,
    /// PL/0' (.pl0, .plz)
    Pl0,
    /// SystemVerilog-like assignments (.sv)
    Sv,
}

impl Language {
    /// The width of every value.
    pub fn bits(self) -> u32 {
        if self == Self::Calc { 32 } else { 64 }
    }

    fn of(path: &Path) -> Result<Self> {
        Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("calc" | "js" | "src") => Self::Calc,
            Some("pl0" | "plz") => Self::Pl0,
            Some("sv") => Self::Sv,
            _ => bail!(
                "cannot tell the language of {}: name it .calc, .pl0 or .sv, or pass --lang",
                path.display()
            ),
        })
    }
}

pub struct Source {
    pub name: String,
    pub language: Language,
    /// Every line break in it is `\n`.
    pub text: String,
    /// The number of the first line: 1, except in the REPL.
    pub first_line: u32,
}

impl Source {
    /// Reads a file, or standard input if `path` is `-`.
    pub fn read(path: &Path, language: Option<Language>) -> Result<Self> {
        let mut bytes = Vec::new();
        if path == "-" {
            io::stdin().take(MAX_BYTES + 1).read_to_end(&mut bytes).context("cannot read -")?;
            return Self::decode(STANDARD_INPUT, language.unwrap_or(Language::Calc), &bytes);
        }
        let name = path.to_string_lossy();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {name}"))?;
        Self::decode(&name, language.map_or_else(|| Language::of(path), Ok)?, &bytes)
    }

    pub fn decode(name: &str, language: Language, bytes: &[u8]) -> Result<Self> {
        let limit = MAX_BYTES >> 20;
        ensure!(bytes.len() as u64 <= MAX_BYTES, "{name} is larger than the limit of {limit} MiB");
        // A malformed byte becomes U+FFFD, which the lexer refuses outside comments.
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { name: name.to_owned(), language, text, first_line: 1 })
    }

    /// An error with the line of `position` and a caret under it.
    pub fn error(&self, position: Position, cause: impl AsRef<str>) -> Report {
        let offset = position.offset as usize;
        let snippet = Snippet::source(&self.text)
            .path(&self.name)
            .line_start(self.first_line as usize)
            .annotation(AnnotationKind::Primary.span(offset..offset));
        let report = Level::ERROR.primary_title(cause.as_ref()).element(snippet);
        Report(Renderer::plain().render(&[report]))
    }
}

/// A place in a [`Source`]. Columns count characters from 1.
#[derive(Clone, Copy)]
pub struct Position {
    pub offset: u32,
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", self.line, self.column)
    }
}

/// An error in a source, ready to print.
#[derive(Debug)]
pub struct Report(String);

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Report {}
