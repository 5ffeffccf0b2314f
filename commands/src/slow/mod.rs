//! Slow play: deadlines, orders, votes and calls, so that no fight stalls.

pub(crate) mod autoplay;
pub(crate) mod boards;
pub(crate) mod calls;
pub(crate) mod clock;
pub(crate) mod orders;
pub(crate) mod votes;
pub(crate) mod waiting;
