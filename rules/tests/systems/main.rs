//! The built-in packs, played through the rules with seeded dice.

#![cfg(test)]

mod balance;
mod files;
mod limits;
mod minds;
mod odds;
mod random_play;
mod released;

use volley_dice::{Expr, Fair, Source};
use volley_rules::internal::Total;
use volley_rules::{Dice, Library, Refusal, Role};

struct Seeded(Fair);

impl Seeded {
    fn new(cause: impl ToString) -> Self {
        Self(Fair::new(&[7; 32], &cause.to_string()))
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        let face = self.0.die(items.len().max(1) as u32).unwrap();
        items.get(face as usize - 1).cloned()
    }
}

impl Dice for Seeded {
    fn die(&mut self, _: Role, sides: u32) -> Result<u32, Refusal> {
        Ok(self.0.die(sides)?)
    }

    fn expression(&mut self, role: Role, dice: &Expr) -> Result<Total, Refusal> {
        Total::roll(self, role, dice)
    }
}

static EMPTY: std::sync::LazyLock<Library> = std::sync::LazyLock::new(Library::default);

fn systems() -> Vec<&'static str> {
    EMPTY.systems().iter().map(|system| system.id()).collect()
}

fn library() -> Library {
    systems().into_iter().fold(Library::default(), |library, system| {
        let path = format!("{}/../data/{system}.toml", env!("CARGO_MANIFEST_DIR"));
        let source = std::fs::read_to_string(path).unwrap();
        library.with_source(&source).unwrap_or_else(|error| panic!("{system}: {error}"))
    })
}

fn templates(library: &Library, system: Option<&str>) -> Vec<String> {
    library.templates(system).iter().map(|((_, id), ..)| id.clone()).collect()
}

#[test]
fn each_system_has_eight_units_and_two_scenarios() {
    let library = library();
    let fights = library.fights();
    for system in systems() {
        assert!(templates(&library, Some(system)).len() >= 8, "{system}");
        let scenarios = fights.iter().filter(|((of, id), ..)| of.id() == system && id.is_some());
        assert!(scenarios.count() >= 2, "{system}");
    }
}

#[test]
fn a_template_belongs_to_one_system() {
    let mut ids = templates(&library(), None);
    ids.sort();
    assert_eq!(ids.windows(2).find(|pair| pair[0] == pair[1]), None);
}

#[test]
fn everything_in_a_pack_is_explained() {
    let library = library();
    for system in systems() {
        for (topic, label, _) in library.topics(Some(system)).iter() {
            assert!(!library.explain(topic).unwrap().1.is_empty(), "{label}");
        }
    }
}
