fn setup() {
    #{ reconciles: "<Kind>", owns: ["Pod"] }
}

// Called with a key, never with what changed: read the state afresh.
fn reconcile(key) {
    let object = find("<Kind>", key);
    if object == () {
        // Deleted. The garbage collector removes what it owned.
        return done();
    }
    desired(`A pod of ${object.spec.image}`);

    let pod = find("Pod", key);
    actual(if pod == () { "No pod" } else { `A pod that is ${pod.status.phase}` });
    if pod == () {
        pod = create(set_owner(#{
            kind: "Pod",
            metadata: #{ name: key.name },
            spec: #{ containers: [#{ name: "main", image: object.spec.image }] },
        }, object));
    }

    object.status = #{ phase: pod.status.phase };
    update_status(object);
    done()
}
