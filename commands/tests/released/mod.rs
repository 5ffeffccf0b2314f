//! Every public item of release 0.1.0, used as a host built on it would. Only add to this.

#![allow(deprecated, clippy::type_complexity)]

mod signatures;

use std::collections::BTreeMap;

use serde_json::{from_value, json, to_value};
use volley_commands::{
    Input, MAX_EXPORT, MAX_FILE, MAX_LINE, Member, MemberId, Message, Outcome, Place, Referee,
    Request, Span, Timestamp, Tone, View, ViewError, Write, commands, due, find, parse_duration,
    reference, verify,
};

use crate::table::REFEREE;

const NOW: u64 = 1_800_000_000;
const PACK: &str = "name = 'forge'\nsystem = 'titan'\nunits.mauler = { hull = 21 }";

/// A store of one's own, which may be broken.
#[derive(Default)]
struct Store {
    pairs: BTreeMap<String, Vec<u8>>,
    is_broken: bool,
}

impl View for Store {
    fn get(&self, key: &str) -> Result<Option<Vec<u8>>, ViewError> {
        if self.is_broken { Err(ViewError::new("no disk")) } else { View::get(&self.pairs, key) }
    }

    fn scan(&self, prefix: &str, limit: usize) -> Result<Vec<(String, Vec<u8>)>, ViewError> {
        if self.is_broken { Err(ViewError::new(5)) } else { self.pairs.scan(prefix, limit) }
    }
}

impl Store {
    #[track_caller]
    fn run(&mut self, request: &Request) -> Outcome {
        let mut outcome = REFEREE.run(request, self);
        assert!(!outcome.is_refusal(), "{request:?}: {outcome:?}");
        for write in outcome.take_writes() {
            let (Write::Put(key, _) | Write::Delete(key) | Write::Erase(key)) = &write;
            assert!(key.starts_with("s/") || key.starts_with("due/"), "{key}");
            write.apply(&mut self.pairs);
        }
        outcome
    }

    #[track_caller]
    fn play(&mut self, lines: &[&str]) -> Outcome {
        lines.iter().fold(Outcome::default(), |_, line| self.run(&typed(line)))
    }
}

fn place() -> Place {
    Place::new("server", String::from("tavern"))
}

fn request(place: Place, input: Input) -> Request {
    let member = Member::new(MemberId::new("7"), "Ann", true);
    Request::new(place, member, Timestamp::from_seconds(NOW), [42; 32], input)
}

fn typed(line: &str) -> Request {
    request(place(), Input::Line(line.into()))
}

#[test]
fn a_fight_gives_posts_boards_buttons_and_timers() {
    let mut store = Store::default();
    store.play(&["/fight start titan", "/config deadline=1h", "/add stompa"]);
    store.run(&typed("/add warhound side=players owner=@bob").with_mentions_by_name());
    let outcome = store.play(&["/initiative"]);
    assert!(outcome.is_by_gm() && outcome.reply().is_none());
    let post = &outcome.posts()[0];
    assert!(!post.title().is_empty() && post.footer().contains("#5"));
    assert_eq!(post.pings(), [MemberId::new("bob")]);
    assert!(post.lines().concat().contains(&Span::Mention(MemberId::new("bob"))));
    let board = outcome.boards()[0].board().unwrap();
    assert!(board.is_pinned() && !board.is_finished());

    let button = post.buttons().iter().rfind(|it| it.typed().starts_with("/attack")).unwrap();
    assert!(!button.label().is_empty());
    let pressed = request(place(), Input::Button(button.id().into()));
    assert!(!pressed.is_read_only() && typed("/status").is_read_only());
    store.run(&pressed);

    let (time, table) = due(&store, 5).unwrap().remove(0);
    assert_eq!((time.seconds(), &table), (NOW + 2_700, &place()));
    assert_eq!(store.run(&Request::due(table, time, [1; 32])).posts().len(), 1);
    assert!(store.run(&request(place(), Input::Due)).posts().is_empty());

    let ended = store.play(&["/fight end"]);
    let last = ended.boards()[0].board().unwrap();
    assert!(last.is_finished() && last.key() == board.key());
    assert_eq!(REFEREE.snapshot(&typed(""), &store).unwrap()["units"][1]["name"], "Stompa");
}

#[test]
fn dice_follow_the_entropy_and_the_event() {
    let roll = typed("/roll 1d1000000");
    let first = Store::default().run(&roll).totals().unwrap()[0];
    let roll = roll.with_event("event");
    assert_eq!((roll.event(), roll.place()), (Some("event"), &place()));
    assert_eq!([first, Store::default().run(&roll).totals().unwrap()[0]], [295_791, 394_783]);
}

#[test]
fn a_post_is_rolled_when_asked_or_inline() {
    let post = |id: &str, asked| {
        request(place(), Input::Post { id: id.into(), text: "I swing [[1d6]]".into(), asked })
    };
    let mut store = Store::default();
    assert!(store.run(&post("1", false)).posts().is_empty());
    assert_eq!(store.run(&post("2", true)).posts().len(), 1);
    store.run(&typed("/config inline=on").with_posts_seen());
    assert_eq!(store.run(&post("3", false).with_posts_seen()).posts().len(), 1);
}

#[test]
fn files_go_in_and_come_out() {
    let mut store = Store::default();
    store.run(&typed("/pack import").with_file("forge.toml", PACK.into()));
    let completions = REFEREE.complete(&typed("/add maul"), &store);
    assert_eq!(completions[0].text(), "mauler");
    assert!(completions[0].label().to_lowercase().contains("mauler"));

    let file = |outcome: &Outcome| {
        outcome.reply().into_iter().chain(outcome.posts()).next().unwrap().files()[0].clone()
    };
    let odds = store.play(&["/odds 2d6"]);
    let summary = to_value(odds.odds().unwrap()).unwrap();
    assert_eq!((&summary["min"], &summary["max"]), (&json!(2), &json!(12)));
    assert!((summary["mean"].as_f64().unwrap() - 7.0).abs() < 1e-9);
    assert!(file(&odds).name().ends_with(".png") && file(&odds).alt_text().is_some());

    let export = file(&store.play(&["/roll 1d6", "/seed reveal", "/export json"]));
    assert!(verify(export.bytes()).is_ok());
    assert!(!verify(b"{}").unwrap_err().to_string().is_empty());
    assert_eq!((MAX_LINE, MAX_FILE, MAX_EXPORT), (2_000_usize, 256_usize << 10, 48_usize << 20));
}

#[test]
fn a_referee_takes_and_checks_packs() {
    assert!(Referee::new(&["name ="]).is_err());
    let referee = Referee::new(&[PACK]).unwrap();
    let heir = "name = 'heir'\nsystem = 'titan'\nunits.heir = { like = 'mauler' }";
    let checked = referee.check_packs([heir.as_bytes(), b"name ="]);
    assert!(matches!(checked[..], [Ok(_), Err(_)]), "{checked:?}");
}

#[test]
fn one_referee_serves_stores_that_share_names() {
    for hull in ["21", "34"] {
        let mut store = Store::default();
        store.run(&typed("/pack import").with_file("forge.toml", PACK.replace("21", hull).into()));
        store.play(&["/fight start titan", "/add mauler"]);
        let table = REFEREE.snapshot(&typed(""), &store).unwrap();
        assert_eq!(table["units"][0]["stats"]["hull"].to_string(), hull);
    }
}

#[test]
fn a_broken_store_refuses_and_writes_nothing() {
    let store = Store { is_broken: true, ..Store::default() };
    let mut outcome = REFEREE.run(&typed("/roll 1d6"), &store);
    assert!(outcome.is_refusal() && outcome.take_writes().is_empty());
    assert_eq!(REFEREE.snapshot(&typed(""), &store).unwrap_err().to_string(), "no disk");
    assert!(due(&store, 1).is_err());
    assert!(!volley_rules::Refusal::from(ViewError::new("no disk")).to_string().is_empty());

    let refusal = Outcome::refusal("Full.");
    assert_eq!(refusal.reply().unwrap().tone(), Tone::Refusal);
    assert_eq!(refusal.reply().unwrap().lines(), Message::notice("Full.").lines());
}

#[test]
fn a_place_has_a_parent_and_keys_for_the_host() {
    let thread = Place::new("server", "thread").in_parent("tavern");
    assert_eq!((thread.server(), thread.channel()), ("server", "thread"));
    let released = json!({"server": "server", "channel": "thread", "parent": "tavern"});
    assert_eq!(to_value(&thread).unwrap(), released);
    assert_eq!(from_value::<Place>(released).unwrap(), thread);

    let mut store = Store::default();
    store.play(&["/config system=opposed"]);
    let start = request(thread, Input::Line("/fight start".into()));
    store.run(&start);
    assert_eq!(REFEREE.snapshot(&start, &store).unwrap()["system"], "opposed");

    let key = place().host_key("boards");
    assert_eq!(key, "s/server/t/tavern/host/boards");
    Write::Put(key.clone(), b"1".into()).apply(&mut store.pairs);
    store.play(&["/erase table confirm"]);
    assert!(!store.pairs.contains_key(&key));
}

#[test]
fn a_message_that_waited_to_be_sent_reads_back() {
    let message: Message = from_value(json!({
        "title": "Ajax", "footer": "#4", "tone": "crit",
        "lines": [["a", {"strong": "b"}], []],
        "buttons": [{"label": "Done", "id": "1|/done", "typed": "/done"}],
        "pings": ["7"],
        "board": {"key": "tracker", "pinned": true, "finished": false},
    }))
    .unwrap();
    assert_eq!((message.title(), message.footer(), message.tone()), ("Ajax", "#4", Tone::Crit));
    assert_eq!(message.lines(), [vec![Span::Plain("a".into()), Span::Strong("b".into())], vec![]]);
    assert_eq!((message.buttons()[0].id(), message.pings()[0].as_str()), ("1|/done", "7"));
    assert_eq!(message.board().unwrap().key(), "tracker");
    assert_eq!(from_value::<Message>(to_value(&message).unwrap()).unwrap(), message);
    assert_eq!(from_value::<Message>(json!({})).unwrap(), Message::default());
}

#[test]
fn every_command_keeps_its_name_and_its_option() {
    let released = "\
        roll:dice, odds:dice, join:unit, initiative:rolled, attack:line, shields:line, \
        support:line, use:thing, check:test, loot:reward, rest:line, move:where, done:line, \
        status:unit, map, orders:orders, away:duration, vote cast:choice, recap, waiting, \
        log:filter, luck:member, sheet save:unit, sheet list, sheet delete:name, macro \
        set:macro, macro list, macro delete:name, export:format, rules:topic, help:command, \
        fight start:system, fight end, fight pause, fight resume, fight retry, add:unit, \
        remove:unit, set:changes, give:gift, damage:damage, heal:healing, effect:effect, \
        enemies:rolled, next:rolled, vote open:choices, vote close:choice, call:dice, undo:what, \
        amend:line, config:settings, gm add:member, gm remove:member, gm claim, pack import, \
        pack list, pack export:name, pack remove:name, seed reveal, erase table:confirm, erase \
        server:confirm";
    let found = commands().iter().map(|command| match command.option() {
        Some(option) => format!("{}:{}", command.name(), option.name()),
        None => command.name().into(),
    });
    let found: Vec<String> = found.collect();
    for command in released.split(", ") {
        // A command that took no text may have gained some, which must then be optional.
        let is_bare =
            || find(command).is_some_and(|it| it.0.option().is_none_or(|it| !it.is_required()));
        assert!(
            found.iter().any(|it| it == command) || !command.contains(':') && is_bare(),
            "{command}"
        );
    }

    let (roll, rest) = find("/roll 1d6").unwrap();
    assert_eq!((roll.name(), rest.trim(), roll.takes_file()), ("roll", "1d6", false));
    assert!(reference().contains(roll.summary()) && !roll.option().unwrap().hint().is_empty());
    assert!(find("add").unwrap().0.option().unwrap().is_required());
    assert!(find("pack import").unwrap().0.takes_file() && find("/dance").is_none());
    assert_eq!((parse_duration("1d12h"), parse_duration("soon")), (Some(129_600), None));
}
