//! What a shell remembers and a subshell inherits: variables, functions, aliases, options and the folder.

use super::syntax::tree::{Command, Node};
use super::syntax::{Grammar, Parser};
use crate::map;
use crate::value::{Text, Value};
use std::rc::Rc;

/// What an entry of any table or list costs beside its text.
pub const ENTRY_BYTES: usize = 32;

/// Entries in the order of their names. Copies share them until one changes.
#[derive(Clone, PartialEq)]
pub struct Table<T> {
    entries: Rc<Vec<(Text, T)>>,
    pub bytes: usize,
}

pub trait Weighed: Clone {
    fn bytes(&self) -> usize;
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Table { entries: Rc::default(), bytes: 0 }
    }
}

impl<T: Weighed> Table<T> {
    fn position(&self, name: &str) -> Result<usize, usize> {
        self.entries.binary_search_by(|(each, _)| (**each).cmp(name))
    }

    pub fn entries(&self) -> &[(Text, T)] {
        &self.entries
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.position(name).ok().map(|at| &self.entries[at].1)
    }

    pub fn insert(&mut self, name: &str, value: T) {
        self.bytes += value.bytes();
        match self.position(name) {
            Ok(at) => self.bytes -= std::mem::replace(&mut Rc::make_mut(&mut self.entries)[at].1, value).bytes(),
            Err(at) => {
                self.bytes += ENTRY_BYTES + name.len();
                Rc::make_mut(&mut self.entries).insert(at, (name.into(), value));
            }
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<T> {
        let at = self.position(name).ok()?;
        let (_, value) = Rc::make_mut(&mut self.entries).remove(at);
        self.bytes -= ENTRY_BYTES + name.len() + value.bytes();
        Some(value)
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Variable {
    /// `export NAME` and `local NAME` make a variable that is not set yet.
    pub value: Option<Text>,
    pub is_exported: bool,
    pub is_read_only: bool,
}

#[derive(Clone, PartialEq)]
pub struct Function {
    pub body: Node,
    pub source: Text,
}

impl Weighed for Text {
    fn bytes(&self) -> usize {
        self.len()
    }
}

impl Weighed for Variable {
    fn bytes(&self) -> usize {
        self.value.as_deref().map_or(0, str::len)
    }
}

impl Weighed for Function {
    fn bytes(&self) -> usize {
        self.source.len()
    }
}

/// The options of `set`, each with its letter. pipefail has none in a real shell.
pub const OPTIONS: [(char, &str); 6] =
    [('a', "allexport"), ('e', "errexit"), ('f', "noglob"), ('u', "nounset"), ('x', "xtrace"), (PIPEFAIL, "pipefail")];
pub const PIPEFAIL: char = '|';

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Scope {
    pub(super) variables: Table<Variable>,
    pub(super) functions: Table<Function>,
    pub(super) aliases: Table<Text>,
    /// The letters of the options that are on.
    pub(super) options: String,
    pub(super) folder: Text,
}

impl Scope {
    pub fn new(environment: &[(Text, Text)], folder: &str) -> Scope {
        let mut scope = Scope { folder: folder.into(), ..Scope::default() };
        environment.iter().for_each(|(name, value)| scope.export(name, value.clone()));
        scope
    }

    pub fn folder(&self) -> &str {
        &self.folder
    }

    pub fn get(&self, name: &str) -> Option<&Text> {
        self.variables.get(name)?.value.as_ref()
    }

    pub(super) fn variable(&self, name: &str) -> Variable {
        self.variables.get(name).cloned().unwrap_or_default()
    }

    pub(super) fn export(&mut self, name: &str, value: Text) {
        self.variables.insert(name, Variable { value: Some(value), is_exported: true, is_read_only: false });
    }

    pub(super) fn environment(&self) -> Vec<(Text, Text)> {
        let exported = self.variables.entries().iter().filter(|(_, variable)| variable.is_exported);
        exported.filter_map(|(name, variable)| Some((name.clone(), variable.value.clone()?))).collect()
    }

    pub(super) fn is_on(&self, option: char) -> bool {
        self.options.contains(option)
    }

    pub(super) fn bytes(&self) -> usize {
        self.variables.bytes + self.functions.bytes + self.aliases.bytes
    }

    /// The names of its functions and aliases.
    pub fn command_names(&self) -> impl Iterator<Item = &str> {
        let functions = self.functions.entries().iter().map(|(name, _)| &**name);
        functions.chain(self.aliases.entries().iter().map(|(name, _)| &**name))
    }

    /// As a map for saved work. What is empty is left out, and so is the folder if it is `home`.
    pub fn to_value(&self, home: &str) -> Value {
        let variables = self.variables.entries();
        let list = |items: Vec<Value>| (!items.is_empty()).then_some(items);
        let table = |entries: Vec<_>| (!entries.is_empty()).then(|| Value::from_entries(entries));
        let names_of = |has: fn(&Variable) -> bool| {
            list(variables.iter().filter(|(_, variable)| has(variable)).map(|(name, _)| name.into()).collect())
        };
        let values = variables.iter().filter_map(|(name, it)| Some((name.clone(), it.value.as_ref()?.into())));
        let functions = self.functions.entries().iter().map(|(_, it)| (&it.source).into());
        let aliases = self.aliases.entries().iter().map(|(name, text)| (name.clone(), text.into()));
        map! {
            "variables": table(values.collect()),
            "exported": names_of(|variable| variable.is_exported),
            "readOnly": names_of(|variable| variable.is_read_only),
            "functions": list(functions.collect()),
            "aliases": table(aliases.collect()),
            "options": Some(self.options.as_str()).filter(|options| !options.is_empty()),
            "folder": Some(self.folder()).filter(|folder| *folder != home),
        }
    }

    pub fn from_value(saved: &Value, home: &str) -> Scope {
        let mut scope = Scope::new(&[], &super::resolve(home, saved.str_at("folder")));
        scope.options = saved.str_at("options").into();
        for (name, value) in saved.get("variables").entries() {
            scope.variables.insert(name, Variable { value: Some(value.text()), ..Variable::default() });
        }
        for name in saved.items_at("exported") {
            scope.variables.insert(name.str(), Variable { is_exported: true, ..scope.variable(name.str()) });
        }
        for name in saved.items_at("readOnly") {
            scope.variables.insert(name.str(), Variable { is_read_only: true, ..scope.variable(name.str()) });
        }
        for (name, text) in saved.get("aliases").entries() {
            scope.aliases.insert(name, text.text());
        }
        for source in saved.items_at("functions") {
            if let Ok(Some(node)) = Parser::new(source.str(), Grammar::Pasted, 1).next_line()
                && let Command::Function { name, body, source } = &*node
            {
                scope.functions.insert(name, Function { body: body.clone(), source: source.clone() });
            }
        }
        scope
    }
}
