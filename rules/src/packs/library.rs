//! The systems and packs in force, and making units from them.

use std::collections::HashSet;
use std::sync::Arc;

use super::edit::{self, Setting, When};
use super::pack::{Definition, Origin, Pack, Scenario, Template};
use super::versions::Shelved;
use crate::ids::Name;
use crate::model::field::{Category, Kind, Slot};
use crate::model::props::Props;
use crate::model::unit::{HIDDEN, RESERVE, SHARED, SIDE, Side, Unit};
use crate::names::clean_name;
use crate::resolve::game::{Game, Settings};
use crate::resolve::system::System;
use crate::text::capitalised;
use crate::{Names, Refusal, UnitId, fold, systems};

/// Packs in layers: where two define the same id, the later one counts. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Library {
    pub(crate) systems: Arc<[System]>,
    pub(super) packs: Vec<Arc<Pack>>,
    /// The system files that ship with Volley. They lie under all packs.
    pub(super) shelf: Arc<[Arc<Shelved>]>,
    /// While it has a table's own copy of a system: the library without that.
    pub(super) latest: Option<Arc<Library>>,
    /// Whether things must be named by their ids, as in a pack, where there may be thousands to find.
    pub(super) by_id_only: bool,
}

/// The built-in systems, with no packs.
impl Default for Library {
    fn default() -> Self {
        let (systems, packs) = (systems::built_in().into(), Vec::new());
        Self { systems, packs, shelf: Arc::new([]), latest: None, by_id_only: false }
    }
}

impl Library {
    /// This library with `pack` on top.
    #[must_use]
    pub fn with(mut self, pack: Pack) -> Self {
        match pack.origin {
            Origin::BuiltIn => self.packs.push(Arc::new(pack)),
            Origin::Defines | Origin::Extends(_) => {
                let id = pack.system.schema.id.clone();
                self.add_file(pack);
                self.join(&id);
            }
            Origin::Dormant => {}
        }
        self
    }

    /// The values worth offering for a setting. It is empty where any number would do.
    pub fn setting_values(&self, system: &str, key: &str) -> Vec<String> {
        let Ok(system) = self.system(system) else { return Vec::new() };
        let words = |words: [&str; 2]| words.map(str::to_owned).into();
        match (key, system.schema.stat(key).map(|stat| &system.schema.stats[stat].kind)) {
            (SIDE, _) => words([Side::Players, Side::Enemies].map(Side::name)),
            (HIDDEN | SHARED | RESERVE, _)
            | (_, Some(Kind::Flag { .. } | Kind::Score { is_flag: true, .. })) => {
                words(["yes", "no"])
            }
            (_, Some(Kind::Word { choices, .. })) => choices.iter().map(Name::to_string).collect(),
            (_, Some(Kind::Things(category))) => {
                self.things(system, Some(*category)).iter().map(|(.., id)| id.to_owned()).collect()
            }
            _ => match system.schema.stat(key).and_then(|stat| system.rules.listed_by(stat)) {
                Some(category) => self.setting_values(system.id(), category.section()),
                None => Vec::new(),
            },
        }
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
        let arms = || {
            let unit = self.recruit(system, self.default_template(system)?, UnitId::new(0), &[])?;
            Ok::<_, Refusal>(self.system(system)?.rules.arms(&unit))
        };
        arms().into_iter().flatten().map(|arm| arm.id.into()).collect()
    }

    /// A weapon and a foe with which a newcomer can start a fight in a system.
    pub fn first_attack(&self, system: &str) -> String {
        let packs = self.exactly(system).into_iter().flat_map(|system| self.of(system).rev());
        let packs: Vec<&Pack> = packs.collect();
        let troops = packs.iter().flat_map(|pack| &pack.scenarios).flat_map(|it| &it.troops);
        // A system file may have no scenario, and mark no monster.
        let templates = || packs.iter().flat_map(|pack| pack.templates());
        let is_foe =
            |id: &&Name| self.default_template(system).is_ok_and(|hero| hero != id.as_str());
        let monsters = templates().filter(|it| it.is_monster).map(|it| &it.id);
        let all = || templates().map(|it| &it.id);
        let foes = troops.map(|it| &it.template).chain(monsters).chain(all().rev().filter(is_foe));
        let foe = foes.chain(all()).take(1).map(Name::to_string);
        self.default_arms(system).into_iter().take(1).chain(foe).collect::<Vec<String>>().join(" ")
    }

    /// All that a GM can hand out in a system, by id.
    pub fn gift_names(&self, system: &str) -> Names<String> {
        self.ids(system, None)
    }

    /// The id of the template that a newcomer to a system gets.
    pub fn default_template(&self, system: &str) -> Result<&str, Refusal> {
        let default = self.of(self.system(system)?).find_map(|it| it.default_template.as_deref());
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
        let template = self.template(self.system(system)?, template)?;
        let mut unit = self.blank(system, &capitalised(&template.id), id, &template.settings)?;
        unit.template.clone_from(&template.id);
        edit::apply(&mut unit, settings, self, When::Arrival)?;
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
        let (shown, schema) = (clean_name(name)?, Arc::clone(&self.system(system)?.schema));
        let mut unit = Unit::new(id, shown, fold(name).into(), schema);
        edit::apply(&mut unit, settings, self, When::Arrival)?;
        Ok(unit)
    }

    pub(crate) fn template(&self, system: &System, id: &str) -> Result<&Template, Refusal> {
        let found = self.of(system).find_map(|pack| pack.template(id));
        found.ok_or_else(|| self.templates(Some(system.id())).unknown(id))
    }

    pub(crate) fn scenario(&self, system: &System, id: &str) -> Result<&Scenario, Refusal> {
        let found = self.of(system).flat_map(|pack| &pack.scenarios).find(|it| it.id == id);
        found.ok_or_else(|| self.fights().unknown(id))
    }

    pub(super) fn defined(
        &self,
        system: &System,
        category: Option<Category>,
        id: &str,
    ) -> Option<&Definition> {
        self.of(system).find_map(|pack| pack.definition(category, id))
    }

    /// A system's options, with the house rules that its packs set.
    pub(crate) fn options(&self, system: &System) -> Props {
        let mut options = Props::new(&system.schema.options);
        for (rule, value) in self.of(system).rev().flat_map(|pack| pack.house_rules.all_given()) {
            options.put(rule, Some(value.clone()));
        }
        options
    }

    /// A system's packs, the topmost first.
    pub(super) fn of<'a>(
        &'a self,
        system: &System,
    ) -> impl DoubleEndedIterator<Item = &'a Pack> + use<'a> {
        let id = system.schema.id.clone();
        let defines = |pack: &Arc<Pack>| pack.origin == Origin::Defines && pack.name == id;
        let is_shipped = system.schema.rulebook().is_some() && !self.packs.iter().any(defines);
        let shipped = is_shipped.then(|| self.shelved(&id)).flatten().map(|(_, pack)| pack);
        let packs = self.packs.iter().rev().filter(move |pack| pack.system.id() == id);
        packs.chain(shipped).map(Arc::as_ref)
    }

    /// Those in force, and then the shipped ones that are not.
    pub(super) fn all_systems(&self) -> impl Iterator<Item = &System> {
        let shipped = self.shelf.iter().filter_map(|shelved| Some(&shelved.open()?.0));
        let is_new = |system: &&System| self.systems.iter().all(|it| it.id() != system.id());
        self.systems.iter().chain(shipped.filter(is_new))
    }

    pub(super) fn things(
        &self,
        system: &System,
        category: Option<Category>,
    ) -> Names<(Category, Name)> {
        let (mut names, mut seen) =
            (Names::new(category.map_or("thing", Category::noun)), HashSet::new());
        for Definition { thing, .. } in self.of(system).flat_map(Pack::definitions) {
            let value = (thing.category, thing.id.clone());
            if category.is_none_or(|only| thing.category == only) && seen.insert(value.clone()) {
                names.push(value, &thing.name, &thing.id);
            }
        }
        names
    }

    fn ids(&self, system: &str, category: Option<Category>) -> Names<String> {
        let Ok(system) = self.system(system) else {
            return Names::new(category.map_or("thing", Category::noun));
        };
        let mut seen: HashSet<Name> = HashSet::new();
        self.things(system, category)
            .filter_map(|(_, id)| seen.insert(id.clone()).then(|| id.into()))
    }

    /// Each house rule of every system.
    fn house_rule_slots(&self) -> impl Iterator<Item = (&System, Slot)> {
        self.systems.iter().flat_map(|it| it.schema.house_rules.iter().map(move |rule| (it, *rule)))
    }
}

/// What only Volley's own commands need. It is no promise.
#[doc(hidden)]
impl Library {
    /// Every rule system. The first is a new table's.
    pub fn systems(&self) -> &[System] {
        &self.systems
    }

    /// Every rule system, by its title and its id.
    pub fn systems_by_name(&self) -> Names<&System> {
        let mut names = Names::new("system");
        self.all_systems().for_each(|system| names.push(system, system.title(), system.id()));
        names
    }

    /// The system that `typed` names.
    pub fn system(&self, typed: &str) -> Result<&System, Refusal> {
        // A system file takes no name from those that were there before it.
        let is_older = |system: &&System| system.schema.rulebook().is_none();
        self.exactly(typed)
            .map_or_else(|| self.systems_by_name().pick_preferring(typed, is_older), Ok)
    }

    /// An empty table of the system that `typed` names.
    pub fn new_game(&self, typed: &str) -> Result<Game, Refusal> {
        Ok(Game::new(self.system(typed)?.clone()))
    }

    /// The templates of one system or of all: each system with the template's id.
    pub fn templates(&self, system: Option<&str>) -> Names<(System, String)> {
        let (mut names, mut seen) = (Names::new("template"), HashSet::new());
        let packs: Vec<&Pack> = match system {
            Some(id) => self.exactly(id).into_iter().flat_map(|it| self.of(it).rev()).collect(),
            None => self.packs.iter().map(Arc::as_ref).collect(),
        };
        // Among all systems, a file's template takes no name from one of the others.
        let older = packs.iter().filter(|pack| pack.origin == Origin::BuiltIn);
        let is_taken = |id: &str| older.clone().any(|pack| pack.template(id).is_some());
        for pack in &packs {
            let system = self.exactly(pack.system.id()).unwrap_or(&pack.system);
            for Template { id, .. } in pack.templates() {
                if (pack.origin == Origin::BuiltIn || !is_taken(id))
                    && seen.insert((system.id(), id))
                {
                    names.push((system.clone(), id.to_string()), id, id);
                }
            }
        }
        names
    }

    /// Whether the template with this id is marked as a monster.
    pub fn is_monster(&self, system: &System, template: &str) -> bool {
        self.template(system, template).is_ok_and(|template| template.is_monster)
    }

    /// The systems and the scenarios: each system, with the scenario's id if it is one.
    pub fn fights(&self) -> Names<(System, Option<String>)> {
        let (mut names, mut seen) = (Names::new("system or scenario"), HashSet::new());
        let library = self.latest();
        library.all_systems().for_each(|it| names.push((it.clone(), None), it.title(), it.id()));
        let own = library.packs.iter().rev().map(Arc::as_ref);
        let (older, files): (Vec<&Pack>, Vec<&Pack>) =
            own.partition(|it| it.origin == Origin::BuiltIn);
        let shipped = library.all_systems().filter(|system| system.schema.rulebook().is_some());
        // Of two games' scenarios with one id, a server's own file has it, and the other is typed
        // after its system.
        let mut taken: HashSet<&Name> = HashSet::new();
        for pack in files.into_iter().chain(older).chain(shipped.flat_map(|it| library.of(it))) {
            let system = &pack.system;
            for Scenario { id, name, .. } in &pack.scenarios {
                let fight = (system.clone(), Some(id.to_string()));
                match seen.insert((system.id(), id)) {
                    false => {}
                    true if taken.insert(id) => names.push(fight, name, id),
                    true => {
                        let id = format!("{}-{id}", system.id());
                        names.push(fight, &format!("{}: {name}", system.title()), &id);
                    }
                }
            }
        }
        names
    }

    /// The names of every system's house rules.
    pub fn house_rule_names(&self) -> Vec<&str> {
        self.house_rule_slots().map(|(it, rule)| it.schema.options[rule].name.as_str()).collect()
    }

    /// Sets a house rule of any system in `settings`, and gives its value as it is shown.
    pub fn set_house_rule(
        &self,
        settings: &mut Settings,
        name: &str,
        typed: &str,
    ) -> Result<String, Refusal> {
        let fields = self.house_rule_slots().map(|(it, rule)| it.schema.options[rule].clone());
        let fields = crate::model::field::Fields::new(fields);
        let field = &fields[fields.find("house rule", name)?];
        let value = field.parse(typed)?;
        let mut owners = self
            .house_rule_slots()
            .filter(|(it, rule)| it.schema.options[*rule].name == field.name);
        if let Some(((system, rule), value)) = owners.next().zip(value.as_ref()) {
            system.rules.validate_option(rule, value)?;
        }
        match &value {
            Some(value) => settings.house_rules.insert(field.name.clone(), value.clone()),
            None => settings.house_rules.remove(&field.name),
        };
        Ok(value.or_else(|| field.default()).map(|value| value.to_string()).unwrap_or_default())
    }
}
