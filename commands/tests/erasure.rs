//! `/erase me`: nothing of the member is left, and nothing else is lost.

use volley_commands::{Input, Member, MemberId, Outcome, Place, Request, Write, verify};

use crate::table::{REFEREE, Server, speaker};

const ID: &str = "731904628815532104";
const NAMES: [&str; 2] = ["Zebediah", "Quorrin \"Q\" Vex"];

/// A server in which `zeb` speaks as a member of Discord's, who may change their name.
struct Guild {
    server: Server,
    name: &'static str,
}

impl Guild {
    fn new(name: &'static str) -> Self {
        Self { server: Server::new(5), name }
    }

    fn try_say(&mut self, line: &str) -> Outcome {
        let line = line.replace("@zeb", &format!("<@{ID}>"));
        match speaker(&line) {
            ("zeb", text) => {
                let member = Member::new(MemberId::new(ID), self.name, false);
                let (place, input) = (self.server.place.clone(), Input::Line(text.into()));
                self.server.run(&Request::new(place, member, self.server.now, [7; 32], input))
            }
            _ => self.server.say(&line),
        }
    }

    /// Plays lines that must all be accepted, and gives what the last one said.
    #[track_caller]
    fn play(&mut self, lines: &[&str]) -> String {
        let mut text = String::new();
        for line in lines {
            let outcome = self.try_say(line);
            text = self.server.text(&outcome);
            assert!(!outcome.is_refusal(), "{line}: {text}");
        }
        text
    }

    /// Takes the remaining steps, and counts them.
    fn finish(&mut self) -> usize {
        for steps in 0.. {
            // It has nothing cached, as after a restart.
            let referee = if steps == 1 { &crate::table::new_referee() } else { &*REFEREE };
            let writes = referee.continue_erasure("server", &self.server.store).unwrap();
            if writes.is_empty() {
                return steps;
            }
            let size = |write: &Write| match write {
                Write::Put(key, value) => key.len() + value.len(),
                Write::Delete(key) | Write::Erase(key) => key.len(),
            };
            assert!(writes.iter().map(size).sum::<usize>() < 256 << 10);
            writes.into_iter().for_each(|write| write.apply(&mut self.server.store));
        }
        unreachable!()
    }

    fn erase(&mut self) {
        self.play(&["zeb: /erase me confirm"]);
        self.finish();
    }

    fn keys_with(&self, words: &[&str]) -> Vec<String> {
        let pairs = self.server.store.iter();
        let pairs = pairs.map(|(key, value)| format!("{key} {}", String::from_utf8_lossy(value)));
        let has = |pair: &String| words.iter().any(|it| pair.to_lowercase().contains(it));
        pairs.filter(has).collect()
    }

    #[track_caller]
    fn assert_no_trace(&self) {
        assert_eq!(self.keys_with(&[ID, "zebediah", "quorrin"]), [""; 0]);
    }

    fn export(&mut self) -> String {
        let outcome = self.try_say("/export json");
        String::from_utf8(outcome.posts()[0].files()[0].bytes().to_vec()).unwrap()
    }

    fn entries(&self) -> usize {
        self.server.store.keys().filter(|key| key.contains("/log/")).count()
    }
}

/// Two tables at which the member has done something of every kind.
fn campaign() -> Guild {
    let mut guild = Guild::new(NAMES[0]);
    guild.server.place = Place::new("server", "si/de");
    guild.play(&["zeb: /fight start titan", "zeb: /join warhound", "zeb: /fight end"]);
    // That unit now waits on the bench.
    guild.play(&["zeb: /fight start powerquest", "zeb: /vote open left | right", "zeb: /away 3d"]);
    guild.server.place = Place::new("server", "table");
    guild.play(&[
        "/fight start titan",
        "/config deadline=1h",
        "zeb: /join warhound name=Zebediah",
        "bob: /join warhound name=Rex",
        "/add stompa x10",
        "/add warhound name=Spy side=players reserve=on owner=@zeb",
        "/set Spy hull=3",
        "/remove Spy",
        "/set Zebediah hidden=on",
        "zeb: /sheet save",
        "bob: /sheet save",
        "zeb: /macro set sneak 1d20+4071",
        "bob: /macro set smash 2d6",
        "/initiative",
        "/damage Zebediah 1",
        "zeb: /roll 1d20",
        "/amend /roll 1d20+1",
        "zeb: /roll secret 1d20 # whisper",
        "zeb: /orders default if hull < 4072 done",
        "bob: /orders default done",
        "/call 1d6 best of 3",
        "zeb: /roll 1d6",
        "/vote open follow Zebediah | flee",
        "zeb: /vote cast 1",
        "/undo",
    ]);
    guild.name = NAMES[1];
    guild.play(&[
        "zeb: /vote cast 2",
        "bob: /vote cast 1",
        "/gm add @zeb",
        "zeb: /roll 2d6 rolled 3 4",
    ]);
    guild.play(&["bob: /roll 1d6 # for @zeb", "zeb: /away 2d"]);
    guild.server.wait(4_000);
    guild
}

#[test]
fn nothing_of_the_member_is_left_and_no_undo_brings_any_back() {
    let mut guild = campaign();
    let (entries, before) = (guild.entries(), guild.server.store.clone());
    assert!(guild.play(&["zeb: /erase me"]).contains("/erase me confirm"));
    assert!(guild.try_say("zeb: /erase me now").is_refusal() && guild.server.store == before);

    assert!(guild.try_say("zeb: /erase me confirm").posts().is_empty());
    guild.finish();
    guild.assert_no_trace();
    assert_eq!(guild.keys_with(&["+4071", "< 4072", ":4072"]), [""; 0]);
    assert_eq!(guild.entries(), entries);
    assert!(guild.play(&["bob: /macro list"]).contains("smash"));
    assert!(guild.play(&["bob: /sheet list"]).contains("Rex"));
    assert!(guild.play(&["bob: /orders"]).contains("done"));
    guild.server.assert_loads_cold();

    let mut undone = 0;
    while !guild.try_say("/undo").is_refusal() {
        guild.assert_no_trace();
        undone += 1;
    }
    assert!(undone > 10);
    guild.play(&["/seed reveal"]);
    let export = guild.export();
    assert!(export.contains("Someone rolls"), "{export}");
    verify(export.as_bytes()).unwrap();
}

#[test]
fn what_the_member_kept_secret_is_left_to_the_gms() {
    let mut guild = campaign();
    let seen = |guild: &mut Guild, who: &str| {
        let count = guild.entries();
        let read = |number| {
            let outcome = guild.try_say(&format!("{who}: /log #{number}"));
            guild.server.text(&outcome)
        };
        (1..count).map(read).collect::<String>()
    };
    guild.erase();
    for who in ["bob", "zeb"] {
        let log = seen(&mut guild, who);
        assert!(!log.contains("whisper") && !log.contains("Spy"), "{log}");
    }
    let log = seen(&mut guild, "gm");
    assert!(log.contains("whisper") && log.contains("Spy") && !log.contains("/vote cast 2"));
}

#[test]
fn a_long_log_reads_as_erased_at_once_and_is_rewritten_in_bounded_steps() {
    let mut guild = campaign();
    let long = format!("zeb: /roll 1d20 # {}", "la ".repeat(30));
    guild.play(&[long.as_str(); 1_500]);
    guild.play(&["/remove Zebediah"]);
    assert!(guild.play(&["zeb: /erase me confirm"]).contains("background"));
    assert!(!guild.keys_with(&[ID]).is_empty());
    let shown = guild.export() + &guild.play(&["/undo"]) + &guild.play(&["/log 20"]);
    assert!(![ID, "Zebediah", "Quorrin"].iter().any(|it| shown.contains(it)));

    // What they do from now on is theirs again.
    guild.name = "Newcomer";
    guild.play(&["zeb: /roll 1d4"]);
    assert!(guild.finish() > 2);
    assert_eq!(guild.keys_with(&["zebediah", "quorrin"]), [""; 0]);
    assert_eq!(guild.keys_with(&[ID]).len(), 2, "their profile and one entry");
}

#[test]
fn a_table_that_loses_its_only_gm_plays_on_and_goes_to_no_player() {
    let mut guild = Guild::new(NAMES[0]);
    guild.play(&["zeb: /fight start titan", "zeb: /join warhound name=Fang"]);
    guild.play(&["bob: /join warhound name=Rex", "zeb: /add stompa", "zeb: /config enemies=auto"]);
    guild.play(&["zeb: /add stompa name=Lurker reserve=on", "zeb: /initiative"]);
    while guild.server.table("bob")["up"].as_array().unwrap().contains(&"Rex".into()) {
        guild.play(&["bob: /done"]);
    }
    guild.erase();
    guild.server.wait(1);
    guild.assert_no_trace();
    assert_eq!(guild.server.table("bob")["up"], serde_json::json!(["Rex"]));
    for line in ["bob: /fight start titan", "bob: /gm claim", "bob: /gm add @bob", "zeb: /next"] {
        assert!(guild.try_say(line).is_refusal(), "{line}");
    }
    assert!(!guild.play(&["bob: /status"]).contains("Lurker"));
    assert!(guild.play(&["/gm claim"]).ends_with("GMs: @gm"));
    guild.play(&["/set Fang owner=@cat"]);
}

#[test]
fn a_unit_that_is_up_then_waits_on_the_gm() {
    let mut guild = Guild::new(NAMES[0]);
    guild.play(&["/fight start titan", "/config deadline=1h enemies=auto", "/add stompa"]);
    guild.play(&["zeb: /join warhound name=Fang", "/initiative"]);
    assert!(!guild.play(&["/waiting"]).contains("Fang"));
    guild.erase();
    guild.assert_no_trace();
    assert!(guild.play(&["/waiting"]).contains("Fang"));
    assert!(guild.try_say("zeb: /done").is_refusal());
    guild.play(&["/done as Fang"]);
}

#[test]
fn a_unit_loses_its_players_earlier_name_and_even_a_common_one() {
    let mut guild = Guild::new(NAMES[0]);
    guild.play(&["/fight start titan", "zeb: /join warhound name=Zebediah", "/damage Zebediah 1"]);
    guild.play(&[
        "/add Quorrin hull=3 side=players owner=@zeb",
        "/add warhound name=Hull owner=@zeb",
    ]);
    for name in ["Quorrin", "Hull"] {
        guild.name = name;
        guild.play(&["zeb: /roll 1d6"]);
    }
    guild.play(&["/damage Zebediah 1", "/undo"]);
    guild.erase();
    guild.play(&["/undo redo"]);
    guild.assert_no_trace();
    let table = guild.server.table("gm");
    let mut names: Vec<_> =
        table["units"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    assert_eq!(names, ["Someone", "Someone 2", "Someone 3"]);
}

#[test]
fn a_name_that_means_something_else_too_goes_only_where_it_names_the_member() {
    for name in ["hull", "Stompa", "bob", "3", "1d20", "roll", "rolled 3"] {
        let mut guild = Guild::new(name);
        let others = ["/fight start titan", "/add stompa", "/set stompa hull=3"];
        guild.play(&others);
        guild.play(&["bob: /roll 1d20 # hull", "/roll 1d20 rolled 3", "/gm add @zeb"]);
        guild.play(&["zeb: /roll 1d20 rolled 3", "/seed reveal"]);
        let lines = |export: &str| export.lines().map(str::to_owned).collect::<Vec<_>>();
        let before = lines(&guild.export());
        guild.erase();
        let export = guild.export();
        verify(export.as_bytes()).unwrap();
        let changed: Vec<_> =
            lines(&export).into_iter().filter(|it| !before.contains(it)).collect();
        assert_eq!(changed.len(), 2, "{name}: {changed:#?}");
        assert!(changed[1].contains("Someone rolls") && changed[1].contains("/roll 1d20 rolled 3"));
        assert_eq!(guild.keys_with(&[ID]), [""; 0]);
    }
}

#[test]
fn it_reaches_one_server_with_its_held_posts_and_all_of_a_direct_message() {
    let mut guild = Guild::new(NAMES[0]);
    let direct = format!("dm-{ID}");
    for server in ["server", "server2", &direct] {
        guild.server.place = Place::new(server, "table");
        guild.play(&["zeb: /macro set sneak 1d6"]);
    }
    guild.play(&["zeb: /erase me confirm"]);
    assert!(guild.keys_with(&[&direct]).is_empty());

    guild.server.place = Place::new("server", "table");
    guild.play(&["/fight start titan", "/add stompa", "/config enemies=auto"]);
    let posts = ["zeb: /join warhound", "/initiative"].map(|it| guild.try_say(it).posts().to_vec());
    let key = guild.server.place.host_key("held");
    guild.server.store.insert(key.clone(), serde_json::to_vec(&posts).unwrap());
    guild.erase();
    let left = guild.keys_with(&[ID, "zebediah"]);
    assert!(!left.is_empty() && left.iter().all(|it| it.starts_with("s/server2/")), "{left:?}");
    let held: Vec<Vec<volley_commands::Message>> =
        serde_json::from_slice(&guild.server.store[&key]).unwrap();
    assert!(guild.server.render(&held[0][0]).contains("Someone"));
}
