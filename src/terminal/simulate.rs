//! `volley simulate`: plays a script of set-up lines on a table in memory, and simulates its fight.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use volley_commands::{Input, Member, MemberId, Outcome, Referee, Request};

use super::line::{self, GM, Step};
use super::render::Colour;
use super::room::Room;
use super::session::{Audience, Exchange, Shown};
use super::{files, json, render, safe};
use crate::engine::{self, Shift};
use crate::{Failure, packs};

const LONGEST_SCRIPT: u64 = 1 << 20;
const BAR_WIDTH: u64 = 40;

/// The arguments of `volley simulate`.
#[derive(clap::Args)]
pub struct Simulation {
    /// Lines that set a fight up, as for `volley play`; - reads standard input
    script: PathBuf,
    /// How many times to play the fight [default: 10000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    fights: Option<u64>,
    /// Makes the answer the same every time, on any number of cores
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Answer with one line of JSON
    #[arg(long)]
    json: bool,
}

/// A server that lives only as long as the command.
struct Sandbox {
    referee: Referee,
    store: BTreeMap<String, Vec<u8>>,
    room: Room,
    seed: u64,
    requests: u64,
}

/// Runs `volley simulate`. It opens no store and writes no file.
pub fn simulate(Simulation { script, fights, seed, json }: Simulation) -> Result<(), Failure> {
    let text =
        read(&script).map_err(|error| format!("Could not read {}: {error}.", script.display()))?;
    let (referee, seed) = (Referee::new(&packs::built_in())?, seed.unwrap_or_else(rand::random));
    let mut sandbox =
        Sandbox { referee, store: BTreeMap::new(), room: Room::default(), seed, requests: 0 };
    let (speaker, what_if) = sandbox.set_up(&text, &script)?;

    let shows_progress = io::stderr().is_terminal();
    let crew = Shift::on_every_core(None);
    let crew = Arc::new(if shows_progress { crew.reporting_to(draw_progress) } else { crew });
    let request = sandbox.request(speaker, Input::Line(command(fights, what_if))).with_crew(crew);
    let outcome = sandbox.referee.run(&request, &sandbox.store);
    if shows_progress {
        drop(write!(io::stderr(), "\r{:1$}\r", "", BAR_WIDTH as usize + 8));
    }
    let exchange = exchange(&outcome);
    if outcome.is_refusal() {
        return Err(render::plain(&exchange).into());
    }
    let answer = match json {
        true => json::line(&exchange, sandbox.referee.table(&request, &sandbox.store)?)?,
        false => render::transcript(&exchange, Colour::Off),
    };
    match io::stdout().write_all(answer.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

impl Sandbox {
    /// Plays the script. Gives who simulates, and the text of its last line if that is `/simulate`.
    fn set_up<'s>(&mut self, text: &'s str, path: &Path) -> Result<(&'s str, &'s str), Failure> {
        let steps =
            (1..).zip(text.lines()).filter_map(|(number, it)| Some((number, line::parse(it)?)));
        let (mut steps, mut gm) = (steps.peekable(), None);
        while let Some((number, step)) = steps.next() {
            let at_fault = |why: &str| safe_lines(&format!("{}:{number}: {why}", path.display()));
            let (speaker, request) = match step {
                Step::Command { speaker, line } => match volley_commands::find(line) {
                    Some((command, text)) if command.name() == "simulate" => match steps.peek() {
                        None => return Ok((speaker, text)),
                        Some(_) => {
                            return Err(at_fault("/simulate can only be the last line.").into());
                        }
                    },
                    _ => match files::attached(line, Some(path)) {
                        Some(attached) => {
                            let (line, (name, bytes)) = attached.map_err(|why| at_fault(&why))?;
                            (
                                speaker,
                                self.request(speaker, Input::Line(line)).with_file(name, bytes),
                            )
                        }
                        None => (speaker, self.request(speaker, Input::Line(line.into()))),
                    },
                },
                Step::Post { speaker, text } => {
                    let post =
                        Input::Post { id: number.to_string(), text: text.into(), asked: false };
                    (speaker, self.request(speaker, post))
                }
                Step::Channel(name) | Step::Thread(name) => {
                    self.room.enter(name, matches!(step, Step::Thread(_)));
                    gm = None;
                    continue;
                }
                Step::Wait(_) => {
                    return Err(at_fault("No time passes in a simulation's script.").into());
                }
                Step::Mistake(why) => return Err(at_fault(&why).into()),
            };
            let mut outcome = self.referee.run(&request, &self.store);
            if outcome.is_refusal() {
                return Err(at_fault(&render::plain(&exchange(&outcome))).into());
            }
            gm = outcome.is_by_gm().then_some(speaker).or(gm);
            outcome.take_writes().into_iter().for_each(|write| write.apply(&mut self.store));
        }
        Ok((gm.unwrap_or(GM), ""))
    }

    /// Its entropy comes from the seed, so that the script's own dice are the same every time too.
    fn request(&mut self, speaker: &str, input: Input) -> Request {
        self.requests += 1;
        let mut entropy = [0; 32];
        entropy[..8].copy_from_slice(&self.seed.to_le_bytes());
        entropy[8..16].copy_from_slice(&self.requests.to_le_bytes());
        let id = speaker.to_lowercase();
        let member = Member::new(MemberId::new(id.as_str()), speaker, id == GM);
        let request = Request::new(self.room.place(), member, engine::now(), entropy, input);
        request.with_mentions_by_name().with_posts_seen().without_tracker()
    }
}

/// The line to run. `--fights` takes the place of a number that the script's own line starts with.
fn command(fights: Option<u64>, text: &str) -> String {
    let Some(fights) = fights else { return format!("/simulate {text}") };
    let is_counted = text.starts_with(|letter: char| letter.is_ascii_digit());
    let rest = text
        .trim_start_matches(|letter: char| is_counted && !letter.is_whitespace() && letter != ';');
    format!("/simulate {fights} {rest}")
}

fn read(path: &Path) -> io::Result<String> {
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(std::fs::File::open(path)?)
    };
    let mut text = String::new();
    if source.take(LONGEST_SCRIPT + 1).read_to_string(&mut text)? as u64 > LONGEST_SCRIPT {
        return Err(io::Error::other("a script has at most 1 MiB"));
    }
    Ok(text)
}

fn exchange(outcome: &Outcome) -> Exchange {
    let shown = |message: &volley_commands::Message| Shown {
        message: message.clone(),
        audience: Audience::Speaker,
        files: Vec::new(),
        sent: engine::now(),
    };
    let messages = outcome.reply().map(shown).into_iter().collect();
    Exchange { messages, simulation: outcome.simulation().cloned(), ..Exchange::default() }
}

fn safe_lines(text: &str) -> String {
    text.lines().map(safe).collect::<Vec<String>>().join("\n")
}

/// Draws the bar on standard error, when it has changed.
fn draw_progress(finished: u64, wanted: u64) {
    static SHOWN: AtomicU64 = AtomicU64::new(u64::MAX);
    let percent = finished * 100 / wanted.max(1);
    if SHOWN.load(Ordering::Relaxed) != percent && SHOWN.swap(percent, Ordering::Relaxed) != percent
    {
        let filled = percent * BAR_WIDTH / 100;
        let bar = "▰".repeat(filled as usize) + &"▱".repeat((BAR_WIDTH - filled) as usize);
        drop(write!(io::stderr().lock(), "\r{bar} {percent:3}%"));
    }
}
