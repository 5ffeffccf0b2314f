//! Answers one interaction, by whichever route is still open.

use std::time::Duration;

use serenity::all::MessageId;
use tokio::time::timeout;

use crate::discord::outbox::FirstPage;
use crate::discord::render::Page;
use crate::discord::rest::{Address, Callback, Failure, Rest};

/// By now Discord's three seconds are over, and a response can do no good.
const GIVE_UP_AFTER: Duration = Duration::from_secs(4);

/// An upload of more bytes than this might not end within those three seconds.
const HEAVY_FILE: usize = 512 * 1024;

/// Sends the answers to one interaction.
pub struct Responder<'a> {
    rest: &'a Rest,
    address: &'a Address,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Fresh,
    /// Discord shows the member that the bot is thinking.
    Deferred,
    Answered,
}

impl<'a> Responder<'a> {
    pub fn new(rest: &'a Rest, address: &'a Address) -> Self {
        Self { rest, address, stage: Stage::Fresh }
    }

    pub fn address(&self) -> &Address {
        self.address
    }

    pub fn is_deferred(&self) -> bool {
        self.stage == Stage::Deferred
    }

    /// Asks for more time, and says whether this got it. What fills in the response will be private.
    pub async fn defer(&mut self) -> bool {
        if self.stage != Stage::Fresh {
            return false;
        }
        let result = self.respond(Callback::DeferPrivately).await;
        self.stage = Stage::Deferred;
        result.is_ok()
    }

    /// Shows a page to the member alone.
    pub async fn privately(&mut self, page: &Page) {
        self.defer_if_heavy(page).await;
        let result = match self.stage {
            Stage::Fresh => return drop(self.respond(Callback::Private(page)).await),
            Stage::Deferred => self.rest.finish_deferred(self.address, page).await,
            Stage::Answered => self.rest.follow_up_privately(self.address, page).await,
        };
        self.stage = Stage::Answered;
        if let Err(failure) = result {
            tracing::warn!(interaction = %self.address.interaction, %failure, "lost a private reply");
        }
    }

    /// Shows a page in place of the private message that was pressed, unless it is too late for that.
    pub async fn in_place(&mut self, page: &Page) {
        match self.stage {
            Stage::Fresh => drop(self.respond(Callback::Update(page)).await),
            _ => self.privately(page).await,
        }
    }

    /// Answers with a page that everyone sees, unless it is too late for that.
    pub async fn publicly(&mut self, page: &Page) -> FirstPage {
        self.defer_if_heavy(page).await;
        if self.stage != Stage::Fresh {
            self.privately(&Page::notice("The result follows in the channel.")).await;
            return FirstPage::Unsent;
        }
        match self.respond(Callback::Public(page)).await {
            Ok(message) => FirstPage::Sent(message),
            // Either an earlier attempt got through, or one may have.
            Err(failure) if failure.has_code(Failure::ALREADY_ANSWERED) => FirstPage::Unknown,
            Err(failure) if failure.is_transient() => FirstPage::Unknown,
            Err(_) => FirstPage::Unsent,
        }
    }

    /// Gives the first response.
    pub async fn respond(&mut self, callback: Callback<'_>) -> Result<Option<MessageId>, Failure> {
        self.stage = Stage::Answered;
        let result = timeout(GIVE_UP_AFTER, self.rest.respond(self.address, callback)).await;
        if let (Ok(Err(failure)), Callback::Public(_) | Callback::Private(_) | Callback::Update(_)) =
            (&result, callback)
            && failure.is_about_content()
        {
            let notice = Page::notice(&format!("Discord would not show the answer: {failure}."));
            drop(self.rest.respond(self.address, Callback::Private(&notice)).await);
        }
        result.unwrap_or_else(|elapsed| Err(Failure::unanswered(elapsed))).inspect_err(|failure| {
            tracing::warn!(interaction = %self.address.interaction, %failure, "could not respond");
        })
    }

    async fn defer_if_heavy(&mut self, page: &Page) {
        if page.file().is_some_and(|file| file.data.len() > HEAVY_FILE) {
            self.defer().await;
        }
    }
}
