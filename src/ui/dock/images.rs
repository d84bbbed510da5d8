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
    let about = say!("No container really runs. Any image works, unless it is set otherwise here or with `sim image`.");
    html! { <div>{ remark(&about) }{ behaviours(store, &view.images) }</div> }
}

pub(in crate::ui) fn behaviours(store: &Store, images: &[ImageView]) -> Html {
    html! { <div class="behaviours">{ each(images, &|image| behaviour(store, image)) }</div> }
}

fn behaviour(store: &Store, ImageView { image, behaviour }: &ImageView) -> Html {
    let options = Vec::from(ImageBehaviour::ALL.map(|behaviour| plain(&describe(behaviour))));
    let on_choose = {
        let image = image.clone();
        store.callback(move |index: usize| {
            Action::Control(Control::SetImageBehaviour(image.clone(), ImageBehaviour::ALL[index]))
        })
    };
    html! {
        <div class="behaviour">
            <code>{ image.clone() }</code>
            <Select label={plain(&say!("What {image} does", image))} {options} chosen={*behaviour as usize} {on_choose} />
        </div>
    }
}
