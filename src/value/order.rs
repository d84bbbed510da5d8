//! Sorting.

use std::cmp::Ordering;

/// A stable sort. All callers share one copy of the algorithm, which is several kB of Wasm for each copy.
pub fn sorted<T>(items: Vec<T>, compare: &dyn Fn(&T, &T) -> Ordering) -> Vec<T> {
    fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_unstable_by(|a, b| compare(*a, *b).then(a.cmp(b)));
        order
    }
    let order = order(items.len(), &|a, b| compare(&items[a], &items[b]));
    let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
    order.into_iter().filter_map(|at| items[at].take()).collect()
}

/// The first `count` of what [`sorted`] would give. Most items cost one comparison.
pub fn least<T>(items: impl Iterator<Item = T>, count: usize, compare: &dyn Fn(&T, &T) -> Ordering) -> Vec<T> {
    let best = |kept| {
        let mut kept = sorted(kept, compare);
        kept.truncate(count);
        kept
    };
    let (mut kept, mut has_bar) = (Vec::new(), false);
    for item in items.filter(|_| count > 0) {
        if !has_bar || compare(&item, &kept[count - 1]).is_lt() {
            kept.push(item);
        }
        if kept.len() / 2 >= count {
            (kept, has_bar) = (best(kept), true);
        }
    }
    best(kept)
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
