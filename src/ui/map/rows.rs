//! A controller with its queue, and a node with its agents and pods.

use super::Scene;
use super::wires::number;
use crate::say;
use crate::ui::widgets::{colour, each, flag, icon, plain};
use crate::workspace::page::{Action, LayoutAction};
use crate::workspace::view::map::{AgentView, Component, ControllerView, Fault, MapNodeView, MapPod, QueuedKey};
use yew::prelude::*;

/// The end of most controllers' English titles, which a narrow map leaves out.
const SUFFIX: &str = " controller";

fn fault(fault: &Fault) -> Html {
    html! { <small class="fault" title={plain(&fault.words)}>{ icon(fault.icon) }<span>{ plain(&fault.words) }</span></small> }
}

impl Scene<'_> {
    pub(super) fn controller(&self, row: &ControllerView) -> Html {
        let title = plain(&row.title);
        let name = title.strip_suffix(SUFFIX);
        let key = |key: &QueuedKey| {
            let take = if key.is_fresh { &*self.take } else { "" };
            // Keys of different namespaces can have one name, so the list around this must not be a keyed one.
            html! { <><code key={take} data-woken={flag(key.is_fresh)}>{ key.name.clone() }</code></> }
        };
        let content = html! {
            <>
                <span class="title">
                    <b>{ name.unwrap_or(&title) }<span>{ name.map(|_| SUFFIX) }</span></b>
                    { row.fault.as_ref().map(fault) }
                </span>
                if row.component != Component::OtherControllers {
                    <span class="work" data-stopped={flag(row.is_stopped)}>
                        if let Some(taken) = &row.taken {
                            <span key={&*self.take} class="taken">{ number(1) }<code>{ taken.clone() }</code></span>
                        }
                        <span class="waiting">
                            <span>{ each(&row.queue, &key) }</span>
                            if row.queue_length > 1 {
                                <small title={plain(&say!("{count} queued", count = row.queue_length))}>{ row.queue_length }</small>
                            }
                            if let Some(wait) = row.timer {
                                <small title={plain(&say!("Its next timer is due in {wait}.", wait))}>
                                    { icon("wait") }{ wait.to_string() }
                                </small>
                            }
                        </span>
                    </span>
                }
            </>
        };
        html! { <div class="slot">{ self.actor("actor", &row.component, row.is_current, content) }</div> }
    }

    pub(super) fn node(&self, row: &MapNodeView) -> Html {
        let title = html! { <b>{ plain(&row.title) }</b> };
        html! {
            <div class="slot">
                <div class="machine" data-down={flag(row.is_down)}>
                    <span class="title">
                        if let Some(key) = &row.key {
                            { self.actor("machine-name", &Component::Node(key.clone()), false, title) }
                        } else {
                            { title }
                        }
                        { row.fault.as_ref().map(fault) }
                    </span>
                    <span class="hosted">
                        { each(&row.pods, &|pod| self.pod(pod)) }
                        if row.more_pods > 0 && row.pods.is_empty() {
                            <small>{ plain(&say!("{count:pod}", count = row.more_pods)) }</small>
                        } else if row.more_pods > 0 {
                            <small>{ format!("+{}", row.more_pods) }</small>
                        }
                    </span>
                    <span class="agents">{ each(&row.agents, &|agent| self.agent(agent)) }</span>
                </div>
            </div>
        }
    }

    fn agent(&self, agent: &AgentView) -> Html {
        let content = html! {
            <>
                { agent.is_active.then(|| number(1)) }
                { agent.component.name() }
                { agent.fault.as_ref().map(fault) }
                if agent.queued > 0 {
                    <code title={plain(&say!("{count} queued", count = agent.queued))}>{ agent.queued }</code>
                }
            </>
        };
        self.actor(if agent.is_active { "agent active" } else { "agent" }, &agent.component, agent.is_current, content)
    }

    /// The picture has the same pod as a button, for the keyboard.
    fn pod(&self, pod: &MapPod) -> Html {
        html! {
            <span
                key={pod.born}
                class="tenant"
                role="img"
                title={plain(&say!("Pod {name}: {label}", name = pod.key.name, label = pod.state.label(None)))}
                data-colour={colour(pod.colour)}
                data-state={pod.state.name()}
                data-answering={flag(pod.is_answering)}
                data-written={flag(pod.is_fresh)}
                onclick={self.store.on_click(Action::Layout(LayoutAction::Select(pod.key.clone())))}
            >
                <i class="glyph" />
            </span>
        }
    }
}
