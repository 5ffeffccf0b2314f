//! The likely next commands, as buttons.

use volley_rules::{Action, Heading, Side, Unit, UnitId, Verb, Viewer};

use super::Context;
use super::draft::Scope;
use crate::grammar::spelling;
use crate::handlers::help;

/// With Done, as many as fit one row.
const MOST: usize = 4;

/// A label, and the line that it runs.
type Offer = (String, String);

pub(crate) fn offer_next_commands(cx: &mut Context<'_>) {
    let offers = match (cx.game().has_fight(), cx.game().is_running()) {
        (_, true) => during_a_fight(cx),
        (true, _) => before_a_fight(cx),
        (false, _) => after_a_fight(cx),
    };
    let lacks_foes = cx
        .game()
        .units()
        .iter()
        .all(|unit| unit.side() == Side::Players || !unit.is_seen_by(&Viewer::Public));
    let add = (cx.game().has_fight() && lacks_foes).then(|| help::example(cx, "/add stompa"));
    let add = add.map(|line| (line.replace("/add", "Add"), line));
    for (label, line) in offers.into_iter().chain(add) {
        let scope = if line == "join" { Scope::Always } else { cx.this_turn() };
        cx.offer(scope, &label, &line);
    }
}

/// What `unit` could do now, as a player would most likely want it.
pub(crate) fn for_unit(cx: &Context<'_>, unit: &Unit) -> Vec<Offer> {
    let mut foes = cx.game().foes(unit);
    foes.sort_by_key(|foe| Some(foe.id()) != cx.notes.target);
    let mut offers: Vec<Offer> = Vec::new();
    for foe in foes.iter().take(MOST) {
        let attacks = cx.game().attacks(unit, foe).into_iter();
        let legal = attacks.filter(|(_, action)| is_legal(cx, unit.id(), action));
        // With one foe there is room for each weapon, and with several for the best at each.
        offers.extend(legal.take(if foes.len() == 1 { MOST } else { 1 }).map(|(label, action)| {
            let label = if foes.len() == 1 { label } else { format!("{label}: {}", foe.name()) };
            (label, format!("attack {}", spelling::attack(&action)))
        }));
    }
    let mut others = vec![(Verb::Shields, "Shields".to_owned(), "shields".to_owned())];
    others.push((Verb::Support, "Support".to_owned(), "support".to_owned()));
    if let Some(foe) = foes.first().filter(|_| offers.is_empty()) {
        let (label, line) =
            (format!("Move toward {}", foe.name()), format!("move toward {}", foe.id()));
        others.push((Verb::Move(Heading::Toward(foe.id(), None)), label, line));
    }
    others.retain(|(verb, ..)| is_legal(cx, unit.id(), &Action::new(verb.clone())));
    offers.truncate(MOST - others.len());
    offers.extend(others.into_iter().map(|(_, label, line)| (label, line)));
    offers.extend(cx.game().is_running().then(|| offer("Done", "done")));
    offers.into_iter().map(|(label, line)| (label, format!("{line} as {}", unit.id()))).collect()
}

fn during_a_fight(cx: &Context<'_>) -> Vec<Offer> {
    let (state, up) = (&cx.table.state, cx.game().up());
    let is_open = |unit: &&Unit| {
        !unit.is_automatic() && !unit.is_shared() && unit.is_known_to(&Viewer::Public)
    };
    let players: Vec<&Unit> = up.iter().copied().filter(is_open).collect();
    let actor = players.iter().find(|unit| Some(unit.id()) == cx.notes.unit);
    let mut offers = match (actor, players.as_slice()) {
        (Some(unit), _) | (None, [unit]) => for_unit(cx, unit),
        (None, []) => Vec::new(),
        (None, several) => {
            let first = |unit: &&Unit| {
                let (label, line) = for_unit(cx, unit).into_iter().next()?;
                Some((format!("{} · {label}", unit.name()), line))
            };
            several.iter().take(MOST).filter_map(first).chain([offer("Done", "done")]).collect()
        }
    };
    if up.iter().any(|unit| unit.is_automatic()) {
        offers.push(offer("Play enemies", "enemies"));
    }
    if up.iter().any(|unit| unit.is_shared()) && state.vote.is_none() && state.call.is_none() {
        offers.push(offer("Open a vote", "vote open"));
    }
    if players.is_empty() {
        offers.push(offer("Next", "next"));
    }
    if state.pause.is_some() {
        offers.insert(0, offer("Resume", "fight resume"));
    }
    offers
}

fn before_a_fight(cx: &Context<'_>) -> Vec<Offer> {
    let has_players =
        cx.game().units().iter().any(|unit| unit.side() == Side::Players && unit.is_active());
    let begin = has_players.then(|| offer("Initiative", "initiative"));
    [offer("Join", "join")].into_iter().chain(begin).collect()
}

fn after_a_fight(cx: &Context<'_>) -> Vec<Offer> {
    let units = cx.game().units();
    let players: Vec<&&Unit> = units.iter().filter(|unit| unit.side() == Side::Players).collect();
    let mut offers: Vec<Offer> = Vec::new();
    if players.iter().any(|unit| cx.game().reward_names(unit).iter().next().is_some()) {
        offers.push(offer("Loot", "loot"));
    }
    if players.iter().any(|unit| unit.health().0 < unit.health().1) {
        offers.push(offer("Rest", "rest"));
    }
    if units.iter().any(|unit| unit.side() == Side::Enemies && unit.is_seen_by(&Viewer::Public)) {
        offers.push(offer("Fight again", "fight retry"));
    }
    offers
}

fn is_legal(cx: &Context<'_>, unit: UnitId, action: &Action) -> bool {
    cx.game().check(unit, action, &cx.table.record.config.rules).is_ok()
}

fn offer(label: &str, line: &str) -> Offer {
    (label.to_owned(), line.to_owned())
}
