//! The one way to Discord's HTTP API.
//!
//! Routes and requests are serenity's, but its rate limiter is not used: that one ignores a proxy
//! and retries without end, and without it serenity drops the headers that say how long to wait.

mod address;
mod calls;
mod failure;
mod membership;
mod pace;

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, SystemTime};

use reqwest::{Client, Response, StatusCode, Url, redirect};
use serenity::http::{LightMethod, Request, Route};
use tokio::sync::Semaphore;
use tokio::time::sleep;

pub use self::address::Address;
pub use self::calls::{Callback, GatewayPlan, PostOptions};
use self::failure::ErrorBody;
pub use self::failure::Failure;
pub use self::membership::Membership;
use self::pace::Pace;
use super::{Error, backoff};
use crate::config::Config;

/// How often one call is made before its failure goes to the caller.
const ATTEMPTS: u32 = 4;
/// Each call under way takes a connection, and a process may often open only 1,024 files.
const MOST_CONNECTIONS: usize = 256;
const CALL_TIMEOUT: Duration = Duration::from_secs(15);
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_RATE_LIMIT: Duration = Duration::from_secs(3_600);

/// A client for Discord, or for whatever `DISCORD_API_URL` puts in its place.
pub struct Rest {
    client: Client,
    authorization: String,
    proxy: Option<Url>,
    pace: Pace,
    connections: Semaphore,
    clock_lead: AtomicI64,
}

impl Rest {
    /// Checks the form of the settings, and calls nothing yet.
    pub fn new(config: &Config) -> Result<Self, Error> {
        let authorization = format!("Bot {}", config.token()?.expose());
        let proxy = config.api_url.as_deref().map(Url::parse).transpose();
        let proxy = proxy.map_err(|_| Error::WrongApiUrl)?;
        let (client, connections) = (client(proxy.is_some())?, Semaphore::new(MOST_CONNECTIONS));
        let (pace, clock_lead) = Default::default();
        Ok(Self { client, authorization, proxy, pace, connections, clock_lead })
    }

    /// The token, as the gateway takes it.
    pub fn token(&self) -> &str {
        &self.authorization
    }

    /// By how many seconds the host's clock was ahead of the `Date` on Discord's latest answer.
    pub fn clock_lead(&self) -> i64 {
        self.clock_lead.load(Ordering::Relaxed)
    }

    /// The first `limit` bytes of an attachment.
    pub async fn download(&self, url: &str, limit: usize) -> Result<Vec<u8>, Failure> {
        let url = Url::parse(url).map_err(Failure::unanswered)?;
        let request = self.client.get(download_address(url, self.proxy.as_ref()));
        let mut response = request.timeout(DOWNLOAD_TIMEOUT).send().await?;
        if !response.status().is_success() {
            return Err(refusal(response.status(), ErrorBody::default()));
        }
        let mut bytes = Vec::new();
        while bytes.len() < limit
            && let Some(chunk) = response.chunk().await?
        {
            bytes.extend_from_slice(&chunk);
        }
        bytes.truncate(limit);
        Ok(bytes)
    }

    /// Makes a call, and repeats it a few times while Discord is busy or out of reach.
    async fn call(&self, request: Request<'_>) -> Result<Vec<u8>, Failure> {
        let mut failures = 0;
        loop {
            match self.attempt(request.clone()).await {
                Err((failure, wait)) if failure.is_transient() && failures + 1 < ATTEMPTS => {
                    sleep(wait.unwrap_or_else(|| backoff::after(failures))).await;
                    failures += 1;
                }
                result => return result.map_err(|(failure, _)| failure),
            }
        }
    }

    /// The answer's body, or the failure and how long Discord said to wait.
    async fn attempt(&self, request: Request<'_>) -> Result<Vec<u8>, (Failure, Option<Duration>)> {
        let route = *request.route_ref();
        let paced_route = (!is_by_interaction_token(route)).then(|| route.ratelimiting_bucket());
        if let Some(route) = paced_route {
            self.pace.wait(route).await;
        }
        let _connection = self.connections.acquire().await;
        let response = self.send(request).await.map_err(|failure| (failure, None))?;

        if paced_route.is_some() {
            self.note_date(&response);
        }
        let status = response.status();
        let header = |name| response.headers().get(name)?.to_str().ok()?.parse::<f64>().ok();
        let retry_after = header("retry-after");
        if paced_route.is_some()
            && header("x-ratelimit-remaining") == Some(0.0)
            && let Some(wait) = header("x-ratelimit-reset-after")
        {
            self.pace.close(paced_route, seconds(wait));
        }
        let body = response.bytes().await.map_err(|error| (error.into(), None))?;
        if status.is_success() {
            return Ok(body.into());
        }

        let error: ErrorBody = serde_json::from_slice(&body).unwrap_or_default();
        let wait = error.retry_after.or(retry_after).map(seconds);
        if let (Some(wait), Some(route)) = (wait, paced_route) {
            self.pace.close((!error.global).then_some(route), wait);
        }
        Err((refusal(status, error), wait))
    }

    fn note_date(&self, response: &Response) {
        let date = response.headers().get("date").and_then(|date| date.to_str().ok());
        if let Some(date) = date.and_then(|date| httpdate::parse_http_date(date).ok()) {
            let lead = unix_seconds(SystemTime::now()) - unix_seconds(date);
            self.clock_lead.store(lead, Ordering::Relaxed);
        }
    }

    async fn send(&self, request: Request<'_>) -> Result<Response, Failure> {
        let is_pin = matches!(request.route_ref(), Route::ChannelPin { .. });
        let proxy = self.proxy.as_ref().map(Url::as_str);
        let built = request.build(&self.client, &self.authorization, proxy);
        let mut request = built.map_err(Failure::unanswered)?.build()?;
        if is_pin {
            // serenity knows only the old route, which needs Manage Messages.
            let path = request.url().path().replace("/pins/", "/messages/pins/");
            request.url_mut().set_path(&path);
        }
        Ok(self.client.execute(request).await?)
    }

    async fn get<T: serde::de::DeserializeOwned>(&self, route: Route<'_>) -> Result<T, Failure> {
        decode(&self.call(Request::new(route, LightMethod::Get)).await?)
    }
}

/// Repeats a call, ever more slowly, until it works or fails for a reason that will not pass.
pub async fn with_retries<T, Call: Future<Output = Result<T, Failure>>>(
    call: impl Fn() -> Call,
) -> Result<T, Failure> {
    let mut failures = ATTEMPTS - 1;
    loop {
        match call().await {
            Err(failure) if failure.is_transient() => {
                let wait = backoff::after(failures);
                tracing::warn!(%failure, ?wait, "a call to Discord failed, and will be repeated");
                sleep(wait).await;
                failures = failures.saturating_add(1);
            }
            result => return result,
        }
    }
}

/// A time in whole seconds since 1970, signed so that two can be subtracted.
pub fn unix_seconds(time: SystemTime) -> i64 {
    let since = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    since.as_secs().try_into().unwrap_or(0)
}

fn client(has_api_url: bool) -> Result<Client, Error> {
    let mut builder =
        Client::builder().use_rustls_tls().timeout(CALL_TIMEOUT).redirect(redirect::Policy::none());
    if has_api_url {
        builder = builder.no_proxy();
    }
    builder.build().map_err(|error| Error::Start(std::io::Error::other(error)))
}

fn decode<T: serde::de::DeserializeOwned>(body: &[u8]) -> Result<T, Failure> {
    serde_json::from_slice(body).map_err(Failure::unanswered)
}

fn refusal(status: StatusCode, error: ErrorBody) -> Failure {
    let details = error.details();
    let message = match error.message.as_str() {
        "" => status.canonical_reason().unwrap_or("an error").to_owned(),
        _ => error.message,
    } + &details;
    Failure::Answered { status: status.as_u16(), code: error.code, message }
}

fn seconds(wait: f64) -> Duration {
    Duration::try_from_secs_f64(wait).unwrap_or(Duration::from_secs(1)).min(LONGEST_RATE_LIMIT)
}

fn is_by_interaction_token(route: Route<'_>) -> bool {
    matches!(
        route,
        Route::InteractionResponse { .. }
            | Route::WebhookOriginalInteractionResponse { .. }
            | Route::WebhookFollowupMessages { .. }
    )
}

/// With a proxy, a file that is hosted anywhere else is asked of the proxy.
fn download_address(url: Url, proxy: Option<&Url>) -> Url {
    let Some(proxy) = proxy.filter(|proxy| proxy.host() != url.host()) else { return url };
    let mut address = proxy.clone();
    address.set_path(&format!("{}{}", proxy.path().trim_end_matches('/'), url.path()));
    address.set_query(url.query());
    address
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_a_proxy_no_download_leaves_its_host() {
        let proxy = Url::parse("http://127.0.0.1:8080").unwrap();
        let address = |url| download_address(Url::parse(url).unwrap(), Some(&proxy)).to_string();
        assert_eq!(
            address("https://cdn.example/a/b.toml?e=1"),
            "http://127.0.0.1:8080/a/b.toml?e=1"
        );
        assert_eq!(address("http://127.0.0.1:9090/b.toml"), "http://127.0.0.1:9090/b.toml");
    }
}
