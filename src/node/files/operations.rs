//! Reading and changing a container's files, as far as its user may. Paths are absolute and normal.

use super::generated;
use super::mounts::{Backing, Place, mount_point};
use super::tree::{FILE_MODE, FOLDER_MODE, OPEN_FOLDER_MODE, Owner, below, parent};
use crate::api::Time;
use crate::node::{ContainerId, ContainerRuntime};
use crate::sh::{FileError, Metadata};
use crate::value::{Text, sorted};

const READ: u32 = 0o4;
const WRITE: u32 = 0o2;

fn implied(is_folder: bool, mode: u32, size: usize) -> Metadata {
    Metadata { is_folder, size, mode, user: 0, group: 0, modified: Time::START }
}

impl ContainerRuntime<'_> {
    /// Whom the container's processes run as.
    pub fn user(&self, id: ContainerId) -> Owner {
        let (Some(container), Some(instance)) = (self.spec(id), self.nodes.instance(id)) else {
            return Owner::default();
        };
        let security = container.security();
        Owner { user: security.user.unwrap_or(instance.image.user), group: security.group.unwrap_or(0) }
    }

    /// `fsGroup` hands an `emptyDir` to that group, with all that is made in it.
    fn group_of_volume(&self, id: ContainerId, place: &Place) -> Option<i64> {
        self.spec(id).filter(|_| matches!(place.backing, Backing::Scratch(_)))?.security().volume_group
    }

    fn owner_of_new(&self, id: ContainerId, place: &Place) -> Owner {
        let own = self.user(id);
        Owner { group: self.group_of_volume(id, place).unwrap_or(own.group), ..own }
    }

    pub fn metadata(&self, id: ContainerId, path: &str) -> Result<Metadata, FileError> {
        self.describe(id, path, &self.locate(id, path)?)
    }

    fn describe(&self, id: ContainerId, path: &str, place: &Place) -> Result<Metadata, FileError> {
        if let Some(metadata) = self.backing(id, &place.backing).and_then(|files| files.metadata(&place.path)) {
            return Ok(metadata);
        }
        if place.is_mount_point {
            let group = self.group_of_volume(id, place).unwrap_or(0);
            return Ok(Metadata { group, ..implied(true, OPEN_FOLDER_MODE, 0) });
        }
        if path == "/" || !self.mount_names_in(id, path).is_empty() {
            return Ok(implied(true, FOLDER_MODE, 0));
        }
        let text = self.generated_file(id, path).ok_or(FileError::NotFound)?;
        Ok(implied(false, FILE_MODE, text.len()))
    }

    pub fn read_file(&self, id: ContainerId, path: &str) -> Result<Text, FileError> {
        let place = self.locate(id, path)?;
        let metadata = self.describe(id, path, &place)?;
        if metadata.is_folder {
            return Err(FileError::IsFolder);
        }
        self.check_access(id, metadata, READ)?;
        let stored = self.backing(id, &place.backing).and_then(|files| files.read(&place.path).ok());
        stored.or_else(|| self.generated_file(id, path).map(Text::from)).ok_or(FileError::NotFound)
    }

    pub fn list_folder(&self, id: ContainerId, path: &str) -> Result<Vec<Text>, FileError> {
        let place = self.locate(id, path)?;
        let metadata = self.describe(id, path, &place)?;
        if !metadata.is_folder {
            return Err(FileError::NotFolder);
        }
        self.check_access(id, metadata, READ)?;
        let mut names = self.backing(id, &place.backing).map(|files| files.names_in(&place.path)).unwrap_or_default();
        names.extend(self.mount_names_in(id, path));
        if path == "/etc" && matches!(place.backing, Backing::Root) {
            names.extend(generated::PATHS.map(|path| path.trim_start_matches("/etc/").into()));
        }
        let mut names = sorted(names, &Ord::cmp);
        names.dedup();
        Ok(names)
    }

    pub fn write_file(&mut self, id: ContainerId, path: &str, text: &str, appends: bool) -> Result<(), FileError> {
        let (place, now) = (self.locate(id, path)?, self.now);
        let owner = self.owner_of_new(id, &place);
        let existing = self.describe(id, path, &place).ok();
        match existing {
            Some(metadata) if metadata.is_folder && appends && text.is_empty() => return Ok(()),
            Some(metadata) if metadata.is_folder => return Err(FileError::IsFolder),
            Some(_) if place.is_read_only => return Err(FileError::ReadOnly),
            Some(metadata) => self.check_access(id, metadata, WRITE)?,
            None => self.check_folder_of(id, path, &place)?,
        }
        let generated = self.generated_file(id, path).filter(|_| appends).unwrap_or_default();
        self.change(id, &place.backing, |files| match files.metadata(&place.path) {
            Some(_) if appends => files.append(&place.path, text, now),
            _ => {
                files.add_folders(parent(&place.path), now);
                files.write(&place.path, &(generated + text), owner, now)
            }
        })
    }

    pub fn make_folder(&mut self, id: ContainerId, path: &str) -> Result<(), FileError> {
        let (place, now) = (self.locate(id, path)?, self.now);
        let owner = self.owner_of_new(id, &place);
        if self.describe(id, path, &place).is_ok() {
            return Err(FileError::Exists);
        }
        self.check_folder_of(id, path, &place)?;
        self.change(id, &place.backing, |files| {
            files.add_folders(parent(&place.path), now);
            files.make_folder(&place.path, owner, now)
        })
    }

    pub fn remove_file(&mut self, id: ContainerId, path: &str) -> Result<(), FileError> {
        let place = self.locate(id, path)?;
        let metadata = self.describe(id, path, &place)?;
        if place.is_mount_point || generated::PATHS.contains(&path) {
            return Err(FileError::Busy);
        }
        self.check_folder_of(id, path, &place)?;
        if metadata.is_folder && !self.list_folder(id, path)?.is_empty() {
            return Err(FileError::NotEmpty);
        }
        self.change(id, &place.backing, |files| {
            files.remove(&place.path);
            Ok(())
        })
    }

    pub fn set_mode(&mut self, id: ContainerId, path: &str, mode: u32) -> Result<(), FileError> {
        let place = self.locate(id, path)?;
        let (metadata, user) = (self.describe(id, path, &place)?, self.user(id).user);
        if place.is_read_only {
            return Err(FileError::ReadOnly);
        }
        if user != 0 && user != metadata.user {
            return Err(FileError::Denied);
        }
        self.change(id, &place.backing, |files| {
            files.set_mode(&place.path, mode);
            Ok(())
        })
    }

    /// Only root may give a file away. What is `None` stays as it is.
    pub fn set_owner(
        &mut self,
        id: ContainerId,
        path: &str,
        user: Option<i64>,
        group: Option<i64>,
        is_recursive: bool,
    ) -> Result<(), FileError> {
        let place = self.locate(id, path)?;
        let (metadata, own) = (self.describe(id, path, &place)?, self.user(id));
        if place.is_read_only {
            return Err(FileError::ReadOnly);
        }
        let stays_own =
            metadata.user == own.user && user.is_none_or(|it| it == own.user) && group.is_none_or(|it| it == own.group);
        if own.user != 0 && !stays_own {
            return Err(FileError::Denied);
        }
        self.change(id, &place.backing, |files| {
            files.set_owner(&place.path, user, group, is_recursive);
            Ok(())
        })
    }

    /// Whether the container may add or remove the entry at `path`.
    pub(in crate::node) fn check_writable(&self, id: ContainerId, path: &str) -> Result<(), FileError> {
        self.check_folder_of(id, path, &self.locate(id, path)?)
    }

    fn check_folder_of(&self, id: ContainerId, path: &str, place: &Place) -> Result<(), FileError> {
        let above = self.locate(id, parent(path))?;
        let folder = self.describe(id, parent(path), &above)?;
        if !folder.is_folder {
            return Err(FileError::NotFolder);
        }
        if place.is_read_only {
            return Err(FileError::ReadOnly);
        }
        // A volume's top folder is open to all, also once a file has been put there.
        if above.is_mount_point { Ok(()) } else { self.check_access(id, folder, WRITE) }
    }

    fn check_access(&self, id: ContainerId, metadata: Metadata, right: u32) -> Result<(), FileError> {
        let Owner { user, group } = self.user(id);
        let volume_group = || self.spec(id).and_then(|container| container.security().volume_group);
        let rights = match () {
            () if user == 0 => right,
            () if user == metadata.user => metadata.mode >> 6,
            () if group == metadata.group || volume_group() == Some(metadata.group) => metadata.mode >> 3,
            () => metadata.mode,
        };
        if rights & right == 0 { Err(FileError::Denied) } else { Ok(()) }
    }

    /// The entries of a folder that exist because a volume is mounted at or below them.
    fn mount_names_in(&self, id: ContainerId, folder: &str) -> Vec<Text> {
        let mounts = self.spec(id).into_iter().flat_map(|container| container.mounts());
        mounts.filter_map(|mount| below(folder, &mount_point(mount))?.split('/').nth(1).map(Text::from)).collect()
    }
}
