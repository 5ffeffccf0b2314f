//! Each call that the bot makes.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use serenity::all::{ApplicationId, ChannelId, CreateCommand, MessageFlags, MessageId};
use serenity::http::{LightMethod, Multipart, MultipartUpload, Request, Route};
use volley_commands::{Completion, Form};

use super::{Address, Failure, Rest, decode};
use crate::discord::events::Channel;
use crate::discord::render::{self, ButtonsLeft, Page};

/// What stands in for a page whose file Discord refused.
const NO_FILES: &str = "Volley could not attach the file. Give it the Attach Files permission in \
                        this channel's settings, and ask again.";

/// The first response to an interaction.
#[derive(Clone, Copy)]
pub enum Callback<'a> {
    Public(&'a Page),
    Private(&'a Page),
    /// In place of the message that was pressed.
    Update(&'a Page),
    DeferPrivately,
    Choices(&'a [Completion]),
    Form(&'a Form),
}

/// How a page goes into a channel.
#[derive(Clone, Debug)]
pub struct PostOptions {
    /// At most 25 characters. Discord drops a second post with the same one.
    pub nonce: String,
    pub in_reply_to: Option<MessageId>,
}

/// Where the gateway is, and how Discord wants it used.
#[derive(Debug)]
pub struct GatewayPlan {
    pub url: String,
    pub shards: u32,
    /// How long until the bot may start its sessions, if it has used up the day's.
    pub wait: Option<Duration>,
}

/// The part of a message that the bot reads back.
#[derive(Deserialize)]
struct Sent {
    id: MessageId,
    flags: Option<u64>,
}

/// A page, with the fields that its route adds.
#[derive(Serialize)]
struct Body<'a> {
    #[serde(flatten)]
    page: &'a Page,
    #[serde(flatten)]
    more: Value,
}

impl Rest {
    /// Asks where to connect, and with how many shards.
    pub async fn gateway_plan(&self) -> Result<GatewayPlan, Failure> {
        let answer: Value = match self.get(Route::GatewayBot).await {
            // A proxy may serve only the plain route.
            Err(failure) if failure.has_status(404) => self.get(Route::Gateway).await?,
            answer => answer?,
        };
        let url = answer["url"].as_str().ok_or(Failure::Unanswered("no gateway named".into()))?;
        let shards = answer["shards"].as_u64().and_then(|count| count.try_into().ok());
        let shards: u32 = shards.unwrap_or(1).max(1);
        let starts = &answer["session_start_limit"];
        let is_spent = starts["remaining"].as_u64().is_some_and(|left| left < shards.into());
        let wait = starts["reset_after"].as_u64().filter(|_| is_spent).map(Duration::from_millis);
        Ok(GatewayPlan { url: url.to_owned(), shards, wait })
    }

    /// The application that the token belongs to, after its id.
    pub async fn application(&self) -> Result<(ApplicationId, Value), Failure> {
        let application: Value = self.get(Route::Oauth2ApplicationCurrent).await?;
        let id = application["id"].as_str().and_then(crate::discord::id);
        Ok((id.ok_or(Failure::Unanswered("no application named".into()))?, application))
    }

    /// The commands that Discord has on record.
    pub async fn commands(&self, application_id: ApplicationId) -> Result<Vec<Value>, Failure> {
        self.get(Route::Commands { application_id }).await
    }

    /// Replaces all of the application's commands.
    pub async fn register(
        &self,
        application_id: ApplicationId,
        commands: &[CreateCommand],
    ) -> Result<(), Failure> {
        let route = Route::Commands { application_id };
        self.write(LightMethod::Put, route, &commands, None).await.map(drop)
    }

    /// Gives an interaction its first response. A public one comes back with its message's id.
    pub async fn respond(
        &self,
        to: &Address,
        callback: Callback<'_>,
    ) -> Result<Option<MessageId>, Failure> {
        #[derive(Serialize)]
        struct Response<T> {
            r#type: u8,
            data: T,
        }
        #[derive(Deserialize)]
        struct Receipt {
            interaction: Answered,
        }
        #[derive(Deserialize)]
        struct Answered {
            response_message_id: Option<MessageId>,
        }
        let route = Route::InteractionResponse { interaction_id: to.interaction, token: &to.token };
        let (r#type, page, more) = match callback {
            Callback::Public(page) => {
                let request = request(
                    LightMethod::Post,
                    route,
                    &Response { r#type: 4, data: page },
                    Some(page),
                )?;
                let answer =
                    self.call(request.params(Some(vec![("with_response", "true".into())]))).await?;
                return Ok(decode(&answer)
                    .ok()
                    .and_then(|it: Receipt| it.interaction.response_message_id));
            }
            Callback::Private(page) => (4, page, private()),
            Callback::Update(page) => (7, page, json!({})),
            Callback::DeferPrivately => {
                let response = Response { r#type: 5, data: private() };
                return self.write(LightMethod::Post, route, &response, None).await.map(|_| None);
            }
            Callback::Form(form) => {
                let response = Response { r#type: 9, data: render::form(form) };
                return self.write(LightMethod::Post, route, &response, None).await.map(|_| None);
            }
            Callback::Choices(choices) => {
                let choice = |it: &Completion| json!({"name": it.label(), "value": it.text()});
                let data = json!({"choices": choices.iter().map(choice).collect::<Vec<_>>()});
                let response = Response { r#type: 8, data };
                return self.write(LightMethod::Post, route, &response, None).await.map(|_| None);
            }
        };
        let response = Response { r#type, data: Body { page, more } };
        self.write(LightMethod::Post, route, &response, Some(page)).await.map(|_| None)
    }

    /// Takes the buttons off a message, with the token of a press on it.
    pub async fn clear_pressed(&self, to: &Address, message_id: MessageId) -> Result<(), Failure> {
        let (application_id, token) = (to.application, to.token.as_str());
        let route = Route::WebhookFollowupMessage { application_id, token, message_id };
        self.write(LightMethod::Patch, route, &ButtonsLeft::default(), None).await.map(drop)
    }

    /// Fills in a deferred response.
    pub async fn finish_deferred(&self, to: &Address, page: &Page) -> Result<(), Failure> {
        self.write_page(LightMethod::Patch, original(to), page, json!({})).await.map(drop)
    }

    /// Adds a private page to an interaction that has had its response.
    pub async fn follow_up_privately(&self, to: &Address, page: &Page) -> Result<(), Failure> {
        self.follow_up_with(to, page, private()).await
    }

    /// Adds a page that everyone sees to an interaction that has had its response.
    pub async fn follow_up(&self, to: &Address, page: &Page) -> Result<(), Failure> {
        self.follow_up_with(to, page, json!({})).await
    }

    async fn follow_up_with(&self, to: &Address, page: &Page, more: Value) -> Result<(), Failure> {
        if to.follow_ups_left() == 0 {
            let message = "The interaction has no follow-ups left".to_owned();
            return Err(Failure::Answered { status: 400, code: 40_094, message });
        }
        let route =
            Route::WebhookFollowupMessages { application_id: to.application, token: &to.token };
        self.write_page(LightMethod::Post, route, page, more).await.map(|_| to.count_follow_up())
    }

    /// The message that answered an interaction in public, if Discord knows of one.
    pub async fn public_response(&self, to: &Address) -> Result<Option<MessageId>, Failure> {
        match self.get::<Sent>(original(to)).await {
            Ok(Sent { id, flags }) => {
                Ok((flags.unwrap_or(0) & MessageFlags::EPHEMERAL.bits() == 0).then_some(id))
            }
            Err(failure) if failure.is_transient() => Err(failure),
            Err(_) => Ok(None),
        }
    }

    /// Posts a page in a channel.
    pub async fn post(
        &self,
        channel_id: ChannelId,
        page: &Page,
        options: &PostOptions,
    ) -> Result<MessageId, Failure> {
        let mut more = json!({"nonce": options.nonce, "enforce_nonce": true});
        if let Some(post) = options.in_reply_to {
            more["message_reference"] = json!({"message_id": post, "fail_if_not_exists": false});
        }
        let route = Route::ChannelMessages { channel_id };
        let answer = self.write_page(LightMethod::Post, route, page, more).await?;
        decode(&answer).map(|sent: Sent| sent.id)
    }

    /// Replaces what `changes` has of one of the bot's messages.
    pub async fn edit(
        &self,
        channel_id: ChannelId,
        message_id: MessageId,
        changes: &impl Serialize,
    ) -> Result<(), Failure> {
        let route = Route::ChannelMessage { channel_id, message_id };
        self.write(LightMethod::Patch, route, changes, None).await.map(drop)
    }

    /// Pins or unpins a message.
    pub async fn set_pinned(
        &self,
        channel_id: ChannelId,
        message_id: MessageId,
        is_pinned: bool,
    ) -> Result<(), Failure> {
        let method = if is_pinned { LightMethod::Put } else { LightMethod::Delete };
        self.call(Request::new(Route::ChannelPin { channel_id, message_id }, method))
            .await
            .map(drop)
    }

    /// The type and the parent of a channel.
    pub async fn channel(&self, channel_id: ChannelId) -> Result<Channel, Failure> {
        self.get(Route::Channel { channel_id }).await
    }

    /// Sends a page, or else says that its file was not allowed.
    async fn write_page(
        &self,
        method: LightMethod,
        route: Route<'_>,
        page: &Page,
        more: Value,
    ) -> Result<Vec<u8>, Failure> {
        let body = Body { page, more };
        match self.write(method, route, &body, Some(page)).await {
            Err(failure) if page.file().is_some() && failure.has_code(Failure::NO_PERMISSION) => {
                let notice = Body { page: &Page::notice(NO_FILES), more: body.more };
                Box::pin(self.write(method, route, &notice, None)).await
            }
            result => result,
        }
    }

    async fn write(
        &self,
        method: LightMethod,
        route: Route<'_>,
        body: &impl Serialize,
        page: Option<&Page>,
    ) -> Result<Vec<u8>, Failure> {
        self.call(request(method, route, body, page)?).await
    }
}

/// A request with `body` as JSON, or as a form if `page` has a file.
fn request<'a>(
    method: LightMethod,
    route: Route<'a>,
    body: &impl Serialize,
    page: Option<&Page>,
) -> Result<Request<'a>, Failure> {
    let json = serde_json::to_string(body).map_err(Failure::unanswered)?;
    let request = Request::new(route, method);
    Ok(match page.and_then(Page::file) {
        Some(file) => request.multipart(Some(Multipart {
            upload: MultipartUpload::Attachments(vec![file.clone()]),
            fields: Vec::new(),
            payload_json: Some(json),
        })),
        None => request.body(Some(json.into_bytes())),
    })
}

fn private() -> Value {
    json!({"flags": MessageFlags::EPHEMERAL})
}

fn original(to: &Address) -> Route<'_> {
    Route::WebhookOriginalInteractionResponse { application_id: to.application, token: &to.token }
}
