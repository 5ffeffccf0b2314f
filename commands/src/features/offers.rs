//! The likely next commands, as buttons. All readers see the same ones.

use volley_rules::{Action, Game, Line, Side, Unit, UnitId, Viewer};

use super::options::{self, Offer};
use super::{actor, examples};
use crate::command::Act;
use crate::context::Context;
use crate::controls::{Button, ButtonStyle};
use crate::names::{
    ADD, ATTACK, CommandName, DONE, ENEMIES, FIGHT_RESUME, FIGHT_RETRY, INITIATIVE, JOIN, NEXT,
    ORDERS, REST, TURN, VOTE_OPEN,
};
use crate::reply::{Reply, ValidFor};
use crate::table::sight;

/// The most attacks that have a button. The rest are in the panel.
const MOST_ATTACKS: usize = 3;

/// The most foes that are looked at for them, nearest first.
const MOST_FOES: usize = 8;

pub(crate) const END_TURN: &str = "End turn";

/// The buttons for the whole channel, after `act` if a unit has just acted.
pub(crate) fn next_commands(cx: &Context<'_>, act: Option<Act>) -> Vec<Button> {
    buttons(cx, for_table(cx, act), &Viewer::Public)
}

/// What `unit` would most likely do now, the likeliest first. So does `target` come first.
pub(crate) fn for_unit(cx: &Context<'_>, unit: &Unit, target: Option<UnitId>) -> Vec<Offer> {
    let game = cx.game();
    let foes = options::foes(game, unit, target);
    // With one foe there is room for each weapon, and with several for the best at each.
    let each = if foes.len() == 1 { MOST_ATTACKS } else { 1 };
    let attacks = foes.iter().take(MOST_FOES).flat_map(|foe| {
        let offer = move |(name, action): (String, Action)| match action.using.is_empty() {
            true => Offer::attack(aimed(&name, foe), &action),
            false => Offer::attack(format!("Attack {} using {name}", foe.name()), &action),
        };
        options::attacks(game, unit, foe).take(each).map(offer)
    });
    let mut offers: Vec<Offer> = attacks.take(MOST_ATTACKS).collect();
    if offers.is_empty() {
        offers.extend(foes.first().and_then(|foe| options::approach(game, unit, foe)));
    }
    offers.extend(options::stances(game, unit).chain(options::remedy(game, unit)));
    offers.into_iter().map(|offer| offer.by(unit)).collect()
}

/// `Sword → Ogre`.
pub(crate) fn aimed(attack: &str, foe: &Unit) -> String {
    [attack, " → ", foe.name()].concat()
}

/// Tells the member what they can do now, with buttons.
pub(crate) fn tell_member(cx: &Context<'_>, reply: &mut Reply) {
    let (own, viewer) = (cx.own_units(), cx.viewer());
    if cx.game().has_no_turns() && cx.game().has_fight() && own.iter().any(|it| it.is_active()) {
        reply.say("There are no turns: you may act at any time.");
        reply.buttons.extend(buttons(cx, with_no_turns(cx, None), &viewer));
    } else if let Some(unit) = own.iter().find(|unit| unit.is_up() && !unit.is_shared()) {
        let offers = for_turn(cx, unit, None);
        reply.say(Line::new().strong("It is your turn."));
        let lines = offers.iter().filter_map(|offer| offer.typed(cx, &viewer));
        reply.spell_buttons(Line::join(lines.map(|line| Line::new().code(line)), " · "));
        reply.buttons.extend(buttons(cx, offers, &viewer));
    } else if own.iter().any(|unit| unit.is_active()) && cx.game().is_running() {
        reply.say(
            Line::from("You will be pinged on your turn. ")
                .code(ORDERS)
                .text(" plays it in advance."),
        );
    } else {
        let mut offers: Vec<Offer> = Vec::new();
        if own.is_empty() && !cx.is_gm() && cx.game().has_fight() {
            reply.say(Line::from("You have no unit here: ").code(JOIN).text(" brings one."));
            offers.push(Offer::new("Join", JOIN));
        }
        if cx.is_gm() || !cx.game().is_running() {
            offers.extend(for_table(cx, None));
            offers.retain(|offer| own.is_empty() || offer.command != JOIN);
        }
        reply.buttons.extend(buttons(cx, offers, &Viewer::Public));
    }
}

/// What only a GM can do for the units that are up.
pub(crate) fn for_gm(cx: &Context<'_>) -> Vec<Offer> {
    let (state, up, mut offers) = (&cx.table.state, cx.game().up(), Vec::new());
    if state.pause.is_some() {
        offers.push(Offer::new("Resume", FIGHT_RESUME));
    }
    if up.iter().any(|unit| unit.is_automatic()) {
        offers.push(Offer::new("Play enemies", ENEMIES));
    }
    let is_decided = state.votes.iter().any(|vote| !vote.is_aside)
        || state.call.as_ref().is_some_and(|call| !call.is_for_each());
    if up.iter().any(|unit| unit.is_shared()) && !is_decided {
        offers.push(Offer::new("Open a vote", VOTE_OPEN));
    }
    offers
}

/// The first is the likeliest, and stands out, unless it would give the turn away.
fn buttons(cx: &Context<'_>, mut offers: Vec<Offer>, viewer: &Viewer) -> Vec<Button> {
    if let Some(first) =
        offers.first_mut().filter(|it| it.style == ButtonStyle::Ordinary && it.command != NEXT)
    {
        first.style = ButtonStyle::Primary;
    }
    let button = |offer: &Offer| {
        let valid_for = match offer.command {
            JOIN => ValidFor::Always,
            ATTACK if offer.is_for_anyone() => ValidFor::Party(cx.table.record.counters.turns),
            _ => cx.this_turn(),
        };
        offer.button(cx, valid_for, viewer)
    };
    offers.iter().filter_map(button).collect()
}

fn for_table(cx: &Context<'_>, act: Option<Act>) -> Vec<Offer> {
    let game = cx.game();
    let mut offers = match (game.has_fight(), game.is_running()) {
        (true, _) if game.has_no_turns() => with_no_turns(cx, act),
        (_, true) => during_a_fight(cx, act),
        (true, _) => before_a_fight(game),
        (false, _) => after_a_fight(game),
    };
    if game.has_fight() && !sight::has_foes(game, &Viewer::Public) {
        let template = examples::foe_template(cx);
        offers.push(Offer::with_text(format!("Add {template}"), ADD, template));
    }
    offers
}

fn during_a_fight(cx: &Context<'_>, act: Option<Act>) -> Vec<Offer> {
    let mut players = cx.game().up();
    players.retain(|unit| !unit.is_automatic() && !unit.is_shared());
    let target = act.and_then(|act| act.target);
    match players[..] {
        // A GM's button would not work for a player whom the prompt pings, so it is in their panel.
        [] => [for_gm(cx), vec![more(), Offer::new("Next", NEXT)]].concat(),
        [only] if only.is_known_to(&Viewer::Public) => for_turn(cx, only, target),
        // Any button of a hidden unit's own would tell what it has.
        [only] => vec![more(), Offer::new(END_TURN, DONE).by(only)],
        _ => for_party(cx, &players, target),
    }
}

/// Anyone may act at any time, so every button is for whoever presses it.
fn with_no_turns(cx: &Context<'_>, act: Option<Act>) -> Vec<Offer> {
    let mut players = sight::side(cx.game(), Side::Players, &Viewer::Public);
    players.retain(|unit| unit.is_active() && !unit.is_automatic() && !unit.is_shared());
    let target = act.and_then(|act| act.target);
    let mut offers = if players.is_empty() { Vec::new() } else { for_party(cx, &players, target) };
    offers.retain(|offer| offer.command != DONE);
    offers.extend((!cx.game().is_running()).then(|| Offer::new("Join", JOIN)));
    offers
}

fn for_turn(cx: &Context<'_>, unit: &Unit, target: Option<UnitId>) -> Vec<Offer> {
    let mut offers = for_unit(cx, unit, target);
    offers.extend([more(), Offer::new(END_TURN, DONE).by(unit)]);
    offers
}

/// Buttons that act for whoever presses them, or else open their panel.
fn for_party(cx: &Context<'_>, units: &[&Unit], target: Option<UnitId>) -> Vec<Offer> {
    let game = cx.game();
    // Whether a hidden unit can attack is its own secret.
    let can_attack = |foe: &&Unit| {
        let is_able = |unit: &&Unit| options::attacks(game, unit, foe).next().is_some();
        units.iter().any(|unit| !unit.is_known_to(&Viewer::Public) || is_able(unit))
    };
    let foes = options::foes(game, units[0], target);
    let attack = |foe: &Unit| {
        Offer::with_text(format!("Attack {}", foe.name()), ATTACK, foe.id().to_string())
    };
    let in_reach = foes.iter().copied().take(MOST_FOES).filter(can_attack);
    let mut offers: Vec<Offer> = in_reach.take(MOST_ATTACKS).map(attack).collect();
    if let Some(foe) = foes.first().filter(|_| offers.is_empty()) {
        let each = units.iter().map(|unit| options::approach(game, unit, foe));
        offers.extend(each.collect::<Option<Vec<Offer>>>().and_then(|mut all| all.pop()));
    }
    offers.extend([more(), Offer::new(END_TURN, DONE)]);
    offers
}

/// What a party's button for the attack in `line` comes to for the member who pressed it.
pub(crate) fn attack_of_presser(cx: &Context<'_>, line: &str) -> String {
    let (game, target) = (cx.game(), CommandName::split(line).map_or("", |(_, text)| text));
    let likeliest = || {
        let unit = actor::choose(cx, None, "", &cx.viewer()).ok();
        let unit = unit.filter(|unit| unit.is_up() || game.has_no_turns())?;
        let foe = game.unit(cx.unit_names().pick(target).ok()?).ok()?;
        let (_, action) = options::attacks(game, unit, foe).next()?;
        Some(ATTACK.with(Offer::attack("", &action).by(unit).whole_text()))
    };
    likeliest().unwrap_or_else(|| TURN.with(target))
}

fn more() -> Offer {
    Offer::new("More…", TURN)
}

fn before_a_fight(game: &Game) -> Vec<Offer> {
    let has_players =
        sight::side(game, Side::Players, &Viewer::Public).into_iter().any(Unit::is_active);
    let begin = has_players.then(|| Offer::new("Initiative", INITIATIVE));
    [Offer::new("Join", JOIN)].into_iter().chain(begin).collect()
}

fn after_a_fight(game: &Game) -> Vec<Offer> {
    let players = sight::side(game, Side::Players, &Viewer::Public);
    let mut offers: Vec<Offer> = Vec::new();
    if players.iter().any(|unit| game.reward_names(unit).iter().next().is_some()) {
        offers.push(Offer::new("Loot", TURN));
    }
    if players.iter().map(|unit| unit.health()).any(|(left, most)| left < most) {
        offers.push(Offer::new("Rest", REST));
    }
    if sight::has_foes(game, &Viewer::Public) {
        offers.push(Offer::new("Fight again", FIGHT_RETRY));
    }
    offers
}
