//! Listing, copying and removing the desk's files.

use super::{Call, read};
use crate::command::io::Outcome;
use crate::value::sorted;

pub fn list(call: &mut Call) -> Outcome<()> {
    let prefix = call.args.positional.concat();
    let names = call
        .session
        .desk
        .files
        .iter()
        .map(|file| &*file.name)
        .filter(|name| name.starts_with(prefix.trim_start_matches(['.', '/'])));
    sorted(names.collect(), &Ord::cmp).into_iter().for_each(|name| call.io.line(name));
    Ok(())
}

pub fn copy(call: &mut Call, removes_source: bool) -> Outcome<()> {
    let [from, to] = call.args.words()[..] else { return Err(call.fail("give one source and one destination")) };
    let text = read(&call.session.desk, call.name, from)?;
    if removes_source {
        call.session.desk.remove(from);
    }
    call.session.desk.write(to, &text);
    Ok(())
}

pub fn remove(call: &mut Call) -> Outcome<()> {
    for path in call.args.words() {
        if !call.session.desk.remove(path) && !call.args.is("force") {
            return Err(call.fail(&format!("cannot remove '{path}': No such file or directory")));
        }
    }
    Ok(())
}

pub fn clear(call: &mut Call) -> Outcome<()> {
    call.session.desk.wants_clear = true;
    Ok(())
}
