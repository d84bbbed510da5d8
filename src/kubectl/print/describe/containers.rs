//! The containers of a pod or a template.

use super::Page;
use crate::api::{Time, conditions};
use crate::kubectl::print::{or, or_none, plain};
use crate::value::text::{capitalised, join};
use crate::value::{Value, sorted};

/// `pod` is null for a template, whose heading and names are indented differently.
pub(super) fn all(page: &mut Page, spec: &Value, pod: &Value) {
    for (heading, list, statuses) in [
        ("Init Containers", "initContainers", "initContainerStatuses"),
        ("Containers", "containers", "containerStatuses"),
    ] {
        if spec.has(list) {
            page.line(&format!("{}{heading}:", if pod.is_null() { "  " } else { "" }));
        }
        for each in spec.items_at(list) {
            page.line(&format!("  {}{}:", if pod.is_null() { " " } else { "" }, each.get("name")));
            container(page, each, pod.get("status").get(statuses).find("name", each.str_at("name")), pod);
        }
    }
}

pub(super) fn resources(page: &mut Page, holder: &Value, margin: &str) {
    for (label, path) in [("Limits", "resources.limits"), ("Requests", "resources.requests")] {
        if holder.has(path) {
            page.line(&format!("{margin}{label}:"));
        }
        holder
            .at(path)
            .entries()
            .iter()
            .for_each(|(resource, amount)| page.value(&format!("{margin}  {resource}"), amount));
    }
}

fn container(page: &mut Page, container: &Value, status: &Value, pod: &Value) {
    if status.is_map() {
        page.value("    Container ID", status.get("containerID"));
    }
    page.value("    Image", container.get("image"));
    if status.is_map() {
        page.value("    Image ID", status.get("imageID"));
    }
    let ports = container.items_at("ports");
    for (label, field) in [("Port", "containerPort"), ("Host Port", "hostPort")] {
        let port = |port: &Value| {
            let name = port.entry("name").map(|name| format!(" ({name})")).unwrap_or_default();
            format!("{}/{}{name}", port.int_at(field), port.get("protocol"))
        };
        page.row(
            &format!("    {label}{}", if ports.len() > 1 { "s" } else { "" }),
            &or_none(join(ports.iter().map(port), ", ")),
        );
    }
    for (label, field) in
        [("Command", "command"), ("Args", "args")].into_iter().filter(|(_, field)| container.has(field))
    {
        page.line(&format!("    {label}:"));
        container
            .items_at(field)
            .iter()
            .flat_map(|word| word.str().split('\n'))
            .for_each(|line| page.line(&format!("      {line}")));
    }
    if status.is_map() {
        state(page, "State", status.get("state"));
        state(page, "Last State", status.get("lastState"));
        page.row("    Ready", conditions::truth(status.bool_at("ready")));
        page.value("    Restart Count", status.get("restartCount"));
    }
    resources(page, container, "    ");
    for (label, field) in [("Liveness", "livenessProbe"), ("Readiness", "readinessProbe"), ("Startup", "startupProbe")]
    {
        container.entry(field).into_iter().for_each(|given| page.row(&format!("    {label}"), &probe(given)));
    }
    environment(page, container, pod);
    let mounts = sorted(container.items_at("volumeMounts").iter().collect(), &|a, b| {
        a.str_at("mountPath").cmp(b.str_at("mountPath"))
    });
    page.line(if mounts.is_empty() { "    Mounts:\t<none>" } else { "    Mounts:" });
    for mount in mounts {
        let within = mount.entry("subPath").map(|path| format!(",path=\"{path}\"")).unwrap_or_default();
        let access = if mount.bool_at("readOnly") { "ro" } else { "rw" };
        page.line(&format!("      {} from {} ({access}{within})", mount.get("mountPath"), mount.get("name")));
    }
}

fn state(page: &mut Page, label: &str, state: &Value) {
    let Some((name, details)) = state.entries().first() else { return };
    page.row(&format!("    {label}"), &capitalised(name));
    page.fields(details, "      Reason=?reason");
    if &**name == "terminated" {
        page.fields(details, "      Message=?message,      Exit Code=?exitCode");
    }
    for (label, field) in [("Started", "startedAt"), ("Finished", "finishedAt")] {
        Time::of(details.get(field)).into_iter().for_each(|time| page.row(&format!("      {label}"), &time.long()));
    }
}

fn probe(probe: &Value) -> String {
    let Some((kind, action)) = probe.entries().iter().find(|(_, value)| value.is_map()) else {
        return "unknown".into();
    };
    let address = format!("{}:{}", action.str_at("host"), action.get("port"));
    let action = match &**kind {
        "httpGet" => {
            format!("http-get {}://{address}{}", action.str_at("scheme").to_ascii_lowercase(), action.str_at("path"))
        }
        "tcpSocket" => format!("tcp-socket {address}"),
        "grpc" => format!("grpc <pod>{address} {}", action.str_at("service")),
        _ => format!("exec [{}]", join(action.items_at("command").iter().map(Value::str), " ")),
    };
    let [delay, timeout, period, successes, failures] =
        ["initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold"]
            .map(|field| probe.int_at(field));
    format!("{action} delay={delay}s timeout={timeout}s period={period}s #success={successes} #failure={failures}")
}

fn environment(page: &mut Page, container: &Value, pod: &Value) {
    if container.has("envFrom") {
        page.line("    Environment Variables from:");
    }
    for source in container.items_at("envFrom") {
        let (kind, reference) =
            source.entry("secretRef").map_or(("ConfigMap", source.get("configMapRef")), |secret| ("Secret", secret));
        let prefix = source.entry("prefix").map(|prefix| format!(" with prefix '{prefix}'")).unwrap_or_default();
        page.line(&format!(
            "      {}\t{kind}{prefix}\tOptional: {}",
            reference.get("name"),
            reference.bool_at("optional")
        ));
    }
    page.line(if container.has("env") { "    Environment:" } else { "    Environment:\t<none>" });
    for variable in container.items_at("env") {
        let keyed = |from: &Value, place: &str| {
            format!(
                "<set to the key '{}' {place} '{}'>\tOptional: {}",
                from.get("key"),
                from.get("name"),
                from.bool_at("optional")
            )
        };
        let value = match variable.get("valueFrom").entries().first().map(|(kind, from)| (&**kind, from)) {
            Some(("configMapKeyRef", from)) => keyed(from, "of config map"),
            Some(("secretKeyRef", from)) => keyed(from, "in secret"),
            Some(("resourceFieldRef", from)) => {
                let resource = from.str_at("resource");
                format!("{} ({resource})", or(plain(container.get("resources").at(resource)), "0"))
            }
            Some((_, from)) => {
                let path = from.str_at("fieldPath");
                format!("{} (v1:{path})", if path.starts_with("metadata") { pod.str_at(path) } else { "" })
            }
            None => variable.str_at("value").replace('\n', "\n\t"),
        };
        page.row(&format!("      {}", variable.get("name")), &value);
    }
}
