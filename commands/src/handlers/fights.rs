//! Starting, beginning, moving on and ending a fight.

use volley_rules::{Refusal, Viewer};

use super::setup;
use crate::grammar::Words;
use crate::grammar::settings::Keys;
use crate::run::{Context, Delivery, offers, tracker};
use crate::slow::clock;

pub(crate) fn start(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let (library, mut words) = (cx.library()?, Words::new(text));
    let names = library.fight_names();
    let is_option = words.get(1).is_some_and(|word| word.is("="));
    let (system, scenario) = match words.is_empty() || is_option {
        true => names.pick(cx.table.system())?,
        false => words.name(&names, 0)?.0,
    };
    let options =
        Keys::new(system, &volley_rules::Library::option_names(system)).take_all(words)?;
    let mut last = cx.table.record.counters.units;
    let mut new_id = || {
        last += 1;
        volley_rules::UnitId::new(last)
    };
    cx.play(|play| match &scenario {
        Some(scenario) => play.start_scenario((system, scenario), &options, &library, &mut new_id),
        None => play.start_fight(system, &options, &library),
    })?;
    cx.table.record.counters.units = last;
    (cx.table.state.impromptu, cx.table.record.config.next_system) = (false, None);
    let claimed = setup::claim_if_unclaimed(cx)?;
    cx.draft.extend(claimed);
    let next = volley_rules::Line::from("Players ").code("/join");
    let next =
        if scenario.is_some() { next } else { next.text(", a GM can ").code("/add").text(" foes") };
    cx.draft.say(next.text(", and ").code("/initiative").text(" begins it."));
    Ok(())
}

pub(crate) fn end(cx: &mut Context<'_>, _: &str) -> Result<(), Refusal> {
    cx.play(|play| play.end_fight())
}

pub(crate) fn retry(cx: &mut Context<'_>, _: &str) -> Result<(), Refusal> {
    cx.play(|play| play.retry())
}

pub(crate) fn initiative(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    Words::new(text).finish()?;
    let (system, starts) = (cx.table.system().to_owned(), !cx.game().has_fight());
    setup::ensure_fight(cx, &system)?;
    let joins = cx.own_units().is_empty() && (starts || !cx.is_gm() || setup::is_newcomer(cx));
    if cx.game().is_running() && joins {
        return super::units::join(cx, "");
    }
    if cx.game().is_running() {
        cx.delivery = Delivery::Shown;
        cx.draft = tracker::draft(&cx.table);
        offers::offer_next_commands(cx);
        return Ok(());
    }
    cx.require_trust("begin the fight")?;
    if joins {
        setup::join_default(cx, &[])?;
    }
    cx.play(|play| play.begin())?;
    let has_foes = |unit: &&volley_rules::Unit| !cx.game().foes(unit).is_empty();
    if cx.table.state.impromptu
        && !cx.game().units().iter().filter(|it| it.is_seen_by(&Viewer::Public)).any(has_foes)
    {
        let example = super::help::first_attack(&cx.library()?, cx.game().system());
        cx.draft
            .say(volley_rules::Line::from("No foes yet. The GM's attack adds one: ").code(example));
    }
    Ok(())
}

pub(crate) fn enemies(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    Words::new(text).finish()?;
    clock::wake(cx);
    cx.play(|play| play.enemies())
}

pub(crate) fn next(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    Words::new(text).finish()?;
    clock::wake(cx);
    cx.play(|play| play.skip())
}
