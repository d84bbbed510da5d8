//! A bound on the work of a query. A few letters of JSONPath can ask for more than any machine could do.

use crate::value::Value;
use std::cell::Cell;

/// In nodes, or in eight bytes of text.
const FOR_ANY_QUERY: usize = 2_000_000;
/// A query may also go through its whole input this many times.
const PASSES: usize = 100;

pub struct Fuel<'a> {
    spent: Cell<usize>,
    allowed: Cell<usize>,
    /// Weighed only if the first allowance runs out, which few queries come near.
    input: Cell<Option<&'a Value>>,
}

impl<'a> Fuel<'a> {
    pub fn for_query_of(input: &'a Value) -> Fuel<'a> {
        Fuel { spent: Cell::new(0), allowed: Cell::new(FOR_ANY_QUERY), input: Cell::new(Some(input)) }
    }

    /// Once it has failed, it always does.
    pub fn spend(&self, amount: usize) -> Result<(), String> {
        self.spent.set(self.spent.get().saturating_add(amount));
        if self.spent > self.allowed
            && let Some(input) = self.input.take()
        {
            self.allowed.set(weight(input).saturating_mul(PASSES).saturating_add(FOR_ANY_QUERY));
        }
        if self.spent > self.allowed { Err("the query is over kubestep's limit on work".into()) } else { Ok(()) }
    }

    /// Pays for a value as if none of its parts were shared, since that is what printing it costs.
    pub fn spend_on(&self, value: &Value) -> Result<(), String> {
        self.spend(own_weight(value))?;
        value.children().try_for_each(|child| self.spend_on(child))
    }
}

fn own_weight(value: &Value) -> usize {
    1 + value.entries().iter().fold(value.str().len(), |bytes, (key, _)| bytes + key.len()) / 8
}

fn weight(value: &Value) -> usize {
    value.children().map(weight).fold(own_weight(value), usize::saturating_add)
}
