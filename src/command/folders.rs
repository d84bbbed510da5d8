//! The terminal's files as a tree. A file's name is its path, from the home folder on if it is in there.
//!
//! A folder exists once it is made or holds a file. On the command line, a real file is read where there is no other.

use super::{File, ShellState, is_manifest};
use crate::sh::{FileError, HOME, resolve};
use crate::value::yaml::{self, MAX_BYTES};
use crate::value::{Text, sorted};

pub(crate) const MOST_FILES: usize = 2000;
pub(crate) const LARGEST_FILE: usize = 4 * MAX_BYTES;
pub(crate) const MOST_FILE_BYTES: usize = 16 * MAX_BYTES;
/// The names of the folders that are always there.
const STANDARD_FOLDERS: [&str; 4] = ["", "/", "/home", "/tmp"];

/// The rest of a name that is below a folder.
fn below<'a>(folder: &str, name: &'a str) -> Option<&'a str> {
    match folder {
        "" => Some(name).filter(|name| !name.is_empty() && !name.starts_with('/')),
        folder => name.strip_prefix(folder.trim_end_matches('/'))?.strip_prefix('/').filter(|rest| !rest.is_empty()),
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The way from one absolute path to another.
fn way(from: &str, to: &str) -> String {
    let [from, to] = [from, to].map(|path| path.split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let parts = [&vec![".."; from.len() - shared], &to[shared..]].concat();
    if parts.is_empty() { ".".into() } else { parts.join("/") }
}

impl ShellState {
    /// The name of what a path leads to from the working folder.
    pub(crate) fn name_of(&self, path: &str) -> String {
        if **self.shell.folder() == *HOME && self.files.iter().any(|file| *file.name == *path) {
            return path.into();
        }
        let absolute = resolve(self.shell.folder(), path);
        if absolute == HOME { String::new() } else { below(HOME, &absolute).unwrap_or(&absolute).into() }
    }

    /// The path that a command must be given for the file of this name.
    pub(crate) fn path_to(&self, name: &str) -> String {
        let folder = self.shell.folder();
        if **folder == *HOME || name.starts_with('/') { name.into() } else { way(folder, &resolve(HOME, name)) }
    }

    /// The real file at a path, or the manifests in the real folder there. Home is the folder that kubestep runs in.
    fn on_disk(&self, path: &str) -> Vec<File> {
        let Some(disk) = self.disk else { return Vec::new() };
        let folder = self.name_of(".");
        let places = match path.starts_with('/') {
            // The shell has made it absolute, so `../x` comes as `/home/x`.
            true => vec![way(HOME, path), path.into()],
            false if folder.is_empty() => vec![path.into()],
            false => vec![format!("{folder}/{path}")],
        };
        let found = places.iter().map(|place| (place, disk(place))).find(|(_, files)| !files.is_empty());
        let Some((place, files)) = found else { return Vec::new() };
        let file = |(found, bytes): &(String, Vec<u8>)| File {
            name: if found == place { path.into() } else { inside(path, last_part(found)) },
            text: yaml::decode_bytes(bytes).into(),
        };
        files.iter().map(file).collect()
    }

    /// The file at a path.
    pub fn read(&self, path: &str) -> Option<Text> {
        let own = self.file(&self.name_of(path)).cloned();
        let real = || self.on_disk(path).into_iter().find(|file| *file.name == *path);
        own.or_else(|| if self.is_own_folder(path) { None } else { real() }).map(|file| file.text)
    }

    /// The file at `path`, or the manifests in the folder there, by name.
    pub fn read_all(&self, path: &str) -> Vec<File> {
        let name = self.name_of(path);
        if let Some(file) = self.file(&name) {
            return vec![File { name: path.into(), ..file.clone() }];
        }
        let manifest = |file: &File| {
            let rest = below(&name, &file.name).filter(|rest| !rest.contains('/') && is_manifest(rest))?;
            Some(File { name: inside(path, rest), ..file.clone() })
        };
        let own: Vec<File> = self.files.iter().filter_map(manifest).collect();
        sorted(if own.is_empty() { self.on_disk(path) } else { own }, &|a, b| a.name.cmp(&b.name))
    }

    /// The files in a folder and below it, each by the rest of its path, which starts with a slash.
    pub(crate) fn files_below(&self, folder: &str) -> Vec<(String, Text)> {
        let folder = self.name_of(folder);
        let found = |file: &File| Some((format!("/{}", below(&folder, &file.name)?), file.text.clone()));
        self.files.iter().filter_map(found).collect()
    }

    /// Writes the file at a path, and with it any folder on the way.
    pub(crate) fn write_at(&mut self, path: &str, text: &str) -> Result<(), FileError> {
        let name = self.name_of(path);
        let old = self.file(&name).map(|file| file.text.len());
        let total: usize = self.files.iter().map(|file| file.text.len()).sum();
        if old.is_none() {
            self.check_new_name(&name)
                .map_err(|error| if error == FileError::Exists { FileError::IsFolder } else { error })?;
        }
        let growth = text.len().saturating_sub(old.unwrap_or(0));
        if growth > 0 && (text.len() > LARGEST_FILE || total + growth > MOST_FILE_BYTES) {
            return Err(FileError::NoSpace);
        }
        self.write(&name, text);
        Ok(())
    }

    fn check_new_name(&self, name: &str) -> Result<(), FileError> {
        match () {
            () if self.has_folder(name) || self.file(name).is_some() => Err(FileError::Exists),
            () if self.files.iter().any(|file| below(&file.name, name).is_some()) => Err(FileError::NotFolder),
            () if self.files.len() + self.folders.len() >= MOST_FILES => Err(FileError::NoSpace),
            () => Ok(()),
        }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| &file.name).chain(&self.folders).map(|name| &**name)
    }

    fn has_folder(&self, name: &str) -> bool {
        STANDARD_FOLDERS.contains(&name)
            || self.folders.iter().any(|folder| **folder == *name)
            || self.names().any(|each| below(name, each).is_some())
    }

    fn is_own_folder(&self, path: &str) -> bool {
        self.has_folder(&self.name_of(path))
    }

    pub(crate) fn is_folder(&self, path: &str) -> bool {
        self.is_own_folder(path) || self.on_disk(path).first().is_some_and(|file| *file.name != *path)
    }

    /// The sorted names in a folder.
    pub(crate) fn list_folder(&self, path: &str) -> Vec<Text> {
        let folder = self.name_of(path);
        let inside = self.names().chain([HOME, "/tmp"]).filter_map(|name| below(&folder, name)?.split('/').next());
        let mut names: Vec<Text> = inside.map(Text::from).collect();
        if names.is_empty() {
            names.extend(self.on_disk(path).iter().map(|file| last_part(&file.name).into()));
        }
        let mut names = sorted(names, &Ord::cmp);
        names.dedup();
        names
    }

    pub(crate) fn make_folder(&mut self, path: &str) -> Result<(), FileError> {
        let name = self.name_of(path);
        self.check_new_name(&name)?;
        if !self.is_folder(&format!("{path}/..")) {
            return Err(FileError::NotFound);
        }
        self.folders.push(name.into());
        Ok(())
    }

    /// Removes a file or an empty folder. The folder that held it stays.
    pub(crate) fn remove_at(&mut self, path: &str) -> Result<(), FileError> {
        let (name, parent) = (self.name_of(path), self.name_of(&format!("{path}/..")));
        if self.names().any(|each| below(&name, each).is_some()) {
            return Err(FileError::NotEmpty);
        }
        if !self.names().any(|each| each == name) {
            let exists = self.is_folder(path) || self.read(path).is_some();
            return Err(if exists { FileError::Denied } else { FileError::NotFound });
        }
        self.remove(&name);
        self.folders.retain(|folder| **folder != *name);
        self.executables.retain(|file| **file != *name);
        if !self.has_folder(&parent) {
            self.folders.push(parent.into());
        }
        Ok(())
    }
}

/// As kubectl names a file of a folder.
fn inside(folder: &str, name: &str) -> Text {
    format!("{}/{name}", folder.trim_end_matches('/')).trim_start_matches("./").into()
}
