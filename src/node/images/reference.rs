//! The name of an image, taken apart.

use std::fmt;

const DOCKER_HUB: &str = "docker.io";

#[derive(Clone, Copy)]
pub(crate) struct Reference<'a> {
    registry: &'a str,
    /// Without the `library/` that Docker Hub puts before a bare name.
    path: &'a str,
    /// Empty if only a digest is given.
    pub tag: &'a str,
    digest: Option<&'a str>,
}

impl<'a> Reference<'a> {
    pub fn parse(image: &'a str) -> Reference<'a> {
        let (name, digest) = image.split_once('@').map_or((image, None), |(name, digest)| (name, Some(digest)));
        let untagged = (name, if digest.is_some() { "" } else { "latest" });
        let (repository, tag) = name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or(untagged);
        let is_registry = |first: &str| first.contains(['.', ':']) || first == "localhost";
        let (registry, path) =
            repository.split_once('/').filter(|(first, _)| is_registry(first)).unwrap_or((DOCKER_HUB, repository));
        let path = path.strip_prefix("library/").filter(|_| registry == DOCKER_HUB).unwrap_or(path);
        Reference { registry, path, tag, digest }
    }

    pub fn library_name(&self) -> Option<&'a str> {
        (self.registry == DOCKER_HUB && !self.path.contains('/')).then_some(self.path)
    }

    /// `repository` is in the notation of [`super::Image::repositories`]. A mirror's copy counts too.
    pub fn is_from(&self, repository: &str) -> bool {
        let ends_with =
            |end: &str| self.path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
        match repository.strip_prefix("*/") {
            Some(name) => ends_with(name),
            None if repository.contains('/') => ends_with(repository),
            None => {
                self.library_name() == Some(repository)
                    || self.path.strip_suffix(repository).is_some_and(|it| it.ends_with("library/"))
            }
        }
    }

    /// The whole name without its tag: `docker.io/library/nginx`.
    pub fn repository(&self) -> String {
        let library = if self.library_name().is_some() { "library/" } else { "" };
        format!("{}/{library}{}", self.registry, self.path)
    }
}

/// As the container runtime spells it: `docker.io/library/nginx:latest`.
impl fmt::Display for Reference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.digest {
            Some(digest) => write!(f, "{}@{digest}", self.repository()),
            None => write!(f, "{}:{}", self.repository(), self.tag),
        }
    }
}
