// The Application done right: it compares before it acts, so it can run any number of times.

fn setup() {
    // A change to a pod that it owns wakes it too. That is how it heals.
    #{ reconciles: "Application", owns: ["Pod"] }
}

fn reconcile(key) {
    let app = find("Application", key);
    if app == () {
        // Its pods name it as their owner, so the garbage collector deletes them.
        return done();
    }
    let version = hash(app.spec.template);
    let wanted = [];
    for index in 0..min(app.spec.replicas, 100) {
        wanted.push(`${key.name}-${index}`);
    }
    let pods = list("Pod", #{ application: key.name });
    let ready = pods.filter(|pod| is_ready(pod)).len();
    desired(`${wanted.len()} pods of template ${version}`);
    actual(`${pods.len()} pods, ${ready} ready`);

    for name in wanted {
        if find("Pod", name) == () {
            create(set_owner(pod_for(app, name, version), app));
            event(app, "Created", `Created pod ${name}`);
        }
    }

    // Outdated pods go one at a time, and only while all are ready. One that is not ready costs nothing.
    let may_replace = ready >= wanted.len();
    for pod in pods {
        let is_outdated = pod.metadata.labels.version != version;
        if pod.metadata.deletionTimestamp != () {
            continue;
        } else if pod.metadata.name !in wanted {
            log(`${pod.metadata.name} is one too many.`);
            delete(pod);
        } else if is_outdated && (may_replace || !is_ready(pod)) {
            log(`${pod.metadata.name} has an older template.`);
            delete(pod);
            may_replace = false;
        }
    }

    // A write that changes nothing is no write, so this wakes nobody once all is well.
    app.status = #{ replicas: pods.len(), readyReplicas: ready, observedGeneration: app.metadata.generation };
    update_status(app);
    done()
}

fn pod_for(app, name, version) {
    let labels = app.spec.template.metadata?.labels ?? #{};
    labels.application = app.metadata.name;
    labels.version = version;
    #{ kind: "Pod", metadata: #{ name: name, labels: labels }, spec: app.spec.template.spec }
}

fn is_ready(pod) {
    let conditions = pod.status.conditions ?? [];
    pod.metadata.deletionTimestamp == () && conditions.some(|it| it.type == "Ready" && it.status == "True")
}
