//! The shell's grammar: from text to a tree.

mod commands;
mod compound;
mod parameters;
mod prompts;
pub mod tree;
mod words;

use super::Dialect;
use std::cell::OnceCell;
use std::rc::Rc;
use tree::{Node, Word};

/// Of commands, quotes and expansions together. It bounds every recursion over the tree.
pub const MAX_NESTING: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Grammar {
    Of(Dialect),
    /// bash's, with allowances for text that was copied from a web page.
    Pasted,
}

#[derive(Debug, PartialEq)]
pub(crate) enum SyntaxError {
    /// More lines could complete it.
    Incomplete(Missing),
    Unexpected(String),
    NotSimulated(&'static str),
    TooDeep,
}

#[derive(Debug, PartialEq)]
pub enum Missing {
    Closer(char),
    /// The line that ends a heredoc.
    Line(String),
    Command,
}

impl SyntaxError {
    pub fn message(&self, dialect: Dialect) -> String {
        use {Missing::*, SyntaxError::*};
        let heading = if dialect == Dialect::Dash { "Syntax error" } else { "syntax error" };
        match (self, dialect) {
            (TooDeep, _) => format!("commands and substitutions nest more than {MAX_NESTING} deep"),
            (NotSimulated(what), _) => format!("{what} is not simulated"),
            (Incomplete(Line(word)), _) => format!("the here-document has no closing line `{word}'"),
            (Incomplete(Closer(sign)), Dialect::Bash) => format!("unexpected EOF while looking for matching `{sign}'"),
            (Incomplete(Closer('"' | '\'')), Dialect::Dash) => format!("{heading}: Unterminated quoted string"),
            (Incomplete(Closer('"' | '\'')), _) => format!("{heading}: unterminated quoted string"),
            (Incomplete(_), Dialect::Dash) => format!("{heading}: end of file unexpected"),
            (Incomplete(_), _) => format!("{heading}: unexpected end of file"),
            (Unexpected(token), Dialect::Bash) => format!("{heading} near unexpected token `{token}'"),
            (Unexpected(token), Dialect::Dash) => format!("{heading}: \"{token}\" unexpected"),
            (Unexpected(token), Dialect::Busybox) => format!("{heading}: unexpected \"{token}\""),
        }
    }
}

type Parsed<T> = Result<T, SyntaxError>;

/// `word` in a form that the shell reads back unchanged.
pub fn quote(word: &str) -> String {
    let is_safe = |letter: char| letter.is_alphanumeric() || "-_./:=,@%+".contains(letter);
    if !word.is_empty() && word.chars().all(is_safe) { word.into() } else { single_quoted(word) }
}

pub(crate) fn single_quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', "'\\''"))
}

/// Finds the first syntax error of a script, without running it.
pub(crate) fn check(text: &str, grammar: Grammar) -> Parsed<()> {
    let mut parser = Parser::new(text, grammar, 1);
    while parser.next_line()?.is_some() {}
    Ok(())
}

pub(crate) fn without_prompt(line: &str) -> &str {
    &line[prompts::length(line)..]
}

/// Where the first command of pasted text is, without the comments and prompts before it. It is empty if there is
/// none, and takes in all the rest if it has a syntax error.
pub(crate) fn first_command(text: &str) -> std::ops::Range<usize> {
    let mut parser = Parser::new(text, Grammar::Pasted, 1);
    let start = parser.skip_lines().map_or(0, |()| text.len() - parser.rest.len());
    start..parser.next_line().map_or(text.len(), |_| text.len() - parser.rest.len())
}

/// Where the words without quotes or expansions are, and whether each names a command, to a shell that has only
/// simple commands. `None` if that would find a syntax error.
pub(crate) fn bare_words(text: &str) -> Option<Vec<(std::ops::Range<usize>, bool)>> {
    let mut parser = Parser { bare_words: Some(Vec::new()), ..Parser::new(text, Grammar::Pasted, 1) };
    while parser.next_line().ok()?.is_some() {}
    let placed = |(left, length, is_command)| (text.len() - left..text.len() - left + length, is_command);
    Some(parser.bare_words?.into_iter().map(placed).collect())
}

/// A heredoc whose text starts on the next line.
struct Heredoc {
    body: Rc<OnceCell<Word>>,
    delimiter: String,
    is_quoted: bool,
    strips_tabs: bool,
}

pub(crate) struct Parser<'a> {
    pub rest: &'a str,
    pub line: usize,
    grammar: Grammar,
    depth: usize,
    heredocs: Vec<Heredoc>,
    /// If it is set, there are no keywords, and each bare word is noted: the bytes left at its start, its length, and
    /// whether it names the command.
    bare_words: Option<Vec<(usize, usize, bool)>>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, grammar: Grammar, line: usize) -> Parser<'a> {
        Parser { rest: text, line, grammar, depth: 0, heredocs: Vec::new(), bare_words: None }
    }

    /// The commands up to the next line break that is inside none of them. A shell runs these before it reads on.
    pub fn next_line(&mut self) -> Parsed<Option<Node>> {
        self.skip_lines()?;
        if self.rest.is_empty() {
            return Ok(None);
        }
        let commands = self.line_of_commands()?;
        if !self.rest.is_empty() && !self.rest.starts_with('\n') {
            return Err(self.unexpected());
        }
        self.eat("\n");
        self.read_heredocs()?;
        Ok(Some(commands))
    }

    /// A parser for a piece of this one's text.
    fn inner<'b>(&self, text: &'b str) -> Parser<'b> {
        Parser { depth: self.depth, ..Parser::new(text, self.grammar, self.line) }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            return Err(SyntaxError::TooDeep);
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn is_bash(&self) -> bool {
        matches!(self.grammar, Grammar::Pasted | Grammar::Of(Dialect::Bash))
    }

    fn is_dash(&self) -> bool {
        self.grammar == Grammar::Of(Dialect::Dash)
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.line += taken.bytes().filter(|byte| *byte == b'\n').count();
        self.rest = rest;
        taken
    }

    fn take_letter(&mut self) -> &'a str {
        self.take(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.starts_with(token) && !self.take(token.len()).is_empty()
    }

    fn eat_any(&mut self, tokens: &[&'static str]) -> Option<&'static str> {
        tokens.iter().copied().find(|token| self.eat(token))
    }

    /// Web pages put non-breaking spaces between words.
    fn is_blank(&self, letter: char) -> bool {
        matches!(letter, ' ' | '\t') || letter == '\u{a0}' && self.grammar == Grammar::Pasted
    }

    fn ends_word(&self, letter: char) -> bool {
        matches!(letter, '\n' | '|' | '&' | ';' | '<' | '>' | '(' | ')') || self.is_blank(letter)
    }

    /// The next word as it is written, up to any blank or operator.
    fn peek(&self) -> &'a str {
        &self.rest[..self.rest.find(|letter| self.ends_word(letter)).unwrap_or(self.rest.len())]
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.bare_words.is_none() && self.rest.starts_with(keyword) && self.peek() == keyword && self.eat(keyword)
    }

    fn expect_keyword(&mut self, keyword: &str) -> Parsed<()> {
        self.skip_lines()?;
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn expect(&mut self, sign: &str) -> Parsed<()> {
        self.skip_blanks()?;
        if self.eat(sign) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn skip_blanks(&mut self) -> Parsed<()> {
        loop {
            self.rest = self.rest.trim_start_matches(|letter| self.is_blank(letter));
            if self.rest.starts_with('#') {
                self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
            }
            let Some(after) = self.rest.strip_prefix('\\') else { return Ok(()) };
            match if self.grammar == Grammar::Pasted { after.trim_start_matches(' ') } else { after } {
                "" | "\n" => return Err(SyntaxError::Incomplete(Missing::Command)),
                after if after.starts_with('\n') => self.take(self.rest.len() - after.len() + 1),
                _ => return Ok(()),
            };
        }
    }

    /// Skips blanks, comments, line breaks and copied prompts, and reads the heredocs that are due.
    fn skip_lines(&mut self) -> Parsed<()> {
        loop {
            self.skip_blanks()?;
            if self.eat("\n") {
                self.read_heredocs()?;
            } else if !self.eat_prompt() {
                return Ok(());
            }
        }
    }

    fn eat_prompt(&mut self) -> bool {
        self.grammar == Grammar::Pasted && !self.take(prompts::length(self.rest)).is_empty()
    }

    fn unexpected(&self) -> SyntaxError {
        let operator = [";;", "&&", "||"].into_iter().find(|operator| self.rest.starts_with(operator));
        SyntaxError::Unexpected(match (self.rest.chars().next(), self.peek()) {
            (None, _) => return SyntaxError::Incomplete(Missing::Command),
            (Some('\n'), _) => "newline".into(),
            (Some(sign), "") => operator.map_or(sign.into(), String::from),
            (_, word) => word.into(),
        })
    }
}
