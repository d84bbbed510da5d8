//! The syntax of Go's `text/template`.

use super::functions;
use crate::value::{Value, json};

const MOST_NESTING: usize = 50;

pub enum Node {
    Text(String),
    Action(Pipeline),
    /// `if`, `with` or `range`, with its body and what follows `else`.
    Block(Keyword, Pipeline, Vec<Node>, Vec<Node>),
    Template(String, Pipeline),
    Break,
    Continue,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    If,
    With,
    Range,
}

#[derive(Default)]
pub struct Pipeline {
    /// The variables before `:=` or `=`.
    pub variables: Vec<String>,
    pub declares: bool,
    /// Each is a function with its arguments, or one operand.
    pub commands: Vec<Vec<Operand>>,
}

pub struct Operand {
    pub term: Term,
    /// The chain of `.field` after it.
    pub fields: Vec<String>,
    /// Where it is in the template.
    pub start: usize,
    pub end: usize,
}

pub enum Term {
    Dot,
    Variable(String),
    Literal(Value),
    Function(String),
    Group(Pipeline),
}

pub struct Parser<'a> {
    source: &'a str,
    rest: &'a str,
    variables: Vec<String>,
    depth: usize,
    /// What `define` has named.
    pub definitions: Vec<(String, Vec<Node>)>,
}

type Parsed<T> = Result<T, String>;

impl<'a> Parser<'a> {
    pub fn new(source: &'a str) -> Parser<'a> {
        Parser { source, rest: source, variables: vec!["$".into()], depth: 0, definitions: Vec::new() }
    }

    pub fn position(&self) -> usize {
        self.source.len() - self.rest.len()
    }

    pub fn whole(&mut self) -> Parsed<Vec<Node>> {
        match self.nodes()? {
            (nodes, "") => Ok(nodes),
            (_, closer) => Err(format!("unexpected {{{{{closer}}}}}")),
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, is_inside: fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|it| !is_inside(it)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|letter| letter.is_alphanumeric() || letter == '_')
    }

    fn unexpected<T>(&self, place: &str) -> Parsed<T> {
        Err(match self.rest.chars().next() {
            _ if !self.rest.contains("}}") => "unclosed action".into(),
            letter => format!("unexpected \"{}\" in {place}", letter.unwrap_or(' ')),
        })
    }

    fn close(&mut self) -> Parsed<()> {
        if self.eat("-}}") {
            self.rest = self.rest.trim_start();
        } else if !self.eat("}}") {
            return self.unexpected("operand");
        }
        Ok(())
    }

    fn nested<T>(&mut self, parse: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.depth += 1;
        if self.depth > MOST_NESTING {
            return Err(format!("it nests more than {MOST_NESTING} deep"));
        }
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Reads up to `end`, `else` or the end of the text, and says which it was.
    fn nodes(&mut self) -> Parsed<(Vec<Node>, &'a str)> {
        let mut nodes = Vec::new();
        while let Some((text, rest)) = self.rest.split_once("{{") {
            let trimmed = rest.strip_prefix('-').filter(|rest| rest.starts_with(char::is_whitespace));
            nodes.push(Node::Text(if trimmed.is_some() { text.trim_end() } else { text }.into()));
            self.rest = trimmed.unwrap_or(rest);
            if self.eat("/*") {
                self.rest = self.rest.split_once("*/").ok_or("unclosed comment")?.1;
                self.close()?;
                continue;
            }
            let action = self.rest;
            let node = match self.word() {
                closer @ ("end" | "else") => return Ok((nodes, closer)),
                "if" | "with" | "range" => {
                    self.rest = action;
                    self.nested(Self::block)?
                }
                "define" => {
                    let name = self.name()?;
                    self.close()?;
                    let body = self.nested(Self::last_branch)?;
                    self.definitions.push((name, body));
                    Node::Text(String::new())
                }
                "template" => Node::Template(self.name()?, self.pipeline()?),
                "break" => Node::Break,
                "continue" => Node::Continue,
                _ => {
                    self.rest = action;
                    Node::Action(self.value("command")?)
                }
            };
            self.close()?;
            nodes.push(node);
        }
        nodes.push(Node::Text(std::mem::take(&mut self.rest).into()));
        Ok((nodes, ""))
    }

    fn last_branch(&mut self) -> Parsed<Vec<Node>> {
        match self.nodes()? {
            (nodes, "end") => Ok(nodes),
            (_, "") => Err("unexpected EOF".into()),
            _ => Err("expected end; found {{else}}".into()),
        }
    }

    /// From its keyword to its `end`.
    fn block(&mut self) -> Parsed<Node> {
        let (word, known) = (self.word(), self.variables.len());
        let pipeline = self.value(word)?;
        self.close()?;
        let (body, closer) = self.nodes()?;
        let otherwise = match closer {
            "" => return Err("unexpected EOF".into()),
            "end" => Vec::new(),
            _ if self.close().is_ok() => self.last_branch()?,
            _ if self.rest.starts_with(word) => vec![self.nested(Self::block)?],
            _ => return self.unexpected("else"),
        };
        self.variables.truncate(known);
        let keyword = match word {
            "if" => Keyword::If,
            "with" => Keyword::With,
            _ => Keyword::Range,
        };
        Ok(Node::Block(keyword, pipeline, body, otherwise))
    }

    fn name(&mut self) -> Parsed<String> {
        match self.operand()? {
            Some(Operand { term: Term::Literal(Value::Str(name)), .. }) => Ok(name.to_string()),
            _ => self.unexpected("template clause"),
        }
    }

    /// A pipeline that may not be empty.
    fn value(&mut self, place: &str) -> Parsed<Pipeline> {
        let pipeline = self.pipeline()?;
        match pipeline.commands.is_empty() {
            true if self.rest.starts_with("}}") => Err(format!("missing value for {place}")),
            true => self.unexpected(place),
            false => Ok(pipeline),
        }
    }

    fn pipeline(&mut self) -> Parsed<Pipeline> {
        let (start, mut pipeline) = (self.rest, Pipeline::default());
        while self.eat("$") {
            pipeline.variables.push(format!("${}", self.word()));
            self.eat(",");
        }
        pipeline.declares = self.eat(":=");
        if pipeline.declares {
            self.variables.extend(pipeline.variables.clone());
        } else if pipeline.variables.is_empty() || !self.eat("=") {
            (self.rest, pipeline.variables) = (start, Vec::new());
        }
        loop {
            let mut command = Vec::new();
            while let Some(operand) = self.operand()? {
                command.push(operand);
            }
            pipeline.commands.extend(Some(command).filter(|command| !command.is_empty()));
            if !self.eat("|") {
                return Ok(pipeline);
            }
        }
    }

    fn operand(&mut self) -> Parsed<Option<Operand>> {
        self.rest = self.rest.trim_start();
        let start = self.position();
        let Some(term) = self.term()? else { return Ok(None) };
        let mut fields = Vec::new();
        while let Some(rest) = self.rest.strip_prefix('.') {
            self.rest = rest;
            fields.extend(Some(self.word().to_string()).filter(|field| !field.is_empty()));
        }
        match self.rest.chars().next().filter(|next| !next.is_whitespace() && !"|)}".contains(*next)) {
            Some(stray) => Err(format!("bad character U+{:04X} '{stray}'", stray as u32)),
            None => Ok(Some(Operand { term, fields, start, end: self.position() })),
        }
    }

    fn term(&mut self) -> Parsed<Option<Term>> {
        let term = if self.rest.starts_with('.') {
            Term::Dot
        } else if self.eat("(") {
            let group = self.nested(|parser| parser.value("parenthesized pipeline"))?;
            self.eat(")").then_some(Term::Group(group)).ok_or("unclosed left paren")?
        } else if self.eat("$") {
            let name = format!("${}", self.word());
            if !self.variables.contains(&name) {
                return Err(format!("undefined variable \"{name}\""));
            }
            Term::Variable(name)
        } else if self.eat("`") {
            let (text, rest) = self.rest.split_once('`').ok_or("unterminated raw quoted string")?;
            self.rest = rest;
            Term::Literal(text.into())
        } else if self.rest.starts_with('"') {
            let mut ends = self.rest.match_indices('"').skip(1).map(|(at, _)| self.rest.split_at(at + 1));
            let is_whole = |text: &str| (text.len() - text[..text.len() - 1].trim_end_matches('\\').len()) % 2 == 1;
            let (text, rest) = ends.find(|(text, _)| is_whole(text)).ok_or("unterminated quoted string")?;
            self.rest = rest;
            Term::Literal(json::parse(&text.replace('\t', "\\t")).map_err(|_| "invalid syntax")?)
        } else if self.rest.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit()) {
            let digits = self.take_while(|letter| letter.is_ascii_alphanumeric() || "-.".contains(letter));
            Term::Literal(json::parse(digits).map_err(|_| format!("bad number syntax: \"{digits}\""))?)
        } else {
            match self.word() {
                "" => return Ok(None),
                "nil" => Term::Literal(Value::Null),
                word @ ("true" | "false") => Term::Literal((word == "true").into()),
                name => Term::Function(functions::check_name(name).map(|()| name.into())?),
            }
        };
        Ok(Some(term))
    }
}
