//! Flags, read as kubectl and the GNU tools read them.
//!
//! A command lists its flags as words such as `selector,l=`. The last sign is the type of the value: `=` text,
//! `#` an integer, `~` a duration, `?` text that only `--flag=value` can give, and none for a switch.

use crate::api::Duration;

#[derive(Clone, Copy, PartialEq)]
pub struct Flag {
    pub name: &'static str,
    pub short: Option<char>,
    sort: Option<char>,
}

impl Flag {
    pub fn list(spec: &'static str) -> impl Iterator<Item = Flag> {
        spec.split_ascii_whitespace().map(|word| {
            let names = word.trim_end_matches(['=', '#', '~', '?']);
            let (name, short) = names.split_once(',').unwrap_or((names, ""));
            Flag { name, short: short.chars().next(), sort: word[names.len()..].chars().next() }
        })
    }

    pub fn takes_value(self) -> bool {
        self.sort.is_some_and(|sort| sort != '?')
    }

    fn check(self, value: &str) -> Result<(), ArgError> {
        let problem = match self.sort {
            Some('#') if value.parse::<i64>().is_err() => {
                format!("strconv.ParseInt: parsing \"{value}\": invalid syntax")
            }
            Some('~') if value.parse::<i64>().is_ok_and(|number| number != 0) => {
                format!("time: missing unit in duration \"{value}\"")
            }
            Some('~') if Duration::parse(value).is_none() => format!("time: invalid duration \"{value}\""),
            None if !["true", "false"].contains(&value) => {
                format!("strconv.ParseBool: parsing \"{value}\": invalid syntax")
            }
            _ => return Ok(()),
        };
        let short = self.short.map(|short| format!("-{short}, ")).unwrap_or_default();
        Err(ArgError::Other(format!("invalid argument \"{value}\" for \"{short}--{}\" flag: {problem}", self.name)))
    }
}

pub enum ArgError {
    UnknownFlag(String),
    /// The letters from the unknown one on.
    UnknownLetter(String),
    Other(String),
}

impl std::fmt::Display for ArgError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            ArgError::UnknownFlag(name) => write!(f, "unknown flag: --{name}"),
            ArgError::UnknownLetter(letters) => {
                write!(f, "unknown shorthand flag: '{}' in -{letters}", letters.chars().next().unwrap_or('-'))
            }
            ArgError::Other(message) => f.write_str(message),
        }
    }
}

#[derive(Clone, Default)]
pub struct Args {
    pub positional: Vec<String>,
    /// The words after `--`.
    pub trailing: Vec<String>,
    pub flags: Vec<(&'static str, String)>,
}

impl Args {
    pub fn parse(words: &[String], known: &[Flag]) -> Result<Args, ArgError> {
        let (mut args, mut words) = (Args::default(), words.iter().map(String::as_str));
        while let Some(word) = words.next() {
            if word == "--" {
                args.trailing = words.by_ref().map(String::from).collect();
            } else if let Some(long) = word.strip_prefix("--") {
                let (name, attached) = long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
                let flag =
                    known.iter().find(|flag| flag.name == name).ok_or_else(|| ArgError::UnknownFlag(name.into()))?;
                let value = attached.or_else(|| if flag.takes_value() { words.next() } else { Some("true") });
                args.add(*flag, value.ok_or_else(|| ArgError::Other(format!("flag needs an argument: --{name}")))?)?;
            } else if let Some(mut letters) = word.strip_prefix('-').filter(|letters| !letters.is_empty()) {
                while let Some(letter) = letters.chars().next() {
                    let lacks_value = || ArgError::Other(format!("flag needs an argument: '{letter}' in -{letters}"));
                    let flag = known
                        .iter()
                        .find(|flag| flag.short == Some(letter))
                        .ok_or_else(|| ArgError::UnknownLetter(letters.into()))?;
                    let rest = &letters[letter.len_utf8()..];
                    let (value, left) = match rest.strip_prefix('=').filter(|value| !value.is_empty()) {
                        Some(value) => (value, ""),
                        None if !flag.takes_value() => ("true", rest),
                        None if rest.is_empty() => (words.next().ok_or_else(lacks_value)?, ""),
                        None => (rest, ""),
                    };
                    args.add(*flag, value)?;
                    letters = left;
                }
            } else {
                args.positional.push(word.into());
            }
        }
        Ok(args)
    }

    fn add(&mut self, flag: Flag, value: &str) -> Result<(), ArgError> {
        flag.check(value).map(|()| self.flags.push((flag.name, value.into())))
    }

    /// Each value of a flag that may be repeated.
    pub fn all(&self, name: &str) -> Vec<&str> {
        self.flags.iter().filter(|(each, _)| *each == name).map(|(_, value)| value.as_str()).collect()
    }

    /// The same, with each also split at commas.
    pub fn list(&self, name: &str) -> Vec<&str> {
        self.all(name).into_iter().flat_map(|value| value.split(',')).filter(|value| !value.is_empty()).collect()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).pop()
    }

    /// The flag's value, or `""`.
    pub fn text(&self, name: &str) -> &str {
        self.get(name).unwrap_or_default()
    }

    pub fn is(&self, name: &str) -> bool {
        self.get(name) == Some("true")
    }

    pub fn int(&self, name: &str) -> Option<i64> {
        self.get(name)?.parse().ok()
    }

    pub fn duration(&self, name: &str) -> Option<Duration> {
        Duration::parse(self.get(name)?)
    }

    pub fn words(&self) -> Vec<&str> {
        self.positional.iter().map(String::as_str).collect()
    }
}
