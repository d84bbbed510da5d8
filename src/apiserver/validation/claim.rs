//! A PersistentVolumeClaim's spec, whether in a claim or in a StatefulSet's template of one.

use super::field::Field;

pub fn check(spec: &Field) {
    if !spec.has("accessModes") {
        spec.get("accessModes").required("at least 1 access mode is required");
    }
    for mut mode in spec.each("accessModes") {
        mode.path = spec.get("accessModes").path;
        mode.one_of(&["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"]);
    }
    if !spec.has("resources.requests.storage") {
        spec.get("resources").keyed("storage").required("");
    }
}
