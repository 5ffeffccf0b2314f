//! Files at the terminal: those that a command takes are read, and those in a reply are saved.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use volley_commands::MAX_IMPORT;

use crate::env_file;

/// A file's name and content.
pub type Attachment = (String, Vec<u8>);

/// The file at a typed path, up to one byte more than a command takes.
pub fn read(typed: &str) -> Result<Attachment, String> {
    let path = env_file::path(env_file::unquoted(typed));
    let mut bytes = Vec::new();
    let result = match fs::metadata(&path) {
        Ok(found) if !found.is_file() => Err(io::Error::other("it is not a file")),
        _ => {
            File::open(&path).and_then(|it| it.take(MAX_IMPORT as u64 + 1).read_to_end(&mut bytes))
        }
    };
    result.map_err(|error| format!("Could not read {}: {error}.", path.display()))?;
    Ok((path.file_name().unwrap_or_default().to_string_lossy().into_owned(), bytes))
}

/// A command's line without the path that was typed in it, and that file. `None` if it takes no
/// file, or names none. The file is also looked for `beside` a script.
pub fn attached(line: &str, beside: Option<&Path>) -> Option<Result<(String, Attachment), String>> {
    let (command, typed) = volley_commands::find(line)?;
    let find = |path: &str| {
        let other =
            || Some(read(&beside?.with_file_name(env_file::unquoted(path)).to_string_lossy()));
        read(path).or_else(|why| other().and_then(Result::ok).ok_or(why))
    };
    let mut readings = vec![(typed, "")];
    if command.option().is_some() {
        // One word before or after the path is the command's own text.
        readings.extend(typed.split_once(' ').map(|(word, path)| (path.trim(), word)));
        readings.extend(typed.rsplit_once(' ').map(|(path, word)| (path.trim(), word)));
    }
    let mut tries = readings
        .into_iter()
        .map(|(path, text)| find(path).map(|file| (format!("/{} {text}", command.name()), file)));
    let first = (command.takes_file() && !typed.is_empty()).then(|| tries.next())??;
    Some(first.or_else(|why| tries.find_map(Result::ok).ok_or(why)))
}

/// Saves a file in the current folder, under a name that is not taken, and returns that name.
pub fn save(file: &volley_commands::File) -> Result<String, String> {
    save_in(Path::new("."), file.name(), file.bytes())
        .map_err(|error| format!("Could not save {} in the current folder: {error}.", file.name()))
}

fn save_in(folder: &Path, wanted: &str, bytes: &[u8]) -> io::Result<String> {
    let (stem, extension) = wanted.split_at(wanted.rfind('.').unwrap_or(wanted.len()));
    let (mut name, mut copy) = (wanted.to_owned(), 1);
    let mut file = loop {
        match File::create_new(folder.join(&name)) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => copy += 1,
            created => break created?,
        }
        name = format!("{stem}-{copy}{extension}");
    };
    file.write_all(bytes).inspect_err(|_| drop(fs::remove_file(folder.join(&name))))?;
    Ok(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_file_never_replaces_another() {
        let folder = tempfile::tempdir().unwrap();
        let names =
            ["1", "2", "3"].map(|it| save_in(folder.path(), "log.md", it.as_bytes()).unwrap());
        assert_eq!(names, ["log.md", "log-2.md", "log-3.md"]);
        assert_eq!(fs::read(folder.path().join("log.md")).unwrap(), b"1");
    }

    #[test]
    fn a_huge_file_is_read_only_far_enough_to_refuse_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("my pack.toml");
        File::create(&path).unwrap().set_len(MAX_IMPORT as u64 * 10).unwrap();
        let (name, bytes) = read(&format!("'{}'", path.display())).unwrap();
        assert_eq!((name.as_str(), bytes.len()), ("my pack.toml", MAX_IMPORT + 1));
        assert!(read(&folder.path().to_string_lossy()).unwrap_err().contains("not a file"));
    }
}
