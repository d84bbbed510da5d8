//! Reading nginx's configuration. Its structure is checked; a directive that we do not know has no effect.

use super::{IMAGE, MAIN_FILE};
use crate::map;
use crate::node::network::Url;
use crate::node::programs::{Call, Client};
use crate::sh::resolve;
use crate::value::{Value, sorted};
use std::cell::OnceCell;
use std::iter::Peekable;
use std::str::Chars;

/// Bounds blocks within blocks and files within files together.
const DEEPEST: usize = 16;
const MOST_FILES: usize = 64;
/// Where each of the blocks that are most often misplaced may stand. The top level is `""`.
const PARENTS: [(&str, &[&str]); 4] = [
    ("http", &[""]),
    ("events", &[""]),
    ("server", &["http", "stream", "upstream", "mail"]),
    ("location", &["server", "location"]),
];

/// A directive: a map of its `words` and, for a block, the directives `inside` it. The whole file has no words.
#[derive(Clone, Copy)]
pub(super) struct Block<'a>(pub &'a Value);

impl<'a> Block<'a> {
    pub fn name(self) -> &'a str {
        self.0.items_at("words").first().map_or("", Value::str)
    }

    pub fn arguments(self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.0.items_at("words").iter().skip(1).map(Value::str)
    }

    fn children(self) -> impl Iterator<Item = Block<'a>> {
        self.0.items_at("inside").iter().map(Block)
    }

    pub fn all(self, name: &'static str) -> impl Iterator<Item = Block<'a>> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &'static str) -> Option<Block<'a>> {
        self.all(name).next()
    }

    /// The first argument of the directive of that name.
    pub fn word(self, name: &'static str) -> Option<&'a str> {
        self.child(name)?.arguments().next()
    }

    /// The ports of a `server` block.
    pub fn ports(self) -> impl Iterator<Item = u16> {
        self.all("listen").filter_map(Block::port).chain(self.child("listen").is_none().then_some(80))
    }

    /// That of a `listen` directive.
    fn port(self) -> Option<u16> {
        self.arguments().next()?.rsplit(':').next()?.parse().ok()
    }

    /// Where a `proxy_pass` leads, given that this is the `http` block.
    pub fn upstream(self, target: &str) -> Option<Url> {
        let url = Url::parse(target)?;
        let group = self.all("upstream").find(|group| group.arguments().next() == Some(&url.host));
        group.and_then(|group| group.word("server")).map_or(Some(url), Url::parse)
    }
}

pub(super) fn ports(main: &Value) -> Vec<u16> {
    let servers = Block(main).child("http").into_iter().flat_map(|http| http.all("server"));
    let mut ports = sorted(servers.flat_map(Block::ports).collect(), &Ord::cmp);
    ports.dedup();
    ports
}

/// The ports for which every `listen` directive has such an argument.
pub(super) fn ports_with(main: &Value, is_wanted: fn(&str) -> bool) -> Vec<u16> {
    let listens =
        || Block(main).all("http").flat_map(|http| http.all("server")).flat_map(|server| server.all("listen"));
    let lacking = listens().filter(|listen| !listen.arguments().any(is_wanted));
    let lacking = sorted(lacking.filter_map(Block::port).collect(), &Ord::cmp);
    listens().filter_map(Block::port).filter(|port| lacking.binary_search(port).is_err()).collect()
}

/// The error is what nginx says before it exits.
pub(super) fn load(call: &mut Call, path: &str) -> Result<Value, String> {
    thread_local! {
        static STOCK: OnceCell<Result<Value, String>> = const { OnceCell::new() };
    }
    // Most containers start with the image's own files, which need reading only once.
    if path == MAIN_FILE && call.runtime.has_just_the_files_of(call.id, &IMAGE) {
        return STOCK.with(|stock| stock.get_or_init(|| read(call, path)).clone());
    }
    read(call, path)
}

fn read(call: &mut Call, path: &str) -> Result<Value, String> {
    let mut loader = Loader { call, files_read: 0 };
    let mut main = map! {"inside": loader.file(path, "", 0)?};
    if Block(&main).child("events").is_none() {
        return Err("no \"events\" section in configuration".into());
    }
    if let Some(http) = Block(&main).child("http") {
        check_upstreams(call, http, http)?;
    }
    main.share();
    Ok(main)
}

/// nginx looks up the servers that it passes requests to once, at its start.
fn check_upstreams(call: &mut Call, http: Block, block: Block) -> Result<(), String> {
    let fixed = block.word("proxy_pass").filter(|target| !target.contains('$'));
    if let Some(Url { host, .. }) = fixed.and_then(|target| http.upstream(target))
        && call.resolve(&host).is_none()
    {
        return Err(format!("host not found in upstream \"{host}\""));
    }
    block.children().try_for_each(|child| check_upstreams(call, http, child))
}

struct Loader<'a, 'b, 'c> {
    call: &'a mut Call<'b, 'c>,
    files_read: usize,
}

struct Source<'a> {
    path: &'a str,
    letters: Peekable<Chars<'a>>,
    line: usize,
}

enum Token {
    Word(String),
    Semicolon,
    Open,
    Close,
    End,
}

impl Loader<'_, '_, '_> {
    fn file(&mut self, path: &str, parent: &str, depth: usize) -> Result<Vec<Value>, String> {
        self.files_read += 1;
        if self.files_read > MOST_FILES {
            return Err(format!("kubestep reads at most {MOST_FILES} configuration files"));
        }
        let text = self.call.read_file(path).map_err(|error| format!("open() \"{path}\" failed (2: {error})"))?;
        let mut source = Source { path, letters: text.chars().peekable(), line: 1 };
        match self.directives(&mut source, parent, depth)? {
            (directives, Token::End) => Ok(directives),
            _ => Err(source.complain("unexpected \"}\"")),
        }
    }

    /// Reads up to the end of a block or of the file, and says which it was.
    fn directives(&mut self, source: &mut Source, parent: &str, depth: usize) -> Result<(Vec<Value>, Token), String> {
        let (mut directives, mut words) = (Vec::new(), Vec::<String>::new());
        loop {
            let token = source.token();
            let name = words.first().cloned().unwrap_or_default();
            let is_misplaced = PARENTS.iter().any(|(block, parents)| *block == name && !parents.contains(&parent));
            match token {
                Token::Word(word) => words.push(word),
                Token::Close | Token::End if words.is_empty() => return Ok((directives, token)),
                Token::Close => return Err(source.complain("unexpected \"}\"")),
                Token::End => return Err(source.complain("unexpected end of file, expecting \";\" or \"}\"")),
                Token::Open | Token::Semicolon if is_misplaced || depth > DEEPEST => {
                    return Err(source.complain(&format!("\"{name}\" directive is not allowed here")));
                }
                Token::Semicolon if name == "include" => {
                    for path in self.included(&words.drain(..).next_back().unwrap_or_default()) {
                        directives.extend(self.file(&path, parent, depth + 1)?);
                    }
                }
                Token::Semicolon => directives.push(map! {"words": Value::list(words.drain(..))}),
                Token::Open => match self.directives(source, &name, depth + 1)? {
                    (inside, Token::Close) => {
                        directives.push(map! {"words": Value::list(words.drain(..)), "inside": inside})
                    }
                    _ => return Err(source.complain("unexpected end of file, expecting \"}\"")),
                },
            }
        }
    }

    /// The files that a pattern with at most one `*` names.
    fn included(&self, pattern: &str) -> Vec<String> {
        let pattern = resolve("/etc/nginx", pattern);
        let Some((before, ending)) = pattern.split_once('*') else { return vec![pattern] };
        let (folder, beginning) = before.rsplit_once('/').unwrap_or_default();
        let names = self.call.runtime.list_folder(self.call.id, folder).unwrap_or_default().into_iter();
        names
            .filter(|name| name.starts_with(beginning) && name.ends_with(ending))
            .map(|name| format!("{folder}/{name}"))
            .collect()
    }
}

impl Source<'_> {
    fn complain(&self, why: &str) -> String {
        format!("{why} in {}:{}", self.path, self.line)
    }

    fn next(&mut self) -> Option<char> {
        self.letters.next().inspect(|letter| self.line += usize::from(*letter == '\n'))
    }

    fn token(&mut self) -> Token {
        loop {
            match self.next() {
                None => return Token::End,
                Some(';') => return Token::Semicolon,
                Some('{') => return Token::Open,
                Some('}') => return Token::Close,
                Some('#') => while self.next().is_some_and(|letter| letter != '\n') {},
                Some(quote @ ('"' | '\'')) => return Token::Word(self.quoted(quote)),
                Some(letter) if letter.is_whitespace() => {}
                Some(first) => {
                    let mut word = String::from(first);
                    while let Some(letter) = self
                        .letters
                        .next_if(|it| !it.is_whitespace() && *it != ';' && (*it != '{' || word.ends_with('$')))
                    {
                        word.push(letter);
                    }
                    return Token::Word(word);
                }
            }
        }
    }

    fn quoted(&mut self, quote: char) -> String {
        let mut word = String::new();
        while let Some(letter) = self.next().filter(|letter| *letter != quote) {
            match (letter == '\\').then(|| self.next()).flatten() {
                Some('n') => word.push('\n'),
                Some('t') => word.push('\t'),
                Some(escaped @ ('"' | '\'' | '\\')) => word.push(escaped),
                Some(other) => word.extend(['\\', other]),
                None => word.push(letter),
            }
        }
        word
    }
}
