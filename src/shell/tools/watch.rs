//! `watch`. Like `kubectl get -w` it follows the cluster's steps, and prints only when there is something new.

use crate::command::io::{Chunk, Failure, Flow, Io, Outcome, Stream};
use crate::command::wait::{Wait, WaitMode};
use crate::command::{Session, ShellState};
use crate::say;
use crate::shell::Execution;
use crate::sim::{RunLimit, Sim};

pub fn run(session: &mut Session, arguments: &[String], _: &str, _: &mut Io) -> Outcome {
    let mut words = arguments;
    while let Some(flag) = words.first().filter(|word| word.starts_with('-')) {
        let takes_value = flag == "--interval" || !flag.starts_with("--") && flag.ends_with('n');
        words = words.get(1 + usize::from(takes_value)..).unwrap_or_default();
    }
    if words.is_empty() || session.desk.is_watched {
        return Err(Failure::plain("Usage: watch [options] command"));
    }
    let (command, mut shown, mut has_waited) = (words.join(" "), None::<Vec<Chunk>>, false);
    Ok(Flow::Wait(Wait::new(WaitMode::Watching, Some(RunLimit::SETTLED), move |session, io, is_over| {
        // On a copy, so that looking never changes the timeline.
        let desk = ShellState { is_watched: true, awaited_download: None, ..session.desk.clone() };
        let mut copy = Session { sim: Sim::starting_from(session.sim.world().clone()), desk };
        let mut execution = Execution::new(&command);
        let has_ended = execution.poll(&mut copy).is_some();
        if let Some(download) = copy.desk.awaited_download {
            if !std::mem::replace(&mut has_waited, true) {
                session.desk.awaited_download = Some(download);
                return Ok(false);
            }
            session.desk.awaited_download = None;
            execution.finish(&mut copy);
        } else if !has_ended {
            let hint = say!("Leave out `watch`: Step and Play work while a command waits.");
            return Err(Failure::plain("watch: the command does not end at once").hint(hint));
        }
        let output = execution.take_output();
        if shown.as_ref() != Some(&output) {
            io.push(Stream::Out, if shown.is_some() { "\n" } else { "" });
            output.iter().for_each(|chunk| io.push(chunk.stream, &chunk.text));
            shown = Some(output);
        }
        Ok(is_over)
    })))
}
