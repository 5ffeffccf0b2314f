//! The bot's process, and what Linux says of it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::stand_in::events::TOKEN;

/// A running `volley serve`, which is killed when this is dropped.
pub struct Process {
    child: Child,
    command: Command,
    folder: TempDir,
}

impl Process {
    /// The data folder is under `target`, because the system's temporary folder may be in memory.
    pub fn start(api_url: &str) -> Self {
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).expect("a data folder");
        let other = std::env::args().skip(1).find(|word| !word.starts_with("--"));
        let mut command = Command::new(other.as_deref().unwrap_or(env!("CARGO_BIN_EXE_volley")));
        command.arg("serve").current_dir(&folder).env_clear().stdout(Stdio::null());
        command.envs([("DISCORD_TOKEN", TOKEN), ("DISCORD_API_URL", api_url)]);
        command.envs([("VOLLEY_DATA", "data"), ("VOLLEY_LOG", "error")]);
        Self { child: command.spawn().expect("the bot starts"), command, folder }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn stop(&mut self, signal: &str) {
        let kill = format!("kill -s {signal} {}", self.child.id());
        Command::new("sh").args(["-c", &kill]).status().expect("a shell");
        self.child.wait().expect("the bot ends");
    }

    pub fn start_again(&mut self) {
        self.child = self.command.spawn().expect("the bot starts");
    }

    /// `VmRSS` is the resident memory, and `VmHWM` its peak.
    pub fn megabytes(&self, name: &str) -> u64 {
        let value = field(&format!("/proc/{}/status", self.child.id()), name);
        value.trim_end_matches(" kB").parse::<u64>().expect("a size") * 1_024 / 1_000_000
    }

    /// Processor time so far. Threads that share a name are added up.
    pub fn microseconds_by_thread(&self) -> BTreeMap<String, u64> {
        let mut times = BTreeMap::new();
        let threads = fs::read_dir(format!("/proc/{}/task", self.child.id())).expect("/proc");
        for thread in threads.flatten() {
            let read = |name| fs::read_to_string(thread.path().join(name)).unwrap_or_default();
            let nanoseconds = read("schedstat").split(' ').next().and_then(|it| it.parse().ok());
            let name = read("comm").trim_end_matches(|it: char| !it.is_alphabetic()).to_owned();
            *times.entry(name).or_default() += nanoseconds.unwrap_or(0_u64) / 1_000;
        }
        times
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}

pub fn hardware() -> String {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    format!("{cores} cores of {}, shared with the stand-in", field("/proc/cpuinfo", "model name"))
}

/// The value of a `name: value` line.
fn field(path: &str, name: &str) -> String {
    let text = fs::read_to_string(path).expect("/proc");
    let line = text.lines().find(|line| line.starts_with(name));
    line.and_then(|line| line.split_once(':')).map_or("unknown", |it| it.1.trim()).to_owned()
}
