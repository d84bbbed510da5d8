//! The programs that describe the container: `hostname`, `id`, `whoami`, `uname`, `ps`, `netstat` and `chown`.

use super::{Call, Ending};
use crate::node::Instance;
use crate::node::files::Owner;
use crate::node::network::dns;
use crate::sh::FileError;
use crate::value::sorted;

const KERNEL: &str = "6.8.0";

pub(super) fn hostname(call: &mut Call) -> Ending {
    let args = match call.flags("fqdn,f short,s domain,d ip-address,i all-ip-addresses,I") {
        Ok(args) if args.positional.is_empty() => args,
        Ok(_) => return Ending::fail(1, "hostname: sethostname: Operation not permitted"),
        Err(ending) => return ending,
    };
    let Some(pod) = call.runtime.spec(call.id).map(|container| container.pod) else { return Ending::Exit(1) };
    let full_name = dns::full_name(pod).unwrap_or(pod.hostname().into());
    if args.is("ip-address") || args.is("all-ip-addresses") {
        let address = call.runtime.nodes.sandbox(&pod).map(|sandbox| sandbox.address.to_string());
        call.done(&address.unwrap_or_default())
    } else if args.is("domain") {
        call.done(full_name.split_once('.').map_or("", |(_, domain)| domain))
    } else if args.is("short") {
        call.done(pod.hostname())
    } else {
        call.done(&if args.is("fqdn") { full_name } else { call.hostname() })
    }
}

/// The name that `/etc/passwd` or `/etc/group` gives a number.
fn name_in(call: &Call, file: &str, number: i64) -> Option<String> {
    let text = call.runtime.read_file(call.id, file).ok()?;
    let line = text.lines().find(|line| line.split(':').nth(2) == Some(&number.to_string()))?;
    line.split(':').next().map(String::from)
}

fn user_name(call: &Call) -> Option<String> {
    name_in(call, "/etc/passwd", call.runtime.user(call.id).user)
}

pub(super) fn id(call: &mut Call) -> Ending {
    let args = match call.flags("user,u group,g groups,G name,n") {
        Ok(args) => args,
        Err(ending) => return ending,
    };
    let (Owner { user, group }, container) = (call.runtime.user(call.id), call.runtime.spec(call.id));
    let mut groups = vec![group];
    groups.extend(container.and_then(|container| container.security().volume_group));
    let supplemental = container.map(|it| it.pod.spec().items_at("securityContext.supplementalGroups"));
    groups.extend(supplemental.unwrap_or_default().iter().filter_map(|group| group.int()));
    let mut groups = sorted(groups, &Ord::cmp);
    groups.dedup();
    let one =
        |file: &str, number: i64| name_in(call, file, number).filter(|_| args.is("name")).unwrap_or(number.to_string());
    let both = |file: &str, number: i64| {
        name_in(call, file, number).map_or(number.to_string(), |it| format!("{number}({it})"))
    };
    let text = if args.is("user") {
        one("/etc/passwd", user)
    } else if args.is("group") {
        one("/etc/group", group)
    } else if args.is("groups") {
        groups.iter().map(|group| one("/etc/group", *group)).collect::<Vec<_>>().join(" ")
    } else {
        let groups: Vec<String> = groups.iter().map(|group| both("/etc/group", *group)).collect();
        format!("uid={} gid={} groups={}", both("/etc/passwd", user), both("/etc/group", group), groups.join(","))
    };
    call.done(&text)
}

pub(super) fn whoami(call: &mut Call) -> Ending {
    match user_name(call) {
        Some(name) => call.done(&name),
        None => Ending::fail(1, &format!("whoami: unknown uid {}", call.runtime.user(call.id).user)),
    }
}

pub(super) fn uname(call: &mut Call) -> Ending {
    let args = match call.flags("all,a kernel-name,s nodename,n kernel-release,r machine,m") {
        Ok(args) => args,
        Err(ending) => return ending,
    };
    let name = call.hostname();
    let facts = [("kernel-name", "Linux"), ("nodename", &name), ("kernel-release", KERNEL), ("machine", "x86_64")];
    let wanted: Vec<&str> =
        facts.iter().filter(|(flag, _)| args.is(flag) || args.is("all")).map(|(_, fact)| *fact).collect();
    let text = if wanted.is_empty() { "Linux".into() } else { wanted.join(" ") };
    call.done(&text)
}

pub(super) fn ps(call: &mut Call) -> Ending {
    let chooses_columns = |word: &String| word.trim_start_matches(['-', 'a', 'e', 'A', 'x']).starts_with('o');
    if call.arguments().iter().any(chooses_columns) {
        return call.not_simulated();
    }
    let (Some(container), Some(instance)) = (call.runtime.spec(call.id), call.runtime.nodes.instance(call.id)) else {
        return Ending::Exit(1);
    };
    let mut rows: Vec<(u32, String)> =
        instance.tasks.iter().filter_map(|task| task.process()).flat_map(|it| it.tasks()).collect();
    if rows.first().is_none_or(|(pid, _)| *pid != 1) {
        rows.insert(0, (1, instance.image.command_for(container.command(), container.args()).join(" ")));
    }
    let own_pid = rows.iter().map(|(pid, _)| pid + 6).max().unwrap_or_default();
    rows.push((own_pid, call.command.words.join(" ")));
    let user = user_name(call).unwrap_or(call.runtime.user(call.id).user.to_string());
    let rows: String = rows
        .iter()
        .map(|(pid, command)| format!("\n{pid:>5} {user:<8}  0:00 {}", command.replace('\n', " ")))
        .collect();
    call.done(&format!("PID   USER     TIME  COMMAND{rows}"))
}

/// Only the sockets that listen: a request takes no time, so no connection is ever seen open.
pub(super) fn netstat(call: &mut Call) -> Ending {
    let args = match call.flags("all,a listening,l numeric,n program,p tcp,t udp,u") {
        Ok(args) => args,
        Err(ending) => return ending,
    };
    let (scope, shows_servers) = match (args.is("all"), args.is("listening")) {
        (true, _) => ("servers and established", true),
        (_, true) => ("only servers", true),
        _ => ("w/o servers", false),
    };
    let sandbox = call.runtime.spec(call.id).and_then(|container| call.runtime.nodes.sandbox(&container.pod));
    let instances = sandbox.into_iter().flat_map(|sandbox| sandbox.instances());
    let host = |instance: &Instance, port| if instance.keeps_local(port) { "127.0.0.1" } else { "0.0.0.0" };
    let ports = instances.flat_map(|(_, it)| it.ports().map(move |port| format!("{}:{port}", host(it, port))));
    let rows: String = ports
        .filter(|_| shows_servers && (args.is("tcp") || !args.is("udp")))
        .map(|address| format!("\ntcp        0      0 {address:<24}0.0.0.0:*               LISTEN"))
        .collect();
    let header = "Proto Recv-Q Send-Q Local Address           Foreign Address         State";
    call.done(&format!("Active Internet connections ({scope})\n{header}{rows}"))
}

pub(super) fn chown(call: &mut Call) -> Ending {
    let args = match call.flags("recursive,R") {
        Ok(args) => args,
        Err(ending) => return ending,
    };
    let Some((owner, names)) = args.positional.split_first() else { return Ending::fail(1, "chown: missing operand") };
    let number_in = |file: &str, name: &str| {
        let text = call.runtime.read_file(call.id, file).unwrap_or_default();
        let listed = text.lines().find(|line| line.split(':').next() == Some(name)).and_then(|it| it.split(':').nth(2));
        listed.unwrap_or(name).parse::<i64>().ok()
    };
    let (user_name, group_name) = owner.split_once(':').unwrap_or((owner, ""));
    let (user, group) = (number_in("/etc/passwd", user_name), number_in("/etc/group", group_name));
    if user.is_none() && !user_name.is_empty() || group.is_none() && !group_name.is_empty() {
        // An image's own users, such as `nginx`, are not listed here.
        return call.not_simulated();
    }
    for name in names {
        let path = call.path(name);
        if let Err(error) = call.runtime.set_owner(call.id, &path, user, group, args.is("recursive")) {
            let why = if error == FileError::Denied { "Operation not permitted".into() } else { error.to_string() };
            return Ending::fail(1, &format!("chown: {name}: {why}"));
        }
    }
    Ending::Exit(0)
}
