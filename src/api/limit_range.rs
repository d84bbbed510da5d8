//! What the tree of a LimitRange means.

use super::Object;
use super::view::view;
use crate::value::Value;

view! {
    pub(crate) LimitRange(Object) {
        limits: Vec<Limits<'a>> = "spec.limits";
    }
}

view! {
    /// The amounts, by resource, that hold for each `Container`, `Pod` or `PersistentVolumeClaim`.
    pub(crate) Limits(Value) {
        subject: &'a str = "type";
        min: &'a Value = "min";
        max: &'a Value = "max";
        default_request: &'a Value = "defaultRequest";
        default_limit: &'a Value = "default";
        max_ratio: &'a Value = "maxLimitRequestRatio";
    }
}

impl<'a> Limits<'a> {
    /// Those that any of its amounts is for.
    pub fn resources(self) -> Vec<&'a str> {
        let mut all = Vec::new();
        for amounts in [self.max(), self.min(), self.default_limit(), self.default_request(), self.max_ratio()] {
            for (name, _) in amounts.entries() {
                if !all.contains(&&**name) {
                    all.push(&**name);
                }
            }
        }
        all
    }
}
