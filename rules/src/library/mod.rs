//! The packs in force, and making units and things from them.

mod explain;
mod reference;
mod things;

use std::sync::Arc;

pub use self::explain::Topic;
use crate::edit::{self, Moment};
use crate::field::{self, Kind, Props};
use crate::pack::{Definition, Scenario, Template};
use crate::systems::SystemId;
use crate::text::capitalised;
use crate::thing::Category;
use crate::{Names, Pack, PackError, Refusal, Setting, Side, Unit, UnitId, clean_name, fold};

/// Packs in layers: where two define the same id, the later one counts. It is cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Library {
    packs: Vec<Arc<Pack>>,
    /// Whether things must be named by their ids, as in a pack, where there may be thousands to find.
    pub(crate) by_id_only: bool,
}

impl Library {
    /// This library with `pack` on top.
    #[must_use]
    pub fn with(mut self, pack: Pack) -> Self {
        self.packs.push(Arc::new(pack));
        self
    }

    /// This library with the pack that `source` holds on top.
    pub fn with_source(self, source: &str) -> Result<Self, PackError> {
        let pack = Pack::parse(source, &self)?;
        Ok(self.with(pack))
    }

    /// Every rule system, by id.
    pub fn system_names() -> Names<&'static str> {
        let mut names = Names::new("system");
        SystemId::names().iter().for_each(|(system, title, id)| names.add(system.id(), title, id));
        names
    }

    /// All that `/set` takes in a system.
    pub fn setting_names(system: &str) -> Names<String> {
        let mut names = Names::new("stat");
        let mut add = |name: &str| names.add(name.to_owned(), name, name);
        if let Ok(system) = SystemId::find(system) {
            let outline = system.rules().outline();
            outline.stats.iter().for_each(|field| add(field.name));
            outline.pools().for_each(|pool| add(&format!("max_{}", pool.name)));
        }
        edit::COMMON.into_iter().for_each(add);
        names
    }

    /// Whether `word` is the name of something that `/set` takes in a system.
    pub fn is_setting(system: &str, word: &str) -> bool {
        let key = field::key(word);
        edit::COMMON.contains(&key.as_str())
            || [edit::INITIATIVE, "position"].contains(&key.as_str())
            || Self::is_stat(system, word)
    }

    /// Whether `word` is one of a system's own stats, as opposed to a name, a side or the like.
    pub fn is_stat(system: &str, word: &str) -> bool {
        let key = field::key(word);
        let stat = key.strip_prefix("max_").unwrap_or(&key);
        SystemId::find(system).is_ok_and(|system| system.rules().outline().has_stat(stat))
    }

    /// Whether `word` is a stat of a system whose value is a number.
    pub fn takes_number(system: &str, word: &str) -> bool {
        let is_numeric =
            |stat: &field::Field| stat.takes_boosts() || matches!(stat.kind, Kind::Metres);
        let stat = |system: SystemId| system.rules().outline().stat(word).is_ok_and(is_numeric);
        Self::is_stat(system, word) && SystemId::find(system).is_ok_and(stat)
    }

    /// What `/fight start` takes in a system.
    pub fn option_names(system: &str) -> Vec<&'static str> {
        let outline = SystemId::find(system).ok().map(|system| system.rules().outline());
        outline
            .iter()
            .flat_map(|it| it.options.iter().chain(it.house_rules))
            .map(|it| it.name)
            .collect()
    }

    /// The values worth offering for a setting. It is empty where any number would do.
    pub fn setting_values(&self, system: &str, key: &str) -> Vec<String> {
        let Ok(system) = SystemId::find(system) else { return Vec::new() };
        let words = |words: &[&str]| words.iter().map(|word| (*word).to_owned()).collect();
        match (key, system.rules().outline().stat(key).map(|field| &field.kind)) {
            ("side", _) => words(&["players", "enemies"]),
            ("hidden" | "shared" | "reserve", _) | (_, Ok(Kind::Flag { .. })) => {
                words(&["yes", "no"])
            }
            (_, Ok(Kind::Word { choices, .. })) => words(choices),
            (_, Ok(Kind::Things(category))) => {
                self.things(system, Some(*category)).iter().map(|(.., id)| id.to_owned()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The templates of one system or of all: each system's id with the template's.
    pub fn template_names(&self, system: Option<&str>) -> Names<(&'static str, String)> {
        let mut names = Names::new("template");
        for pack in self.packs.iter().filter(|pack| system.is_none_or(|id| pack.system() == id)) {
            for template in &pack.templates {
                names.add((pack.system(), template.id.clone()), &template.id, &template.id);
            }
        }
        names
    }

    /// The systems and the scenarios: each system's id, with the scenario's if it is one.
    pub fn fight_names(&self) -> Names<(&'static str, Option<String>)> {
        let mut names = Names::new("system or scenario");
        Self::system_names().iter().for_each(|(id, title, _)| names.add((*id, None), title, id));
        for pack in self.packs.iter().rev() {
            for scenario in &pack.scenarios {
                names.add((pack.system(), Some(scenario.id.clone())), &scenario.name, &scenario.id);
            }
        }
        names
    }

    /// The weapons of a system, by id.
    pub fn weapon_names(&self, system: &str) -> Names<String> {
        self.ids(system, Some(Category::Weapon))
    }

    /// All that an attack can name in a system, by id: its weapons, and the likes of bare hands.
    pub fn arm_names(&self, system: &str) -> Names<String> {
        let mut names = self.weapon_names(system);
        self.default_arms(system).iter().for_each(|id| names.add(id.clone(), id, id));
        names
    }

    /// The ids of what a system's default unit can name in an attack.
    pub fn default_arms(&self, system: &str) -> Vec<String> {
        let template = self.default_template(system);
        let unit =
            template.and_then(|template| self.recruit(system, template, UnitId::new(0), &[]));
        unit.iter().flat_map(|unit| unit.rules().arms(unit)).map(|arm| arm.id).collect()
    }

    /// A weapon and a foe with which a newcomer can start a fight in a system.
    pub fn first_attack(&self, system: &str) -> String {
        let packs = self.packs.iter().filter(|pack| pack.system() == system);
        let troops = packs.flat_map(|pack| &pack.scenarios).flat_map(|scenario| &scenario.troops);
        let weapon = self.default_arms(system).into_iter().take(1);
        weapon
            .chain(troops.take(1).map(|troop| troop.template.clone()))
            .collect::<Vec<String>>()
            .join(" ")
    }

    /// All that `/give` can hand out in a system, by id.
    pub fn gift_names(&self, system: &str) -> Names<String> {
        self.ids(system, None)
    }

    /// The id of the template that a newcomer to a system gets.
    pub fn default_template(&self, system: &str) -> Result<&str, Refusal> {
        let mut packs = self.of(SystemId::find(system)?);
        let default = packs.find_map(|pack| pack.default_template.as_deref());
        default.ok_or_else(|| Refusal::new("No pack names a default unit for this system."))
    }

    /// A unit from a template, changed by `settings`. It is an enemy unless they say otherwise.
    pub fn recruit(
        &self,
        system: &str,
        template: &str,
        id: UnitId,
        settings: &[Setting],
    ) -> Result<Unit, Refusal> {
        let template = self.template(SystemId::find(system)?, template)?;
        let mut unit = self.blank(system, &capitalised(&template.id), id, &template.settings)?;
        unit.template.clone_from(&template.id);
        edit::apply(&mut unit, settings, self, Moment::Arrival)?;
        Ok(unit)
    }

    /// A unit with its system's default stats, changed by `settings`.
    pub fn blank(
        &self,
        system: &str,
        name: &str,
        id: UnitId,
        settings: &[Setting],
    ) -> Result<Unit, Refusal> {
        let mut unit = Unit {
            id,
            name: clean_name(name)?,
            system: SystemId::find(system)?,
            template: fold(name),
            side: Side::Enemies,
            owner: None,
            hidden: false,
            shared: false,
            reserve: false,
            position: None,
            stats: Props::default(),
            lost: Default::default(),
            held: Vec::new(),
            rewards: Vec::new(),
            effects: Vec::new(),
            round: Default::default(),
            fight: Default::default(),
            lasting: Default::default(),
            opening: None,
        };
        edit::apply(&mut unit, settings, self, Moment::Arrival)?;
        Ok(unit)
    }

    pub(crate) fn template(&self, system: SystemId, id: &str) -> Result<&Template, Refusal> {
        let found = self.of(system).flat_map(|pack| &pack.templates).find(|it| it.id == id);
        found.ok_or_else(|| self.template_names(Some(system.id())).unknown(id))
    }

    pub(crate) fn scenario(&self, system: SystemId, id: &str) -> Result<&Scenario, Refusal> {
        let found = self.of(system).flat_map(|pack| &pack.scenarios).find(|it| it.id == id);
        found.ok_or_else(|| self.fight_names().unknown(id))
    }

    pub(crate) fn definition(
        &self,
        system: SystemId,
        category: Option<Category>,
        typed: &str,
    ) -> Result<&Definition, Refusal> {
        let find = |category: Option<Category>, id: &str| {
            let mut all = self.of(system).flat_map(|pack| &pack.definitions);
            all.find(|it| {
                it.thing.id == id && category.is_none_or(|only| it.thing.category == only)
            })
        };
        if let Some(exact) = find(category, &fold(typed).replace(' ', "-")) {
            return Ok(exact);
        }
        let names = self.things(system, category);
        if self.by_id_only {
            return Err(names.unknown(typed));
        }
        let (category, id) = names.pick(typed)?;
        find(Some(category), &id).ok_or_else(|| names.unknown(typed))
    }

    pub(crate) fn house_rules(&self, system: SystemId) -> Props {
        let mut rules = Props::default();
        self.of(system).rev().for_each(|pack| rules.overlay(&pack.house_rules));
        rules
    }

    /// A system's packs, the topmost first.
    fn of(&self, system: SystemId) -> impl DoubleEndedIterator<Item = &Pack> {
        self.packs.iter().rev().map(Arc::as_ref).filter(move |pack| pack.system == system)
    }

    fn things(&self, system: SystemId, category: Option<Category>) -> Names<(Category, String)> {
        let mut names = Names::new(category.map_or("thing", Category::noun));
        for Definition { thing, .. } in self.of(system).flat_map(|pack| &pack.definitions) {
            if category.is_none_or(|only| thing.category == only) {
                names.add((thing.category, thing.id.clone()), &thing.name, &thing.id);
            }
        }
        names
    }

    fn ids(&self, system: &str, category: Option<Category>) -> Names<String> {
        let mut names = Names::new(category.map_or("thing", Category::noun));
        if let Ok(system) = SystemId::find(system) {
            let things = self.things(system, category);
            things.iter().for_each(|(_, label, id)| names.add(id.to_owned(), label, id));
        }
        names
    }
}
