//! Which file system a path of a container leads to.

use super::tree::below;
use super::{Files, disks, projection};
use crate::api::container::{Container, Mount};
use crate::node::{ContainerId, ContainerRuntime};
use crate::sh::{FileError, resolve};
use crate::value::Text;
use std::borrow::Cow;

pub(super) enum Backing {
    /// The container's own files.
    Root,
    /// An `emptyDir`, by its name.
    Scratch(Text),
    Disk(Text),
    /// Made from objects of the API, and never written.
    Projected(Files),
}

pub(super) struct Place {
    pub backing: Backing,
    /// The path within the backing.
    pub path: String,
    /// The path is where a volume is mounted.
    pub is_mount_point: bool,
    pub is_read_only: bool,
}

pub(super) fn mount_point(mount: Mount<'_>) -> Cow<'_, str> {
    let path = mount.path();
    let has_detour = path.as_bytes().windows(2).any(|pair| matches!(pair, [b'/', b'.' | b'/']));
    let is_normal = path.starts_with('/') && !path.ends_with('/') && !has_detour;
    if is_normal { path.into() } else { resolve("/", path).into() }
}

impl ContainerRuntime<'_> {
    pub(super) fn locate(&self, id: ContainerId, path: &str) -> Result<Place, FileError> {
        let container = self.spec(id).ok_or(FileError::NotFound)?;
        let covering = container.mounts().filter_map(|mount| Some((mount, below(&mount_point(mount), path)?)));
        match covering.min_by_key(|(_, rest)| rest.len()) {
            Some((mount, rest)) => self.locate_in_volume(container, mount, rest).ok_or(FileError::NotFound),
            None => {
                let is_read_only = container.security().has_read_only_root && below("/dev", path).is_none();
                Ok(Place { backing: Backing::Root, path: path.into(), is_mount_point: false, is_read_only })
            }
        }
    }

    fn locate_in_volume(&self, container: Container, mount: Mount, rest: &str) -> Option<Place> {
        let (pod, instance) = (container.pod, self.nodes.instance(container.into())?);
        let volume = pod.volume(mount.volume());
        let sub_path = format!("{}{}", mount.sub_path(), instance.variables.expand(mount.sub_path_template()));
        let (backing, folder) = if projection::sources(volume).next().is_some() {
            let pinned = instance.pinned.as_deref().filter(|_| !sub_path.is_empty());
            let settings = pinned.unwrap_or(&self.nodes.sandbox(&pod)?.settings);
            (Backing::Projected(settings.render(self.store, container, volume)), String::new())
        } else if let Some((disk, folder)) = disks::place(self.store, pod, volume) {
            (Backing::Disk(disk), folder)
        } else {
            (Backing::Scratch(mount.volume().into()), String::new())
        };
        let is_read_only = mount.is_read_only()
            || volume.bool_at("persistentVolumeClaim.readOnly")
            || matches!(backing, Backing::Projected(_));
        let path = resolve("/", &format!("{folder}/{sub_path}{rest}"));
        Some(Place { backing, path, is_mount_point: rest.is_empty(), is_read_only })
    }

    /// `None` for a volume that nothing has been written to.
    pub(super) fn backing<'b>(&'b self, id: ContainerId, backing: &'b Backing) -> Option<&'b Files> {
        match backing {
            Backing::Root => Some(&self.nodes.instance(id)?.files),
            Backing::Scratch(name) => {
                self.nodes.sandboxes.get(&id.pod)?.scratch.iter().find(|(each, _)| each == name).map(|(_, files)| files)
            }
            Backing::Disk(name) => Some(&self.nodes.disks.get(name)?.files),
            Backing::Projected(files) => Some(files),
        }
    }

    /// Changes a file system, and tells all who can see it.
    pub(super) fn change(
        &mut self,
        id: ContainerId,
        backing: &Backing,
        change: impl FnOnce(&mut Files) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let files = match backing {
            Backing::Root => &mut self.nodes.instance_mut(id).ok_or(FileError::NotFound)?.files,
            Backing::Scratch(name) => {
                let volumes = &mut self.nodes.sandbox_mut(id.pod).ok_or(FileError::NotFound)?.scratch;
                let at = volumes.iter().position(|(each, _)| each == name).unwrap_or_else(|| {
                    volumes.push((name.clone(), Files::default()));
                    volumes.len() - 1
                });
                &mut volumes[at].1
            }
            Backing::Disk(name) => &mut self.nodes.disks.slot(name).files,
            Backing::Projected(_) => return Err(FileError::ReadOnly),
        };
        change(files)?;
        match backing {
            Backing::Disk(name) => self.touch_disk(name),
            _ => self.touch(id.pod),
        }
        Ok(())
    }
}
