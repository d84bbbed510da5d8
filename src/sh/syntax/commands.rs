//! Lists, pipelines, simple commands and redirections.

use super::tree::*;
use super::{Grammar, Heredoc, Missing, Parsed, Parser, SyntaxError};
use std::cell::OnceCell;
use std::rc::Rc;

const CLOSING_KEYWORDS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

pub fn list_of(mut items: Vec<(Condition, Node)>) -> Node {
    if items.len() == 1 { items.remove(0).1 } else { Rc::new(Command::List(items)) }
}

fn redirect(descriptor: u8, kind: RedirectKind, target: Word) -> Redirect {
    Redirect { descriptor, kind, target: Rc::new(OnceCell::from(target)) }
}

fn error_to_output() -> Redirect {
    redirect(2, RedirectKind::Duplicate, vec![literal("1", false)])
}

impl Parser<'_> {
    fn is_at_end_of_list(&self) -> bool {
        self.rest.is_empty()
            || self.rest.starts_with(')')
            || self.rest.starts_with(";;")
            || self.bare_words.is_none() && CLOSING_KEYWORDS.contains(&self.peek())
    }

    /// Commands over any number of lines, up to what closes them. There may be none.
    pub(super) fn list(&mut self) -> Parsed<Node> {
        self.nested(|parser| {
            let mut lines = Vec::new();
            loop {
                parser.skip_lines()?;
                if parser.is_at_end_of_list() {
                    return Ok(list_of(lines));
                }
                lines.push((Condition::Always, parser.line_of_commands()?));
                if !parser.rest.starts_with('\n') {
                    return Ok(list_of(lines));
                }
            }
        })
    }

    /// A list of at least one command.
    pub(super) fn body(&mut self) -> Parsed<Node> {
        self.skip_lines()?;
        if self.is_at_end_of_list() { Err(self.unexpected()) } else { self.list() }
    }

    pub(super) fn line_of_commands(&mut self) -> Parsed<Node> {
        let mut items = Vec::new();
        loop {
            let chain = self.and_or()?;
            let separator = if self.rest.starts_with(";;") { None } else { self.eat_any(&["&", ";"]) };
            let item = if separator == Some("&") { Rc::new(Command::Background(chain)) } else { chain };
            items.push((Condition::Always, item));
            self.skip_blanks()?;
            if separator.is_none() || self.rest.starts_with('\n') || self.is_at_end_of_list() {
                return Ok(list_of(items));
            }
        }
    }

    fn and_or(&mut self) -> Parsed<Node> {
        let mut items = vec![(Condition::Always, self.pipeline()?)];
        while let Some(sign) = self.eat_any(&["&&", "||"]) {
            self.skip_lines()?;
            items.push((if sign == "&&" { Condition::IfSuccess } else { Condition::IfFailure }, self.pipeline()?));
        }
        Ok(list_of(items))
    }

    fn pipeline(&mut self) -> Parsed<Node> {
        self.eat_prompt();
        self.skip_blanks()?;
        let is_negated = self.eat_keyword("!");
        let mut stages = Vec::new();
        let last = loop {
            let stage = self.command()?;
            if self.rest.starts_with("||") || !self.eat("|") {
                break stage;
            }
            let takes_errors = self.is_bash() && self.eat("&");
            stages.push(if takes_errors {
                Rc::new(Command::Redirected(stage, vec![error_to_output()]))
            } else {
                stage
            });
            self.skip_lines()?;
        };
        let pipeline = if stages.is_empty() {
            last
        } else {
            stages.push(last);
            Rc::new(Command::Pipeline(stages))
        };
        Ok(if is_negated { Rc::new(Command::Not(pipeline)) } else { pipeline })
    }

    pub(super) fn command(&mut self) -> Parsed<Node> {
        self.skip_blanks()?;
        if self.is_at_end_of_list() {
            return Err(self.unexpected());
        }
        let compound = if self.bare_words.is_none() { self.compound()? } else { None };
        let Some(compound) = compound else { return self.simple() };
        let mut redirects = Vec::new();
        while self.redirection(&mut redirects)? {}
        Ok(if redirects.is_empty() { compound } else { Rc::new(Command::Redirected(compound, redirects)) })
    }

    fn simple(&mut self) -> Parsed<Node> {
        let mut simple = Simple { line: self.line, ..Simple::default() };
        loop {
            if self.redirection(&mut simple.redirects)? {
                continue;
            }
            let left = self.rest.len();
            let word = self.word()?;
            if word.is_empty() {
                break;
            }
            if let Some(noted) = self
                .bare_words
                .as_mut()
                .filter(|_| bare(&word).is_some_and(|text| text.len() == left - self.rest.len()))
            {
                noted.extend(Assignment::of(&word).is_none().then_some((
                    left,
                    left - self.rest.len(),
                    simple.words.is_empty(),
                )));
            }
            match Assignment::of(&word) {
                Some(_) if self.is_bash() && self.rest.starts_with('(') => {
                    return Err(SyntaxError::NotSimulated("an array"));
                }
                Some(assignment) if simple.words.is_empty() => simple.assignments.push(assignment),
                _ => simple.words.push(word),
            }
        }
        let is_empty = simple.words.is_empty() && simple.assignments.is_empty() && simple.redirects.is_empty();
        if is_empty || self.rest.starts_with('(') {
            return Err(self.unexpected());
        }
        Ok(Rc::new(Command::Simple(simple)))
    }

    /// Reads a redirection, if one comes next.
    fn redirection(&mut self, redirects: &mut Vec<Redirect>) -> Parsed<bool> {
        self.skip_blanks()?;
        let number = match self.rest.as_bytes() {
            [b'<' | b'>', b'(', ..] if !self.is_dash() => {
                return Err(SyntaxError::NotSimulated("process substitution"));
            }
            [digit @ b'0'..=b'9', b'<' | b'>', ..] => Some(digit - b'0'),
            _ => None,
        };
        self.take(usize::from(number.is_some()));
        let extension = if self.is_dash() { None } else { self.eat_any(&["&>>", "&>"]) };
        let here_string = (self.is_bash() && self.eat("<<<")).then_some("<<<");
        let signs = ["<<-", "<<", "<&", "<", ">>", ">&", ">|", ">"];
        let Some(sign) = extension.or(here_string).or_else(|| self.eat_any(&signs)) else { return Ok(false) };
        let descriptor = number.unwrap_or(u8::from(!sign.starts_with('<')));
        self.skip_blanks()?;
        let written = self.rest;
        let mut target = self.word()?;
        if target.is_empty() {
            return Err(if self.rest.is_empty() {
                SyntaxError::Unexpected("newline".into())
            } else {
                self.unexpected()
            });
        }
        let names_file = bare(&target).is_some_and(|text| text != "-" && text.parse::<u32>().is_err());
        let takes_both = sign.starts_with('&') || sign == ">&" && number.is_none() && names_file;
        let kind = match sign {
            "<<" | "<<-" => {
                let written = &written[..written.len() - self.rest.len()];
                let delimiter = written.replace(['\'', '"', '\\'], "");
                let body = Rc::new(OnceCell::new());
                redirects.push(Redirect { descriptor, kind: RedirectKind::Text, target: body.clone() });
                let is_quoted = delimiter != written;
                self.heredocs.push(Heredoc { body, delimiter, is_quoted, strips_tabs: sign == "<<-" });
                return Ok(true);
            }
            "<<<" => {
                push_literal(&mut target, "\n", true);
                RedirectKind::Text
            }
            "<" => RedirectKind::Read,
            ">>" | "&>>" => RedirectKind::Append,
            "<&" | ">&" if !takes_both => RedirectKind::Duplicate,
            _ => RedirectKind::Write,
        };
        redirects.push(redirect(descriptor, kind, target));
        redirects.extend(takes_both.then(error_to_output));
        Ok(true)
    }

    pub(super) fn read_heredocs(&mut self) -> Parsed<()> {
        for heredoc in std::mem::take(&mut self.heredocs) {
            let text = self.heredoc_text(&heredoc)?;
            let word = match (!heredoc.is_quoted).then(|| self.inner(&text).heredoc_word()) {
                Some(Ok(word)) => word,
                Some(Err(error)) if self.grammar != Grammar::Pasted => return Err(error),
                _ => vec![literal(&text, true)],
            };
            heredoc.body.get_or_init(|| word);
        }
        Ok(())
    }

    fn heredoc_text(&mut self, heredoc: &Heredoc) -> Parsed<String> {
        let mut text = String::new();
        while !self.rest.is_empty() {
            let line = self.take(self.rest.find('\n').map_or(self.rest.len(), |end| end + 1));
            let line = if heredoc.strips_tabs { line.trim_start_matches('\t') } else { line };
            // Blocks are often copied with their indentation.
            let closer = if self.grammar == Grammar::Pasted { line.trim() } else { line.trim_end_matches('\n') };
            if closer == heredoc.delimiter {
                return Ok(text);
            }
            text.push_str(line);
        }
        Err(SyntaxError::Incomplete(Missing::Line(heredoc.delimiter.clone())))
    }
}
