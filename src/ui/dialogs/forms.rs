//! The dialogs that ask for a few words, which the browser checks.

use crate::phrase::{Phrase, tr};
use crate::ui::hooks::value_of;
use crate::ui::store::Store;
use crate::ui::widgets::words;
use crate::value::Text;
use crate::workspace::page::{Action, DialogAction};
use yew::prelude::*;

pub(super) fn new_operator(store: &Store, refusal: Option<Phrase>) -> Html {
    let fields = vec![
        Field { label: tr("Group"), suggestion: "demo.example.com", pattern: r"[a-z0-9\-]+(\.[a-z0-9\-]+)+" },
        Field { label: tr("Version"), suggestion: "v1", pattern: "v[a-z0-9]+" },
        Field { label: tr("Kind"), suggestion: "Website", pattern: "[A-Z][A-Za-z0-9]*" },
    ];
    let about = tr("Writes a CRD, a sample and a working reconciler, each in a tab.");
    let on_submit = store.callback(|names| Action::Dialog(DialogAction::CreateOperator(names)));
    html! { <Form {about} {fields} {refusal} submit={tr("Create")} {on_submit} /> }
}

pub(super) fn lesson_address(store: &Store) -> Html {
    let fields = vec![Field { label: "URL".into(), suggestion: "", pattern: r".*[.\/].*" }];
    let about = tr("The address of a Markdown file. A server on another origin must allow it with CORS.");
    let on_submit = store.callback(|values: Vec<String>| Action::Dialog(DialogAction::OpenLesson(values.concat())));
    html! { <Form {about} {fields} submit={tr("Open")} {on_submit} /> }
}

#[derive(PartialEq)]
struct Field {
    label: Text,
    suggestion: &'static str,
    pattern: &'static str,
}

#[derive(Properties, PartialEq)]
struct FormProps {
    about: Text,
    fields: Vec<Field>,
    #[prop_or_default]
    refusal: Option<Phrase>,
    submit: Text,
    /// Takes the value of each field.
    on_submit: Callback<Vec<String>>,
}

#[function_component]
fn Form(FormProps { about, fields, refusal, submit, on_submit }: &FormProps) -> Html {
    let values = use_mut_ref(|| fields.iter().map(|field| field.suggestion.to_string()).collect::<Vec<_>>());
    let inputs = fields.iter().enumerate().map(|(index, field)| {
        let (value, values) = (values.borrow()[index].clone(), values.clone());
        let oninput = Callback::from(move |event: InputEvent| values.borrow_mut()[index] = value_of(&event));
        html! {
            <label>
                { field.label.clone() }
                <input {value} pattern={field.pattern} required=true spellcheck="false" {oninput} />
            </label>
        }
    });
    let onsubmit = {
        let values = values.clone();
        on_submit.reform(move |event: SubmitEvent| {
            event.prevent_default();
            values.borrow().iter().map(|value| value.trim().to_string()).collect()
        })
    };
    html! {
        <form {onsubmit}>
            <p class="muted">{ about.clone() }</p>
            { for inputs }
            if let Some(why) = refusal {
                <p class="error" role="alert">{ words(why) }</p>
            }
            <div class="actions"><button data-primary="">{ submit.clone() }</button></div>
        </form>
    }
}
