//! Sorting.

use std::cmp::Ordering;

/// A stable sort, as an expression.
pub fn sorted<T>(items: Vec<T>, compare: &dyn Fn(&T, &T) -> Ordering) -> Vec<T> {
    if items.len() < 2 {
        return items;
    }
    let order = sorted_positions(items.len(), &|a, b| compare(&items[a], &items[b]));
    let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
    order.into_iter().filter_map(|position| items[position].take()).collect()
}

/// Not generic, because the standard sort adds 4 kB to the page for each type that it sorts.
fn sorted_positions(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_by(|a, b| compare(*a, *b));
    positions
}

/// The first `count` of what [`sorted`] would give.
pub fn least<T>(items: impl Iterator<Item = T>, count: usize, compare: &dyn Fn(&T, &T) -> Ordering) -> Vec<T> {
    sorted(items.collect(), compare).into_iter().take(count).collect()
}

#[cfg(test)]
mod tests {
    use super::{least, sorted};
    use crate::value::text::scramble;

    #[test]
    fn the_least_items_are_the_start_of_a_stable_sort() {
        let items: Vec<(u64, u64)> = (0..200).map(|serial| (scramble(serial) % 9, serial)).collect();
        let all = sorted(items.clone(), &|a, b| a.0.cmp(&b.0));
        assert!(all.is_sorted());
        for count in [0, 1, 2, 30, 199, 200, 500] {
            assert_eq!(least(items.iter().copied(), count, &|a, b| a.0.cmp(&b.0)), all[..count.min(200)]);
        }
    }
}
