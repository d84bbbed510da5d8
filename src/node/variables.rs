//! A container's environment: its own variables, the downward API, and those that name the Services.

use super::network::dns;
use super::{ContainerId, ContainerRuntime};
use crate::api::container::Container;
use crate::api::{Kind, Object, Pod};
use crate::apiserver::Store;
use crate::value::quantity::Quantity;
use crate::value::{Text, Value, base64};
use std::rc::Rc;

/// Linux refuses to start a program with a longer argument or variable, or with more of them in all.
pub(super) const LONGEST_WORD: usize = 128 << 10;
const MOST_BYTES: usize = 2 << 20;
const PATH: &str = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

type Pairs = Vec<(Text, Text)>;

/// What a container was told at its start. Later changes never reach it.
#[derive(Clone, PartialEq)]
pub(super) struct Variables {
    own: Pairs,
    /// Shared by all that started while the Services stayed the same.
    services: Rc<[Object]>,
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<Text> {
        let find = |pairs: &[(Text, Text)]| pairs.iter().rfind(|(each, _)| **each == *name).map(|it| it.1.clone());
        find(&self.own).or_else(|| self.services.iter().find_map(|service| find(&links(service))))
    }

    /// Fills in each `$(NAME)` that has a value. `$$` is a plain `$`.
    pub fn expand(&self, text: &str) -> String {
        let (mut expanded, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('$').filter(|_| expanded.len() <= LONGEST_WORD) {
            expanded.push_str(before);
            rest = match after.strip_prefix('(').and_then(|inner| inner.split_once(')')) {
                Some((name, later)) => {
                    expanded.push_str(&self.get(name).unwrap_or_else(|| format!("$({name})").into()));
                    later
                }
                None => {
                    expanded.push('$');
                    after.strip_prefix('$').unwrap_or(after)
                }
            };
        }
        expanded + rest
    }

    pub fn expand_all(&self, words: Vec<String>) -> Vec<String> {
        let mut bytes = 0;
        let expand = |word: String| {
            let word = if word.contains('$') && bytes <= MOST_BYTES { self.expand(&word) } else { word };
            bytes += word.len();
            word
        };
        words.into_iter().map(expand).collect()
    }

    pub fn fit_with(&self, words: &[String]) -> bool {
        let sizes = || self.own.iter().map(|(_, value)| value.len()).chain(words.iter().map(String::len));
        sizes().all(|size| size <= LONGEST_WORD) && sizes().sum::<usize>() <= MOST_BYTES
    }
}

impl ContainerRuntime<'_> {
    pub(super) fn variables_for(&mut self, container: Container) -> Variables {
        let (pod, store) = (container.pod, self.store);
        let mut variables = Variables { own: Vec::new(), services: self.linked_services(pod) };
        for source in container.spec().items_at("envFrom") {
            let sources = [(Kind::ConfigMap, "configMapRef.name"), (Kind::Secret, "secretRef.name")].into_iter();
            for object in sources.filter_map(|(kind, path)| store.find(kind, pod.namespace(), source.str_at(path))) {
                let named = |(key, value): (&Text, Text)| (format!("{}{key}", source.str_at("prefix")).into(), value);
                variables.own.extend(data_of(object).map(named));
            }
        }
        let mut bytes = 0;
        for variable in container.spec().items_at("env") {
            let value = match variable.entry("valueFrom") {
                Some(source) => self.referenced_value(container, source),
                None if variable.str_at("value").contains('$') && bytes <= MOST_BYTES => {
                    Some(variables.expand(variable.str_at("value")).into())
                }
                None => Some(variable.get("value").text()),
            };
            bytes += value.as_ref().map_or(0, |value| value.len());
            variables.own.extend(value.map(|value| (variable.get("name").text(), value)));
        }
        variables
    }

    fn referenced_value(&self, container: Container, source: &Value) -> Option<Text> {
        let (kind, reference) = source.entries().first()?;
        let keyed = |kind: Kind| {
            let object = self.store.find(kind, container.pod.namespace(), reference.str_at("name"))?;
            data_of(object).find(|(key, _)| ***key == *reference.str_at("key")).map(|(_, value)| value)
        };
        match &**kind {
            "configMapKeyRef" => keyed(Kind::ConfigMap),
            "secretKeyRef" => keyed(Kind::Secret),
            "resourceFieldRef" => Some(resource(self.store, container, reference)),
            _ if reference.str_at("fieldPath").starts_with("status.podIP") => {
                Some(self.nodes.sandbox(&container.pod)?.address.to_string().into())
            }
            _ => Some(field(&container.pod, reference.str_at("fieldPath"))),
        }
    }

    /// The API's own Service and, unless the pod declines them, those of its namespace.
    fn linked_services(&mut self, pod: Pod) -> Rc<[Object]> {
        let wants_all = pod.spec().entry("enableServiceLinks") != Some(&false.into());
        let namespace: Text = if wants_all { pod.key().namespace.clone() } else { Text::default() };
        if let Some(services) = self.nodes.service_links.get(&namespace) {
            return services.clone();
        }
        let api = self.store.find(Kind::Service, "default", "kubernetes");
        let neighbours = self.store.each(Kind::Service, &namespace).filter(|it| wants_all && Some(*it) != api);
        let has_address = |service: &&Object| !matches!(service.str_at("spec.clusterIP"), "" | "None");
        let services: Rc<[Object]> = api.into_iter().chain(neighbours).filter(has_address).cloned().collect();
        self.nodes.service_links.insert(namespace, services.clone());
        services
    }

    /// All that a new process in the container is given. Of two with one name, only the stronger is there.
    pub(super) fn environment(&self, id: ContainerId) -> Pairs {
        let (Some(container), Some(instance)) = (self.spec(id), self.nodes.instance(id)) else { return Vec::new() };
        let home = if self.user(id).user == 0 { "/root" } else { "/" };
        let machine = dns::machine_name(container.pod);
        let usual = [("PATH", PATH), ("HOSTNAME", &machine), ("HOME", home)];
        let mut pairs: Pairs = usual
            .iter()
            .chain(instance.image.variables)
            .map(|(name, value)| ((*name).into(), (*value).into()))
            .collect();
        pairs.extend(instance.variables.services.iter().flat_map(links));
        pairs.extend(instance.variables.own.iter().cloned());
        let mut seen = std::collections::BTreeSet::new();
        pairs.reverse();
        pairs.retain(|(name, _)| seen.insert(name.clone()));
        pairs.reverse();
        pairs
    }
}

/// The keys of a ConfigMap or a Secret, with their values as text.
pub(super) fn data_of(object: &Object) -> impl Iterator<Item = (&Text, Text)> {
    let decode = |value: &Value| String::from_utf8_lossy(&base64::decode(value.str()).unwrap_or_default()).into();
    let data = object.get("data").entries().iter();
    let data =
        data.map(move |(key, value)| (key, if object.kind() == Kind::Secret { decode(value) } else { value.text() }));
    data.chain(object.get("binaryData").entries().iter().map(move |(key, value)| (key, decode(value))))
}

/// What the downward API gives for a path such as `metadata.labels['app']`.
pub(super) fn field(pod: &Value, path: &str) -> Text {
    if let Some((map, key)) = path.split_once("['") {
        return pod.at(map).get(key.trim_end_matches("']")).text();
    }
    match pod.at(path) {
        Value::Map(entries) => {
            let lines: Vec<String> = entries.iter().map(|(key, value)| format!("{key}={:?}", value.str())).collect();
            lines.join("\n").into()
        }
        Value::List(addresses) => addresses.first().map(|first| first.get("ip").text()).unwrap_or_default(),
        value => value.text(),
    }
}

/// A request or limit in units of the divisor, rounded up. Without a limit, a container may use the whole node.
pub(super) fn resource(store: &Store, container: Container, reference: &Value) -> Text {
    let container = container.pod.container_named(reference.str_at("containerName")).unwrap_or(container);
    let (side, name) = reference.str_at("resource").split_once('.').unwrap_or_default();
    let of_node = || store.find(Kind::Node, "", container.pod.node())?.at("status.allocatable").entry(name);
    let given = container.spec().get("resources").get(side).entry(name);
    let amount = given.or_else(|| of_node().filter(|_| side == "limits")).map_or(0, |it| Quantity::of(it).millis());
    let divisor = Some(Quantity::of(reference.get("divisor")).millis()).filter(|it| *it > 0).unwrap_or(1000);
    (amount.max(0) as u64).div_ceil(divisor as u64).to_string().into()
}

/// The variables that name one Service, in Kubernetes' form and in that of Docker's links.
fn links(service: &Object) -> Pairs {
    let shout = |name: &str| name.to_ascii_uppercase().replace('-', "_");
    let (prefix, address) = (shout(service.name()), service.str_at("spec.clusterIP"));
    let mut pairs = vec![(format!("{prefix}_SERVICE_HOST"), address.to_string())];
    for (index, port) in service.items_at("spec.ports").iter().enumerate() {
        let (number, protocol) = (port.get("port").to_string(), port.str_at("protocol"));
        let url = format!("{}://{address}:{number}", protocol.to_ascii_lowercase());
        if index == 0 {
            pairs.extend([(format!("{prefix}_SERVICE_PORT"), number.clone()), (format!("{prefix}_PORT"), url.clone())]);
        }
        if let Some(name) = port.entry("name") {
            pairs.push((format!("{prefix}_SERVICE_PORT_{}", shout(name.str())), number.clone()));
        }
        let link = format!("{prefix}_PORT_{number}_{protocol}");
        pairs.extend([
            (format!("{link}_PROTO"), protocol.to_ascii_lowercase()),
            (format!("{link}_PORT"), number),
            (format!("{link}_ADDR"), address.into()),
            (link, url),
        ]);
    }
    pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect()
}
