//! What the terminal keeps beside the cluster: files, variables and the current namespace. Back leaves these alone.

use super::connections::Connections;
use super::download::Download;
use crate::map;
use crate::sh::LoginShell;
use crate::value::{Text, Value};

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
    pub(crate) shell: LoginShell,
    /// The names of the folders that were made, and of the files that may be run.
    pub(crate) folders: Vec<Text>,
    pub(crate) executables: Vec<Text>,
    /// How often `$RANDOM` has been read.
    pub(crate) draws: i64,
    /// The answers from the web that a command is about to take, by their addresses.
    pub(crate) fetched: Value,
    /// It is the copy on which `watch` runs its command.
    pub(crate) is_watched: bool,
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
            shell: LoginShell::default(),
            folders: Vec::new(),
            executables: Vec::new(),
            draws: 0,
            fetched: Value::Null,
            is_watched: false,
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
        let names = |names: &[Text]| (!names.is_empty()).then(|| Value::list(names));
        let mut settings = map! {
            "namespace": &self.namespace,
            "proxyPort": self.proxy_port,
            "connections": self.connections.to_value(),
            "folders": names(&self.folders),
            "executables": names(&self.executables),
            "draws": Value::from(self.draws).nonzero(),
            "fetched": &self.fetched,
        };
        self.shell.to_value().entries().iter().for_each(|(key, value)| settings.put(key, value.clone()));
        settings
    }

    pub fn restore_settings(&mut self, settings: &Value) {
        self.namespace = settings.entry("namespace").map_or("default".into(), Value::text);
        let names = |key| settings.items_at(key).iter().map(Value::text).collect();
        self.shell = LoginShell::from_value(settings);
        self.proxy_port = settings.get("proxyPort").int();
        self.folders = names("folders");
        self.executables = names("executables");
        self.draws = settings.int_at("draws");
        self.fetched = settings.get("fetched").clone();
        self.connections = Connections::from_value(settings.get("connections"));
    }

    /// By its name, whatever the working folder is. So it is with `write` and `remove`.
    pub fn file(&self, path: &str) -> Option<&File> {
        self.files.iter().find(|file| *file.name == *tidy(path))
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
