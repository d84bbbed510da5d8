//! The commands about the cluster as a whole.

use super::Kubectl;
use crate::api::{Kind, VERSION};
use crate::command::io::{Failure, Flow, Outcome};
use crate::kubectl::print::Format;
use crate::kubectl::print::table::align;
use crate::value::{Value, sorted};
use crate::{map, say};

pub(crate) const CONTEXT: &str = "kubestep";
const RESOURCE_VERBS: &str = "create,delete,deletecollection,get,list,patch,update,watch";

fn print(kubectl: &mut Kubectl, text: &str) -> Outcome {
    kubectl.io.print(text);
    Ok(Flow::Done)
}

pub fn version_info() -> Value {
    map! {"major": "1", "minor": "34", "gitVersion": VERSION, "platform": "linux/amd64"}
}

pub(super) fn version(kubectl: &mut Kubectl) -> Outcome {
    let with_server = !kubectl.args.is("client");
    let text = match kubectl.format {
        Format::Table { .. } if with_server => {
            format!("Client Version: {VERSION}\nKustomize Version: v5.7.1\nServer Version: {VERSION}\n")
        }
        Format::Table { .. } => format!("Client Version: {VERSION}\nKustomize Version: v5.7.1\n"),
        _ => kubectl
            .format
            .render(&map! {"clientVersion": version_info(), "serverVersion": with_server.then(version_info)})?,
    };
    print(kubectl, &text)
}

pub(super) fn resources(kubectl: &mut Kubectl) -> Outcome {
    let (args, is_wide) = (&kubectl.args, matches!(kubectl.format, Format::Table { wide: true }));
    let is_in = |all: &str, flag| args.list(flag).iter().all(|wanted| all.split(',').any(|each| each == *wanted));
    let is_wanted = |kind: &Kind| {
        is_in(RESOURCE_VERBS, "verbs")
            && is_in(kind.names().categories, "categories")
            && args.get("api-group").is_none_or(|group| group == kind.group())
            && args.get("namespaced").is_none_or(|it| (it == "true") == kind.is_namespaced())
    };
    let rank = |kind: &Kind| match args.text("sort-by") {
        "name" => kind.plural(),
        "kind" => kind.name(),
        _ => "",
    };
    let kinds = kubectl.world.store().kinds().into_iter().filter(is_wanted).collect();
    let kinds = sorted(kinds, &|a, b| rank(a).cmp(rank(b))).into_iter();
    if matches!(kubectl.format, Format::Name) {
        return print(kubectl, &kinds.map(|kind| kind.resource() + "\n").collect::<String>());
    }
    if !matches!(kubectl.format, Format::Table { .. }) {
        return Err(Failure::error(format!("-o {} is not simulated for api-resources", args.text("output"))));
    }
    let row = |kind: Kind| {
        let names = kind.names();
        let more = if is_wide { format!("\t{RESOURCE_VERBS}\t{}", names.categories) } else { String::new() };
        format!(
            "{}\t{}\t{}\t{}\t{}{more}\n",
            names.plural,
            names.short_names,
            names.api_version,
            kind.is_namespaced(),
            names.kind
        )
    };
    let header =
        format!("NAME\tSHORTNAMES\tAPIVERSION\tNAMESPACED\tKIND{}\n", if is_wide { "\tVERBS\tCATEGORIES" } else { "" });
    let table: String = (!args.is("no-headers")).then_some(header).into_iter().chain(kinds.map(row)).collect();
    print(kubectl, &align(&table, 3))
}

pub fn api_versions(kinds: &[Kind]) -> Vec<&'static str> {
    let mut versions =
        sorted(kinds.iter().map(|kind| kind.api_version()).chain(["autoscaling/v1"]).collect(), &Ord::cmp);
    versions.dedup();
    versions
}

pub(super) fn versions(kubectl: &mut Kubectl) -> Outcome {
    print(kubectl, &(api_versions(&kubectl.world.store().kinds()).join("\n") + "\n"))
}

pub(super) fn cluster(kubectl: &mut Kubectl) -> Outcome {
    print(kubectl, "Kubernetes control plane is running in kubestep, with no network address.\n")
}

pub(super) fn proxy(kubectl: &mut Kubectl) -> Outcome {
    let port = kubectl.args.int("port").unwrap_or(8001);
    kubectl.desk.proxy_port = Some(port);
    kubectl.afterthoughts.push(say!("It stays open for `curl` in kubestep, and not for your own machine."));
    print(kubectl, &format!("Starting to serve on 127.0.0.1:{port}\n"))
}

pub(super) fn context(kubectl: &mut Kubectl) -> Outcome {
    let text = match kubectl.verb.name {
        "config current-context" => format!("{CONTEXT}\n"),
        "config get-contexts" => align(
            &format!(
                "CURRENT\tNAME\tCLUSTER\tAUTHINFO\tNAMESPACE\n*\t{CONTEXT}\t{CONTEXT}\tadmin\t{}\n",
                kubectl.desk.namespace
            ),
            3,
        ),
        "config use-context" if kubectl.args.positional == [CONTEXT] => format!("Switched to context \"{CONTEXT}\".\n"),
        "config use-context" => {
            let failure =
                Failure::error(format!("no context exists with the name: \"{}\"", kubectl.args.positional.join(" ")));
            return Err(failure.hint(say!("There is one cluster here, and you are using it already.")));
        }
        _ if kubectl.args.is("current") || kubectl.args.positional == [CONTEXT] => {
            kubectl.desk.namespace = kubectl.namespace.clone();
            format!("Context \"{CONTEXT}\" modified.\n")
        }
        _ => return Err(Failure::error("other contexts are not simulated").hint(say!("Use `--current`."))),
    };
    print(kubectl, &text)
}

pub(super) fn kubeconfig(kubectl: &mut Kubectl) -> Outcome {
    let context = map! {"cluster": CONTEXT, "user": "admin", "namespace": &kubectl.desk.namespace};
    let config = map! {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": CONTEXT,
        "clusters": vec![map! {"name": CONTEXT, "cluster": map! {"server": super::request_log::SERVER}}],
        "contexts": vec![map! {"name": CONTEXT, "context": context}],
        "users": vec![map! {"name": "admin", "user": map! {}}],
    };
    let format = if matches!(kubectl.format, Format::Table { .. }) { &Format::Yaml } else { &kubectl.format };
    print(kubectl, &format.render(&config)?)
}
