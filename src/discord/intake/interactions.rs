//! Takes a command, a button or an autocompletion from its event to its answer.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;
use volley_commands::{MAX_FILE, Outcome, Posting};

use super::age::{self, Life};
use super::invocation::Invocation;
use super::rate_limit::Permit;
use super::responder::Responder;
use crate::discord::Bot;
use crate::discord::channels::Access;
use crate::discord::outbox::{self, Delivery, FirstPage, Trigger};
use crate::discord::queues::Ticket;
use crate::discord::render::{self, Page};
use crate::discord::rest::{Address, Callback};
use crate::engine::{Account, Answer};

/// Half of the time that Discord gives for a first response.
const DEFER_AFTER: Duration = Duration::from_millis(1_500);

/// A request that the engine has answered.
struct Submitted {
    delivery: Delivery,
    answer: Answer,
    /// What was known of the channel until now.
    before: Access,
    /// The member's next import or export waits for this, so that one of their files is in memory.
    file_ticket: Option<Ticket>,
}

/// Runs a command or a button. Unless it is an import or an export, it is submitted at once.
pub(super) async fn run(
    bot: Arc<Bot>,
    invocation: Invocation,
    life: Life,
    sees_posts: bool,
    _permit: Permit,
) {
    let address = invocation.address.clone();
    let mut responder = Responder::new(&bot.rest, &address);
    if let Life::Doubtful(doubt) = life {
        // Discord takes a response only while the sender is still waiting for one.
        if !responder.defer().await {
            return age::log_dead(address.interaction);
        }
        doubt.dispel();
    }
    let mut work = pin!(submit(&bot, invocation, sees_posts));
    let result = match timeout(DEFER_AFTER, &mut work).await {
        Ok(result) => result,
        Err(_) => tokio::join!(responder.defer(), work).1,
    };
    match result {
        Ok(Submitted { delivery, answer: Answer::Done(outcome), before, mut file_ticket }) => {
            let first_page = answer(&mut responder, &outcome).await;
            if let Some(warning) = bot.engine.quota_warning(delivery.place(), &outcome) {
                responder.privately(&Page::board(&warning)).await;
            }
            file_ticket.take_if(|_| outcome.posts().iter().all(|post| post.files().is_empty()));
            let place = delivery.place().clone();
            delivery.deliver(&outcome, first_page).await;
            outbox::after_command(&bot, &place, before).await;
        }
        // The first time had the answer, or else the outbox has it.
        Ok(Submitted { delivery, answer: Answer::Repeat, .. }) => {
            if responder.is_deferred() {
                responder.privately(&Page::notice("That has already been done.")).await;
            }
            delivery.cancel().await;
        }
        Err(reason) => drop(answer(&mut responder, &Outcome::refusal(reason)).await),
    }
}

/// Offers ways to finish a line: none, if they take too long.
pub(super) async fn complete(bot: Arc<Bot>, invocation: Invocation, sees_posts: bool) {
    let Invocation { address, author, input, .. } = invocation;
    let mut request = author.request(&bot, input, sees_posts);
    if author.access.is_guest {
        request = request.with_posting(Posting::Impossible);
    }
    let found = timeout(DEFER_AFTER, bot.workers.complete(request, author.account()));
    let choices = found.await.ok().and_then(Result::ok).unwrap_or_default();
    drop(Responder::new(&bot.rest, &address).respond(Callback::Choices(&choices)).await);
}

/// Refuses an interaction without running it.
pub(super) async fn refuse(bot: Arc<Bot>, address: Address, reason: impl ToString) {
    let refusal = Outcome::refusal(reason.to_string());
    answer(&mut Responder::new(&bot.rest, &address), &refusal).await;
}

async fn submit(
    bot: &Arc<Bot>,
    invocation: Invocation,
    sees_posts: bool,
) -> Result<Submitted, String> {
    let Invocation { address, author, input, file, .. } = invocation;
    let mut request =
        author.request(bot, input, sees_posts).with_event(address.interaction.to_string());
    let before =
        bot.learn(request.place(), author.access, author.in_private_thread, &address).await;
    let posting = outbox::posting(bot, request.place(), Some(before));
    request = request.with_posting(posting);
    let (mut account, mut file_ticket) = (author.account(), None);
    if request.moves_file() {
        account = Account::Files;
        file_ticket.insert(bot.file_queues.join(&author.user.to_string())).wait().await;
    }
    if let Some(file) = file {
        let bytes = Box::pin(bot.rest.download(&file.url, MAX_FILE + 1)).await;
        let bytes = bytes.map_err(|failure| {
            format!("Volley could not fetch that file: {failure}. Attach it again.")
        })?;
        request = request.with_file(file.filename, bytes);
    }
    let (delivery, answer) = Delivery::submit(bot, request, account, Trigger::Interaction(address));
    let stopped = |_| Answer::Done(Outcome::refusal("Volley is restarting. Try again shortly."));
    Ok(Submitted { delivery, answer: answer.await.unwrap_or_else(stopped), before, file_ticket })
}

/// A public response shows everyone what was typed, so with a private reply there is none.
async fn answer(responder: &mut Responder<'_>, outcome: &Outcome) -> FirstPage {
    if let Some(reply) = outcome.reply() {
        for page in outbox::fit_reply(render::pages(reply), responder.address()) {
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
