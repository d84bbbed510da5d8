//! Fields that show a value of the page, and report the user's.

use crate::ui::hooks::use_field;
use crate::value::Text;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub(in crate::ui) struct TextFieldProps {
    pub label: AttrValue,
    pub value: AttrValue,
    /// Once the user has settled on a value.
    pub on_change: Callback<String>,
}

#[function_component]
pub(in crate::ui) fn TextField(TextFieldProps { label, value, on_change }: &TextFieldProps) -> Html {
    let (node, onchange) = use_field(value.clone(), on_change.clone());
    html! { <label class="image"><span>{ label }</span><input ref={node} spellcheck="false" {onchange} /></label> }
}

#[derive(Properties, PartialEq)]
pub(in crate::ui) struct SelectProps {
    pub label: AttrValue,
    pub options: Vec<Text>,
    pub chosen: usize,
    /// Takes the index of an option.
    pub on_choose: Callback<usize>,
}

#[function_component]
pub(in crate::ui) fn Select(SelectProps { label, options, chosen, on_choose }: &SelectProps) -> Html {
    let (node, onchange) = use_field(chosen.to_string().into(), on_choose.reform(number));
    let options = options.iter().enumerate().map(|(index, text)| {
        html! { <option value={index.to_string()}>{ text.clone() }</option> }
    });
    html! { <select ref={node} aria-label={label} title={label} {onchange}>{ for options }</select> }
}

#[derive(Properties, PartialEq)]
pub(in crate::ui) struct SliderProps {
    /// It needs none inside a `<label>`.
    #[prop_or_default]
    pub label: Option<AttrValue>,
    #[prop_or_default]
    pub tooltip: Option<AttrValue>,
    #[prop_or_default]
    pub min: usize,
    pub max: usize,
    #[prop_or(1)]
    pub step: usize,
    pub value: usize,
    /// At every move.
    #[prop_or_default]
    pub on_move: Option<Callback<usize>>,
    /// Once the user has let go.
    #[prop_or_default]
    pub on_release: Option<Callback<usize>>,
}

#[function_component]
pub(in crate::ui) fn Slider(props: &SliderProps) -> Html {
    let SliderProps { label, tooltip, min, max, step, value, on_move, on_release } = props;
    let on_value = on_move.clone().or(on_release.clone()).unwrap_or_default();
    let (node, listener) = use_field(value.to_string().into(), on_value.reform(number));
    html! {
        <input
            ref={node}
            type="range"
            aria-label={label.clone()}
            title={tooltip.clone()}
            min={min.to_string()}
            max={max.to_string()}
            step={step.to_string()}
            oninput={on_move.is_some().then(|| listener.reform(InputEvent::into))}
            onchange={on_release.is_some().then_some(listener)}
        />
    }
}

fn number(text: String) -> usize {
    text.parse().unwrap_or(0)
}
