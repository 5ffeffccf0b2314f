//! The settings of a unit, as `/join`, `/add` and `/set` all take them.

use volley_rules::Setting;

use crate::completion::{any_member, ids};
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

/// The keys of settings, or after `key=` its values.
pub(super) fn words(cx: &Context<'_>, head: &str) -> Vec<String> {
    let (system, last) = (cx.game().rules().id(), head.rsplit(' ').next().unwrap_or_default());
    match last.split_once('=') {
        Some((setting_keys::OWNER, _)) => {
            any_member(cx, "").into_iter().map(|member| member.text).collect()
        }
        Some((key, _)) => {
            cx.library().map(|library| library.setting_values(system, key)).unwrap_or_default()
        }
        None => ids(&cx.game().rules().setting_names())
            .into_iter()
            .map(|key| format!("{key}="))
            .collect(),
    }
}
