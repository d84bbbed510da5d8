//! The images in use, and the choice of how each behaves.

use crate::runtime::ImageBehaviour;
use crate::say;
use crate::ui::Props;
use crate::ui::store::{Store, use_store};
use crate::ui::widgets::{Select, each, plain, remark};
use crate::workspace::page::{Action, Control};
use crate::workspace::review::describe;
use crate::workspace::view::dock::{ImageView, ImagesView};
use yew::prelude::*;

#[function_component]
pub(super) fn Images(Props { view }: &Props<ImagesView>) -> Html {
    let store = &use_store();
    let about = say!(
        "A well-known image runs its command, and any other is assumed to work. You can override either, here or with `sim image`."
    );
    html! { <div>{ remark(&about) }{ behaviours(store, &view.images) }</div> }
}

pub(in crate::ui) fn behaviours(store: &Store, images: &[ImageView]) -> Html {
    html! { <div class="behaviours">{ each(images, &|image| behaviour(store, image)) }</div> }
}

fn behaviour(store: &Store, ImageView { image, nature, behaviour }: &ImageView) -> Html {
    let options =
        std::iter::once(plain(nature)).chain(ImageBehaviour::ALL.map(|it| plain(&describe(it)))).collect::<Vec<_>>();
    let chosen = behaviour.map_or(0, |behaviour| behaviour as usize + 1);
    let on_choose = {
        let image = image.clone();
        store.callback(move |index: usize| {
            Action::Control(Control::SetImageBehaviour(
                image.clone(),
                index.checked_sub(1).map(|index| ImageBehaviour::ALL[index]),
            ))
        })
    };
    html! {
        <div key={&**image} class="behaviour">
            <code>{ image.clone() }</code>
            <Select label={plain(&say!("What {image} does", image))} {options} {chosen} {on_choose} />
        </div>
    }
}
