//! The commands that start with a keyword or a bracket, and function definitions.

use super::commands::list_of;
use super::tree::*;
use super::{Parsed, Parser};
use std::rc::Rc;

impl Parser<'_> {
    pub(super) fn compound(&mut self) -> Parsed<Option<Node>> {
        if let Some(expression) = self.arithmetic_length().filter(|_| self.is_bash()) {
            let text = self.take_arithmetic(expression);
            return self.arithmetic_command(text).map(Some);
        }
        let source = self.rest;
        let command = if self.eat("(") {
            let body = self.body()?;
            self.expect(")")?;
            Command::Subshell(body)
        } else if self.eat_keyword("{") {
            return self.body_before("}").map(Some);
        } else if self.eat_keyword("if") {
            self.if_clause()?
        } else if self.eat_keyword("while") {
            Command::While { condition: self.body()?, body: self.loop_body()?, step: None }
        } else if self.eat_keyword("until") {
            Command::While { condition: Rc::new(Command::Not(self.body()?)), body: self.loop_body()?, step: None }
        } else if self.eat_keyword("for") {
            self.for_clause()?
        } else if self.eat_keyword("case") {
            self.case_clause()?
        } else if !self.is_dash() && self.eat_keyword("[[") {
            let test = self.alternatives()?;
            self.expect_keyword("]]")?;
            Command::Conditional(test)
        } else if let Some(name) = self.function_heading()? {
            self.skip_lines()?;
            let body = self.nested(Self::command)?;
            Command::Function { name: name.into(), body, source: source[..source.len() - self.rest.len()].into() }
        } else {
            return Ok(None);
        };
        Ok(Some(Rc::new(command)))
    }

    fn body_before(&mut self, keyword: &str) -> Parsed<Node> {
        let body = self.body()?;
        self.expect_keyword(keyword)?;
        Ok(body)
    }

    fn loop_body(&mut self) -> Parsed<Node> {
        self.expect_keyword("do")?;
        self.body_before("done")
    }

    fn required_word(&mut self) -> Parsed<Word> {
        self.skip_blanks()?;
        Some(self.word()?).filter(|word| !word.is_empty()).ok_or_else(|| self.unexpected())
    }

    fn if_clause(&mut self) -> Parsed<Command> {
        let mut branches = vec![(self.body_before("then")?, self.body()?)];
        while self.eat_keyword("elif") {
            branches.push((self.body_before("then")?, self.body()?));
        }
        if self.eat_keyword("else") {
            branches.push((list_of(Vec::new()), self.body()?));
        }
        self.expect_keyword("fi")?;
        Ok(Command::If(branches))
    }

    fn for_clause(&mut self) -> Parsed<Command> {
        self.skip_blanks()?;
        if let Some(length) = self.arithmetic_length().filter(|_| self.is_bash()) {
            return self.counting_loop(length);
        }
        let name = self.peek();
        if !is_name(name) {
            return Err(self.unexpected());
        }
        self.take(name.len());
        self.skip_lines()?;
        let mut words = Vec::new();
        if self.eat_keyword("in") {
            self.skip_blanks()?;
            while !self.peek().is_empty() {
                words.push(self.word()?);
                self.skip_blanks()?;
            }
        } else {
            words.push(vec![Part { content: Content::Parameter("@".into(), Operation::Value), is_quoted: true }]);
        }
        self.eat(";");
        Ok(Command::For { name: name.into(), words, body: self.loop_body()? })
    }

    /// `for ((start; condition; step))`.
    fn counting_loop(&mut self, length: usize) -> Parsed<Command> {
        let [start, condition, step] = self.take_arithmetic(length).split(';').collect::<Vec<_>>()[..] else {
            return Err(super::SyntaxError::Unexpected("((".into()));
        };
        self.skip_blanks()?;
        self.eat(";");
        // The value of the start or the step is not a failure, even under `set -e`.
        let for_effect = |text: &str| if text.trim().is_empty() { "1".into() } else { format!("{text},1") };
        let repetition = Command::While {
            condition: self.arithmetic_command(if condition.trim().is_empty() { "1" } else { condition })?,
            step: Some(self.arithmetic_command(&for_effect(step))?),
            body: self.loop_body()?,
        };
        let start = self.arithmetic_command(&for_effect(start))?;
        Ok(Command::List(vec![(Condition::Always, start), (Condition::Always, Rc::new(repetition))]))
    }

    fn arithmetic_command(&self, text: &str) -> Parsed<Node> {
        Ok(Rc::new(Command::Arithmetic(self.inner(text).arithmetic_word()?)))
    }

    fn case_clause(&mut self) -> Parsed<Command> {
        let subject = self.required_word()?;
        self.expect_keyword("in")?;
        let mut arms = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat_keyword("esac") {
                return Ok(Command::Case { subject, arms });
            }
            self.eat("(");
            let mut patterns = vec![self.required_word()?];
            self.skip_blanks()?;
            while self.eat("|") {
                patterns.push(self.required_word()?);
                self.skip_blanks()?;
            }
            self.expect(")")?;
            arms.push((patterns, self.list()?));
            if !self.eat(";;") && self.peek() != "esac" {
                return Err(self.unexpected());
            }
        }
    }

    /// Reads `name()` or `function name`, if it comes next.
    fn function_heading(&mut self) -> Parsed<Option<String>> {
        let has_keyword = !self.is_dash() && self.eat_keyword("function");
        self.skip_blanks()?;
        let name = self.peek();
        let has_brackets = self.rest[name.len()..].trim_start_matches([' ', '\t']).starts_with('(');
        let is_valid = !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_-.:".contains(it));
        if !is_valid || !has_keyword && !has_brackets {
            return if has_keyword { Err(self.unexpected()) } else { Ok(None) };
        }
        self.take(name.len());
        if has_brackets {
            self.expect("(")?;
            self.expect(")")?;
        }
        Ok(Some(name.into()))
    }

    /// Inside `[[`, `&&` binds more tightly than `||`.
    fn alternatives(&mut self) -> Parsed<Node> {
        let mut alternatives = Vec::new();
        loop {
            let mut all = vec![(Condition::Always, self.nested(Self::comparison)?)];
            while self.eat("&&") {
                all.push((Condition::IfSuccess, self.nested(Self::comparison)?));
            }
            let condition = if alternatives.is_empty() { Condition::Always } else { Condition::IfFailure };
            alternatives.push((condition, list_of(all)));
            if !self.eat("||") {
                return Ok(list_of(alternatives));
            }
        }
    }

    fn comparison(&mut self) -> Parsed<Node> {
        self.skip_lines()?;
        if self.eat_keyword("!") {
            return Ok(Rc::new(Command::Not(self.nested(Self::comparison)?)));
        }
        if self.eat("(") {
            let inside = self.alternatives()?;
            self.expect(")")?;
            self.skip_blanks()?;
            return Ok(inside);
        }
        let mut words: Vec<Word> = Vec::new();
        while words.len() < 3 && self.peek() != "]]" {
            let word = match self.eat_any(&["<", ">"]) {
                Some(sign) => vec![literal(sign, false)],
                None if words.len() == 2 && bare(&words[1]) == Some("=~") => self.regex_word()?,
                None => self.word()?,
            };
            if word.is_empty() {
                break;
            }
            words.push(word);
            self.skip_blanks()?;
        }
        if words.is_empty() { Err(self.unexpected()) } else { Ok(Rc::new(Command::Comparison(words))) }
    }
}
