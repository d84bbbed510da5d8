//! One file system, by absolute path. Copies share what neither has changed.

use crate::api::Time;
use crate::sh::{FileError, Metadata};
use crate::value::Text;
use crate::value::tree::{Probe, Tree};
use std::cmp::Ordering;
use std::rc::Rc;

/// What a container, or a volume, can hold.
const MOST_BYTES: usize = 8 << 20;
/// What a file or a folder costs beside its text.
const ENTRY_BYTES: usize = 512;
pub(super) const FILE_MODE: u32 = 0o644;
pub(super) const FOLDER_MODE: u32 = 0o755;
pub(super) const OPEN_FOLDER_MODE: u32 = 0o777;

#[derive(Clone, PartialEq)]
enum Content {
    Folder,
    Whole(Text),
    /// A file that is appended to, which must not be copied for each line.
    Growing(Rc<String>),
}

#[derive(Clone, PartialEq)]
struct Entry {
    content: Content,
    mode: u32,
    owner: Owner,
    modified: Time,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Owner {
    pub user: i64,
    pub group: i64,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Files {
    entries: Tree<Text, Entry>,
    bytes: usize,
}

struct Path<'a>(&'a str);

impl Probe<Text> for Path<'_> {
    fn compare(&self, key: &Text) -> Ordering {
        self.0.cmp(key)
    }
}

impl Content {
    fn text(&self) -> &str {
        match self {
            Content::Folder => "",
            Content::Whole(text) => text,
            Content::Growing(text) => text,
        }
    }
}

pub(super) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map(|(parent, _)| parent).filter(|parent| !parent.is_empty()).unwrap_or("/")
}

/// What follows `folder` in `path`, with its leading slash. Empty if they are the same.
pub(super) fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(folder.trim_end_matches('/')).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Files {
    pub fn metadata(&self, path: &str) -> Option<Metadata> {
        let Entry { content, mode, owner, modified } = self.entries.get(&Path(path))?;
        let (is_folder, size) = (*content == Content::Folder, content.text().len());
        Some(Metadata { is_folder, size, mode: *mode, user: owner.user, group: owner.group, modified: *modified })
    }

    pub fn read(&self, path: &str) -> Result<Text, FileError> {
        match &self.entries.get(&Path(path)).ok_or(FileError::NotFound)?.content {
            Content::Folder => Err(FileError::IsFolder),
            Content::Whole(text) => Ok(text.clone()),
            Content::Growing(text) => Ok(text.as_str().into()),
        }
    }

    pub fn names_in(&self, folder: &str) -> Vec<Text> {
        let prefix = format!("{}/", folder.trim_end_matches('/'));
        let inside = self.entries.iter_from(&Path(&prefix)).map_while(|(path, _)| path.strip_prefix(&prefix));
        inside.filter(|name| !name.is_empty() && !name.contains('/')).map(Text::from).collect()
    }

    pub fn write(&mut self, path: &str, text: &str, owner: Owner, now: Time) -> Result<(), FileError> {
        let mode = self.metadata(path).map_or(FILE_MODE, |old| old.mode);
        self.check_room(text.len() + ENTRY_BYTES, path)?;
        self.put(path, Entry { content: Content::Whole(text.into()), mode, owner, modified: now });
        Ok(())
    }

    /// Adds to a file that exists.
    pub fn append(&mut self, path: &str, text: &str, now: Time) -> Result<(), FileError> {
        self.check_room(text.len(), "")?;
        let entry = self.entries.get_mut(&Path(path)).ok_or(FileError::NotFound)?;
        match &mut entry.content {
            Content::Folder => return Err(FileError::IsFolder),
            Content::Growing(old) => Rc::make_mut(old).push_str(text),
            Content::Whole(old) => entry.content = Content::Growing(Rc::new(format!("{old}{text}"))),
        }
        entry.modified = now;
        self.bytes += text.len();
        Ok(())
    }

    pub fn make_folder(&mut self, path: &str, owner: Owner, now: Time) -> Result<(), FileError> {
        self.check_room(ENTRY_BYTES, path)?;
        self.put(path, Entry { content: Content::Folder, mode: FOLDER_MODE, owner, modified: now });
        Ok(())
    }

    pub fn remove(&mut self, path: &str) {
        self.bytes -= self.entries.remove(&Path(path)).map_or(0, |entry| entry.content.text().len() + ENTRY_BYTES);
    }

    pub fn set_mode(&mut self, path: &str, mode: u32) {
        if let Some(entry) = self.entries.get_mut(&Path(path)) {
            entry.mode = mode;
        }
    }

    pub fn set_owner(&mut self, path: &str, user: Option<i64>, group: Option<i64>, is_recursive: bool) {
        let is_meant = |each: &&Text| below(path, each).is_some_and(|rest| is_recursive || rest.is_empty());
        let paths: Vec<Text> = self.entries.iter().map(|(each, _)| each).filter(is_meant).cloned().collect();
        for path in paths {
            if let Some(Entry { owner, .. }) = self.entries.get_mut(&path) {
                *owner = Owner { user: user.unwrap_or(owner.user), group: group.unwrap_or(owner.group) };
            }
        }
    }

    /// Adds a folder of root's with those above it, as far as they are missing.
    pub fn add_folders(&mut self, path: &str, now: Time) {
        let mut folder = path;
        while folder != "/" && self.metadata(folder).is_none() {
            self.put(
                folder,
                Entry { content: Content::Folder, mode: FOLDER_MODE, owner: Owner::default(), modified: now },
            );
            folder = parent(folder);
        }
    }

    /// Adds a file as an image or a volume has it.
    pub fn add_file(&mut self, path: &str, text: Text, mode: u32, group: i64) {
        self.add_folders(parent(path), Time::START);
        self.put(
            path,
            Entry { content: Content::Whole(text), mode, owner: Owner { user: 0, group }, modified: Time::START },
        );
    }

    fn put(&mut self, path: &str, entry: Entry) {
        self.bytes += entry.content.text().len() + ENTRY_BYTES;
        self.bytes -= self.entries.insert(path.into(), entry).map_or(0, |old| old.content.text().len() + ENTRY_BYTES);
    }

    fn check_room(&self, bytes: usize, replaced: &str) -> Result<(), FileError> {
        let freed = self.metadata(replaced).map_or(0, |old| old.size + ENTRY_BYTES);
        if self.bytes - freed + bytes > MOST_BYTES { Err(FileError::NoSpace) } else { Ok(()) }
    }
}
