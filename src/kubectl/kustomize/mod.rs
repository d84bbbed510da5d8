//! Kustomize 5.7: `kubectl kustomize` and `-k`.
//!
//! A kustomization gathers objects from files, from other kustomizations and from its generators, and then transforms
//! them all. Generated objects get their hashes at the very end, so an overlay that changes their content changes their name.

mod fields;
mod generators;
mod patches;
mod resource;
mod transformers;

use super::Kubectl;
use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::command::{File, ShellState};
use crate::kubectl::advice::with_line;
use crate::say;
use crate::value::text::{closest, join};
use crate::value::{Text, Value, yaml};
use resource::Resource;

pub(super) const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const MOST_DEPTH: usize = 20;
const MOST_KUSTOMIZATIONS: usize = 200;

const LISTS: &str = "resources bases components configMapGenerator secretGenerator patches patchesStrategicMerge \
    patchesJson6902 labels images imageTags replicas";
const OTHER_FIELDS: &str =
    "apiVersion kind metadata namespace namePrefix nameSuffix commonLabels commonAnnotations generatorOptions";
const NOT_SIMULATED: &str = "replacements vars helmCharts helmGlobals helmChartInflationGenerator generators transformers \
    validators configurations crds openapi sortOptions buildMetadata";
const DEPRECATED: [(&str, &str); 5] = [
    ("bases", "resources"),
    ("commonLabels", "labels"),
    ("imageTags", "images"),
    ("patchesJson6902", "patches"),
    ("patchesStrategicMerge", "patches"),
];

/// One kustomization, with the folder that its paths start from.
struct Kustomization<'a> {
    fields: Value,
    folder: String,
    desk: &'a ShellState,
}

impl<'a> Kustomization<'a> {
    fn load(desk: &'a ShellState, folder: &str) -> Outcome<Kustomization<'a>> {
        let folder = folder.trim_end_matches('/');
        let text = FILE_NAMES.iter().find_map(|name| desk.read(&format!("{folder}/{name}"))).ok_or_else(|| {
            let names = "'kustomization.yaml', 'kustomization.yml' or 'Kustomization'";
            Failure::error(format!("unable to find one of {names} in directory '{folder}'"))
        })?;
        let fields = parse_one(&text, "invalid Kustomization")?;
        if fields.is_zero() {
            return Err(Failure::error("kustomization.yaml is empty"));
        }
        if !fields.is_map() {
            return Err(mistyped(&fields, "value of type types.Kustomization"));
        }
        fields.entries().iter().try_for_each(|(name, value)| check_field(name, value))?;
        Ok(Kustomization { fields, folder: folder.into(), desk })
    }

    /// A file in its folder or below it.
    fn read(&self, path: &str) -> Outcome<Text> {
        let folder = &self.folder;
        if path.starts_with('/') || path.trim_start_matches("./").starts_with("../") {
            let failure = Failure::error(format!("security; file '{folder}/{path}' is not in or below '{folder}'"));
            return Err(failure.hint(say!("Name the folder of another kustomization, or move the file here.")));
        }
        let missing = || Failure::error(format!("lstat {folder}/{path}: no such file or directory"));
        self.desk.read(&format!("{folder}/{path}")).ok_or_else(missing)
    }
}

fn mistyped(value: &Value, place: &str) -> Failure {
    Failure::error(format!("invalid Kustomization: json: cannot unmarshal {} into Go {place}", value.type_name()))
}

fn check_field(name: &str, value: &Value) -> Outcome<()> {
    let known: Vec<&str> = LISTS.split(' ').chain(OTHER_FIELDS.split(' ')).collect();
    if fields::is_among(name, NOT_SIMULATED) {
        return Err(Failure::error(format!("{name} in a kustomization is not simulated")));
    }
    if !known.contains(&name) {
        let hints = closest(name, &known).map(|name| say!("Did you mean {name}?", name)).into_iter().collect();
        return Err(Failure {
            hints,
            ..Failure::error(format!("invalid Kustomization: json: unknown field \"{name}\""))
        });
    }
    let fits = match name {
        "apiVersion" | "kind" | "namespace" | "namePrefix" | "nameSuffix" => value.is_str(),
        "resources" | "bases" | "components" | "patchesStrategicMerge" => {
            value.is_list() && value.children().all(Value::is_str)
        }
        _ if fields::is_among(name, LISTS) => value.is_list() && value.children().all(Value::is_map),
        _ => value.is_map(),
    };
    if fits || value.is_null() { Ok(()) } else { Err(mistyped(value, &format!("struct field Kustomization.{name}"))) }
}

/// Refuses a key of an entry that kustomize does not have, where it would otherwise be silently without effect.
fn check_keys(entry: &Value, known: &str) -> Outcome<()> {
    match entry.entries().iter().find(|(key, _)| !fields::is_among(key, known)) {
        Some((key, _)) => Err(Failure::error(format!("invalid Kustomization: json: unknown field \"{key}\""))),
        None => Ok(()),
    }
}

fn unreadable(what: &str, error: yaml::ParseError) -> Failure {
    Failure::error(format!("{what}: {}", error.message)).hint(with_line(&error.note))
}

fn parse_one(text: &str, what: &str) -> Outcome<Value> {
    yaml::parse_one(text).map_err(|error| unreadable(what, error))
}

fn parse_all(text: &str, what: &str) -> Outcome<Vec<Value>> {
    let parsed = yaml::parse(text);
    let objects = parsed.documents.iter().flat_map(yaml::Document::items).map(|document| document.value).collect();
    parsed.error.map_or(Ok(objects), |error| Err(unreadable(what, error)))
}

struct Build<'a> {
    desk: &'a ShellState,
    io: &'a mut Io,
    loaded: usize,
}

impl Build<'_> {
    /// Adds a kustomization's objects to `all`, and transforms them. Only a component starts with any.
    fn apply(&mut self, folder: &str, depth: usize, all: &mut Vec<Resource>) -> Outcome<()> {
        self.loaded += 1;
        if depth > MOST_DEPTH || self.loaded > MOST_KUSTOMIZATIONS {
            let limits = format!("{MOST_KUSTOMIZATIONS} kustomizations, {MOST_DEPTH} deep");
            return Err(Failure::error(format!("cycle detected, or more than kubestep's limit of {limits}")));
        }
        let own = Kustomization::load(self.desk, folder)?;
        for (old, new) in DEPRECATED.iter().filter(|(old, _)| own.fields.has(old)) {
            self.io.error(&format!(
                "# Warning: '{old}' is deprecated. Please use '{new}' instead. \
                 Run 'kustomize edit fix' to update your Kustomization automatically."
            ));
        }
        for path in own.fields.items_at("resources").iter().chain(own.fields.items_at("bases")).map(Value::str) {
            let gathered = self.gather(&own, path, depth)?;
            gathered.into_iter().try_for_each(|resource| resource.add_to(all))?;
        }
        generators::run(&own, all)?;
        for path in own.fields.items_at("components") {
            self.apply(&format!("{}/{path}", own.folder), depth + 1, all)?;
        }
        all.iter_mut().for_each(Resource::remember_name);
        transformers::run(&own, all)?;
        resource::relink(all);
        Ok(())
    }

    /// One entry of `resources`.
    fn gather(&mut self, own: &Kustomization, path: &str, depth: usize) -> Outcome<Vec<Resource>> {
        if path.contains("://") || path.starts_with("github.com/") {
            return Err(Failure::error(format!("remote resources such as {path} are not simulated")));
        }
        let (full, doing) = (format!("{}/{path}", own.folder), format!("accumulating resources from '{path}'"));
        let mut found = Vec::new();
        if FILE_NAMES.iter().any(|name| self.desk.read(&format!("{}/{name}", full.trim_end_matches('/'))).is_some()) {
            return self.apply(&full, depth + 1, &mut found).map(|()| found);
        }
        let text = own.read(path).map_err(|failure| Failure {
            message: failure.message.replacen(' ', &format!(" accumulating resources: {doing}: "), 1),
            ..failure
        })?;
        for object in parse_all(&text, &doing)? {
            if let Some(field) = ["kind", "metadata.name"].iter().find(|field| object.str_at(field).is_empty()) {
                return Err(Failure::error(format!("accumulating resources: {doing}: missing {field} in object")));
            }
            found.push(Resource::new(object));
        }
        Ok(found)
    }
}

/// What the kustomization in a folder makes, as one file.
pub(super) fn build(desk: &ShellState, io: &mut Io, folder: &str) -> Outcome<File> {
    let mut all = Vec::new();
    Build { desk, io, loaded: 0 }.apply(folder, 0, &mut all)?;
    all.iter_mut().for_each(Resource::remember_name);
    all.iter_mut().for_each(generators::append_hash);
    resource::relink(&mut all);
    let text = join(resource::in_output_order(all).iter().map(yaml::write), "---\n");
    Ok(File { name: folder.into(), text: text.into() })
}

pub(super) fn kustomize(kubectl: &mut Kubectl) -> Outcome {
    let folder = match kubectl.args.words()[..] {
        [] => ".",
        [folder] => folder,
        _ => return Err(Failure::error("specify one path to kustomization.yaml")),
    };
    let built = build(kubectl.desk, kubectl.io, folder)?;
    kubectl.io.print(&built.text);
    Ok(Flow::Done)
}
