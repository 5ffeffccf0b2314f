//! Games, units and packs as they are stored, where a system is an id and a stat is a name.
//!
//! Reading takes two steps. Serde reads plain data, and a [`Library`] then supplies its system.
//!
//! Here each is one whole value, as packs are stored and as format 1 stored games. [`rows`] splits
//! games and units up, so that a change to one rewrites little.

mod effects;
pub(crate) mod parts;
pub(crate) mod rows;
mod rulebooks;
mod sheets;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use crate::ids::Name;
use crate::model::effect::Effect;
use crate::model::field::Fields;
use crate::model::is_default;
use crate::model::marks::Marks;
use crate::model::own::Own;
use crate::model::props::{ByName, Props};
use crate::model::rulebook::{ConditionRule, Named, Rulebook};
use crate::model::schema::Schema;
use crate::model::sheet::{Sheet, Written};
use crate::model::table::DrawTable;
use crate::model::tally::{Lasting, Tally};
use crate::model::thing::{Belonging, Thing};
use crate::model::unit::{FightState, Losses, Opening, RoundState, Side, Unit};
use crate::packs::{Definition, Library, Origin, Pack, Scenario, Template};
use crate::refusal::refuse;
use crate::resolve::game::{Fight, Game};
use crate::resolve::system::System;
use crate::{MemberId, Position, Refusal, UnitId};

/// A [`Game`] that has been read from storage, and waits for its system.
#[derive(Clone, Default, Deserialize)]
pub struct StoredGame(GameData<'static, UnitData<'static, ByName>, ByName>);

/// A [`Unit`] that has been read from storage, and waits for its system.
#[derive(Clone, Deserialize)]
pub struct StoredUnit(UnitData<'static, ByName>);

/// A [`Pack`] that has been read from storage, and waits for its system.
#[derive(Clone, Deserialize)]
pub struct StoredPack(PackData<'static, ByName>);

type LossesByName = BTreeMap<Name, i64>;

/// It borrows what it writes, with `P` as [`Props`], and owns what it reads, with `P` as [`ByName`].
#[derive(Clone, Serialize, Deserialize)]
#[serde(default, bound(deserialize = "U: Deserialize<'de>, P: Deserialize<'de> + Default"))]
struct GameData<'a, U: Clone, P: Clone> {
    system: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rulebook: Option<Cow<'a, Rulebook>>,
    units: Cow<'a, [U]>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    bench: Cow<'a, [U]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fight: Option<Fight<P>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_fight: Option<Fight<P>>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound(deserialize = "P: Deserialize<'de> + Default"))]
struct UnitData<'a, P: Clone> {
    id: UnitId,
    name: Name,
    system: Name,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rulebook: Option<Cow<'a, Rulebook>>,
    template: Name,
    side: Side,
    #[serde(default, skip_serializing_if = "is_default")]
    owner: Option<MemberId>,
    #[serde(default, skip_serializing_if = "is_default")]
    hidden: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    shared: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    renumbered: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    reserve: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    marks: Marks,
    #[serde(default, skip_serializing_if = "is_default")]
    position: Option<Position>,
    stats: Cow<'a, P>,
    #[serde(default, skip_serializing_if = "is_default")]
    own: Cow<'a, Own>,
    #[serde(default, skip_serializing_if = "is_default")]
    lost: LossesByName,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    held: Cow<'a, [Belonging<P>]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    rewards: Cow<'a, [Belonging<P>]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    effects: Cow<'a, [Effect]>,
    #[serde(default, skip_serializing_if = "is_default")]
    round: Cow<'a, RoundState>,
    #[serde(default, skip_serializing_if = "is_default")]
    fight: Cow<'a, FightState>,
    #[serde(default, skip_serializing_if = "is_default")]
    lasting: Cow<'a, Tally<Lasting>>,
    #[serde(default, skip_serializing_if = "is_default")]
    opening: Option<Opening<LossesByName>>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound(deserialize = "P: Deserialize<'de> + Default"))]
struct PackData<'a, P: Clone> {
    #[serde(default)]
    name: Name,
    #[serde(default)]
    system: Option<Name>,
    /// Only in the pack that defines its system.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rulebook: Option<Cow<'a, Rulebook>>,
    /// Only in one that adds to a system file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    conditions: Option<Cow<'a, [Named<ConditionRule>]>>,
    #[serde(default)]
    default_template: Option<Name>,
    #[serde(default)]
    rules: Cow<'a, [String]>,
    #[serde(default)]
    house_rules: Cow<'a, P>,
    #[serde(default)]
    definitions: Cow<'a, [Definition<P>]>,
    #[serde(default)]
    templates: Cow<'a, [Template]>,
    #[serde(default)]
    scenarios: Cow<'a, [Scenario]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    tables: Cow<'a, [Arc<DrawTable>]>,
}

impl<U: Clone, P: Clone> Default for GameData<'_, U, P> {
    fn default() -> Self {
        let (units, bench) = (Cow::default(), Cow::default());
        Self { system: None, rulebook: None, units, bench, fight: None, last_fight: None }
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let data = GameData {
            system: Some(self.schema().id.clone()),
            rulebook: self.schema().rulebook().map(Cow::Borrowed),
            units: Cow::Borrowed(&self.units),
            bench: Cow::Borrowed(&self.bench),
            fight: self.fight.clone(),
            last_fight: self.last_fight.clone(),
        };
        data.serialize(serializer)
    }
}

impl Serialize for Unit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let opening = |opening: &Opening| Opening {
            lost: losses_by_name(self, &opening.lost),
            position: opening.position,
            reserve: opening.reserve,
            effects: opening.effects.clone(),
        };
        let data = UnitData {
            id: self.id,
            name: self.name.clone(),
            system: self.schema().id.clone(),
            rulebook: self.schema().rulebook().map(Cow::Borrowed),
            template: self.template.clone(),
            side: self.side,
            owner: self.owner.clone(),
            hidden: self.hidden,
            shared: self.shared,
            renumbered: self.renumbered,
            reserve: self.reserve,
            position: self.position,
            marks: self.marks,
            stats: Cow::Borrowed(&self.sheet.stats),
            own: Cow::Borrowed(&self.sheet.own),
            lost: losses_by_name(self, &self.lost),
            held: Cow::Borrowed(&self.sheet.held),
            rewards: Cow::Borrowed(&self.sheet.rewards),
            effects: Cow::Borrowed(&self.sheet.effects),
            round: Cow::Borrowed(&self.round),
            fight: Cow::Borrowed(&self.fight),
            lasting: Cow::Borrowed(&self.lasting),
            opening: self.opening.as_deref().map(opening),
        };
        data.serialize(serializer)
    }
}

impl Serialize for Pack {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let data = PackData {
            name: self.name.clone(),
            system: Some(self.system.schema.id.clone()),
            rulebook: self
                .system
                .schema
                .rulebook()
                .filter(|_| self.origin == Origin::Defines)
                .map(Cow::Borrowed),
            conditions: match &self.origin {
                Origin::Extends(conditions) => Some(Cow::Borrowed(conditions)),
                _ => None,
            },
            default_template: self.default_template.clone(),
            rules: Cow::Borrowed(&self.rules),
            house_rules: Cow::Borrowed(&self.house_rules),
            definitions: Cow::Borrowed(self.definitions()),
            templates: Cow::Borrowed(self.templates()),
            scenarios: Cow::Borrowed(&self.scenarios),
            tables: Cow::Borrowed(&self.tables),
        };
        data.serialize(serializer)
    }
}

impl StoredGame {
    /// The game, with its systems from `library`.
    pub fn load(self, library: &Library) -> Result<Game, Refusal> {
        let GameData { system, rulebook, units, bench, fight, last_fight } = self.0;
        let system = &find(library, system.as_deref(), rulebook)?;
        let all = |units: Cow<'_, [UnitData<'static, ByName>]>| -> Result<Vec<Unit>, Refusal> {
            units.into_owned().into_iter().map(|unit| StoredUnit(unit).load(library)).collect()
        };
        game(system, all(units)?, all(bench)?, fight, last_fight)
    }
}

impl StoredUnit {
    /// The unit, with its system from `library`.
    pub fn load(self, library: &Library) -> Result<Unit, Refusal> {
        let data = self.0;
        let schema = &find(library, Some(&data.system), data.rulebook)?.schema;
        let written = Written {
            stats: props(&schema.stats, data.stats.into_owned())?,
            held: belongings(schema, data.held.into_owned())?,
            rewards: belongings(schema, data.rewards.into_owned())?,
            effects: data.effects.into_owned(),
            own: data.own.into_owned(),
        };
        let opening = |Opening { lost, position, reserve, effects }: Opening<LossesByName>| {
            losses(schema, lost).map(|lost| Arc::new(Opening { lost, position, reserve, effects }))
        };
        Ok(Unit {
            id: data.id,
            name: data.name,
            template: data.template,
            side: data.side,
            owner: data.owner,
            hidden: data.hidden,
            shared: data.shared,
            renumbered: data.renumbered,
            reserve: data.reserve,
            marks: data.marks,
            position: data.position,
            sheet: Arc::new(Sheet::new(Arc::clone(schema), written)),
            lost: losses(schema, data.lost)?,
            round: data.round.into_owned(),
            fight: data.fight.into_owned(),
            lasting: data.lasting.into_owned(),
            opening: data.opening.map(opening).transpose()?,
        })
    }
}

impl StoredPack {
    /// The pack, with its system from `library`.
    pub fn load(self, library: &Library) -> Result<Pack, Refusal> {
        let data = self.0;
        let (id, defines) = (data.system.as_deref(), data.rulebook.is_some());
        let (system, origin) = match (data.conditions, library.exactly(id.unwrap_or_default())) {
            (Some(conditions), Some(system)) => {
                (system.clone(), Origin::Extends(conditions.into_owned()))
            }
            (Some(_), None) => {
                (rulebooks::compile(Rulebook::blank(id.unwrap_or_default()))?, Origin::Dormant)
            }
            (None, _) => (
                find(library, id, data.rulebook)?,
                if defines { Origin::Defines } else { Origin::BuiltIn },
            ),
        };
        let mut pack = Pack::new(data.name, system.clone());
        pack.origin = origin;
        pack.default_template = data.default_template;
        pack.rules = data.rules.into_owned();
        pack.house_rules =
            props_of(&system.schema, &system.schema.options, data.house_rules.into_owned())?;
        pack.scenarios = data.scenarios.into_owned();
        pack.tables = data.tables.into_owned();
        for Definition { thing: stored, about } in data.definitions.into_owned() {
            let thing = Arc::new(thing(&system.schema, Arc::unwrap_or_clone(stored))?);
            pack.define(Definition { thing, about });
        }
        data.templates.into_owned().into_iter().for_each(|template| pack.add_template(template));
        Ok(pack)
    }
}

#[doc(hidden)]
impl Library {
    /// This library with stored packs on top. Each system file is put together only once.
    pub fn with_stored(mut self, mut packs: Vec<StoredPack>) -> Result<Self, Refusal> {
        // A system's file may have come back since the packs that add to it were imported.
        packs.sort_by_key(|pack| pack.0.rulebook.is_none());
        let mut changed: BTreeSet<Name> = BTreeSet::new();
        for pack in packs {
            let pack = pack.load(&self)?;
            if matches!(pack.origin, Origin::Defines | Origin::Extends(_)) {
                changed.insert(pack.system.id().into());
                self.add_file(pack);
            } else {
                self = self.with(pack);
            }
        }
        changed.iter().for_each(|id| self.join(id));
        Ok(self)
    }
}

/// The system of a rulebook, or else the one with this id, or with none a new table's.
fn find(
    library: &Library,
    id: Option<&str>,
    book: Option<Cow<'_, Rulebook>>,
) -> Result<System, Refusal> {
    let by_id = || library.system(id.unwrap_or(crate::systems::first().id())).cloned();
    book.map_or_else(by_id, |book| rulebooks::compile(book.into_owned()))
}

/// A pack may have been written for another version of a system file, and keeps what still fits.
fn props_of(schema: &Schema, fields: &Fields, stored: ByName) -> Result<Props, Refusal> {
    if schema.rulebook().is_some() {
        Ok(Props::fitting(fields, &stored))
    } else {
        props(fields, stored)
    }
}

fn game(
    system: &System,
    units: Vec<Unit>,
    bench: Vec<Unit>,
    fight: Option<Fight<ByName>>,
    last_fight: Option<Fight<ByName>>,
) -> Result<Game, Refusal> {
    let with_options =
        |Fight { round, options, start, closing }: Fight<ByName>| -> Result<Fight, Refusal> {
            let options = props(&system.schema.options, Arc::unwrap_or_clone(options))?;
            Ok(Fight { round, start, closing, ..Fight::new(options) })
        };
    let game = Game {
        system: system.clone(),
        units,
        bench,
        fight: fight.map(with_options).transpose()?,
        last_fight: last_fight.map(with_options).transpose()?,
    };
    // The rules read a unit by the slots of its table's system.
    match game.units.iter().find(|unit| unit.schema() != game.schema()) {
        Some(stray) => refuse!("{} is stored at a table of another system.", stray.name),
        None => Ok(game),
    }
}

fn props(fields: &Fields, stored: ByName) -> Result<Props, Refusal> {
    let mut props = Props::new(fields);
    for (name, value) in stored {
        props.put(fields.slot(&name).map_or_else(|| fields.find("field", &name), Ok)?, Some(value));
    }
    Ok(props)
}

fn losses_by_name(unit: &Unit, lost: &Losses) -> LossesByName {
    lost.iter().map(|(pool, lost)| (unit.stat_name(pool).clone(), lost)).collect()
}

fn losses(schema: &Schema, stored: LossesByName) -> Result<Losses, Refusal> {
    let mut losses = Losses::default();
    for (pool, lost) in stored {
        losses.set(schema.stats.slot(&pool).map_or_else(|| schema.find_stat(&pool), Ok)?, lost);
    }
    Ok(losses)
}

fn thing(schema: &Schema, stored: Thing<ByName>) -> Result<Thing, Refusal> {
    let Thing { id, name, category, props: values, boosts, abilities } = stored;
    let Some(fields) = schema.fields(category) else {
        refuse!("{} has no {}, and {name} is stored as one.", schema.title, category.section());
    };
    Ok(Thing { props: props_of(schema, fields, values)?, id, name, category, boosts, abilities })
}

fn belongings(schema: &Schema, stored: Vec<Belonging<ByName>>) -> Result<Vec<Belonging>, Refusal> {
    let belonging = |Belonging { thing: stored, spent, parts }: Belonging<ByName>| {
        let thing = Arc::new(thing(schema, Arc::unwrap_or_clone(stored))?);
        Ok(Belonging { thing, spent, parts: belongings(schema, parts)? })
    };
    stored.into_iter().map(belonging).collect()
}
