// The control loop, with no pods in it.

fn setup() {
    // It writes the status itself, and need not hear of that.
    #{ reconciles: "Room", generation_changes_only: true }
}

fn reconcile(key) {
    let room = find("Room", key);
    if room == () {
        return done();
    }
    let temperature = room.status?.temperature ?? 28;
    let target = room.spec.target;
    actual(`${temperature} °C`);
    desired(`${target} °C at most`);

    if temperature <= target {
        log("The room is cool enough, so it is left alone.");
        room.status = #{ temperature: temperature, cooling: false };
        update_status(room);
        return done();
    }
    log(`${temperature} − ${target} = ${temperature - target} too warm, so it cools by one degree.`);
    room.status = #{ temperature: temperature - 1, cooling: true };
    update_status(room);
    requeue_after(60)
}
