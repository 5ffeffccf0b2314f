//! Changing what ties units to people, on the bench too.

use super::game::Game;
use crate::{MemberId, Unit};

impl Game {
    /// Every unit, with those that wait on the bench.
    #[doc(hidden)]
    pub fn with_bench(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter().chain(&self.bench)
    }

    /// Gives each unit the owner that `owner` names for it.
    #[doc(hidden)]
    pub fn reassign(&mut self, owner: impl Fn(&Unit) -> Option<MemberId>) {
        for unit in self.units.iter_mut().chain(&mut self.bench) {
            unit.owner = owner(unit);
        }
    }

    /// Replaces each name that `reword` has another for. Names stay distinct.
    ///
    /// `is_private` says whether a template's id must go too.
    #[doc(hidden)]
    pub fn reword_names(
        &mut self,
        reword: impl Fn(&Unit, &str) -> Option<String>,
        is_private: impl Fn(&str) -> bool,
    ) {
        let mut taken: Vec<String> = self.with_bench().map(|it| crate::fold(it.name())).collect();
        for unit in self.units.iter_mut().chain(&mut self.bench) {
            // A unit that was made from stats alone has its first name for a template.
            if is_private(&unit.template) {
                unit.template = "unit".into();
            }
            let Some(plain) = reword(unit, &unit.name) else { continue };
            let numbered = (2..).map(|number| format!("{plain} {number}"));
            let mut names = [plain.clone()].into_iter().chain(numbered);
            let name = names.find(|it| !taken.contains(&crate::fold(it))).unwrap_or_default();
            taken.push(crate::fold(&name));
            unit.name = name.into();
        }
    }
}
