//! Where each thing is kept in the store.

use std::borrow::Cow;

use volley_rules::{MemberId, Timestamp};

use crate::request::Place;
use crate::view::{View, ViewError};

/// The prefix of every due time. The keys sort by time.
pub(crate) const DUE: &str = "due/";

/// The prefix of all that one server stores.
pub(crate) fn server(place: &Place) -> String {
    ["s/", &escaped(&place.server), "/"].concat()
}

/// The prefix of all that one table stores.
pub(crate) fn table(place: &Place) -> String {
    in_table(place, "")
}

/// The part of a table that undo never restores.
pub(crate) fn record(place: &Place) -> String {
    in_table(place, "record")
}

/// The part of a table that undo restores.
pub(crate) fn state(place: &Place) -> String {
    in_table(place, "state")
}

/// Present while a table's clock waits for posts to work. It spares the host loading the table.
pub(crate) fn silence(place: &Place) -> String {
    in_table(place, "silence")
}

/// The state as it was before an entry.
pub(crate) fn state_before(place: &Place, entry: u64) -> String {
    numbered(place, "image/", entry)
}

/// The prefix of the parts of a table's state and images.
pub(crate) fn parts(place: &Place) -> String {
    in_table(place, "part/")
}

/// Which entry undid this one, or null if it stands again.
pub(crate) fn undone(place: &Place, number: u64) -> String {
    numbered(place, "undone/", number)
}

pub(crate) fn entry(place: &Place, number: u64) -> String {
    numbered(place, "log/", number)
}

pub(crate) fn profiles(place: &Place) -> String {
    table(place) + "member/"
}

pub(crate) fn profile(place: &Place, member: &MemberId) -> String {
    profiles(place) + &escaped(member.as_str())
}

/// How far a member has exported the log.
pub(crate) fn bookmark(place: &Place, member: &MemberId) -> String {
    format!("{}exported/{}", table(place), escaped(member.as_str()))
}

/// The mark that a post has been rolled.
pub(crate) fn post(place: &Place, id: &str) -> String {
    format!("{}post/{}", table(place), escaped(id))
}

/// The list of the seeds that were revealed in format 1.
pub(crate) fn seed_list(place: &Place) -> String {
    table(place) + "seeds"
}

/// The prefix of the seeds that have been revealed since.
pub(crate) fn revealed_seeds(place: &Place) -> String {
    table(place) + "seed/"
}

pub(crate) fn revealed_seed(place: &Place, index: usize) -> String {
    numbered(place, "seed/", index as u64)
}

pub(crate) fn table_macros(place: &Place) -> String {
    table(place) + "macros"
}

impl Place {
    /// Whether this is a member's direct messages, whose server is named `dm-` and their id.
    pub(crate) fn is_direct_with(&self, member: &MemberId) -> bool {
        self.server.strip_prefix("dm-") == Some(member.as_str())
    }

    /// A store key for the host's own data on this table. Erasing the table erases it too.
    pub fn host_key(&self, name: &str) -> String {
        format!("{}host/{name}", table(self))
    }
}

/// How the channel of a campaign begins. No front end's channels do.
const CAMPAIGN: &str = "#campaign ";

/// Where a campaign of the server is stored, as if it were a table.
pub(crate) fn campaign(place: &Place, folded_name: &str) -> Place {
    Place::new(&place.server, [CAMPAIGN, folded_name].concat())
}

pub(crate) fn is_campaign(place: &Place) -> bool {
    place.channel.starts_with(CAMPAIGN)
}

/// The mark that a channel's table is part of a campaign.
pub(crate) fn campaign_table(campaign: &Place, channel: &str) -> String {
    in_table(campaign, &["table/", &escaped(channel)].concat())
}

pub(crate) fn member_macros(place: &Place, member: &MemberId) -> String {
    format!("{}macros/{}", server(place), escaped(member.as_str()))
}

pub(crate) fn sheets(place: &Place, member: &MemberId) -> String {
    format!("{}sheets/{}", server(place), escaped(member.as_str()))
}

/// The prefix of the parts of a member's sheets.
pub(crate) fn sheet_parts(place: &Place, member: &MemberId) -> String {
    sheets(place, member) + "/"
}

/// The prefix of the erasures of members that are under way.
pub(crate) fn erasures(place: &Place) -> String {
    server(place) + "erasing/"
}

/// It is erased as a prefix, so no other key starts with it.
pub(crate) fn erasure(place: &Place, member: &MemberId) -> String {
    format!("{}{}/job", erasures(place), escaped(member.as_str()))
}

/// The first server that has stored anything, or the next after the one given.
pub(crate) fn next_server(
    store: &dyn View,
    after: Option<&str>,
) -> Result<Option<String>, ViewError> {
    next_folder(store, "s/", after)
}

/// The same among a server's channels.
pub(crate) fn next_channel(
    store: &dyn View,
    place: &Place,
    after: Option<&str>,
) -> Result<Option<String>, ViewError> {
    next_folder(store, &(server(place) + "t/"), after)
}

fn next_folder(
    store: &dyn View,
    prefix: &str,
    after: Option<&str>,
) -> Result<Option<String>, ViewError> {
    let past =
        after.map_or(prefix.to_owned(), |id| format!("{prefix}{}/{}", escaped(id), char::MAX));
    let key = store.key_after(prefix, &past)?;
    let id = key.as_ref().and_then(|key| key.strip_prefix(prefix)?.split('/').next());
    Ok(id.map(|id| id.replace("%2F", "/").replace("%25", "%")))
}

/// The names of a server's packs, in the order that they are layered.
pub(crate) fn pack_names(place: &Place) -> String {
    server(place) + "packs"
}

/// A hash of all a server's packs.
pub(crate) fn packs_digest(place: &Place) -> String {
    server(place) + "packs-digest"
}

pub(crate) fn pack(place: &Place, name: &str) -> String {
    format!("{}pack/{}", server(place), escaped(name))
}

pub(crate) fn pack_source(place: &Place, name: &str) -> String {
    format!("{}source/{}", server(place), escaped(name))
}

/// The prefix of the tables that wait on a member, or with none on anyone who cares to answer.
pub(crate) fn all_waiting(place: &Place, member: Option<&MemberId>) -> String {
    let whom = member.map(|member| escaped(member.as_str())).unwrap_or_default();
    format!("{}waiting/{whom}/", server(place))
}

pub(crate) fn waiting(place: &Place, member: Option<&MemberId>) -> String {
    all_waiting(place, member) + &escaped(&place.channel)
}

pub(crate) fn due(place: &Place, time: Timestamp) -> String {
    format!("{DUE}{:020}/{}", time.seconds(), table(place))
}

/// The prefix of the table that a due time's key is for.
pub(crate) fn due_table(key: &str) -> &str {
    key.splitn(3, '/').nth(2).unwrap_or_default()
}

fn in_table(place: &Place, rest: &str) -> String {
    ["s/", &escaped(&place.server), "/t/", &escaped(&place.channel), "/", rest].concat()
}

/// A key that sorts by its number, which is padded with zeros.
fn numbered(place: &Place, folder: &str, number: u64) -> String {
    const ZEROS: &str = "000000000000";
    let digits = number.to_string();
    in_table(place, &[folder, ZEROS.get(digits.len()..).unwrap_or_default(), &digits].concat())
}

/// Keeps an id from reaching into another's keys.
fn escaped(id: &str) -> Cow<'_, str> {
    match id.bytes().any(|byte| matches!(byte, b'%' | b'/')) {
        true => id.replace('%', "%25").replace('/', "%2F").into(),
        false => id.into(),
    }
}
