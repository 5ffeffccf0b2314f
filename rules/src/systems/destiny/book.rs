//! Reminders: the abilities from the book that Volley has no rule for, and the table plays by hand.

use super::abilities::{self, Ability, Moment, REMINDER};
use crate::UnitId;
use crate::ids::Name;
use crate::model::event::Event;
use crate::model::field::Category;
use crate::model::number::Sources;
use crate::model::phrase::{Blank, Phrase, phrase};
use crate::model::schema::Schema;
use crate::model::thing::Thing;
use crate::model::unit::{Side, Unit};
use crate::model::value::Value;
use crate::resolve::Resolver;

/// The most lines of reminders in a round: of open units, and again of hidden ones.
const MOST_LINES: usize = 8;

/// An ability that is only its name.
pub(super) fn unknown_ability(schema: &Schema, id: Name, name: Name) -> Thing {
    let mut ability = schema.new_thing(id, name.clone(), Category::Ability);
    ability.props.put(REMINDER, Some(Value::Text(name)));
    ability
}

/// Says which of a unit's new abilities the table must play by hand.
pub(super) fn remark_on(unit: &Unit, before: Option<&Unit>) -> Option<Phrase> {
    let known: Vec<Ability> = before.into_iter().flat_map(by_hand).collect();
    let new = by_hand(unit).filter(|it| known.iter().all(|old| old.id() != it.id()));
    let names: Vec<Name> = new.map(|it| it.name().clone()).collect();
    match names.len() {
        0 => None,
        1 => Some(phrase!(
            "Volley does not play {}, so it is a reminder, shown once a round.",
            Blank::Words(names)
        )),
        _ => Some(phrase!(
            "Volley does not play {}, so they are reminders, shown once a round.",
            Blank::Words(names)
        )),
    }
}

/// A line for each unit with reminders, or for several open ones that have the same.
pub(super) fn reminders(play: &Resolver<'_>) -> Vec<Event> {
    let mut groups: Vec<(Vec<UnitId>, Vec<Name>, bool)> = Vec::new();
    for unit in play.game.units.iter().filter(|unit| unit.is_active()) {
        let (words, is_secret) =
            (by_hand(unit).map(words).collect::<Vec<Name>>(), unit.is_secret());
        let alike =
            groups.iter().position(|(_, its, secret)| !is_secret && !secret && *its == words);
        match alike {
            _ if words.is_empty() => {}
            Some(index) => groups[index].0.push(unit.id),
            None if groups.iter().filter(|it| it.2 == is_secret).count() < MOST_LINES => {
                groups.push((vec![unit.id], words, is_secret));
            }
            None => {}
        }
    }
    let line = |(units, words, _): (Vec<UnitId>, Vec<Name>, bool)| Event::Remark {
        sources: units.first().copied().map(Sources::of).unwrap_or_default(),
        phrase: phrase!("Reminder for {}: {}", Blank::Units(units), Blank::Words(words)),
        is_small: false,
    };
    groups.into_iter().map(line).collect()
}

/// Its reminders. A foe declares nothing, so whatever it would have to declare is one too.
fn by_hand(unit: &Unit) -> impl Iterator<Item = Ability> {
    abilities::each(unit).filter(|it| {
        let is_played = it.moment == Moment::Always || it.is_for_a_foes_win();
        it.has(REMINDER) || unit.side == Side::Enemies && !is_played
    })
}

fn words(ability: Ability) -> Name {
    match ability.thing.props.text(REMINDER).filter(|text| *text != ability.name()) {
        Some(text) => smol_str::format_smolstr!("{} ({text})", ability.name()),
        None => ability.name().clone(),
    }
}
