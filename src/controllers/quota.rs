//! The quota controller reports what a namespace uses. The API server is what refuses.

use crate::api::{Key, Kind, ResourceQuota};
use crate::apiserver::{ApiResult, quota};
use crate::runtime::{Context, Controller, Pace, Requeue};
use crate::value::{Text, Value};
use crate::{map, say};

pub const CONTROLLER: Controller = Controller {
    name: "resourcequota",
    title: || say!("ResourceQuota controller"),
    component: "resourcequota-controller",
    pace: Pace::Single,
    watch: |watch, change| {
        watch.own(change, Kind::ResourceQuota);
        let is_charge = change.sides().count() == 1 || change.object().is_finished();
        if is_charge && change.kind().is_namespaced() {
            let limits = |(line, _): &(_, Value)| quota::charged_kind(Text::as_ref(line)) == Some(change.kind());
            let quotas = watch.cache.each(Kind::ResourceQuota, change.object().namespace());
            quotas
                .filter(|it| ResourceQuota(it).hard().entries().iter().any(limits))
                .for_each(|it| watch.wake(it.key()));
        }
    },
    reconcile,
};

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(object) = cx.get(key) else { return cx.gone(key) };
    let (hard, mut used) = (ResourceQuota(&object).hard(), Value::Null);
    for (line, limit) in hard.entries() {
        let amount = quota::used(cx.cache(), &key.namespace, line).to_string();
        cx.actual(say!("{line}: {amount}", line, amount));
        cx.desired(say!("{line}: at most {limit}", line, limit = limit.str()));
        used.put(line, amount.into());
    }
    cx.update_status(&object, &object.with("status", map! {"hard": hard, "used": used}))?;
    cx.rest(say!("It keeps the count of quota {name}. Refusing new objects is the API server's job.", name = key.name))
}
