// The command lines that several benchmarks run.

/** Room for the surge and for terminating pods, at 110 pods a node. @param {number} replicas */
export const addNodes = (replicas) => `sim nodes ${Math.max(3, Math.ceil(replicas * 0.015))}`;

/** @param {number} replicas */
export const create = (replicas) => `kubectl create deployment web --image=app:1 --replicas=${replicas} && sim settle`;

/** @param {number} version */
export const release = (version, kind = "deployment") => `kubectl set image ${kind}/web app=app:${version}`;

/** Fails unless the rollout is complete, and lets no time pass. */
export const CHECK = "kubectl rollout status deployment/web --watch=false | grep 'successfully rolled out'";

/** @param {number} replicas */
export const createAndRoll = (replicas) => `${create(replicas)} && ${release(2)} && sim settle`;
