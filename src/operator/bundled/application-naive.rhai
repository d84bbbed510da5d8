// As tutorials write it. Try each of these, and watch it go wrong:
// change the Application, scale it down, delete a pod, delete the Application.

fn setup() {
    #{ reconciles: "Application" }
}

fn reconcile(key) {
    let app = find("Application", key);
    if app == () {
        log("The Application is not found.");
        return done();
    }
    desired(`${app.spec.replicas} pods`);
    actual("It does not look");

    for index in 0..app.spec.replicas {
        try {
            create(#{
                kind: "Pod",
                metadata: #{ name: `${key.name}-${index}`, labels: app.metadata.labels },
                spec: app.spec.template.spec,
            });
        } catch (error) {
            log(`Failed to create a pod: ${error.message}`);
            return requeue_after(60);
        }
    }
    done()
}
