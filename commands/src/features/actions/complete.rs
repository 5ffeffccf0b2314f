//! Finishing a unit's action, whether it is to be taken now or is part of another command's text.

use volley_dice::Expr;
use volley_rules::internal::{Budget, Total};
use volley_rules::{Action, Aim, Dice, Refusal, Role, Unit, UnitId};

use crate::completion::{MAX_COMPLETIONS, finish_with, ids, one_of, owned, unit_words};
use crate::context::Context;
use crate::features::{actor, setup};
use crate::grammar::action::Phrase;
use crate::grammar::spelling;
use crate::names::{ATTACK, CHECK, CommandName, DO, DONE, LOOT, MOVE, REST, USE};
use crate::outcome::Completion;
use crate::text::first_word;

/// The most lines that are checked against the rules at once.
const CHECKED: usize = 150;

/// The most lines of one kind of action, in a list of every kind.
const OF_EACH_KIND: usize = 12;

/// Finishes the text of an action that is to be taken now.
pub(crate) fn now(cx: &Context<'_>, command: CommandName, text: &str) -> Vec<Completion> {
    if command == ATTACK && setup::would_add_foe(cx) {
        return first_attack(cx, text);
    }
    if command == ATTACK && setup::is_newcomer(cx) {
        let Ok(library) = cx.library() else { return Vec::new() };
        return finish_with(text, |head| match head {
            "" => [library.default_arms(cx.game().rules().id()), unit_words(cx)].concat(),
            _ => unit_words(cx),
        });
    }
    let unit = acting_unit(cx, text);
    let lines = finish_with(text, |head| words(cx, command, unit, head, text.is_empty()));
    // A check is much cheaper than the rehearsal that is to come.
    sift(lines, |line| actor::check_line(cx, command, line).is_ok())
}

/// Finishes a whole line for `unit`, from its command's name on, with those that `could_be` played.
pub(crate) fn whole_line(
    cx: &Context<'_>,
    unit: Option<&Unit>,
    text: &str,
    could_be: impl Fn(&str) -> bool,
) -> Vec<Completion> {
    let of_kind = |command: CommandName| {
        let mut texts = words(cx, command, unit, "", text.is_empty());
        texts.retain(|text| !text.starts_with("as ") && !CommandName::starts_action(text));
        // A bare attack would be at whoever is left by then.
        let bare = (command != ATTACK).then(String::new);
        let line = move |text: String| format!("{} {text}", command.as_str()).trim().to_owned();
        let most = if text.is_empty() { OF_EACH_KIND } else { usize::MAX };
        bare.into_iter().chain(texts).map(line).take(most)
    };
    let lines = finish_with(text, |head| match CommandName::split(head) {
        _ if head.is_empty() => {
            let kinds = CommandName::actions().filter(|it| ![CHECK, LOOT, REST].contains(it));
            kinds.flat_map(of_kind).collect()
        }
        Some((command, rest)) if command.is_action() => {
            let rest = if rest.is_empty() { "" } else { head.trim_start() };
            words(cx, command, unit, rest, first_word(text).1.is_empty())
        }
        _ => Vec::new(),
    });
    sift(lines, could_be)
}

/// Whether the rules would allow an attack on a fresh turn, which is how they weigh its odds.
pub(crate) fn could_attack(cx: &Context<'_>, unit: UnitId, attack: &Action) -> bool {
    let (mut dice, nothing) = (NoDice::default(), Budget::for_odds().share(usize::MAX));
    cx.game().attack_odds_within(unit, attack, cx.settings(), &mut dice, nothing).is_ok()
        || dice.was_asked
}

/// The unit that `text` would act for, if the member may know what it carries.
pub(crate) fn acting_unit<'c>(cx: &'c Context<'_>, text: &str) -> Option<&'c Unit> {
    let named =
        Phrase::new(ATTACK, text, cx.game(), &cx.viewer()).ok().and_then(|phrase| phrase.actor);
    actor::choose(cx, named, "", &cx.viewer()).ok().filter(|unit| unit.is_known_to(&cx.viewer()))
}

fn sift(lines: Vec<Completion>, passes: impl Fn(&str) -> bool) -> Vec<Completion> {
    let mut seen = std::collections::HashSet::new();
    let lines = lines.into_iter().filter(|line| seen.insert(line.text.clone())).take(CHECKED);
    lines.filter(|line| passes(&line.text)).take(MAX_COMPLETIONS).collect()
}

/// What may follow `head` in an action's text, whether or not it is legal.
fn words(
    cx: &Context<'_>,
    command: CommandName,
    unit: Option<&Unit>,
    head: &str,
    is_untyped: bool,
) -> Vec<String> {
    let (game, clauses) = (cx.game(), || clause_words(cx, command, unit, head));
    let deeds = unit.filter(|_| [ATTACK, USE, CHECK, DO].contains(&command));
    if let Some(deeds) = deeds.and_then(|unit| Some((unit, game.deeds(unit)?))) {
        let clauses =
            if head.is_empty() { Vec::new() } else { clause_words(cx, command, None, head) };
        return [super::deeds::words(cx, command, deeds, head), clauses].concat();
    }
    match (command, unit, head) {
        (DO, ..) => Vec::new(),
        (ATTACK, Some(unit), _) => attack_words(cx, unit, head, is_untyped),
        (USE, Some(unit), "") => ids(&game.usable_names(unit)),
        (USE, ..) => [clauses(), unit_words(cx)].concat(),
        (CHECK, _, "") => {
            let stats = ids(&game.rules().setting_names());
            stats.into_iter().flat_map(|stat| [format!("{stat} 10"), stat]).collect()
        }
        (CHECK, ..) => [owned(&["10", "+1", "-1"]), clauses()].concat(),
        (LOOT, Some(unit), "") => {
            let gear = ids(&game.gear_names(unit));
            let with_gear = |reward: String| {
                let fitted: Vec<String> =
                    gear.iter().map(|it| format!("{reward} on {it}")).collect();
                [reward].into_iter().chain(fitted)
            };
            ids(&game.reward_names(unit)).into_iter().flat_map(with_gear).collect()
        }
        (MOVE, _, "") => {
            let ways = |name: &String| [format!("toward {name}"), format!("away {name}")];
            unit_words(cx)
                .iter()
                .flat_map(ways)
                .take(CHECKED - 1)
                .chain(["0,0".to_owned()])
                .collect()
        }
        _ => clauses(),
    }
}

fn attack_words(cx: &Context<'_>, unit: &Unit, head: &str, is_untyped: bool) -> Vec<String> {
    let (arms, foes) = (cx.game().arms(unit), cx.game().foes(unit));
    let foes: Vec<String> = foes.into_iter().map(spelling::name).collect();
    let typed = head.to_lowercase();
    let arms: Vec<_> =
        arms.iter().filter(|arm| !typed.split([' ', ',']).any(|word| word == arm.id)).collect();
    // Each weapon has its turn before any has a second target.
    let aimed = foes.iter().take(MAX_COMPLETIONS).flat_map(|foe| {
        let at_foes = arms.iter().filter(|arm| arm.aim == Aim::Foe);
        at_foes.map(move |arm| format!("{} {foe}", arm.id))
    });
    let others = arms.iter().filter(|arm| arm.aim != Aim::Foe).map(|arm| arm.id.clone());
    let attacks: Vec<String> = aimed.chain(others).collect();
    let clauses = || clause_words(cx, ATTACK, Some(unit), head);
    if head.is_empty() {
        if is_untyped && !attacks.is_empty() { attacks } else { [attacks, foes].concat() }
    } else if foes.iter().any(|foe| typed.contains(&foe.to_lowercase())) || typed.contains("using ")
    {
        clauses()
    } else {
        [foes, attacks, clauses()].concat()
    }
}

/// Attacks that would set a fight up.
fn first_attack(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let Ok(library) = cx.library() else { return Vec::new() };
    let mut systems: Vec<String> = library.systems().iter().map(|it| it.id().to_owned()).collect();
    systems.retain(|system| !cx.game().has_fight() || system == cx.game().rules().id());
    systems.sort_by_key(|system| system != cx.table.system());
    let examples = systems.iter().map(|system| library.first_attack(system));
    let mut words: Vec<String> = examples.collect();
    for system in systems.iter().filter(|_| !text.is_empty()) {
        let mut foes = ids(&library.templates(Some(system)));
        let default = library.default_template(system).ok();
        foes.retain(|foe| default != Some(foe));
        let arms = [library.default_arms(system), ids(&library.weapon_names(system))].concat();
        words.extend(arms.iter().take(MAX_COMPLETIONS).flat_map(|arm| {
            foes.iter().take(MAX_COMPLETIONS).map(move |foe| format!("{arm} {foe}"))
        }));
        words.extend(foes.into_iter().filter(|_| arms.is_empty()));
    }
    one_of(text, || words.clone())
}

fn clause_words(
    cx: &Context<'_>,
    command: CommandName,
    unit: Option<&Unit>,
    head: &str,
) -> Vec<String> {
    let things = unit.map(|unit| ids(&cx.game().usable_names(unit))).unwrap_or_default();
    if head.contains("using ") && (head.ends_with("using ") || head.trim_end().ends_with(',')) {
        return things;
    }
    let has = |word: &str| head.split(' ').any(|typed| typed.eq_ignore_ascii_case(word));
    let mut words: Vec<String> = things.iter().map(|thing| format!("using {thing}")).collect();
    let keywords: &[&str] = match command {
        ATTACK => &["done", "behind", "lead"],
        DONE | REST | LOOT => &[],
        _ => &["done"],
    };
    words.extend(owned(keywords).into_iter().filter(|word| !has(word)));
    if (cx.is_gm() || cx.own_units().len() > 1) && !has("as") {
        words.extend(unit_words(cx).iter().map(|name| format!("as {name}")));
    }
    words
}

/// Dice that stop an attack at its first roll, by when the rules have allowed it.
#[derive(Default)]
struct NoDice {
    was_asked: bool,
}

impl Dice for NoDice {
    fn die(&mut self, _: Role, _: u32) -> Result<u32, Refusal> {
        self.was_asked = true;
        Err(Refusal::new("There are no dice."))
    }

    fn expression(&mut self, role: Role, expression: &Expr) -> Result<Total, Refusal> {
        Total::roll(self, role, expression)
    }
}
