//! Keeps the manual true. `UPDATE_DOCS=1 cargo test -p volley-commands manual` rewrites it.
//!
//! Each fenced block marked `volley` is played from an empty server, and one marked `volley more`
//! goes on from the block before. Its inputs start with `> `. `/pack import` takes the last block
//! marked `toml`, `csv` or `txt`, and `volley seed=2` gives other dice.

use std::path::Path;

use volley_commands::Input;

use crate::script::Played;
use crate::table::{Server, files, repository};

const FILES: [&str; 3] = ["toml", "csv", "txt"];

const GENERATED: &str = "<!-- The rest of this page is generated from the code. -->\n";

#[test]
fn the_transcripts_are_what_volley_says() {
    let mut pages = files(&repository().join("docs"), "md");
    pages.extend(Some(repository().join("README.md")).filter(|readme| readme.exists()));
    let stale: Vec<_> = pages.iter().filter(|page| !is_current(page, replayed)).collect();
    assert!(
        stale.is_empty(),
        "stale transcripts in {stale:?}: run again with UPDATE_DOCS=1, and read the diff"
    );
}

#[test]
fn the_references_are_what_the_code_declares() {
    let references = [
        ("docs/commands.md", volley_commands::reference()),
        ("docs/packs.md", volley_rules::Library::field_reference()),
    ];
    for (path, reference) in references {
        let generate =
            |page: &str| format!("{}{GENERATED}{reference}", page.split(GENERATED).next().unwrap());
        assert!(
            is_current(&repository().join(path), generate),
            "{path}: run again with UPDATE_DOCS=1"
        );
    }
}

fn is_current(path: &Path, rewrite: impl Fn(&str) -> String) -> bool {
    static ONE_WRITER: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = ONE_WRITER.lock();
    let page = std::fs::read_to_string(path).unwrap();
    let fresh = rewrite(&page);
    let updates = std::env::var_os("UPDATE_DOCS").is_some();
    if updates && fresh != page {
        std::fs::write(path, &fresh).unwrap();
    }
    updates || fresh == page
}

fn replayed(page: &str) -> String {
    let (mut server, mut pack, mut fresh) = (Server::new(1), String::new(), String::new());
    let mut lines = page.lines();
    while let Some(line) = lines.next() {
        fresh += &format!("{line}\n");
        let Some(kind) =
            line.strip_prefix("```").filter(|it| it.starts_with("volley") || FILES.contains(it))
        else {
            continue;
        };
        let block: Vec<&str> = lines.by_ref().take_while(|line| *line != "```").collect();
        if FILES.contains(&kind) {
            pack = block.join("\n");
            fresh += &format!("{pack}\n```\n");
            continue;
        }
        if kind != "volley more" {
            server = Server::new(
                kind.strip_prefix("volley seed=").map_or(1, |seed| seed.parse().unwrap()),
            );
        }
        let play = |input: &str| {
            let said = if input.starts_with("/pack import") {
                let request = server.request("gm", Input::Line("/pack import".into()));
                let outcome = server.run(
                    &request
                        .with_file(input.rsplit(' ').next().unwrap(), pack.clone().into_bytes()),
                );
                server.text(&outcome)
            } else {
                Played::new(&mut server, input).unwrap().text
            };
            format!("> {input}\n{said}").trim_end().to_owned()
        };
        let steps: Vec<String> =
            block.iter().filter_map(|line| line.strip_prefix("> ")).map(play).collect();
        fresh += &format!("{}\n```\n", steps.join("\n\n"));
    }
    fresh
}
