//! `/note`: what a table must remember.

use volley_rules::internal::on_one_line;
use volley_rules::{Line, Refusal, Viewer};

use super::screen::{self, Pages};
use crate::command::{Answer, Command, Done, Event};
use crate::completion::one_of;
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::grammar::Words;
use crate::grammar::secret::{self, SECRET};
use crate::names::NOTE;
use crate::outcome::Completion;
use crate::reply::Reply;
use crate::table::Note;
use crate::text::first_word;

const MAX_NOTES: usize = 200;
const MAX_LENGTH: usize = 1_000;
/// The bytes of all of them, which are stored together.
const MAX_BYTES: usize = 48 << 10;

const EDIT: &str = "edit";
const REMOVE: &str = "remove";
const REVEAL: &str = "reveal";

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::writes(NOTE, note, "List the table's notes, or as a GM add one")
            .takes("note", "[[secret] TEXT or edit N TEXT or remove N or reveal N]")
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
    if let Ok(number) = text.trim_start_matches('#').parse() {
        let (note, mut reply) = (numbered(tx, number)?, Reply::titled(format!("Note {number}")));
        reply.say(note.text);
        return Ok(
            if note.is_secret { Answer::private(reply) } else { Answer::public(reply) }.into()
        );
    }
    tx.require_gm("change the notes")?;
    let (word, rest) = first_word(text);
    let number = |text: &str| text.trim_start_matches('#').trim_end_matches(':').parse::<usize>();
    let (word, (first, new)) = (word.to_lowercase(), first_word(rest));
    match (word.as_str(), number(rest), number(first)) {
        (REMOVE | "delete", Ok(number), _) => remove(tx, number),
        (REVEAL, Ok(number), _) => reveal(tx, number),
        (EDIT, Err(_), Ok(number)) => edit(tx, number, new),
        (REMOVE | "delete" | REVEAL | EDIT, ..)
            if rest.is_empty() || rest.starts_with(char::is_numeric) =>
        {
            let more = if word == EDIT { " and its new text" } else { "" };
            refuse!("After “{word}”, give the number of one note{more}. {NOTE} lists them.")
        }
        _ => {
            let (text, is_secret) = secret::split(text)?;
            add(tx, text, is_secret)
        }
    }
}

fn add(tx: &mut Transaction<'_>, typed: &str, is_secret: bool) -> Result<Done> {
    let note = Note { id: tx.table.state.book.new_id(), text: clean(typed)?, is_secret };
    put(tx, &note)?;
    tell(tx, if is_secret { "Noted in secret" } else { "Noted" }, &note)
}

fn edit(tx: &mut Transaction<'_>, number: usize, typed: &str) -> Result<Done> {
    let note = Note { text: clean(typed)?, ..numbered(tx, number)? };
    put(tx, &note)?;
    tell(tx, &format!("Note {number} is changed"), &note)
}

fn clean(typed: &str) -> Result<String, Refusal> {
    let text = on_one_line(Words::new(typed).text());
    if text.is_empty() {
        refuse!("After “{SECRET}”, write the note.");
    }
    if text.chars().count() > MAX_LENGTH {
        refuse!("A note has at most {MAX_LENGTH} characters.");
    }
    Ok(text)
}

/// Stores a note, in the place of any that has its id.
fn put(tx: &mut Transaction<'_>, note: &Note) -> Result<(), Refusal> {
    let book = &mut tx.table.state.book;
    book.change_notes(|notes| match notes.iter_mut().find(|other| other.id == note.id) {
        Some(old) => *old = note.clone(),
        None => notes.push(note.clone()),
    });
    let bytes: usize = book.notes().iter().map(|note| note.text.len()).sum();
    if book.notes().len() > MAX_NOTES || bytes > MAX_BYTES {
        let size = MAX_BYTES >> 10;
        refuse!("There can be {MAX_NOTES} notes, of {size} KB in all. Remove an old one first.");
    }
    Ok(())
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
    tell(tx, "A secret is revealed", &open)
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
