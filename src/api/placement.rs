//! What a pod asks of its place: of the node, of the pods around it, and of the network.

use super::view::{fields, view};
use super::{Duration, Field, Pod, Selector};
use crate::value::Value;

fields! {
    Pod {
        scheduler_name: &'a str = "spec.schedulerName";
        priority: i64 = "spec.priority";
        preemption_policy: &'a str = "spec.preemptionPolicy";
        /// The node on which pods were preempted for it.
        nominated_node: Option<&'a str> = "status.nominatedNodeName";
        scheduling_gates: Option<&'a Value> = "spec.schedulingGates";
        node_selector: Option<&'a Value> = "spec.nodeSelector";
        affinity: Option<&'a Value> = "spec.affinity";
        node_preferences: Vec<Preference<'a>> = "spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution";
        pod_affinity: PodAffinity<'a> = "spec.affinity.podAffinity";
        pod_anti_affinity: PodAffinity<'a> = "spec.affinity.podAntiAffinity";
        spread_constraints: Vec<PodTerm<'a>> = "spec.topologySpreadConstraints";
        tolerations: Vec<Toleration<'a>> = "spec.tolerations";
    }
}

impl<'a> Pod<'a> {
    /// Absent until its kubelet has made its sandbox.
    pub(crate) fn address(self) -> Option<&'a Value> {
        Some(self.0.field(Field::PodIp)).filter(|address| !address.is_null())
    }

    /// Those of its main containers.
    pub(crate) fn declared_ports(self) -> impl Iterator<Item = DeclaredPort<'a>> {
        self.0.items_at("spec.containers").iter().flat_map(|container| container.items_at("ports")).map(DeclaredPort)
    }

    /// The name of each resource that a container requests, once for each container.
    pub(crate) fn requested_resources(self) -> impl Iterator<Item = &'a str> {
        let requests = super::pod::all_containers(self.spec()).flat_map(|it| it.at("resources.requests").entries());
        requests.map(|(resource, _)| &**resource)
    }

    /// Whether the cluster, and not its owner or a user, is ending it.
    pub(crate) fn is_disrupted(self) -> bool {
        super::conditions::holds(self.0, "DisruptionTarget")
    }

    /// The name and the exit code of each container that has ended, the main ones first.
    pub(crate) fn exits(self) -> impl Iterator<Item = (&'a str, i64)> {
        let statuses = ["status.containerStatuses", "status.initContainerStatuses"].map(|list| self.0.items_at(list));
        statuses
            .into_iter()
            .flatten()
            .filter_map(|it| Some((it.str_at("name"), it.at("state.terminated.exitCode").int()?)))
    }

    /// When its last container ended.
    pub(crate) fn ended(self) -> Option<super::Time> {
        self.container_statuses().filter_map(|it| super::Time::of(it.at("state.terminated.finishedAt"))).max()
    }
}

view! {
    pub(crate) DeclaredPort(Value) {
        name: &'a Value = "name";
        number: Option<i64> = "containerPort";
        on_host: Option<i64> = "hostPort";
    }
}

view! {
    /// Affinity or anti-affinity.
    pub(crate) PodAffinity(Value) {
        required: Vec<PodTerm<'a>> = "requiredDuringSchedulingIgnoredDuringExecution";
        preferred: Vec<Preference<'a>> = "preferredDuringSchedulingIgnoredDuringExecution";
    }
}

view! {
    pub(crate) Preference(Value) {
        weight: i64 = "weight";
        node_term: &'a Value = "preference";
        pod_term: PodTerm<'a> = "podAffinityTerm";
    }
}

view! {
    /// Which pods a term of affinity or a spread constraint is about. Only a constraint has the last three fields.
    pub(crate) PodTerm(Value) {
        topology_key: &'a str = "topologyKey";
        selector: Option<Selector> = "labelSelector";
        match_label_keys: Vec<&'a str> = "matchLabelKeys";
        namespaces: Option<Vec<&'a str>> = "namespaces";
        namespace_selector: Option<&'a Value> = "namespaceSelector";
        max_skew: i64 = "maxSkew";
        min_domains: i64 = "minDomains";
        when_unsatisfiable: &'a str = "whenUnsatisfiable";
    }
}

view! {
    pub(crate) Toleration(Value) {
        key: &'a str = "key";
        effect: &'a str = "effect";
        /// Absent if it lasts for ever.
        lasts: Option<Duration> = "tolerationSeconds";
    }
}
