//! Games and units as rows: what play changes all the time is in place, and the rest is in parts.

use std::borrow::Cow;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::parts::{List, PartStore, Piece};
use super::sheets::{self, SheetWriter};
use super::{LossesByName, effects, game, losses, losses_by_name, rulebooks};
use crate::ids::{Name, PartId};
use crate::model::is_default;
use crate::model::marks::Marks;
use crate::model::props::{ByName, Props};
use crate::model::sheet::{EffectParts, SheetParts};
use crate::model::tally::{Lasting, Tally, ThisFight};
use crate::model::unit::{FightState, Initiative, Opening, RoundState, Side, Unit};
use crate::packs::Library;
use crate::resolve::game::{Fight, Game};
use crate::{MemberId, Position, Refusal, UnitId};

/// A [`Game`] whose parts are stored, and which is ready to be written itself.
#[derive(Serialize)]
pub struct GameRow<'a>(GameData<'a, Props>);

/// A [`GameRow`] that has been read, and waits for its parts and its system.
#[derive(Deserialize)]
pub struct StoredGameRow(GameData<'static, ByName>);

#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "P: Deserialize<'de> + Default"))]
struct GameData<'a, P> {
    system: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    rulebook: Option<PartId>,
    #[serde(default, skip_serializing_if = "List::is_empty")]
    units: List<UnitRow<'a>>,
    #[serde(default, skip_serializing_if = "List::is_empty")]
    bench: List<UnitRow<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fight: Option<Fight<P>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_fight: Option<Fight<P>>,
}

/// A [`Unit`] whose parts are stored. It is small, however much the unit has.
#[derive(Serialize, Deserialize)]
pub struct UnitRow<'a> {
    id: UnitId,
    name: Name,
    template: Name,
    side: Side,
    #[serde(skip_serializing_if = "Option::is_none")]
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
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<Position>,
    sheet: Cow<'a, SheetParts>,
    #[serde(default, skip_serializing_if = "is_default")]
    lost: LossesByName,
    #[serde(skip_serializing_if = "Option::is_none")]
    round: Optional<'a, RoundState>,
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<Initiative>,
    #[serde(default, skip_serializing_if = "is_default")]
    dealt: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    tally: Optional<'a, Tally<ThisFight>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lasting: Optional<'a, Tally<Lasting>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<Piece<OpeningRow>>,
}

/// A value that is left out while it has its default.
type Optional<'a, T> = Option<Piece<Cow<'a, T>>>;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct OpeningRow {
    #[serde(skip_serializing_if = "is_default")]
    lost: LossesByName,
    #[serde(skip_serializing_if = "is_default")]
    position: Option<Position>,
    #[serde(skip_serializing_if = "is_default")]
    reserve: bool,
    #[serde(skip_serializing_if = "is_default")]
    effects: Option<EffectParts>,
}

impl<'a> GameRow<'a> {
    /// Stores the parts of `game`. Those of the game `stored` must be in `parts` already.
    pub fn store(
        game: &'a Game,
        stored: Option<&Game>,
        parts: &mut impl PartStore,
    ) -> Result<Self, Refusal> {
        let mut writer = SheetWriter::default();
        stored.into_iter().for_each(|stored| writer.rulebooks.knows(stored.schema()));
        let rulebook = writer.rulebooks.store(game.schema(), parts)?;
        let mut list = |units: &'a [Unit]| {
            let known = stored.into_iter().flat_map(Game::everyone);
            let rows = UnitRow::store_with(&mut writer, units, known, parts)?;
            List::store(rows, |row| row.id.group(), parts)
        };
        Ok(Self(GameData {
            system: game.schema().id.clone(),
            rulebook,
            units: list(&game.units)?,
            bench: list(&game.bench)?,
            fight: game.fight.clone(),
            last_fight: game.last_fight.clone(),
        }))
    }
}

impl StoredGameRow {
    /// The game, with its systems from `library`.
    pub fn load(self, library: &Library, parts: &impl PartStore) -> Result<Game, Refusal> {
        let GameData { system, rulebook, units, bench, fight, last_fight } = self.0;
        let all = |list: List<UnitRow<'_>>| -> Result<Vec<Unit>, Refusal> {
            list.load(parts)?.into_iter().map(|row| row.load(library, parts)).collect()
        };
        let system = rulebooks::load(&system, rulebook.as_ref(), library, parts)?;
        game(&system, all(units)?, all(bench)?, fight, last_fight)
    }
}

impl<'a> UnitRow<'a> {
    /// Stores the parts of `units`. Those of the units `stored` must be in `parts` already.
    pub fn store<'s>(
        units: &'a [Unit],
        stored: impl Iterator<Item = &'s Unit> + Clone,
        parts: &mut impl PartStore,
    ) -> Result<Vec<Self>, Refusal> {
        Self::store_with(&mut SheetWriter::default(), units, stored, parts)
    }

    fn store_with<'s, 'w>(
        writer: &mut SheetWriter<'w>,
        units: &'a [Unit],
        stored: impl Iterator<Item = &'s Unit> + Clone,
        parts: &mut impl PartStore,
    ) -> Result<Vec<Self>, Refusal>
    where
        'a: 'w,
    {
        let row = |unit: &'a Unit| {
            let was = stored.clone().find(|was| was.id == unit.id).map(|was| &*was.sheet);
            let sheet = writer.store(&unit.sheet, was, parts)?;
            let opening = |opening: &Opening| {
                let row = OpeningRow {
                    lost: losses_by_name(unit, &opening.lost),
                    position: opening.position,
                    reserve: opening.reserve,
                    effects: effects::store(&opening.effects, parts)?,
                };
                Piece::store(row, parts)
            };
            Ok(Self {
                opening: unit.opening.as_deref().map(opening).transpose()?,
                id: unit.id,
                name: unit.name.clone(),
                template: unit.template.clone(),
                side: unit.side,
                owner: unit.owner.clone(),
                hidden: unit.hidden,
                shared: unit.shared,
                renumbered: unit.renumbered,
                reserve: unit.reserve,
                marks: unit.marks,
                position: unit.position,
                sheet: Cow::Borrowed(sheet),
                lost: losses_by_name(unit, &unit.lost),
                round: store_optional(&unit.round, parts)?,
                place: unit.fight.initiative,
                dealt: unit.fight.dealt,
                tally: store_optional(&unit.fight.tally, parts)?,
                lasting: store_optional(&unit.lasting, parts)?,
            })
        };
        units.iter().map(row).collect()
    }

    /// The unit, with its system from `library`.
    pub fn load(self, library: &Library, parts: &impl PartStore) -> Result<Unit, Refusal> {
        let schema =
            &rulebooks::load(&self.sheet.system, self.sheet.rulebook.as_ref(), library, parts)?
                .schema;
        let opening = |piece: Piece<OpeningRow>| -> Result<Arc<Opening>, Refusal> {
            let OpeningRow { lost, position, reserve, effects } = piece.load(parts)?;
            let effects = effects::load(effects.as_ref(), parts)?;
            Ok(Arc::new(Opening { lost: losses(schema, lost)?, position, reserve, effects }))
        };
        let tally = load_optional(self.tally, parts)?;
        Ok(Unit {
            id: self.id,
            name: self.name,
            template: self.template,
            side: self.side,
            owner: self.owner,
            hidden: self.hidden,
            shared: self.shared,
            renumbered: self.renumbered,
            reserve: self.reserve,
            marks: self.marks,
            position: self.position,
            sheet: sheets::load(&self.sheet, schema, parts)?,
            lost: losses(schema, self.lost)?,
            round: load_optional(self.round, parts)?,
            fight: FightState { initiative: self.place, dealt: self.dealt, tally },
            lasting: load_optional(self.lasting, parts)?,
            opening: self.opening.map(opening).transpose()?,
        })
    }
}

impl Game {
    /// A guess at the bytes that it takes up in memory.
    #[doc(hidden)]
    pub fn size_in_memory(&self) -> usize {
        let units = self.everyone().count() * 2 * size_of::<Unit>();
        units + sheets::size(self.everyone().map(|unit| &*unit.sheet))
    }

    fn everyone(&self) -> impl Iterator<Item = &Unit> + Clone {
        self.units.iter().chain(&self.bench)
    }
}

fn store_optional<'a, T: Clone + Default + PartialEq + Serialize>(
    value: &'a T,
    parts: &mut impl PartStore,
) -> Result<Optional<'a, T>, Refusal> {
    (!is_default(value)).then(|| Piece::store(Cow::Borrowed(value), parts)).transpose()
}

fn load_optional<T: Clone + Default + DeserializeOwned>(
    stored: Optional<'_, T>,
    parts: &impl PartStore,
) -> Result<T, Refusal> {
    stored.map_or_else(|| Ok(T::default()), |piece| piece.load(parts).map(Cow::into_owned))
}
