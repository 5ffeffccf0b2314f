//! Reading the settings that mark a unit, unless its system has a stat of the same name.

use super::settings::INITIATIVE;
use crate::Refusal;
use crate::dice::MAX_NUMBER;
use crate::model::field::Choice;
use crate::model::marks::{ALLY, AUTO, KEEP, OUT, PORTRAIT, ROUND, Withdrawal};
use crate::model::unit::{Side, Unit};
use crate::model::value::{flag, whole};
use crate::names::excerpt;
use crate::refusal::refuse;

pub(super) const MARKS: [&str; 7] = [OUT, KEEP, AUTO, ALLY, ROUND, PORTRAIT, INITIATIVE];

const MAX_ROUND: i64 = 10_000;
const MAX_LINK: usize = 500;

/// Sets one of [`MARKS`]. False if `key` is none of them.
pub(super) fn set(unit: &mut Unit, key: &str, typed: &str) -> Result<bool, Refusal> {
    let is_none = ["none", "no", "off"].iter().any(|word| typed.eq_ignore_ascii_case(word));
    let marks = &mut unit.marks;
    match key {
        OUT => marks.withdrawal = (!is_none).then(|| withdrawal(typed)).transpose()?,
        KEEP => marks.is_kept = flag(key, typed)?,
        AUTO => marks.is_auto = flag(key, typed)?,
        ALLY => unit.side = if flag(key, typed)? { Side::Players } else { Side::Enemies },
        ROUND if is_none => marks.arrival = None,
        ROUND => {
            marks.arrival = u32::try_from(whole(key, typed, 1, MAX_ROUND)?).ok();
            unit.reserve = true;
        }
        INITIATIVE if is_none => marks.initiative = None,
        INITIATIVE => marks.initiative = Some(whole(key, typed, -MAX_NUMBER, MAX_NUMBER)?),
        PORTRAIT => {
            let link = (!is_none).then(|| link(typed)).transpose()?;
            unit.change_sheet(|sheet| sheet.own.portrait = link);
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn withdrawal(typed: &str) -> Result<Withdrawal, Refusal> {
    match typed.to_lowercase().as_str() {
        "flee" | "flees" => Ok(Withdrawal::Fled),
        "surrender" | "surrenders" => Ok(Withdrawal::Surrendered),
        word => Withdrawal::ALL.iter().copied().find(|it| it.word() == word).ok_or_else(|| {
            Refusal::new(format!("{OUT} is fled, surrendered or no, not “{}”.", excerpt(typed)))
        }),
    }
}

/// Only a plain web address, since Discord refuses a whole message for one that is malformed.
fn link(typed: &str) -> Result<String, Refusal> {
    let link = typed.strip_prefix('<').and_then(|it| it.strip_suffix('>')).unwrap_or(typed);
    let rest = link.strip_prefix("https://").or_else(|| link.strip_prefix("http://"));
    let host = rest.and_then(|rest| rest.split(['/', '?', '#']).next()).unwrap_or_default();
    let is_label = |label: &str| {
        (1..64).contains(&label.len())
            && !label.starts_with('-')
            && !label.ends_with('-')
            && label.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-')
    };
    let is_domain = |last: &str| last.len() > 1 && last.bytes().all(|it| it.is_ascii_alphabetic());
    let is_plain = |it: u8| it.is_ascii_alphanumeric() || b"-._~:/?#@!$&'()*+,;=%".contains(&it);
    let has_host = host.rsplit_once('.').is_some_and(|(_, last)| is_domain(last));
    if !has_host || !host.split('.').all(is_label) || !link.bytes().all(is_plain) {
        refuse!("A portrait is a link to a picture, such as https://example.com/ada.png.");
    }
    if link.len() > MAX_LINK {
        refuse!("A portrait's link has at most {MAX_LINK} characters.");
    }
    Ok(link.to_owned())
}
