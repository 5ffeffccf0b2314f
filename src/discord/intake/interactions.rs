//! Takes a command, a button or an autocompletion from its event to its answer.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;
use volley_commands::{Button, Input, MAX_IMPORT, Message, Outcome, Posting, Submission};

use super::age::{self, Life};
use super::invocation::{Invocation, Upload};
use super::rate_limit::Permit;
use super::responder::Responder;
use crate::discord::Bot;
use crate::discord::channels::Access;
use crate::discord::outbox::{self, Delivery, FirstPage, Trigger};
use crate::discord::queues::Ticket;
use crate::discord::render::{self, Look, Page};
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
    let (address, pressed) = (invocation.address.clone(), invocation.pressed);
    let is_lasting = matches!(&invocation.input, Input::Button(id) if Button::lasts(id));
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
            let (place, is_read) = (delivery.place().clone(), delivery.is_read_only());
            let (look, on_private) = (bot.look(&place), pressed.is_some_and(|it| it.is_private));
            let first_page = answer(&mut responder, &outcome, look, on_private && is_read).await;
            if let Some(warning) = bot.engine.quota_warning(delivery.place(), &outcome) {
                responder.privately(&Page::board(&warning, look, None)).await;
            }
            file_ticket.take_if(|_| outcome.posts().iter().all(|post| post.files().is_empty()));
            // The outbox takes the buttons off the prompts that it knows of, and only those.
            let spent = pressed.filter(|pressed| match pressed.is_private {
                true => !is_read && !outcome.is_refusal() && outcome.form().is_none(),
                false => {
                    let spends = outcome.posts().iter().any(Message::spends_buttons);
                    spends && !is_lasting && !outbox::is_prompt(&bot, &place, pressed.message)
                }
            });
            delivery.deliver(&outcome, first_page).await;
            if let Some(spent) = spent
                && let Err(failure) = bot.rest.clear_pressed(&address, spent.message).await
            {
                tracing::debug!(%failure, "could not take spent buttons off");
            }
            outbox::after_command(&bot, &place, before).await;
        }
        // The first time had the answer, or else the outbox has it.
        Ok(Submitted { delivery, answer: Answer::Repeat, .. }) => {
            if responder.is_deferred() {
                responder.privately(&Page::notice("That has already been done.")).await;
            }
            delivery.cancel().await;
        }
        Err(reason) => {
            answer(&mut responder, &Outcome::refusal(reason), Look::Plain, false).await;
        }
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
    answer(&mut Responder::new(&bot.rest, &address), &refusal, Look::Plain, false).await;
}

async fn submit(
    bot: &Arc<Bot>,
    invocation: Invocation,
    sees_posts: bool,
) -> Result<Submitted, String> {
    let Invocation { address, author, input, file, may_open_form, .. } = invocation;
    let mut request =
        author.request(bot, input, sees_posts).with_event(address.interaction.to_string());
    let before =
        bot.learn(request.place(), author.access, author.in_private_thread, &address).await;
    let posting = outbox::posting(bot, request.place(), Some(before));
    request = request.with_posting(posting);
    if may_open_form {
        request = request.with_forms();
    }
    let (mut account, mut file_ticket) = (author.account(), None);
    // A form cannot be deferred, so it must not wait behind other members' files.
    if request.moves_file() && (file.is_some() || request.is_read_only()) {
        account = Account::Files;
        file_ticket.insert(bot.file_queues.join(&author.user.to_string())).wait().await;
    }
    match file {
        Some(Upload::Attached(file)) => {
            let bytes = Box::pin(bot.rest.download(&file.url, MAX_IMPORT + 1)).await;
            let bytes = bytes.map_err(|failure| {
                format!("Volley could not fetch that file: {failure}. Attach it again.")
            })?;
            request = request.with_file(file.filename, bytes);
        }
        Some(Upload::Pasted(text)) => request = request.with_file(Submission::FILE_NAME, text),
        None => {}
    }
    let (delivery, answer) = Delivery::submit(bot, request, account, Trigger::Interaction(address));
    let stopped = |_| Answer::Done(Outcome::refusal("Volley is restarting. Try again shortly."));
    Ok(Submitted { delivery, answer: answer.await.unwrap_or_else(stopped), before, file_ticket })
}

/// A public response shows everyone what was typed, so with a private reply there is none.
///
/// A panel or a page that `replaces` the one pressed does so, rather than pile up beneath it.
async fn answer(
    responder: &mut Responder<'_>,
    outcome: &Outcome,
    look: Look,
    replaces: bool,
) -> FirstPage {
    if let Some(form) = outcome.form()
        && !responder.is_deferred()
    {
        drop(responder.respond(Callback::Form(form)).await);
        return FirstPage::Unsent;
    }
    if let Some(reply) = outcome.reply() {
        match &outbox::fit_reply(render::pages(reply, look), responder.address())[..] {
            [only] if replaces && !outcome.is_refusal() && only.file().is_none() => {
                responder.in_place(only).await
            }
            pages => {
                for page in pages {
                    responder.privately(page).await;
                }
            }
        }
        return FirstPage::Unsent;
    }
    let pages: Vec<Page> =
        outcome.posts().iter().flat_map(|post| render::pages(post, look)).collect();
    let Some(first) = pages.first() else {
        responder.privately(&Page::notice("Done.")).await;
        return FirstPage::Unsent;
    };
    match responder.publicly(first).await {
        FirstPage::Sent(Some(message)) if pages.len() == 1 => FirstPage::SentAndOnly(message),
        other => other,
    }
}
