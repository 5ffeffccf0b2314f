//! What a program stored with serde must read back as the same values.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_str, json, to_value};
use volley_dice::Expr;
use volley_rules::{
    Action, Change, Effect, Game, Heading, Line, MemberId, Pack, Settings, Side, Span, StatValue,
    Strike, Timestamp, Tone, Unit, Usage, Verb,
};

use super::library::FORGE;
use super::{LIBRARY, duel, foe, hero, number, play, settings};

/// The value is written and read as `released`.
#[track_caller]
fn check<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T, released: Value) {
    assert_eq!(to_value(&value).unwrap(), released);
    assert_eq!(from_str::<T>(&released.to_string()).unwrap(), value);
}

/// Reads a part of `stored.json`. It may be written anew in another form, if that reads back too.
#[track_caller]
fn stored<T: Serialize + DeserializeOwned + PartialEq + Debug>(name: &str) -> T {
    let all: Value = from_str(include_str!("stored.json")).unwrap();
    let value: T = from_str(&all[name].to_string()).unwrap();
    assert_eq!(from_str::<T>(&serde_json::to_string(&value).unwrap()).unwrap(), value);
    value
}

#[test]
fn small_values_keep_their_form() {
    check(MemberId::new("ann"), json!("ann"));
    check(Timestamp::from_seconds(9), json!(9));
    check([Side::Players, Side::Enemies], json!(["players", "enemies"]));
    check(
        [Tone::Neutral, Tone::Failure, Tone::Success, Tone::Fumble, Tone::Crit, Tone::Refusal],
        json!(["neutral", "failure", "success", "fumble", "crit", "refusal"]),
    );

    let line = Line::from("a").strong("b").faint("c").code("d").good("e").bad("f");
    let line = line.span(Span::Struck("g".into())).span(Span::Channel("h".into()));
    let line = line.span(Span::Mention(MemberId::new("i")));
    let line = line.span(Span::Time(Timestamp::from_seconds(9)));
    check(
        line.secret(Some(&MemberId::new("ann")), "3".into(), Line::new()),
        json!(["a", {"strong": "b"}, {"faint": "c"}, {"code": "d"}, {"good": "e"}, {"bad": "f"},
            {"struck": "g"}, {"channel": "h"}, {"mention": "i"}, {"time": 9},
            {"keeper": "ann", "secret": ["3"], "cover": []}]),
    );

    let list = StatValue::List(vec!["b".into()]);
    let stats = [StatValue::Number(1), StatValue::Metres(1.5), StatValue::Text("a".into()), list];
    assert_eq!(to_value(stats).unwrap(), json!([1, 1.5, "a", ["b"]]));

    let mut settings = Settings::default();
    check(settings.clone(), json!({}));
    settings.set_block_turns(true);
    settings.set_house_rule("clash", "cancel").unwrap();
    check(settings, json!({"block_turns": true, "house_rules": {"clash": "cancel"}}));
}

#[test]
fn actions_keep_their_form() {
    let mut action = Action::new(Verb::Support);
    (action.modifier, action.lead, action.using) = (2, true, vec![Usage::new("heal", Some(foe()))]);
    check(
        action,
        json!({"verb": "support", "modifier": 2, "behind": false, "lead": true,
            "using": [{"id": "heal", "on": 2}], "done": false}),
    );
    let strike = Strike::new(Some("bow"), foe());
    check(Verb::Attack(vec![strike]), json!({"attack": [{"arm": "bow", "target": 2}]}));
    check(Verb::Slots(3, foe()), json!({"slots": [3, 2]}));
    check(Verb::Use(Usage::new("potion", None)), json!({"use": {"id": "potion", "on": null}}));
    check(Verb::Check(vec!["speed".into()], Some(9)), json!({"check": [["speed"], 9]}));
    check(Verb::Loot("rune".into(), Some("axe".into())), json!({"loot": ["rune", "axe"]}));
    check([Verb::Shields, Verb::Rest, Verb::Done], json!(["shields", "rest", "done"]));
    check(Verb::Move(Heading::To("1,2.5".parse().unwrap())), json!({"move": {"to": [1.0, 2.5]}}));
    check(Heading::Toward(foe(), None), json!({"toward": [2, null]}));
    check(Heading::Away(foe(), Some(1.5)), json!({"away": [2, 1.5]}));
}

#[test]
fn a_stored_game_plays_on() {
    let mut game: Game = stored("game");
    assert_eq!((game.system(), game.round(), number(&game, foe(), "chp")), ("powerquest", 1, 5));
    assert_eq!(&stored::<Unit>("unit"), game.unit(foe()).unwrap());
    assert_eq!(from_str::<Game>("{}").unwrap(), Game::default());

    // The fireball's damage and its burning are both taken back, so the round ends without a die.
    play(&mut game, &[], |play| play.reverse(&stored::<Vec<Change>>("changes")));
    play(&mut game, &[], |play| play.skip());
    assert_eq!((game.round(), number(&game, foe(), "chp")), (2, 22));
    play(&mut game, &[], |play| play.damage(foe(), &Expr::constant(3), false));
    assert_eq!(number(&game, foe(), "chp"), 20);
}

#[test]
fn a_stored_effect_and_a_stored_pack_work() {
    let mut game = duel("powerquest", "wielder", "bandit");
    let typed = Effect::new(&game, "cursed", &settings("rounds=2 damage=1d4 hit=-5")).unwrap();
    assert_eq!(stored::<Effect>("effect"), typed);
    assert_eq!(from_str::<Effect>("{}").unwrap(), Effect::default());
    play(&mut game, &[], |play| play.add_effect(hero(), stored("effect")));
    assert_eq!(number(&game, hero(), "hit"), 55);

    // That release marked no template as a monster, so none was inherited as one.
    let forge = FORGE.replace("hull = 20,", "hull = 20, monster = false,");
    assert_eq!(stored::<Pack>("pack"), Pack::parse(&forge, &LIBRARY).unwrap());
}
