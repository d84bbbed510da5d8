//! `curl`. It draws no progress meter.

use super::client::{self, CONNECT_TIMEOUT, Client, MOST_REDIRECTS};
use super::{Ending, base_name, parse_flags};
use crate::api::Duration;
use crate::args::Args;
use crate::node::network::{ConnectError, Request, Response, Url};
use crate::sh::Stream;
use std::net::SocketAddrV4;

pub(crate) const FLAGS: &str = "request,X= header,H= data,d= data-binary= data-raw= json= silent,s show-error,S fail,f \
    location,L insecure,k output,o= remote-name,O write-out,w= head,I include,i verbose,v max-time,m= connect-timeout= \
    user-agent,A= user,u= cacert= ipv4,4 no-progress-meter no-buffer,N compressed http1.1 retry= retry-delay= noproxy=";
const AGENT: &str = "curl/8.14.1";

struct Problem {
    code: i32,
    message: String,
    /// How long it took to give up.
    after: Duration,
}

/// What `--write-out` can tell of a transfer.
#[derive(Default)]
struct Transfer {
    response: Response,
    address: Option<SocketAddrV4>,
}

fn problem<T>(code: i32, message: String) -> Result<T, Problem> {
    Err(Problem { code, message, after: Duration::ZERO })
}

pub(crate) fn run(words: &[String], client: &mut dyn Client) -> Ending {
    let args = match parse_flags("curl", words, FLAGS) {
        Ok(args) if args.positional.is_empty() => return Ending::fail(2, "curl: (2) no URL specified"),
        Ok(args) => args,
        Err(ending) => return ending,
    };
    let mut ending = Ending::Exit(0);
    for url in args.words() {
        if let Ending::Later { stream, text, .. } = &ending {
            client.print(*stream, text);
        }
        let mut transfer = Transfer::default();
        let outcome =
            fetch(client, &args, url, &mut transfer).and_then(|()| deliver(client, &args, url, &transfer.response));
        client.print(Stream::Out, &write_out(args.text("write-out"), url, &transfer));
        ending = match outcome {
            Ok(()) => Ending::Exit(0),
            Err(Problem { code, after, .. }) if args.is("silent") && !args.is("show-error") => {
                Ending::Later { after, stream: Stream::Error, text: String::new(), code }
            }
            Err(Problem { code, message, after }) => {
                Ending::fail_after(after, code, &format!("curl: ({code}) {message}"))
            }
        };
    }
    ending
}

fn request(client: &mut dyn Client, args: &Args, url: &Url) -> Result<Request, Problem> {
    let mut request = Request::get(&url.authority, &url.path, args.get("user-agent").unwrap_or(AGENT));
    let mut parts = Vec::new();
    for (flag, data) in args.flags.iter().filter(|(flag, _)| flag.starts_with("data") || *flag == "json") {
        parts.push(match data.strip_prefix('@').filter(|_| *flag != "data-raw") {
            Some("-") => client.take_input(),
            Some(path) => {
                client.read_file(path).or_else(|_| problem(26, format!("Failed to open {path}")))?.to_string()
            }
            None => data.clone(),
        });
        request.method = "POST".into();
        request.set_header(
            "Content-Type",
            if *flag == "json" { "application/json" } else { "application/x-www-form-urlencoded" },
        );
    }
    request.body = parts.join("&");
    if let Some(method) = args.get("request").or(args.is("head").then_some("HEAD")) {
        request.method = method.into();
    }
    args.all("header").into_iter().for_each(|line| request.add_header_line(line));
    Ok(request)
}

fn fetch(client: &mut dyn Client, args: &Args, given: &str, transfer: &mut Transfer) -> Result<(), Problem> {
    let mut url = Url::parse(given);
    for _ in 0..MOST_REDIRECTS {
        let Some(target) = url else { return problem(3, "URL rejected: Malformed input to a URL function".into()) };
        let Url { host, port, .. } = &target;
        let Some(ip) = client.resolve(host) else { return problem(6, format!("Could not resolve host: {host}")) };
        let (address, request) = (SocketAddrV4::new(ip, *port), request(client, args, &target)?);
        transfer.response = client::send(client, address, &request).map_err(|error| refusal(error, args, &target))?;
        transfer.address = Some(address);
        if args.is("verbose") {
            client.print(Stream::Error, &dialogue(&target, address, &request, &transfer.response));
        }
        match transfer.response.redirect().filter(|_| args.is("location")) {
            Some(location) => url = target.follow(location),
            None => return Ok(()),
        }
    }
    problem(47, format!("Maximum ({MOST_REDIRECTS}) redirects followed"))
}

fn refusal(error: ConnectError, args: &Args, Url { host, port, .. }: &Url) -> Problem {
    let (code, message, after) = match error {
        ConnectError::Refused | ConnectError::Api => (
            7,
            format!("Failed to connect to {host} port {port} after 0 ms: Couldn't connect to server"),
            Duration::ZERO,
        ),
        ConnectError::NoAnswer => (52, "Empty reply from server".into(), Duration::ZERO),
        ConnectError::Unreachable => {
            let limits = ["max-time", "connect-timeout"].map(|flag| client::seconds(args.get(flag)));
            let after = limits.into_iter().flatten().fold(CONNECT_TIMEOUT, Duration::min);
            (28, format!("Connection timed out after {} milliseconds", after.0), after)
        }
    };
    Problem { code, message, after }
}

fn dialogue(url: &Url, address: SocketAddrV4, request: &Request, response: &Response) -> String {
    let mut text =
        format!("*   Trying {address}...\n* Connected to {} ({}) port {}\n", url.host, address.ip(), url.port);
    text += &format!("> {}\n", request.line());
    text.extend(request.headers.iter().map(|(name, value)| format!("> {name}: {value}\n")));
    text += ">\n";
    text.extend(response.head().map(|line| format!("< {line}\n")));
    text + "<\n"
}

fn deliver(client: &mut dyn Client, args: &Args, url: &str, response: &Response) -> Result<(), Problem> {
    if args.is("fail") && response.status >= 400 {
        return problem(22, format!("The requested URL returned error: {}", response.status));
    }
    let mut text = String::new();
    if args.is("include") || args.is("head") {
        text = response.head().map(|line| line + "\n").collect::<String>() + "\n";
    }
    if !args.is("head") {
        text += &response.body;
    }
    match args.get("output").or(args.is("remote-name").then(|| base_name(url))) {
        None | Some("-" | "/dev/stdout") => client.print(Stream::Out, &text),
        Some("/dev/null") => {}
        Some(path) => {
            client.write_file(path, &text).or_else(|_| problem(23, "Failure writing output to destination".into()))?
        }
    }
    Ok(())
}

fn write_out(template: &str, url: &str, Transfer { response, address }: &Transfer) -> String {
    let mut pieces = template.split("%{");
    let mut text = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let (name, rest) = piece.split_once('}').unwrap_or((piece, ""));
        text += &match name {
            "http_code" | "response_code" => format!("{:03}", response.status),
            "size_download" => response.body.len().to_string(),
            "content_type" => response.header("Content-Type").unwrap_or_default().into(),
            "remote_ip" => address.map(|address| address.ip().to_string()).unwrap_or_default(),
            "remote_port" => address.map(|address| address.port().to_string()).unwrap_or_default(),
            "url" | "url_effective" => url.into(),
            _ if name.starts_with("time_") => "0.000000".into(),
            _ => format!("%{{{name}}}"),
        };
        text += rest;
    }
    text.replace("\\n", "\n").replace("\\t", "\t")
}
