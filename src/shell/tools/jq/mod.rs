//! `jq`. The command line links the engine, and the page fetches it on first use.

#[cfg(not(target_arch = "wasm32"))]
mod engine;

use crate::command::Session;
use crate::command::download::{Download, Jq, fetched_jq};
use crate::command::io::{Failure, Flow, Io, Outcome, Stream};
use crate::say;

/// On a thread of its own, for a large stack and for a way out at a limit.
#[cfg(not(target_arch = "wasm32"))]
const LINKED: Option<Jq> = Some(|arguments, files, environment, input, now| {
    const STACK_BYTES: usize = 256 << 20;
    std::thread::scope(|scope| {
        let run = || engine::run(arguments, files, environment, input, now);
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run);
        thread.ok().and_then(|thread| thread.join().ok()).unwrap_or_default()
    })
});
#[cfg(target_arch = "wasm32")]
const LINKED: Option<Jq> = None;

pub fn run(session: &mut Session, arguments: &[String], _: &str, io: &mut Io) -> Outcome {
    if Download::Jq.is_loaded() {
        return filter(session, arguments, io).map(|()| Flow::Done);
    }
    let arguments = arguments.to_vec();
    Ok(Download::Jq.before(&mut session.desk, move |session, io| filter(session, &arguments, io)))
}

fn filter(session: &Session, arguments: &[String], io: &mut Io) -> Outcome<()> {
    let Some(jq) = LINKED.or(fetched_jq()).filter(|_| Download::Jq.is_loaded()) else {
        let hint = say!("Check the connection, and run the command again.");
        return Err(Failure::plain("jq: it could not be fetched").hint(hint).status(2));
    };
    // The usual filter is no file, and to look would read the whole real folder.
    let named = arguments.iter().filter(|word| *word != ".");
    let files: Vec<String> =
        named.filter_map(|path| Some([path.clone(), session.desk.read(path)?.to_string()])).flatten().collect();
    let environment: Vec<String> =
        io.environment.iter().flat_map(|(name, value)| [name.to_string(), value.to_string()]).collect();
    let now = session.sim.world().now().0 as f64 / 1000.0;
    let answer = jq(arguments, &files, &environment, io.stdin.as_deref().unwrap_or_default(), now);
    let [status, output, errors, has_read] = &answer[..] else {
        let hint = say!(
            "A filter may take 3,000,000 steps and 10 more for each byte of input, nest 256 deep, and make texts of 128 MiB."
        );
        return Err(Failure::plain("jq: error: the filter is over kubestep's limit on work or memory")
            .hint(hint)
            .status(5));
    };
    io.stdin.take_if(|_| !has_read.is_empty());
    io.print(output);
    io.push(Stream::Error, errors);
    if status == "0" { Ok(()) } else { Err(Failure::silent().status(status.parse().unwrap_or(1))) }
}
