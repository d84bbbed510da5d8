//! What the terminal keeps beside the cluster: files, variables and the current namespace. Back leaves these alone.

use super::connections::Connections;
use super::download::Download;
use crate::map;
use crate::value::{Text, Value, sorted, yaml};

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub name: Text,
    pub text: Text,
}

impl File {
    /// Whether it is an operator's reconciler.
    pub fn is_script(&self) -> bool {
        self.name.ends_with(".rhai")
    }
}

/// A file that `kubectl edit` is waiting on.
#[derive(Clone, Debug, PartialEq)]
pub struct Editing {
    pub file: Text,
    pub is_saved: bool,
}

/// Finds the real file at a path, or the manifests in the folder there: each as its path and its bytes.
pub type Disk = fn(&str) -> Vec<(String, Vec<u8>)>;

#[derive(Clone)]
pub struct ShellState {
    pub files: Vec<File>,
    pub namespace: Text,
    /// Real files can be read, but writing always makes a file of the desk's.
    pub disk: Option<Disk>,
    pub editing: Option<Editing>,
    /// Set by `clear`, for the page to act on.
    pub wants_clear: bool,
    /// A file that a command has just made, for the page to open.
    pub wants_open: Option<Text>,
    /// What a command waits for the page to fetch.
    pub(crate) awaited_download: Option<Download>,
    /// What a command has had to do without.
    pub(crate) missed_download: Option<Download>,
    pub(crate) variables: Value,
    pub(crate) proxy_port: Option<i64>,
    pub(crate) connections: Connections,
    /// The position up to which `sim scaling` has printed.
    pub(crate) scaling_mark: usize,
}

impl Default for ShellState {
    fn default() -> ShellState {
        ShellState {
            files: Vec::new(),
            namespace: "default".into(),
            disk: None,
            editing: None,
            wants_clear: false,
            wants_open: None,
            awaited_download: None,
            missed_download: None,
            variables: Value::Null,
            proxy_port: None,
            connections: Connections::default(),
            scaling_mark: 0,
        }
    }
}

fn tidy(path: &str) -> &str {
    path.trim_start_matches("./")
}

impl ShellState {
    /// All that a command can depend on, apart from the cluster and the files.
    pub fn settings(&self) -> Value {
        map! {"namespace": &self.namespace, "variables": &self.variables, "proxyPort": self.proxy_port, "connections": self.connections.to_value()}
    }

    pub fn restore_settings(&mut self, settings: &Value) {
        self.namespace = settings.entry("namespace").map_or("default".into(), Value::text);
        (self.variables, self.proxy_port) = (settings.get("variables").clone(), settings.get("proxyPort").int());
        self.connections = Connections::from_value(settings.get("connections"));
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        self.files.iter().find(|file| *file.name == *tidy(path))
    }

    pub fn read(&self, path: &str) -> Option<Text> {
        self.read_all(path).into_iter().find(|file| tidy(&file.name) == tidy(path)).map(|file| file.text)
    }

    /// The file at `path`, or the manifests in the folder there, by name.
    pub fn read_all(&self, path: &str) -> Vec<File> {
        if let Some(file) = self.file(path) {
            return vec![File { name: path.into(), ..file.clone() }];
        }
        let folder = tidy(path).trim_end_matches(['/', '.']);
        let is_inside = |file: &&File| {
            file.name.rsplit_once('/').map_or("", |(parent, _)| parent) == folder && is_manifest(&file.name)
        };
        let mut found: Vec<File> = self.files.iter().filter(is_inside).cloned().collect();
        if let Some(disk) = self.disk.filter(|_| found.is_empty()) {
            found.extend(
                disk(path)
                    .iter()
                    .map(|(name, bytes)| File { name: name.as_str().into(), text: yaml::decode_bytes(bytes).into() }),
            );
        }
        sorted(found, &|a, b| a.name.cmp(&b.name))
    }

    /// The files in a folder and below it, each by the rest of its path, which starts with a slash.
    pub(crate) fn files_below(&self, folder: &str) -> Vec<(String, Text)> {
        let rest = |file: &File| {
            file.name
                .strip_prefix(tidy(folder).trim_end_matches('/'))
                .filter(|it| it.starts_with('/'))
                .map(String::from)
        };
        self.files.iter().filter_map(|file| Some((rest(file)?, file.text.clone()))).collect()
    }

    pub fn write(&mut self, path: &str, text: &str) {
        match self.files.iter_mut().find(|file| *file.name == *tidy(path)) {
            Some(file) => file.text = text.into(),
            None => self.files.push(File { name: tidy(path).into(), text: text.into() }),
        }
    }

    /// Returns whether there was such a file.
    pub fn remove(&mut self, path: &str) -> bool {
        let existed = self.file(path).is_some();
        self.files.retain(|file| *file.name != *tidy(path));
        existed
    }
}

pub fn is_manifest(name: &str) -> bool {
    [".yaml", ".yml", ".json"].iter().any(|ending| name.ends_with(ending))
}
