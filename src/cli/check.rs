//! `kubestep check`: does a lesson still work, and does a transcript still hold?

use super::{new_session, read_text, read_transcript};
use kubestep::shell::masking::comparable;
use kubestep::workspace::Playground;
use kubestep::workspace::lesson::LessonProgress;
use std::io::{self, Write};

/// What was checked, or why it failed.
type Verdict = Result<String, String>;

/// Checks every file. The status is 1 if any fails, and 2 if any cannot be read.
pub fn run(paths: &[&str]) -> io::Result<i32> {
    let mut worst = 0;
    for path in paths {
        let is_lesson = [".md", ".markdown"].iter().any(|ending| path.to_ascii_lowercase().ends_with(ending));
        let (status, report) = match if is_lesson { lesson(path) } else { transcript(path) } {
            Ok(Ok(what)) => (0, format!("ok    {path}: {what}")),
            Ok(Err(why)) => (1, format!("FAIL  {path}: {why}")),
            Err(error) => (2, format!("FAIL  {error}")),
        };
        writeln!(io::stdout(), "{report}")?;
        worst = worst.max(status);
    }
    Ok(worst)
}

fn lesson(path: &str) -> io::Result<Verdict> {
    let tasks =
        LessonProgress::new("", &read_text(path)?).and_then(|study| Playground::studying(study).verify_lesson());
    let report = |tasks: usize| kubestep::say!("{tasks:task}, each unmet before its solution and met after it", tasks);
    Ok(tasks.map(|tasks| report(tasks).to_string()).map_err(|why| why.to_string()))
}

fn transcript(path: &str) -> io::Result<Verdict> {
    let (entries, mut session) = (read_transcript(path)?, new_session());
    for written in &entries {
        let replayed = written.replay(&mut session);
        if comparable(&replayed.output) != comparable(&written.output) || replayed.comments != written.comments {
            return Ok(Err(format!("the file has\n{written}but kubestep prints\n{}", replayed.to_string().trim_end())));
        }
    }
    Ok(Ok(kubestep::say!("{count:command} {count|prints|print} what the file has", count = entries.len()).to_string()))
}
