//! `kubectl edit`, which waits for the page's editor.

use super::Kubectl;
use crate::api::Object;
use crate::apiserver::Strictness;
use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::command::wait::{Wait, WaitMode};
use crate::command::{Editing, File, Session};
use crate::kubectl::advice::{reconsider, with_line};
use crate::say;
use crate::value::{patch as merge_patch, yaml};

pub(super) fn edit(kubectl: &mut Kubectl) -> Outcome {
    let query = kubectl.query(&kubectl.args.positional.clone())?;
    let original = match &kubectl.fetch(&query)?[..] {
        [object] => object.clone(),
        [] => return Err(Failure::silent()),
        _ => return Err(Failure::error("editing several objects at once is not simulated")),
    };
    let manager = kubectl.field_manager();
    let name = format!("edit-{}.yaml", original.name());
    kubectl.desk.write(&name, &yaml::write(&original));
    kubectl.desk.editing = Some(Editing { file: name.as_str().into(), is_saved: false });
    Ok(Flow::Wait(Wait::new(WaitMode::Editing, None, move |session, io, is_over| {
        let is_saved = session.desk.editing.as_mut().is_some_and(|editing| std::mem::take(&mut editing.is_saved));
        let is_done = match session.desk.file(&name).cloned() {
            Some(file) if is_saved => {
                save_edit(session, io, &original, &file, &manager).map_err(|failure| io.fail(&failure)).is_ok()
            }
            Some(_) if !is_over => false,
            _ => {
                io.error("Edit cancelled, no changes made.");
                if is_over {
                    io.hint(&say!(
                        "`kubectl edit` needs the page's editor. Elsewhere, use `kubectl patch` or `kubectl set`."
                    ));
                }
                true
            }
        };
        if is_done {
            session.desk.editing = None;
            session.desk.remove(&name);
        }
        Ok(is_done)
    })))
}

/// Sends only what the user changed, so that the controllers' writes in the meantime are no conflict.
fn save_edit(session: &mut Session, io: &mut Io, original: &Object, file: &File, manager: &str) -> Outcome<()> {
    let edited = yaml::parse_one(&file.text).map_err(|error| {
        let notes = reconsider(&session.sim.world().api, &file.text, vec![error.note]);
        Failure { hints: notes.iter().map(with_line).collect(), ..Failure::error(error.message) }
    })?;
    if edited == *original.value() || edited.is_null() {
        io.error("Edit cancelled, no changes made.");
        return Ok(());
    }
    let key = original.key();
    session.sim.act(&format!("kubectl edit {key}"), |world| {
        let live = world.api.get(key)?;
        let change = merge_patch::between(original, &edited);
        let merged = merge_patch::merge(&live, &change);
        world.api.as_manager(manager, |api| api.put_patched(key, &merged, Some(&change), Strictness::Strict))
    })?;
    io.line(&format!("{key} edited"));
    Ok(())
}
