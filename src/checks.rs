//! `volley check`, `volley convert` and `volley verify`, which read files and need no store.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use volley_commands::{Conversion, MAX_EXPORT, MAX_IMPORT, Referee};

use crate::terminal::safe;
use crate::{Failure, packs};

/// Checks files, each on top of those before it, as a server would import them.
pub fn check(paths: &[PathBuf]) -> Result<(), Failure> {
    each_pack(paths, None, |_, pack| {
        let report: Vec<String> = pack.report.iter().map(|line| safe(line)).collect();
        writeln!(io::stdout(), "ok: {}", report.join("\n  "))
    })
}

/// Prints the pack that `path` converts to, on top of `packs`, and reports on it beside that.
pub fn convert(path: PathBuf, system: Option<&str>, packs: Vec<PathBuf>) -> Result<(), Failure> {
    let last = packs.len();
    each_pack(&[packs, vec![path]].concat(), system, |index, Conversion { pack, report, .. }| {
        if index == last {
            let kept = |letter: &char| !letter.is_control() || "\n\t".contains(*letter);
            io::stdout().write_all(pack.chars().filter(kept).collect::<String>().as_bytes())?;
            report.iter().try_for_each(|line| writeln!(io::stderr(), "{}", safe(line)))?;
        }
        Ok(())
    })
}

/// Shows each file that gives a pack, with its place. It fails with the faults of all the others.
fn each_pack(
    paths: &[PathBuf],
    system: Option<&str>,
    show: impl Fn(usize, Conversion) -> io::Result<()>,
) -> Result<(), Failure> {
    let file = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok((name, read(path, MAX_IMPORT)?))
    };
    let files = paths.iter().map(file).collect::<Result<Vec<(String, Vec<u8>)>, Failure>>()?;
    let files = files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
    let results = Referee::new(&packs::built_in())?.convert(files, system);
    let mut faults: Vec<String> = Vec::new();
    for (index, (path, result)) in paths.iter().zip(results).enumerate() {
        match result {
            Ok(pack) => show(index, pack)?,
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
