//! What the bundled scripts, and those of the course, say. A script is part of the work, and so is the same in every
//! language. Its sentences are recognised instead, which lets the page translate them as it does its own.

use crate::phrase::Phrase;
use crate::say;

thread_local! {
    static SENTENCES: Vec<Phrase> = sentences();
}

/// A line that a script gives to `log`, `desired` or `actual`, or has as a comment.
pub(crate) fn sentence(text: &str) -> Phrase {
    let known = SENTENCES.with(|all| all.iter().find_map(|sentence| sentence.recognise(text)));
    known.unwrap_or_else(|| Phrase::verbatim(text))
}

fn sentences() -> Vec<Phrase> {
    let [actual, desired, count, ready, name, phase, why] = [""; 7];
    vec![
        // thermostat
        say!("The control loop, with no pods in it."),
        say!("It writes the status itself, and need not hear of that."),
        say!("{desired} °C at most", desired),
        say!("The room is cool enough, so it is left alone."),
        say!("{actual} − {desired} = {count} too warm, so it cools by one degree.", actual, desired, count),
        // application-naive
        say!("As tutorials write it. Try each of these, and watch it go wrong:"),
        say!("change the Application, scale it down, delete a pod, delete the Application."),
        say!("The Application is not found."),
        say!("{count} pods", count),
        say!("It does not look"),
        say!("Failed to create a pod: {why}", why),
        // application
        say!("The Application done right: it compares before it acts, so it can run any number of times."),
        say!("A change to a pod that it owns wakes it too. That is how it heals."),
        say!("Its pods name it as their owner, so the garbage collector deletes them."),
        say!("Outdated pods go one at a time, and only while all are ready. One that is not ready costs nothing."),
        say!("A write that changes nothing is no write, so this wakes nobody once all is well."),
        say!("{count} pods of template {name}", count, name),
        say!("{count} pods, {ready} ready", count, ready),
        say!("{name} is one too many.", name),
        say!("{name} has an older template.", name),
        // sampledb
        say!(
            "An operator that does what a database's keeper would: set it up, back it up, and save it before it goes."
        ),
        say!("The finalizer keeps the SampleDB, and with it all that it owns, until the snapshot is done."),
        say!("Returns the object, and first creates it if it is not there."),
        say!("A database of {name}, set up and backed up", name),
        say!("Gone, after a last snapshot"),
        say!("The snapshot is done"),
        say!("Phase {phase}", phase),
        // The skeleton
        say!("Called with a key, never with what changed: read the state afresh."),
        say!("Deleted. The garbage collector removes what it owned."),
        say!("A pod of {name}", name),
        say!("No pod"),
        say!("A pod that is {phase}", phase),
    ]
}
