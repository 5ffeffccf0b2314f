//! A system that is made at run time, as one from a file would be, gets all that a built-in one has.

use crate::dice::{Dice, Role};
use crate::model::action::{Means, Verb};
use crate::model::event::Act;
use crate::model::field::{Field, Fields, Slot};
use crate::model::number::Number;
use crate::model::phrase::Illegal;
use crate::model::roll::{Cause, Damage, Throw};
use crate::model::schema::{Order, Schema};
use crate::resolve::system::{Rules, System};
use crate::resolve::{Resolver, check_common, resolve_common};
use crate::storage::StoredGame;
use crate::{Action, Aim, Game, Library, Play, Refusal, Settings, Span, Unit, UnitId, Viewer};

const GRIT: Slot = Slot(0);
const MIGHT: Slot = Slot(1);
const HERO: UnitId = UnitId::new(1);
const BRUTE: UnitId = UnitId::new(2);

/// A punch deals a d6 and might. The rule says nothing of secrets.
struct Brawl;

impl Rules for Brawl {
    fn arms(&self, _: &Unit) -> Vec<Means> {
        vec![Means { id: "punch".into(), name: "Punch".into(), aim: Aim::Foe, range: None }]
    }

    fn check(&self, game: &Game, unit: &Unit, action: &Action) -> Result<(), Illegal> {
        match action.verb {
            Verb::Attack(_) => unit.require_action(),
            _ => check_common(game, unit, action),
        }
    }

    fn resolve(&self, play: &mut Resolver<'_>, by: UnitId, action: &Action) -> Result<(), Illegal> {
        let [on] = action.targets()[..] else { return resolve_common(play, by, action) };
        play.begin_act(by, Act::Attack(on));
        let amount = Number::open(play.dice.die(Role::DAMAGE, 6)?) + play.game.get(by)?.stat(MIGHT);
        play.emit(|| Damage::new(on, Cause::Hit, Throw::of(amount)));
        play.wound(on, amount.value)?;
        play.record_hit(by, on, amount.value)?;
        play.spend_action(by)
    }
}

struct Threes;

impl Dice for Threes {
    fn die(&mut self, _: Role, _: u32) -> Result<u32, Refusal> {
        Ok(3)
    }
}

fn library() -> Library {
    let schema = Schema {
        id: String::from("brawl").into(),
        title: String::from("Tavern Brawl").into(),
        stats: Fields::new([Field::pool("grit", 9_000, ""), Field::number("might", 1, "")]),
        formulas: None,
        health: GRIT,
        mind: None,
        out: "floored".into(),
        things: Vec::new(),
        options: Fields::default(),
        house_rules: Vec::new(),
        order: Order::Sides,
        verbs: Vec::new(),
        clauses: Vec::new(),
        reach: 1.0,
    };
    let mut library = Library::default();
    library.systems = [System::new(schema, Brawl)].into();
    let pack = "name = 'inn'\nsystem = 'brawl'\nunits.brute = { might = 7331, hidden = true }";
    library.with_source(pack).unwrap()
}

/// The game after one round, and what `viewer` is told of it.
fn one_round(library: &Library, viewer: &Viewer) -> (Game, String) {
    let (mut game, settings, mut dice) = (Game::default(), Settings::default(), Threes);
    let mut play = Play::new(&mut game, &settings, &mut dice);
    play.start_fight("brawl", &[], library).unwrap();
    let side = [("side".to_owned(), "players".to_owned())];
    play.add(library.blank("brawl", "Hero", HERO, &side).unwrap()).unwrap();
    play.add(library.recruit("brawl", "brute", BRUTE, &[]).unwrap()).unwrap();
    play.act(HERO, &Action::attack(None, BRUTE)).unwrap();
    play.enemies().unwrap();
    let lines = play
        .into_story()
        .cards
        .into_iter()
        .flat_map(|card| [vec![card.headline], card.lines, card.small_print].concat());
    let spans: Vec<Span> = lines.flat_map(|line| line.show(viewer)).collect();
    (game, spans.iter().filter_map(Span::words).collect())
}

#[test]
fn it_plays_with_minds_and_odds() {
    let (game, _) = one_round(&library(), &Viewer::Gm);
    assert_eq!((game.rules().title(), game.round()), ("Tavern Brawl", 2));
    assert_eq!(game.unit(HERO).unwrap().number_named("grit"), Some(9_000 - 7_334));
    let punch = Action::attack(None, BRUTE);
    let odds = game.attack_odds(HERO, &punch, &Settings::default(), &mut Threes).unwrap();
    assert!((odds.damage().mean() - 4.5).abs() < 1e-9 && odds.samples().is_none());
}

#[test]
fn its_secrets_are_kept_without_its_asking() {
    assert!(one_round(&library(), &Viewer::Gm).1.contains("7334 damage"));
    let (_, public) = one_round(&library(), &Viewer::Public);
    assert!(public.contains("4 damage") && public.contains("Brute is hurt"), "{public}");
    assert!(!public.contains("7334") && !public.contains("8996"), "{public}");
}

#[test]
fn its_games_are_stored_by_name_and_loaded_with_it() {
    let library = library();
    let (game, _) = one_round(&library, &Viewer::Gm);
    let json = serde_json::to_string(&game).unwrap();
    assert!(json.contains(r#""might":7331"#), "{json}");
    let stored: StoredGame = serde_json::from_str(&json).unwrap();
    assert!(stored.clone().load(&Library::default()).is_err());
    assert_eq!(stored.load(&library).unwrap(), game);
}
