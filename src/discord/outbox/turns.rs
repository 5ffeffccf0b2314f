//! A queue for each channel, joined at once and waited on later.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::oneshot;

use crate::store::locked;

type Lasts = Arc<Mutex<HashMap<String, oneshot::Receiver<()>>>>;

/// For each channel that has turns under way, the end of the last.
#[derive(Default)]
pub(super) struct Turns(Lasts);

/// A place in a channel's queue. The next turn comes when it is dropped, so wait for it first.
pub(super) struct Turn {
    lasts: Lasts,
    channel: String,
    previous: Option<oneshot::Receiver<()>>,
    end: Option<oneshot::Sender<()>>,
}

impl Turns {
    pub fn join(&self, channel: &str) -> Turn {
        let (end, ended) = oneshot::channel();
        let previous = locked(&self.0).insert(channel.to_owned(), ended);
        Turn { lasts: Arc::clone(&self.0), channel: channel.to_owned(), previous, end: Some(end) }
    }

    pub fn is_empty(&self) -> bool {
        locked(&self.0).is_empty()
    }
}

impl Turn {
    /// Waits until every earlier turn in the channel is over.
    pub async fn wait(&mut self) {
        if let Some(previous) = self.previous.take() {
            drop(previous.await);
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut lasts = locked(&self.lasts);
        drop(self.end.take());
        let has_ended = |last: &mut oneshot::Receiver<()>| {
            last.try_recv() == Err(oneshot::error::TryRecvError::Closed)
        };
        if lasts.get_mut(&self.channel).is_some_and(has_ended) {
            lasts.remove(&self.channel);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;
    use std::task::{Context, Waker};

    use super::*;

    #[test]
    fn a_turn_waits_for_its_own_channel_only() {
        let (turns, mut context) = (Turns::default(), Context::from_waker(Waker::noop()));
        let (first, mut second, mut other) = (turns.join("a"), turns.join("a"), turns.join("b"));
        {
            let mut waiting = pin!(second.wait());
            assert!(pin!(other.wait()).poll(&mut context).is_ready());
            assert!(waiting.as_mut().poll(&mut context).is_pending());
            drop(first);
            assert!(waiting.poll(&mut context).is_ready());
        }
        drop(other);
        assert!(!turns.is_empty());
        drop(second);
        assert!(turns.is_empty());
    }
}
