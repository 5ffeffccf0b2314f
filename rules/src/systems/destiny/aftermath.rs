//! After a fight: the heroes recover, the book's entry is noted, and rewards are looted.

use super::{DEFEAT, ENTRY, HEALTH, RESTORE};
use crate::refusal::refuse;
use crate::{Game, Line, Play, Refusal, Side, Tone, Unit, UnitId, edit};

pub(super) fn conclude(play: &mut Play<'_>, winner: Option<Side>) -> Result<(), Refusal> {
    let options = play.game.fight.as_ref().map(|fight| fight.options.clone()).unwrap_or_default();
    if winner == Some(Side::Enemies) {
        let retry = Line::new().code("/fight retry").text(" sets it up again.");
        play.say(match (options.given(&DEFEAT), options.given(&ENTRY)) {
            (Some(next), _) => Line::from("Turn to entry ").strong(next).text("."),
            (None, Some(entry)) => {
                Line::from("This fight is entry ").strong(entry).text(". ").then(retry)
            }
            (None, None) => retry,
        });
    }
    promise_rewards(play, winner == Some(Side::Players))?;
    if !options.flag(&RESTORE) {
        play.say("The book says that no one recovers after this fight.");
        return Ok(());
    }
    for id in play.ids(|unit| unit.side == Side::Players) {
        let effects = play.game.unit(id)?.effects.clone();
        for effect in effects.iter().filter(|it| it.damage.is_some() || !it.boosts.is_empty()) {
            play.replace_effect(id, &effect.name, None)?;
        }
        play.refill(id, &HEALTH)?;
    }
    Ok(())
}

/// The beaten foes from which `hero` may still take a reward.
pub(super) fn debtors<'a>(game: &'a Game, hero: &Unit) -> Vec<&'a Unit> {
    let owed = owed_to(hero.id);
    game.units.iter().filter(move |foe| foe.is_out() && foe.lasting.get(&owed) > 0).collect()
}

/// `/loot`. A rune goes straight onto the gear that `on` names.
pub(super) fn loot(
    play: &mut Play<'_>,
    id: UnitId,
    reward: &str,
    on: Option<&str>,
) -> Result<(), Refusal> {
    let hero = play.game.unit(id)?;
    let debtors = debtors(play.game, hero);
    if debtors.is_empty() {
        refuse!(
            "{} has nothing to loot: a hero takes one reward, the first time they beat a monster that has any.",
            hero.name
        );
    }
    let mut offers = debtors.iter().flat_map(|foe| foe.rewards.iter().map(|it| (foe.id, it)));
    let Some((foe, held)) = offers.find(|(_, held)| held.thing.id == reward) else {
        return Err(play.game.reward_names(hero).unknown(reward));
    };
    let (held, verb) = (held.clone(), format!("loots {}", held.thing.name));
    play.game.unit_mut(foe)?.lasting.set(&owed_to(id), 0);
    play.tone(Tone::Success);
    play.change_belongings(id, &verb, |hero| edit::receive(hero, held, on))
}

/// Notes which heroes, fallen or not, have just beaten each monster for the first time.
fn promise_rewards(play: &mut Play<'_>, won: bool) -> Result<(), Refusal> {
    let heroes = play.ids(|unit| unit.side == Side::Players && !unit.reserve);
    for foe in play.ids(|unit| unit.side == Side::Enemies && !unit.rewards.is_empty()) {
        let beaten = format!("beat {}", play.game.unit(foe)?.template);
        let mut names: Vec<String> = Vec::new();
        for &id in &heroes {
            let hero = play.game.unit_mut(id)?;
            let is_first = won && hero.lasting.get(&beaten) == 0;
            if is_first {
                hero.lasting.set(&beaten, 1);
                names.push(hero.name.clone());
            }
            play.game.unit_mut(foe)?.lasting.set(&owed_to(id), is_first.into());
        }
        if !names.is_empty() {
            let foe = play.game.unit(foe)?;
            let rewards = foe.rewards.iter().map(|held| Line::new().code(&held.thing.id));
            let each = if names.len() > 1 { "each " } else { "" };
            let line = Line::from(format!("{} may {each}", names.join(" and "))).code("/loot");
            let line = line.text(format!(" one reward from {}: ", foe.name));
            play.say(line.then(Line::join(rewards, ", ")));
        }
    }
    Ok(())
}

/// In a foe's lasting tally: whether this hero may take one of its rewards.
fn owed_to(hero: UnitId) -> String {
    format!("owes {hero}")
}
