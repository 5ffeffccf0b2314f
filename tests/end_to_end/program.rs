//! Runs `volley` away from any real settings and data.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_volley");

/// A temporary folder to run in, with the data folder inside it.
pub struct Home(TempDir);

/// A run that has ended.
#[derive(Debug)]
pub struct Ended {
    pub is_success: bool,
    pub stdout: String,
    pub stderr: String,
}

/// A running `volley play --json`, which is killed when this is dropped.
pub struct Terminal {
    pub process: Child,
    answers: BufReader<ChildStdout>,
}

impl Home {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A path in this folder. The data folder is `data`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The program, with piped streams, and with no setting but its data folder.
    pub fn command(&self, arguments: &[&str]) -> Command {
        self.prepare(Command::new(BINARY), arguments)
    }

    /// The same, under a limit as the shell's `ulimit` takes it.
    pub fn limited(&self, limit: &str, arguments: &[&str]) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("trap '' XFSZ; ulimit {limit} && exec \"$0\" \"$@\""), BINARY]);
        self.prepare(shell, arguments)
    }

    /// Runs the program with no input.
    pub fn run(&self, arguments: &[&str]) -> Ended {
        run(self.command(arguments), b"")
    }

    /// Plays a script to its end, and returns the answers.
    pub fn play(&self, script: impl AsRef<[u8]>) -> Vec<Value> {
        run(self.command(&["play", "--json"]), script.as_ref()).answers()
    }

    pub fn terminal(&self) -> Terminal {
        Terminal::start(self.command(&["play", "--json"]))
    }

    fn prepare(&self, mut command: Command, arguments: &[&str]) -> Command {
        command.args(arguments).current_dir(self.0.path()).env_clear();
        command.env("HOME", self.0.path()).env("VOLLEY_DATA", self.path("data"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

impl Ended {
    /// The lines of JSON from a run that must have succeeded.
    #[track_caller]
    pub fn answers(&self) -> Vec<Value> {
        assert!(self.is_success, "{self:?}");
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn assert_failed_with(&self, words: &str) {
        assert!(!self.is_success && self.stderr.contains(words), "{self:?}");
    }
}

impl Terminal {
    pub fn start(mut command: Command) -> Self {
        let mut process = command.spawn().unwrap();
        Self { answers: BufReader::new(process.stdout.take().unwrap()), process }
    }

    /// Sends a line and returns its answer.
    #[track_caller]
    pub fn send(&mut self, line: &str) -> Value {
        self.try_send(line).unwrap_or_else(|| panic!("no answer to {line}: {}", self.kill()))
    }

    /// The same, unless the process ends first.
    pub fn try_send(&mut self, line: &str) -> Option<Value> {
        self.process.stdin.as_mut()?.write_all(format!("{line}\n").as_bytes()).ok()?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer).ok()?;
        answer.ends_with('\n').then(|| serde_json::from_str(&answer).unwrap())
    }

    /// Sends SIGKILL, and returns what the process had logged.
    pub fn kill(&mut self) -> String {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        let mut log = String::new();
        self.process.stderr.take().map(|mut stderr| stderr.read_to_string(&mut log));
        log
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Runs a command to its end, with `input` on its standard input.
pub fn run(mut command: Command, input: &[u8]) -> Ended {
    let mut process = command.spawn().unwrap();
    let mut stdin = process.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The program may end before it has read everything.
        scope.spawn(move || drop(stdin.write_all(input)));
        process.wait_with_output().unwrap()
    });
    Ended {
        is_success: output.status.success(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

pub fn text(answer: &Value) -> &str {
    answer["text"].as_str().unwrap()
}

/// A unit's stat in an answer's table, or null where the speaker may not see it.
#[track_caller]
pub fn stat(answer: &Value, unit: &str, stat: &str) -> Value {
    let mut units = answer["table"]["units"].as_array().into_iter().flatten();
    let found = units.find(|it| it["name"] == unit);
    found.unwrap_or_else(|| panic!("no {unit} in {answer}"))["stats"][stat].clone()
}

/// The number of the log entry that an answer ends with.
#[track_caller]
pub fn entry(answer: &Value) -> usize {
    let number = text(answer).rsplit_once('#').and_then(|(_, number)| number.parse().ok());
    number.unwrap_or_else(|| panic!("no log number in {answer}"))
}

/// Every file under `folder`, with its content.
pub fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let read = |path: PathBuf| match fs::read(&path) {
        Ok(bytes) => BTreeMap::from([(path, bytes)]),
        Err(_) => files(&path),
    };
    paths.flat_map(read).collect()
}
