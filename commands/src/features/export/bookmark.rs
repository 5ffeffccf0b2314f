//! How far each member has exported a table's log, which is where `new` starts.

use volley_rules::MemberId;

use crate::request::Request;
use crate::view::{View, ViewError, Write};
use crate::{keys, stored};

/// The last entry that the member of `request` has exported, or 0.
pub(super) fn read(request: &Request, store: &dyn View) -> Result<u64, ViewError> {
    let Some(member) = &request.member else { return Ok(0) };
    let key = keys::bookmark(&request.place, &member.id);
    Ok(stored::read::<(MemberId, u64)>(store, &key)?.map_or(0, |(_, last)| last))
}

impl Request {
    /// The writes that note how far its member has [exported](crate::Outcome::exported).
    ///
    /// An export only reads, so that it holds up no one and works on a full server. A host stores
    /// these after it, as it would a command's, for `/export new`.
    pub fn note_export(&self, last: u64, store: &dyn View) -> Result<Vec<Write>, ViewError> {
        // The table may have been erased meanwhile.
        let is_there = store.get(&keys::entry(&self.place, last))?.is_some();
        let has_moved = is_there && last > read(self, store)?;
        // The id is in the value too, where a search for what a member has left will find it.
        let put = |id: &MemberId| stored::put(keys::bookmark(&self.place, id), &(id, last));
        self.member.iter().filter(|_| has_moved).map(|member| put(&member.id)).collect()
    }
}
