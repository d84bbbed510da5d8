//! A lesson's Markdown as elements. Its text always stays text.

use crate::phrase::tr;
use crate::ui::store::Store;
use crate::ui::widgets::{each, small_button};
use crate::workspace::lesson::markdown::{Form, Node};
use crate::workspace::page::{Action, LessonAction};
use yew::prelude::*;
use yew::virtual_dom::VTag;

const SHELLS: [&str; 3] = ["sh", "bash", "shell"];

pub(super) fn prose(store: &Store, nodes: &[Node]) -> Html {
    html! { <div class="prose">{ markdown(store, nodes) }</div> }
}

pub(super) fn markdown(store: &Store, nodes: &[Node]) -> Html {
    each(nodes, &|node| {
        let inside = || markdown(store, &node.children);
        match &node.form {
            Form::Text(text) => html! { { text } },
            Form::Checkbox(_) | Form::FrontMatter => Html::default(),
            Form::Fence(language) => code(store, language, &node.text()),
            Form::Heading(_) => html! { <p class="heading">{ inside() }</p> },
            Form::Link(address) => {
                html! { <a href={address.clone()} target="_blank" rel="noreferrer">{ inside() }</a> }
            }
            Form::Element(name) => {
                let mut element = VTag::new(*name);
                element.add_child(inside());
                element.into()
            }
        }
    })
}

fn code(store: &Store, language: &str, text: &str) -> Html {
    html! {
        <div class="code">
            <pre>{ text.trim_end() }</pre>
            if SHELLS.contains(&language) {
                { small_button(store, tr("Run"), Action::Lesson(LessonAction::Run(text.into()))) }
            }
        </div>
    }
}
