//! A lesson's Markdown as elements. Its text always stays text.

use crate::phrase::tr;
use crate::ui::store::Store;
use crate::ui::widgets::{each, flag, small_button};
use crate::workspace::lesson::markdown::{Form, Node};
use crate::workspace::page::{Action, LessonAction};
use crate::workspace::view::lesson::LastRun;
use yew::prelude::*;
use yew::virtual_dom::VTag;

const SHELLS: [&str; 3] = ["sh", "bash", "shell"];

pub(super) fn prose(store: &Store, last_run: Option<&LastRun>, nodes: &[Node]) -> Html {
    html! { <div class="prose">{ markdown(store, last_run, nodes) }</div> }
}

pub(super) fn markdown(store: &Store, last_run: Option<&LastRun>, nodes: &[Node]) -> Html {
    each(nodes, &|node| {
        let inside = || markdown(store, last_run, &node.children);
        match &node.form {
            Form::Text(text) => html! { { text } },
            Form::Checkbox(_) | Form::FrontMatter => Html::default(),
            Form::Fence(language) => code(store, last_run, language, &node.text()),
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

fn code(store: &Store, last_run: Option<&LastRun>, language: &str, text: &str) -> Html {
    let can_run = SHELLS.contains(&language);
    let result = last_run.filter(|_| can_run).and_then(|run| Some((run.output_of(text)?, run.is_in_terminal)));
    html! {
        <div class="code">
            <pre>{ text.trim_end() }</pre>
            if can_run {
                { small_button(store, tr("Run"), Action::Lesson(LessonAction::Run(text.into()))) }
            }
            if let Some((output, is_in_terminal)) = result {
                <output tabindex="0" data-in-terminal={flag(is_in_terminal)}>{ output }</output>
            }
        </div>
    }
}
