//! What a player is told when the engine itself refuses a request.

use std::io::ErrorKind;

use super::Answer;
use crate::store::StoreError;

pub(super) const BUSY: &str =
    "Volley is too busy, or is restarting, so nothing happened. Try again shortly.";
pub(super) const FAULT: &str =
    "That ran into a fault in Volley, so nothing happened. Tell whoever runs it.";
pub(super) const UNREADABLE: &str =
    "Volley could not read its store, so nothing happened. Try again shortly.";

/// The refusal for a change that was not stored. Paths and the system's words are for the log alone.
pub(super) fn not_stored(error: &StoreError) -> Answer {
    let why = match error {
        StoreError::TooLarge => return Answer::refusal("That is too large to store."),
        StoreError::Closed => return Answer::busy(),
        StoreError::Io { cause, .. } => match cause.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                "is full"
            }
            _ => "has failed",
        },
        _ => "is full or has failed",
    };
    Answer::refusal(format!(
        "Volley could not save that, so nothing happened: its disk {why}. \
         Tell whoever runs it, then try again."
    ))
}
