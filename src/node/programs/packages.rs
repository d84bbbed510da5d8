//! `apt-get` and `apk`. Nothing is downloaded: a package only makes its programs known to the container.

use super::client::Client;
use super::{Call, Ending};
use crate::say;

/// An installed program is an empty file in here.
pub(in crate::node) const INSTALLED: &str = "/usr/bin";

/// The packages that are not named after their program.
const CONTENTS: [(&str, &str); 8] = [
    ("bind-tools", "nslookup dig"),
    ("bind9-dnsutils", "nslookup dig"),
    ("dnsutils", "nslookup dig"),
    ("iputils-ping", "ping"),
    ("netcat", "nc"),
    ("netcat-openbsd", "nc"),
    ("netcat-traditional", "nc"),
    ("procps", "ps top"),
];

pub(super) fn install(call: &mut Call) -> Ending {
    let mut words = call.arguments().iter().map(String::as_str).filter(|word| !word.starts_with('-'));
    if !matches!(words.next(), Some("install" | "add")) {
        return call.not_simulated();
    }
    for package in words {
        let programs = CONTENTS.iter().find(|(name, _)| *name == package).map_or(package, |(_, programs)| programs);
        for program in programs.split(' ') {
            if let Err(error) = call.write_file(&format!("{INSTALLED}/{program}"), "") {
                return Ending::fail(100, &format!("{}: cannot install {package}: {error}", call.name()));
            }
        }
    }
    call.hint(say!("Nothing is downloaded here. The packages are taken to be installed."));
    Ending::Exit(0)
}
