//! The likely next commands, as buttons.

use volley_rules::{Action, Game, Heading, Line, Side, Unit, UnitId, Verb, Viewer};

use super::examples;
use crate::command::Act;
use crate::context::Context;
use crate::grammar::spelling;
use crate::message::Button;
use crate::names::{
    ADD, ATTACK, CommandName, DONE, ENEMIES, FIGHT_RESUME, FIGHT_RETRY, INITIATIVE, JOIN, LOOT,
    MOVE, NEXT, ORDERS, REST, SHIELDS, SUPPORT, VOTE_OPEN,
};
use crate::reply::{Reply, ValidFor};
use crate::table::sight;

/// With Done, as many as fit one row.
const MOST: usize = 4;

/// A command that a button could run.
pub(crate) struct Offer {
    label: String,
    pub(crate) command: CommandName,
    /// It names units by id.
    text: String,
    actor: Option<UnitId>,
}

impl Offer {
    fn new(label: impl Into<String>, command: CommandName) -> Self {
        Self::with_text(label, command, String::new())
    }

    fn with_text(label: impl Into<String>, command: CommandName, text: String) -> Self {
        Self { label: label.into(), command, text, actor: None }
    }

    fn button(&self, cx: &Context<'_>, viewer: &Viewer) -> Option<Button> {
        let valid_for = if self.command == JOIN { ValidFor::Always } else { cx.this_turn() };
        let (mut line, mut typed) = (self.command.with(&self.text), self.typed(cx, viewer)?);
        if let Some(actor) = self.actor {
            line = [&line, " as ", &actor.to_string()].concat();
            typed =
                [&typed, " as ", &spelling::name(sight::unit(cx.game(), actor, viewer)?)].concat();
        }
        valid_for.button(&self.label, &line, &typed)
    }

    /// The line as its unit's own player would type it, if `viewer` knows of the units in it.
    pub(crate) fn typed(&self, cx: &Context<'_>, viewer: &Viewer) -> Option<String> {
        Some(self.command.with(spelling::ids_as_names(&self.text, cx.game(), viewer)?))
    }
}

/// The buttons for the whole channel, after `act` if a unit has just acted.
pub(crate) fn next_commands(cx: &Context<'_>, act: Option<Act>) -> Vec<Button> {
    public_buttons(cx, for_table(cx, act))
}

/// What `unit` could do now, as a player would most likely want it. `target` comes first.
pub(crate) fn for_unit(cx: &Context<'_>, unit: &Unit, target: Option<UnitId>) -> Vec<Offer> {
    let is_legal = |action: &Action| cx.game().allows(unit, action);
    let mut foes = cx.game().foes(unit);
    foes.sort_by_key(|foe| Some(foe.id()) != target);
    let mut offers: Vec<Offer> = Vec::new();
    for foe in foes.iter().take(MOST) {
        let legal = cx.game().attacks(unit, foe).into_iter().filter(|(_, action)| is_legal(action));
        // With one foe there is room for each weapon, and with several for the best at each.
        offers.extend(legal.take(if foes.len() == 1 { MOST } else { 1 }).map(|(label, action)| {
            let label = if foes.len() == 1 { label } else { format!("{label}: {}", foe.name()) };
            Offer::with_text(label, ATTACK, spelling::attack(&action))
        }));
    }
    let mut others: Vec<Offer> = Vec::new();
    for (verb, label, command) in
        [(Verb::Shields, "Shields", SHIELDS), (Verb::Support, "Support", SUPPORT)]
    {
        others.extend(is_legal(&Action::new(verb)).then(|| Offer::new(label, command)));
    }
    if let Some(foe) = foes.first().filter(|_| offers.is_empty())
        && is_legal(&Action::new(Verb::Move(Heading::Toward(foe.id(), None))))
    {
        others.push(Offer::with_text(
            format!("Move toward {}", foe.name()),
            MOVE,
            format!("toward {}", foe.id()),
        ));
    }
    offers.truncate(MOST - others.len());
    offers.append(&mut others);
    offers.extend(cx.game().is_running().then(|| Offer::new("Done", DONE)));
    offers.iter_mut().for_each(|offer| offer.actor = Some(unit.id()));
    offers
}

/// Tells the member what they can do now, with buttons.
pub(crate) fn tell_member(cx: &Context<'_>, reply: &mut Reply) {
    let (own, viewer) = (cx.own_units(), cx.viewer());
    if let Some(unit) = own.iter().find(|unit| unit.is_up() && !unit.is_shared()) {
        let offers = for_unit(cx, unit, None);

        let lines = offers
            .iter()
            .filter_map(|offer| offer.typed(cx, &viewer))
            .map(|line| Line::new().code(line));
        reply.say(Line::new().strong("It is your turn: ").then(Line::join(lines, " · ")));
        reply.buttons.extend(offers.iter().filter_map(|offer| offer.button(cx, &viewer)));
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
        reply.buttons.extend(public_buttons(cx, offers));
    }
}

fn public_buttons(cx: &Context<'_>, offers: Vec<Offer>) -> Vec<Button> {
    offers.iter().filter_map(|offer| offer.button(cx, &Viewer::Public)).collect()
}

fn for_table(cx: &Context<'_>, act: Option<Act>) -> Vec<Offer> {
    let game = cx.game();
    let mut offers = match (game.has_fight(), game.is_running()) {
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
    let (state, up) = (&cx.table.state, cx.game().up());
    let is_open = |unit: &&Unit| {
        !unit.is_automatic() && !unit.is_shared() && unit.is_known_to(&Viewer::Public)
    };
    let players: Vec<&Unit> = up.iter().copied().filter(is_open).collect();
    let actor = players.iter().find(|unit| Some(unit.id()) == act.map(|act| act.unit));
    let target = act.and_then(|act| act.target);
    let mut offers = match (actor, players.as_slice()) {
        (Some(unit), _) | (None, [unit]) => for_unit(cx, unit, target),
        (None, []) => Vec::new(),
        (None, several) => {
            let first = |unit: &&Unit| {
                let offer = for_unit(cx, unit, target).into_iter().next()?;
                Some(Offer { label: format!("{} · {}", unit.name(), offer.label), ..offer })
            };
            several.iter().take(MOST).filter_map(first).chain([Offer::new("Done", DONE)]).collect()
        }
    };
    if up.iter().any(|unit| unit.is_automatic()) {
        offers.push(Offer::new("Play enemies", ENEMIES));
    }
    if up.iter().any(|unit| unit.is_shared()) && state.vote.is_none() && state.call.is_none() {
        offers.push(Offer::new("Open a vote", VOTE_OPEN));
    }
    if players.is_empty() {
        offers.push(Offer::new("Next", NEXT));
    }
    if state.pause.is_some() {
        offers.insert(0, Offer::new("Resume", FIGHT_RESUME));
    }
    offers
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
        offers.push(Offer::new("Loot", LOOT));
    }
    if players.iter().map(|unit| unit.health()).any(|(left, most)| left < most) {
        offers.push(Offer::new("Rest", REST));
    }
    if sight::has_foes(game, &Viewer::Public) {
        offers.push(Offer::new("Fight again", FIGHT_RETRY));
    }
    offers
}
