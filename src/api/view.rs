//! Typed views: a name and a type for each field of a tree that a controller reads.
//!
//! A view borrows the tree and copies nothing, so fields that it does not name are kept. It reads trees that have been
//! validated, where an absent field has Go's zero value.

use super::{Duration, Selector, Time};
use crate::value::Value;
use crate::value::quantity::Quantity;

/// A type that a field can be read as.
pub(crate) trait FromField<'a> {
    fn from_field(field: &'a Value) -> Self;
}

macro_rules! from_field {
    ($($target:ty => |$field:ident| $read:expr;)*) => {
        $(impl<'a> FromField<'a> for $target {
            fn from_field($field: &'a Value) -> Self {
                $read
            }
        })*
    };
}

from_field! {
    &'a Value => |field| field;
    &'a str => |field| field.str();
    bool => |field| *field == Value::Bool(true);
    i64 => |field| field.int().unwrap_or(0);
    Duration => |field| Duration::from_seconds(i64::from_field(field));
    Quantity => |field| Quantity::of(field);
    Selector => |field| Selector::of(field);
    Time => |field| Time::of(field).unwrap_or_default();
}

impl<'a, T: FromField<'a>> FromField<'a> for Option<T> {
    fn from_field(field: &'a Value) -> Self {
        (!field.is_null()).then(|| T::from_field(field))
    }
}

impl<'a, T: FromField<'a>> FromField<'a> for Vec<T> {
    fn from_field(field: &'a Value) -> Self {
        field.items().iter().map(T::from_field).collect()
    }
}

/// Gives a view a method for each line, such as `parallelism: i64 = "spec.parallelism";`.
macro_rules! fields {
    ($view:ident { $($(#[$doc:meta])* $name:ident: $type:ty = $path:literal;)* }) => {
        impl<'a> $view<'a> {
            $($(#[$doc])*
            pub(crate) fn $name(self) -> $type {
                $crate::api::view::FromField::from_field(self.0.at($path))
            })*
        }
    };
}

/// Declares a view of an `Object`, or of a `Value` inside one, with its [`fields!`].
macro_rules! view {
    ($(#[$doc:meta])* $visibility:vis $view:ident(Value) $fields:tt) => {
        $crate::api::view::view!($(#[$doc])* $visibility $view($crate::value::Value) $fields);

        impl<'a> $crate::api::view::FromField<'a> for $view<'a> {
            fn from_field(field: &'a $crate::value::Value) -> Self {
                $view(field)
            }
        }
    };
    ($(#[$doc:meta])* $visibility:vis $view:ident($viewed:ty) $fields:tt) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq)]
        $visibility struct $view<'a>(pub &'a $viewed);

        impl std::ops::Deref for $view<'_> {
            type Target = $viewed;

            fn deref(&self) -> &$viewed {
                self.0
            }
        }

        $crate::api::view::fields!($view $fields);
    };
}

pub(crate) use {fields, view};
