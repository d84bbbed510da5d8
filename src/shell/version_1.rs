//! Commands in work of version 1, whose shell had few programs and no keywords or globs. What failed then must still fail.

use crate::sh;

/// Before the name of a command, it keeps that from being found.
pub(super) const MARK: &str = "v1:";
const COMMANDS: &str = "alias base64 cat clear cp curl cut echo etcdctl export false grep head help jq k kubectl ls mv rm sed \
    sim sleep sort sudo tail true uniq wc";
const KEYWORDS: &str = "! { } [[ case do done elif else esac fi for function if then until while";

/// A line that does today what `line` did then.
pub(crate) fn line_of_version_1(line: &str) -> String {
    let text = super::script::as_pasted(line);
    let Some(words) = sh::bare_words(&text) else {
        // A syntax error anywhere kept all of it from running.
        let fails_at_once =
            sh::first_command(&text).end == text.len() && sh::check(&text, sh::Grammar::Pasted).is_err();
        return if fails_at_once {
            line.into()
        } else {
            text.split_inclusive('\n').flat_map(|line| ["# ", line]).collect()
        };
    };
    let is_among = |list: &str, word: &str| list.split_whitespace().any(|each| each == word);
    let is_new = |word: &str| {
        let is_known = super::tools::named(word).is_some() || sh::command_names().any(|name| name == word);
        (is_known || is_among(KEYWORDS, word)) && !is_among(COMMANDS, word)
    };
    let (mut changed, mut copied) = (String::new(), 0);
    for (place, is_command) in words {
        let word = &text[place.clone()];
        changed.extend([&text[copied..place.start], if is_command && is_new(word) { MARK } else { "" }]);
        let is_pattern = word.contains('*') || word.contains('{') && (word.contains(',') || word.contains(".."));
        changed.push_str(&if is_pattern { sh::quote(word) } else { word.into() });
        copied = place.end;
    }
    changed + &text[copied..]
}
