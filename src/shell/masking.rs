//! What is left of a command's output once all that differs between two real clusters is masked.

use fancy_regex::Regex;
use serde_json::Value;
use std::sync::LazyLock;

/// The recorder's `tools/real/comparison.py` reads the same table, and passes the same examples.
static RULES: LazyLock<Value> = LazyLock::new(|| serde_json::from_str(include_str!("masks.json")).unwrap());
static MASKS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    RULES["masks"].as_array().unwrap().iter().map(|pair| (regex(&pair[0]), pair[1].as_str().unwrap())).collect()
});
static PATTERNS: LazyLock<[Regex; 6]> = LazyLock::new(|| {
    ["skipped", "age", "age_header", "table_row", "generated_name", "event"].map(|name| regex(&RULES[name]))
});

fn regex(pattern: &Value) -> Regex {
    Regex::new(pattern.as_str().unwrap()).unwrap()
}

pub fn comparable(output: &[String]) -> Vec<String> {
    let [skipped, age, age_header, table_row, generated_name, event] = &*PATTERNS;
    let has = |pattern: &Regex, line: &str| pattern.is_match(line).unwrap_or(false);
    let (mut lines, mut has_ages) = (Vec::new(), false);
    for line in output.iter().filter(|line| !has(skipped, line)) {
        let mut line = MASKS.iter().fold(line.clone(), |line, (pattern, mask)| masked(line, pattern, mask));
        if has_ages || has(table_row, &line) {
            line = masked(line, age, "<age>");
        }
        has_ages |= has(age_header, &line);
        let indent = &line[..line.len() - line.trim_start().len()];
        lines.push(format!("{indent}{}", line.split_whitespace().collect::<Vec<_>>().join(" ")));
    }
    // Rows that are in the order of their generated names are in no order. Events are in the order of time.
    let is_unordered = |line: &String| has(generated_name, line) && !has(event, line);
    lines.chunk_by_mut(|a, b| is_unordered(a) && is_unordered(b)).for_each(<[String]>::sort);
    lines
}

/// A line that is too much for the pattern stays as it is.
fn masked(line: String, pattern: &Regex, mask: &str) -> String {
    pattern.try_replacen(&line, 0, mask).map(String::from).unwrap_or(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masking_agrees_with_the_recorder() {
        let lines = |list: &Value| serde_json::from_value::<Vec<String>>(list.clone()).unwrap();
        for example in RULES["examples"].as_array().unwrap() {
            assert_eq!(comparable(&lines(&example["printed"])), lines(&example["compared"]));
        }
    }
}
