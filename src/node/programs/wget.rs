//! `wget`, as busybox has it.

use super::client::{self, CONNECT_TIMEOUT, Client, MOST_REDIRECTS};
use super::{Ending, base_name, parse_flags};
use crate::args::Args;
use crate::node::network::{ConnectError, Request, Response, Url};
use crate::sh::Stream;
use std::net::SocketAddrV4;

pub(crate) const FLAGS: &str = "quiet,q output-document,O= timeout,T= tries,t= spider server-response,S header= \
    user-agent,U= post-data= directory-prefix,P= no-check-certificate no-verbose continue,c";
const BAR: &str = "********************************";

pub(crate) fn run(words: &[String], client: &mut dyn Client) -> Ending {
    let download_all = |client: &mut dyn Client| {
        let args = parse_flags("wget", words, FLAGS)?;
        if args.positional.is_empty() {
            return Err(Ending::fail(1, "Usage: wget [-cqS] [--spider] [-O FILE] [-T SEC] URL..."));
        }
        args.words().into_iter().try_for_each(|url| download(client, &args, url))
    };
    download_all(client).err().unwrap_or(Ending::Exit(0))
}

fn fail(why: &str) -> Ending {
    Ending::fail(1, &format!("wget: {why}"))
}

fn note(client: &mut dyn Client, args: &Args, text: &str) {
    if !args.is("quiet") {
        client.print(Stream::Error, &format!("{text}\n"));
    }
}

fn download(client: &mut dyn Client, args: &Args, given: &str) -> Result<(), Ending> {
    let url = Url::parse(given).ok_or_else(|| fail(&format!("bad address '{given}'")))?;
    let name = Some(base_name(&url.path)).filter(|name| !name.is_empty()).unwrap_or("index.html").to_string();
    let response = fetch(client, args, url)?;
    if args.is("spider") {
        note(client, args, "remote file exists");
        return Ok(());
    }
    let own_name = args.get("directory-prefix").map_or(name.clone(), |folder| format!("{folder}/{name}"));
    let path = args.get("output-document").unwrap_or(&own_name);
    let progress = format!("{:<20.20} 100% |{BAR}| {:>5}  0:00:00 ETA", base_name(path), response.body.len());
    if path == "-" {
        note(client, args, &format!("writing to stdout\n{progress}\nwritten to stdout"));
        client.print(Stream::Out, &response.body);
        return Ok(());
    }
    if args.get("output-document").is_none() && client.read_file(path).is_ok() {
        return Err(fail(&format!("can't open '{path}': File exists")));
    }
    if path != "/dev/null" {
        client.write_file(path, &response.body).map_err(|error| fail(&format!("can't open '{path}': {error}")))?;
    }
    note(client, args, &format!("saving to '{path}'\n{progress}\n'{path}' saved"));
    Ok(())
}

fn fetch(client: &mut dyn Client, args: &Args, mut url: Url) -> Result<Response, Ending> {
    for _ in 0..MOST_REDIRECTS {
        let ip = client.resolve(&url.host).ok_or_else(|| fail(&format!("bad address '{}'", url.authority)))?;
        let address = SocketAddrV4::new(ip, url.port);
        note(client, args, &format!("Connecting to {} ({address})", url.authority));
        let mut request = Request::get(&url.authority, &url.path, args.get("user-agent").unwrap_or("Wget"));
        if let Some(data) = args.get("post-data") {
            request.method = "POST".into();
            request.body = data.into();
        }
        args.all("header").into_iter().for_each(|line| request.add_header_line(line));
        let response = client::send(client, address, &request).map_err(|error| refusal(error, args, address))?;
        if args.is("server-response") {
            client.print(Stream::Error, &response.head().map(|line| format!("  {line}\n")).collect::<String>());
        }
        match response.redirect().and_then(|location| url.follow(location)) {
            Some(next) => url = next,
            None if response.status < 300 => return Ok(response),
            None => return Err(fail(&format!("server returned error: {}", response.status_line()))),
        }
    }
    Err(fail("too many redirections"))
}

fn refusal(error: ConnectError, args: &Args, address: SocketAddrV4) -> Ending {
    let cannot_connect = format!("wget: can't connect to remote host ({})", address.ip());
    match (error, client::seconds(args.get("timeout"))) {
        (ConnectError::Refused | ConnectError::Api, _) => {
            Ending::fail(1, &format!("{cannot_connect}: Connection refused"))
        }
        (ConnectError::NoAnswer, _) => fail("error getting response: Connection reset by peer"),
        (ConnectError::Unreachable, Some(limit)) => Ending::fail_after(limit, 1, "wget: download timed out"),
        (ConnectError::Unreachable, None) => {
            Ending::fail_after(CONNECT_TIMEOUT, 1, &format!("{cannot_connect}: Connection timed out"))
        }
    }
}
