//! The way of a command, a button or an autocompletion, from its event to its answer.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;
use volley_commands::{MAX_FILE, Outcome};

use super::invocation::Invocation;
use super::responder::Responder;
use crate::discord::Bot;
use crate::discord::outbox::{FirstPage, Occasion, Slip};
use crate::discord::render::{self, Page};
use crate::discord::rest::{Address, Callback};
use crate::engine::Answer;

/// Half of the time that Discord gives for a first response.
const PATIENCE: Duration = Duration::from_millis(1_500);

/// Runs a command or a button. Unless it has a file to fetch, it is submitted at the first poll.
pub(super) async fn run(bot: Arc<Bot>, invocation: Invocation, sees_posts: bool) {
    let address = invocation.address.clone();
    let mut responder = Responder::new(&bot.rest, &address);
    let mut work = pin!(submit(&bot, invocation, sees_posts));
    let result = match timeout(PATIENCE, &mut work).await {
        Ok(result) => result,
        Err(_) => tokio::join!(responder.defer(), work).1,
    };
    match result {
        Ok((slip, Answer::Done(outcome))) => {
            let first_page = answer(&mut responder, &outcome).await;
            slip.deliver(&outcome, first_page).await;
        }
        // The first time had the answer, or else the outbox has it.
        Ok((slip, Answer::Repeat)) => {
            if responder.is_deferred() {
                responder.privately(&Page::notice("That has already been done.")).await;
            }
            slip.cancel().await;
        }
        Err(reason) => drop(answer(&mut responder, &Outcome::refusal(reason)).await),
    }
}

/// Offers ways to finish a line: none, if they take too long.
pub(super) async fn complete(bot: Arc<Bot>, invocation: Invocation, sees_posts: bool) {
    let Invocation { address, origin, input, .. } = invocation;
    let found = timeout(PATIENCE, bot.engine.complete(origin.request(&bot, input, sees_posts)));
    let choices = found.await.ok().and_then(Result::ok).unwrap_or_default();
    drop(Responder::new(&bot.rest, &address).respond(Callback::Choices(&choices)).await);
}

/// Refuses an interaction without running it.
pub(super) async fn refuse(bot: Arc<Bot>, address: Address, reason: &str) {
    answer(&mut Responder::new(&bot.rest, &address), &Outcome::refusal(reason)).await;
}

async fn submit(
    bot: &Arc<Bot>,
    invocation: Invocation,
    sees_posts: bool,
) -> Result<(Slip, Answer), String> {
    let Invocation { address, origin, input, file } = invocation;
    let mut request =
        origin.request(bot, input, sees_posts).with_event(address.interaction.to_string());
    if let Some(file) = file {
        let bytes = Box::pin(bot.rest.download(&file.url, MAX_FILE + 1)).await;
        let bytes = bytes.map_err(|failure| {
            format!("Volley could not fetch that file: {failure}. Attach it again.")
        })?;
        request = request.with_file(file.filename, bytes);
    }
    let (slip, answer) = Slip::submit(bot, request, Occasion::Interaction(address));
    let stopped = |_| Answer::Done(Outcome::refusal("Volley is restarting. Try again shortly."));
    Ok((slip, answer.await.unwrap_or_else(stopped)))
}

/// A public response shows everyone what was typed, so with a private reply there is none.
async fn answer(responder: &mut Responder<'_>, outcome: &Outcome) -> FirstPage {
    if let Some(reply) = outcome.reply() {
        for page in render::pages(reply) {
            responder.privately(&page).await;
        }
        return FirstPage::Unsent;
    }
    let pages: Vec<_> = outcome.posts().iter().flat_map(render::pages).collect();
    let Some(first) = pages.first() else {
        responder.privately(&Page::notice("Done.")).await;
        return FirstPage::Unsent;
    };
    let has_board = outcome.posts().iter().any(|post| post.board().is_some());
    match responder.publicly(first).await {
        FirstPage::Sent if pages.len() == 1 && !has_board => FirstPage::SentAndOnly,
        other => other,
    }
}
