//! `vi`, `vim` and `nano`, which open a file in the page's editor and wait for Save.

use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::command::wait::{Wait, WaitMode};
use crate::command::{Editing, Session};
use crate::say;
use crate::value::Text;

/// `words` start with the program's name. Its options concern an editor that is not there.
pub fn run(session: &mut Session, words: &[String], _: &str, _: &mut Io) -> Outcome {
    let program = words[0].clone();
    let paths: Vec<&String> = words[1..].iter().filter(|word| !word.starts_with(['-', '+'])).collect();
    let [path] = paths[..] else { return Err(Failure::plain(format!("{program}: give the name of one file"))) };
    let desk = &mut session.desk;
    let (name, old) = (Text::from(desk.name_of(path)), desk.read(path));
    let is_new = desk.file(&name).is_none();
    desk.write_at(path, &old.clone().unwrap_or_default())
        .map_err(|error| Failure::plain(format!("{program}: {path}: {error}")))?;
    desk.editing = Some(Editing { file: name.clone(), is_saved: false });
    Ok(Flow::Wait(Wait::new(WaitMode::Editing, None, move |session, _, is_over| {
        let desk = &mut session.desk;
        if desk
            .editing
            .take_if(|editing| editing.is_saved || is_over || !desk.files.iter().any(|it| it.name == name))
            .is_none()
        {
            return Ok(desk.editing.is_none());
        }
        if !is_over {
            return Ok(true);
        }
        if is_new && desk.file(&name).is_some_and(|file| file.text == old.clone().unwrap_or_default()) {
            desk.remove(&name);
        }
        let hint = say!("Elsewhere, write a file with `cat > FILE <<EOF`, or change one with `sed -i`.");
        Err(Failure::plain(format!("{program}: it needs the page's editor")).hint(hint))
    })))
}
