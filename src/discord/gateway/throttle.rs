//! Slows serenity's reconnections, which it would otherwise make without any pause.
//!
//! A shard locks the gateway's address to read it before each connection. The throttle holds that
//! lock, and lets go at intervals that double while shards keep coming for it.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, watch};
use tokio::time::{Instant, sleep};

use crate::discord::backoff;

/// How many connections of each shard pass before the waits begin to grow.
const GRACE: u32 = 2;

/// After this long with no connection, earlier ones are forgotten.
const CALM: Duration = Duration::from_secs(300);

const BEFORE_THE_FIRST: Duration = Duration::from_millis(2);

/// Runs for ever. It must share a thread with the shards, or it would miss some of them.
pub(super) async fn run(address: Arc<Mutex<String>>, shards: u32, online: watch::Sender<bool>) {
    let (mut connections, mut latest) = (0_u32, None);
    let mut hold = BEFORE_THE_FIRST;
    loop {
        let guard = address.lock().await;
        sleep(hold).await;
        drop(guard);

        let has_waiting_shard = address.try_lock().is_err();
        if has_waiting_shard {
            online.send_replace(false);
            hold = backoff::after((connections / shards).saturating_sub(GRACE));
            (connections, latest) = (connections.saturating_add(1), Some(Instant::now()));
        } else if let Some(latest) = latest {
            hold = backoff::after(0);
            if latest.elapsed() > CALM {
                connections = 0;
            }
        }
    }
}
