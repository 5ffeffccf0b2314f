//! What a unit can legally do now, as commands that a button or a menu could run.

use volley_rules::internal::{Deed, Extras, SettingKind};
use volley_rules::{Action, Aim, Game, Heading, Unit, UnitId, Usage, Verb, Viewer};

use crate::context::Context;
use crate::controls::{Button, ButtonStyle};
use crate::grammar::spelling;
use crate::names::{ATTACK, CommandName, DO, LOOT, MOVE, SHIELDS, SUPPORT, USE};
use crate::reply::ValidFor;
use crate::table::sight;

/// The most of a system file's actions that have buttons. The panel's menu has the rest.
const MOST_STANCES: usize = 2;
/// The most stats that are offered for one action, and the most targets that fit a button's id.
const MOST_STATS: usize = 12;
const MOST_TARGETS: usize = 10;

/// A command that a button could run.
#[derive(Clone)]
pub(crate) struct Offer {
    pub(crate) label: String,
    pub(crate) command: CommandName,
    /// It names units by id.
    pub(crate) text: String,
    actor: Option<UnitId>,
    pub(crate) style: ButtonStyle,
}

impl Offer {
    pub(crate) fn new(label: impl Into<String>, command: CommandName) -> Self {
        Self::with_text(label, command, String::new())
    }

    pub(crate) fn with_text(label: impl Into<String>, command: CommandName, text: String) -> Self {
        Self { label: label.into(), command, text, actor: None, style: ButtonStyle::Ordinary }
    }

    pub(crate) fn attack(label: impl Into<String>, action: &Action) -> Self {
        Self::with_text(label, ATTACK, spelling::attack(action))
    }

    pub(crate) fn by(self, actor: &Unit) -> Self {
        Self { actor: Some(actor.id()), ..self }
    }

    pub(crate) fn is_for_anyone(&self) -> bool {
        self.actor.is_none()
    }

    pub(crate) fn styled(self, style: ButtonStyle) -> Self {
        Self { style, ..self }
    }

    pub(crate) fn button(
        &self,
        cx: &Context<'_>,
        valid_for: ValidFor,
        viewer: &Viewer,
    ) -> Option<Button> {
        let line = self.command.with(self.whole_text());
        let typed = spelling::ids_as_names(&line, cx.game(), viewer)?;
        Some(valid_for.button(&self.label, &line, &typed)?.styled(self.style))
    }

    /// Its text, with the unit that acts.
    pub(crate) fn whole_text(&self) -> String {
        match (self.actor, self.text.as_str()) {
            (None, text) => text.to_owned(),
            (Some(actor), "") => format!("as {actor}"),
            (Some(actor), text) => format!("{text} as {actor}"),
        }
    }

    /// The line as its unit's own player would type it, if `viewer` knows of the units in it.
    pub(crate) fn typed(&self, cx: &Context<'_>, viewer: &Viewer) -> Option<String> {
        Some(self.command.with(spelling::ids_as_names(&self.text, cx.game(), viewer)?))
    }
}

/// The foes of `unit`: `target` first, and then the nearest.
pub(crate) fn foes<'g>(game: &'g Game, unit: &Unit, target: Option<UnitId>) -> Vec<&'g Unit> {
    let mut foes = game.foes(unit);
    let gap = |foe: &Unit| unit.distance(foe).unwrap_or_default();
    foes.sort_by(|left, right| gap(left).total_cmp(&gap(right)));
    foes.sort_by_key(|foe| Some(foe.id()) != target);
    foes
}

/// Its legal attacks on `foe`, the likeliest first, each with its name.
pub(crate) fn attacks<'g>(
    game: &'g Game,
    unit: &'g Unit,
    foe: &Unit,
) -> impl Iterator<Item = (String, Action)> + use<'g> {
    game.attacks(unit, foe).into_iter().filter(|(_, action)| game.allows(unit, action))
}

/// The actions of its system that take no target.
pub(crate) fn stances(game: &Game, unit: &Unit) -> impl Iterator<Item = Offer> {
    let all = [(Verb::Shields, "Shields", SHIELDS), (Verb::Support, "Support", SUPPORT)];
    let legal = all.into_iter().filter(|(verb, ..)| game.allows(unit, &Action::new(verb.clone())));
    let mut deeds = game.deeds(unit).unwrap_or_default();
    deeds.retain(|deed| !deed.needs_target && !deed.takes_stat);
    let deeds =
        deeds.into_iter().filter_map(|deed| deed_on(game, unit, &deed, &[], deed.name.clone()));
    legal.map(|(_, label, command)| Offer::new(label, command)).chain(deeds.take(MOST_STANCES))
}

/// The offer of a system file's action, if it is legal.
fn deed_on(
    game: &Game,
    unit: &Unit,
    deed: &Deed,
    targets: &[UnitId],
    label: String,
) -> Option<Offer> {
    let action = deed.action(game, unit, targets, Extras::default());
    game.allows(unit, &action).then(|| Offer::with_text(label, DO, spelling::attack(&action)))
}

/// All that it can do in a system file, but attacks on one foe.
fn deeds(game: &Game, unit: &Unit, deeds: &[Deed]) -> Vec<Offer> {
    let mut friends = sight::side(game, unit.side(), &Viewer::Public);
    friends.retain(|friend| friend.id() != unit.id());
    friends.insert(0, unit);
    let (foes, mut offers, mut checks) = (foes(game, unit, None), Vec::new(), Vec::new());
    for deed in deeds {
        let name = &deed.name;
        let offer = |targets: &[UnitId], label: String| deed_on(game, unit, deed, targets, label);
        match (!deed.needs_target).then(|| offer(&[], name.clone())).flatten() {
            Some(_) if deed.takes_stat => {
                let with_stat = |(stat, ..): (&String, &str, &str)| {
                    let text = format!("{} {}", deed.id, stat.replace(' ', "_"));
                    Offer::with_text(format!("{name}: {}", stat.replace('_', " ")), DO, text)
                };
                let is_pool =
                    |stat: &str| game.rules().setting_kind(stat) == Some(SettingKind::Pool);
                let stats = unit.number_names();
                let stats = stats.iter().filter(|(stat, ..)| !is_pool(stat));
                checks.extend(stats.take(MOST_STATS).map(with_stat));
            }
            plain => offers.extend(plain),
        }
        let (units, noun) = if deed.is_for_foes { (&foes, "foes") } else { (&friends, "allies") };
        let is_for_several = deed.needs_target && deed.targets > 1;
        let able =
            units.iter().filter(|it| is_for_several && offer(&[it.id()], String::new()).is_some());
        let all: Vec<UnitId> =
            able.take(deed.targets.min(MOST_TARGETS)).map(|it| it.id()).collect();
        offers.extend(
            (all.len() > 1)
                .then(|| offer(&all, format!("{name} on {} {noun}", all.len())))
                .flatten(),
        );
        let each = friends.iter().filter(|_| deed.is_for_friends);
        offers.extend(each.filter_map(|it| offer(&[it.id()], format!("{name} on {}", it.name()))));
    }
    // A potion must not be pages behind a check of every stat.
    offers.append(&mut checks);
    offers
}

/// Each item, healing ability or spell on the unit itself, then on each ally, and then in support.
pub(crate) fn uses(game: &Game, unit: &Unit) -> Vec<Offer> {
    if let Some(all) = game.deeds(unit) {
        return deeds(game, unit, &all);
    }
    let (things, mut offers) = (game.usable_names(unit), Vec::new());
    let allies = sight::side(game, unit.side(), &Viewer::Public);
    let allies = allies.into_iter().filter(|ally| ally.id() != unit.id());
    for ally in [None].into_iter().chain(allies.map(Some)) {
        // Whether another's hidden unit lacks anything is its own secret.
        let known =
            ally.map_or(Some(unit), |ally| Some(ally).filter(|it| it.is_known_to(&Viewer::Public)));
        let is_wasted = |id: &str| known.is_some_and(|target| game.is_wasted_on(unit, id, target));
        for (id, name, _) in things.iter().filter(|(id, ..)| !is_wasted(id)) {
            if game.allows(unit, &Action::new(Verb::Use(Usage::new(id, ally.map(Unit::id))))) {
                offers.push(match ally {
                    None => Offer::with_text(name, USE, id.clone()),
                    Some(ally) => Offer::with_text(
                        format!("{name} on {}", ally.name()),
                        USE,
                        format!("{id} {}", ally.id()),
                    ),
                });
            }
        }
    }
    let foe = game.foes(unit).into_iter().next();
    for (name, attack) in foe.map(|foe| game.attacks(unit, foe)).unwrap_or_default() {
        let mut support = Action::new(Verb::Support);
        support.using = attack.using;
        if let Some(usage) = support.using.first().filter(|_| game.allows(unit, &support)) {
            let text = format!("using {}", usage.parts().0);
            offers.push(Offer::with_text(format!("Support, using {name}"), SUPPORT, text));
        }
    }
    offers
}

/// The first item that would heal it, once it has lost half of its health.
pub(crate) fn remedy(game: &Game, unit: &Unit) -> Option<Offer> {
    let (left, most) = unit.health();
    let things = (left * 2 <= most).then(|| game.usable_names(unit))?;
    let (id, name, _) = things.iter().find(|(id, ..)| {
        game.is_healing_item(unit, id)
            && game.allows(unit, &Action::new(Verb::Use(Usage::new(id, None))))
    })?;
    Some(Offer::with_text(name, USE, id.clone()).styled(ButtonStyle::Healing))
}

/// The rewards that it may take, a rune onto each piece of gear that has room.
pub(crate) fn loot(game: &Game, unit: &Unit) -> Vec<Offer> {
    let (mut offers, gear) = (Vec::new(), game.gear_names(unit));
    for (id, name, _) in game.reward_names(unit).iter() {
        let is_legal = |on: Option<&String>| {
            game.allows(unit, &Action::new(Verb::Loot(id.clone(), on.cloned())))
        };
        if is_legal(None) {
            offers.push(Offer::with_text(name, LOOT, id.clone()));
            continue;
        }
        for (on, gear, _) in gear.iter().filter(|(on, ..)| is_legal(Some(on))) {
            offers.push(Offer::with_text(
                format!("{name} on {gear}"),
                LOOT,
                format!("{id} on {on}"),
            ));
        }
    }
    offers
}

pub(crate) fn approach(game: &Game, unit: &Unit, other: &Unit) -> Option<Offer> {
    let (label, text) = (format!("Move toward {}", other.name()), format!("toward {}", other.id()));
    can_move(game, unit, Heading::Toward(other.id(), None))
        .then(|| Offer::with_text(label, MOVE, text))
}

/// Its moves: those to do with `target` first, and then toward and away from the others.
pub(crate) fn moves<'g>(
    game: &'g Game,
    unit: &'g Unit,
    target: Option<UnitId>,
) -> impl Iterator<Item = Offer> {
    let allies = sight::side(game, unit.side(), &Viewer::Public);
    let others = foes(game, unit, target).into_iter().chain(allies);
    others.filter(|other| other.is_active()).flat_map(move |other| {
        let mut offers: Vec<Offer> = approach(game, unit, other).into_iter().collect();
        if Some(other.id()) == target {
            offers.extend(into_range(game, unit, other));
        }
        if other.side() != unit.side() && can_move(game, unit, Heading::Away(other.id(), None)) {
            let label = format!("Move away from {}", other.name());
            offers.push(Offer::with_text(label, MOVE, format!("away {}", other.id())));
        }
        offers
    })
}

/// Whether it could do anything but end its turn.
pub(crate) fn has_any(game: &Game, unit: &Unit) -> bool {
    game.foes(unit).into_iter().any(|foe| attacks(game, unit, foe).next().is_some())
        || stances(game, unit).next().is_some()
        || moves(game, unit, None).next().is_some()
        || !uses(game, unit).is_empty()
}

/// For each weapon that falls short of `foe` and is not for close quarters, the least move that does.
fn into_range(game: &Game, unit: &Unit, foe: &Unit) -> Vec<Offer> {
    let offer = |name: String, range: f64| {
        let short = (unit.distance(foe)? - range).ceil();
        let label = format!("Move {} into range of {name}", game.measure().about(short));
        let is_useful = short > 0.0 && short < unit.distance(foe)? - game.reach();
        (is_useful && can_move(game, unit, Heading::Toward(foe.id(), Some(short))))
            .then(|| Offer::with_text(label, MOVE, format!("toward {} {short}", foe.id())))
    };
    let arms = game.arms(unit).into_iter().filter(|arm| arm.aim == Aim::Foe);
    arms.filter_map(|arm| offer(arm.name, arm.range?)).collect()
}

fn can_move(game: &Game, unit: &Unit, heading: Heading) -> bool {
    game.allows(unit, &Action::new(Verb::Move(heading)))
}
