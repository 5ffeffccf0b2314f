//! A queue of tasks for each key, such as a channel's id. It is joined at once and waited on later.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::oneshot;

use crate::store::locked;

type Lasts = Arc<Mutex<HashMap<String, oneshot::Receiver<()>>>>;

/// For each key that has tickets out, the end of the last.
#[derive(Default)]
pub(super) struct Queues(Lasts);

/// A place in a queue. The next in line goes when this is dropped, so wait for it first.
pub(super) struct Ticket {
    lasts: Lasts,
    key: String,
    previous: Option<oneshot::Receiver<()>>,
    end: Option<oneshot::Sender<()>>,
}

impl Queues {
    pub fn join(&self, key: &str) -> Ticket {
        let (end, ended) = oneshot::channel();
        let previous = locked(&self.0).insert(key.to_owned(), ended);
        Ticket { lasts: Arc::clone(&self.0), key: key.to_owned(), previous, end: Some(end) }
    }

    pub fn is_empty(&self) -> bool {
        locked(&self.0).is_empty()
    }
}

impl Ticket {
    /// Waits until every earlier ticket in its queue has been dropped.
    pub async fn wait(&mut self) {
        if let Some(previous) = self.previous.take() {
            drop(previous.await);
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut lasts = locked(&self.lasts);
        drop(self.end.take());
        let has_ended = |last: &mut oneshot::Receiver<()>| {
            last.try_recv() == Err(oneshot::error::TryRecvError::Closed)
        };
        if lasts.get_mut(&self.key).is_some_and(has_ended) {
            lasts.remove(&self.key);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;
    use std::task::{Context, Waker};

    use super::*;

    #[test]
    fn a_ticket_waits_for_its_own_queue_only() {
        let (queues, mut context) = (Queues::default(), Context::from_waker(Waker::noop()));
        let (first, mut second, mut other) = (queues.join("a"), queues.join("a"), queues.join("b"));
        {
            let mut waiting = pin!(second.wait());
            assert!(pin!(other.wait()).poll(&mut context).is_ready());
            assert!(waiting.as_mut().poll(&mut context).is_pending());
            drop(first);
            assert!(waiting.poll(&mut context).is_ready());
        }
        drop(other);
        assert!(!queues.is_empty());
        drop(second);
        assert!(queues.is_empty());
    }
}
