//! Explanations as data: a template and its values, which become a sentence only on display.
//!
//! In a template, `{name}` is a value, `{count:pod}` is "1 pod" or "3 pods", `{count|is|are}` picks a word by number,
//! and backticks mark code.

mod catalogue;

pub use catalogue::{entries, in_english, set_language, tr};

use std::fmt;
use std::rc::Rc;

/// Builds a [`Phrase`]: `say!("{spare:pod} may go", spare = 3)`. A bare name stands for the variable of that name.
#[macro_export]
macro_rules! say {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($template:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        #[allow(unused_imports)]
        use $crate::phrase::ToArg as _;
        $crate::phrase::Phrase::new(
            &($template, concat!($(stringify!($name), " "),*)),
            &[$($crate::say!(@value $name $($value)?).to_arg()),*],
        )
    }};
}

/// A sentence that has not been put into a language yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    /// The template, and the names of its values.
    form: &'static (&'static str, &'static str),
    args: Rc<[Arg]>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Arg {
    Number(i64),
    /// A number with a unit, such as `25%` or `10s`.
    Amount(Rc<str>),
    /// Text from the cluster or the user: a name, an image, a message.
    Code(Rc<str>),
    /// A term that is the same in every language, such as a kind.
    Word(&'static str),
    /// Words that a user's script wrote.
    Prose(Rc<str>),
    Phrase(Phrase),
}

/// A run of a displayed sentence.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Words(String),
    Number(String),
    Code(String),
}

impl Phrase {
    pub fn new(form: &'static (&'static str, &'static str), args: &[Arg]) -> Phrase {
        Phrase { form, args: args.into() }
    }

    /// Words that are shown as they are, whatever the language.
    pub fn verbatim(words: &str) -> Phrase {
        say!("{words}", words = Arg::Prose(words.into()))
    }

    /// With the line of a file that it is about, unless that is 0.
    pub(crate) fn on_line(&self, line: usize) -> Phrase {
        if line == 0 { self.clone() } else { say!("line {line}: {advice}", line, advice = self) }
    }

    /// This phrase with other values, if `english` is its template filled in. The template must name its values in
    /// their order. Each is one word, except that one after a colon at the end is a quoted message.
    pub(crate) fn recognise(&self, english: &str) -> Option<Phrase> {
        let mut parts = self.form.0.split('{');
        let mut before = parts.next()?;
        let (mut rest, mut args) = (english.strip_prefix(before)?, Vec::new());
        for part in parts {
            let after = part.split_once('}')?.1;
            let value;
            (value, rest) = if after.is_empty() { (rest, "") } else { rest.split_once(after)? };
            args.push(match value {
                _ if after.is_empty() && before.ends_with(": ") => Arg::Code(value.into()),
                _ if value.is_empty() || value.contains(' ') => return None,
                word => Arg::Prose(word.into()),
            });
            before = after;
        }
        rest.is_empty().then(|| Phrase::new(self.form, &args))
    }

    pub fn pieces(&self) -> Vec<Piece> {
        let mut pieces = Vec::new();
        self.push_pieces(&mut pieces);
        pieces
    }

    fn push_pieces(&self, pieces: &mut Vec<Piece>) {
        let template = tr(self.form.0);
        let mut rest = &*template;
        while let Some(start) = rest.find(['{', '`']) {
            let is_code = rest.as_bytes()[start] == b'`';
            let Some((inside, after)) = rest[start + 1..].split_once(if is_code { '`' } else { '}' }) else { break };
            pieces.push(Piece::Words(rest[..start].into()));
            if is_code {
                pieces.push(Piece::Code(inside.into()));
            } else {
                self.push_value(inside, pieces);
            }
            rest = after;
        }
        pieces.push(Piece::Words(rest.into()));
    }

    fn push_value(&self, placeholder: &str, pieces: &mut Vec<Piece>) {
        let (name, wording) = placeholder.split_at(placeholder.find([':', '|']).unwrap_or(placeholder.len()));
        let arg = self.form.1.split(' ').zip(self.args.iter()).find(|(each, _)| *each == name);
        match arg.map(|(_, arg)| arg) {
            Some(Arg::Number(count)) if wording.starts_with('|') => {
                let word = wording.split('|').nth(if *count == 1 { 1 } else { 2 });
                pieces.push(Piece::Words(word.unwrap_or_default().into()));
            }
            Some(Arg::Number(count)) => {
                pieces.push(Piece::Number(count.to_string()));
                if let Some(noun) = wording.strip_prefix(':') {
                    pieces.push(Piece::Words(format!(" {noun}{}", if *count == 1 { "" } else { "s" })));
                }
            }
            Some(Arg::Amount(amount)) => pieces.push(Piece::Number(amount.to_string())),
            Some(Arg::Code(code)) => pieces.push(Piece::Code(code.to_string())),
            Some(Arg::Word(word)) => pieces.push(Piece::Words((*word).into())),
            Some(Arg::Prose(words)) => pieces.push(Piece::Words(words.to_string())),
            Some(Arg::Phrase(inner)) => inner.push_pieces(pieces),
            None => pieces.push(Piece::Code(format!("{{{placeholder}}}"))),
        }
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces()
            .iter()
            .try_for_each(|(Piece::Words(text) | Piece::Number(text) | Piece::Code(text))| f.write_str(text))
    }
}

pub trait ToArg {
    fn to_arg(&self) -> Arg;
}

impl ToArg for i64 {
    fn to_arg(&self) -> Arg {
        Arg::Number(*self)
    }
}

impl ToArg for usize {
    fn to_arg(&self) -> Arg {
        Arg::Number(*self as i64)
    }
}

impl ToArg for str {
    fn to_arg(&self) -> Arg {
        Arg::Code(self.into())
    }
}

impl ToArg for Rc<str> {
    fn to_arg(&self) -> Arg {
        Arg::Code(self.clone())
    }
}

impl ToArg for Phrase {
    fn to_arg(&self) -> Arg {
        Arg::Phrase(self.clone())
    }
}

impl ToArg for Arg {
    fn to_arg(&self) -> Arg {
        self.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::Piece;

    #[test]
    fn nouns_and_verbs_agree_with_their_number() {
        let sentence = |count: i64| say!("{count:pod} {count|is|are} ready", count).to_string();
        assert_eq!(sentence(1), "1 pod is ready");
        assert_eq!(sentence(3), "3 pods are ready");
    }

    #[test]
    fn a_sentence_is_recognised_only_whole() {
        let (counted, failed) = (say!("{count} pods", count = ""), say!("Failed: {why}", why = ""));
        assert_eq!(counted.recognise("12 pods").unwrap().pieces()[1], Piece::Words("12".into()));
        assert_eq!(failed.recognise("Failed: no room").unwrap().to_string(), "Failed: no room");
        for other in ["My 12 pods", "12 pods here", " pods", "12"] {
            assert_eq!(counted.recognise(other), None, "{other}");
        }
    }

    #[test]
    fn a_value_is_never_read_as_a_template() {
        let pieces = say!("Pod {name}", name = "{name}`x`").pieces();
        assert_eq!(pieces[1], Piece::Code("{name}`x`".into()));
    }
}
