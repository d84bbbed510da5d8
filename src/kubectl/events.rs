//! `kubectl events`.

use super::{Kubectl, kind_named};
use crate::api::Key;
use crate::apiserver::Event;
use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::command::wait::{Wait, WaitMode};
use crate::kubectl::print::describe;
use crate::kubectl::print::table::align;
use crate::say;
use crate::sim::{RunLimit, World};

pub(super) fn events(kubectl: &mut Kubectl) -> Outcome {
    let args = kubectl.args.clone();
    let about = match args.get("for").map(|given| given.split_once('/')) {
        Some(Some((kind, name))) => Some(Key::new(kind_named(kubectl.world, kind)?, &kubectl.namespace, name)),
        Some(None) => {
            return Err(
                Failure::error("--for must be in resource/name form").hint(say!("Such as `--for deployment/web`."))
            );
        }
        None => None,
    };
    let (namespace, everywhere, is_watching) = (kubectl.namespace.clone(), args.is("all-namespaces"), args.is("watch"));
    let (mut printed_up_to, mut header) =
        (0, if args.is("no-headers") { "" } else { "LAST SEEN\tTYPE\tREASON\tOBJECT\tMESSAGE\n" });
    let mut print = move |world: &World, io: &mut Io| {
        let types = args.list("types");
        let is_wanted = |event: &&Event| {
            (everywhere
                || event.about.namespace == namespace
                || event.about.namespace.is_empty() && &*namespace == "default")
                && about.as_ref().is_none_or(|key| *key == event.about)
                && (types.is_empty() || types.iter().any(|wanted| wanted.eq_ignore_ascii_case(event.severity_name())))
        };
        let lead = |cell: &str| if everywhere { format!("{cell}\t") } else { String::new() };
        let row = |event: &Event| {
            let (about, age) = (&event.about, describe::event_age(event, world.now()));
            let object = format!("{}/{}", about.kind.name(), about.name);
            format!(
                "{}{age}\t{}\t{}\t{object}\t{}\n",
                lead(&about.namespace),
                event.severity_name(),
                event.reason,
                event.message.trim()
            )
        };
        let fresh = world.api.events.all(world.now()).into_iter().filter(|event| event.serial > printed_up_to);
        let rows: String = fresh.filter(is_wanted).map(row).collect();
        printed_up_to = world.api.events.serial();
        if !rows.is_empty() {
            let first_cell = if header.is_empty() { String::new() } else { lead("NAMESPACE") };
            io.print(&align(&format!("{first_cell}{}{rows}", std::mem::take(&mut header)), 3));
        }
        !rows.is_empty()
    };
    if !print(kubectl.world, kubectl.io) && !is_watching {
        kubectl.io.error(&if everywhere {
            "No events found.".into()
        } else {
            format!("No events found in {} namespace.", kubectl.namespace)
        });
    }
    let follow = Wait::new(WaitMode::Watching, Some(RunLimit::SETTLED), move |session, io, is_over| {
        print(session.sim.world(), io);
        Ok(is_over)
    });
    Ok(if is_watching { Flow::Wait(follow) } else { Flow::Done })
}
