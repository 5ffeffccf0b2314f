//! The die by which a mind chooses, which no one can enter.

use volley_rules::{Dice, Game, Library, Play, Refusal, Role, Settings, UnitId};

use crate::library;

/// A mind's die shows one face, and the others make the enemy go first and hit.
struct Loaded {
    mind: u32,
    sides: Option<u32>,
    others: Vec<u32>,
}

impl Dice for Loaded {
    fn die(&mut self, role: Role, sides: u32) -> Result<u32, Refusal> {
        if role == Role::MIND {
            self.sides = Some(sides);
            return Ok(self.mind);
        }
        Ok(self.others.remove(0))
    }
}

#[test]
fn feral_takes_the_threat_one_time_in_four_and_rational_one_in_two() {
    let library = library();
    for (mind, sides) in [("feral", 4), ("rational", 2)] {
        for face in 1..=sides {
            let expected = if face == 1 { "Threat" } else { "Closest" };
            assert_eq!(victim(&library, mind, face), (expected.to_owned(), Some(sides)));
        }
    }
}

/// Whom an enemy hurts, and the sides of the die by which it chose.
fn victim(library: &Library, mind: &str, face: u32) -> (String, Option<u32>) {
    let mut dice = Loaded { mind: face, sides: None, others: vec![2, 3, 20, 19, 2, 4] };
    let (mut game, settings) = (Game::default(), Settings::default());
    let mut play = Play::new(&mut game, &settings, &mut dice);
    play.start_fight("opposed", &[], library).unwrap();
    let units = [
        [("name", "Threat"), ("side", "players"), ("dex", "9"), ("pos", "9,0")],
        [("name", "Closest"), ("side", "players"), ("dex", "0"), ("pos", "8,0")],
        [("name", "Enemy"), ("mind", mind), ("weapons", "bow"), ("pos", "0,0")],
    ];
    for (number, stats) in (1..).zip(units) {
        let stats = stats.map(|(key, value)| (key.to_owned(), value.to_owned()));
        play.add(library.recruit("opposed", "adventurer", UnitId::new(number), &stats).unwrap())
            .unwrap();
    }
    play.begin().unwrap();
    play.enemies().unwrap();
    let hurt = game.units().into_iter().find(|unit| unit.health().0 < unit.health().1);
    (hurt.unwrap().name().to_owned(), dice.sides)
}
