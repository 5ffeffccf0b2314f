//! Volley's commands: the command table, the line grammar, permissions and replies.
//!
//! A front end builds a [`Request`] and hands it to a [`Referee`] with a read-only [`View`] of the
//! store. It stores the [`Outcome`]'s writes as one commit, and only then shows its messages.
//! Nothing here does I/O, reads a clock or makes a random number.
//!
//! ```
//! use std::collections::BTreeMap;
//! use volley_commands::{Input, Member, MemberId, Place, Referee, Request, Timestamp};
//!
//! let referee = Referee::new(&[])?;
//! let mut store = BTreeMap::new();
//! let request = Request::new(
//!     Place::new("server", "tavern"),
//!     Member::new(MemberId::new("7"), "Ann", false),
//!     Timestamp::from_seconds(1_800_000_000),
//!     [42; 32], // A real host passes fresh random bytes.
//!     Input::Line("/roll 2d1+3".into()),
//! );
//!
//! let mut outcome = referee.run(&request, &store);
//! outcome.take_writes().into_iter().for_each(|write| write.apply(&mut store));
//! assert_eq!(outcome.totals(), Some(&[5][..]));
//! assert_eq!(outcome.posts()[0].title(), "Ann rolls");
//! # Ok::<(), volley_commands::PackError>(())
//! ```

mod catalogue;
mod complete;
mod export;
mod grammar;
mod handlers;
mod keys;
mod pack_file;
mod pictures;
mod referee;
mod reply;
mod request;
mod run;
mod slow;
mod snapshot;
mod stored;
mod table;
mod view;

pub use catalogue::{Command, TextOption, commands, find, reference};
pub use export::{FileError, MAX_EXPORT, verify};
pub use grammar::duration::parse_duration;
pub use referee::{Referee, due};
pub use reply::{Board, Button, Completion, File, Message, OddsSummary, Outcome};
pub use request::{Input, MAX_FILE, MAX_LINE, Member, Place, Request};
pub use view::{View, ViewError, Write};
pub use volley_rules::{MemberId, PackError, Span, Timestamp, Tone};

/// Returns a refusal whose reason is formatted from the arguments.
macro_rules! refuse {
    ($($reason:tt)+) => {
        return Err(volley_rules::Refusal::new(format!($($reason)+)))
    };
}
use refuse;

/// `text`, cut to at most `most` UTF-16 units, which is how Discord counts characters.
fn shortened(text: &str, most: usize) -> String {
    if text.encode_utf16().nth(most).is_none() {
        return text.to_owned();
    }
    let mut units = 1;
    let fits = |letter: &char| {
        units += letter.len_utf16();
        units <= most
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// Enough of some typed text to know it by.
fn excerpt(text: &str) -> String {
    shortened(text, 40)
}
