//! The rules for names, labels and ports. Each answers with what is wrong, in the API server's words.

const LABEL: &str = "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and must start and end with an alphanumeric character (e.g. 'my-name',  or '123-abc', regex used for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?')";
const SUBDOMAIN: &str = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and must start and end with an alphanumeric character (e.g. 'example.com', regex used for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')";
const SERVICE_NAME: &str = "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, and end with an alphanumeric character (e.g. 'my-name',  or 'abc-123', regex used for validation is '[a-z]([-a-z0-9]*[a-z0-9])?')";
const NAME_PART: &str = "must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')";
const LABEL_VALUE: &str = "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character (e.g. 'MyValue',  or 'my_value',  or '12345', regex used for validation is '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')";
const CONFIG_KEY: &str = "a valid config key must consist of alphanumeric characters, '-', '_' or '.' (e.g. 'key.name',  or 'KEY_NAME',  or 'key-name', regex used for validation is '[-._a-zA-Z0-9]+')";
pub const PERCENT: &str = "a valid percent string must be a numeric string followed by an ending '%' (e.g. '1%',  or '93%', regex used for validation is '[0-9]+%')";

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Format {
    DnsLabel,
    DnsSubdomain,
    ServiceName,
    KindName,
    PathSegment,
    QualifiedName,
    AnnotationKey,
    LabelValue,
    ConfigKey,
    EnvName,
    PortName,
}

impl Format {
    pub(crate) fn problems(self, text: &str) -> Vec<String> {
        match self {
            Format::DnsLabel => dns_label(text),
            Format::DnsSubdomain => dns_subdomain(text),
            Format::ServiceName => service_name(text),
            Format::KindName => service_name(&text.to_ascii_lowercase()),
            Format::PathSegment => path_segment(text),
            Format::QualifiedName => qualified_name(text),
            Format::AnnotationKey => qualified_name(&text.to_ascii_lowercase()),
            Format::LabelValue => label_value(text),
            Format::ConfigKey => config_key(text),
            Format::EnvName => env_name(text),
            Format::PortName => port_name(text),
        }
    }

    /// Whether `text` breaks it by the letters of a DNS name, and not only by its length or its dots.
    pub(crate) fn is_misspelt_dns_name(self, text: &str) -> bool {
        let name = match self {
            Format::DnsLabel | Format::DnsSubdomain | Format::ServiceName => text,
            Format::QualifiedName => text.split_once('/').map_or("", |(prefix, _)| prefix),
            _ => "",
        };
        !name.is_empty() && !name.split('.').all(is_dns_word)
    }
}

/// Letters and digits at both ends, and between them also `inner`.
fn is_word(text: &str, inner: &str) -> bool {
    let is_edge = |letter: char| letter.is_ascii_alphanumeric();
    text.starts_with(is_edge)
        && text.ends_with(is_edge)
        && text.chars().all(|letter| is_edge(letter) || inner.contains(letter))
}

fn is_dns_word(text: &str) -> bool {
    is_word(text, "-") && !text.contains(|letter: char| letter.is_ascii_uppercase())
}

fn problems(text: &str, longest: usize, rules: &[(bool, &str)]) -> Vec<String> {
    let too_long = (text.len() > longest).then(|| format!("must be no more than {longest} characters"));
    too_long.into_iter().chain(rules.iter().filter(|(holds, _)| !holds).map(|(_, message)| (*message).into())).collect()
}

pub fn dns_label(text: &str) -> Vec<String> {
    let message = if text.split('.').all(is_dns_word) { "must not contain dots" } else { LABEL };
    problems(text, 63, &[(is_dns_word(text), message)])
}

pub fn dns_subdomain(text: &str) -> Vec<String> {
    problems(text, 253, &[(text.split('.').all(is_dns_word), SUBDOMAIN)])
}

pub fn service_name(text: &str) -> Vec<String> {
    problems(
        text,
        63,
        &[(is_dns_word(text) && text.starts_with(|first: char| first.is_ascii_alphabetic()), SERVICE_NAME)],
    )
}

/// The loose rule for the names of roles and the like.
pub fn path_segment(text: &str) -> Vec<String> {
    problems(
        text,
        usize::MAX,
        &[(!text.contains('/'), "may not contain '/'"), (!text.contains('%'), "may not contain '%'")],
    )
}

/// The key of a label or annotation: a name, perhaps after a DNS prefix and a slash.
pub fn qualified_name(text: &str) -> Vec<String> {
    let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
    if name.contains('/') {
        return vec![format!(
            "a qualified name {NAME_PART} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')"
        )];
    }
    let of_prefix =
        prefix.map(|prefix| if prefix.is_empty() { vec!["must be non-empty".into()] } else { dns_subdomain(prefix) });
    let of_name = problems(name, 63, &[(!name.is_empty(), "must be non-empty"), (is_word(name, "-_."), NAME_PART)]);
    let of_prefix = of_prefix.into_iter().flatten().map(|problem| format!("prefix part {problem}"));
    of_prefix.chain(of_name.into_iter().map(|problem| format!("name part {problem}"))).collect()
}

pub fn label_value(text: &str) -> Vec<String> {
    problems(text, 63, &[(text.is_empty() || is_word(text, "-_."), LABEL_VALUE)])
}

pub fn config_key(text: &str) -> Vec<String> {
    problems(text, 253, &[(!text.is_empty() && is_word(&format!("a{text}a"), "-_."), CONFIG_KEY)])
}

pub fn env_name(text: &str) -> Vec<String> {
    let is_printable = text.bytes().all(|byte| (b' '..=b'~').contains(&byte) && byte != b'=');
    let message = "a valid environment variable name must consist only of printable ASCII characters other than '='";
    problems(text, usize::MAX, &[(is_printable, message)])
}

pub fn port_name(text: &str) -> Vec<String> {
    let rules = [
        (is_dns_word(&format!("a{text}a")), "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)"),
        (text.contains(|letter: char| letter.is_ascii_lowercase()), "must contain at least one letter (a-z)"),
        (!text.contains("--"), "must not contain consecutive hyphens"),
        (!text.starts_with('-') && !text.ends_with('-'), "must not begin or end with a hyphen"),
    ];
    problems(text, 15, &rules)
}
