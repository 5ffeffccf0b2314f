//! `/note`: what a table must remember.

use volley_rules::{Line, Refusal, Viewer};

use super::screen::{self, Pages};
use crate::command::{Answer, Command, Done, Event};
use crate::completion::one_of;
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::grammar::Words;
use crate::names::NOTE;
use crate::outcome::Completion;
use crate::table::Note;
use crate::text::first_word;

const MAX_NOTES: usize = 200;
const MAX_LENGTH: usize = 1_000;
/// The bytes of all of them, which are stored together.
const MAX_BYTES: usize = 48 << 10;

const SECRET: &str = "secret";
const REMOVE: &str = "remove";
const REVEAL: &str = "reveal";

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::writes(NOTE, note, "List the table's notes, or as a GM add one")
            .takes("note", "[[secret] TEXT or remove N or reveal N]")
            .completes(complete)
            .example("what to remember, such as: The ford is flooded")
            .details("Only the GMs see a secret note, until one of them reveals it."),
    ]
}

fn note(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (rest, page) = screen::split_page(text);
    if rest.is_empty() || rest.eq_ignore_ascii_case("list") {
        return Ok(list(tx, page).into());
    }
    tx.require_gm("change the notes")?;
    let (word, rest) = first_word(text);
    let (word, number) = (word.to_lowercase(), rest.trim_start_matches('#').parse::<usize>());
    match (word.trim_end_matches([':', ',']), number) {
        (REMOVE | "delete", Ok(number)) => remove(tx, number),
        (REVEAL, Ok(number)) => reveal(tx, number),
        (REMOVE | "delete" | REVEAL, _)
            if rest.is_empty() || rest.starts_with(char::is_numeric) =>
        {
            refuse!("After “{word}”, give the number of one note. {NOTE} lists them.")
        }
        (SECRET | "secretly" | "(secret)" | "[secret]", _) => add(tx, rest, true),
        _ => refuse_doubt(text).map_err(Into::into).and_then(|()| add(tx, text, false)),
    }
}

/// Refuses an open note that may have been meant as a secret, since a post cannot be taken back.
fn refuse_doubt(text: &str) -> Result<(), Refusal> {
    const BEFORE_A_NOUN: [&str; 12] =
        ["a", "the", "is", "are", "was", "in", "his", "her", "their", "our", "my", "no"];
    let words = Words::new(text);
    let is_flag = |text: &str| text.trim_matches(['(', ')', '[', ']']).eq_ignore_ascii_case(SECRET);
    let is_doubtful = match &words[..] {
        [first, _, ..] if first.is_like(&[SECRET]) && !first.is("secrets") => true,
        [.., before, last] => !last.quoted && is_flag(last.text) && !before.is_any(&BEFORE_A_NOUN),
        _ => false,
    };
    if is_doubtful {
        refuse!(
            "A secret note starts with the word “{SECRET}”. If this one is for all, put it in quotes."
        );
    }
    Ok(())
}

fn add(tx: &mut Transaction<'_>, typed: &str, is_secret: bool) -> Result<Done> {
    let text = Words::new(typed).text().split_whitespace().collect::<Vec<&str>>().join(" ");
    let book = &mut tx.table.state.book;
    let bytes: usize = book.notes().iter().map(|note| note.text.len()).sum();
    if text.is_empty() {
        refuse!("After “{SECRET}”, write the note.");
    }
    if text.chars().count() > MAX_LENGTH {
        refuse!("A note has at most {MAX_LENGTH} characters.");
    }
    if book.notes().len() >= MAX_NOTES || bytes + text.len() > MAX_BYTES {
        let size = MAX_BYTES >> 10;
        refuse!("There can be {MAX_NOTES} notes, of {size} KB in all. Remove an old one first.");
    }
    let note = Note { id: book.new_id(), text, is_secret };
    book.change_notes(|notes| notes.push(note.clone()));
    tell(tx, if is_secret { "Noted in secret" } else { "Noted" }, &note)
}

fn remove(tx: &mut Transaction<'_>, number: usize) -> Result<Done> {
    let note = numbered(tx, number)?;
    tx.table.state.book.change_notes(|notes| notes.retain(|other| other.id != note.id));
    tell(tx, &format!("Note {number} is removed"), &note)
}

fn reveal(tx: &mut Transaction<'_>, number: usize) -> Result<Done> {
    let note = numbered(tx, number)?;
    if !note.is_secret {
        refuse!("Note {number} is no secret.");
    }
    // It goes last, so that the numbers of the others stay.
    let open = Note { id: tx.table.state.book.new_id(), is_secret: false, ..note.clone() };
    tx.table.state.book.change_notes(|notes| {
        notes.retain(|other| other.id != note.id);
        notes.push(open.clone());
    });
    tell(tx, "Noted", &open)
}

fn tell(tx: &mut Transaction<'_>, heading: &str, note: &Note) -> Result<Done> {
    tx.reply.heading(format!("📝 {heading}"));
    tx.reply.say(note.text.as_str());
    if note.is_secret {
        tx.conceal_reply()?;
        return Ok(Done::secretly(Event::Changed));
    }
    Ok(Done::openly(Event::Changed))
}

/// The notes that the member may read. The secret ones come last, so that they leave no gaps.
fn readable<'c>(cx: &'c Context<'_>) -> impl Iterator<Item = &'c Note> {
    let notes = cx.table.state.book.notes().iter();
    let secret = notes.clone().filter(|note| note.is_secret && cx.is_gm());
    notes.filter(|note| !note.is_secret).chain(secret)
}

fn numbered(cx: &Context<'_>, number: usize) -> Result<Note, Refusal> {
    match number.checked_sub(1).and_then(|index| readable(cx).nth(index)) {
        Some(note) => Ok(note.clone()),
        None => Err(Refusal::new(format!("There is no note {number}.")).with_example(NOTE)),
    }
}

fn list(cx: &Context<'_>, page: usize) -> Answer {
    let line = |(note, number): (&Note, usize)| {
        let line = Line::new().strong(number).text(if note.is_secret { " 🔒 " } else { " " });
        line.text(&note.text).faint(if note.is_secret { " (secret)" } else { "" })
    };
    let mut lines: Vec<Line> = readable(cx).zip(1..).map(line).collect();
    if lines.is_empty() {
        lines.push(Line::from("None yet. A GM adds one with ").code(NOTE).text(" and its text."));
    }
    let reply = Pages::new("Notes", NOTE.with(""), lines, &Viewer::Public).show(page);
    match readable(cx).any(|note| note.is_secret) {
        true => Answer::private(reply),
        false => Answer::public(reply),
    }
}

fn complete(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let lines = |(note, number): (&Note, usize)| {
        let reveal = note.is_secret.then(|| format!("{REVEAL} {number}"));
        [format!("{REMOVE} {number}")].into_iter().chain(reveal)
    };
    one_of(text, || readable(cx).zip(1..).flat_map(lines).collect())
}
