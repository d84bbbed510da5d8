//! Each reading of an index, after any writes, against going through all the objects. A failure names its seed.

use super::{Class, Query, Scope, Term};
use crate::api::{Key, Kind, Object, Pod, Selector, Service};
use crate::apiserver::{Change, Store, quota};
use crate::map;
use crate::value::Value;
use crate::value::quantity::Quantity;
use crate::value::text::scramble;

const NAMESPACES: [&str; 2] = ["one", "two"];
const VALUES: [&str; 3] = ["a", "b", ""];
const SELECTORS: [&str; 7] = ["", "app=a", "app=b,tier=a", "tier=", "app in (a,b)", "!tier", "app=a,tier!=b"];

struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 += 1;
        (scramble(self.0) % bound as u64) as usize
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len())]
    }

    fn labels(&mut self) -> Value {
        let mut value = || (self.below(4) > 0).then(|| self.pick(&VALUES));
        map! {"app": value(), "tier": value()}
    }
}

fn write_at_random(store: &mut Store, dice: &mut Dice) {
    let kind = [Kind::Node, Kind::Service, Kind::Service, Kind::Pod][dice.below(30).min(3)];
    let names = if kind == Kind::Node { 3 } else { 60 };
    let key = Key::new(kind, dice.pick(&NAMESPACES), &format!("name-{}", dice.below(names)));
    let owners = (0..dice.below(3)).map(|_| map! {"uid": dice.pick(&VALUES)});
    let metadata = map! {"ownerReferences": Value::list(owners), "labels": dice.labels()};
    let requests = map! {"memory": dice.pick(&["0", "1Mi", "1M", "1000", "1k", "1e3", "1048576"])};
    let spec = map! {
        "selector": (dice.below(5) > 0).then(|| dice.labels()),
        "nodeName": format!("name-{}", dice.below(4)),
        "containers": vec![map! {"resources": map! {"requests": requests}}],
    };
    let value = map! {"metadata": metadata, "spec": spec, "status": map! {"phase": dice.pick(&["Running", "Failed"])}};
    let before = store.get(&key).cloned();
    let after = match &before {
        None => Some(Object::new(key, value, dice.0)),
        Some(_) if dice.below(3) == 0 => None,
        Some(old) if dice.below(2) == 0 => Some(old.revised(old.with("status", value.get("status")))),
        Some(old) => Some(old.revised(value)),
    };
    store.apply(&Change { before, after });
}

/// Calls `check` between random writes, which sometimes are many, and sometimes go back to an earlier copy.
fn between_writes(check: fn(&Store, &mut Dice, &str)) {
    for seed in 0..12 {
        let (dice, mut store, mut earlier) = (&mut Dice(seed << 32), Store::default(), Store::default());
        for turn in 0..200 {
            let writes = if dice.below(25) == 0 { 200 } else { dice.below(6) };
            (0..writes).for_each(|_| write_at_random(&mut store, dice));
            match dice.below(12) {
                0 => earlier = store.clone(),
                1 => std::mem::swap(&mut store, &mut earlier),
                _ => {}
            }
            (0..3).for_each(|_| check(&store, dice, &format!("seed {seed}, turn {turn}")));
        }
    }
}

fn keys<'a>(objects: impl IntoIterator<Item = &'a Object>) -> Vec<&'a Key> {
    objects.into_iter().map(Object::key).collect()
}

#[test]
fn an_index_holds_what_filing_each_object_of_its_scope_gives() {
    between_writes(|store, dice, at| {
        let (namespace, value) = (dice.pick(&NAMESPACES), dice.pick(&VALUES));
        let (scope, is_in): (_, &dyn Fn(&Object) -> bool) = match dice.below(4) {
            0 => (Scope::All(Kind::Pod, ""), &|_| true),
            1 => (Scope::All(Kind::Pod, namespace), &|pod| pod.namespace() == namespace),
            2 => (Scope::PodsOf(value), &|pod| pod.owner_references().iter().any(|it| it.str_at("uid") == value)),
            _ => (Scope::PodsLabelled(namespace, "app", value), &|pod| {
                pod.namespace() == namespace && *pod.labels().get("app") == value.into()
            }),
        };
        let label = dice.pick(&["app", "tier"]);
        let of_node = |pod: &Object| store.find(Kind::Node, "", Pod(pod).node()).map_or("none", |it| it.label(label));
        let file = |pod: &Object| {
            let entry = Class::of("node", of_node(pod)).at(pod.label(label)).noting(pod.labels().clone());
            Vec::from_iter((!pod.is_finished()).then_some(entry))
        };
        let query = Query::new("test", &[&label.into()]).reading_nodes();
        let index = store.index_expecting(scope, query, &|| vec![Class::of("node", "a")], &file);
        let mut sizes = Vec::new();
        for name in ["", "a", "b", "none"] {
            let pods = store.each(Kind::Pod, "").filter(|pod| is_in(pod) && !pod.is_finished() && of_node(pod) == name);
            let (mut pods, class) = (pods.collect::<Vec<_>>(), Class::of("node", name));
            pods.sort_by_key(|pod| (pod.label(label), pod.born()));
            assert!(index.members(&class).eq(pods.iter().copied()), "{at}");
            assert!(index.notes(&class).eq(pods.iter().map(|pod| pod.labels())), "{at}");
            let later = pods.iter().copied().filter(|pod| pod.label(label) >= "b");
            assert_eq!(keys(index.members_from(&class, "b".into())), keys(later), "{at}");
            assert_eq!(index.size(&class), pods.len(), "{at}");
            sizes.extend((name == "a" || !pods.is_empty()).then_some((pods.len(), name)));
        }
        assert!(index.classes(Term::Word("node")).map(|it| it.1.str()).eq(sizes.iter().map(|it| it.1)), "{at}");
        sizes.sort();
        assert!(index.by_size("node", 0).map(|(size, name)| (size, name.str())).eq(sizes), "{at}");
    });
}

#[test]
fn selectors_find_what_a_search_finds_in_both_directions() {
    between_writes(|store, dice, at| {
        let (namespace, selector) = (dice.pick(&NAMESPACES), Selector::parse(dice.pick(&SELECTORS)).unwrap());
        let matching = keys(store.each(Kind::Pod, namespace).filter(|pod| selector.matches(pod.labels())));
        assert_eq!(keys(store.selected(Kind::Pod, namespace, &selector)), matching, "{at}");
        let around = keys(store.in_scope(store.scope_around(namespace, &selector)));
        assert!(matching.iter().all(|key| around.contains(key)), "{at}");
        let labels = dice.labels();
        let services = store.each(Kind::Service, namespace).filter(|service| Service(service).selects(&labels));
        assert_eq!(keys(store.selecting(Kind::Service, namespace, &labels)), keys(services), "{at}");
    });
}

#[test]
fn a_quota_uses_the_sum_over_the_pods_in_the_same_notation() {
    between_writes(|store, dice, at| {
        let namespace = dice.pick(&NAMESPACES);
        let pods = store.each(Kind::Pod, namespace).filter(|pod| !pod.is_finished());
        let charges = pods.map(|pod| crate::api::pod::total(pod.spec(), "requests", "memory"));
        let sum = charges.fold(Quantity::default(), Quantity::plus);
        assert_eq!(quota::used(store, namespace, "requests.memory").to_string(), sum.to_string(), "{at}");
    });
}
