//! Finding the program that a command names.

use super::{Base, Reference};
use crate::node::programs::{COMMON, Tool, base_name, packages};
use crate::node::{ContainerId, ContainerRuntime};
use crate::sh::{self, resolve};

const BINARY_FOLDERS: [&str; 6] = ["/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/local/sbin"];

pub(crate) enum Availability {
    /// The real image does not have it.
    Absent,
    /// The shell has it.
    Standard,
    Tool(&'static Tool),
    /// The real image has it, and we do not.
    NotSimulated,
    /// We have no such program, and do not know the image.
    Unknown,
}

impl ContainerRuntime<'_> {
    /// An image's Alpine edition has busybox in the place of Debian's programs.
    pub fn base(&self, id: ContainerId) -> Base {
        match self.nodes.instance(id) {
            Some(instance) if Reference::parse(&instance.reference).tag.contains("alpine") => Base::Alpine,
            Some(instance) => instance.image.base,
            None => Base::Scratch,
        }
    }

    pub(in crate::node) fn availability(&self, id: ContainerId, path: &str) -> Availability {
        let Some(image) = self.nodes.instance(id).map(|instance| instance.image) else { return Availability::Absent };
        if let Some(tool) = image.own_program(path) {
            return Availability::Tool(tool);
        }
        let name = base_name(path);
        let is_on_path = path.rsplit_once('/').is_none_or(|(folder, _)| BINARY_FOLDERS.contains(&folder));
        let is_installed =
            || self.metadata(id, &format!("{}/{name}", packages::INSTALLED)).is_ok_and(|it| !it.is_folder);
        let is_listed = || {
            image.extras.split_ascii_whitespace().any(|each| each == name) || self.base(id).has(name) || is_installed()
        };
        match COMMON.iter().find(|tool| tool.name == name) {
            _ if image.is_known() && !(is_on_path && is_listed()) => Availability::Absent,
            Some(tool) if is_on_path => Availability::Tool(tool),
            _ if is_on_path && sh::has_program(name) => Availability::Standard,
            _ if image.is_known() => Availability::NotSimulated,
            _ => Availability::Unknown,
        }
    }

    /// Whether a command that starts with this word would really run: a program of ours, or a script in a volume.
    pub(in crate::node) fn simulates(&self, id: ContainerId, first: &str) -> bool {
        matches!(self.availability(id, first), Availability::Standard | Availability::Tool(_))
            || first.contains('/') && self.read_file(id, &self.path_of(id, first)).is_ok()
    }

    pub fn path_of(&self, id: ContainerId, given: &str) -> String {
        let of_image = self.nodes.instance(id).map_or("/", |instance| instance.image.folder);
        resolve(self.spec(id).and_then(|container| container.working_folder()).unwrap_or(of_image), given)
    }

    /// The runtime's reason for not starting a command.
    pub fn check_command(&self, id: ContainerId, words: &[String]) -> Result<(), String> {
        let first = words.first().ok_or("no command specified")?;
        let refuse = |why: &str| Err(format!("exec: {first:?}: {why}"));
        if !self.nodes.instance(id).is_some_and(|instance| instance.variables.fit_with(words)) {
            return refuse("argument list too long");
        }
        match first.contains('/').then(|| self.metadata(id, &self.path_of(id, first))) {
            Some(Ok(file)) if !file.is_folder && (file.mode & 0o111 != 0 || file.size == 0) => Ok(()),
            Some(Ok(_)) => refuse("permission denied"),
            _ if !matches!(self.availability(id, first), Availability::Absent) => Ok(()),
            Some(Err(_)) => refuse(&format!("stat {first}: no such file or directory")),
            None => refuse("executable file not found in $PATH"),
        }
    }
}
