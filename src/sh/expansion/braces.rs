//! bash's `{a,b}` and `{1..3}`.

use super::Expansion;
use crate::sh::machine::Step;
use crate::sh::syntax::tree::{Content, Part, Word, push_literal};

/// What a word costs while it is a list of parts.
const WORD_BYTES: usize = 128;

/// An unquoted letter, or any other part of a word.
#[derive(Clone, Copy)]
enum Atom<'a> {
    Letter(char),
    Part(&'a Part),
}

pub fn may_expand(word: &[Part]) -> bool {
    word.iter().filter_map(Part::bare).any(|text| text.contains('{'))
}

pub fn expand(expansion: &mut Expansion, word: &[Part]) -> Step<Vec<Word>> {
    let mut atoms = Vec::new();
    for part in word {
        match part.bare() {
            Some(text) => atoms.extend(text.chars().map(Atom::Letter)),
            None => atoms.push(Atom::Part(part)),
        }
    }
    let mut words = Vec::new();
    let mut unfinished = vec![atoms];
    while let Some(atoms) = unfinished.pop() {
        let Some(group) = first_group(&atoms) else {
            words.push(to_word(expansion, &atoms)?);
            continue;
        };
        let (before, after) = (&atoms[..group.open], &atoms[group.close + 1..]);
        let count = group.sequence.as_ref().map_or(group.commas.len() + 1, Sequence::count);
        expansion.account_for(count.saturating_mul(WORD_BYTES + atoms.len()).min(usize::MAX / 2))?;
        for index in (0..count).rev() {
            unfinished.push([before, &group.choice(&atoms, index), after].concat());
        }
    }
    Ok(words)
}

fn to_word(expansion: &mut Expansion, atoms: &[Atom]) -> Step<Word> {
    let mut word = Word::new();
    for atom in atoms {
        match atom {
            Atom::Letter(letter) => push_literal(&mut word, letter.encode_utf8(&mut [0; 4]), false),
            Atom::Part(part) => {
                expansion.account_for(if let Content::Literal(text) = &part.content {
                    text.len()
                } else {
                    WORD_BYTES
                })?;
                word.push((*part).clone());
            }
        }
    }
    Ok(word)
}

struct Group {
    open: usize,
    commas: Vec<usize>,
    close: usize,
    sequence: Option<Sequence>,
}

impl Group {
    fn choice<'a>(&self, atoms: &[Atom<'a>], index: usize) -> Vec<Atom<'a>> {
        if let Some(sequence) = &self.sequence {
            return sequence.item(index).chars().map(Atom::Letter).collect();
        }
        let start = if index == 0 { self.open } else { self.commas[index - 1] };
        atoms[start + 1..*self.commas.get(index).unwrap_or(&self.close)].to_vec()
    }
}

/// The leftmost pair of braces that holds a comma or a sequence.
fn first_group(atoms: &[Atom]) -> Option<Group> {
    let mut opened: Vec<Group> = Vec::new();
    let mut first: Option<Group> = None;
    for (at, atom) in atoms.iter().enumerate() {
        match atom {
            Atom::Letter('{') => opened.push(Group { open: at, commas: Vec::new(), close: at, sequence: None }),
            Atom::Letter(',') => opened.last_mut().into_iter().for_each(|group| group.commas.push(at)),
            Atom::Letter('}') => {
                let Some(group) = opened.pop() else { continue };
                let sequence = Sequence::of(&atoms[group.open + 1..at]);
                let is_earlier = first.as_ref().is_none_or(|first| group.open < first.open);
                if is_earlier && (sequence.is_some() || !group.commas.is_empty()) {
                    first = Some(Group { close: at, sequence, ..group });
                }
            }
            _ => {}
        }
    }
    first
}

struct Sequence {
    first: i64,
    last: i64,
    step: u64,
    /// The width that numbers are padded to with zeros, or `None` for letters.
    width: Option<usize>,
}

impl Sequence {
    const LONGEST: usize = 64;

    fn of(atoms: &[Atom]) -> Option<Sequence> {
        let letter = |atom: &Atom| if let Atom::Letter(letter) = atom { Some(*letter) } else { None };
        let text: String = atoms.iter().take(Self::LONGEST).map(letter).collect::<Option<_>>()?;
        let (first, rest) = text.split_once("..")?;
        let (last, step) = rest.split_once("..").unwrap_or((rest, "1"));
        let step = step.parse::<i64>().ok()?.unsigned_abs().max(1);
        if let ([first], [last]) = (first.as_bytes(), last.as_bytes())
            && first.is_ascii_alphabetic()
            && last.is_ascii_alphabetic()
        {
            return Some(Sequence { first: (*first).into(), last: (*last).into(), step, width: None });
        }
        let is_padded = [first, last].iter().any(|end| end.len() > 1 && end.trim_start_matches('-').starts_with('0'));
        let width = if is_padded { first.len().max(last.len()) } else { 0 };
        Some(Sequence { first: first.parse().ok()?, last: last.parse().ok()?, step, width: Some(width) })
    }

    fn count(&self) -> usize {
        usize::try_from(self.first.abs_diff(self.last) / self.step).map_or(usize::MAX, |it| it.saturating_add(1))
    }

    fn item(&self, index: usize) -> String {
        let distance = index as u64 * self.step;
        let is_rising = self.first <= self.last;
        let value = if is_rising {
            self.first.wrapping_add_unsigned(distance)
        } else {
            self.first.wrapping_sub_unsigned(distance)
        };
        self.width.map_or(char::from(value as u8).into(), |width| format!("{value:0width$}"))
    }
}
