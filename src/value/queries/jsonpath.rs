//! kubectl's JSONPath: `{.items[*].metadata.name}`, with ranges, slices, unions, filters and `..`.

use super::fuel::Fuel;
use crate::value::{Value, json};
use std::cmp::Ordering;
use std::fmt::Write;

const MAX_NESTING: usize = 16;
const MAX_RESULTS: usize = 2_000_000;

/// Text with expressions in braces.
pub struct Template(Vec<Node>);

enum Node {
    Text(String),
    Path(Path),
    Range(Path, Vec<Node>),
}

/// One expression, such as `.spec.containers[0].image`.
pub struct Path(Vec<Step>);

enum Step {
    Root,
    Field(String),
    Index(i64),
    /// `['a.b', 'c']` or `[0, 2]`. All the results of one path come before those of the next.
    Union(Vec<Path>),
    Slice(Option<i64>, Option<i64>, usize),
    Children,
    Descendants,
    Filter(Path, Option<(String, Operand)>),
}

enum Operand {
    Literal(Value),
    Path(Path),
}

struct Query<'a> {
    root: &'a Value,
    fuel: Fuel<'a>,
}

impl<'a> Query<'a> {
    fn of(root: &'a Value) -> Query<'a> {
        Query { root, fuel: Fuel::for_query_of(root) }
    }
}

impl Template {
    pub fn parse(mut text: &str) -> Result<Template, String> {
        let (mut nodes, mut open_ranges) = (Vec::new(), Vec::new());
        while let Some((before, rest)) = text.split_once('{') {
            nodes.push(Node::Text(before.into()));
            let end = find_outside_quotes(rest, '}').ok_or("unclosed action")?;
            let action = rest[..end].trim();
            text = &rest[end + 1..];
            if let Some(path) = action.strip_prefix("range").filter(|path| path.starts_with([' ', '.'])) {
                if open_ranges.len() == MAX_NESTING {
                    return Err(format!("ranges nest more than {MAX_NESTING} deep"));
                }
                open_ranges.push((Path::parse(path.trim())?, std::mem::take(&mut nodes)));
            } else if action == "end" {
                let (path, outer) = open_ranges.pop().ok_or("not in range, nothing to end")?;
                let body = std::mem::replace(&mut nodes, outer);
                nodes.push(Node::Range(path, body));
            } else if let Some(literal) = unquote(action) {
                nodes.push(Node::Text(literal));
            } else {
                nodes.push(Node::Path(Path::parse(action)?));
            }
        }
        nodes.push(Node::Text(text.into()));
        while let Some((path, outer)) = open_ranges.pop() {
            let body = std::mem::replace(&mut nodes, outer);
            nodes.push(Node::Range(path, body));
        }
        Ok(Template(nodes))
    }

    pub fn render(&self, root: &Value) -> Result<String, String> {
        let mut out = String::new();
        render(&self.0, &Query::of(root), root, &mut out)?;
        Ok(out)
    }

    /// What each expression finds, for `-o jsonpath-as-json`.
    pub(crate) fn results(&self, root: &Value) -> Result<Vec<Value>, String> {
        let found = |node: &Node| match node {
            Node::Text(_) => None,
            Node::Path(path) => Some(path.find(root).map(Value::list)),
            Node::Range(..) => Some(Err("range is not simulated in jsonpath-as-json".into())),
        };
        self.0.iter().filter_map(found).collect()
    }
}

fn render<'a>(nodes: &[Node], query: &Query<'a>, here: &'a Value, out: &mut String) -> Result<(), String> {
    for node in nodes {
        match node {
            Node::Text(text) => {
                query.fuel.spend(1 + text.len() / 8)?;
                out.push_str(text);
            }
            Node::Path(path) => {
                for (index, value) in path.walk(query, here)?.into_iter().enumerate() {
                    query.fuel.spend_on(value)?;
                    _ = write!(out, "{}{value}", if index == 0 { "" } else { " " });
                }
            }
            Node::Range(path, body) => {
                path.walk(query, here)?.into_iter().try_for_each(|item| render(body, query, item, out))?;
            }
        }
    }
    Ok(())
}

impl Path {
    /// Also takes the looser forms of `--sort-by` and custom columns: `spec.replicas` and `{.spec.replicas}`.
    pub fn parse_relaxed(text: &str) -> Result<Path, String> {
        let bare = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(text);
        Path::parse(&format!(".{}", bare.strip_prefix('.').unwrap_or(bare)))
    }

    fn parse(text: &str) -> Result<Path, String> {
        Path::parse_nested(text, 0)
    }

    fn parse_nested(mut text: &str, depth: usize) -> Result<Path, String> {
        if depth > MAX_NESTING {
            return Err(format!("filters nest more than {MAX_NESTING} deep"));
        }
        let mut steps = Vec::new();
        while let Some(first) = text.chars().next() {
            let rest = &text[first.len_utf8()..];
            text = match first {
                '@' | ' ' => rest,
                '$' => {
                    steps.push(Step::Root);
                    rest
                }
                '.' if rest.starts_with('.') => {
                    steps.push(Step::Descendants);
                    rest
                }
                '.' => parse_field(rest, &mut steps),
                '[' => {
                    let end = find_outside_quotes(rest, ']').ok_or("unterminated array")?;
                    steps.push(parse_bracket(rest[..end].trim(), depth)?);
                    &rest[end + 1..]
                }
                _ if first.is_alphanumeric() => return Err(format!("unrecognized identifier {text}")),
                _ => return Err(format!("unrecognized character in action: U+{:04X} '{first}'", first as u32)),
            };
        }
        Ok(Path(steps))
    }

    pub fn find<'a>(&self, root: &'a Value) -> Result<Vec<&'a Value>, String> {
        let query = Query::of(root);
        let found = self.walk(&query, root)?;
        found.iter().try_for_each(|value| query.fuel.spend_on(value)).map(|()| found)
    }

    fn walk<'a>(&self, query: &Query<'a>, here: &'a Value) -> Result<Vec<&'a Value>, String> {
        self.walk_all(query, vec![here])
    }

    fn walk_all<'a>(&self, query: &Query<'a>, mut found: Vec<&'a Value>) -> Result<Vec<&'a Value>, String> {
        for step in &self.0 {
            let mut next = Vec::new();
            if let Step::Union(paths) = step {
                let inputs = std::mem::take(&mut found);
                paths.iter().try_for_each(|path| path.walk_all(query, inputs.clone()).map(|more| next.extend(more)))?;
            }
            for value in found {
                let before = next.len();
                step.apply(query, value, &mut next)?;
                query.fuel.spend(1 + next.len() - before)?;
                if next.len() > MAX_RESULTS {
                    return Err(format!("more than {MAX_RESULTS} results"));
                }
            }
            found = next;
        }
        Ok(found)
    }
}

impl Step {
    fn apply<'a>(&self, query: &Query<'a>, value: &'a Value, found: &mut Vec<&'a Value>) -> Result<(), String> {
        let (items, length) = (value.items(), value.items().len() as i64);
        let from_end = |index: i64| if index < 0 { index + length } else { index };
        let out_of_bounds = |index: i64| format!("array index out of bounds: index {index}, length {length}");
        match self {
            Step::Root => found.push(query.root),
            Step::Field(name) => found.extend(value.entry(name)),
            Step::Children => found.extend(value.children()),
            Step::Descendants => descend(value, found),
            Step::Union(_) => {}
            _ if value.is_null() => {}
            _ if !value.is_list() => return Err(format!("{} is not array or slice", value.go_type())),
            Step::Index(index) => {
                let item = usize::try_from(from_end(*index)).ok().and_then(|index| items.get(index));
                found.push(item.ok_or_else(|| out_of_bounds(from_end(*index)))?);
            }
            Step::Slice(start, end, stride) => match (from_end(start.unwrap_or(0)), from_end(end.unwrap_or(length))) {
                (start, end) if start == end => {}
                (start, _) if !(0..length).contains(&start) => return Err(out_of_bounds(start)),
                (_, end) if !(0..=length).contains(&end) => return Err(out_of_bounds(end.saturating_sub(1))),
                (start, end) if start > end => {
                    return Err(format!("starting index {start} is greater than ending index {end}"));
                }
                (start, end) => found.extend(items[start as usize..end as usize].iter().step_by(*stride)),
            },
            Step::Filter(path, test) => {
                let passes = |left: &Value, operator: &str, right: &Value| {
                    query.fuel.spend_on(left).and(query.fuel.spend_on(right)).is_ok() && compare(left, operator, right)
                };
                for item in items {
                    query.fuel.spend(1)?;
                    let Some(left) = path.walk(query, item).unwrap_or_default().first().copied() else { continue };
                    let holds = test.as_ref().is_none_or(|(operator, operand)| match operand {
                        Operand::Literal(right) => passes(left, operator, right),
                        Operand::Path(path) => {
                            path.walk(query, item).unwrap_or_default().iter().any(|right| passes(left, operator, right))
                        }
                    });
                    found.extend(holds.then_some(item));
                }
            }
        }
        Ok(())
    }
}

fn descend<'a>(value: &'a Value, found: &mut Vec<&'a Value>) {
    if value.is_map() || value.is_list() {
        found.push(value);
        value.children().for_each(|child| descend(child, found));
    }
}

/// Numbers by size, anything else by its text; null comes first, and numbers before text.
pub fn order(a: &Value, b: &Value) -> Ordering {
    match (a.number(), b.number()) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        (x, y) => (!a.is_null(), x.is_none(), a.to_string()).cmp(&(!b.is_null(), y.is_none(), b.to_string())),
    }
}

/// Whether `left OPERATOR right` holds, for `==`, `!=`, `<`, `<=`, `>` and `>=`.
pub fn compare(left: &Value, operator: &str, right: &Value) -> bool {
    match operator {
        "==" => left == right,
        "!=" => left != right,
        "<" => order(left, right).is_lt(),
        "<=" => order(left, right).is_le(),
        ">" => order(left, right).is_gt(),
        _ => order(left, right).is_ge(),
    }
}

fn parse_field<'a>(text: &'a str, steps: &mut Vec<Step>) -> &'a str {
    let (mut name, mut letters) = (String::new(), text.chars());
    loop {
        let rest = letters.as_str();
        match letters.next() {
            Some('\\') => name.extend(letters.next()),
            Some(letter) if !".[ ,@$".contains(letter) => name.push(letter),
            _ => {
                match name.as_str() {
                    "" => {}
                    "*" => steps.push(Step::Children),
                    _ => steps.push(Step::Field(name)),
                }
                return rest;
            }
        }
    }
}

fn parse_bracket(inside: &str, depth: usize) -> Result<Step, String> {
    let invalid = || format!("invalid array index {inside}");
    if let Some(filter) = inside.strip_prefix("?(") {
        return parse_filter(filter.strip_suffix(')').ok_or("unterminated filter")?, depth + 1);
    }
    if inside.contains(',') {
        let member = |text: &str| parse_bracket(text.trim(), depth).map(|step| Path(vec![step]));
        return inside.split(',').map(member).collect::<Result<_, _>>().map(Step::Union);
    }
    if let Some(name) = unquote(inside) {
        return Ok(Step::Union(vec![Path::parse_nested(&format!(".{name}"), depth + 1)?]));
    }
    match inside {
        "" => return Ok(Step::Index(0)),
        "*" => return Ok(Step::Slice(None, None, 1)),
        _ if !inside.contains(':') => return inside.parse().map(Step::Index).map_err(|_| invalid()),
        _ => {}
    }
    let bound = |at| inside.split(':').nth(at).filter(|part| !part.is_empty()).map(str::parse::<i64>).transpose();
    let (Ok(start), Ok(end), Ok(stride)) = (bound(0), bound(1), bound(2)) else { return Err(invalid()) };
    let stride = u16::try_from(stride.unwrap_or(1)).ok().filter(|stride| *stride > 0).ok_or("step must be > 0")?;
    Ok(Step::Slice(start, end, stride.into()))
}

fn parse_filter(text: &str, depth: usize) -> Result<Step, String> {
    let is_operator = |letter| "=!<>".contains(letter);
    let Some(start) = text.find(is_operator) else { return Ok(Step::Filter(Path::parse_nested(text, depth)?, None)) };
    let right = text[start..].trim_start_matches(is_operator);
    let operator = &text[start..text.len() - right.len()];
    if !["==", "!=", "<", "<=", ">", ">="].contains(&operator) {
        return Err(format!("unrecognized filter operator {operator}"));
    }
    let operand = match unquote(right.trim()).map(Value::from).or_else(|| json::parse(right).ok()) {
        Some(literal) => Operand::Literal(literal),
        None => Operand::Path(Path::parse_nested(right.trim(), depth)?),
    };
    Ok(Step::Filter(Path::parse_nested(&text[..start], depth)?, Some((operator.into(), operand))))
}

fn unquote(text: &str) -> Option<String> {
    let inside = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))?;
    Some(inside.replace("\\n", "\n").replace("\\t", "\t").replace("\\\"", "\""))
}

/// The first `closer` that is in no quotes and no inner brackets.
fn find_outside_quotes(text: &str, closer: char) -> Option<usize> {
    let (mut quote, mut depth, mut escaped) = (None, 0, false);
    for (at, letter) in text.char_indices() {
        match letter {
            _ if escaped => {}
            _ if quote == Some(letter) => quote = None,
            _ if quote.is_some() => {}
            '"' | '\'' => quote = Some(letter),
            _ if letter == closer && (depth == 0 || closer == '}') => return Some(at),
            '[' => depth += 1,
            ']' => depth -= 1,
            _ => {}
        }
        escaped = letter == '\\' && !escaped;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render(template: &str) -> Result<String, String> {
        let root = r#"{"items":[{"n":"a","v":1,"x.y":"dot"},{"n":"b","v":2},{"n":"c","v":3}]}"#;
        Template::parse(template)?.render(&crate::value::json::parse(root).unwrap())
    }

    #[test]
    fn paths_select_as_kubectl_does() {
        assert_eq!(render("{.items[*].n}").unwrap(), "a b c");
        assert_eq!(render("{.items[-1:].n}|{.items[0,1].v}|{..v}").unwrap(), "c|1 2|1 2 3");
        assert_eq!(render(r#"{range .items[?(@.v>=2)]}{.n}{"\n"}{end}"#).unwrap(), "b\nc\n");
        assert_eq!(render(r"{.items[0].x\.y} {.items[?(@.n=='b')]['n','v']}").unwrap(), "dot b 2");
    }

    #[test]
    fn mistakes_are_named() {
        assert_eq!(render("{.items[7]}").unwrap_err(), "array index out of bounds: index 7, length 3");
        assert_eq!(render("{.items").unwrap_err(), "unclosed action");
    }
}
