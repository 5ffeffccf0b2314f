//! `/simulate`: the odds of the whole fight, found by playing it many times on a copy.

mod balance;
mod dials;
mod line;
mod orders;
mod report;
mod trials;
mod wording;

use volley_rules::{Game, Line, Refusal, Side, Unit};

use self::line::Plan;
use self::trials::Trials;
use crate::command::{Answer, Command};
use crate::completion::{finish_with, ids, owned};
use crate::context::{Context, Transaction};
use crate::description::Access;
use crate::error::{Failure, Result, refuse};
use crate::grammar::spelling;
use crate::hints;
use crate::names::{ADD, CommandName, FIGHT_RETRY, FIGHT_START, SIMULATE};
use crate::outcome::Completion;
use crate::text::excerpt;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::reads(
            SIMULATE,
            simulate,
            "The players' chance to win this fight, by playing it many times",
        )
        .access(Access::Gm)
        .takes("what", "[N] [LINE; LINE …] [balance TEMPLATE N%]")
        .completes(complete)
        .checked_by(check)
        .example("how many fights, or a change to try first, such as: 500 add stompa")
        .details(
            "Plays a copy of the fight 10,000 times, with each unit on its default orders or \
                 else its mind. Up to 10 lines change the copy first. balance goblin 75% finds \
                 how many goblins bring the players' chance nearest to that, and balance ogre hp 75% \
                 how much health.",
        ),
    ]
}

fn simulate(cx: &Context<'_>, text: &str) -> Result<Answer> {
    let (plan, copy) = prepare(cx, text)?;
    let trials = Trials::new(cx.request);
    if let Some(goal) = &plan.balance {
        return balance::find(&copy, &plan, goal, &trials);
    }
    require_fight(cx, copy.game(), &plan)?;
    let results = trials.play(&copy.table, plan.fights, 1.0)?;
    report::answer(&copy.table, &plan, &results, None)
}

/// Refuses what [`simulate`] would, short of playing any fight.
fn check(cx: &Context<'_>, text: &str) -> Result<()> {
    let (plan, copy) = prepare(cx, text)?;
    match &plan.balance {
        Some(goal) => dials::of(&copy, &plan, goal).map(drop),
        None => Ok(require_fight(cx, copy.game(), &plan)?),
    }
}

/// Reads the text, and makes its changes to a copy of the table.
fn prepare<'a>(cx: &Context<'a>, text: &str) -> Result<(Plan, Transaction<'a>)> {
    let (mut plan, mut copy) = (Plan::read(text)?, Transaction::rehearsal(cx));
    for (index, line) in plan.changes.iter().enumerate() {
        suppose(&mut copy, line, |mended| plan.spelt_with(index, mended))?;
    }
    plan.effects = std::mem::take(&mut copy.reply).into_lines().collect();
    Ok((plan, copy))
}

/// Runs a line on the copy. What its refusal offers would be for the real table, so it offers
/// instead what `respell` makes of each such line.
fn suppose(
    copy: &mut Transaction<'_>,
    line: &str,
    respell: impl Fn(&str) -> Option<String>,
) -> Result<()> {
    let mut last = None;
    let outcome = wording::lines(line, copy.game()).map_err(Failure::from).and_then(|lines| {
        lines.iter().try_for_each(|line| {
            last = CommandName::split(line).map(|(name, _)| name);
            (copy.suppose)(copy, line)
        })
    });
    outcome.map_err(|failure| {
        let Failure::Refused(why) = failure else { return failure };
        let lead = Line::from(format!("Nothing was simulated. In “{}”: ", excerpt(line)));
        let (typed, meant) = why.candidates().unwrap_or_default();
        let respelt = meant.iter().filter_map(|(label, _)| spelling::swap(line, typed, label));
        let hinted = hints::lines(&why).filter(|it| CommandName::split(it).map(|it| it.0) == last);
        let offers = hinted.chain(respelt).filter_map(|it| respell(it.trim_start_matches('/')));
        offers.fold(Refusal::new(lead.then(why.reason().clone())), Refusal::with_example).into()
    })
}

fn require_fight(cx: &Context<'_>, game: &Game, plan: &Plan) -> Result<(), Refusal> {
    let stands =
        |side: Side| game.arrivals().iter().any(|it: &Unit| it.side() == side && !it.is_beaten());
    if !game.has_fight() && !plan.changes.is_empty() {
        refuse!("After those changes there is no fight left to simulate.");
    }
    if !game.has_fight() {
        let refusal = Refusal::new("There is no fight here to simulate.");
        return Err(refusal
            .with_example(SIMULATE.with(FIGHT_RETRY.as_str()))
            .with_example(FIGHT_START));
    }
    match (stands(Side::Players), stands(Side::Enemies)) {
        (false, _) => {
            refuse!("No unit of the players' is standing, so there is no fight to simulate.")
        }
        (_, false) => {
            let refusal =
                Refusal::new(format!("No foe is standing. {ADD} some, or try them first."));
            let tries = first_monster(cx, game).map(|it| format!("{} {it}", ADD.as_str()));
            Err(tries.into_iter().fold(refusal, |why, it| why.with_example(SIMULATE.with(it))))
        }
        _ => Ok(()),
    }
}

fn first_monster(cx: &Context<'_>, game: &Game) -> Option<String> {
    let library = cx.library().ok()?;
    let templates = library.templates(Some(game.rules().id()));
    let (_, _, id) = templates.iter().find(|((system, id), ..)| library.is_monster(system, id))?;
    Some(id.to_owned())
}

fn complete(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let templates = || {
        let (Ok(library), Ok(system)) = (cx.library(), cx.fight_system()) else {
            return Vec::new();
        };
        ids(&library.templates(Some(system.id())))
    };
    finish_with(text, |head| {
        let part = head.rsplit(';').next().unwrap_or_default();
        let words: Vec<&str> =
            part.split_whitespace().skip_while(|it| it.parse::<u64>().is_ok()).collect();
        match words[..] {
            [] if head.is_empty() => owned(&["1000", ADD.as_str(), line::BALANCE]),
            [] => owned(&[ADD.as_str(), line::BALANCE]),
            [verb] if verb == ADD.as_str() || verb == line::BALANCE => templates(),
            [line::BALANCE, _] => owned(&["75%", "50%", "90%"]),
            [verb, _] if verb == ADD.as_str() => owned(&["x2", "x3"]),
            _ => Vec::new(),
        }
    })
}
