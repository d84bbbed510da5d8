//! The operators that come with kubestep, and the skeleton of a new one.

mod sentences;

pub(crate) use sentences::sentence;

#[derive(Clone, Copy)]
pub struct Bundle {
    pub name: &'static str,
    /// The script, then the CRD and a sample, with `---` between them.
    parts: (&'static str, &'static str),
}

pub const BUNDLED: [Bundle; 4] = [
    Bundle { name: "thermostat", parts: (include_str!("thermostat.rhai"), include_str!("room.yaml")) },
    Bundle {
        name: "application-naive",
        parts: (include_str!("application-naive.rhai"), include_str!("application.yaml")),
    },
    Bundle { name: "application", parts: (include_str!("application.rhai"), include_str!("application.yaml")) },
    Bundle { name: "sampledb", parts: (include_str!("sampledb.rhai"), include_str!("sampledb.yaml")) },
];

/// The name and the text of each of an operator's three files.
type Files = [(String, String); 3];

fn files(name: &str, script: &str, manifests: &str) -> Files {
    let (definition, sample) = manifests.split_once("---\n").unwrap_or_default();
    [(".rhai", script), ("-crd.yaml", definition), ("-sample.yaml", sample)]
        .map(|(ending, text)| (format!("{name}{ending}"), text.into()))
}

impl Bundle {
    pub fn files(self) -> Files {
        files(self.name, self.parts.0, self.parts.1)
    }
}

pub fn scaffold(group: &str, version: &str, kind: &str) -> Files {
    let singular = kind.to_ascii_lowercase();
    let plural = match singular.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "ch", "sh"].iter().any(|ending| singular.ends_with(ending)) => format!("{singular}es"),
        None => format!("{singular}s"),
    };
    let values = [
        ("<group>", group),
        ("<version>", version),
        ("<Kind>", kind),
        ("<singular>", &singular),
        ("<plural>", &plural),
    ];
    let fill =
        |template: &str| values.iter().fold(template.to_string(), |text, (blank, value)| text.replace(blank, value));
    files(&singular, &fill(include_str!("skeleton.rhai")), &fill(include_str!("skeleton.yaml")))
}
