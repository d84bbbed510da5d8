//! Small parts that every view uses. They build nodes directly, which takes far less Wasm than `html!` at each use.

use super::{Page, browser, update};
use crate::api::{Key, Object};
use crate::phrase::{Phrase, Piece};
use crate::shell::quote;
use crate::workspace::Playground;
use std::rc::Rc;
use yew::prelude::*;
use yew::virtual_dom::VTag;

type FieldAction = Rc<dyn Fn(&mut Page, String)>;

/// An element under construction.
pub struct Element(VTag);

/// `tag("div.card.wide")` is a `<div class="card wide">`.
pub fn tag(selector: &'static str) -> Element {
    let (name, classes) = selector.split_once('.').unwrap_or((selector, ""));
    let element = Element(VTag::new(name));
    if classes.is_empty() { element } else { element.attribute("class", &classes.replace('.', " ")) }
}

impl Element {
    pub fn attribute(mut self, name: &'static str, value: &str) -> Element {
        self.0.add_attribute(name, value.to_string());
        self
    }

    /// An attribute that is either there or not, such as `disabled` or `data-fresh`.
    pub fn flag(self, name: &'static str, is_set: bool) -> Element {
        if is_set { self.attribute(name, "") } else { self }
    }

    /// An ARIA state.
    pub fn state(self, name: &'static str, holds: bool) -> Element {
        self.attribute(name, if holds { "true" } else { "false" })
    }

    /// Its name for screen readers, and its tooltip.
    pub fn label(self, label: &str) -> Element {
        self.attribute("aria-label", label).attribute("title", label)
    }

    /// [`Element::label`], for words with values in them.
    pub fn named(self, label: &Phrase) -> Element {
        self.label(&label.to_string())
    }

    /// A part of the page that screen readers list.
    pub fn region(self, name: &str) -> Element {
        self.attribute("aria-label", name).attribute("role", "region")
    }

    pub fn colour(self, colour: i64) -> Element {
        self.attribute("data-colour", &if colour > 0 { (colour - 1) % 6 + 1 } else { 0 }.to_string())
    }

    pub fn key(mut self, key: u64) -> Element {
        self.0.key = Some(key.into());
        self
    }

    pub fn value(mut self, value: &str) -> Element {
        self.0.set_value(Some(AttrValue::from(value.to_string())));
        self
    }

    pub fn child(mut self, child: Element) -> Element {
        self.0.add_child(child.into());
        self
    }

    /// An absent child still holds its place, so that its siblings keep their DOM nodes.
    pub fn maybe(mut self, child: Option<Element>) -> Element {
        self.0.add_child(child.map(Html::from).unwrap_or_default());
        self
    }

    pub fn children(self, children: impl IntoIterator<Item = Element>) -> Element {
        self.list(&mut children.into_iter())
    }

    fn list(mut self, children: &mut dyn Iterator<Item = Element>) -> Element {
        self.0.add_child(children.map(Html::from).collect());
        self
    }

    /// Always text, never markup.
    pub fn text(mut self, text: &str) -> Element {
        self.0.add_child(text.into());
        self
    }

    pub fn phrase(self, phrase: &Phrase) -> Element {
        phrase.pieces().iter().fold(self, |element, piece| match piece {
            Piece::Words(words) => element.text(words),
            Piece::Number(number) => element.child(tag("b").text(number)),
            Piece::Code(code) => element.child(tag("code").text(code)),
        })
    }

    pub fn on_click(self, action: impl Fn(&mut Page) + 'static) -> Element {
        self.clicked(Rc::new(action))
    }

    fn clicked(mut self, action: Rc<dyn Fn(&mut Page)>) -> Element {
        let callback = Callback::from(move |_| update(&*action));
        self.0.add_listener(Rc::new(yew::html::onclick::Wrapper::new(callback)));
        self
    }

    /// Runs a command when clicked, and shows it as the tooltip.
    pub fn runs(self, command: String) -> Element {
        self.attribute("title", &command).on_click(move |page| page.playground.run(&command))
    }

    /// Opens the inspector when clicked.
    pub fn selects(self, key: &Key) -> Element {
        let key = key.clone();
        self.on_click(move |page| page.playground.selected = Some(key.clone()))
    }

    pub fn seeks(self, position: usize) -> Element {
        self.on_click(move |page| {
            page.playground.selected = None;
            page.playground.seek(position);
        })
    }

    /// For a field, once the user has settled on a value.
    pub fn on_change(self, action: impl Fn(&mut Page, String) + 'static) -> Element {
        self.changed(Rc::new(action))
    }

    fn changed(mut self, action: FieldAction) -> Element {
        let callback = Callback::from(move |event: Event| update(|page| action(page, browser::value_of(&event))));
        self.0.add_listener(Rc::new(yew::html::onchange::Wrapper::new(callback)));
        self
    }

    /// For a field, on every keystroke or move.
    pub fn on_input(self, action: impl Fn(&mut Page, String) + 'static) -> Element {
        self.typed(Rc::new(action))
    }

    fn typed(mut self, action: FieldAction) -> Element {
        let callback = Callback::from(move |event: InputEvent| update(|page| action(page, browser::value_of(&event))));
        self.0.add_listener(Rc::new(yew::html::oninput::Wrapper::new(callback)));
        self
    }
}

impl From<Element> for Html {
    fn from(element: Element) -> Html {
        element.0.into()
    }
}

pub fn button(label: &str) -> Element {
    tag("button").text(label)
}

/// The drawing is in the style sheet.
pub fn icon(name: &str) -> Element {
    tag("i.icon").attribute("data-icon", name).attribute("aria-hidden", "true")
}

pub fn icon_button(name: &str, label: &str) -> Element {
    tag("button.plain").label(label).child(icon(name))
}

/// A `<select>` whose value is the index of the chosen option.
pub fn choice(
    label: &str,
    options: Vec<String>,
    chosen: usize,
    choose: impl Fn(&mut Page, usize) + 'static,
) -> Element {
    let option = |(index, text): (usize, &String)| tag("option").attribute("value", &index.to_string()).text(text);
    let select = tag("select")
        .label(label)
        .attribute("data-value", &chosen.to_string())
        .children(options.iter().enumerate().map(option));
    select.on_change(move |page, index| choose(page, index.parse().unwrap_or(0)))
}

pub fn table(headers: &[Rc<str>], rows: Vec<Element>) -> Element {
    let head = tag("thead").child(tag("tr").children(headers.iter().map(|header| tag("th").text(header))));
    tag("table").child(head).child(tag("tbody").children(rows))
}

pub fn checkbox(label: &str, is_on: bool, switch: impl Fn(&mut Page) + 'static) -> Element {
    tag("button.switch").attribute("role", "checkbox").state("aria-checked", is_on).text(label).on_click(switch)
}

/// A text field with its name beside it. A redraw never undoes typing in it.
pub fn field(name: &str, value: &str, change: impl Fn(&mut Page, String) + 'static) -> Element {
    let input = tag("input").attribute("spellcheck", "false").attribute("data-value", value).on_change(change);
    tag("label.image").child(tag("span").text(name)).child(input)
}

pub fn section(title: &str, content: Element) -> Element {
    tag("section").child(tag("h3").text(title)).child(content)
}

pub fn link(key: &Key, text: &str) -> Element {
    tag("button.link").text(text).selects(key)
}

/// How kubectl is told of an object: `deployment/web`, with its namespace unless that is the current one.
pub fn target(playground: &Playground, object: &Object) -> String {
    let is_elsewhere = !object.namespace().is_empty() && *object.namespace() != *playground.session.desk.namespace;
    let name = quote(&format!("{}/{}", object.kind().name().to_ascii_lowercase(), object.name()));
    if is_elsewhere { format!("{name} -n {}", object.namespace()) } else { name }
}
