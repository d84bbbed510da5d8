//! `nslookup`, `dig` and `ping`.

use super::client::{self, Client};
use super::{Call, Ending};
use crate::api::Duration;
use crate::node::network::dns::{self, Record, SERVER};
use crate::node::network::{ConnectError, Origin};
use crate::say;
use crate::sh::Stream;
use std::net::{Ipv4Addr, SocketAddrV4};

/// The last busybox whose `nslookup` goes through the C library, and so through the search path. Tutorials pin it,
/// or use Google's copy, which is older still.
const OLD_BUSYBOXES: [&str; 3] = ["1.27", "1.28", "gcr.io/"];
const TIME_OUT: Duration = Duration::from_seconds(5);
const MOST_PINGS: usize = 100;
const USUAL_PINGS: usize = 4;

fn operands<'a>(call: &Call<'a, '_>) -> impl Iterator<Item = &'a str> + use<'a> {
    call.arguments().iter().map(String::as_str).filter(|word| !word.starts_with(['-', '+', '@']))
}

fn searched(call: &Call, name: &str) -> Vec<String> {
    call.runtime.resolver(call.id).searched(name)
}

/// The server that a query goes to, unless that is the cluster's.
fn other_server(call: &Call, given: Option<&str>) -> Option<String> {
    let resolver = call.runtime.resolver(call.id);
    match given {
        Some(server) => (server != SERVER && server.parse::<Ipv4Addr>().is_ok()).then(|| server.into()),
        None => resolver.servers.first().filter(|_| !resolver.asks_cluster()).cloned(),
    }
}

fn time_out(call: &mut Call, server: &str, code: i32) -> Ending {
    call.explain_other_server(server);
    let text = ";; connection timed out; no servers could be reached\n\n".into();
    Ending::Later { after: TIME_OUT, stream: Stream::Out, text, code }
}

/// The first name of the search path that exists.
fn search(call: &Call, name: &str) -> Option<(String, Record)> {
    let mut candidates = searched(call, name).into_iter().chain([name.into()]);
    candidates.find_map(|candidate| dns::look_up(call.runtime.store, &candidate).map(|record| (candidate, record)))
}

pub(super) fn nslookup(call: &mut Call) -> Ending {
    let Some(name) = operands(call).next() else { return Ending::fail(1, "Usage: nslookup HOST [DNS_SERVER]") };
    call.runtime.nodes.draw();
    let Some(instance) = call.runtime.nodes.instance(call.id) else { return Ending::Exit(1) };
    let is_old = instance.image.name == "busybox" && OLD_BUSYBOXES.iter().any(|part| instance.reference.contains(part));
    let is_busybox = instance.image.is_known() && call.runtime.base(call.id).has_busybox();
    let wanted = call.option("type").or(call.option("q")).unwrap_or("a").to_ascii_lowercase();
    if !["a", "any", "ptr", "srv"].contains(&wanted.as_str()) {
        return call.not_simulated();
    }
    if let Some(server) = other_server(call, operands(call).nth(1)) {
        return time_out(call, &server, 1);
    }
    if is_old {
        return old_nslookup(call, name);
    }
    call.line(&format!("Server:\t\t{SERVER}\nAddress:\t{SERVER}{}53\n", if is_busybox { ':' } else { '#' }));
    if let Ok(address) = name.parse() {
        return reverse(call, address);
    }
    // Busybox asks for all of the search path at once, but only for a name with no dot, and fails if any is missing.
    let names = match is_busybox {
        true if !name.contains('.') && !searched(call, name).is_empty() => searched(call, name),
        true => vec![name.into()],
        false => vec![search(call, name).map_or(name.into(), |(found, _)| found)],
    };
    let asks_twice = is_busybox && call.option("type").is_none();
    let ask = |name: &String| if wanted == "srv" { report_ports(call, name) } else { report(call, name, asks_twice) };
    let found: Vec<bool> = names.iter().map(ask).collect();
    if found.contains(&false) && search(call, name).is_some() {
        call.hint(say!(
            "This is a quirk of busybox's `nslookup`: other programs find {name}. Give it the full name.",
            name
        ));
    } else if !found.contains(&true) {
        call.explain_missing_name(name);
    }
    Ending::Exit(found.contains(&false).into())
}

/// Prints the answers for one whole name: for IPv4, and with `asks_twice` for IPv6 too. Returns whether it exists.
fn report(call: &mut Call, name: &str, asks_twice: bool) -> bool {
    let Some(Record { alias, addresses }) = dns::look_up(call.runtime.store, name) else {
        (0..=u8::from(asks_twice)).for_each(|_| call.line(&format!("** server can't find {name}: NXDOMAIN\n")));
        return false;
    };
    if let Some(alias) = &alias {
        call.line(&format!("{name}\tcanonical name = {alias}"));
    }
    for address in addresses {
        call.line(&format!("Name:\t{}\nAddress: {address}", alias.as_deref().unwrap_or(name)));
    }
    call.line(if asks_twice { "\n" } else { "" });
    true
}

/// [`report`], for SRV records.
fn report_ports(call: &mut Call, name: &str) -> bool {
    let records = dns::service_records(call.runtime.store, name);
    records.iter().for_each(|record| call.line(&format!("{name}\tservice = {record}")));
    call.line(&if records.is_empty() { format!("** server can't find {name}: NXDOMAIN\n") } else { String::new() });
    !records.is_empty()
}

fn reverse(call: &mut Call, address: Ipv4Addr) -> Ending {
    let [a, b, c, d] = address.octets();
    let pointer = format!("{d}.{c}.{b}.{a}.in-addr.arpa");
    match dns::name_of(call.runtime.store, address) {
        Some(name) => call.done(&format!("{pointer}\tname = {name}\n")),
        None => {
            call.line(&format!("** server can't find {pointer}: NXDOMAIN\n"));
            Ending::Exit(1)
        }
    }
}

fn old_nslookup(call: &mut Call, name: &str) -> Ending {
    call.line(&format!("Server:    {SERVER}\nAddress 1: {SERVER} kube-dns.kube-system.svc.cluster.local\n"));
    let addresses = name.parse().map(|address| vec![address]).ok().or_else(|| Some(search(call, name)?.1.addresses));
    let Some(addresses) = addresses.filter(|addresses| !addresses.is_empty()) else {
        call.explain_missing_name(name);
        return Ending::fail(1, &format!("nslookup: can't resolve '{name}'"));
    };
    call.line(&format!("Name:      {name}"));
    for (index, address) in addresses.into_iter().enumerate() {
        let known_as = dns::name_of(call.runtime.store, address).map(|name| format!(" {name}")).unwrap_or_default();
        call.line(&format!("Address {}: {address}{known_as}", index + 1));
    }
    Ending::Exit(0)
}

/// Only the answer section. It ignores the search path unless it is given `+search`.
pub(super) fn dig(call: &mut Call) -> Ending {
    let has = |option: &str| call.arguments().iter().any(|word| word == option);
    let (searches, is_short) = (has("+search"), has("+short"));
    // A second operand would be another type of record.
    let [name] = operands(call).filter(|word| !word.eq_ignore_ascii_case("a")).collect::<Vec<_>>()[..] else {
        return call.not_simulated();
    };
    if let Some(server) = other_server(call, call.arguments().iter().find_map(|word| word.strip_prefix('@'))) {
        return time_out(call, &server, 9);
    }
    call.runtime.nodes.draw();
    let whole =
        if searches { search(call, name) } else { dns::look_up(call.runtime.store, name).map(|it| (name.into(), it)) };
    if !is_short {
        let status = if whole.is_some() { "NOERROR" } else { "NXDOMAIN" };
        call.line(&format!(";; ->>HEADER<<- opcode: QUERY, status: {status}\n"));
    }
    let Some((name, record)) = whole else { return Ending::Exit(0) };
    if !is_short {
        call.line(";; ANSWER SECTION:");
    }
    for address in record.addresses {
        call.line(&if is_short { address.to_string() } else { format!("{name}.\t30\tIN\tA\t{address}") });
    }
    Ending::Exit(0)
}

pub(super) fn ping(call: &mut Call) -> Ending {
    let args = match call.flags("count,c# deadline,w= timeout,W= quiet,q ipv4,4") {
        Ok(args) => args,
        Err(ending) => return ending,
    };
    let [host] = args.words()[..] else { return Ending::fail(1, "Usage: ping [-c COUNT] HOST") };
    let Some(ip) = call.resolve(host) else { return Ending::fail(1, &format!("ping: bad address '{host}'")) };
    let limit = args.int("count").or(client::seconds(args.get("deadline")).map(Duration::seconds));
    if limit.is_none() {
        call.hint(say!("Without `-c`, `ping` goes on for ever. Here it stops after {count}.", count = USUAL_PINGS));
    }
    let count = limit.map_or(USUAL_PINGS, |count| count.clamp(1, MOST_PINGS as i64) as usize);
    let is_service = ip.octets()[..2] == [10, 96];
    let is_up = !is_service
        && call.runtime.connect(Origin::Pod(call.id.pod), SocketAddrV4::new(ip, 0)).err()
            != Some(ConnectError::Unreachable);
    if is_service {
        call.hint(say!(
            "A Service's address is only a rule for its ports, so it answers no `ping`. Try `wget` or `nc -z`."
        ));
    }
    call.line(&format!("PING {host} ({ip}): 56 data bytes"));
    let received = if is_up { count } else { 0 };
    let mut text: String =
        (0..received).map(|n| format!("64 bytes from {ip}: seq={n} ttl=63 time=0.100 ms\n")).collect();
    text += &format!(
        "\n--- {host} ping statistics ---\n{count} packets transmitted, {received} packets received, {}% packet loss\n",
        if is_up { 0 } else { 100 }
    );
    let after = Duration::from_seconds(count as i64 - i64::from(is_up));
    Ending::Later { after, stream: Stream::Out, text, code: (!is_up).into() }
}
