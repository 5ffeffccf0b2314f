//! The built-in packs, compiled in so that the program needs no files beside it.

use include_dir::{Dir, include_dir};

static DATA: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data");

/// The text of every `data/*.toml`, in the order of their names.
pub fn built_in() -> Vec<&'static str> {
    let packs = DATA.files().filter(|file| file.path().extension().is_some_and(|it| it == "toml"));
    packs.filter_map(|file| file.contents_utf8()).collect()
}
