//! The part of the shell's grammar that tutorials use: quotes, variables, `$(...)`, heredocs, redirection and lists.

use std::fmt;
use std::rc::Rc;

const MAX_NESTING: usize = 20;

pub type Script = Vec<Statement>;

pub struct Statement {
    pub condition: Condition,
    pub pipeline: Vec<Command>,
    pub in_background: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Condition {
    Always,
    IfSuccess,
    IfFailure,
}

#[derive(Default)]
pub struct Command {
    pub words: Vec<Word>,
    pub redirects: Vec<(Redirect, Word)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Redirect {
    FromFile,
    /// The word is the text itself.
    FromText,
    Out {
        append: bool,
    },
    Error {
        append: bool,
    },
    ErrorToOut,
    OutToError,
}

pub type Word = Vec<Part>;

pub struct Part {
    pub content: Content,
    pub is_quoted: bool,
}

pub enum Content {
    Literal(String),
    Variable(String),
    Substitution(Rc<Script>),
}

#[derive(Debug, PartialEq)]
pub enum SyntaxError {
    /// More lines could complete it.
    Incomplete(Missing),
    Invalid(String),
}

#[derive(Debug, PartialEq)]
pub enum Missing {
    Closer(char),
    /// The line that ends a heredoc.
    Line(String),
    Command,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SyntaxError::Incomplete(Missing::Closer(closer)) => {
                write!(f, "unexpected EOF while looking for matching `{closer}'")
            }
            SyntaxError::Incomplete(Missing::Line(word)) => write!(f, "the here-document has no closing line `{word}'"),
            SyntaxError::Incomplete(Missing::Command) => f.write_str("syntax error: unexpected end of file"),
            SyntaxError::Invalid(message) => f.write_str(message),
        }
    }
}

type Parsed<T> = Result<T, SyntaxError>;

pub fn parse(text: &str) -> Parsed<Script> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    Parser { rest: &text, depth: 0 }.script(None)
}

/// What more lines would have to bring, if the text stops inside a quote, a heredoc or a list.
pub fn what_is_missing(text: &str) -> Option<Missing> {
    if let Err(SyntaxError::Incomplete(missing)) = parse(text) { Some(missing) } else { None }
}

/// `word` in a form that the shell reads back unchanged.
pub fn quote(word: &str) -> String {
    let is_safe = |letter: char| letter.is_alphanumeric() || "-_./:=,@%+".contains(letter);
    if !word.is_empty() && word.chars().all(is_safe) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', "'\\''"))
    }
}

/// A heredoc whose text starts on the next line.
struct Heredoc {
    /// The indexes of its statement, command and redirect.
    place: [usize; 3],
    delimiter: String,
    is_quoted: bool,
    strips_tabs: bool,
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

fn push_literal(word: &mut Word, text: &str, is_quoted: bool) {
    match word.last_mut() {
        Some(Part { content: Content::Literal(last), is_quoted: was }) if *was == is_quoted => last.push_str(text),
        _ => word.push(Part { content: Content::Literal(text.into()), is_quoted }),
    }
}

fn unclosed(closer: char) -> SyntaxError {
    SyntaxError::Incomplete(Missing::Closer(closer))
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    fn take_letter(&mut self) -> &'a str {
        self.take(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    /// Also skips the non-breaking spaces that web pages put between words.
    fn skip_blanks(&mut self) -> Parsed<()> {
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\u{a0}']);
            if self.rest.starts_with('#') {
                self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
            }
            match self.rest.strip_prefix('\\').map(|after| after.trim_start_matches(' ')) {
                Some("" | "\n") => return Err(SyntaxError::Incomplete(Missing::Command)),
                Some(after) if after.starts_with('\n') => self.rest = &after[1..],
                _ => return Ok(()),
            }
        }
    }

    fn unexpected(&self) -> SyntaxError {
        let token = self.rest.chars().next().filter(|letter| *letter != '\n').map_or("newline".into(), String::from);
        SyntaxError::Invalid(format!("syntax error near unexpected token `{token}'"))
    }

    fn script(&mut self, closer: Option<char>) -> Parsed<Script> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(SyntaxError::Invalid(format!("substitutions nest more than {MAX_NESTING} deep")));
        }
        let (mut script, mut heredocs) = (Script::new(), Vec::new());
        let (mut condition, mut is_piped) = (Condition::Always, false);
        loop {
            self.skip_blanks()?;
            if self.eat("\n") || self.rest.is_empty() && !heredocs.is_empty() {
                for heredoc in heredocs.drain(..) {
                    let Heredoc { place: [statement, command, redirect], .. } = heredoc;
                    script[statement].pipeline[command].redirects[redirect].1 = self.heredoc(&heredoc)?;
                }
                continue;
            }
            let is_closed = closer.is_some_and(|closer| self.rest.starts_with(closer));
            if self.rest.is_empty() || is_closed {
                self.take_letter();
                self.depth -= 1;
                return match closer {
                    Some(closer) if !is_closed => Err(unclosed(closer)),
                    _ if is_piped || condition != Condition::Always => Err(SyntaxError::Incomplete(Missing::Command)),
                    _ => Ok(script),
                };
            }
            // The prompt that is copied along with a tutorial's command.
            if self.eat("$ ") || self.eat("$\u{a0}") || self.eat("% ") {
                continue;
            }
            if !is_piped {
                script.push(Statement { condition, pipeline: Vec::new(), in_background: false });
            }
            let last = script.len() - 1;
            let command = self.command(closer, [last, script[last].pipeline.len()], &mut heredocs)?;
            script[last].pipeline.push(command);
            let joiner = ["&&", "||", "|", "&", ";"].into_iter().find(|joiner| self.eat(joiner));
            (is_piped, script[last].in_background) = (joiner == Some("|"), joiner == Some("&"));
            condition = match joiner {
                Some("&&") => Condition::IfSuccess,
                Some("||") => Condition::IfFailure,
                _ => Condition::Always,
            };
        }
    }

    fn command(&mut self, closer: Option<char>, place: [usize; 2], heredocs: &mut Vec<Heredoc>) -> Parsed<Command> {
        use Redirect::*;
        let mut command = Command::default();
        loop {
            self.skip_blanks()?;
            let signs = ["2>&1", "1>&2", ">&2", "&>", "2>>", "2>", "1>", ">>", ">", "<<<", "<<-", "<<", "<"];
            let Some(sign) = signs.into_iter().find(|sign| self.eat(sign)) else {
                match self.word(closer)? {
                    word if !word.is_empty() => command.words.push(word),
                    _ if command.words.is_empty() && command.redirects.is_empty() || self.rest.starts_with('(') => {
                        return Err(self.unexpected());
                    }
                    _ => return Ok(command),
                }
                continue;
            };
            if sign.contains(">&") {
                command.redirects.push((if sign == "2>&1" { ErrorToOut } else { OutToError }, Word::new()));
                continue;
            }
            self.skip_blanks()?;
            let mut target =
                Some(self.word(closer)?).filter(|word| !word.is_empty()).ok_or_else(|| self.unexpected())?;
            let redirect = match sign {
                "<" => FromFile,
                "<<<" => {
                    push_literal(&mut target, "\n", true);
                    FromText
                }
                "<<" | "<<-" => {
                    let literal = |part: &Part| {
                        if let Content::Literal(text) = &part.content { text.clone() } else { String::new() }
                    };
                    heredocs.push(Heredoc {
                        place: [place[0], place[1], command.redirects.len()],
                        delimiter: target.iter().map(literal).collect(),
                        is_quoted: target.iter().any(|part| part.is_quoted),
                        strips_tabs: sign == "<<-",
                    });
                    FromText
                }
                _ if sign.starts_with('2') => Error { append: sign.ends_with(">>") },
                _ => Out { append: sign == ">>" },
            };
            command.redirects.push((redirect, target));
            command.redirects.extend((sign == "&>").then(|| (ErrorToOut, Word::new())));
        }
    }

    fn word(&mut self, closer: Option<char>) -> Parsed<Word> {
        let mut word = Word::new();
        while let Some(letter) =
            self.rest.chars().next().filter(|it| !" \t\u{a0}\n|&;<>()".contains(*it) && Some(*it) != closer)
        {
            if self.eat("\\\n") || self.expansion(&mut word, false, true)? {
                continue;
            }
            let taken = self.take_letter();
            match letter {
                '\\' => push_literal(&mut word, self.take_letter(), true),
                '\'' => {
                    let end = self.rest.find('\'').ok_or(unclosed('\''))?;
                    push_literal(&mut word, &self.take(end + 1)[..end], true);
                }
                '"' => self.interpolated(&mut word, true)?,
                _ => push_literal(&mut word, taken, false),
            }
        }
        Ok(word)
    }

    /// The inside of double quotes, or all of a heredoc. Backticks in a heredoc stay text: there they are Markdown.
    fn interpolated(&mut self, word: &mut Word, in_quotes: bool) -> Parsed<()> {
        loop {
            push_literal(word, self.take(self.rest.find(['"', '\\', '$', '`']).unwrap_or(self.rest.len())), true);
            if self.rest.is_empty() {
                return if in_quotes { Err(unclosed('"')) } else { Ok(()) };
            }
            if in_quotes && self.eat("\"") {
                return Ok(());
            }
            if !self.eat("\\\n") && !self.expansion(word, true, in_quotes)? {
                let escapable = if in_quotes { "$`\\\"" } else { "$`\\" };
                if self.rest.strip_prefix('\\').is_some_and(|after| after.starts_with(|next| escapable.contains(next)))
                {
                    self.take(1);
                }
                push_literal(word, self.take_letter(), true);
            }
        }
    }

    /// Reads a variable or a substitution, if one starts here.
    fn expansion(&mut self, word: &mut Word, is_quoted: bool, with_backticks: bool) -> Parsed<bool> {
        let name_length =
            |text: &str| text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
        let content = if self.eat("$(") {
            Content::Substitution(self.script(Some(')'))?.into())
        } else if with_backticks && self.eat("`") {
            Content::Substitution(self.script(Some('`'))?.into())
        } else if self.eat("${") {
            let end = self.rest.find('}').ok_or(unclosed('}'))?;
            Content::Variable(self.take(end + 1)[..end].into())
        } else if self.eat("$?") {
            Content::Variable("?".into())
        } else if let Some(length) = self.rest.strip_prefix('$').map(name_length).filter(|length| *length > 0) {
            Content::Variable(self.take(length + 1)[1..].into())
        } else {
            return Ok(false);
        };
        word.push(Part { content, is_quoted });
        Ok(true)
    }

    fn heredoc(&mut self, heredoc: &Heredoc) -> Parsed<Word> {
        let (mut text, delimiter) = (String::new(), &heredoc.delimiter);
        loop {
            if self.rest.is_empty() {
                return Err(SyntaxError::Incomplete(Missing::Line(delimiter.clone())));
            }
            let line = self.take(self.rest.find('\n').map_or(self.rest.len(), |end| end + 1));
            // Unlike bash, this takes an indented closing line: blocks are often copied with their indentation.
            if line.trim() == delimiter {
                break;
            }
            text.push_str(if heredoc.strips_tabs { line.trim_start_matches('\t') } else { line });
        }
        let mut word = Word::new();
        let is_expanded =
            !heredoc.is_quoted && Parser { rest: &text, depth: self.depth }.interpolated(&mut word, false).is_ok();
        Ok(if is_expanded { word } else { vec![Part { content: Content::Literal(text), is_quoted: true }] })
    }
}
