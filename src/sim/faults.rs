//! Ways to interfere: with images, with load, and with the controllers themselves.

use super::World;
use crate::api::{Duration, Key, Kind, Pod, Time, pod};
use crate::apiserver::ApiServer;
use crate::runtime::{Environment, ImageBehaviour, Worker};
use crate::value::Value;
use crate::{operator, say};

impl World {
    pub fn worker(&self, name: &str) -> Option<&Worker> {
        self.workers.iter().find(|worker| worker.controller.name == name)
    }

    pub fn next_cron_run(&self) -> Option<Time> {
        self.worker("cronjob")?.timers.first().map(|timer| timer.due)
    }

    fn adjust(&mut self, name: &str, change: impl FnOnce(&mut Worker, &ApiServer, &Environment, &mut u64)) {
        if let Some(worker) = self.workers.iter_mut().find(|worker| worker.controller.name == name) {
            change(worker, &self.api, &self.environment, &mut self.sequence);
            self.adjustments += 1;
            self.update_proxy_rules(None);
        }
    }

    /// A paused controller still hears of changes, so its queue fills.
    pub fn set_paused(&mut self, name: &str, is_paused: bool) {
        self.adjust(name, |worker, _, _, _| worker.is_paused = is_paused);
    }

    /// Its cache, and its watch, see each change this much later.
    pub fn set_delay(&mut self, name: &str, delay: Duration) {
        self.adjust(name, |worker, api, environment, sequence| worker.set_delay(delay, api, environment, sequence));
    }

    /// A doomed controller crashes between the first two writes of its next reconcile that has two.
    pub fn set_doomed(&mut self, name: &str, is_doomed: bool) {
        self.adjust(name, |worker, _, _, _| worker.is_doomed = is_doomed);
    }

    pub fn restart(&mut self, name: &str) {
        self.adjust(name, Worker::restart);
    }

    /// Starts an operator, in the place of any that has its name.
    pub fn start_operator(&mut self, name: &str, settings: Value) {
        self.stop_operator(name);
        let mut worker = Worker::new(operator::controller(name)).under(self.rules());
        // A deployed operator waits until its watch has seen a ready pod.
        (worker.is_held, worker.settings) = (settings.has("home"), settings);
        self.workers.push(worker);
        self.restart(name);
    }

    /// Returns whether it was running.
    pub fn stop_operator(&mut self, name: &str) -> bool {
        let count = self.workers.len();
        self.workers.retain(|worker| worker.controller.name != name || worker.settings.is_null());
        self.adjustments += (count - self.workers.len()) as u64;
        self.workers.len() < count
    }

    /// The operator that reconciles a custom kind, if one is running.
    pub fn operator_for(&self, kind: Kind) -> Option<&Worker> {
        self.workers.iter().find(|worker| worker.settings.str_at("reconciles") == kind.name())
    }

    pub fn set_image(&mut self, image: &str, behaviour: ImageBehaviour) {
        // With no container running, an image that nothing is said of is `ok` already.
        let is_news = behaviour != ImageBehaviour::Ok || self.rules().runs_containers();
        self.override_image(image, is_news.then_some(behaviour));
    }

    /// With `None`, the image does what it does by itself.
    pub fn override_image(&mut self, image: &str, behaviour: Option<ImageBehaviour>) {
        self.environment.images.retain(|(each, _)| **each != *image);
        self.environment.images.extend(behaviour.map(|behaviour| (image.into(), behaviour)));
        let mut users = self.store().list(Kind::Pod, "");
        users.retain(|user| pod::all_containers(Pod(user).spec()).any(|container| container.str_at("image") == image));
        self.prompt("kubelet", users, say!("a change in how {image} behaves", image));
    }

    /// `None` leaves the workload idle.
    pub fn set_load(&mut self, workload: &Key, milli_cpu: Option<i64>) {
        self.environment.loads.retain(|(each, _)| each != workload);
        self.environment.loads.extend(milli_cpu.map(|load| (workload.clone(), load)));
        if milli_cpu.is_none() {
            self.environment.memory_loads.retain(|(each, _)| each != workload);
        }
        self.announce_load(workload);
    }

    pub(crate) fn set_memory_load(&mut self, workload: &Key, bytes: i64) {
        self.environment.memory_loads.retain(|(each, _)| each != workload);
        self.environment.memory_loads.push((workload.clone(), bytes));
        self.announce_load(workload);
    }

    fn announce_load(&mut self, workload: &Key) {
        self.prompt(
            "horizontal-pod-autoscaler",
            self.store().get(workload).cloned().into_iter().collect(),
            say!("a change of load"),
        );
    }
}
