//! The real binary, connected to a stand-in.

use std::fs::{self, File};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::stand_in::events::{MANAGE_SERVER, Speaker, TOKEN};
use super::stand_in::{Message, StandIn, World};
use crate::program::Home;

pub const CHANNEL: u64 = 20;
pub const GM: Speaker = Speaker { permissions: MANAGE_SERVER, ..Speaker::new(7, 10, CHANNEL) };
pub const ANN: Speaker = Speaker::new(8, 10, CHANNEL);
pub const BOB: Speaker = Speaker::new(9, 10, CHANNEL);

/// What a fault must hold to meet every new message in [`CHANNEL`].
pub const POSTS: &str = "POST /channels/20/messages";

/// When it is dropped, it checks that the bot broke none of Discord's rules and logged no token.
pub struct Scene {
    pub discord: StandIn,
    pub home: Home,
    settings: Vec<(&'static str, String)>,
    process: Option<Child>,
}

impl Scene {
    /// A scene whose bot is not running yet.
    pub fn new() -> Self {
        let (discord, home) = (StandIn::start(), Home::new());
        let settings = vec![
            ("DISCORD_TOKEN", TOKEN.to_owned()),
            ("DISCORD_API_URL", discord.world().url.clone()),
            ("VOLLEY_LOG", "trace".to_owned()),
        ];
        Self { discord, home, settings, process: None }
    }

    pub fn running() -> Self {
        let mut scene = Self::new();
        scene.start();
        scene
    }

    /// Changes a setting, for the next start.
    pub fn set(&mut self, name: &'static str, value: impl ToString) {
        self.settings.push((name, value.to_string()));
    }

    /// Runs `volley` with one argument, first killing it if it is running.
    pub fn spawn(&mut self, argument: &str) {
        self.kill();
        let log = self.home.path("output");
        let log = File::options().create(true).append(true).open(log).unwrap();
        let mut command = self.home.command(&[argument]);
        command.envs(self.settings.clone());
        command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log);
        self.process = Some(command.spawn().unwrap());
    }

    /// Starts the bot, or kills it and starts it again, and waits until it has connected.
    pub fn start(&mut self) {
        self.spawn("serve");
        self.wait("a connection", |world| {
            world.gateway.is_connected() && !world.commands.is_empty()
        });
    }

    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            drop(process.kill());
            drop(process.wait());
        }
        self.discord.world().gateway.cut();
    }

    pub fn signal(&self, name: &str) {
        let line = format!("kill -s {name} {}", self.process.as_ref().unwrap().id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }

    #[track_caller]
    pub fn exit(&mut self) -> ExitStatus {
        let process = self.process.as_mut().unwrap();
        poll(|| process.try_wait().unwrap()).expect("the program exits")
    }

    /// All that the program has printed or logged.
    pub fn output(&self) -> String {
        fs::read_to_string(self.home.path("output")).unwrap_or_default()
    }

    #[track_caller]
    pub fn wait_for_output(&self, words: &str) {
        poll(|| self.output().contains(words).then_some(())).expect(words);
    }

    /// Sends a slash command, and returns its first message.
    #[track_caller]
    pub fn say(&self, speaker: Speaker, line: &str) -> Message {
        self.ask(&speaker.command(line))
    }

    /// Sends slash commands that must be answered in public, and returns the last answer.
    #[track_caller]
    pub fn play(&self, lines: &[(Speaker, &str)]) -> Message {
        let mut answer = Message::default();
        for (speaker, line) in lines {
            answer = self.say(*speaker, line);
            assert!(!answer.is_private, "{line}: {}", answer.text());
        }
        answer
    }

    #[track_caller]
    pub fn ask(&self, interaction: &Value) -> Message {
        self.answer(self.discord.send(interaction))
    }

    /// An interaction's response, or the post that it points to if a busy machine made it late.
    #[track_caller]
    pub fn answer(&self, interaction: u64) -> Message {
        let response = self.response(interaction);
        if !response.text().contains("follows in the channel") {
            return response;
        }
        self.find("a late result", |it| {
            let is_after = it.id > response.id && it.channel == response.channel;
            is_after && it.interaction.is_none() && !it.is_pinned
        })
    }

    /// The first message of an interaction, once it is more than a promise.
    #[track_caller]
    pub fn response(&self, interaction: u64) -> Message {
        self.find("an answer", |it| it.interaction == Some(interaction) && !it.text().is_empty())
    }

    /// Waits for a message, and returns the oldest that fits.
    #[track_caller]
    pub fn find(&self, what: &str, fits: impl Fn(&Message) -> bool) -> Message {
        let found = self.discord.wait(|world| world.messages.values().find(|it| fits(it)).cloned());
        found.unwrap_or_else(|| panic!("waited in vain for {what}"))
    }

    #[track_caller]
    pub fn wait(&self, what: &str, holds: impl Fn(&World) -> bool) {
        let held = self.discord.wait(|world| holds(world).then_some(()));
        assert!(held.is_some(), "waited in vain for {what}");
    }

    /// Every message so far whose text holds `words`.
    pub fn saying(&self, words: &str) -> Vec<Message> {
        let world = self.discord.world();
        world.messages.values().filter(|it| it.text().contains(words)).cloned().collect()
    }

    /// When each call came whose method and path hold `call`.
    pub fn calls(&self, call: &str) -> Vec<Instant> {
        let world = self.discord.world();
        let calls =
            world.calls.iter().filter(|it| format!("{} {}", it.method, it.path).contains(call));
        calls.map(|it| it.at).collect()
    }

    /// Waits until all that the bot owes [`CHANNEL`], boards aside, has been posted.
    ///
    /// A secret roll's public part goes through the channel's queue, and so comes after all of it.
    #[track_caller]
    pub fn flush(&self) {
        let answer = self.say(Speaker::new(99, 10, CHANNEL), "/roll secret 1d4");
        self.find("the flush", |it| {
            it.id > answer.id && it.interaction.is_none() && it.text().contains("secret")
        });
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        self.kill();
        let (output, world) = (self.output(), self.discord.world());
        if thread::panicking() {
            eprintln!("{output}\n{:#?}", world.violations);
            for it in world.messages.values().rev().take(12).rev() {
                eprintln!(
                    "--- private: {}, for {:?}\n{}",
                    it.is_private,
                    it.interaction,
                    it.text()
                );
            }
        } else {
            assert_eq!(world.violations, [""; 0]);
            assert!(!output.contains(TOKEN) && !output.contains("secret-"), "{output}");
        }
    }
}

fn poll<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    (0..4_000).find_map(|_| {
        thread::sleep(Duration::from_millis(10));
        look()
    })
}
