//! `volley check` and `volley verify`, which read files and need no store.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use volley_commands::{MAX_EXPORT, MAX_FILE, Referee};

use crate::terminal::safe;
use crate::{Failure, packs};

/// Checks packs, each on top of those before it, as a server would import them.
pub fn check(paths: &[PathBuf]) -> Result<(), Failure> {
    let files = paths.iter().map(|path| read(path, MAX_FILE));
    let files = files.collect::<Result<Vec<Vec<u8>>, Failure>>()?;
    let results = Referee::new(&packs::built_in())?.check_packs(files.iter().map(Vec::as_slice));
    let mut faults: Vec<String> = Vec::new();
    for (path, result) in paths.iter().zip(results) {
        match result {
            Ok(summary) => writeln!(io::stdout(), "ok: {}", safe(&summary))?,
            Err(error) => {
                let named = |fault: &str| safe(&format!("{}: {fault}", path.display()));
                faults.extend(error.to_string().lines().map(named));
            }
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

/// Recomputes the dice of an exported log.
pub fn verify(path: &Path) -> Result<(), Failure> {
    match volley_commands::verify(&read(path, MAX_EXPORT)?) {
        Ok(report) => Ok(writeln!(io::stdout(), "{report}")?),
        Err(fault) => Err(safe(&format!("{}: {fault}", path.display())).into()),
    }
}

/// A file's bytes, or just enough of them to show that it is over `limit`.
fn read(path: &Path, limit: usize) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes)) {
        Ok(_) => Ok(bytes),
        Err(error) => Err(safe(&format!("Cannot read {}: {error}.", path.display())).into()),
    }
}
