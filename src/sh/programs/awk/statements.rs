//! Reading an awk program's rules and statements.

use super::tree::*;
use crate::sh::machine::{Machine, Step, Stop, misused, not_simulated};
use crate::sh::syntax::tree::name_length;
use crate::value::Text;

/// Of statements and operators together. It bounds every recursion over the tree.
const MAX_DEPTH: usize = 80;
const LONGEST_SCRIPT: usize = 100_000;
const KEYWORDS: [&str; 15] = [
    "BEGIN", "END", "break", "continue", "delete", "do", "else", "exit", "for", "if", "in", "next", "print", "printf",
    "while",
];
const LACKING: [&str; 4] = ["function", "getline", "nextfile", "return"];

pub struct Reader<'a, 'm> {
    pub machine: &'a mut Machine<'m>,
    pub rest: &'a str,
    pub depth: usize,
    /// Among the items of `print`, a `>` names a file.
    pub is_printing: bool,
}

pub fn parse(machine: &mut Machine, text: &str) -> Step<Script> {
    if text.len() > LONGEST_SCRIPT {
        return Err(misused(format!("a program holds at most {LONGEST_SCRIPT} bytes here")));
    }
    machine.spend(text.len() / 4);
    let mut reader = Reader { machine, rest: text, depth: 0, is_printing: false };
    let mut script = Script::default();
    loop {
        reader.skip_separators();
        if reader.rest.is_empty() {
            return Ok(script);
        } else if reader.eat_keyword("BEGIN") {
            script.begin.push(reader.block()?);
        } else if reader.eat_keyword("END") {
            script.end.push(reader.block()?);
        } else {
            script.rules.push(reader.rule()?);
        }
    }
}

fn nothing() -> Statement {
    Statement::Block(Vec::new())
}

pub fn whole_record() -> Expression {
    Expression::Place(Place::Field(Box::new(Expression::Number(0.0))))
}

impl<'a> Reader<'a, '_> {
    /// What comes after blanks and comments.
    pub fn peek(&mut self) -> &'a str {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        while let Some(rest) = self.rest.strip_prefix("\\\n") {
            self.rest = rest.trim_start_matches([' ', '\t']);
        }
        if self.rest.starts_with('#') {
            self.rest = self.rest.trim_start_matches(|letter| letter != '\n');
        }
        self.rest
    }

    pub fn eat(&mut self, sign: &str) -> bool {
        self.peek().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    pub fn word(&mut self) -> &'a str {
        &self.peek()[..name_length(self.rest)]
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.word() == keyword && self.eat(keyword)
    }

    pub fn is_at_keyword(&mut self) -> bool {
        KEYWORDS.contains(&self.word())
    }

    pub fn name(&mut self) -> Step<Text> {
        let name = self.word();
        if LACKING.contains(&name) {
            return Err(not_simulated(name));
        }
        if self.is_at_keyword() || name.is_empty() || !self.eat(name) {
            Err(self.unexpected())
        } else {
            Ok(name.into())
        }
    }

    pub fn expect(&mut self, sign: &str) -> Step {
        if self.eat(sign) { Ok(()) } else { Err(self.unexpected()) }
    }

    pub fn unexpected(&mut self) -> Stop {
        let near: String = self.peek().chars().take_while(|letter| !letter.is_whitespace()).take(20).collect();
        misused(format!("syntax error at or near {}", if near.is_empty() { "end of line" } else { &near }))
    }

    pub fn skip_lines(&mut self) {
        while self.eat("\n") {}
    }

    fn skip_separators(&mut self) {
        while self.eat("\n") || self.eat(";") {}
    }

    pub fn descend(&mut self) -> Step {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            Err(misused(format!("the program nests more than {MAX_DEPTH} deep")))
        } else {
            Ok(())
        }
    }

    fn rule(&mut self) -> Step<Rule> {
        let pattern = if self.peek().starts_with('{') { None } else { Some(self.expression()?) };
        let until = if self.eat(",") { Some(self.expression()?) } else { None };
        let print = Statement::Print { items: vec![whole_record()], ends_record: true, file: None };
        Ok(Rule { pattern, until, action: if self.peek().starts_with('{') { self.block()? } else { print } })
    }

    fn block(&mut self) -> Step<Statement> {
        self.expect("{")?;
        let mut statements = Vec::new();
        loop {
            self.skip_separators();
            if self.eat("}") {
                return Ok(Statement::Block(statements));
            }
            statements.push(self.statement()?);
        }
    }

    fn statement(&mut self) -> Step<Statement> {
        self.skip_lines();
        self.descend()?;
        let statement = if self.peek().starts_with('{') {
            self.block()?
        } else if self.eat_keyword("if") {
            self.if_statement()?
        } else if self.eat_keyword("while") {
            Statement::While {
                condition: self.condition()?,
                body: Box::new(self.statement()?),
                step: Box::new(nothing()),
            }
        } else if self.eat_keyword("do") {
            let body = Box::new(self.statement()?);
            self.skip_separators();
            self.expect("while")?;
            Statement::DoWhile(body, self.condition()?)
        } else if self.eat_keyword("for") {
            self.for_statement()?
        } else {
            let simple = self.simple_statement()?;
            if self.is_at_end() { simple } else { return Err(self.unexpected()) }
        };
        self.depth -= 1;
        Ok(statement)
    }

    fn is_at_end(&mut self) -> bool {
        self.peek().starts_with([';', '\n', '}'])
    }

    fn condition(&mut self) -> Step<Expression> {
        self.expect("(")?;
        let condition = self.expression()?;
        self.expect(")").map(|()| condition)
    }

    fn if_statement(&mut self) -> Step<Statement> {
        let condition = self.condition()?;
        let then = self.statement()?;
        self.skip_separators();
        let otherwise = if self.eat_keyword("else") { self.statement()? } else { nothing() };
        Ok(Statement::If(condition, Box::new([then, otherwise])))
    }

    fn for_statement(&mut self) -> Step<Statement> {
        self.expect("(")?;
        let start = self.simple_statement()?;
        if let Statement::Evaluate(Expression::In(key, array)) = &start
            && let Expression::Place(Place::Variable(variable)) = &**key
            && self.eat(")")
        {
            return Ok(Statement::ForIn {
                variable: variable.clone(),
                array: array.clone(),
                body: Box::new(self.statement()?),
            });
        }
        self.expect(";")?;
        let condition = if self.is_at_end() { Expression::Number(1.0) } else { self.expression()? };
        self.expect(";")?;
        let step = Box::new(if self.peek().starts_with(')') { nothing() } else { self.simple_statement()? });
        self.expect(")")?;
        Ok(Statement::Block(vec![start, Statement::While { condition, body: Box::new(self.statement()?), step }]))
    }

    fn simple_statement(&mut self) -> Step<Statement> {
        let jumps = [("break", Jump::Break), ("continue", Jump::Continue), ("next", Jump::Next)];
        Ok(if let Some((_, jump)) = jumps.into_iter().find(|(keyword, _)| self.eat_keyword(keyword)) {
            Statement::Jump(jump)
        } else if let Some(keyword) = ["print", "printf"].into_iter().find(|keyword| self.eat_keyword(keyword)) {
            self.print_statement(keyword)?
        } else if self.eat_keyword("exit") {
            Statement::Exit(if self.is_at_end() { None } else { Some(self.expression()?) })
        } else if self.eat_keyword("delete") {
            Statement::Delete(self.name()?, self.subscript()?)
        } else if self.peek().starts_with(';') {
            nothing()
        } else {
            Statement::Evaluate(self.expression()?)
        })
    }

    fn print_statement(&mut self, keyword: &str) -> Step<Statement> {
        self.is_printing = true;
        let mut items =
            if self.is_at_end() || self.peek().starts_with('>') { vec![whole_record()] } else { self.list()? };
        if let [Expression::Group(inside)] = &mut items[..] {
            items = std::mem::take(inside);
        }
        if self.eat("|") {
            return Err(not_simulated("a pipe from print"));
        }
        let sign = [">>", ">"].into_iter().find(|sign| self.eat(sign));
        let file = sign.map(|sign| Ok((sign, self.expression()?))).transpose()?;
        self.is_printing = false;
        let ends_record = keyword == "print";
        Ok(Statement::Print {
            items: if ends_record { items } else { vec![Expression::Call("sprintf", items)] },
            ends_record,
            file,
        })
    }
}
