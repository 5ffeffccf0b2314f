//! Each type's traits and each function's type, as rustdoc listed them. Compiling is the test.
//!
//! A function that takes or gives an `impl Trait` has no type to write, so it is only called.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use volley_commands::{
    Board, Button, Command, Completion, File, FileError, Input, Member, MemberId, Message,
    OddsSummary, Outcome, PackError, Place, Referee, Request, Span, TextOption, Timestamp, Tone,
    View, ViewError, Write, commands, due, find, parse_duration, reference, verify,
};
use volley_rules::Refusal;

trait Plain: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {}
impl<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static> Plain for T {}

trait Shared: Debug + Send + Sync + Unpin + 'static {}
impl<T: Debug + Send + Sync + Unpin + 'static> Shared for T {}

macro_rules! implements {
    ($($type:ty: [$($bounds:tt)+],)+) => {
        $(const _: fn() = {
            fn check<T: $($bounds)+>() {}
            check::<$type>
        };)+
    };
}

macro_rules! signatures {
    ($($function:path: $type:ty,)+) => {
        $(const _: $type = $function;)+
    };
}

implements! {
    Board: [Plain + Clone + DeserializeOwned + Serialize + Eq],
    Button: [Plain + Clone + DeserializeOwned + Serialize + Eq],
    Command: [Plain],
    Completion: [Plain + Clone + Eq],
    File: [Plain + Clone + Eq],
    FileError: [Plain + Clone + std::error::Error + Eq],
    Input: [Plain + Clone + Eq],
    Member: [Plain + Clone + Eq],
    MemberId: [Plain + Clone + DeserializeOwned + Hash + Ord + Serialize],
    Message: [Plain + Clone + Default + PartialEq + Serialize],
    OddsSummary: [Plain + Clone + PartialEq + Serialize],
    Outcome: [Plain + Clone + Default],
    PackError: [Plain + Clone + std::error::Error + Eq],
    Place: [Plain + Clone + DeserializeOwned + Hash + Ord + Serialize],
    Referee: [Shared],
    Request: [Plain + Clone],
    Span: [Plain + Clone + DeserializeOwned + Serialize + Eq],
    TextOption: [Plain + Copy],
    Timestamp: [Plain + DeserializeOwned + Hash + Ord + Serialize + Copy],
    Tone: [Plain + Default + DeserializeOwned + Ord + Serialize + Copy],
    ViewError: [Plain + Clone + std::error::Error],
    Write: [Plain + Clone + Eq],
    Refusal: [From<ViewError>],
    BTreeMap<String, Vec<u8>>: [View],
}

signatures! {
    Board::key: fn(&Board) -> &str,
    Board::is_pinned: fn(&Board) -> bool,
    Board::is_finished: fn(&Board) -> bool,
    Button::label: fn(&Button) -> &str,
    Button::id: fn(&Button) -> &str,
    Button::typed: fn(&Button) -> &str,
    Command::name: fn(&Command) -> &'static str,
    Command::summary: fn(&Command) -> &'static str,
    Command::option: fn(&Command) -> Option<TextOption>,
    Command::takes_file: fn(&Command) -> bool,
    Completion::label: fn(&Completion) -> &str,
    Completion::text: fn(&Completion) -> &str,
    File::name: fn(&File) -> &str,
    File::bytes: fn(&File) -> &[u8],
    File::alt_text: fn(&File) -> Option<&str>,
    MemberId::as_str: fn(&MemberId) -> &str,
    Message::title: fn(&Message) -> &str,
    Message::footer: fn(&Message) -> &str,
    Message::tone: fn(&Message) -> Tone,
    Message::lines: fn(&Message) -> &[Vec<Span>],
    Message::buttons: fn(&Message) -> &[Button],
    Message::pings: fn(&Message) -> &[MemberId],
    Message::board: fn(&Message) -> Option<&Board>,
    Message::files: fn(&Message) -> &[File],
    Outcome::is_refusal: fn(&Outcome) -> bool,
    Outcome::is_by_gm: fn(&Outcome) -> bool,
    Outcome::take_writes: fn(&mut Outcome) -> Vec<Write>,
    Outcome::reply: fn(&Outcome) -> Option<&Message>,
    Outcome::posts: fn(&Outcome) -> &[Message],
    Outcome::boards: fn(&Outcome) -> &[Message],
    Outcome::totals: fn(&Outcome) -> Option<&[i64]>,
    Outcome::odds: fn(&Outcome) -> Option<&OddsSummary>,
    Place::server: fn(&Place) -> &str,
    Place::channel: fn(&Place) -> &str,
    Place::host_key: fn(&Place, &str) -> String,
    Referee::new: fn(&[&str]) -> Result<Referee, PackError>,
    Referee::run: fn(&Referee, &Request, &dyn View) -> Outcome,
    Referee::complete: fn(&Referee, &Request, &dyn View) -> Vec<Completion>,
    Referee::snapshot: fn(&Referee, &Request, &dyn View) -> Result<Value, ViewError>,
    Request::new: fn(Place, Member, Timestamp, [u8; 32], Input) -> Request,
    Request::due: fn(Place, Timestamp, [u8; 32]) -> Request,
    Request::with_mentions_by_name: fn(Request) -> Request,
    Request::with_posts_seen: fn(Request) -> Request,
    Request::place: fn(&Request) -> &Place,
    Request::event: fn(&Request) -> Option<&str>,
    Request::is_read_only: fn(&Request) -> bool,
    Span::words: fn(&Span) -> Option<&str>,
    TextOption::name: fn(TextOption) -> &'static str,
    TextOption::hint: fn(TextOption) -> &'static str,
    TextOption::is_required: fn(TextOption) -> bool,
    Timestamp::from_seconds: fn(u64) -> Timestamp,
    Timestamp::seconds: fn(Timestamp) -> u64,
    Timestamp::plus: fn(Timestamp, u64) -> Timestamp,
    Write::apply: fn(Write, &mut BTreeMap<String, Vec<u8>>),
    commands: fn() -> &'static [Command],
    due: fn(&dyn View, usize) -> Result<Vec<(Timestamp, Place)>, ViewError>,
    find: fn(&str) -> Option<(&'static Command, &str)>,
    parse_duration: fn(&str) -> Option<u64>,
    reference: fn() -> String,
    verify: fn(&[u8]) -> Result<String, FileError>,
}
