//! The settings of a unit, as `/join`, `/add` and `/set` all take them.

use volley_rules::{Line, Setting, Unit, UnitId, Viewer};

use crate::completion::{ids, member_words, owned};
use crate::context::{Context, Transaction};
use crate::error::Result;
use crate::grammar::{Word, Words};
use crate::names::{AMEND, SET};
use crate::table::sight;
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

/// How `str +1` was read, where it might have been meant as a change that gives another value.
pub(super) fn note_on_signs(
    words: &Words<'_>,
    settings: &[Setting],
    whom: &str,
    [before, after]: [&Unit; 2],
) -> Option<Line> {
    let is_assigned = |key: &str| {
        words.windows(2).any(|pair: &[Word<'_>]| pair[0].text == key && pair[1].is("="))
    };
    let as_change = |(key, value): &Setting| {
        let value = value.replace(['−', '–'], "-");
        let (sign, size) =
            value.split_at_checked(1).filter(|(sign, _)| ["+", "-"].contains(sign))?;
        // What gear and effects add is in both numbers.
        let was =
            before.number_named(key)? - after.number_named(key)? + value.parse::<i64>().ok()?;
        (was != 0 && !is_assigned(key)).then(|| {
            (format!("{key}={}", value.trim_start_matches('+')), format!("{key}{sign}={size}"))
        })
    };
    let read: Vec<String> = settings.iter().filter_map(as_change).map(|(read, _)| read).collect();
    let spell = |setting @ (key, value): &Setting| match as_change(setting) {
        Some((_, change)) => change,
        None if value.contains(' ') => format!("{key}=\"{value}\""),
        None => format!("{key}={value}"),
    };
    let meant = settings.iter().map(spell).collect::<Vec<String>>().join(" ");
    let amendment = format!("{AMEND} {} {whom} {meant}", SET.as_str());
    let note = Line::from(format!("Read as {}. For a change instead: ", read.join(" ")));
    (!read.is_empty()).then(|| note.code(amendment))
}

/// How `Wolf AC 13` was read, where the stats beside it make its end look like one more.
pub(super) fn note_on_name(unit: &Unit, stats: usize) -> Option<Line> {
    let words = Words::new(unit.name());
    let [_, .., word, number] = &words[..] else { return None };
    let note = format!(
        "Read as part of the name: “{} {}”, which is no stat here.",
        word.text, number.text
    );
    (stats > 0 && number.is_numeric()).then(|| unit.if_seen(Line::new().faint(note)))
}

/// The name of each unit that the channel knows of.
pub(super) fn names(cx: &Context<'_>) -> Vec<(UnitId, String)> {
    let units = sight::units(cx.game(), &Viewer::Public).into_iter();
    units.map(|unit| (unit.id(), unit.name().to_owned())).collect()
}

/// Says which unit has had to take a number since it had one of these [`names`].
pub(super) fn tell_renumbered(
    tx: &mut Transaction<'_>,
    names: Vec<(UnitId, String)>,
    except: &[UnitId],
) {
    for (id, was) in names.into_iter().filter(|(id, _)| !except.contains(id)) {
        if let Some(unit) = tx.cx.game().unit(id).ok().filter(|unit| unit.name() != was) {
            tx.reply.small_print(Line::new().faint(format!("{was} is now {}", unit.name())));
        }
    }
}

/// The keys of settings, or after `key=` its values. A number is offered as `unit` has it.
pub(super) fn words(cx: &Context<'_>, unit: &Unit, head: &str) -> Vec<String> {
    let system = unit.system_id();
    match head.rsplit(' ').next().unwrap_or_default().split_once('=') {
        Some((setting_keys::OWNER, _)) => member_words(cx),
        Some(("pos", "")) => owned(&["0,0"]),
        Some((key, _)) if cx.game().rules().is_mark(key) => {
            owned(cx.game().rules().mark_values(key))
        }
        Some((key, _)) => match unit.number_named(key) {
            Some(number) => vec![number.to_string()],
            None => cx.library().map(|it| it.setting_values(system, key)).unwrap_or_default(),
        },
        None => {
            let keys = cx
                .library()
                .ok()
                .and_then(|library| Some(ids(&library.system(system).ok()?.setting_names())))
                .unwrap_or_default();
            let own = ids(&unit.own_names()).into_iter().map(|name| name.replace(' ', "_"));
            let own = own.filter(|_| unit.is_known_to(&cx.viewer()));
            own.chain(keys)
                .chain(owned(&[setting_keys::OUT, setting_keys::KEEP, setting_keys::AUTO]))
                .map(|key| format!("{key}="))
                .filter(|key| !head.contains(key))
                .collect()
        }
    }
}
