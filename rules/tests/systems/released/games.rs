//! Games, units and actions, and all that a play can do to them.

use volley_dice::Expr;
use volley_rules::{
    Action, Aim, Arm, Effect, Game, Heading, MemberId, Position, Report, Settings, Side, StatValue,
    Strike, Tone, Unit, UnitId, Usage, Verb, Viewer,
};

use super::{LIBRARY, duel, foe, hero, number, play, settings, values, words};

fn ids(units: Vec<&Unit>) -> Vec<UnitId> {
    units.into_iter().map(Unit::id).collect()
}

#[track_caller]
fn act(game: &mut Game, faces: &[u32], verb: Verb) -> Report {
    play(game, faces, |play| play.act(hero(), &Action::new(verb)))
}

#[test]
fn a_fight_from_start_to_retry() {
    let mut game = Game::of_system("opposed").unwrap();
    assert!(Game::of_system("chess").is_err() && Game::default().system() == "titan");
    assert_eq!((game.system(), game.title(), game.has_fight()), ("opposed", "Opposed d20", false));
    play(&mut game, &[], |play| play.change_system("titan"));

    let mut next = (2..).map(UnitId::new);
    play(&mut game, &[], |play| {
        play.start_scenario(("titan", "ash-flats"), &[], &LIBRARY, &mut || next.next().unwrap())?;
        play.add(LIBRARY.recruit("titan", "warhound", hero(), &settings("side=players"))?)
    });
    assert!(game.has_fight() && !game.is_running() && game.require_running().is_err());
    assert_eq!(play(&mut game, &[], |play| play.begin()).came_up, [hero()]);
    assert_eq!((ids(game.units()), ids(game.up())), (vec![hero(), foe()], vec![hero()]));
    assert_eq!(ids(game.foes(game.unit(hero()).unwrap())), [foe()]);

    let report = act(&mut game, &[20, 2], Verb::Slots(2, foe()));
    let Report { lines, headings, tone, changes, came_up, .. } = report;
    assert_eq!((headings, tone, came_up), (vec![0], Tone::Crit, vec![]));
    assert!(words(&lines[..1], &Viewer::Public).contains("Stompa"));
    assert_eq!(number(&game, foe(), "hull"), 9);
    play(&mut game, &[], |play| play.reverse(&changes));
    assert_eq!((number(&game, foe(), "hull"), number(&game, foe(), "shields")), (14, 4));

    play(&mut game, &[], |play| play.skip());
    assert!(game.unit(hero()).unwrap().is_done() && game.unit(foe()).unwrap().is_up());
    play(&mut game, &[13], |play| play.enemies());
    assert_eq!((game.round(), number(&game, hero(), "shields")), (2, 1));
    act(&mut game, &[12], Verb::Shields);
    assert_eq!(number(&game, hero(), "shields"), 2);
    act(&mut game, &[], Verb::Done);
    play(&mut game, &[], |play| play.settle());
    assert_eq!(ids(game.up()), [foe()]);

    play(&mut game, &[], |play| play.damage(hero(), &Expr::constant(3), true));
    play(&mut game, &[1], |play| play.heal(hero(), &Expr::dice(1, 4)));
    play(&mut game, &[], |play| play.end_fight());
    assert_eq!((game.has_fight(), number(&game, hero(), "hull")), (false, 8));
    act(&mut game, &[], Verb::Rest);
    assert_eq!(number(&game, hero(), "hull"), 10);
    play(&mut game, &[], |play| play.retry());
    assert!(game.has_fight() && Report::default().lines.is_empty());
}

#[test]
fn a_unit_answers_for_itself() {
    let game = duel("opposed", "adventurer owner=ann pos=3,4 height=2", "ogre hidden=yes");
    let (ours, theirs) = (game.unit(hero()).unwrap(), game.unit(foe()).unwrap());
    assert_eq!((theirs.name(), theirs.template(), theirs.system()), ("Ogre", "ogre", "opposed"));
    assert_eq!((ours.owner(), theirs.owner()), (Some(&MemberId::new("ann")), None));
    assert_eq!(ours.position().map(Position::coordinates), Some((3.0, 4.0)));
    assert_eq!((ours.side(), theirs.side()), (Side::Players, Side::default()));
    match theirs.side() {
        Side::Enemies => assert_eq!(theirs.side().name(), "enemies"),
        Side::Players => panic!("{theirs:?}"),
    }
    assert!(theirs.is_automatic() && !ours.is_automatic() && !ours.is_shared());
    assert!(theirs.is_active() && !theirs.is_out());
    assert_eq!((theirs.health(), theirs.condition()), ((30, 30), "unhurt"));

    let stats = ours.stats();
    for (name, value) in [
        ("max_hp", StatValue::Number(24)),
        ("height", StatValue::Metres(2.0)),
        ("size", StatValue::Text("medium".into())),
        ("weapons", StatValue::List(vec!["sword".into(), "bow".into()])),
    ] {
        assert!(stats.contains(&(name.into(), value)), "{name}: {stats:?}");
    }

    assert!(theirs.is_seen_by(&Viewer::Public) && !theirs.is_known_to(&Viewer::Public));
    for lines in [vec![theirs.summary()], theirs.sheet(), vec![theirs.veil("30", String::new())]] {
        assert!(words(&lines, &Viewer::Gm).contains("30"));
        assert!(!words(&lines, &Viewer::Public).contains("30"));
    }
}

#[test]
fn the_roster_changes() {
    let mut game = duel("opposed", "adventurer", "ogre");
    let before = game.unit(foe()).unwrap().clone();
    play(&mut game, &[], |play| play.set(foe(), &settings("str=77 reserve=yes"), &LIBRARY));
    let ogre = game.unit(foe()).unwrap();
    assert!(words(&ogre.differences(&before), &Viewer::Gm).contains("77"));
    assert_eq!(words(&[ogre.if_seen("here")], &Viewer::Public), "");
    assert_eq!(values(&game.unit_names(&Viewer::Public)), [hero()]);
    assert!(game.has_unit_called("ADVENTURER") && !game.has_unit_called("ogre"));

    let copy = ogre.travelling(UnitId::new(3), &settings("name=Twin"), &LIBRARY).unwrap();
    assert_eq!((copy.name(), copy.number_named("str")), ("Twin", Some(77)));
    let blank = |id| LIBRARY.blank("opposed", "Rat", UnitId::new(id), &settings("hp=2")).unwrap();
    play(&mut game, &[], |play| play.add_copies(vec![blank(4), blank(5)]));
    play(&mut game, &[], |play| play.remove(foe()));
    let names: Vec<&str> = game.units().into_iter().map(Unit::name).collect();
    assert_eq!(names, ["Adventurer", "Rat 1", "Rat 2"]);

    play(&mut game, &[], |play| play.give(hero(), "club", None, &[], &LIBRARY));
    play(&mut game, &[], |play| play.take(hero(), "bow"));
    let mut belongings = values(&game.unit(hero()).unwrap().belonging_names());
    belongings.sort();
    assert_eq!(belongings, ["club", "potion", "sword"]);

    let effect = Effect::new(&game, "blessed", &settings("str=+3 rounds=2")).unwrap();
    play(&mut game, &[], |play| play.add_effect(hero(), effect));
    assert_eq!(values(&game.unit(hero()).unwrap().effect_names()), ["blessed"]);
    assert_eq!(number(&game, hero(), "str"), 5);
    play(&mut game, &[], |play| play.remove_effect(hero(), "bless"));
    assert_eq!(number(&game, hero(), "str"), 2);
}

#[test]
fn actions_are_plain_data() {
    let mut action = Action::attack(Some("bow"), foe());
    let Action { verb, modifier, behind, lead, using, done, .. } = action.clone();
    assert_eq!(verb, Verb::Attack(vec![Strike::new(Some("bow"), foe())]));
    assert_eq!((modifier, behind, lead, using, done), (0_i64, false, false, vec![], false));
    assert!(action.needs_turn() && action.begins_fight() && action.targets() == [foe()]);
    action.verb = Verb::Rest;
    assert!(!action.needs_turn() && !action.begins_fight() && action.targets().is_empty());
    assert_eq!(Strike::new(None, foe()).parts(), (None, foe()));
    assert_eq!(Usage::new("heal", Some(hero())).parts(), ("heal", Some(hero())));
}

#[test]
fn units_move() {
    let mut game = duel("opposed", "adventurer pos=0,0", "ogre pos=20,0");
    for (heading, end) in [
        (Heading::To("3,0".parse().unwrap()), "3,0"),
        (Heading::Toward(foe(), None), "8,0"),
        (Heading::Away(foe(), Some(1.5)), "6.5,0"),
    ] {
        act(&mut game, &[], Verb::Move(heading));
        assert_eq!(game.unit(hero()).unwrap().position().unwrap().to_string(), end);
    }
    assert!("north".parse::<Position>().is_err());
}

#[test]
fn a_hero_checks_supports_uses_and_loots() {
    let mut game = duel("destiny", "brannoc", "vorrakai");
    let check = Verb::Check(vec!["brawn".into()], Some(9));
    assert_eq!(act(&mut game, &[3, 3], check).tone, Tone::Success);
    play(&mut game, &[], |play| play.damage(hero(), &Expr::constant(10), true));
    act(&mut game, &[], Verb::Use(Usage::new("potion", None)));
    assert_eq!(number(&game, hero(), "health"), 26);

    let begun = game.if_begun(&Settings::default()).unwrap();
    let alone = begun.check(hero(), &Action::new(Verb::Support), &Settings::default());
    assert!(alone.is_err());

    let mut attack = Action::attack(None, foe());
    (attack.using, attack.modifier) = (vec![Usage::new("deep-wound", None)], 20);
    play(&mut game, &[1, 1, 6, 6, 2, 3], |play| play.act(hero(), &attack));
    assert_eq!(number(&game, foe(), "health"), 40 - 6);
    play(&mut game, &[], |play| play.damage(foe(), &Expr::constant(99), false));

    let unit = game.unit(hero()).unwrap();
    assert!(values(&game.usable_names(unit)).contains(&"riposte".into()));
    assert_eq!(values(&game.gear_names(unit)), ["axe", "shield"]);
    assert!(values(&game.reward_names(unit)).contains(&"rune-of-might".into()));
    act(&mut game, &[], Verb::Loot("rune-of-might".into(), Some("axe".into())));
    assert_eq!(number(&game, hero(), "brawn"), 4);
}

#[test]
fn a_game_lists_arms_and_attacks() {
    let game = duel("drakensang", "mage", "orc");
    let arms = game.arms(game.unit(hero()).unwrap());
    let Arm { id, name, aim, range, .. } = &arms[0];
    assert_eq!(
        (&id[..], &name[..], *aim, *range),
        ("flamedart", "Flamedart", Aim::Foe, Some(25.0))
    );
    assert_eq!(arms[1].aim, Aim::Friend);

    let game = duel("titan", "warhound", "stompa");
    let (ours, theirs) = (game.unit(hero()).unwrap(), game.unit(foe()).unwrap());
    assert!(game.arms(ours).iter().any(|arm| arm.id == "shields" && arm.aim == Aim::Oneself));
    let attacks = game.attacks(ours, theirs);
    assert!(attacks.iter().any(|(_, it)| *it == Action::attack(Some("vulcan"), foe())));
    assert_eq!(game.standard_attack(ours, theirs).unwrap().targets(), [foe()]);
}

#[test]
fn settings_hold_house_rules() {
    let (mut settings, game) = (Settings::default(), Game::of_system("opposed").unwrap());
    settings.set_block_turns(true);
    assert!(settings.block_turns() && Settings::house_rule_names().contains(&"clash"));
    assert_eq!(settings.set_house_rule("clash", "CANCEL"), Ok("cancel".into()));
    assert!(settings.set_house_rule("clash", "maybe").is_err());
    let rules = settings.house_rules(&game);
    assert_eq!((rules[0].0, &rules[0].1[..]), ("clash", "cancel"));
}
