//! What is left of an entry in a story: prose, results and tallies, and none of the table's upkeep.

use volley_rules::{Span, Viewer};

use crate::features::calls::UNCOUNTED;
use crate::features::clock::{REMINDER, RESTART};
use crate::features::votes::closing::CHOSEN;
use crate::names::{
    ADD, AMEND, AWAY, CONFIG, CommandName, ERASE_ME, FIGHT_PAUSE, FIGHT_RESUME, FIGHT_RETRY,
    FIGHT_START, GM_ADD, JOIN, LEAVE, MACRO_SET, NOTE, ORDERS, PACK_IMPORT, REMOVE, SEED_REVEAL,
    SET, SHEET_SAVE, UNDO, VOTE_CAST, VOTE_EXTEND, VOTE_IMPORT, VOTE_OPEN, VOTE_WITHDRAW,
};
use crate::table::log::{Entry, EntryKind};
use crate::text::plain;

/// The commands that only keep the table in order.
const UPKEEP: [CommandName; 13] = [
    AWAY,
    CONFIG,
    FIGHT_PAUSE,
    FIGHT_RESUME,
    LEAVE,
    NOTE,
    ORDERS,
    REMOVE,
    SET,
    UNDO,
    VOTE_EXTEND,
    VOTE_IMPORT,
    VOTE_WITHDRAW,
];

/// One of each family of commands in which all do.
const UPKEEP_FAMILIES: [CommandName; 6] =
    [ERASE_ME, GM_ADD, MACRO_SET, PACK_IMPORT, SEED_REVEAL, SHEET_SAVE];

/// The commands whose first line is all the story that they have.
const ARRIVALS: [CommandName; 4] = [ADD, JOIN, FIGHT_START, FIGHT_RETRY];

/// The lines of an entry that belong in a story, as the channel saw them.
pub(super) fn lines(entry: &Entry) -> Vec<Vec<Span>> {
    let command = entry.command();
    let told = entry.lines.iter().enumerate().filter(|(at, _)| !entry.details.contains(at));
    let shown = told.map(|(_, line)| line.show(&Viewer::Public));
    let mut lines: Vec<Vec<Span>> = shown.filter(|spans| !spans.is_empty()).collect();
    let Some(first) = lines.first().map(|spans| plain(spans)) else { return lines };
    let is_upkeep = match command {
        Some(VOTE_CAST) | None if entry.actor.is_some() && entry.kind == EntryKind::Other => {
            // A GM's `/vote cast` may settle a tie.
            !first.starts_with(CHOSEN)
        }
        None => {
            entry.kind == EntryKind::Other
                && [REMINDER, RESTART].iter().any(|it| first.starts_with(it))
        }
        Some(name) => {
            UPKEEP.contains(&name) || UPKEEP_FAMILIES.iter().any(|it| it.group() == name.group())
        }
    };
    // Upkeep can set play off, as when a unit is told to play itself. Dice are the sign of that.
    let has_play = entry.kind == EntryKind::Game && !entry.dice.is_empty();
    if entry.undone_by.is_some() || entry.kind == EntryKind::Undo || is_upkeep && !has_play {
        return Vec::new();
    }
    if command.is_some_and(|name| ARRIVALS.contains(&name)) && !has_play {
        lines.truncate(1);
    }
    if command == Some(VOTE_OPEN) && !has_play {
        // Its title and choices come after any notes on how they were read.
        let title = lines.iter().rposition(|spans| matches!(spans[..], [Span::Strong(_)]));
        lines.drain(..title.unwrap_or(0));
    }
    lines.retain(|spans| !is_aside(spans, !entry.dice.is_empty(), command == Some(AMEND)));
    lines
}

/// Whether a line speaks to the table, and not of the game. Small print stays where it has dice.
fn is_aside(spans: &[Span], has_dice: bool, is_amendment: bool) -> bool {
    let is_command = |span: &Span| matches!(span, Span::Code(words) if words.starts_with('/'));
    let is_for_someone = |span: &Span| matches!(span, Span::Mention(_) | Span::Time(_));
    let is_small_print = spans.iter().all(|span| matches!(span, Span::Faint(_) | Span::Code(_)));
    // Without its note, a roll that did not count would read as one that did.
    let is_working =
        has_dice && (plain(spans).contains('[') || plain(spans).starts_with(UNCOUNTED));
    spans.iter().any(|span| is_command(span) || is_for_someone(span))
        || is_small_print && !is_working
        || is_amendment && plain(spans).starts_with("Amend")
}
