//! Label selectors, from a manifest or from `-l`.

use crate::map;
use crate::value::text::{join, shared};
use crate::value::{Text, Value, sorted};
use std::fmt;

/// Requirements that must all hold. With none, it selects everything.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selector(Vec<Requirement>);

#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    pub key: Text,
    operator: Operator,
    pub values: Vec<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Equals,
    NotEquals,
    In,
    NotIn,
    Exists,
    DoesNotExist,
    Gt,
    Lt,
}

const NAMED: [(&str, Operator); 6] = [
    ("In", Operator::In),
    ("NotIn", Operator::NotIn),
    ("Exists", Operator::Exists),
    ("DoesNotExist", Operator::DoesNotExist),
    ("Gt", Operator::Gt),
    ("Lt", Operator::Lt),
];

impl Selector {
    /// From a plain map of labels, as in a Service or a `nodeSelector`.
    pub fn of_labels(labels: &Value) -> Selector {
        let equals = |(key, value): &(Text, Value)| Requirement::new(key, Operator::Equals, vec![value.text()]);
        Selector(labels.entries().iter().map(equals).collect())
    }

    /// From `matchLabels` and `matchExpressions`.
    pub fn of(selector: &Value) -> Selector {
        let mut all = Selector::of_labels(selector.get("matchLabels"));
        all.0.extend(Selector::of_expressions(selector.get("matchExpressions")).0);
        all
    }

    pub fn of_expressions(expressions: &Value) -> Selector {
        let read = |expression: &Value| {
            let operator = NAMED.iter().find(|(name, _)| *name == expression.str_at("operator"));
            let values = expression.items_at("values").iter().map(Value::text).collect();
            Requirement::new(expression.str_at("key"), operator.map_or(Operator::In, |named| named.1), values)
        };
        Selector(expressions.items().iter().map(read).collect())
    }

    /// Reads `app=web,tier!=db,env in (a,b),!canary`.
    pub fn parse(text: &str) -> Result<Selector, String> {
        let mut in_set = false;
        let terms = text.split(|letter| {
            in_set = letter == '(' || in_set && letter != ')';
            letter == ',' && !in_set
        });
        terms
            .filter(|_| !text.trim().is_empty())
            .map(|term| Requirement::parse(term.trim()))
            .collect::<Result<_, _>>()
            .map(Selector)
    }

    pub fn requirements(&self) -> &[Requirement] {
        &self.0
    }

    /// The labels for which it allows just one value.
    pub(crate) fn fixed_labels(&self) -> impl Iterator<Item = (&Text, &Text)> {
        self.0.iter().filter_map(|requirement| match (requirement.operator, &requirement.values[..]) {
            (Operator::Equals | Operator::In, [value]) => Some((&requirement.key, value)),
            _ => None,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, labels: &Value) -> bool {
        self.0.iter().all(|requirement| requirement.accepts(labels.entry(&requirement.key).map(Value::str)))
    }

    /// As `matchLabels` and `matchExpressions`.
    pub fn to_value(&self) -> Value {
        let mut selector = map! {};
        for Requirement { key, operator, values } in &self.0 {
            let operator = if *operator == Operator::NotEquals { Operator::NotIn } else { *operator };
            match NAMED.iter().find(|named| named.1 == operator) {
                None => selector.slot("matchLabels").put(key, values.first().into()),
                Some((name, _)) => {
                    let expression = map! {"key": key, "operator": *name, "values": Value::list(values).nonzero()};
                    selector.slot("matchExpressions").items_mut().push(expression);
                }
            }
        }
        selector
    }
}

impl Requirement {
    fn new(key: &str, operator: Operator, values: Vec<Text>) -> Requirement {
        Requirement { key: shared(key), operator, values }
    }

    fn parse(term: &str) -> Result<Requirement, String> {
        if let Some(key) = term.strip_prefix('!') {
            return Ok(Requirement::new(key.trim(), Operator::DoesNotExist, Vec::new()));
        }
        let (key, rest) = term.split_at(term.find([' ', '=', '!', '<', '>', '(']).unwrap_or(term.len()));
        let rest = rest.trim_start();
        if key.is_empty() {
            return Err(format!(
                "found '{}', expected: !, identifier, or 'end of string'",
                rest.get(..1).unwrap_or(",")
            ));
        }
        if rest.is_empty() {
            return Ok(Requirement::new(key, Operator::Exists, Vec::new()));
        }
        use Operator::*;
        let signs =
            [("==", Equals), ("=", Equals), ("!=", NotEquals), (">", Gt), ("<", Lt), ("in", In), ("notin", NotIn)];
        let Some((operand, operator)) =
            signs.iter().find_map(|(sign, op)| Some((rest.strip_prefix(sign)?.trim(), *op)))
        else {
            let found = rest.split(' ').next().unwrap_or(rest);
            return Err(format!(
                "unable to parse requirement: found '{found}', expected: in, notin, =, ==, !=, gt, lt"
            ));
        };
        if !matches!(operator, In | NotIn) {
            return Ok(Requirement::new(key, operator, vec![operand.into()]));
        }
        let set =
            operand.strip_prefix('(').ok_or(format!("unable to parse requirement: found '{operand}' expected: '('"))?;
        let set = set.strip_suffix(')').ok_or("unable to parse requirement: found '', expected: ',' or ')'")?;
        Ok(Requirement::new(key, operator, set.split(',').map(|value| value.trim().into()).collect()))
    }

    /// Whether it holds for an object whose label has this value, or none.
    pub fn accepts(&self, label: Option<&str>) -> bool {
        let is_listed = || label.is_some_and(|label| self.values.iter().any(|value| **value == *label));
        let numbers = || Some((label?.parse::<i64>().ok()?, self.values.first()?.parse::<i64>().ok()?));
        match self.operator {
            Operator::Equals | Operator::In => is_listed(),
            Operator::NotEquals | Operator::NotIn => !is_listed(),
            Operator::Exists => label.is_some(),
            Operator::DoesNotExist => label.is_none(),
            Operator::Gt => numbers().is_some_and(|(label, bound)| label > bound),
            Operator::Lt => numbers().is_some_and(|(label, bound)| label < bound),
        }
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let term = |Requirement { key, operator, values }: Requirement| {
            let values = join(sorted(values, &Ord::cmp), ",");
            match operator {
                Operator::Equals => format!("{key}={values}"),
                Operator::NotEquals => format!("{key}!={values}"),
                Operator::In => format!("{key} in ({values})"),
                Operator::NotIn => format!("{key} notin ({values})"),
                Operator::Exists => key.to_string(),
                Operator::DoesNotExist => format!("!{key}"),
                Operator::Gt => format!("{key}>{values}"),
                Operator::Lt => format!("{key}<{values}"),
            }
        };
        f.write_str(&join(sorted(self.0.clone(), &|a, b| a.key.cmp(&b.key)).into_iter().map(term), ","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn negative_requirements_also_match_an_absent_label() {
        let selector = Selector::parse("tier!=db, env in (b, a),!canary,zone notin (x)").unwrap();
        assert!(selector.matches(&map! {"env": "a"}));
        assert!(!selector.matches(&map! {"env": "a", "canary": ""}));
        assert_eq!(selector.to_string(), "!canary,env in (a,b),tier!=db,zone notin (x)");
    }
}
