//! What the registries make of the name of a container's image.

use super::{Image, Reference};
use crate::api::container::Container;
use crate::api::pod::is_image_name;
use crate::value::{Memo, Text};

#[derive(Clone, Copy)]
pub(crate) struct Listing {
    pub is_well_formed: bool,
    pub is_missing: bool,
    pub image: &'static Image,
}

impl Listing {
    fn of(name: &Text) -> Listing {
        let reference = Reference::parse(name);
        Listing {
            is_well_formed: is_image_name(name),
            is_missing: Image::is_missing(&reference),
            image: Image::of(&reference),
        }
    }
}

impl Container<'_> {
    pub(crate) fn listing(self) -> Listing {
        thread_local! {
            static LATEST: Memo<Text, Listing> = const { Memo::of(Listing::of) };
        }
        LATEST.with(|latest| latest.call(self.spec().get("image").text()))
    }
}
