use kubestep::api::{Kind, Object};
use kubestep::shell::Session;
use kubestep::value::text::scramble;

/// Runs commands that must succeed, and returns what they printed.
#[track_caller]
pub fn run(session: &mut Session, line: &str) -> String {
    let reply = session.exec(line);
    assert_eq!(reply.status, 0, "{line}\n{}", reply.output);
    reply.output
}

#[track_caller]
pub fn session(line: &str) -> Session {
    let mut session = Session::default();
    run(&mut session, line);
    session
}

/// A workload named after its kind. `spec`, `pod` and `container` are further fields, each ending in a comma.
pub fn workload(kind: &str, spec: &str, pod: &str, container: &str) -> String {
    let name = kind.to_lowercase();
    let (version, selector) = if kind == "Job" {
        ("batch/v1", String::new())
    } else {
        ("apps/v1", format!("selector: {{matchLabels: {{app: {name}}}}},"))
    };
    let template = format!(
        "{{metadata: {{labels: {{app: {name}}}}}, spec: {{{pod} containers: [{{{container} name: main, image: 'app:1'}}]}}}}"
    );
    format!(
        "kubectl apply -f - <<'EOF'\napiVersion: {version}\nkind: {kind}\nmetadata: {{name: {name}}}\nspec: {{{spec} {selector} template: {template}}}\nEOF\n"
    )
}

pub fn all(session: &Session, kind: Kind) -> Vec<Object> {
    session.sim.world().store().list(kind, "")
}

pub fn headlines(session: &Session) -> Vec<String> {
    session.sim.summaries().map(|(_, summary)| summary.headline.to_string()).collect()
}

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = scramble(self.0);
        (self.0 % limit as u64) as usize
    }

    pub fn pick<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options[self.below(options.len())]
    }
}
