//! An awk program's syntax tree.

use crate::sh::regex::Regex;
use crate::value::Text;

#[derive(PartialEq)]
pub enum Expression {
    Number(f64),
    Text(Text),
    /// Alone, it is matched with the whole record.
    Regex(Regex),
    Place(Place),
    /// With the operator that comes before the `=`, if any.
    Assign(Place, &'static str, Box<Expression>),
    /// `x++` or `x--`, with the change.
    AfterUse(Place, f64),
    Not(Box<Expression>),
    /// Concatenation has an empty sign.
    Binary(&'static str, Box<Expression>, Box<Expression>),
    Choice(Box<[Expression; 3]>),
    In(Box<Expression>, Text),
    /// `(a, b)`: subscripts, or the arguments of `print`.
    Group(Vec<Expression>),
    Call(&'static str, Vec<Expression>),
}

#[derive(PartialEq)]
pub enum Place {
    Variable(Text),
    Element(Text, Box<Expression>),
    Field(Box<Expression>),
}

#[derive(PartialEq)]
pub enum Statement {
    Evaluate(Expression),
    /// For `printf`, the one item is a call of `sprintf`.
    Print {
        items: Vec<Expression>,
        ends_record: bool,
        file: Option<(&'static str, Expression)>,
    },
    Block(Vec<Statement>),
    If(Expression, Box<[Statement; 2]>),
    While {
        condition: Expression,
        body: Box<Statement>,
        step: Box<Statement>,
    },
    DoWhile(Box<Statement>, Expression),
    ForIn {
        variable: Text,
        array: Text,
        body: Box<Statement>,
    },
    Delete(Text, Option<Expression>),
    Exit(Option<Expression>),
    Jump(Jump),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Jump {
    Break,
    Continue,
    Next,
    Exit,
}

#[derive(PartialEq)]
pub struct Rule {
    pub pattern: Option<Expression>,
    /// The pattern that ends a range.
    pub until: Option<Expression>,
    pub action: Statement,
}

#[derive(Default, PartialEq)]
pub struct Script {
    pub begin: Vec<Statement>,
    pub rules: Vec<Rule>,
    pub end: Vec<Statement>,
}
