//! Two built-in systems, written again as system files, have the same odds.

use volley_rules::internal::Extras;
use volley_rules::{Action, AttackOdds, Game, Library, Play, Setting, Settings, StatValue, UnitId};

use crate::{Seeded, library, templates};

const IDS: [UnitId; 2] = [UnitId::new(1), UnitId::new(2)];

/// A template's stats that the file also has, and its weapons as gear.
fn as_settings(library: &Library, system: &str, template: &str) -> Vec<Setting> {
    let file = library.system(&format!("{system}-file")).unwrap();
    let stats = library.recruit(system, template, IDS[0], &[]).unwrap().stats();
    let setting = |(name, value): (String, StatValue)| match value {
        StatValue::List(ids) if name == "weapons" && !ids.is_empty() => {
            Some(("gear".to_owned(), ids.join(",")))
        }
        _ if file.setting_kind(&name).is_none() => None,
        StatValue::Number(number) => Some((name, number.to_string())),
        StatValue::Text(word) => Some((name, word)),
        _ => None,
    };
    stats.into_iter().filter_map(setting).collect()
}

/// Two units in a running fight: in the built-in system, and then in the file's.
fn duels(library: &Library, system: &str, pair: [&str; 2]) -> [Game; 2] {
    [system.to_owned(), format!("{system}-file")].map(|id| {
        let (mut game, rules, mut dice) = (Game::default(), Settings::default(), Seeded::new(0));
        let mut play = Play::new(&mut game, &rules, &mut dice);
        play.start_fight(&id, &[], library).unwrap();
        for ((template, unit), side) in pair.into_iter().zip(IDS).zip(["players", "enemies"]) {
            let mut settings = vec![("side".to_owned(), side.to_owned())];
            let unit = if id == system {
                library.recruit(system, template, unit, &settings)
            } else {
                settings.extend(as_settings(library, system, template));
                library.blank(&id, template, unit, &settings)
            };
            play.add(unit.unwrap()).unwrap();
        }
        play.begin().unwrap();
        game
    })
}

fn odds(game: &Game, action: &Action) -> AttackOdds {
    game.attack_odds(IDS[0], action, &Settings::default(), &mut Seeded::new(0)).unwrap()
}

/// Compares every weapon of every template, against each target in turn. Gives how many it tried.
fn compare(system: &str, file: &str, variants: &[(i64, bool)]) -> usize {
    let library = library().with_source(file).unwrap();
    let all = templates(&library, Some(system));
    let (mut targets, mut tried) = (all.iter().rev().cycle(), 0);
    for attacker in &all {
        let settings = as_settings(&library, system, attacker);
        let gear = settings.iter().filter(|(key, _)| key == "gear").flat_map(|it| it.1.split(','));
        for (weapon, (modifier, is_behind)) in
            gear.flat_map(|weapon| variants.iter().map(move |it| (weapon, *it)))
        {
            let target = targets.next().unwrap();
            let what = format!("{attacker}: {weapon} {modifier:+} at {target}, behind {is_behind}");
            let [built_in, from_file] = duels(&library, system, [attacker, target]);
            let mut action = Action::attack(Some(weapon), IDS[1]);
            action.modifier = modifier;
            let mut with_option = action.clone();
            let options = Vec::from_iter(is_behind.then(|| "behind".to_owned()));
            with_option.extras = Some(Box::new(Extras { options, ..Extras::default() }));
            action.behind = is_behind;
            let (expected, found) = (odds(&built_in, &action), odds(&from_file, &with_option));

            // A file's odds are of the health that is lost, and the others' of the whole blow.
            let health = built_in.unit(IDS[1]).unwrap().health().0;
            let chance_of = |odds: &AttackOdds, lost: i64| -> f64 {
                let damage = odds.damage();
                damage.chances().filter(|it| it.0.min(health) == lost).map(|it| it.1).sum()
            };
            let damages = (0..=health).map(|it| (chance_of(&expected, it), chance_of(&found, it)));
            let verdicts = [(expected.hit(), found.hit()), (expected.out(), found.out())];
            assert_eq!((expected.samples(), found.samples()), (None, None), "{what}");
            for (expected, found) in damages.chain(verdicts) {
                assert!((expected - found).abs() < 1e-9, "{what}: {found}, and not {expected}");
            }
            tried += 1;
        }
    }
    tried
}

#[test]
fn powerquest_as_a_file_has_the_same_odds() {
    let (file, variants) =
        (include_str!("files/powerquest.toml"), [0, 45, -30].map(|it| (it, false)));
    assert!(compare("powerquest", file, &variants) >= 30);
}

#[test]
fn opposed_as_a_file_has_the_same_odds() {
    let variants = [(0, false), (-3, true)];
    assert!(compare("opposed", include_str!("files/opposed.toml"), &variants) >= 20);
}
