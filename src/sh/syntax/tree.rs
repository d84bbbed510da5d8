//! The syntax tree.

use crate::value::Text;
use std::cell::OnceCell;
use std::rc::Rc;

pub type Node = Rc<Command>;

#[derive(PartialEq)]
pub enum Command {
    Simple(Simple),
    List(Vec<(Condition, Node)>),
    Not(Node),
    Pipeline(Vec<Node>),
    Background(Node),
    Subshell(Node),
    Redirected(Node, Vec<Redirect>),
    /// Each condition with its body. An `else` has an empty list for a condition.
    If(Vec<(Node, Node)>),
    /// `until` has a negated condition. `step` is the third part of `for ((…))`.
    While {
        condition: Node,
        body: Node,
        step: Option<Node>,
    },
    For {
        name: Text,
        words: Vec<Word>,
        body: Node,
    },
    Case {
        subject: Word,
        arms: Vec<(Vec<Word>, Node)>,
    },
    Function {
        name: Text,
        body: Node,
        source: Text,
    },
    Arithmetic(Word),
    /// `[[ … ]]`, around lists and negations of comparisons.
    Conditional(Node),
    /// One, two or three words inside `[[ … ]]`.
    Comparison(Vec<Word>),
}

#[derive(Default, PartialEq)]
pub struct Simple {
    pub assignments: Vec<Assignment>,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    pub line: usize,
}

#[derive(PartialEq)]
pub struct Assignment {
    pub name: Text,
    pub value: Word,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Condition {
    Always,
    IfSuccess,
    IfFailure,
}

#[derive(PartialEq)]
pub struct Redirect {
    pub descriptor: u8,
    pub kind: RedirectKind,
    /// A heredoc's is set when the parser reaches the next line.
    pub target: Rc<OnceCell<Word>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RedirectKind {
    Read,
    Write,
    Append,
    Duplicate,
    /// The target is the text itself.
    Text,
}

pub type Word = Vec<Part>;

#[derive(Clone, PartialEq)]
pub struct Part {
    pub content: Content,
    pub is_quoted: bool,
}

#[derive(Clone, PartialEq)]
pub enum Content {
    Literal(String),
    Parameter(Text, Operation),
    Substitution(Node),
    Arithmetic(Word),
}

#[derive(Clone, PartialEq)]
pub enum Operation {
    Value,
    Length,
    /// `${!name}`.
    Indirect,
    /// `${x-y}` and its kin with `=`, `?` and `+`. After a colon, an empty value counts as unset.
    Default {
        sign: char,
        has_colon: bool,
        word: Word,
    },
    /// The sign is `#`, `##`, `%` or `%%`.
    Trim(&'static str, Word),
    /// The sign is `/`, `//`, `/#` or `/%`.
    Replace(&'static str, Word, Word),
    Slice(Word, Option<Word>),
    /// The sign is `^`, `^^`, `,` or `,,`.
    Case(&'static str),
    /// What stood between the braces, which is an error only once it is expanded.
    Bad,
}

pub fn literal(text: &str, is_quoted: bool) -> Part {
    Part { content: Content::Literal(text.into()), is_quoted }
}

pub fn push_literal(word: &mut Word, text: &str, is_quoted: bool) {
    match word.last_mut() {
        Some(Part { content: Content::Literal(last), is_quoted: was }) if *was == is_quoted => last.push_str(text),
        _ => word.push(literal(text, is_quoted)),
    }
}

impl Part {
    /// Its text, if it is neither quoted nor expanded.
    pub fn bare(&self) -> Option<&str> {
        match &self.content {
            Content::Literal(text) if !self.is_quoted => Some(text),
            _ => None,
        }
    }
}

/// A word's text, if none of it is quoted or expanded.
pub fn bare(word: &[Part]) -> Option<&str> {
    if let [only] = word { only.bare() } else { None }
}

/// The length of the variable's name that `text` starts with.
pub fn name_length(text: &str) -> usize {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty() && name_length(text) == text.len()
}

impl Assignment {
    /// Reads `name=value`, or `name+=value` as `name=$name"value"`.
    pub fn of(word: &[Part]) -> Option<Assignment> {
        let start = word.first()?.bare()?;
        let (name, rest) = start.split_at(name_length(start));
        let after = rest.strip_prefix("+=").or(rest.strip_prefix('=')).filter(|_| !name.is_empty())?;
        let mut value = Word::new();
        if rest.starts_with('+') {
            let or_nothing = Operation::Default { sign: '-', has_colon: false, word: Word::new() };
            value.push(Part { content: Content::Parameter(name.into(), or_nothing), is_quoted: true });
        }
        value.push(literal(after, false));
        value.extend_from_slice(&word[1..]);
        Some(Assignment { name: name.into(), value })
    }
}
