//! The wires to the API server, the arrows that a step leaves on them, and what travels along them.
//!
//! Rows share their side's height equally, so a wire's ends follow from the number of its row, and nothing is
//! measured. The numbers go in data attributes, since the security policy allows no `style`.

use super::Scene;
use crate::ui::widgets::{flag, icon, plain};
use crate::workspace::view::map::{Watch, Wire};
use yew::prelude::*;

/// The number of one of a step's three beats. It is seen only with reduced motion.
pub(super) fn number(beat: u8) -> Html {
    html! { <i class="beat" aria-hidden="true">{ beat }</i> }
}

fn watch_name(watch: Watch) -> Option<&'static str> {
    match watch {
        Watch::Silent => None,
        Watch::Held => Some("held"),
        Watch::Released => Some("released"),
        Watch::Delivered => Some("watch"),
    }
}

impl Scene<'_> {
    /// The wires from the rows of one side.
    pub(super) fn fan(&self, side: &'static str, wires: &[Wire]) -> Html {
        let wire = |(index, wire): (usize, &Wire)| {
            let (y, middle) = (2 * index + 1, wires.len());
            // The style sheet moves a packet along this same curve.
            let curve = || {
                html! {
                    <svg viewBox={format!("0 0 100 {}", 2 * middle)} preserveAspectRatio="none">
                        <path d={format!("M0 {y}C50 {y} 50 {middle} 100 {middle}")} />
                    </svg>
                }
            };
            let arrow = |name, beat| html! { <div class="arrow" data-beat={name}>{ curve() }{ number(beat) }</div> };
            let arrives = matches!(wire.shown.watch, Watch::Released | Watch::Delivered);
            html! {
                <div class="wire" data-row={(index + 1).to_string()} data-late={flag(wire.in_flight > 0)}>
                    { curve() }
                    <div key={&*self.take}>
                        { wire.shown.writes.then(|| arrow("write", 2)) }
                        { arrives.then(|| arrow("watch", 3)) }
                        { wire.played.writes.then(|| self.packet("write")) }
                        { watch_name(wire.played.watch).map(|name| self.packet(name)) }
                    </div>
                    if wire.in_flight > 0 {
                        <span class="in-flight">{ icon("wait") }{ wire.in_flight }</span>
                    }
                </div>
            }
        };
        html! {
            <div class="fan" data-rows={wires.len().to_string()} data-side={side} aria-hidden="true">
                { for wires.iter().enumerate().map(wire) }
            </div>
        }
    }

    /// The wire down from kubectl, or down to etcd.
    pub(super) fn trunk(&self, leg: &'static str, wire: Wire) -> Html {
        html! {
            <div key={format!("{leg}-{}", self.take)} class="trunk" aria-hidden="true">
                if wire.shown.writes {
                    <div class="arrow" data-beat={leg}>{ number(2) }</div>
                }
                { wire.played.writes.then(|| self.packet(leg)) }
            </div>
        }
    }

    fn packet(&self, leg: &'static str) -> Html {
        let cargo = self.view.motion.cargo.as_ref().filter(|_| matches!(leg, "write" | "store"));
        html! { <div class="packet" data-beat={leg}><span>{ cargo.map(plain) }</span></div> }
    }
}
