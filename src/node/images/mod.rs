//! The images that kubestep knows. Each file says what one image runs, holds and listens on.

pub(crate) mod assumed;
mod bases;
mod databases;
mod echo;
pub(super) mod httpd;
mod listing;
mod nginx;
mod perl;
mod reference;
mod samples;
mod search;

pub(crate) use bases::Base;
pub(crate) use listing::Listing;
pub(crate) use reference::Reference;
pub(super) use search::Availability;

use super::Nodes;
use super::files::Files;
use super::programs::{Tool, base_name};
use super::{ContainerId, ContainerRuntime};
use crate::api::Time;
use crate::api::container::Mount;
use crate::sh::Signal;

pub(crate) const ALL: &[&Image] = &[
    &bases::BUSYBOX,
    &bases::ALPINE,
    &bases::DEBIAN,
    &bases::UBUNTU,
    &bases::CURL,
    &bases::PAUSE,
    &nginx::IMAGE,
    &httpd::IMAGE,
    &databases::REDIS,
    &databases::POSTGRES,
    &databases::MYSQL,
    &perl::IMAGE,
    &samples::BOOTCAMP,
    &samples::HPA_EXAMPLE,
    &samples::HELLO_APP,
    &samples::LIVENESS,
    &samples::AGNHOST,
    &echo::SERVE_HOSTNAME,
    &echo::HTTP_ECHO,
    &echo::ECHO_SERVER,
    &echo::WHOAMI,
];

pub(crate) struct Image {
    /// Empty for an image that we do not know.
    pub name: &'static str,
    /// The repositories that hold it. A bare name is one of Docker's library, and `*/` stands for any publisher.
    pub repositories: &'static [&'static str],
    pub base: Base,
    pub entrypoint: Entrypoint,
    pub command: &'static [&'static str],
    pub folder: &'static str,
    pub user: i64,
    pub variables: &'static [(&'static str, &'static str)],
    /// A path that ends with a slash is a folder.
    pub files: &'static [(&'static str, &'static str)],
    /// Its own programs.
    pub tools: &'static [Tool],
    /// The names of the further programs that it has, whether or not they are simulated.
    pub extras: &'static str,
    pub stop_signal: Signal,
    /// The tags that were never published.
    pub missing_tags: &'static [&'static str],
    pub bytes: u64,
    /// The CPU time that one request is taken to cost, in microseconds.
    pub request_micros: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Entrypoint {
    /// A pod's `args` take the place of the command.
    None,
    /// A pod's `args` follow the command's first word.
    Fixed,
    /// A script that passes flags to the command, and runs anything else as it is.
    Script,
}

/// What an image is unless it says otherwise.
const PLAIN: Image = Image {
    name: "",
    repositories: &[],
    base: Base::Debian,
    entrypoint: Entrypoint::None,
    command: &[],
    folder: "/",
    user: 0,
    variables: &[],
    files: &[],
    tools: &[],
    extras: "",
    stop_signal: Signal::Term,
    missing_tags: &[],
    bytes: 50_000_000,
    request_micros: 2000,
};

impl PartialEq for Image {
    fn eq(&self, other: &Image) -> bool {
        self.name == other.name
    }
}

impl Image {
    pub fn of(reference: &Reference) -> &'static Image {
        let holds = |image: &&&Image| image.repositories.iter().any(|repository| reference.is_from(repository));
        ALL.iter().find(holds).copied().unwrap_or(&assumed::IMAGE)
    }

    pub fn is_known(&self) -> bool {
        !self.name.is_empty()
    }

    /// The name in Docker's library that this one is a slip away from, as `ngnix` is from `nginx`.
    pub fn meant_by(reference: &Reference) -> Option<&'static str> {
        let name = reference.library_name().filter(|_| !Image::of(reference).is_known())?;
        let mut bare = ALL.iter().flat_map(|image| image.repositories).filter(|repository| !repository.contains('/'));
        bare.find(|known| name.len().abs_diff(known.len()) <= 1 && strsim::osa_distance(name, known) == 1).copied()
    }

    /// Whether no registry has it.
    pub fn is_missing(reference: &Reference) -> bool {
        Image::of(reference).missing_tags.contains(&reference.tag) || Image::meant_by(reference).is_some()
    }

    /// What runs, given a pod's `command` and `args`. Empty if that depends on an image that we do not know.
    pub fn command_for(&self, command: Vec<String>, args: Vec<String>) -> Vec<String> {
        let own = |count: usize| self.command.iter().take(count).map(|word| word.to_string());
        if command.first().is_some_and(|first| !(self.is_known() && first.ends_with("entrypoint.sh"))) {
            return [command, args].concat();
        }
        let args: Vec<String> = command.into_iter().skip(1).chain(args).collect();
        let is_for_the_command = |first: &str| match self.entrypoint {
            Entrypoint::None => false,
            Entrypoint::Fixed => true,
            Entrypoint::Script => first.starts_with('-') || first.contains("://") || first.ends_with(".conf"),
        };
        match args.first() {
            _ if !self.is_known() => Vec::new(),
            None => own(usize::MAX).collect(),
            Some(first) if is_for_the_command(first) => own(1).chain(args).collect(),
            Some(_) => args,
        }
    }

    pub(super) fn own_program(&self, path: &str) -> Option<&'static Tool> {
        self.tools.iter().find(|tool| tool.name == base_name(path))
    }
}

impl ContainerRuntime<'_> {
    /// Whether the container has changed none of this image's files, and has mounted nothing among them.
    fn has_just_the_files_of(&self, id: ContainerId, image: &Image) -> bool {
        let is_aside = |mount: Mount| mount.path().starts_with("/var/run/secrets/") && !mount.path().contains("..");
        self.spec(id).is_some_and(|container| container.mounts().all(is_aside))
            && self.nodes.instance(id).is_some_and(|it| self.nodes.unpacked.get(&image.name) == Some(&it.files))
    }
}

impl Nodes {
    pub(super) fn unpacked_files(&mut self, image: &'static Image) -> Files {
        if let Some(files) = self.unpacked.get(&image.name) {
            return files.clone();
        }
        let mut files = Files::default();
        for (path, text) in image.base.files().iter().chain(image.files) {
            match path.strip_suffix('/') {
                Some(folder) => files.add_folders(folder, Time::START),
                None => files.add_file(path, (*text).into(), 0o644, 0),
            }
        }
        files.add_file("/dev/termination-log", "".into(), 0o666, 0);
        ["/tmp", "/var/tmp"].into_iter().for_each(|folder| files.set_mode(folder, 0o1777));
        self.unpacked.insert(image.name, files.clone());
        files
    }
}
