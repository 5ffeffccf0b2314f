//! Bringing one of a campaign's cast to the table, and taking one out of the cast or a fight.

use volley_rules::internal::keys::RESERVE;
use volley_rules::{Line, Refusal, Unit, UnitId};

use super::particulars::Particulars;
use super::{books, templates};
use crate::command::{Done, Event, Secrecy};
use crate::context::Transaction;
use crate::error::{Result, refuse};
use crate::features::{campaigns, setup};
use crate::grammar::Words;
use crate::names::{LEAVE, STATUS};
use crate::table::Trust;

/// Brings `member` as it last stood at any of the campaign's tables. `words` follow its name.
pub(super) fn bring(
    tx: &mut Transaction<'_>,
    member: &Unit,
    words: Words<'_>,
    leading: Particulars,
) -> Result<Done> {
    let (library, name) = (tx.library()?, member.name());
    if member.owner() != Some(&tx.member()?.id) && !tx.is_gm() {
        refuse!("{name} is not yours. Only its owner or a GM can bring one of the cast.");
    }
    let system = library.system(member.system_id())?;
    templates::require_local(tx, name, system)?;
    if campaigns::is_here(tx, member) {
        let reason = format!("{name} is already at this table.");
        return Err(Refusal::new(reason).with_example(STATUS.with(name)).into());
    }
    let Particulars { settings, copies, name: renamed, .. } = Particulars::read(tx, system, words)?;
    if copies.or(leading.copies).is_some_and(|copies| copies != 1) || renamed.is_some() {
        refuse!("There is only one {name}, who comes under that name.");
    }
    let settings = [leading.settings, settings].concat();
    if !tx.is_gm() {
        books::require_gm_for_sides(tx, &settings)?;
        if !books::are_looks(&settings) && tx.table.trust() != Trust::Full {
            refuse!("{name} comes as it stands. Only a GM can change that.");
        }
        if let Some(own) = tx.own_units().first() {
            refuse!(
                "You already play {} here, and a player has one unit a table. {LEAVE} takes it away.",
                own.name()
            );
        }
    }
    if tx.game().is_running() {
        tx.require_trust("bring a unit into a running fight")?;
    }
    if tx.may_start() {
        setup::ensure_fight(tx, system.id())?;
    }
    if tx.game().has_unit_called(name) {
        refuse!("Another unit here is called {name}. Rename or remove that one first.");
    }
    let settings = [vec![(RESERVE.to_owned(), "no".to_owned())], settings].concat();
    let unit = member.with_id(tx.table.new_unit_id()).changed(&settings, &library)?;
    let (secrecy, card) = (Secrecy::of_stats(&unit), tx.reply.next_card());
    let note = format!("From the cast of {}", campaigns::require(tx)?.name());
    let note = unit.if_seen(Line::new().faint(note));
    tx.play(|play| play.add(unit))?;
    tx.reply.small_print_on(card, note);
    Ok(Done::logged(Event::Changed, secrecy))
}

/// The name of `Tankred from the cast`.
pub(super) fn to_dismiss(text: &str) -> Option<&str> {
    name_from(text, &[campaigns::CAST, "campaign"])
}

/// The name of `Tankred from its fight`.
pub(super) fn to_release(text: &str) -> Option<&str> {
    name_from(text, &["fight"])
}

fn name_from<'t>(text: &'t str, places: &[&str]) -> Option<&'t str> {
    let mut words = Words::new(text);
    let ends_so = words.eat_last(places) && {
        words.eat_last(&["other"]);
        words.eat_last(&["the", "its", "his", "her", "their"]);
        words.eat_last(&["from"])
    };
    ends_so.then(|| words.text())
}

/// Takes a unit out of its running fight at another table, if it is in one. That table's thread may
/// have been deleted, and the unit would then never be free again.
pub(super) fn release(tx: &mut Transaction<'_>, typed: &str) -> Result<Option<Done>> {
    let campaign = campaigns::require(tx)?;
    let id: Option<UnitId> = campaign.cast_names(&tx.viewer()).pick(typed).ok();
    let Some(unit) = id.and_then(|id| campaign.unit(id)).cloned() else { return Ok(None) };
    if campaign.fight_of(tx.shelf(), unit.id())?.is_none() {
        return Ok(None);
    }
    let headline = Line::new().strong(format!("{} leaves its other fight", unit.name()));
    let note = Line::new().faint("It is off that table, and keeps all that happened to it there.");
    tx.reply.add(crate::reply::Card {
        headline: Some(unit.if_seen(headline)),
        small_print: vec![unit.if_seen(note)],
        ..Default::default()
    });
    if let Some(campaign) = &mut tx.cx.campaign {
        campaign.free(unit.id());
    }
    Ok(Some(Done::logged(Event::Configured, Secrecy::of_name(&unit))))
}

/// Takes a unit out of the cast, and off every table of the campaign.
pub(super) fn dismiss(tx: &mut Transaction<'_>, typed: &str) -> Result<Done> {
    let campaign = campaigns::require(tx)?;
    let id = campaign.cast_names(&tx.viewer()).pick(typed)?;
    let Some(unit) = campaign.unit(id).cloned() else { refuse!("The cast has no such unit.") };
    let headline = Line::new().strong(format!("{} leaves the cast", unit.name()));
    let local = tx.game().arrivals().iter().find(|it| it.cast_id() == Some(id)).map(Unit::id);
    tx.reply
        .add(crate::reply::Card { headline: Some(unit.if_seen(headline)), ..Default::default() });
    if let Some(local) = local {
        tx.play(|play| play.remove(local))?;
    }
    if let Some(campaign) = &mut tx.cx.campaign {
        campaign.dismiss(id, &mut tx.cx.table.state);
    }
    Ok(Done::logged(Event::Changed, Secrecy::of_name(&unit)))
}
