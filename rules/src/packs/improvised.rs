//! Things that no pack defines, which a reader types in from a game's book.

use crate::ids::Name;
use crate::names::{clean_name, id_of};
use crate::refusal::refuse;
use crate::text::capitalised;
use crate::{Names, Refusal};

/// Before a name in a list, this says that it is no slip for a known one.
const NEW: &str = "new";

/// The id and name of the new thing that `typed` stands for. `None` if it means a `known` one.
pub(super) fn name<T: Clone + PartialEq>(
    typed: &str,
    known: &Names<T>,
) -> Result<Option<(Name, Name)>, Refusal> {
    let forced = typed.split_once(' ').filter(|(first, _)| first.eq_ignore_ascii_case(NEW));
    if known.best(typed).is_some() {
        return Ok(None);
    }
    let name = clean_name(forced.map_or(typed, |(_, name)| name))?;
    if name.starts_with(['+', '-']) {
        refuse!("Give the whole list, not a change to it.");
    }
    let unknown = known.unknown(typed);
    if forced.is_none() && unknown.candidates().is_some_and(|(_, near)| !near.is_empty()) {
        let (typed, mut readings) =
            unknown.candidates().map(|(typed, near)| (typed, near.to_vec())).unwrap_or_default();
        let both = format!("{NEW} {name}");
        readings.push((both.clone(), both.clone()));
        let reason = unknown.reason().clone().text(format!(" To keep the name, type “{both}”."));
        return Err(Refusal::new(reason).with_candidates(typed, readings));
    }
    Ok(Some((id_of(&name), capitalised(&name).into())))
}
