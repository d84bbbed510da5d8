//! Files from the web. The engine fetches nothing: a command names an address, the page puts the answer into the
//! terminal's settings, and the command takes it from there. So saved work holds the text, and a replay needs no network.

use super::ShellState;
use crate::map;
use crate::node::network::Url;
use crate::phrase::Phrase;
use crate::say;
use crate::value::Text;

const EXAMPLES: &str = "https://raw.githubusercontent.com/kubernetes/website/main/content/en/examples/";

/// What came of asking for an address.
#[derive(Clone, Debug, PartialEq)]
pub enum WebAnswer {
    /// The HTTP status, and the text.
    Response(u16, Text),
    /// A browser does not tell an unreachable server from one that forbids pages of other sites to read it.
    Unreadable,
    TooLarge,
    TimedOut,
}

/// Whether a page may ask for it: over HTTPS, or from the user's own machine.
pub(crate) fn is_fetchable(address: &str) -> bool {
    let is_allowed = |url: Url| url.is_secure || ["localhost", "127.0.0.1"].contains(&url.host.as_str());
    (address.starts_with("https://") || address.starts_with("http://")) && Url::parse(address).is_some_and(is_allowed)
}

/// Where a page can read the same file. The servers of these addresses forbid that, and that of raw files allows it.
pub(crate) fn readable_address(address: &str) -> String {
    let rest = address.strip_prefix("https://").unwrap_or_default().trim_start_matches("www.");
    match rest.splitn(5, '/').collect::<Vec<_>>()[..] {
        ["k8s.io" | "kubernetes.io", "examples", ref path @ ..] => format!("{EXAMPLES}{}", path.join("/")),
        ["k8s.io" | "kubernetes.io", language, "examples", ref path @ ..] => {
            EXAMPLES.replace("/en/", &format!("/{language}/")) + path.join("/").as_str()
        }
        ["github.com", owner, project, "raw", path] => {
            format!("https://raw.githubusercontent.com/{owner}/{project}/{path}")
        }
        _ => address.into(),
    }
}

impl ShellState {
    /// Leaves an answer for the command that waits for it.
    pub(crate) fn receive(&mut self, address: &str, answer: &WebAnswer) {
        let saved = match answer {
            WebAnswer::Response(status, text) => map! {"status": i64::from(*status), "text": text},
            WebAnswer::Unreadable => map! {"failure": "unreadable"},
            WebAnswer::TooLarge => map! {"failure": "size"},
            WebAnswer::TimedOut => map! {"failure": "time"},
        };
        self.fetched.put(address, saved);
    }

    /// The status and text that the page has fetched for the running command, or why there are none.
    pub(crate) fn fetched(&self, address: &str) -> Result<(u16, Text), Phrase> {
        let answer = self.fetched.get(address);
        Err(match answer.str_at("failure") {
            _ if answer.has("status") => return Ok((answer.int_at("status") as u16, answer.get("text").text())),
            _ if !is_fetchable(address) => say!("Only addresses that start with https:// can be fetched."),
            "unreadable" => say!(
                "The browser could not read it: you are offline, or its server does not let other sites' pages read it (CORS). Open the address in a new tab, and paste its text into the editor."
            ),
            "size" => say!("It is larger than 8 MiB, which is kubestep's limit on an input."),
            "time" => say!("Its server did not answer within 30 seconds."),
            _ => say!(
                "An address is fetched only for a command that you type in the page. Here, save the file first, and give its path."
            ),
        })
    }
}
