//! What an index holds: objects, sorted into classes whose sizes are known.

use crate::api::Object;
use crate::value::tree::Tree;
use crate::value::{Text, Value};
use std::cmp::Ordering;

/// A name or a number that objects are classed or ordered by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Term {
    None,
    Word(&'static str),
    Number(i64),
    Text(Text),
}

impl Term {
    pub fn number(&self) -> i64 {
        if let Term::Number(number) = self { *number } else { 0 }
    }

    pub fn str(&self) -> &str {
        if let Term::Text(text) = self { text } else { "" }
    }
}

impl Ord for Term {
    fn cmp(&self, other: &Term) -> Ordering {
        // The classes of a facet share one copy of its name.
        let compare = |a: &str, b: &str| if std::ptr::eq(a, b) { Ordering::Equal } else { a.cmp(b) };
        let rank = |term: &Term| match term {
            Term::None => 0,
            Term::Word(_) => 1,
            Term::Number(_) => 2,
            Term::Text(_) => 3,
        };
        match (self, other) {
            (Term::Word(a), Term::Word(b)) => compare(a, b),
            (Term::Text(a), Term::Text(b)) => compare(a, b),
            (Term::Number(a), Term::Number(b)) => a.cmp(b),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Term) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<i64> for Term {
    fn from(number: i64) -> Term {
        Term::Number(number)
    }
}

impl From<&str> for Term {
    fn from(text: &str) -> Term {
        Term::Text(text.into())
    }
}

impl From<&Text> for Term {
    fn from(text: &Text) -> Term {
        Term::Text(text.clone())
    }
}

impl From<&Value> for Term {
    fn from(value: &Value) -> Term {
        if value.is_str() { Term::Text(value.text()) } else { Term::None }
    }
}

/// What objects are classed by, and the value that those of one class have: `revision` and a hash, or a label.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Class(pub Term, pub Term);

impl Class {
    pub fn of(facet: &'static str, value: impl Into<Term>) -> Class {
        Class(Term::Word(facet), value.into())
    }

    /// The only class of its facet.
    pub const fn named(facet: &'static str) -> Class {
        Class(Term::Word(facet), Term::None)
    }

    /// An entry in this class, whose members are in order of age.
    pub fn entry(self) -> Entry {
        self.at(Term::None)
    }

    /// An entry in this class, whose members are in order of `place`, and then of age.
    pub fn at(self, place: impl Into<Term>) -> Entry {
        Entry { class: self, place: place.into(), note: Value::Null }
    }
}

/// One mention of an object in an index.
#[derive(Clone, PartialEq)]
pub(crate) struct Entry {
    class: Class,
    place: Term,
    note: Value,
}

impl Entry {
    /// Keeps something that was worked out from the object.
    pub fn noting(self, note: Value) -> Entry {
        Entry { note, ..self }
    }
}

#[derive(Clone, Default, PartialEq)]
struct Members {
    /// By place and birth.
    notes: Tree<(Term, u64), Value>,
    is_expected: bool,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Table {
    classes: Tree<Class, Members>,
    /// The facet, the size and the value of each class.
    by_size: Tree<(Term, usize, Term), ()>,
}

impl Table {
    /// The `expected` classes are there even while they are empty.
    pub fn expecting(expected: Vec<Class>) -> Table {
        let mut table = Table::default();
        for class in expected {
            table.by_size.insert((class.0.clone(), 0, class.1.clone()), ());
            table.classes.insert(class, Members { is_expected: true, ..Members::default() });
        }
        table
    }

    /// Replaces the entries of the object with this birth.
    pub fn refile(&mut self, born: u64, old: Vec<Entry>, new: Vec<Entry>) {
        let stays = |entry: &Entry| new.iter().any(|it| it.class == entry.class && it.place == entry.place);
        for Entry { class, place, .. } in old.iter().filter(|entry| !stays(entry)) {
            self.put(class, (place.clone(), born), None);
        }
        for Entry { class, place, note } in new.into_iter().filter(|entry| !old.contains(entry)) {
            self.put(&class, (place, born), Some(note));
        }
    }

    /// With no note, it removes the member.
    fn put(&mut self, class: &Class, member: (Term, u64), note: Option<Value>) {
        let members = self.classes.slot(class);
        let former_size = members.notes.len();
        match note {
            Some(note) => members.notes.insert(member, note),
            None => members.notes.remove(&member),
        };
        let (size, is_expected) = (members.notes.len(), members.is_expected);
        if size != former_size {
            self.by_size.remove(&(class.0.clone(), former_size, class.1.clone()));
        }
        if size == 0 && !is_expected {
            self.classes.remove(class);
        } else if size != former_size {
            self.by_size.insert((class.0.clone(), size, class.1.clone()), ());
        }
    }
}

/// An index, as it stood when it was asked for.
#[derive(Clone)]
pub(crate) struct Index<'a> {
    pub(super) table: Table,
    pub(super) objects: &'a Tree<u64, Object>,
}

impl<'a> Index<'a> {
    pub fn size(&self, class: &Class) -> usize {
        self.table.classes.get(class).map_or(0, |members| members.notes.len())
    }

    pub fn members(&self, class: &Class) -> impl Iterator<Item = &'a Object> + use<'a, '_> {
        self.members_from(class, Term::None)
    }

    /// Those whose place is not before `start`.
    pub fn members_from(&self, class: &Class, start: Term) -> impl Iterator<Item = &'a Object> + use<'a, '_> {
        let members = self.table.classes.get(class).map(|members| members.notes.iter_from(&(start, 0)));
        members.into_iter().flatten().filter_map(|((_, born), _)| self.objects.get(born))
    }

    /// In the order of the members.
    pub fn notes(&self, class: &Class) -> impl Iterator<Item = &Value> + use<'_> {
        self.table.classes.get(class).into_iter().flat_map(|members| members.notes.iter()).map(|(_, note)| note)
    }

    /// The classes of a facet, in order of their values.
    pub fn classes(&self, facet: Term) -> impl Iterator<Item = &Class> {
        let first = Class(facet, Term::None);
        self.table.classes.iter_from(&first).map(|(class, _)| class).take_while(move |class| class.0 == first.0)
    }

    /// The size and the value of each class of a facet that has at least `least` members, smallest first.
    pub fn by_size(&self, facet: &'static str, least: usize) -> impl Iterator<Item = (usize, &Term)> {
        let sizes = self.table.by_size.iter_from(&(Term::Word(facet), least, Term::None));
        sizes.map_while(move |((each, size, value), ())| (*each == Term::Word(facet)).then_some((*size, value)))
    }

    /// The values of the expected classes of a facet that have no member, in order.
    pub fn vacancies(&self, facet: &'static str) -> impl Iterator<Item = &Term> {
        self.by_size(facet, 0).map_while(|(size, value)| (size == 0).then_some(value))
    }

    /// Of all facets together.
    pub fn class_count(&self) -> usize {
        self.table.classes.len()
    }
}
