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
//!
//! The modules are in layers, and each uses only those before it:
//!
//! | Layer | Modules |
//! |---|---|
//! | Plain types | `text`, `view`, `error`, `request`, `controls`, `message`, `names`, `form`, `outcome`, `hints`, `keys` |
//! | What is stored | `stored`, `cache`, `packs`, `parts`, `saved_sheets`, `table` |
//! | Reading and writing | `grammar`, `reply`, `pictures`, `import`, `pack_file`, `snapshot` |
//! | What a handler is given | `description`, `context`, `completion`, `command` |
//! | What Volley does | `features` |
//! | One request | `run`, `catalogue`, `referee` |

mod cache;
mod catalogue;
mod command;
mod completion;
mod context;
mod controls;
mod crew;
mod description;
mod error;
mod features;
mod form;
mod grammar;
mod hints;
mod import;
mod keys;
mod message;
mod names;
mod outcome;
mod pack_file;
mod packs;
mod parts;
mod pictures;
mod referee;
mod reply;
mod request;
mod run;
mod saved_sheets;

mod snapshot;
mod stored;
mod table;
mod text;
mod view;

pub use catalogue::{commands, find, reference};
pub use command::{Command, TextOption};
pub use controls::{Button, ButtonStyle, Menu, MenuChoice};
pub use crew::Crew;
pub use error::FileError;
pub use features::export::{MAX_EXPORT, verify};
pub use form::{Form, FormBox, Submission};
pub use grammar::duration::parse_duration;
pub use message::{Board, Card, File, Message};
pub use outcome::{Completion, OddsSummary, Outcome, SimulationSummary};
pub use referee::{
    Conversion, Referee, due, has_member, member_name, servers, servers_erasing, waits_for_posts,
};
pub use request::{Input, MAX_FILE, MAX_IMPORT, MAX_LINE, Member, Place, Posting, Request};
pub use snapshot::Snapshot;
pub use view::{View, ViewError, Write};
pub use volley_rules::{MemberId, PackError, Span, Timestamp, Tone};
