//! Giving a unit things, and taking them away.

use super::field::Category;
use super::thing::Belonging;
use super::unit::Unit;
use crate::refusal::refuse;
use crate::{Names, Refusal};

/// The most things that a unit carries, and the most rewards that it yields.
pub(crate) const MAX_HELD: usize = 40;
/// The most that it carries and yields together, counting the abilities and runes of its gear.
pub(crate) const MAX_THINGS: usize = 200;
const MAX_RUNES: usize = 3;

impl Unit {
    /// All that it could give up, by id.
    pub fn belonging_names(&self) -> Names<String> {
        let mut names = Names::new("belonging");
        let parts = self.sheet.held.iter().flat_map(|held| &held.parts);
        for held in self.sheet.held.iter().chain(parts.filter(|part| part.is(Category::Rune))) {
            names.add(held.thing.id.to_string(), &held.thing.name, &held.thing.id);
        }
        names
    }

    /// The names of its effects.
    pub fn effect_names(&self) -> Names<String> {
        let mut names = Names::new("effect");
        for effect in &self.sheet.effects {
            names.add(effect.name.to_string(), &effect.name, &effect.name);
        }
        names
    }

    /// Takes a thing. A rune goes onto the gear that `on` names.
    pub(crate) fn receive(&mut self, new: Belonging, on: Option<&str>) -> Result<(), Refusal> {
        let name = &new.thing.name;
        match (new.is(Category::Rune), on) {
            (false, None) if new.is(Category::Plain) => {
                let counted = name
                    .split_once(' ')
                    .and_then(|(count, what)| Some((count.parse::<u32>().ok()?, what)));
                self.change_sheet(|sheet| match counted {
                    Some((count, what)) => sheet.own.add(what, count.into()),
                    None => sheet.own.add_belonging(name, 1),
                })
            }
            (false, None) => self.carry(new),
            (true, Some(gear)) => self.fit(new, gear),
            (false, Some(_)) => {
                refuse!("Only a rune, glyph or dye goes onto gear, and {name} is none.")
            }
            (true, None) => {
                refuse!("{name} cannot be carried: add “on” and the gear that it goes onto.")
            }
        }
    }

    /// Gives up one thing that `typed` names, which may be a rune on some gear.
    pub(crate) fn give_up(&mut self, typed: &str) -> Result<Belonging, Refusal> {
        let id = self.belonging_names().pick(typed)?;
        let remove = |list: &mut Vec<Belonging>| {
            let index = list.iter().rposition(|held| held.thing.id == id);
            index.map(|index| list.remove(index))
        };
        let removed = self.change_sheet(|sheet| {
            remove(&mut sheet.held)
                .or_else(|| sheet.held.iter_mut().find_map(|gear| remove(&mut gear.parts)))
        });
        removed.ok_or_else(|| self.belonging_names().unknown(typed))
    }

    fn carry(&mut self, new: Belonging) -> Result<(), Refusal> {
        // Gear is known by its name, and an ability works once however often it is learnt.
        let is_unique = new.is(Category::Gear) || new.is(Category::Ability);
        let is_same = |old: &Belonging| old.thing.id == new.thing.id && old.is(new.thing.category);
        if is_unique && self.sheet.held.iter().any(is_same) {
            refuse!("{} already has {}.", self.name, new.thing.name);
        }
        self.change_sheet(|sheet| sheet.held.push(new));
        Ok(())
    }

    fn fit(&mut self, rune: Belonging, typed: &str) -> Result<(), Refusal> {
        let mut names = Names::new("gear");
        let carried = self.sheet.held.iter().enumerate();
        for (index, gear) in carried.filter(|(_, it)| it.is(Category::Gear)) {
            names.push(index, &gear.thing.name, &gear.thing.id);
        }
        let index = names.pick(typed)?;
        let gear = &self.sheet.held[index];
        if gear.parts.iter().filter(|part| part.is(Category::Rune)).count() >= MAX_RUNES {
            refuse!("{} already holds {MAX_RUNES} runes, which is the most.", gear.thing.name);
        }
        self.change_sheet(|sheet| sheet.held[index].parts.push(rune));
        Ok(())
    }
}
