//! Starting, beginning, moving on and ending a fight.

use volley_rules::{Line, Names, Play, Refusal, Side, Unit, UnitId, Viewer, fold};

use super::{gms, orders, setup, status, units};
use crate::command::{Answer, Command, Done, Event};
use crate::completion::{completion_of, one_of, owned};
use crate::context::{Context, Transaction};
use crate::description::{Access, Amendable};
use crate::error::Result;
use crate::grammar::Words;
use crate::grammar::settings::Keys;
use crate::names::{
    ADD, ATTACK, ENEMIES, FIGHT_END, FIGHT_RETRY, FIGHT_START, INITIATIVE, JOIN, NEXT,
};
use crate::outcome::Completion;
use crate::table::sight;

const VICTORY: &str = "victory";
const DEFEAT: &str = "defeat";

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::rolls(INITIATIVE, initiative, "Set the order and begin round 1")
            .takes("rolled", "[rolled DICE]")
            .hint("dice that a GM rolled elsewhere, such as: rolled 12 7")
            .details("It joins a player who has no unit. In a running fight it shows the order.")
            .amendable(Amendable::Change),
        Command::writes(FIGHT_START, start, "Start a fight, in a system or from a scenario")
            .access(Access::Starter)
            .takes("system", "[SYSTEM or SCENARIO] [option=value …]")
            .completes(complete_start)
            .example("system or scenario, such as: opposed")
            .details(
                "At a table with no GM, you become its GM. The players' units stay from the \
                 last fight. DestinyQuest takes entry=123, defeat=140 and restore=no.",
            ),
        Command::writes(FIGHT_END, end, "End the fight, with or without a winner")
            .access(Access::Gm)
            .takes("result", "[victory or defeat]")
            .completes(|_, text| one_of(text, || owned(&[VICTORY, DEFEAT])))
            .hint("how it went for the players, such as: victory"),
        Command::writes(
            FIGHT_RETRY,
            |tx, _| play_openly(tx, |play| play.retry()),
            "Set the last fight up again",
        )
        .access(Access::Gm)
        .details("Its units are as they were when it began, but spent charges stay spent."),
        Command::rolls(ENEMIES, enemies, "Play the enemies until a player is up or the round ends")
            .access(Access::Gm)
            .takes("rolled", "[rolled DICE]")
            .hint("dice that a GM rolled elsewhere, such as: rolled 12")
            .amendable(Amendable::Change),
        Command::rolls(
            NEXT,
            |tx, text| move_on(tx, text, |play| play.skip()),
            "End the turn of all who are up",
        )
        .access(Access::Gm)
        .takes("rolled", "[rolled DICE]")
        .hint("dice that a GM rolled elsewhere, such as: rolled 3")
        .amendable(Amendable::Change),
    ]
}

fn start(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (library, mut words) = (tx.library()?, Words::new(text));
    let names = library.fights();
    let is_option = words.get(1).is_some_and(|word| word.is("="));
    let (system, scenario) = match words.is_empty() || is_option {
        true => names.pick(tx.table.system())?,
        false => words.name(&names, 0)?.0,
    };
    let options = Keys::new(&system, &system.option_names()).take_all(words)?;
    let mut last = tx.table.record.counters.units;
    let mut new_id = || {
        last += 1;
        UnitId::new(last)
    };
    tx.play(|play| match &scenario {
        Some(scenario) => {
            play.start_scenario((system.id(), scenario), &options, &library, &mut new_id)
        }
        None => play.start_fight(system.id(), &options, &library),
    })?;
    tx.table.record.counters.units = last;
    setup::note_fight_start(tx, false);
    let claimed = gms::claim_if_unclaimed(tx)?;
    tx.reply.extend(claimed);
    let next = Line::from("Players ").code(JOIN);
    let next =
        if scenario.is_some() { next } else { next.text(", a GM can ").code(ADD).text(" foes") };
    tx.reply.say(next.text(", and ").code(INITIATIVE).text(" begins it."));
    Ok(Done::openly(Event::Changed))
}

fn end(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let mut results = Names::new("result");
    results.add(Side::Players, "win won", VICTORY);
    results.add(Side::Enemies, "loss lose lost", DEFEAT);
    let winner = (!text.is_empty()).then(|| results.pick(text)).transpose()?;
    tx.play(|play| match winner {
        Some(side) => play.end_fight_for(side),
        None => play.end_fight(),
    })?;
    Ok(Done::openly(Event::Changed))
}

fn initiative(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    Words::new(text).finish()?;
    let (system, starts) = (tx.table.system().to_owned(), !tx.game().has_fight());
    setup::ensure_fight(tx, &system)?;
    let joins = tx.own_units().is_empty() && (starts || !tx.is_gm() || setup::is_newcomer(tx));
    if tx.game().is_running() && joins {
        return units::join(tx, "");
    }
    if tx.game().is_running() {
        return Ok(Answer::public(status::overview(tx)).into());
    }
    tx.require_trust("begin the fight")?;
    if joins {
        setup::join_default(tx, &[])?;
    }
    tx.play(|play| play.begin())?;
    let has_foes = |unit: &&Unit| !tx.game().foes(unit).is_empty();
    if tx.table.state.auto_setup && !sight::units(tx.game(), &Viewer::Public).iter().any(has_foes) {
        let example = ATTACK.with(tx.library()?.first_attack(tx.game().rules().id()));
        tx.reply.say("No foes yet. A GM adds one, or attacks one by name.");
        tx.reply.spell_buttons(Line::from("For example: ").code(example));
    }
    Ok(Done::openly(Event::Changed))
}

fn enemies(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    tx.progress.enemies_round = Some(tx.game().round());
    Words::new(text).finish()?;
    tx.end_unattended_pause();
    orders::play_enemies(tx)?;
    Ok(Done::openly(Event::Changed))
}

/// Moves the fight on at a GM's word, which shows that someone is there.
fn move_on(
    tx: &mut Transaction<'_>,
    text: &str,
    play: fn(&mut Play<'_>) -> Result<(), Refusal>,
) -> Result<Done> {
    Words::new(text).finish()?;
    tx.end_unattended_pause();
    play_openly(tx, play)
}

fn play_openly(
    tx: &mut Transaction<'_>,
    play: fn(&mut Play<'_>) -> Result<(), Refusal>,
) -> Result<Done> {
    tx.play(play)?;
    Ok(Done::openly(Event::Changed))
}

/// The systems and scenarios, by id or by title. Those of the table's own system go first.
fn complete_start(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let Ok(names) = cx.library().map(|library| library.fights()) else { return Vec::new() };
    let typed = fold(text);
    let mut fights: Vec<_> = names.iter().collect();
    fights.retain(|((system, _), title, id)| {
        fold(&format!("{id} {title} {}", system.id())).contains(&typed)
    });
    fights.sort_by_cached_key(|((system, _), _, id)| {
        (!fold(id).starts_with(&typed), system.id() != cx.table.system())
    });
    fights.into_iter().map(|(.., id)| completion_of(id.to_owned())).collect()
}
