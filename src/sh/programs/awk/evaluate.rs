//! Running awk's statements and expressions.

use super::memory::{Memory, Slot};
use super::tree::*;
use super::value::Value;
use crate::sh::arithmetic::holds;
use crate::sh::machine::{Machine, Step, misused};
use crate::sh::regex::Regex;
use crate::sh::scope::Weighed;
use crate::sh::syntax::tree::RedirectKind;
use crate::value::Text;

/// The nodes that one unit of fuel pays for.
const NODES_PER_UNIT: usize = 8;

pub struct Evaluator<'a, 'm> {
    pub machine: &'a mut Machine<'m>,
    pub memory: &'a mut Memory,
    /// The files that `print >` has emptied, which it does only once.
    pub opened: &'a mut Vec<Text>,
    pub status: &'a mut i32,
    pub nodes: usize,
}

impl Evaluator<'_, '_> {
    pub fn run_all(&mut self, statements: &[Statement]) -> Step<Option<Jump>> {
        for statement in statements {
            if let Some(jump) = self.run(statement)? {
                return Ok(Some(jump));
            }
        }
        Ok(None)
    }

    pub fn run(&mut self, statement: &Statement) -> Step<Option<Jump>> {
        self.machine.spend(1);
        self.machine.check_work()?;
        match statement {
            Statement::Evaluate(expression) => _ = self.value(expression)?,
            Statement::Print { items, ends_record, file } => {
                let mut text = self.joined(items, "OFS")?;
                text.push_str(&if *ends_record { self.memory.variable("ORS").text() } else { Text::default() });
                self.print(&text, file.as_ref())?;
            }
            Statement::Block(statements) => return self.run_all(statements),
            Statement::If(condition, branches) => {
                let branch = usize::from(!self.is_true(condition)?);
                return self.run(&branches[branch]);
            }
            Statement::While { condition, body, step } => {
                let mut is_first = true;
                return self.repeat(body, &mut |this| {
                    if !std::mem::take(&mut is_first) {
                        this.run(step)?;
                    }
                    this.is_true(condition)
                });
            }
            Statement::DoWhile(body, condition) => {
                let mut is_first = true;
                return self.repeat(body, &mut |this| Ok(std::mem::take(&mut is_first) || this.is_true(condition)?));
            }
            Statement::ForIn { variable, array, body } => {
                let mut subscripts = self.memory.subscripts(self.machine, array).into_iter();
                return self.repeat(body, &mut |this| {
                    let Some(subscript) = subscripts.next() else { return Ok(false) };
                    this.memory
                        .set(this.machine, &Slot::Named(variable.clone()), Value::Input(subscript))
                        .map(|()| true)
                });
            }
            Statement::Delete(array, None) => self.memory.clear(self.machine, array),
            Statement::Delete(array, Some(subscript)) => {
                let subscript = self.text(subscript)?;
                self.memory.delete(array, &subscript);
            }
            Statement::Exit(status) => {
                if let Some(status) = status {
                    *self.status = (self.value(status)?.number() as i64 as u8).into();
                }
                return Ok(Some(Jump::Exit));
            }
            Statement::Jump(jump) => return Ok(Some(*jump)),
        }
        Ok(None)
    }

    fn repeat(&mut self, body: &Statement, goes_on: &mut dyn FnMut(&mut Self) -> Step<bool>) -> Step<Option<Jump>> {
        while goes_on(self)? {
            match self.run(body)? {
                None | Some(Jump::Continue) => {}
                Some(Jump::Break) => break,
                jump => return Ok(jump),
            }
        }
        Ok(None)
    }

    fn print(&mut self, text: &str, file: Option<&(&str, Expression)>) -> Step {
        self.machine.reserve(text.len())?;
        let Some((sign, name)) = file else {
            self.machine.print(text);
            return Ok(());
        };
        let name = self.text(name)?;
        let is_new = !self.opened.contains(&name);
        self.opened.extend(is_new.then(|| name.clone()));
        let kind = if is_new && *sign == ">" { RedirectKind::Write } else { RedirectKind::Append };
        self.machine.flush();
        let written = self.machine.open_for_writing(&name, kind).and_then(|it| self.machine.write_to(&it, text));
        written.map_err(|error| misused(format!("cannot write to \"{name}\": {error}")))
    }

    /// The items' texts, with the value of the variable `separator` between them.
    fn joined(&mut self, items: &[Expression], separator: &str) -> Step<String> {
        let mut text = String::new();
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                text.push_str(&self.memory.variable(separator).text());
            }
            text.push_str(&self.text(item)?);
            self.machine.reserve(text.len())?;
        }
        Ok(text)
    }

    pub fn is_true(&mut self, expression: &Expression) -> Step<bool> {
        Ok(self.value(expression)?.is_true())
    }

    pub fn text(&mut self, expression: &Expression) -> Step<Text> {
        Ok(self.value(expression)?.text())
    }

    pub fn regex(&mut self, expression: &Expression) -> Step<Regex> {
        if let Expression::Regex(regex) = expression {
            return Ok(regex.clone());
        }
        let pattern = self.text(expression)?;
        self.memory.regex(self.machine, &pattern)
    }

    pub fn slot(&mut self, place: &Place) -> Step<Slot> {
        match place {
            Place::Variable(name) => Ok(Slot::Named(name.clone())),
            Place::Field(index) => Slot::field(self.value(index)?.number()),
            Place::Element(array, subscript) => {
                let subscript = self.text(subscript)?;
                let slot = Slot::element(array, &subscript);
                // To name an element is to create it.
                if !self.memory.has(array, &subscript) {
                    self.memory.set(self.machine, &slot, Value::Unset)?;
                }
                Ok(slot)
            }
        }
    }

    pub fn value(&mut self, expression: &Expression) -> Step<Value> {
        let value = match expression {
            Expression::Number(number) => Value::Number(*number),
            Expression::Text(text) => Value::Text(text.clone()),
            Expression::Regex(regex) => regex.is_match(self.machine, &self.memory.get(&Slot::Field(0)).text())?.into(),
            Expression::Place(place) => self.slot(place).map(|slot| self.memory.get(&slot))?,
            Expression::Assign(place, sign, right) => {
                let right = self.value(right)?;
                let slot = self.slot(place)?;
                let value = if sign.is_empty() { right } else { calculate(&self.memory.get(&slot), sign, &right)? };
                self.memory.set(self.machine, &slot, value.clone())?;
                value
            }
            Expression::AfterUse(place, change) => {
                let slot = self.slot(place)?;
                let old = self.memory.get(&slot).number();
                self.memory.set(self.machine, &slot, Value::Number(old + change))?;
                Value::Number(old)
            }
            Expression::Not(inner) => (!self.is_true(inner)?).into(),
            Expression::Binary(sign, left, right) => self.binary(left, sign, right)?,
            Expression::Choice(parts) => {
                let chosen = if self.is_true(&parts[0])? { 1 } else { 2 };
                self.value(&parts[chosen])?
            }
            Expression::In(subscript, array) => self.text(subscript).map(|it| self.memory.has(array, &it))?.into(),
            Expression::Group(items) if items.len() == 1 => self.value(&items[0])?,
            Expression::Group(items) => self.joined(items, "SUBSEP")?.into(),
            Expression::Call(name, arguments) => self.call(name, arguments)?,
        };
        self.nodes += 1;
        self.machine.spend(usize::from(self.nodes.is_multiple_of(NODES_PER_UNIT)));
        self.machine.spend_on(value.bytes());
        self.machine.check_work().map(|()| value)
    }

    fn binary(&mut self, left: &Expression, sign: &str, right: &Expression) -> Step<Value> {
        let left = self.value(left)?;
        Ok(match sign {
            "&&" => (left.is_true() && self.is_true(right)?).into(),
            "||" => (left.is_true() || self.is_true(right)?).into(),
            "~" | "!~" => (self.regex(right)?.is_match(self.machine, &left.text())? == (sign == "~")).into(),
            "" => {
                let right = self.text(right)?;
                self.machine.reserve(left.bytes() + right.len())?;
                [&*left.text(), &right].concat().into()
            }
            "<" | "<=" | "==" | "!=" | ">=" | ">" => holds(sign, left.compare(&self.value(right)?)).into(),
            _ => calculate(&left, sign, &self.value(right)?)?,
        })
    }
}

fn calculate(left: &Value, sign: &str, right: &Value) -> Step<Value> {
    let (left, right) = (left.number(), right.number());
    Ok(Value::Number(match sign {
        "/" | "%" if right == 0.0 => return Err(misused("division by zero")),
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        "%" => left % right,
        _ => left.powf(right),
    }))
}
