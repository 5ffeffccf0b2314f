//! An answer that is always given, whatever becomes of the work behind it.

use tokio::sync::oneshot;

/// Sends its fallback if it is dropped unkept, as when a queue is full.
pub(super) struct Promise<T> {
    sender: Option<oneshot::Sender<T>>,
    fallback: fn() -> T,
}

impl<T> Promise<T> {
    pub fn new(fallback: fn() -> T) -> (Self, oneshot::Receiver<T>) {
        let (sender, receiver) = oneshot::channel();
        (Self { sender: Some(sender), fallback }, receiver)
    }

    pub fn keep(mut self, answer: T) {
        if let Some(sender) = self.sender.take() {
            // The caller may have stopped waiting.
            drop(sender.send(answer));
        }
    }
}

impl<T> Drop for Promise<T> {
    fn drop(&mut self) {
        if let Some(sender) = self.sender.take() {
            drop(sender.send((self.fallback)()));
        }
    }
}
