// An operator that does what a database's keeper would: set it up, back it up, and save it before it goes.

fn setup() {
    #{ reconciles: "SampleDB", owns: ["StatefulSet", "Job", "CronJob", "PersistentVolumeClaim", "ConfigMap", "Secret"] }
}

fn reconcile(key) {
    let db = find("SampleDB", key);
    if db == () {
        return done();
    }
    let finalizer = "db.example.com/snapshot";
    if db.metadata.deletionTimestamp != () {
        return wind_down(db, finalizer);
    }
    desired(`A database of ${db.spec.image}, set up and backed up`);
    if !has_finalizer(db, finalizer) {
        db = add_finalizer(db, finalizer);
    }

    let name = key.name;
    let claim = #{ accessModes: ["ReadWriteOnce"], resources: #{ requests: #{ storage: db.spec.storage } } };
    ensure(db, "PersistentVolumeClaim", `${name}-data`, #{ spec: claim });
    ensure(db, "ConfigMap", `${name}-backup`, #{ data: #{ HOST: name, DATABASE: name } });
    ensure(db, "Secret", `${name}-backup`, #{ stringData: #{ PASSWORD: hash(db.metadata.uid) } });
    let server = ensure(db, "StatefulSet", name, #{ spec: server_spec(db) });
    if server.spec.template.spec.containers[0].image != db.spec.image {
        patch(server, #{ spec: #{ template: server_spec(db).template } });
    }
    if server.status.readyReplicas != 1 {
        return report(db, "Starting");
    }
    if ensure(db, "Job", `${name}-setup`, #{ spec: task(db, "setup") }).status.succeeded != 1 {
        return report(db, "SettingUp");
    }
    let schedule = db.spec.backupSchedule;
    let backups = ensure(db, "CronJob", `${name}-backup`, #{ spec: #{ schedule: schedule, jobTemplate: #{ spec: task(db, "backup") } } });
    patch(backups, #{ spec: #{ schedule: schedule } });
    report(db, "Ready")
}

// The finalizer keeps the SampleDB, and with it all that it owns, until the snapshot is done.
fn wind_down(db, finalizer) {
    desired("Gone, after a last snapshot");
    if ensure(db, "Job", `${db.metadata.name}-snapshot`, #{ spec: task(db, "snapshot") }).status.succeeded != 1 {
        return report(db, "TakingSnapshot");
    }
    actual("The snapshot is done");
    remove_finalizer(db, finalizer);
    done()
}

// Returns the object, and first creates it if it is not there.
fn ensure(db, kind, name, object) {
    object.kind = kind;
    object.metadata = #{ name: name };
    find(kind, name) ?? create(set_owner(object, db))
}

fn server_spec(db) {
    let labels = #{ sampledb: db.metadata.name };
    let container = #{ name: "db", image: db.spec.image, volumeMounts: [#{ name: "data", mountPath: "/data" }] };
    let volume = #{ name: "data", persistentVolumeClaim: #{ claimName: `${db.metadata.name}-data` } };
    #{
        selector: #{ matchLabels: labels },
        template: #{ metadata: #{ labels: labels }, spec: #{ containers: [container], volumes: [volume] } },
    }
}

fn task(db, verb) {
    let settings = #{ name: `${db.metadata.name}-backup` };
    let container = #{ name: verb, image: `sampledb-${verb}:1`, envFrom: [#{ configMapRef: settings }, #{ secretRef: settings }] };
    #{ template: #{ spec: #{ restartPolicy: "OnFailure", containers: [container] } } }
}

fn report(db, phase) {
    actual(`Phase ${phase}`);
    db.status = #{ phase: phase };
    update_status(db);
    done()
}
