//! `kubectl create configmap` and `create secret`.

use crate::api::Kind;
use crate::apiserver::formats;
use crate::command::io::{Failure, Outcome};
use crate::kubectl::Kubectl;
use crate::map;
use crate::value::{Text, Value, base64, json};

const DOCKER_KEY: &str = ".dockerconfigjson";
const DOCKER_HUB: &str = "https://index.docker.io/v1/";
/// Stand for the hexadecimal digits in a hash. With no vowels, it cannot spell a word.
const HASH_LETTERS: &[u8; 16] = b"gh2k456789mbcdtf";

/// The suffix that tells one content of a ConfigMap or Secret from another.
pub(in crate::kubectl) fn content_hash(object: &Value, name: &str, data: &Value) -> String {
    let mut hashed = map! {"kind": object.get("kind"), "name": name};
    *hashed.slot("data") = data.clone();
    hashed.set("type", (object.str_at("kind") == "Secret").then(|| object.str_at("type")));
    let digest = hmac_sha256::Hash::hash(json::compact(&hashed).as_bytes());
    digest[..5]
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .map(|it| char::from(HASH_LETTERS[usize::from(it)]))
        .collect()
}

/// The lines of an env file.
pub(in crate::kubectl) fn env_pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim_start);
    lines
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(|line| line.split_once('=').unwrap_or((line, "")))
}

/// Reads `KEY=PATH`, or a path whose last part is the key.
pub(in crate::kubectl) fn key_and_path(source: &str) -> (&str, &str) {
    source.split_once('=').unwrap_or((source.rsplit('/').next().unwrap_or(source), source))
}

impl Kubectl<'_> {
    fn source_file(&self, path: &str) -> Outcome<Text> {
        self.desk.read(path).ok_or_else(|| Failure::error(format!("error reading {path}: no such file or directory")))
    }

    /// What `--from-literal`, `--from-file` and `--from-env-file` give.
    fn data(&self, kind: Kind) -> Outcome<Value> {
        let (name, args, mut data) = (self.new_name()?, &self.args, Value::Null);
        let is_mixed = args.get("from-env-file").and(args.get("from-file").or(args.get("from-literal"))).is_some();
        if is_mixed && self.world.rules().runs_containers() {
            return Err(Failure::error("from-env-file cannot be combined with from-file or from-literal"));
        }
        let mut add = |key: &str, text: &str| {
            if let Some(problem) = formats::config_key(key).pop() {
                return Err(Failure::error(format!(
                    "\"{key}\" is not a valid key name for a {}: {problem}",
                    kind.name()
                )));
            }
            match std::mem::replace(data.slot(key), text.into()) {
                Value::Null => Ok(()),
                _ if kind == Kind::Secret => {
                    Err(Failure::error(format!("cannot add key {key}, another key by that name already exists")))
                }
                _ => Err(Failure::error(format!(
                    "cannot add key \"{key}\", another key by that name already exists in Data for ConfigMap \"{name}\""
                ))),
            }
        };
        for literal in args.all("from-literal") {
            let invalid = || Failure::error(format!("invalid literal source {literal}, expected key=value"));
            literal.split_once('=').ok_or_else(invalid).and_then(|(key, text)| add(key, text))?;
        }
        for source in args.list("from-file") {
            let (key, path) = key_and_path(source);
            let below = self.desk.files_below(path);
            if below.is_empty() {
                add(key, &self.source_file(path)?)?;
            } else if source.contains('=') {
                return Err(Failure::error("cannot give a key name for a directory path"));
            }
            let mut inside = below.iter().filter(|(rest, _)| !rest[1..].contains('/'));
            inside.try_for_each(|(rest, text)| add(&rest[1..], text))?;
        }
        for path in args.list("from-env-file") {
            env_pairs(&self.source_file(path)?).try_for_each(|(key, text)| add(key, text))?;
        }
        Ok(data)
    }

    fn create_with_data(&mut self, kind: Kind, object: Value) -> Outcome {
        let mut name = self.new_name()?;
        if self.args.is("append-hash") {
            name = format!("{name}-{}", content_hash(&object.with("kind", kind.name()), &name, object.get("data")));
        }
        self.create_generated(kind, &name, object, "created")
    }

    fn create_secret(&mut self, sort: Value, mut data: Value) -> Outcome {
        data.entries_mut().iter_mut().for_each(|(_, text)| *text = base64::encode(text.str().as_bytes()).into());
        self.create_with_data(Kind::Secret, map! {"data": data, "type": sort})
    }
}

pub(in crate::kubectl) fn config_map(kubectl: &mut Kubectl) -> Outcome {
    kubectl.create_with_data(Kind::ConfigMap, map! {"data": kubectl.data(Kind::ConfigMap)?})
}

pub(in crate::kubectl) fn secret(kubectl: &mut Kubectl) -> Outcome {
    kubectl.create_secret(kubectl.args.get("type").into(), kubectl.data(Kind::Secret)?)
}

pub(in crate::kubectl) fn registry_secret(kubectl: &mut Kubectl) -> Outcome {
    let given = |name: &str| kubectl.args.text(&format!("docker-{name}"));
    let (user, password) = (given("username"), given("password"));
    let config = if let Some(source) = kubectl.args.get("from-file") {
        kubectl.source_file(key_and_path(source).1)?.to_string()
    } else if user.is_empty() || password.is_empty() {
        return Err(Failure::error(
            "either --from-file or the combination of --docker-username, --docker-password and --docker-server is required",
        ));
    } else {
        let auth = base64::encode(format!("{user}:{password}").as_bytes());
        let fields = [("username", user), ("password", password), ("email", given("email")), ("auth", &auth)];
        let fields = fields.iter().filter(|(_, text)| !text.is_empty()).map(|&(key, text)| (key.into(), text.into()));
        let mut servers = Value::Null;
        servers.put(kubectl.args.get("docker-server").unwrap_or(DOCKER_HUB), Value::in_given_order(fields.collect()));
        json::compact(&map! {"auths": servers})
    };
    let data = Value::from_entries(vec![(DOCKER_KEY.into(), config.into())]);
    kubectl.create_secret("kubernetes.io/dockerconfigjson".into(), data)
}

/// It checks that the files are PEM, and not that the key fits the certificate.
pub(in crate::kubectl) fn tls_secret(kubectl: &mut Kubectl) -> Outcome {
    let read = |flag: &str| {
        let path = kubectl.args.get(flag).ok_or_else(|| Failure::error("key and cert must be specified"))?;
        let missing = || Failure::error(format!("Cannot read file {path}, open {path}: no such file or directory"));
        kubectl.desk.read(path).ok_or_else(missing)
    };
    let (certificate, key) = (read("cert")?, read("key")?);
    for (text, label, input) in [(&certificate, "CERTIFICATE-----", "certificate"), (&key, "PRIVATE KEY-----", "key")] {
        if !text.contains(label) {
            return Err(Failure::error(format!("tls: failed to find any PEM data in {input} input")));
        }
    }
    kubectl.create_secret("kubernetes.io/tls".into(), map! {"tls.crt": certificate, "tls.key": key})
}
