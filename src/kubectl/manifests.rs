//! Reading the files of `-f` into objects, with the checks that kubectl makes before it sends them.

use super::{Kubectl, kustomize};
use crate::api::{Key, Kind, Selector};
use crate::apiserver::{ApiError, ApiServer, Reason, Strictness};
use crate::command::io::{Failure, Outcome};
use crate::command::{File, is_manifest};
use crate::kubectl::advice::{Source, reconsider, repair, with_line};
use crate::phrase::Phrase;
use crate::say;
use crate::schema::decode;
use crate::sim::World;
use crate::value::text::join;
use crate::value::yaml::{self, Document, Note};
use crate::value::{Value, sorted};

/// Finding repeated keys means reading the file again.
const LARGEST_FILE_FOR_WARNINGS: usize = 64 << 10;

/// One object of a file.
#[derive(Clone)]
pub struct Manifest {
    pub key: Key,
    /// With its namespace filled in.
    pub value: Value,
    pub file: File,
    pub document: Document,
}

/// A document that kubectl would not send.
pub struct Rejection {
    pub message: String,
    pub note: Note,
}

impl Manifest {
    pub fn source(&self) -> Source<'_> {
        Source::new(&self.file.text, &self.document)
    }

    /// Where the server's refusal points in the file, and the cure.
    pub fn cures(&self, error: &ApiError) -> Vec<Note> {
        self.source().cures(self.key.kind, error)
    }

    /// Keys that are written twice. If a slip of indentation put one there, that is the note.
    pub(crate) fn repeated_keys(&self, api: &ApiServer) -> Vec<Note> {
        if self.file.text.len() > LARGEST_FILE_FOR_WARNINGS {
            return Vec::new();
        }
        let notes = self.source().repeated_keys();
        notes.first().and_then(|first| repair(api, &self.file.text, first.line)).map_or(notes, |slip| vec![slip])
    }
}

/// Each object of a file in order, or why it cannot be sent.
pub fn read(world: &World, file: &File, namespace: &str) -> Vec<Result<Manifest, Rejection>> {
    let parsed = yaml::parse(&file.text);
    let mut objects: Vec<_> = parsed
        .documents
        .iter()
        .flat_map(Document::items)
        .map(|document| identify(world, file, document, namespace))
        .collect();
    objects.extend(parsed.error.map(|error| {
        Err(Rejection { message: format!("error parsing {}: {}", file.name, error.message), note: error.note })
    }));
    if let Some(first) = objects.iter_mut().find_map(|object| object.as_mut().err()) {
        first.note = reconsider(&world.api, &file.text, vec![first.note.clone()]).remove(0);
    }
    objects
}

fn identify(world: &World, file: &File, document: Document, namespace: &str) -> Result<Manifest, Rejection> {
    let (value, name) = (&document.value, &file.name);
    let reject = |message: String, note: &dyn Fn(&Source) -> Note| Rejection {
        message,
        note: note(&Source::new(&file.text, &document)),
    };
    let unset: Vec<String> = ["apiVersion", "kind"]
        .iter()
        .filter(|field| !value.get(field).is_str())
        .map(|it| format!("{it} not set"))
        .collect();
    if !unset.is_empty() {
        let problem = match &unset[..] {
            _ if !value.is_map() => "invalid object to validate".into(),
            [one] => one.clone(),
            both => format!("[{}]", both.join(", ")),
        };
        let way_out = "if you choose to ignore these errors, turn validation off with --validate=false";
        let advice =
            say!("Every object starts with `apiVersion:` and `kind:`, at the left edge. Is this only an excerpt?");
        return Err(reject(
            format!("error validating \"{name}\": error validating data: {problem}; {way_out}"),
            &|it| {
                it.misspelt("apiVersion").or_else(|| it.misspelt("kind")).unwrap_or_else(|| it.note("", advice.clone()))
            },
        ));
    }
    if let Err(mismatch) = decode::check_metadata(value) {
        let message = &mismatch.message;
        return Err(reject(format!("unable to decode \"{name}\": {message}"), &|it| {
            it.wrong_type(&mismatch.path, mismatch.expected, message)
        }));
    }
    let Some(kind) = world.api.kind_of(value) else {
        let [object, space, kind, version] =
            ["metadata.name", "metadata.namespace", "kind", "apiVersion"].map(|path| value.str_at(path));
        let message = format!(
            "resource mapping not found for name: \"{object}\" namespace: \"{space}\" from \"{name}\": \
             no matches for kind \"{kind}\" in version \"{version}\"\nensure CRDs are installed first"
        );
        return Err(reject(message, &|it| it.unknown_kind(&world.store().kinds())));
    };
    let mut value = value.clone();
    if !kind.is_namespaced() {
        value.remove("metadata.namespace");
    } else if value.at("metadata.namespace").is_zero() {
        value.set("metadata.namespace", namespace);
    }
    Ok(Manifest { key: Key::of(kind, &value), value, file: file.clone(), document })
}

impl Kubectl<'_> {
    fn files(&mut self) -> Outcome<Vec<File>> {
        if let Some(folder) = self.args.get("kustomize") {
            return Ok(vec![kustomize::build(self.desk, self.io, folder)?]);
        }
        let mut files = Vec::new();
        for path in self.args.list("filename") {
            let found = match path {
                "-" => vec![File { name: "STDIN".into(), text: self.io.stdin.take().unwrap_or_default().into() }],
                _ if path.contains("://") => vec![self.fetched_file(path)?],
                _ if self.args.is("recursive") => self.manifests_below(path),
                _ => self.desk.read_all(path),
            };
            if found.is_empty() {
                let names =
                    join(self.desk.files.iter().filter(|file| !file.text.is_empty()).map(|file| &file.name), ", ");
                let failure = Failure::error(format!("the path \"{path}\" does not exist"));
                return Err(if names.is_empty() {
                    failure
                } else {
                    failure.hint(say!("The files here are {names}.", names))
                });
            }
            if found.iter().any(|file| kustomize::FILE_NAMES.iter().any(|name| file.name.ends_with(name))) {
                self.afterthoughts.push(say!("A kustomization is no object. Give its folder with `-k`."));
            }
            files.extend(found);
        }
        Ok(files)
    }

    fn fetched_file(&self, address: &str) -> Outcome<File> {
        let unable = format!("unable to read URL \"{address}\"");
        match self.desk.fetched(address).map_err(|why| Failure::error(&unable).hint(why))? {
            (200, text) => Ok(File { name: address.into(), text }),
            (status, _) => {
                let reason = crate::node::network::Response::reason(status);
                Err(Failure::error(format!("{unable}, server reported {status} {reason}, status code={status}")))
            }
        }
    }

    fn manifests_below(&self, path: &str) -> Vec<File> {
        let below = self.desk.files_below(path).into_iter().filter(|(rest, _)| is_manifest(rest));
        let files: Vec<File> = below
            .map(|(rest, text)| File { name: [path.trim_end_matches('/'), &rest].concat().into(), text })
            .collect();
        if files.is_empty() { self.desk.read_all(path) } else { sorted(files, &|a, b| a.name.cmp(&b.name)) }
    }

    /// The objects of `-f` that can be sent. Each that cannot is a failure.
    pub(super) fn manifests(&mut self) -> Outcome<Vec<Manifest>> {
        let selector = Selector::parse(self.args.text("selector")).map_err(Failure::error)?;
        let mut manifests = Vec::new();
        for file in self.files()? {
            let mut suspects = yaml::suspects(&file.text);
            for read in read(self.world, &file, &self.namespace) {
                match read {
                    Ok(manifest) => {
                        if suspects.is_empty() {
                            suspects = manifest.repeated_keys(&self.world.api);
                        }
                        manifests.push(manifest);
                    }
                    Err(Rejection { message, note }) => {
                        suspects.retain(|suspect| *suspect != note);
                        self.defer(Failure::error(message).hint(with_line(&note)));
                    }
                }
            }
            suspects.iter().take(3).for_each(|suspect| self.afterthoughts.push(with_line(suspect)));
        }
        let is_elsewhere =
            |manifest: &&Manifest| manifest.key.kind.is_namespaced() && manifest.key.namespace != self.namespace;
        if let Some(stray) = manifests.iter().find(is_elsewhere).filter(|_| self.args.get("namespace").is_some()) {
            let (own, given) = (&stray.key.namespace, &self.namespace);
            return Err(Failure::error(format!(
                "the namespace from the provided object \"{own}\" does not match the namespace \"{given}\". \
                 You must pass '--namespace={own}' to perform this operation."
            )));
        }
        manifests.retain(|manifest| selector.matches(manifest.value.at("metadata.labels")));
        Ok(manifests)
    }

    pub(super) fn strictness(&self) -> Outcome<Strictness> {
        match self.args.text("validate") {
            "" | "true" | "strict" => Ok(Strictness::Strict),
            "warn" => Ok(Strictness::Warn),
            "false" | "ignore" => Ok(Strictness::Ignore),
            other => Err(Failure::error(format!(
                "invalid - validate option \"{other}\"; must be one of: strict (or true), warn, ignore (or false)"
            ))),
        }
    }

    pub(super) fn hints(&self, manifest: &Manifest, mut notes: Vec<Note>) -> Vec<Phrase> {
        if self.failures.is_empty() {
            notes = reconsider(&self.world.api, &manifest.file.text, notes);
        }
        notes.iter().map(with_line).filter(|hint| !self.afterthoughts.contains(hint)).collect()
    }

    /// Notes the server's refusal of a manifest. `doing` is such as `error when creating "web.yaml": `.
    pub(super) fn defer_refusal(&mut self, manifest: &Manifest, doing: &str, error: ApiError) {
        self.print_warnings();
        let among_others = Failure::from_server(&error, doing);
        let hints = self.hints(manifest, manifest.cures(&error));
        let failure = if error.reason == Reason::Invalid { error.into() } else { among_others.clone() };
        self.failures.push((Failure { hints, ..failure }, Some(among_others.message)));
    }
}

/// Whether any controller here acts on objects of this kind, or reads them.
pub fn is_simulated(kind: Kind) -> bool {
    use Kind::*;
    kind.workload().is_some_and(|workload| workload.has_controller)
        || matches!(
            kind,
            Pod | Node | Namespace | Service | Endpoints | EndpointSlice | ConfigMap | Secret | ServiceAccount
        )
        || matches!(kind, PersistentVolume | PersistentVolumeClaim | StorageClass | ControllerRevision | Event)
        || matches!(kind, CustomResourceDefinition | Custom(_))
        || matches!(kind, ResourceQuota | PodDisruptionBudget | HorizontalPodAutoscaler | LimitRange | PriorityClass)
}
