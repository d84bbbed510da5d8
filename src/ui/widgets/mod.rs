//! Small parts that many components use. Those with no state of their own are plain functions, which cost less Wasm.

mod buttons;
mod fields;

pub(super) use buttons::{button, checkbox, control_button, icon_button, link, primary_button, small_button, switch};
pub(super) use fields::{Select, Slider, TextField};

use crate::phrase::{Phrase, Piece};
use crate::value::Text;
use yew::prelude::*;

/// How many colours the style sheet has for revisions.
const COLOURS: i64 = 6;

/// The value of an attribute that is either there or not, such as `data-fresh`.
pub(super) fn flag(is_set: bool) -> Option<AttrValue> {
    is_set.then_some(AttrValue::Static(""))
}

/// The value of an ARIA state.
pub(super) fn aria(holds: bool) -> AttrValue {
    AttrValue::Static(if holds { "true" } else { "false" })
}

/// The value of `data-colour`. What has no revision has colour 0.
pub(super) fn colour(revision: i64) -> String {
    (if revision > 0 { (revision - 1) % COLOURS + 1 } else { 0 }).to_string()
}

/// A phrase as plain text, for an attribute or a label.
pub(super) fn plain(phrase: &Phrase) -> Text {
    phrase.to_string().into()
}

/// A list of its own, so that its items keep their nodes whatever comes and goes beside it.
pub(super) fn each<T>(items: &[T], item: &dyn Fn(&T) -> Html) -> Html {
    items.iter().map(item).collect()
}

/// A phrase with its numbers and its code marked.
pub(super) fn words(phrase: &Phrase) -> Html {
    each(&phrase.pieces(), &|piece| match piece {
        Piece::Words(words) => html! { { words } },
        Piece::Number(number) => html! { <b>{ number }</b> },
        Piece::Code(code) => html! { <code>{ code }</code> },
    })
}

pub(super) fn span(phrase: &Phrase) -> Html {
    html! { <span>{ words(phrase) }</span> }
}

pub(super) fn muted(phrase: &Phrase) -> Html {
    html! { <span class="muted">{ words(phrase) }</span> }
}

pub(super) fn badge(phrase: &Phrase) -> Html {
    html! { <span class="badge">{ words(phrase) }</span> }
}

pub(super) fn paragraph(phrase: &Phrase) -> Html {
    html! { <p>{ words(phrase) }</p> }
}

/// A quiet paragraph.
pub(super) fn remark(phrase: &Phrase) -> Html {
    html! { <p class="muted">{ words(phrase) }</p> }
}

pub(super) fn bullets(phrases: &[Phrase]) -> Html {
    html! { <ul>{ each(phrases, &|phrase| html! { <li>{ words(phrase) }</li> }) }</ul> }
}

/// The drawing is in the style sheet.
pub(super) fn icon(name: &'static str) -> Html {
    html! { <i class="icon" data-icon={name} aria-hidden="true" /> }
}

pub(super) fn section(title: Text, content: Html) -> Html {
    html! { <section><h3>{ title }</h3>{ content }</section> }
}

pub(super) fn table(headers: &[Text], rows: Html) -> Html {
    html! {
        <table>
            <thead><tr>{ each(headers, &|header| html! { <th>{ header.clone() }</th> }) }</tr></thead>
            <tbody>{ rows }</tbody>
        </table>
    }
}
