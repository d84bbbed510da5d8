//! `-o go-template`.

mod functions;
mod parse;

use crate::schema::strategic::go_map;
use crate::value::fuel::Fuel;
use crate::value::{NULL, Value};
use parse::{Keyword, Node, Operand, Parser, Pipeline, Term};

/// How deep blocks and named templates may call each other.
const MOST_DEPTH: usize = 100;

pub(in crate::kubectl) struct GoTemplate {
    pub source: String,
    nodes: Vec<Node>,
    definitions: Vec<(String, Vec<Node>)>,
}

fn line_and_column(source: &str, position: usize) -> (usize, usize) {
    let before = &source[..position];
    (1 + before.matches('\n').count(), before.rsplit('\n').next().map_or(0, str::len))
}

impl GoTemplate {
    pub fn parse(source: &str) -> Result<GoTemplate, String> {
        let mut parser = Parser::new(source);
        match parser.whole() {
            Ok(nodes) => Ok(GoTemplate { source: source.into(), nodes, definitions: parser.definitions }),
            Err(why) => Err(format!("template: output:{}: {why}", line_and_column(source, parser.position()).0)),
        }
    }

    pub fn render(&self, root: &Value) -> Result<String, String> {
        let (fuel, variables) = (Fuel::for_query_of(root), vec![("$", root.clone())]);
        let mut execution = Execution { template: self, fuel, variables, depth: 0, out: String::new() };
        execution.nodes(&self.nodes, root).map(|_| execution.out)
    }
}

/// How a list of nodes ended.
#[derive(PartialEq)]
enum Exit {
    End,
    Break,
    Continue,
}

struct Execution<'a> {
    template: &'a GoTemplate,
    fuel: Fuel<'a>,
    /// The innermost comes last.
    variables: Vec<(&'a str, Value)>,
    depth: usize,
    out: String,
}

impl<'a> Execution<'a> {
    fn nodes(&mut self, nodes: &'a [Node], dot: &Value) -> Result<Exit, String> {
        if self.depth == MOST_DEPTH {
            return Err(format!("template: exceeded maximum template depth ({MOST_DEPTH})"));
        }
        let (known, mut exit) = (self.variables.len(), Exit::End);
        self.depth += 1;
        for node in nodes {
            exit = self.node(node, dot)?;
            if exit != Exit::End {
                break;
            }
        }
        self.depth -= 1;
        self.variables.truncate(known);
        Ok(exit)
    }

    fn node(&mut self, node: &'a Node, dot: &Value) -> Result<Exit, String> {
        match node {
            Node::Text(text) => self.write(text)?,
            Node::Action(pipeline) => match self.pipeline(pipeline, dot)? {
                value if !pipeline.variables.is_empty() => self.bind(pipeline, &[value]),
                Value::Null => self.write("<no value>")?,
                value => self.write(&go_map(&value))?,
            },
            Node::Block(keyword, pipeline, body, otherwise) => {
                let (known, value) = (self.variables.len(), self.pipeline(pipeline, dot)?);
                self.bind(pipeline, &[Value::Null, value.clone()]);
                let exit = match keyword {
                    _ if value.is_zero() => self.nodes(otherwise, dot),
                    Keyword::If => self.nodes(body, dot),
                    Keyword::With => self.nodes(body, &value),
                    Keyword::Range => self.range(pipeline, body, &value),
                };
                self.variables.truncate(known);
                return exit;
            }
            Node::Template(name, pipeline) => {
                let definition = self.template.definitions.iter().find(|(each, _)| each == name);
                let (_, body) = definition.ok_or_else(|| format!("template: template \"{name}\" not defined"))?;
                let value = self.pipeline(pipeline, dot)?;
                self.variables.push(("$", value.clone()));
                self.nodes(body, &value)?;
                self.variables.pop();
            }
            Node::Break => return Ok(Exit::Break),
            Node::Continue => return Ok(Exit::Continue),
        }
        Ok(Exit::End)
    }

    fn range(&mut self, pipeline: &'a Pipeline, body: &'a [Node], all: &Value) -> Result<Exit, String> {
        if !all.is_list() && !all.is_map() {
            return Err(self.blame(&pipeline.commands[0], &format!("range can't iterate over {all}")));
        }
        let known = self.variables.len();
        for (at, item) in all.children().enumerate() {
            self.variables.truncate(known);
            self.bind(pipeline, &[all.entries().get(at).map_or(at.into(), |(key, _)| key.into()), item.clone()]);
            if self.nodes(body, item)? == Exit::Break {
                break;
            }
        }
        Ok(Exit::End)
    }

    fn write(&mut self, text: &str) -> Result<(), String> {
        self.fuel.spend(1 + text.len() / 8).map(|()| self.out.push_str(text))
    }

    /// Gives the last variable the last value, and so on.
    fn bind(&mut self, pipeline: &'a Pipeline, values: &[Value]) {
        for (name, value) in pipeline.variables.iter().rev().zip(values.iter().rev()) {
            match self.variables.iter_mut().rfind(|(each, _)| each == name) {
                Some((_, held)) if !pipeline.declares => *held = value.clone(),
                _ => self.variables.push((name, value.clone())),
            }
        }
    }

    fn pipeline(&self, pipeline: &Pipeline, dot: &Value) -> Result<Value, String> {
        let mut piped = None;
        for command in &pipeline.commands {
            piped = Some(self.command(command, piped, dot)?);
        }
        Ok(piped.unwrap_or_default())
    }

    fn command(&self, command: &[Operand], piped: Option<Value>, dot: &Value) -> Result<Value, String> {
        self.fuel.spend(1 + self.variables.len() / 16)?;
        let (first, mut arguments) = (&command[0], Vec::new());
        let value = match &first.term {
            Term::Function(name) => {
                for at in 1..command.len() {
                    let argument = self.command(&command[at..=at], None, dot)?;
                    if *name == if argument.is_zero() { "and" } else { "or" } {
                        return Ok(argument);
                    }
                    arguments.push(argument);
                }
                arguments.extend(piped);
                if name.starts_with("print") {
                    arguments.iter().try_for_each(|argument| self.fuel.spend_on(argument))?;
                }
                // A number that does not come from the object is a plain int.
                let is_own = |at: usize| command.get(at + 1).is_some_and(|operand| operand.fields.is_empty());
                let sort = |(at, value): (usize, &Value)| {
                    if value.int().is_some() && is_own(at) { "int" } else { value.go_type() }
                };
                let types: Vec<&str> = arguments.iter().enumerate().map(sort).collect();
                let result = functions::call(name, &arguments, &types)
                    .map_err(|why| self.blame(command, &format!("error calling {name}: {why}")))?;
                self.fuel.spend(result.str().len() / 8).map(|()| result)?
            }
            _ if command.len() > 1 || piped.is_some() => {
                return Err(self.blame(&command[..1], "can't give argument to non-function"));
            }
            Term::Dot => dot.clone(),
            Term::Variable(name) => {
                self.variables.iter().rfind(|(each, _)| each == name).map_or(NULL, |it| &it.1).clone()
            }
            Term::Literal(value) => value.clone(),
            Term::Group(pipeline) => self.pipeline(pipeline, dot)?,
        };
        let mut found = &value;
        for field in &first.fields {
            if !found.is_map() && !found.is_null() {
                return Err(self.blame(command, &format!("can't evaluate field {field} in type interface {{}}")));
            }
            found = found.get(field);
        }
        Ok(found.clone())
    }

    fn blame(&self, command: &[Operand], why: &str) -> String {
        let (source, first) = (&self.template.source, &command[0]);
        let text = &source[first.start..command[command.len() - 1].end];
        // Go places a chain of fields at its second part.
        let second = text.strip_prefix(['.', '$']).and_then(|rest| rest.find('.')).map_or(0, |at| at + 1);
        let (line, column) = line_and_column(source, first.start + second);
        format!("template: output:{line}:{column}: executing \"output\" at <{text}>: {why}")
    }
}
