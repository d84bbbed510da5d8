//! An ordered map whose copies share their nodes: a B+ tree that copies a node before it changes a shared one.
//!
//! Nodes split but never merge; an empty one is dropped. A tree that has shrunk is a little deeper than it need be.

use std::cmp::Ordering;
use std::rc::Rc;

/// A wider node makes the tree shallower, but costs more to copy.
const WIDTH: usize = 16;

#[derive(Clone)]
pub struct Tree<K, V> {
    root: Option<Node<K, V>>,
    len: usize,
}

/// Never empty. It holds only values or only children.
type Node<K, V> = Rc<Vec<Entry<K, V>>>;
type Entry<K, V> = (K, Slot<K, V>);

#[derive(Clone)]
enum Slot<K, V> {
    Value(V),
    /// None of its keys is less than the key beside it. A first child's key means nothing.
    Child(Node<K, V>),
}

/// Something that a key can be looked up by, without making a key of it.
pub trait Probe<K> {
    fn compare(&self, key: &K) -> Ordering;
}

impl<K: Ord> Probe<K> for K {
    fn compare(&self, key: &K) -> Ordering {
        self.cmp(key)
    }
}

/// The child that covers `probe` or, in a leaf, its entry. `Err` is the place in a leaf that it would take.
fn locate<K, V>(entries: &[Entry<K, V>], probe: &impl Probe<K>) -> Result<usize, usize> {
    let is_branch = matches!(entries, [(_, Slot::Child(_)), ..]);
    let (mut low, mut high) = (usize::from(is_branch), entries.len());
    while low < high {
        let middle = (low + high) / 2;
        match probe.compare(&entries[middle].0) {
            Ordering::Less => high = middle,
            Ordering::Equal => return Ok(middle),
            Ordering::Greater => low = middle + 1,
        }
    }
    if is_branch { Ok(low - 1) } else { Err(low) }
}

impl<K, V> Default for Tree<K, V> {
    fn default() -> Self {
        Tree { root: None, len: 0 }
    }
}

impl<K: Ord + Clone, V: Clone> Tree<K, V> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn get(&self, probe: &impl Probe<K>) -> Option<&V> {
        let mut node = self.root.as_ref()?;
        loop {
            match &node[locate(node, probe).ok()?].1 {
                Slot::Value(value) => return Some(value),
                Slot::Child(child) => node = child,
            }
        }
    }

    pub fn get_mut(&mut self, key: &impl Probe<K>) -> Option<&mut V> {
        let mut node = self.root.as_mut()?;
        loop {
            let at = locate(node, key).ok()?;
            match &mut Rc::make_mut(node)[at].1 {
                Slot::Value(value) => return Some(value),
                Slot::Child(child) => node = child,
            }
        }
    }

    /// The key's value, which starts as the default.
    pub fn slot(&mut self, key: &K) -> &mut V
    where
        V: Default,
    {
        if self.get(key).is_none() {
            self.insert(key.clone(), V::default());
        }
        self.get_mut(key).expect("just inserted")
    }

    /// The value of the least key.
    pub fn first(&self) -> Option<&V> {
        self.first_entry().map(|(_, value)| value)
    }

    pub(crate) fn first_entry(&self) -> Option<(&K, &V)> {
        let mut node = self.root.as_ref()?;
        loop {
            match &node[0] {
                (key, Slot::Value(value)) => return Some((key, value)),
                (_, Slot::Child(child)) => node = child,
            }
        }
    }

    pub(crate) fn last_key(&self) -> Option<&K> {
        let mut node = self.root.as_ref()?;
        loop {
            match node.last()? {
                (key, Slot::Value(_)) => return Some(key),
                (_, Slot::Child(child)) => node = child,
            }
        }
    }

    pub fn iter(&self) -> Iter<'_, K, V> {
        let mut iter = Iter { root: self.root.as_ref(), leaf: &[], next_leaf: None };
        iter.descend(|_| Ok(0));
        iter
    }

    /// The entries whose keys are not less than `start`.
    pub fn iter_from(&self, start: &impl Probe<K>) -> Iter<'_, K, V> {
        let mut iter = Iter { root: self.root.as_ref(), leaf: &[], next_leaf: None };
        iter.descend(|entries| locate(entries, start));
        iter
    }

    /// Returns the value that the key had.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        let root = self.root.get_or_insert_default();
        let replaced = insert_below(root, key, value);
        if let Some(right) = split_if_full(root) {
            let left = (root[0].0.clone(), Slot::Child(root.clone()));
            *root = Rc::new(vec![left, right]);
        }
        self.len += usize::from(replaced.is_none());
        replaced
    }

    pub fn remove(&mut self, key: &impl Probe<K>) -> Option<V> {
        // Looking first keeps the nodes shared if the key is absent, as it often is.
        self.get(key)?;
        self.remove_present(key)
    }

    /// [`Tree::remove`], for a key that is known to be there.
    pub(crate) fn remove_present(&mut self, key: &impl Probe<K>) -> Option<V> {
        let root = self.root.as_mut()?;
        let removed = remove_below(root, key)?;
        self.len -= 1;
        match &root[..] {
            [] => self.root = None,
            [(_, Slot::Child(only))] => *root = only.clone(),
            _ => {}
        }
        Some(removed)
    }
}

fn insert_below<K: Ord + Clone, V: Clone>(node: &mut Node<K, V>, key: K, value: V) -> Option<V> {
    let entries = Rc::make_mut(node);
    let (at, new, replaced) = match locate(entries, &key) {
        Err(at) => (at, Some((key, Slot::Value(value))), None),
        Ok(at) => match &mut entries[at].1 {
            Slot::Value(old) => return Some(std::mem::replace(old, value)),
            Slot::Child(child) => {
                let replaced = insert_below(child, key, value);
                (at + 1, split_if_full(child), replaced)
            }
        },
    };
    if let Some(new) = new {
        // History keeps many copies of a node, so spare room would add up.
        entries.reserve_exact(if entries.len() == entries.capacity() { 4 } else { 0 });
        entries.insert(at, new);
    }
    replaced
}

/// Moves the upper half of a node that has outgrown its width into a new sibling.
fn split_if_full<K: Clone, V: Clone>(node: &mut Node<K, V>) -> Option<Entry<K, V>> {
    let upper = (node.len() > WIDTH).then(|| Rc::make_mut(node).split_off(WIDTH / 2))?;
    // Keys that only grow, such as births, never come back to the lower half.
    Rc::make_mut(node).shrink_to_fit();
    Some((upper[0].0.clone(), Slot::Child(Rc::new(upper))))
}

fn remove_below<K: Ord + Clone, V: Clone>(node: &mut Node<K, V>, key: &impl Probe<K>) -> Option<V> {
    let at = locate(node, key).ok()?;
    let (entries, mut removed) = (Rc::make_mut(node), None);
    if let Slot::Child(child) = &mut entries[at].1 {
        removed = remove_below(child, key);
        if !child.is_empty() {
            return removed;
        }
    }
    match entries.remove(at).1 {
        Slot::Value(value) => Some(value),
        Slot::Child(_) => removed,
    }
}

/// Keeps no path: at the end of a leaf it looks the next one up from the root.
pub struct Iter<'a, K, V> {
    root: Option<&'a Node<K, V>>,
    leaf: &'a [Entry<K, V>],
    next_leaf: Option<&'a K>,
}

impl<K, V> Default for Iter<'_, K, V> {
    fn default() -> Self {
        Iter { root: None, leaf: &[], next_leaf: None }
    }
}

impl<K, V> Iter<'_, K, V> {
    fn descend(&mut self, find: impl Fn(&[Entry<K, V>]) -> Result<usize, usize>) {
        let Some(mut node) = self.root else { return };
        loop {
            let (Ok(at) | Err(at)) = find(node);
            let Some((_, Slot::Child(child))) = node.get(at) else { return self.leaf = &node[at..] };
            self.next_leaf = node.get(at + 1).map(|(key, _)| key).or(self.next_leaf);
            node = child;
        }
    }
}

impl<'a, K: Ord, V> Iter<'a, K, V> {
    /// Moves past `key`, which must lie ahead, and returns its value. Keys that are close together share one search.
    pub fn skip_to(&mut self, key: &K) -> Option<&'a V> {
        if !matches!(self.leaf, [(next, _), ..] if next == key) {
            self.next_leaf = None;
            self.descend(|entries| locate(entries, key));
        }
        let [(next, Slot::Value(value)), rest @ ..] = self.leaf else { return None };
        (next == key).then(|| self.leaf = rest).and(Some(value))
    }
}

impl<'a, K: Ord, V> Iterator for Iter<'a, K, V> {
    type Item = (&'a K, &'a V);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let [(key, Slot::Value(value)), rest @ ..] = self.leaf {
                self.leaf = rest;
                return Some((key, value));
            }
            let start = self.next_leaf.take()?;
            self.descend(|entries| locate(entries, start));
        }
    }
}

impl<K: Ord + Clone, V: Clone + PartialEq> PartialEq for Tree<K, V> {
    fn eq(&self, other: &Self) -> bool {
        let shares_its_root = matches!((&self.root, &other.root), (Some(own), Some(others)) if Rc::ptr_eq(own, others));
        shares_its_root || self.len == other.len && self.iter().eq(other.iter())
    }
}

#[cfg(test)]
mod tests {
    use super::Tree;
    use crate::value::text::scramble;
    use std::collections::BTreeMap;

    #[test]
    fn it_agrees_with_the_standard_map_and_its_copies_never_change() {
        let (mut tree, mut model, mut copies) = (Tree::default(), BTreeMap::new(), Vec::new());
        for turn in 0..40_000u64 {
            // It grows and shrinks in turn, so that nodes split, empty and give up the root.
            let (key, is_growing) = (scramble(turn) % 1500, turn / 5000 % 2 == 0);
            let key = if is_growing { key } else { model.range(key..).chain(&model).next().map_or(0, |(key, _)| *key) };
            if is_growing == (turn % 5 > 0) {
                assert_eq!(tree.insert(key, turn), model.insert(key, turn));
            } else {
                assert_eq!(tree.remove(&key), model.remove(&key));
            }
            let probe = scramble(!turn) % 1500;
            assert_eq!(tree.get_mut(&probe).map(|value| *value += 1), model.get_mut(&probe).map(|value| *value += 1));
            assert_eq!(
                (tree.get(&probe), tree.first(), tree.len()),
                (model.get(&probe), model.values().next(), model.len())
            );
            assert!(tree.iter_from(&probe).take(20).eq(model.range(probe..).take(20)));
            let mut cursor = tree.iter();
            assert!((probe..probe + 40).all(|key| cursor.skip_to(&key) == model.get(&key)));
            copies.extend((turn % 500 == 0).then(|| (tree.clone(), model.clone())));
        }
        assert!(copies.iter().all(|(tree, model)| tree.iter().eq(model)));
    }
}
