//! jq's command line, and the inputs that it names.

use super::{Request, limits};
use jaq_json::{Val, read};

const SWITCHES: [(char, &str); 12] = [
    ('c', "compact-output"),
    ('C', "color-output"),
    ('e', "exit-status"),
    ('f', "from-file"),
    ('j', "join-output"),
    ('M', "monochrome-output"),
    ('n', "null-input"),
    ('r', "raw-output"),
    ('R', "raw-input"),
    ('s', "slurp"),
    ('S', "sort-keys"),
    ('u', "unbuffered"),
];

pub struct Options<'a> {
    switches: String,
    pub indent: String,
    pub program: &'a str,
    /// Each name with its `$`.
    pub variables: Vec<(String, Val)>,
    /// Paths with their texts.
    files: Vec<(&'a str, &'a str)>,
}

fn text(text: &str) -> Val {
    text.to_string().into()
}

fn values(json: &str) -> Box<dyn Iterator<Item = Result<Val, String>> + '_> {
    let json = json.trim_start_matches('\u{feff}').as_bytes();
    match limits::check_nesting(json) {
        Ok(()) => Box::new(read::parse_many(json).map(|value| value.map_err(|why| why.to_string()))),
        Err(why) => Box::new([Err(why)].into_iter()),
    }
}

fn file<'a>(request: &Request<'a>, path: &str) -> Result<&'a str, String> {
    let found = request.files.chunks_exact(2).find(|pair| pair[0] == path).map(|pair| pair[1].as_str());
    found.ok_or_else(|| format!("error: Could not open {path}: No such file or directory"))
}

fn variable(request: &Request, flag: &str, given: &str) -> Result<Val, String> {
    let invalid = || format!("Invalid JSON text passed to {flag}");
    match flag {
        "--arg" => Ok(text(given)),
        "--rawfile" => file(request, given).map(text),
        "--slurpfile" => values(file(request, given)?).collect::<Result<_, _>>().map_err(|_| invalid()),
        _ => match &values(given).take(2).collect::<Vec<_>>()[..] {
            [Ok(value)] => Ok(value.clone()),
            _ => Err(invalid()),
        },
    }
}

impl<'a> Options<'a> {
    pub(super) fn parse(request: &Request<'a>) -> Result<Options<'a>, String> {
        let (mut switches, mut indent, mut operands, mut named) =
            (String::new(), "  ".to_string(), Vec::new(), Vec::new());
        let mut words = request.arguments.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let lacking = || format!("the option {word} is not simulated");
            match word {
                "--" => operands.extend(words.by_ref()),
                "--tab" => indent = "\t".into(),
                "--indent" => {
                    let count = words.next().and_then(|count| count.parse().ok()).filter(|count| *count <= 7);
                    indent = " ".repeat(count.ok_or("--indent takes a number from 0 to 7")?);
                }
                "--arg" | "--argjson" | "--slurpfile" | "--rawfile" => {
                    let pair = words.next().zip(words.next());
                    let (name, given) =
                        pair.ok_or_else(|| format!("{word} takes two parameters (e.g. {word} varname value)"))?;
                    named.push((name, variable(request, word, given)?));
                }
                _ if word.starts_with("--") => {
                    switches.push(SWITCHES.iter().find(|(_, long)| *long == &word[2..]).ok_or_else(lacking)?.0)
                }
                _ if word.len() > 1
                    && word.starts_with('-')
                    && word[1..].chars().all(|it| it.is_ascii_alphabetic()) =>
                {
                    for letter in word[1..].chars() {
                        switches.push(SWITCHES.iter().find(|(short, _)| *short == letter).ok_or_else(lacking)?.0);
                    }
                }
                _ => operands.push(word),
            }
        }
        let (program, paths) = operands.split_first().map_or((".", &[][..]), |(first, rest)| (first, rest));
        let program = if switches.contains('f') { file(request, program)? } else { program };
        let text_of = |path: &&'a str| Ok((*path, if *path == "-" { request.input } else { file(request, path)? }));
        let files = paths.iter().map(text_of).collect::<Result<_, String>>()?;
        let environment = request.environment.chunks_exact(2).map(|pair| (text(&pair[0]), text(&pair[1])));
        let all_named = Val::obj(named.iter().map(|(name, value)| (text(name), value.clone())).collect());
        named.push(("ENV", Val::obj(environment.collect())));
        named.push((
            "ARGS",
            Val::obj([(text("positional"), Val::from_iter([])), (text("named"), all_named)].into_iter().collect()),
        ));
        let variables = named.into_iter().map(|(name, value)| (format!("${name}"), value)).collect();
        indent.truncate(if switches.contains('c') { 0 } else { indent.len() });
        Ok(Options { switches, indent, program, variables, files })
    }

    pub fn has(&self, switch: char) -> bool {
        self.switches.contains(switch)
    }

    pub fn reads_input(&self) -> bool {
        self.files.is_empty() && (!self.has('n') || self.program.contains("input"))
            || self.files.iter().any(|(path, _)| *path == "-")
    }

    pub(super) fn texts(&self, request: &Request<'a>) -> impl Iterator<Item = &'a str> {
        self.files.iter().map(|(_, text)| *text).chain(self.files.is_empty().then_some(request.input))
    }

    /// Where an error is said to be. jq names the line that it has read up to, which for one document is the last.
    pub(super) fn place(&self, request: &Request) -> String {
        let (path, text) = self.files.last().copied().unwrap_or(("<stdin>", request.input));
        if self.has('n') { "<unknown>".into() } else { format!("{path}:{}", text.matches('\n').count()) }
    }

    pub(super) fn inputs<'s>(&'s self, request: &'s Request<'a>) -> Box<dyn Iterator<Item = Result<Val, String>> + 's> {
        let texts = self.texts(request);
        match (self.has('R'), self.has('s')) {
            (true, true) => Box::new([Ok(texts.collect::<String>().into())].into_iter()),
            (true, false) => Box::new(texts.flat_map(str::lines).map(|line| Ok(text(line)))),
            (false, true) => Box::new([texts.flat_map(values).collect()].into_iter()),
            (false, false) => Box::new(texts.flat_map(values)),
        }
    }
}
