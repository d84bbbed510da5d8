//! `curl`, to the port of `kubectl proxy` and nowhere else. No request leaves the simulator.

use super::{Call, read};
use crate::command::io::Outcome;
use crate::kubectl::rest::{self, Request};
use crate::value::json::Style;
use crate::{map, say};

pub const FLAGS: &str = "request,X= header,H= data,d= data-binary= silent,s show-error,S fail,f location,L insecure,k";

pub fn run(call: &mut Call) -> Outcome<()> {
    let args = call.args.clone();
    let [url] = args.words()[..] else { return Err(call.fail("give one URL").status(2)) };
    let address = url.split_once("://").map_or(url, |(_, address)| address);
    let (authority, path) = address.split_at(address.find('/').unwrap_or(address.len()));
    let (host, port) = authority.split_once(':').unwrap_or((authority, "80"));
    if !["localhost", "127.0.0.1"].contains(&host) {
        let hint = say!(
            "There is no network, and no container answers. Only the API can be reached, after `kubectl proxy &`."
        );
        return Err(call.fail(&format!("(6) Could not resolve host: {host}")).hint(hint).status(6));
    }
    if call.session.desk.proxy_port.is_none_or(|open| open.to_string() != port) {
        let failure = call.fail(&format!("(7) Failed to connect to {host} port {port}: Connection refused"));
        return Err(failure.hint(say!("Start the proxy first: `kubectl proxy &` listens on port 8001.")).status(7));
    }
    let body = match args.get("data").or(args.get("data-binary")) {
        Some("@-") => call.io.stdin.take(),
        Some(data) => {
            Some(data.strip_prefix('@').map_or(Ok(data.into()), |path| read(&call.session.desk, "curl", path))?)
        }
        None => None,
    };
    let is_content_type = |(name, _): &(&str, &str)| name.eq_ignore_ascii_case("content-type");
    let content_type = args.all("header").into_iter().filter_map(|header| header.split_once(':')).find(is_content_type);
    let request = Request {
        method: args.get("request").unwrap_or(if body.is_some() { "POST" } else { "GET" }),
        path,
        content_type: content_type.map_or("", |(_, value)| value.trim()),
        body: body.as_deref().unwrap_or_default(),
    };
    let answer = match call.session.sim.act(call.title, |world| rest::serve(world, &request)) {
        Err(error) if args.is("fail") => {
            return Err(call
                .fail(&format!("(22) The requested URL returned error: {}", error.status_code()))
                .status(22));
        }
        Err(error) => {
            let status = map! {"kind": "Status", "apiVersion": "v1", "metadata": map! {}, "status": "Failure"};
            status
                .with("message", error.message.as_str())
                .with("reason", format!("{:?}", error.reason))
                .with("code", error.status_code())
        }
        Ok(answer) => answer,
    };
    call.io.line(&if answer.is_str() {
        answer.str().into()
    } else {
        Style { indent: 2, escape_markup: true }.write(&answer)
    });
    Ok(())
}
