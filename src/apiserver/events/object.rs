//! An event as the API shows it.

use super::Event;
use crate::api::{Key, Kind, Object, Time};
use crate::apiserver::names;
use crate::map;
use crate::value::Value;

/// It alone reports through `events.k8s.io`, whose events have other fields.
const SCHEDULER: &str = "default-scheduler";
const SCHEDULER_INSTANCE: &str = "default-scheduler-control-plane";

impl Event {
    /// What a field selector would find in its object, if that is known without making one.
    pub(crate) fn selectable(&self, path: &str) -> Option<&str> {
        Some(match path {
            "reason" => &self.reason,
            "type" => self.severity_name(),
            "source" | "reportingComponent" => &self.source,
            "metadata.namespace" => self.namespace(),
            "involvedObject.apiVersion" => self.about.kind.api_version(),
            "involvedObject.kind" => self.about.kind.name(),
            "involvedObject.name" => &self.about.name,
            "involvedObject.namespace" => &self.about.namespace,
            "involvedObject.uid" => &self.uid,
            _ => return None,
        })
    }

    pub fn to_object(&self) -> Object {
        let (about, namespace) = (&self.about, self.namespace());
        let stamp = (self.first.0 as u64).wrapping_mul(1_000_000).wrapping_add(self.serial);
        let (name, version) = (format!("{}.{stamp:x}", about.name), self.version.to_string());
        let containers = if self.is_of_init_container { "initContainers" } else { "containers" };
        let mut value = map! {
            "apiVersion": "v1",
            "kind": "Event",
            "metadata": map! {
                "name": name.as_str(),
                "namespace": namespace,
                "creationTimestamp": self.first,
                "resourceVersion": version.as_str(),
                "uid": names::uid(stamp),
            },
            "involvedObject": map! {
                "apiVersion": about.kind.api_version(),
                "kind": about.kind.name(),
                "name": &about.name,
                "namespace": Some(&about.namespace).filter(|namespace| !namespace.is_empty()),
                "uid": &self.uid,
                "resourceVersion": version,
                "fieldPath": self.container.as_ref().map(|name| format!("spec.{containers}{{{name}}}")),
            },
            "type": self.severity_name(),
            "reason": &self.reason,
            "message": &self.message,
            "reportingComponent": &self.source,
        };
        let origin = if &*self.source == SCHEDULER { self.as_series() } else { self.as_count() };
        for (key, field) in origin.entries() {
            value.put(key, field.clone());
        }
        // The real ones hold these even when they are null.
        for key in ["eventTime", "firstTimestamp", "lastTimestamp"] {
            value.slot(key);
        }
        // Far above any revision, so that an event is never taken for a stored object.
        Object::new(Key::new(Kind::Event, namespace, &name), value, u64::MAX / 2 + self.serial)
    }

    fn as_count(&self) -> Value {
        map! {
            "source": map! {"component": &self.source, "host": self.host.as_ref()},
            "reportingInstance": self.host.as_deref().unwrap_or(""),
            "count": self.count,
            "firstTimestamp": self.first,
            "lastTimestamp": self.last,
        }
    }

    fn as_series(&self) -> Value {
        let series = map! {"count": self.count, "lastObservedTime": with_microseconds(self.last)};
        map! {
            "source": map! {},
            "reportingInstance": SCHEDULER_INSTANCE,
            "action": match &*self.reason {
                "Scheduled" => "Binding",
                "Preempted" => "Preempting",
                _ => "Scheduling",
            },
            "eventTime": with_microseconds(self.first),
            "series": (self.count > 1).then_some(series),
        }
    }
}

fn with_microseconds(time: Time) -> String {
    format!("{}.{:03}000Z", time.to_string().trim_end_matches('Z'), time.0.rem_euclid(1000))
}
