//! `kubectl cp`, between the terminal's files and a container's.

use super::exec::{cannot_start, refuse_finished};
use super::running;
use crate::api::Pod;
use crate::command::io::{Failure, Flow, Outcome};
use crate::kubectl::Kubectl;
use crate::node::{ContainerId, ContainerRuntime};
use crate::say;
use crate::sh::FileError;
use crate::value::Text;

pub(in crate::kubectl) const FLAGS: &str = "container,c= no-preserve retries#";

/// Files by their path below what is copied, which is empty for a single file.
type Archive = Vec<(String, Text)>;

pub(in crate::kubectl) fn copy(kubectl: &mut Kubectl) -> Outcome {
    let [source, target] = &kubectl.args.positional.clone()[..] else {
        return Err(Failure::error("source and destination are required"));
    };
    match (source.split_once(':'), target.split_once(':')) {
        (Some((pod, remote)), None) => download(kubectl, pod, remote, target),
        (None, Some((pod, remote))) => upload(kubectl, source, pod, remote),
        (None, None) => Err(Failure::error("one of src or dest must be a remote file specification")),
        (Some(_), Some(_)) => Err(Failure::error("one of src or dest must be a local file specification")),
    }
    .map(|()| Flow::Done)
}

/// The container of `[NAMESPACE/]POD`. It must have `tar`, which the real command runs in it.
fn open(kubectl: &mut Kubectl, place: &str) -> Outcome<ContainerId> {
    let name = match place.split_once('/') {
        Some((namespace, name)) => {
            kubectl.namespace = namespace.into();
            name
        }
        None => place,
    };
    let pod = kubectl.pod_named(name)?;
    refuse_finished(&pod, "exec into")?;
    let container = kubectl.container_name(Pod(&pod));
    let id = running(kubectl.world, Pod(&pod), &container)?.into();
    kubectl
        .world
        .inspect(|runtime| runtime.check_command(id, &["tar".into()]))
        .map_err(|why| cannot_start(id, &why))?;
    Ok(id)
}

fn last_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

fn upload(kubectl: &mut Kubectl, local: &str, place: &str, remote: &str) -> Outcome<()> {
    let archive: Archive = match kubectl.desk.read(local) {
        Some(text) => vec![(String::new(), text)],
        None => kubectl.desk.files_below(local),
    };
    if archive.is_empty() {
        return Err(Failure::error(format!("{local} doesn't exist in local filesystem")));
    }
    let id = open(kubectl, place)?;
    let unpack = |runtime: &mut ContainerRuntime| {
        let mut target = runtime.path_of(id, remote);
        if runtime.metadata(id, &target).is_ok_and(|found| found.is_folder) {
            target = runtime.path_of(id, &format!("{target}/{}", last_name(local)));
        }
        for (rest, text) in &archive {
            for (end, _) in rest.match_indices('/') {
                _ = runtime.make_folder(id, &format!("{target}{}", &rest[..end]));
            }
            let path = format!("{target}{rest}");
            runtime.write_file(id, &path, text, false).map_err(|error| format!("tar: can't open '{path}': {error}"))?;
        }
        runtime.run_for_user(id);
        Ok(())
    };
    kubectl
        .world
        .operate(unpack)
        .map_err(|why: String| Failure::plain(format!("{why}\ncommand terminated with exit code 1")))
}

fn download(kubectl: &mut Kubectl, place: &str, remote: &str, local: &str) -> Outcome<()> {
    let (id, mut archive) = (open(kubectl, place)?, Archive::new());
    if let Err(error) =
        kubectl.world.inspect(|runtime| pack(runtime, id, &runtime.path_of(id, remote), "", &mut archive))
    {
        // The real command reports no failure either.
        kubectl.io.hint(&say!("Nothing was copied from {remote}: {why}.", remote, why = error.to_string()));
        return Ok(());
    }
    if remote.starts_with('/') {
        kubectl.io.error("tar: removing leading '/' from member names");
    }
    for (rest, text) in archive {
        let is_folder = local.ends_with(['/', '.']) && rest.is_empty();
        let rest = if is_folder { format!("/{}", last_name(remote)) } else { rest };
        let path = &format!("{}{rest}", local.trim_end_matches('/'));
        kubectl.desk.write_at(path, &text).map_err(|error| Failure::error(format!("open {path}: {error}")))?;
    }
    Ok(())
}

fn pack(
    runtime: &ContainerRuntime,
    id: ContainerId,
    root: &str,
    rest: &str,
    archive: &mut Archive,
) -> Result<(), FileError> {
    let path = runtime.path_of(id, &format!("{root}{rest}"));
    match runtime.read_file(id, &path) {
        Err(FileError::IsFolder) => runtime
            .list_folder(id, &path)?
            .iter()
            .try_for_each(|name| pack(runtime, id, root, &format!("{rest}/{name}"), archive)),
        text => text.map(|text| archive.push((rest.into(), text))),
    }
}
