//! The settings of a unit, as `/join`, `/add` and `/set` all take them.

use volley_rules::{Setting, Unit};

use crate::completion::{ids, member_words, owned};
use crate::context::Context;
use crate::error::Result;
use volley_rules::internal::keys as setting_keys;

/// Turns the mention in `owner=` into a member's id.
pub(super) fn with_owner(cx: &Context<'_>, mut settings: Vec<Setting>) -> Result<Vec<Setting>> {
    for (key, value) in &mut settings {
        if key.eq_ignore_ascii_case(setting_keys::OWNER) && !value.eq_ignore_ascii_case("none") {
            *value = cx.mentioned(value)?.as_str().to_owned();
        }
    }
    Ok(settings)
}

/// The keys of settings, or after `key=` its values. A number is offered as `unit` has it.
pub(super) fn words(cx: &Context<'_>, unit: &Unit, head: &str) -> Vec<String> {
    let system = unit.system_id();
    match head.rsplit(' ').next().unwrap_or_default().split_once('=') {
        Some((setting_keys::OWNER, _)) => member_words(cx),
        Some(("pos", "")) => owned(&["0,0"]),
        Some((key, _)) => match unit.number_named(key) {
            Some(number) => vec![number.to_string()],
            None => cx.library().map(|it| it.setting_values(system, key)).unwrap_or_default(),
        },
        None => {
            let keys = cx
                .packs
                .built_in
                .system(system)
                .map(|it| ids(&it.setting_names()))
                .unwrap_or_default();
            keys.into_iter()
                .map(|key| format!("{key}="))
                .filter(|key| !head.contains(key))
                .collect()
        }
    }
}
