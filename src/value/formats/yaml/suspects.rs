//! The marks that copying and pasting leave in YAML, and plain words for the parser's errors.

use super::source::{self, structural_lines, tidy};
use crate::phrase::Phrase;
use crate::say;
use crate::value::text::{indent_of, key_column};

const MOST_NOTES: usize = 200;
const ODD_SPACES: [char; 5] = ['\u{a0}', '\u{3000}', '\u{2002}', '\u{2003}', '\u{202f}'];
const INVISIBLE: [char; 4] = ['\u{200b}', '\u{200c}', '\u{200e}', '\u{2060}'];
/// Keys of nearly every manifest. Two of them on one line were most likely on two.
const COMMON_KEYS: &str = "apiVersion kind metadata name namespace labels app spec replicas selector matchLabels \
    template containers image ports containerPort port targetPort";

/// Advice about one line of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// From 1; 0 when no line is to blame.
    pub line: usize,
    pub advice: Phrase,
    /// Lines to replace, each with its new text, or `None` to delete it.
    pub fix: Vec<(usize, Option<String>)>,
}

impl Note {
    pub fn new(line: usize, advice: Phrase) -> Note {
        Note { line, advice, fix: Vec::new() }
    }

    #[must_use]
    pub fn replacing_with(mut self, text: Option<String>) -> Note {
        self.fix.push((self.line, text));
        self
    }

    /// The file as the fix leaves it.
    pub fn applied_to(&self, file: &str) -> String {
        let edit = |(number, line)| match self.fix.iter().find(|(edited, _)| *edited == number) {
            Some((_, text)) => text.as_deref(),
            None => Some(line),
        };
        (1..).zip(source::lines(file)).filter_map(edit).flat_map(|line| [line, "\n"]).collect()
    }
}

/// Lines that are most likely not what their author meant, whether or not they parse.
pub fn suspects(text: &str) -> Vec<Note> {
    let tidied = tidy(text);
    let originals: Vec<&str> = source::lines(text).collect();
    let lines: Vec<(usize, &str)> = structural_lines(&tidied).collect();
    let is_json = tidied.trim_start().starts_with('{');
    let notes = lines.iter().enumerate().filter_map(|(index, &(number, line))| {
        let ends_document = lines.get(index + 1).is_none_or(|(_, next)| next.starts_with("---"));
        let original = originals.get(number - 1).unwrap_or(&line);
        if let Some(code) = before_slash_comment(original).filter(|code| is_json || code.trim_ascii().is_empty()) {
            let advice = say!("Neither JSON nor YAML has comments that start with `//` or `/*`. Delete this one.");
            let kept = Some(code.trim_end().to_string()).filter(|code| !code.is_empty());
            return Some(Note::new(number, advice).replacing_with(kept));
        }
        if line.trim_end() == "..." && ends_document || is_json && line.is_ascii() && !line.contains("{{") {
            return None;
        }
        suspect(number, line, original)
    });
    notes.take(MOST_NOTES).collect()
}

/// What stands before a comment in the style of JavaScript that ends the line.
fn before_slash_comment(line: &str) -> Option<&str> {
    let mut is_in_string = false;
    let mut letters = line.char_indices();
    while let Some((at, letter)) = letters.next() {
        let (before, rest) = line.split_at(at);
        let is_comment = rest.starts_with("//") || rest.starts_with("/*") && rest.trim_end().ends_with("*/");
        match letter {
            '\\' => _ = letters.next(),
            '"' => is_in_string = !is_in_string,
            // An address without quotes has its `//` after a colon.
            _ if is_comment && !is_in_string && !before.ends_with([':', '/']) => return Some(before),
            _ => {}
        }
    }
    None
}

/// Whether a line starts with a common key, and has another before any quote or bracket.
fn has_lost_line_breaks(item: &str) -> bool {
    let plain = item.split(['"', '\'', '{', '[']).next().unwrap_or(item);
    let Some((first, rest)) = plain.split_once(':') else { return false };
    let ends_in_key = |text: &str| COMMON_KEYS.split(' ').any(|key| text.ends_with(key));
    let has_second = rest.match_indices(": ").any(|(at, _)| ends_in_key(&rest[..at]))
        || rest.strip_suffix(':').is_some_and(ends_in_key);
    has_second && COMMON_KEYS.split(' ').any(|key| key == first)
}

/// With ASCII in place of the wide forms of it that a Chinese keyboard types.
pub fn half_width(text: &str) -> String {
    let narrow = |letter: char| match letter {
        '！'..='～' => char::from(b'!' + (letter as u32 - '！' as u32) as u8),
        other => other,
    };
    text.chars().map(narrow).collect()
}

fn suspect(number: usize, line: &str, original: &str) -> Option<Note> {
    let code = line.split(" #").next().unwrap_or(line).trim_ascii();
    let item = code.trim_start_matches(['-', ' ']);
    let (key, value) = item.split_once(": ").map_or((item, ""), |(key, value)| (key, value.trim_ascii_start()));
    let is_quoted = |text: &str| text.starts_with(['"', '\'']);
    let note = |advice| Note::new(number, advice);
    let replace = |advice, fixed: String| Some(note(advice).replacing_with(Some(fixed)));
    let is_bare_item = value.is_empty() && code.starts_with("- ") && !item.ends_with(':');
    let bare_value = if is_bare_item { item } else { value };

    if code.starts_with("```") || code.starts_with("~~~") {
        return Some(note(say!("This line is a Markdown fence, not YAML. Delete it.")).replacing_with(None));
    }
    if ["...", "…", "……", "[...]", "(...)"].contains(&code) || code == "- ..." {
        let advice = say!("This `...` marks lines left out of an excerpt. Put those lines in its place, or delete it.");
        return Some(note(advice).replacing_with(None));
    }
    if ["$ ", "kubectl ", "cat "].iter().any(|start| line.starts_with(start)) && value.is_empty() || line == "EOF" {
        return Some(note(say!("This line is for the shell, and is not YAML. Delete it.")).replacing_with(None));
    }
    if key.strip_suffix("apiVersion").is_some_and(|before| before.trim().parse::<u32>().is_ok()) {
        return Some(note(say!("This YAML was copied with its line numbers. Copy it again without them.")));
    }
    if code.contains("{{") && code.contains("}}") && !is_quoted(bare_value) && !code.starts_with("{\"") {
        return Some(note(say!(
            "`{{ }}` is a Helm template that was not rendered. Use the output of `helm template`."
        )));
    }
    if has_lost_line_breaks(item) || key.contains("apiVersion") && value.contains("kind:") && !code.starts_with('{') {
        return Some(note(say!(
            "This YAML has lost its line breaks. Copy it again from the raw file or with the page's copy button."
        )));
    }
    if line.bytes().take_while(|byte| b" \t-".contains(byte)).any(|byte| byte == b'\t') {
        return replace(say!("A tab is used to indent. YAML allows only spaces."), original.replace('\t', "  "));
    }
    if key.contains(ODD_SPACES) && !is_quoted(key) || value.starts_with(ODD_SPACES) || value.ends_with(ODD_SPACES) {
        let advice = say!("This line has a non-breaking space or a full-width one. YAML needs ordinary spaces.");
        return replace(advice, original.replace('\u{3000}', "  ").replace(ODD_SPACES, " "));
    }
    if code.contains(INVISIBLE) && !is_quoted(bare_value) {
        return replace(
            say!("This line has an invisible zero-width character. Delete it."),
            original.replace(INVISIBLE, ""),
        );
    }
    if key.split_once('：').is_some_and(|(name, _)| name.is_ascii() && !is_quoted(name) && !name.trim().contains(' '))
    {
        let fixed = original.replacen("： ", "：", 1).replacen('：', ": ", 1).trim_end().into();
        return replace(say!("This line has a full-width colon `：`. YAML needs `:` and a space."), fixed);
    }
    let in_curly_quotes =
        |text: &str| text.starts_with(['“', '”', '‘', '’']) && text.ends_with(['“', '”', '‘', '’', '"']);
    if in_curly_quotes(bare_value) || key.starts_with(['“', '‘']) && !is_bare_item || value.starts_with("[“") {
        let advice = say!("This line has curly quotes, which YAML keeps as part of the text. Use straight ones.");
        return replace(advice, original.replace(['“', '”'], "\"").replace(['‘', '’'], "'"));
    }
    if code.starts_with(['–', '—']) {
        return replace(
            say!("This line starts with a typographic dash. A list item needs `-`."),
            original.replacen(['–', '—'], "-", 1),
        );
    }
    if code.strip_prefix('-') == Some(item)
        && key.trim_end_matches(':').bytes().all(|it| it.is_ascii_alphabetic())
        && item.contains(':')
    {
        return replace(say!("Put a space after the dash."), original.replacen('-', "- ", 1));
    }
    // In Chinese prose they are meant, so only a word that would be all ASCII is suspected.
    if !bare_value.is_ascii()
        && half_width(bare_value).bytes().all(|it| it.is_ascii_graphic())
        && !is_quoted(bare_value)
    {
        let advice = say!(
            "This value has full-width characters, which are not the same as {plain}.",
            plain = half_width(bare_value)
        );
        return replace(advice, original.replacen(bare_value, &half_width(bare_value), 1));
    }
    code.contains('\u{fffd}').then(|| note(say!("This line has bytes that are not UTF-8. Save the file as UTF-8.")))
}

/// The cause of the parser's `problem` at `line`, which is often a line or two above where it gave up.
pub fn explain(text: &str, problem: &str, line: usize) -> Note {
    if let Some(note) = suspects(text).into_iter().rfind(|note| note.line <= line + 1 && note.line + 3 >= line) {
        return note;
    }
    let lines: Vec<(usize, &str)> = structural_lines(text).take_while(|(number, _)| *number <= line).collect();
    let [above, here] = [2, 1].map(|back| lines.len().checked_sub(back).map_or((line, ""), |at| lines[at]));
    for (number, text) in [above, here] {
        let item = text.trim_start_matches([' ', '-']);
        if let Some((key, value)) = text.split_once('=')
            && key.trim().bytes().all(|byte| byte.is_ascii_alphabetic())
        {
            let fixed = format!("{}: {}", key.trim_end(), value.trim_start());
            return Note::new(number, say!("YAML puts `: ` between a key and its value, not `=`."))
                .replacing_with(Some(fixed));
        }
        if let Some((key, value)) =
            item.split_once(':').filter(|_| !item.contains(": ") && !item.trim_end().ends_with(':'))
        {
            let is_key = key.bytes().all(|byte| byte.is_ascii_alphabetic()) && !value.starts_with("//");
            if is_key && (!text.trim_start().starts_with('-') || key == "name") {
                let advice = say!("Put a space after the colon of {key}.", key);
                return Note::new(number, advice).replacing_with(Some(text.replacen(':', ": ", 1)));
            }
        }
    }
    let advice = match problem {
        _ if problem.contains("end of stream") => say!("A quote opens here and is never closed."),
        _ if problem.contains("expected ':'") => say!("This line needs a `:` after its key, or a `-` before it."),
        _ if problem.contains("expected ','") => say!("A comma or a closing bracket is missing here or just above."),
        _ if problem.contains("unknown anchor") => say!("A value that starts with `*` is an alias. Quote it."),
        _ if problem.contains("unknown escape") => {
            say!("In double quotes a backslash starts an escape. Use single quotes.")
        }
        _ if problem.contains("cannot start any token") => {
            say!("Quote a value that starts with `@`, `%` or a backtick.")
        }
        _ if problem.contains("mapping values") && here.1.matches(": ").count() > 1 => {
            say!("This line has a second `: `. Quote the value, or move the second key to a line of its own.")
        }
        _ if ["mapping values", "expected key", "'-' indicator", "sequence entries"]
            .iter()
            .any(|p| problem.contains(p)) =>
        {
            return misaligned(here, above);
        }
        _ => say!("YAML cannot be read from here: {problem}.", problem),
    };
    Note::new(line, advice)
}

pub fn does_not_fit() -> Phrase {
    say!("This line does not fit under the lines above it. Check its quotes, dashes and indentation.")
}

/// A guess from the line above, for YAML that has no schema.
fn misaligned((number, line): (usize, &str), (_, above): (usize, &str)) -> Note {
    let (has, key_above) = (indent_of(line), key_column(above));
    let is_item = line.trim_start().starts_with('-');
    let wanted = if above.trim_end().ends_with(':') {
        key_above + 2
    } else if is_item {
        indent_of(above)
    } else {
        key_above
    };
    if has == wanted {
        return Note::new(number, does_not_fit());
    }
    let advice =
        say!("This line is indented by {has:space}. To line up with the line above, it needs {wanted}.", has, wanted);
    Note::new(number, advice).replacing_with(Some(" ".repeat(wanted) + line.trim_start()))
}
