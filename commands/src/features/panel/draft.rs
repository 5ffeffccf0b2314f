//! The attack that a panel has picked, and what each other choice would make of it.

use volley_rules::{Action, Game, Unit, Usage};

use crate::features::options;

pub(super) struct Draft<'g> {
    pub(super) unit: &'g Unit,
    /// It may be illegal, as when its foe is out of range. With no foe there is none.
    pub(super) attack: Option<(&'g Unit, Action)>,
}

/// Another attack that could be picked.
pub(super) struct Variant {
    pub(super) name: String,
    pub(super) action: Action,
    pub(super) is_picked: bool,
}

impl<'g> Draft<'g> {
    pub(super) fn likeliest(game: &'g Game, unit: &'g Unit) -> Self {
        let foes = options::foes(game, unit, None);
        let legal =
            foes.iter().find_map(|foe| Some((*foe, options::attacks(game, unit, foe).next()?.1)));
        let attack =
            legal.or_else(|| foes.first().map(|foe| (*foe, Action::attack(None, foe.id()))));
        Self { unit, attack }
    }

    pub(super) fn new(game: &'g Game, unit: &'g Unit, action: Action) -> Self {
        let targets = action.targets().into_iter().filter_map(|target| game.unit(target).ok());
        match targets.into_iter().find(|target| target.side() != unit.side() && target.is_active())
        {
            Some(foe) => Self { unit, attack: Some((foe, action)) },
            None => Self::likeliest(game, unit),
        }
    }

    /// What the attack is called: by its weapon, and then its abilities.
    pub(super) fn name(&self, game: &Game) -> String {
        let weapon = self.weapons(game).into_iter().find(|weapon| weapon.is_picked);
        let abilities = self.abilities(game).into_iter().filter(|ability| ability.is_picked);
        let weapon = weapon.map_or("Attack".to_owned(), |weapon| weapon.name);
        abilities.fold(weapon, |name, ability| format!("{name} + {}", ability.name))
    }

    /// The attack on another foe: with the same weapon and abilities, as far as those are legal.
    pub(super) fn on(&self, game: &Game, foe: &Unit) -> Action {
        let weapon = self.weapons(game).into_iter().find(|weapon| weapon.is_picked);
        let mut legal: Vec<(String, Action)> = options::attacks(game, self.unit, foe).collect();
        legal.sort_by_key(|(name, _)| weapon.as_ref().is_none_or(|weapon| weapon.name != *name));
        match legal.into_iter().next() {
            Some((_, action)) => self.with_abilities(game, action),
            None => Action::attack(None, foe.id()),
        }
    }

    pub(super) fn weapons(&self, game: &Game) -> Vec<Variant> {
        let Some((foe, picked)) = &self.attack else { return Vec::new() };
        let mut weapons: Vec<Variant> = Vec::new();
        for (name, action) in options::attacks(game, self.unit, foe) {
            if action.using.is_empty()
                && weapons.iter().all(|other| other.action.verb != action.verb)
            {
                let is_picked = action.verb == picked.verb;
                weapons.push(Variant {
                    name,
                    action: self.with_abilities(game, action),
                    is_picked,
                });
            }
        }
        weapons
    }

    /// Picking one adds it, or takes the place of those that it cannot go with. Picked again, it goes.
    pub(super) fn abilities(&self, game: &Game) -> Vec<Variant> {
        let Some((foe, picked)) = &self.attack else { return Vec::new() };
        let variant = |(name, offered): (String, Action)| {
            let usage: Usage = offered.using.first()?.clone();
            let (mut toggled, mut alone) = (picked.clone(), picked.clone());
            let is_picked = picked.using.contains(&usage);
            toggled.using.retain(|other| *other != usage);
            toggled.using.extend((!is_picked).then(|| usage.clone()));
            alone.using = vec![usage];
            let action = [toggled, alone].into_iter().find(|it| game.allows(self.unit, it));
            Some(Variant { name, action: action.unwrap_or(offered), is_picked })
        };
        let option = |name: &str| {
            let mut action = picked.clone();
            let typed = &mut action.extras.get_or_insert_default().options;
            let is_picked = typed.extract_if(.., |other| other == name).count() > 0;
            typed.extend((!is_picked).then(|| name.to_owned()));
            game.allows(self.unit, &action).then(|| Variant {
                name: name.replace('_', " "),
                action,
                is_picked,
            })
        };
        let abilities = options::attacks(game, self.unit, foe).filter_map(variant);
        abilities.chain(game.rules().action_options().filter_map(option)).collect()
    }

    fn with_abilities(&self, game: &Game, plain: Action) -> Action {
        let mut action = plain.clone();
        action.using = self.attack.iter().flat_map(|(_, picked)| picked.using.clone()).collect();
        action.extras =
            self.attack.as_ref().and_then(|(_, picked)| picked.extras.clone()).or(action.extras);
        if game.allows(self.unit, &action) { action } else { plain }
    }
}
