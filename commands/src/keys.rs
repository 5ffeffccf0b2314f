//! Where each thing is kept in the store.

use crate::Place;

/// The prefix of every due time. The keys sort by time.
pub(crate) const DUE: &str = "due/";

/// The prefix of all that one server stores.
pub(crate) fn server(place: &Place) -> String {
    format!("s/{}/", escaped(&place.server))
}

/// The prefix of all that one table stores.
pub(crate) fn table(place: &Place) -> String {
    format!("{}t/{}/", server(place), escaped(&place.channel))
}

pub(crate) fn host(place: &Place, name: &str) -> String {
    format!("{}host/{name}", table(place))
}

/// Keeps an id from reaching into another's keys.
fn escaped(id: &str) -> String {
    id.replace('%', "%25").replace('/', "%2F")
}
