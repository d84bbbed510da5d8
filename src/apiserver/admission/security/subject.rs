//! A pod under review, and the ways to name the parts of it that break a control.

use super::standard::Version;
use crate::api::pod;
use crate::value::text::join;
use crate::value::{Value, json, sorted};

pub struct Violation {
    pub reason: &'static str,
    pub detail: String,
}

/// `None` if there is no detail, since nothing broke the control.
pub fn violation(reason: &'static str, details: impl IntoIterator<Item = String>) -> Option<Violation> {
    let detail = details.into_iter().collect::<Vec<_>>().join("; ");
    (!detail.is_empty()).then_some(Violation { reason, detail })
}

/// A pod or a template, with the version of the standard that it is held to.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub pod: &'a Value,
    pub version: Version,
}

/// The pod and the containers that are at fault, with the values that they may not have.
#[derive(Default)]
pub struct Offenders<'a> {
    pub has_pod: bool,
    pub names: Vec<&'a str>,
    pub values: Vec<String>,
}

/// Finds the forbidden values in a container, a volume or a pod's spec.
pub type Search<'a> = &'a dyn Fn(&Value) -> Vec<String>;

impl<'a> Subject<'a> {
    pub fn spec(self) -> &'a Value {
        self.pod.get("spec")
    }

    pub fn is_since(self, minor: u32) -> bool {
        self.version >= Version(minor)
    }

    pub fn containers(self, search: Search) -> Offenders<'a> {
        Offenders::among(pod::all_containers(self.spec()).collect(), search)
    }

    pub fn volumes(self, search: Search) -> Offenders<'a> {
        Offenders::among(self.spec().items_at("volumes").iter().collect(), search)
    }

    pub fn pod_and_containers(self, search: Search) -> Offenders<'a> {
        let (mut offenders, own) = (self.containers(search), search(self.spec()));
        offenders.has_pod = !own.is_empty();
        offenders.add_values(own);
        offenders
    }
}

/// The search for a field of `securityContext` whose value, null if it is unset, is not allowed.
pub fn setting(path: &'static str, allows: impl Fn(&Value) -> bool) -> impl Fn(&Value) -> Vec<String> {
    move |holder| {
        let value = holder.get("securityContext").at(path);
        if allows(value) { Vec::new() } else { vec![value.to_string()] }
    }
}

impl<'a> Offenders<'a> {
    fn among(parts: Vec<&'a Value>, search: Search) -> Offenders<'a> {
        let mut offenders = Offenders::default();
        for part in parts {
            let found = search(part);
            if !found.is_empty() {
                offenders.names.push(part.str_at("name"));
                offenders.add_values(found);
            }
        }
        offenders
    }

    fn add_values(&mut self, more: Vec<String>) {
        self.values = sorted([std::mem::take(&mut self.values), more].concat(), &Ord::cmp);
        self.values.dedup();
    }

    /// Such as `pod and containers "a", "b"`.
    pub fn who(&self, noun: &str) -> Option<String> {
        let named =
            (!self.names.is_empty()).then(|| format!("{} {}", plural(noun, self.names.len()), quoted(&self.names)));
        let all = join(self.has_pod.then(|| "pod".to_string()).into_iter().chain(named), " and ");
        (!all.is_empty()).then_some(all)
    }

    /// Such as `container "a" must not set runAsUser=0`.
    pub fn must(&self, duty: &str) -> Option<String> {
        self.who("container").map(|who| format!("{who} must {duty}"))
    }

    /// Such as `containers "a", "b" use hostPorts 80, 443`.
    pub fn using(&self, noun: &str, thing: &str, values: &str) -> Option<String> {
        let verb = if self.names.len() == 1 { "uses" } else { "use" };
        self.who(noun).map(|who| format!("{who} {verb} {} {values}", plural(thing, self.values.len())))
    }

    pub fn quoted_values(&self) -> String {
        quoted(&self.values)
    }
}

fn plural(noun: &str, count: usize) -> String {
    format!("{noun}{}", if count == 1 { "" } else { "s" })
}

fn quoted(words: &[impl AsRef<str>]) -> String {
    join(words.iter().map(|word| json::quote(word.as_ref())), ", ")
}
