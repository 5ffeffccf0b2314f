//! The odds of every attack in the built-in packs, held against playing it for every face.

mod faces;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use volley_rules::{
    Action, Aim, AttackOdds, Game, Library, Play, Setting, Settings, Strike, UnitId, Usage, Verb,
};

use self::faces::{Attack, Way};
use crate::{Seeded, library, templates};

static LIBRARY: LazyLock<Library> = LazyLock::new(library);

fn settings(typed: &str) -> Vec<Setting> {
    let pairs = typed.split_whitespace().map(|pair| pair.split_once('=').unwrap());
    pairs.map(|(key, value)| (key.into(), value.into())).collect()
}

/// The ids in one section of a built-in pack, such as `weapons`.
fn ids(system: &str, section: &str) -> Vec<String> {
    let path = format!("{}/../data/{system}.toml", env!("CARGO_MANIFEST_DIR"));
    let (source, opening) = (std::fs::read_to_string(path).unwrap(), format!("[{section}."));
    let id = |line: &str| Some(line.strip_prefix(&opening)?.strip_suffix(']')?.to_owned());
    source.lines().filter_map(id).collect()
}

/// One system's attacks, and what they have covered.
struct Trials {
    system: &'static str,
    /// A frail target's health: some blows must fell it, and some must not.
    frail_health: u32,
    covered: BTreeSet<String>,
    tried: usize,
    in_doubt: usize,
}

impl Trials {
    fn new(system: &'static str, frail_health: u32) -> Self {
        Self { system, frail_health, covered: BTreeSet::new(), tried: 0, in_doubt: 0 }
    }

    /// Each unit is a template and then its settings. The attack is as `action` reads it.
    fn set_up(&self, attacker: &str, typed: &str, target: &str) -> Attack {
        let [ours, theirs, bystander] = [1, 2, 3].map(UnitId::new);
        let (mut sturdy, rules, mut dice) = (Game::default(), Settings::default(), Seeded::new(0));
        let mut play = Play::new(&mut sturdy, &rules, &mut dice);
        play.start_fight(self.system, &[], &LIBRARY).unwrap();
        for (id, side, unit) in [(ours, "players", attacker), (theirs, "enemies", target)] {
            let (template, changes) = unit.split_once(' ').unwrap_or((unit, ""));
            play.add(LIBRARY.recruit(self.system, template, id, &[]).unwrap()).unwrap();
            for changes in [&format!("side={side} max_hp=1000"), "hp=1000", changes] {
                if !changes.is_empty() {
                    play.set(id, &settings(changes), &LIBRARY).unwrap();
                }
            }
        }
        // While it stands and has not acted, no victory refills a pool and no effect ticks.
        let blank = LIBRARY.blank(self.system, "Bystander", bystander, &settings("hp=1000"));
        play.add(blank.unwrap()).unwrap();
        play.begin().unwrap();

        let (mut frail, health) = (sturdy.clone(), format!("hp={}", self.frail_health));
        Play::new(&mut frail, &rules, &mut dice).set(theirs, &settings(&health), &LIBRARY).unwrap();
        Attack { attacker: ours, target: theirs, action: action(typed, theirs), sturdy, frail }
    }

    /// Compares an attack's odds with its enumeration. False if the rules do not allow it.
    fn try_attack(&mut self, attacker: &str, typed: &str, target: &str) -> bool {
        let attack = self.set_up(attacker, typed, target);
        if attack.sturdy.check(attack.attacker, &attack.action, &Settings::default()).is_err() {
            return false;
        }
        let what = format!("{attacker}: {typed} at {target}");
        let expected = attack.enumerate(Way::Short);
        assert_near(expected.damage.values().sum::<f64>() + expected.sturdy_out, 1.0, &what);

        let (sturdy, frail) = (odds(&attack, &attack.sturdy), odds(&attack, &attack.frail));
        for (odds, out) in [(&sturdy, expected.sturdy_out), (&frail, expected.frail_out)] {
            assert_eq!(odds.samples(), None, "{what}");
            assert_near(odds.hit(), expected.hit, &format!("{what}: hit"));
            assert_near(odds.out(), out, &format!("{what}: out"));
        }
        assert_damage(&sturdy, &expected.damage, &what);
        // One blow counts in full, however little was left. Later shots and passives are wasted.
        let is_one_strike = matches!(&attack.action.verb, Verb::Attack(all) if all.len() == 1);
        if is_one_strike && self.system != "destiny" {
            assert_damage(&frail, &expected.damage, &format!("{what}, frail"));
        }

        self.covered.extend(typed.split([' ', ',']).map(String::from));
        self.tried += 1;
        self.in_doubt += usize::from(0.0 < expected.frail_out && expected.frail_out < 0.999);
        true
    }

    #[track_caller]
    fn attack(&mut self, attacker: &str, typed: &str, target: &str) {
        assert!(self.try_attack(attacker, typed, target), "{attacker} cannot: {typed} {target}");
    }

    /// Tries all that each template can attack with, at `each` of the targets, taken in turn.
    fn every_template(&mut self, targets: &[&str], each: usize) {
        let mut targets = targets.iter().cycle();
        for template in templates(&LIBRARY, Some(self.system)) {
            let unit = LIBRARY.recruit(self.system, &template, UnitId::new(1), &[]).unwrap();
            let arms = LIBRARY.new_game(self.system).unwrap().arms(&unit);
            for arm in arms.iter().filter(|arm| arm.aim == Aim::Foe) {
                for target in targets.by_ref().take(each) {
                    self.try_attack(&template, &arm.id, target);
                }
            }
        }
    }

    fn assert_complete(self) {
        let things = [ids(self.system, "weapons"), ids(self.system, "abilities")].concat();
        let missed: Vec<&String> = things.iter().filter(|id| !self.covered.contains(*id)).collect();
        assert!(!things.is_empty() && missed.is_empty(), "no attack used {missed:?}");
        assert!(self.in_doubt * 2 > self.tried, "too few could go either way: {}", self.in_doubt);
    }
}

/// Reads `sword +2 behind using feint`, `plasma,vulcan` or `3d20`. `first` names no weapon.
fn action(typed: &str, target: UnitId) -> Action {
    let mut words = typed.split(' ');
    let arms = words.next().unwrap();
    let strike = |arm| Strike::new(Some(arm).filter(|arm| *arm != "first"), target);
    let mut action = Action::new(match arms.strip_suffix("d20") {
        Some(slots) => Verb::Slots(slots.parse().unwrap(), target),
        None => Verb::Attack(arms.split(',').map(strike).collect()),
    });
    while let Some(word) = words.next() {
        match word {
            "behind" => action.behind = true,
            "using" => action.using.extend(words.by_ref().map(|id| Usage::new(id, None))),
            modifier => action.modifier = modifier.parse().unwrap(),
        }
    }
    action
}

fn odds(attack: &Attack, game: &Game) -> AttackOdds {
    let (settings, mut sampler) = (Settings::default(), Seeded::new(0));
    game.attack_odds(attack.attacker, &attack.action, &settings, &mut sampler).unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, what: &str) {
    assert!((found - expected).abs() < 1e-9, "{what}: {found}, but the faces give {expected}");
}

#[track_caller]
fn assert_damage(odds: &AttackOdds, expected: &BTreeMap<i64, f64>, what: &str) {
    let found: BTreeMap<i64, f64> = odds.damage().chances().collect();
    for (damage, chance) in expected {
        let found = found.get(damage).copied().unwrap_or(0.0);
        assert_near(found, *chance, &format!("{what}: {damage} damage"));
    }
}

#[test]
fn titan() {
    let (mut trials, classes) =
        (Trials::new("titan", 2), ["boyz", "trukk", "battlewagon", "stompa"]);
    trials.every_template(&classes, classes.len());
    for target in classes {
        trials.attack("warhound weapons=inferno", "inferno", target);
        trials.attack("warhound", "2d20 -3", target);
    }
    trials.attack("warhound", "turbolaser,pugio +2", "gargant");
    trials.attack("warhound weapons=plasma,plasma", "plasma,plasma", "deffkoptas");
    trials.attack("warhound shields=1", "vulcan,shields", "tankbustas");
    // Slots that cannot be used: full shields, and a blade that cannot cut a trukk.
    trials.attack("warhound weapons=vulcan,pugio", "3d20", "trukk");
    trials.attack("reaver", "3d20", "stompa");
    trials.assert_complete();
}

#[test]
fn opposed() {
    let mut trials = Trials::new("opposed", 6);
    let sizes = ["midgeling", "goblin", "highwayman", "ogre", "cragback", "worldwyrm"];
    trials.every_template(&sizes, 1);
    for target in sizes {
        trials.attack("adventurer", "sword -2 behind", target);
    }
    assert!(trials.covered.contains("unarmed") && trials.covered.contains("magic"));
    trials.assert_complete();
}

#[test]
fn powerquest() {
    let mut trials = Trials::new("powerquest", 5);
    trials.every_template(&["phalangite", "hrimkin", "bandit", "skarrix", "ozrandel"], 1);
    trials.attack("warrior", "scimitar +45", "wielder");
    trials.attack("warrior", "dagger -70", "bandit");
    trials.assert_complete();
}

#[test]
fn drakensang() {
    let mut trials = Trials::new("drakensang", 5);
    // One caster is enough, since a spell's three d20s fall in 8,000 ways.
    trials.attack("mage", "flamedart", "durgrim");
    trials.attack("morwenna", "palsy", "vargling");
    trials.attack("sylvarin", "shortbow", "orc");
    trials.attack("sylvarin", "dagger", "durgrim");
    trials.attack("ghazrak", "battleaxe", "sylvarin");
    trials.attack("vargling", "fangs", "mage");
    trials.attack("orc", "sword", "fighter");
    trials.attack("fighter weapons=fists", "fists", "orc");
    trials.attack("fighter", "sword -4 behind", "durgrim");
    for ability in ids("drakensang", "abilities") {
        let attacker = format!("fighter weapons=sword,battleaxe,shortbow abilities={ability}");
        for (weapon, target) in
            [("sword", "orc"), ("battleaxe", "sylvarin"), ("shortbow", "ghazrak")]
        {
            trials.try_attack(&attacker, &format!("{weapon} using {ability}"), target);
        }
    }
    // A helpful spell is cast as an attack is, and never hits.
    trials.attack("mage", "balm", "fighter side=players");
    trials.attack("mage", "ironhide", "fighter side=players");
    trials.assert_complete();
}

#[test]
fn destiny() {
    let mut trials = Trials::new("destiny", 4);
    for template in templates(&LIBRARY, Some("destiny")) {
        trials.attack(&template, "first", "ulmgast");
    }
    for ability in ids("destiny", "abilities") {
        let attacker = format!("hero speed=2 brawn=1 armour=4 abilities={ability}");
        for target in ["serpent", "dravok"] {
            if !trials.try_attack(&attacker, &format!("first using {ability}"), target) {
                // Only a passive cannot be declared, and it must show in the damage all the same.
                let damage = |attacker: &str| {
                    trials.set_up(attacker, "first", target).enumerate(Way::Short).damage
                };
                assert_ne!(damage(&attacker), damage("hero speed=2 brawn=1 armour=4"), "{ability}");
                trials.attack(&attacker, "first", target);
                trials.covered.insert(ability.clone());
            }
        }
    }
    trials.attack("brannoc", "first using charge deep-wound riposte bullroot", "vorrakai");
    trials.attack("ysolde", "first -3 using haste piercing dodge charm quicksilver", "dravok");
    trials.attack("quillon", "first using webbed dark-pact overpower critical-strike", "nyxling");
    trials.assert_complete();
}

#[test]
fn shortcuts_change_nothing() {
    for (system, attacker, typed, target) in [
        ("opposed", "cragback natural=2d3", "unarmed", "goblin"),
        ("powerquest", "skarrix hit=2", "stinger", "phalangite"),
        ("drakensang", "fighter", "sword", "durgrim armour=9"),
        (
            "destiny",
            "quillon abilities=webbed,charm,riposte",
            "first using webbed charm riposte",
            "serpent",
        ),
    ] {
        let attack = Trials::new(system, 3).set_up(attacker, typed, target);
        let (short, long) = (attack.enumerate(Way::Short), attack.enumerate(Way::Long));
        assert_near(short.hit, long.hit, system);
        assert_near(short.frail_out, long.frail_out, system);
        for (damage, chance) in long.damage {
            assert_near(short.damage[&damage], chance, system);
        }
    }
}
