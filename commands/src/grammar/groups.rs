//! `all goblins`, `all enemies` and `everyone`.

use volley_rules::internal::{numbered, plural, singulars};
use volley_rules::{Fit, Game, Names, Refusal, Side, Unit, UnitId, Viewer, fold};

use super::{Word, Words};
use crate::error::refuse;
use crate::table::sight;
use crate::text::excerpt;

const LEADS: [&str; 4] = ["all", "every", "each", "both"];
const EVERYONE: [&str; 2] = ["everyone", "everybody"];
const SIDES: [(Side, &[&str]); 2] = [
    (Side::Enemies, &["enemies", "enemy", "monsters"]),
    (Side::Players, &["players", "player", "heroes", "hero"]),
];
/// The most words in the name of a kind.
const LONGEST_KIND: usize = 8;

/// Whether a group has those who are out. It never has a reserve.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fallen {
    Included,
    LeftOut,
}

pub(crate) struct Group<'g> {
    pub(crate) units: Vec<&'g Unit>,
    /// Whether its words give a hidden unit's template away.
    pub(crate) is_telling: bool,
}

/// Whether `words` start as a group does.
pub(crate) fn leads(words: &Words<'_>) -> bool {
    words.first().is_some_and(is_lead)
}

/// Whether a group may start with `word`.
pub(crate) fn is_lead(word: &Word<'_>) -> bool {
    word.is_any(&LEADS) || word.is_any(&EVERYONE)
}

/// Whether `words` start with a group. A unit's name wins over its first word.
pub(crate) fn starts(words: &Words<'_>, names: &Names<UnitId>) -> bool {
    leads(words) && !is_named(words, names)
}

/// Whether `words` start with a whole word of a unit's name.
pub(crate) fn is_named(words: &Words<'_>, names: &Names<UnitId>) -> bool {
    words.longest(names, 0, words.len()).is_some_and(|(_, fit)| fit >= Fit::Word)
}

/// The standing units of the group that `words` start with, as targets of `actor`. What players
/// cannot know does not pick them.
pub(crate) fn targets(
    game: &Game,
    actor: &Unit,
    words: &mut Words<'_>,
) -> Result<Vec<UnitId>, Refusal> {
    let group = take(game, (&Viewer::Public, actor.side()), words, 0, Fallen::LeftOut)?;
    let mut units: Vec<UnitId> = group.units.into_iter().map(Unit::id).collect();
    units.sort_unstable();
    Ok(units)
}

/// Takes a group off the front of `words`, leaving at least `spare` of them. `allies` is the side
/// that goes by that word.
pub(crate) fn take<'g>(
    game: &'g Game,
    (viewer, allies): (&Viewer, Side),
    words: &mut Words<'_>,
    spare: usize,
    fallen: Fallen,
) -> Result<Group<'g>, Refusal> {
    let field = sight::units(game, &Viewer::Public);
    let mut group = if words.eat(&EVERYONE) {
        Group { units: field, is_telling: false }
    } else {
        words.take(1);
        words.eat(&["of"]);
        words.eat(&["the"]);
        of_kind(&field, words, spare, (viewer, allies))?
    };
    if group.units.is_empty() {
        refuse!("None of those is on the field.");
    }
    group.units.retain(|unit| fallen == Fallen::Included || !unit.is_out());
    if group.units.is_empty() {
        refuse!("None of those is standing. One that has fallen must be named.");
    }
    Ok(group)
}

/// A whole name or template counts first, then a side, and then one word of a name.
fn of_kind<'g>(
    field: &[&'g Unit],
    words: &mut Words<'_>,
    spare: usize,
    (viewer, allies): (&Viewer, Side),
) -> Result<Group<'g>, Refusal> {
    let those = |test: &dyn Fn(&Unit) -> bool| -> Vec<&'g Unit> {
        field.iter().copied().filter(|unit| test(unit)).collect()
    };
    let Some(first) = words.first().filter(|word| !word.is_numeric()).cloned() else {
        refuse!("Say all of what: a kind of unit, “enemies” or “players”. Or say “everyone”.");
    };
    let foes = if allies == Side::Players { Side::Enemies } else { Side::Players };
    let relative: [(Side, &[&str]); 2] = [(allies, &["allies", "ally"]), (foes, &["foes", "foe"])];
    let side = SIDES.iter().chain(&relative).find(|(_, names)| first.is_any(names)).map(|it| it.0);
    let is_side = side.is_some_and(|side| first.is(side.name()));
    let longest = words.len().saturating_sub(spare).clamp(1, LONGEST_KIND);
    for length in (1 + usize::from(is_side)..=longest).rev() {
        let typed = fold(words.text_of(0..length));
        let units = those(&|unit| {
            is_kind(&typed, kind(unit))
                || unit.is_known_to(viewer) && is_kind(&typed, unit.template())
        });
        if !units.is_empty() && !words[length - 1].is(",") {
            words.take(length);
            let tells = |it: &&Unit| !it.is_known_to(&Viewer::Public) && !is_kind(&typed, kind(it));
            return Ok(Group { is_telling: units.iter().any(tells), units });
        }
    }
    let typed = fold(first.text);
    let units = match side {
        Some(side) => those(&|unit| unit.side() == side),
        None => those(&|unit| kind(unit).split(' ').any(|word| is_kind(&typed, word))),
    };
    if units.is_empty() && side.is_none() {
        let mut names = Names::new("kind of unit");
        for kind in kinds(field) {
            names.add(kind.clone(), &kind, &kind);
        }
        return Err(names.unknown(&excerpt(first.text)));
    }
    words.take(1);
    Ok(Group { units, is_telling: false })
}

/// The groups that have several units, as they are typed.
pub(crate) fn words(game: &Game) -> Vec<String> {
    let field = sight::units(game, &Viewer::Public);
    let has_several = |kind_name: &String| {
        let count = |unit: &&&Unit| unit.side().name() == kind_name || spelt(unit) == *kind_name;
        field.iter().filter(count).count() > 1
    };
    kinds(&field).into_iter().filter(has_several).map(|kind| format!("all {kind}")).collect()
}

/// The sides, and the plural of each name.
fn kinds(field: &[&Unit]) -> Vec<String> {
    let mut kinds = vec![Side::Enemies.name().to_owned(), Side::Players.name().to_owned()];
    for kind in field.iter().map(|unit| spelt(unit)) {
        if !kinds.contains(&kind) {
            kinds.push(kind);
        }
    }
    kinds
}

fn spelt(unit: &Unit) -> String {
    plural(&fold(kind(unit)))
}

/// A unit's name without its number.
pub(crate) fn kind(unit: &Unit) -> &str {
    numbered(unit.name()).map_or(unit.name(), |(kind, _)| kind)
}

/// Whether folded words are `kind`, or its plural.
pub(crate) fn is_kind(typed: &str, kind: &str) -> bool {
    let kind = fold(kind);
    !kind.is_empty() && (typed == kind || singulars(typed).any(|one| one == kind))
}
