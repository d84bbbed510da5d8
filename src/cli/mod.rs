//! The `kubestep` command.

mod check;

use kubestep::shell::{Execution, Gatherer, Session, Stream, is_manifest, transcript};
use kubestep::value::yaml::{MAX_BYTES, decode_bytes};
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::process::ExitCode;

const USAGE: &str = "\
A Kubernetes control plane that you can step through.

Usage:
  kubestep                Run the commands on standard input on a new cluster. `help` lists them.
  kubestep replay FILE    Run a transcript's commands, and print it with kubestep's own output.
  kubestep check FILE...  Play each lesson (.md) with its solutions, or compare each transcript with kubestep's output.
  kubestep --version
";

pub fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
    let mut session = new_session();
    let result = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => run_input(&mut session),
        ["replay", path] => replay(&mut session, path),
        ["check", ref paths @ ..] if !paths.is_empty() => check::run(paths),
        ["--version" | "-V"] => writeln!(io::stdout(), "kubestep {}", env!("CARGO_PKG_VERSION")).map(|()| 0),
        ["--help" | "-h" | "help"] => write!(io::stdout(), "{USAGE}").map(|()| 0),
        _ => write!(io::stderr(), "kubestep: unexpected arguments: {}\n\n{USAGE}", arguments.join(" ")).map(|()| 2),
    };
    // Freeing a large cluster object by object would only delay the exit.
    std::mem::forget(session);
    match result {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("kubestep: {error}");
            ExitCode::from(2)
        }
    }
}

/// Carries on after a command that fails. Returns the status of the last one that did.
fn run_input(session: &mut Session) -> io::Result<i32> {
    let is_interactive = io::stdin().is_terminal();
    let (mut lines, mut gatherer, mut last_failure) = (io::stdin().lock().split(b'\n'), Gatherer::default(), 0);
    loop {
        if is_interactive {
            let prompt = if gatherer.is_waiting() { Some(">".into()) } else { session.container_prompt() };
            write!(io::stdout(), "{} ", prompt.as_deref().unwrap_or("$"))?;
            io::stdout().flush()?;
        }
        let (command, is_last) = match lines.next().transpose()? {
            Some(bytes) => (gatherer.add(&String::from_utf8_lossy(&bytes)), false),
            None => (std::mem::take(&mut gatherer).unfinished(), true),
        };
        let mut execution = command.as_deref().map(Execution::new);
        if let Some(execution) = &mut execution {
            last_failure = Some(run(session, execution)?).filter(|status| *status != 0).unwrap_or(last_failure);
        }
        if is_last || execution.is_some_and(|execution| execution.has_exited()) {
            return Ok(last_failure);
        }
    }
}

/// Prints as it goes, since a loop may print for a long time.
fn run(session: &mut Session, execution: &mut Execution) -> io::Result<i32> {
    loop {
        let status = execution.poll(session);
        for chunk in execution.take_output() {
            if chunk.stream == Stream::Out {
                io::stdout().write_all(chunk.text.as_bytes()).and_then(|()| io::stdout().flush())?;
            } else {
                io::stderr().write_all(chunk.text.as_bytes())?;
            }
        }
        match status {
            Some(status) => return Ok(status),
            None => execution.push(session),
        }
    }
}

fn new_session() -> Session {
    let mut session = Session::default();
    session.desk.disk = Some(read_disk);
    session
}

fn read_text(path: &str) -> io::Result<String> {
    let bytes = std::fs::read(path).map_err(|error| io::Error::other(format!("cannot read {path}: {error}")))?;
    Ok(decode_bytes(&bytes))
}

fn read_transcript(path: &str) -> io::Result<Vec<transcript::Entry>> {
    let entries = Some(transcript::parse(&read_text(path)?)).filter(|entries| !entries.is_empty());
    let entries =
        entries.ok_or_else(|| io::Error::other(format!("{path} has no commands: each starts with \"$ \"")))?;
    match entries[0].format().filter(|format| *format > transcript::VERSION) {
        Some(format) => Err(io::Error::other(format!("{path} is from a newer kubestep (format {format})"))),
        None => Ok(entries),
    }
}

fn replay(session: &mut Session, path: &str) -> io::Result<i32> {
    read_transcript(path)?.iter().try_for_each(|entry| write!(io::stdout(), "{}", entry.replay(session))).map(|()| 0)
}

fn read_disk(path: &str) -> Vec<(String, Vec<u8>)> {
    let in_folder = std::fs::read_dir(path)
        .map(|entries| entries.flatten().map(|entry| entry.path().to_string_lossy().into_owned()));
    let paths: Vec<String> =
        in_folder.map_or(vec![path.into()], |paths| paths.filter(|path| is_manifest(path)).collect());
    let read = |path: String| {
        // Enough to pass the limit, also in UTF-16, and so be refused by name.
        let (file, mut bytes) = (std::fs::File::open(&path).ok()?, Vec::new());
        file.take(2 * MAX_BYTES as u64 + 8).read_to_end(&mut bytes).ok().map(|_| (path, bytes))
    };
    paths.into_iter().filter_map(read).collect()
}
