//! One websocket to the gateway. Nothing here waits without a limit, but for the next frame.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use reqwest::Url;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use super::loss::Loss;

/// How long connecting may take, and Discord's greeting, and sending a frame.
const PATIENCE: Duration = Duration::from_secs(10);

/// How long a close waits for Discord's own.
const FAREWELL: Duration = Duration::from_secs(1);

/// A large server comes as one frame of several megabytes.
const LARGEST_FRAME: usize = 64 << 20;

/// Whatever a greeting says, heartbeats neither spin nor stop.
const HEARTBEAT_MILLISECONDS: (f64, f64) = (50.0, 600_000.0);

pub(super) struct Connection(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Connection {
    pub async fn open(address: &str) -> Result<Self, Loss> {
        let unreachable = |cause: &dyn ToString| Loss::Unreachable(cause.to_string());
        let mut url = Url::parse(address).map_err(|error| unreachable(&error))?;
        url.query_pairs_mut().append_pair("v", "10").append_pair("encoding", "json");
        let config = WebSocketConfig { max_frame_size: Some(LARGEST_FRAME), ..Default::default() };
        let connecting = Box::pin(connect_async_with_config(url.as_str(), Some(config), true));
        match timeout(PATIENCE, connecting).await {
            Ok(Ok((socket, _))) => Ok(Self(socket)),
            Ok(Err(error)) => Err(unreachable(&error)),
            Err(_) => Err(unreachable(&format!("no answer in {PATIENCE:?}"))),
        }
    }

    /// Waits for HELLO, and returns the time between heartbeats.
    pub async fn greeting(&mut self) -> Result<Duration, Loss> {
        let frame = timeout(PATIENCE, self.next()).await.map_err(|_| Loss::Silent("greet"))??;
        let hello: Value = serde_json::from_str(&frame).unwrap_or_default();
        let interval = hello["d"]["heartbeat_interval"].as_f64();
        let interval = interval
            .ok_or_else(|| Loss::Broken("the greeting has no heartbeat_interval".into()))?;
        let (least, most) = HEARTBEAT_MILLISECONDS;
        Ok(Duration::from_secs_f64(interval.clamp(least, most) / 1_000.0))
    }

    /// The next frame's JSON. Nothing is lost if this is cancelled.
    pub async fn next(&mut self) -> Result<String, Loss> {
        loop {
            return match self.0.next().await {
                Some(Ok(Message::Text(text))) => Ok(text),
                Some(Ok(Message::Binary(bytes))) => Ok(String::from_utf8_lossy(&bytes).into()),
                Some(Ok(Message::Close(Some(CloseFrame { code, reason })))) => {
                    Err(Loss::Closed { code: code.into(), reason: reason.into_owned() })
                }
                Some(Ok(Message::Close(None))) | None => {
                    Err(Loss::Broken("it was closed without a code".into()))
                }
                Some(Ok(_)) => continue,
                Some(Err(error)) => Err(Loss::Broken(error.to_string())),
            };
        }
    }

    pub async fn send(&mut self, op: u8, data: Value) -> Result<(), Loss> {
        let frame = Message::Text(json!({"op": op, "d": data}).to_string());
        let sent = timeout(PATIENCE, self.0.send(frame)).await;
        sent.map_err(|_| Loss::Silent("read"))?.map_err(|error| Loss::Broken(error.to_string()))
    }

    /// Closes with 1000, which ends the session.
    pub async fn end_session(mut self) {
        self.close(1000).await;
        // Hanging up with frames unread would reset the connection, and might lose the close.
        drop(timeout(FAREWELL, async { while self.next().await.is_ok() {} }).await);
    }

    /// Closes with a code that leaves the session to be resumed.
    pub async fn abandon(mut self) {
        self.close(4000).await;
    }

    async fn close(&mut self, code: u16) {
        let frame = CloseFrame { code: code.into(), reason: "".into() };
        drop(timeout(FAREWELL, self.0.close(Some(frame))).await);
    }
}
