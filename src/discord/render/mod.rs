//! A reply as Discord messages: cards, pings, buttons and files, within Discord's limits.

mod blocks;
mod components;
mod markdown;

use serde::Serialize;
use serenity::all::{
    CreateActionRow, CreateAllowedMentions, CreateAttachment, CreateEmbed, CreateEmbedFooter,
    UserId,
};
use volley_commands::{Button, File, MemberId, Message, Span, Tone};

use self::blocks::{Block, Blocks};
pub use self::components::form;

const CONTENT_LIMIT: usize = 2_000;
const TITLE_LIMIT: usize = 256;
const DESCRIPTION_LIMIT: usize = 4_096;
const FOOTER_LIMIT: usize = 256;
const EMBEDS: usize = 10;
/// What a message's titles and descriptions may come to, which leaves room for its footer.
const EMBED_TEXT: usize = 6_000 - FOOTER_LIMIT;
/// The most members whom one message may ping.
const PINGS: usize = 100;

const CUT_SHORT: &str = "\n… and more than one message holds.";

/// How cards are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// An embed for each.
    Cards,
    /// As ordinary text, which needs no permission and which every reader sees.
    Plain,
}

/// The body of one Discord message. Every field is always sent, so an edit leaves nothing behind.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Page {
    content: String,
    embeds: Vec<CreateEmbed>,
    components: Vec<CreateActionRow>,
    allowed_mentions: CreateAllowedMentions,
    /// At most one: serenity gives every upload of a request the same id.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    attachments: Vec<CreateAttachment>,
}

/// An edit that leaves a message's words alone, and only these buttons under them.
#[derive(Debug, Default, Serialize)]
pub struct ButtonsLeft {
    components: Vec<CreateActionRow>,
    allowed_mentions: CreateAllowedMentions,
}

impl Look {
    fn for_message(self, message: &Message) -> Self {
        if message.is_plain() { Self::Plain } else { self }
    }

    fn limit(self) -> usize {
        if self == Self::Plain { CONTENT_LIMIT } else { DESCRIPTION_LIMIT }
    }
}

impl ButtonsLeft {
    pub fn new(buttons: &[Button]) -> Self {
        Self { components: components::rows(&[], buttons), ..Self::default() }
    }
}

impl Page {
    /// A page of one sentence from the bot itself. It is plain, so it shows anywhere.
    pub fn notice(words: &str) -> Self {
        Self::board(&Message::notice(words), Look::Plain, None)
    }

    /// All of `message` that fits on one page, with any link to what came of it.
    pub fn board(message: &Message, look: Look, result: Option<&str>) -> Self {
        let look = look.for_message(message);
        let (mut blocks, _) = blocks(message, look, look.limit() - CUT_SHORT.len(), result);
        let count = on_first_page(&blocks, look);
        if blocks.len() > count {
            blocks.truncate(count);
            blocks[count - 1].body.push_str(CUT_SHORT);
        }
        let components = components::rows(message.menus(), message.buttons());
        Self { components, ..Self::of_blocks(blocks, look, message.footer()) }
    }

    /// The file to upload with the page.
    pub fn file(&self) -> Option<&CreateAttachment> {
        self.attachments.first()
    }

    fn of_blocks(blocks: Vec<Block>, look: Look, footer: &str) -> Self {
        if look == Look::Plain {
            let content = blocks.into_iter().map(|block| block.body).collect();
            return Self { content, ..Self::default() };
        }
        let mut embeds: Vec<CreateEmbed> = blocks.into_iter().map(embed).collect();
        let footer = markdown::label(footer, FOOTER_LIMIT);
        if let Some(last) = embeds.pop_if(|_| !footer.trim().is_empty()) {
            embeds.push(last.footer(CreateEmbedFooter::new(footer)));
        }
        Self { embeds, ..Self::default() }
    }

    /// Puts `text` first, since a notification shows only how a message starts. False if it is full.
    fn alert(&mut self, text: &str, pings: &[MemberId]) -> bool {
        if markdown::length(&self.content) + markdown::length(text) >= CONTENT_LIMIT {
            return false;
        }
        let separator = if self.content.is_empty() { "" } else { "\n" };
        self.content = [text, separator, &self.content].concat();
        let users = pings.iter().filter_map(|member| super::id::<UserId>(member.as_str()));
        let mut users: Vec<UserId> =
            users.filter(|id| text.contains(&format!("<@{id}>"))).collect();
        users.sort_unstable();
        users.dedup();
        self.allowed_mentions = CreateAllowedMentions::new().users(users.into_iter().take(PINGS));
        true
    }

    fn attach(&mut self, file: &File) {
        let mut attachment = CreateAttachment::bytes(file.bytes(), file.name());
        if let Some(alt_text) = file.alt_text() {
            attachment = attachment.description(alt_text);
            let last = self.embeds.pop().map(|embed| embed.attachment(file.name()));
            self.embeds.extend(last);
        }
        self.attachments.push(attachment);
    }
}

/// The one or more pages that show `message`. A board always takes one, so that it can be edited.
pub fn pages(message: &Message, look: Look) -> Vec<Page> {
    if message.board().is_some() {
        return vec![Page::board(message, look, None)];
    }
    let (look, mut pages) = (look.for_message(message), Vec::new());
    let (mut blocks, strangers) = blocks(message, look, look.limit(), None);
    while !blocks.is_empty() {
        let rest = blocks.split_off(on_first_page(&blocks, look));
        let footer = if rest.is_empty() { message.footer() } else { "" };
        pages.push(Page::of_blocks(std::mem::replace(&mut blocks, rest), look, footer));
    }
    pages.resize_with(pages.len().max(1), Page::default);
    if let Some((link, card)) = message.portrait().zip(pages[0].embeds.first_mut()) {
        *card = std::mem::take(card).thumbnail(link);
    }
    let last = pages.len() - 1;
    for (index, alert) in alerts(message, &strangers).iter().enumerate() {
        if index > 0 || !pages[last].alert(&alert.body, message.pings()) {
            let mut page = Page::default();
            page.alert(&alert.body, message.pings());
            pages.push(page);
        }
    }
    if let Some(page) = pages.last_mut() {
        page.components = components::rows(message.menus(), message.buttons());
    }
    pages.resize_with(pages.len().max(last + message.files().len()), Page::default);
    pages.iter_mut().skip(last).zip(message.files()).for_each(|(page, file)| page.attach(file));
    pages
}

/// The blocks of a message, and the members in them whose names are not known.
fn blocks<'a>(
    message: &'a Message,
    look: Look,
    limit: usize,
    result: Option<&str>,
) -> (Vec<Block>, Vec<&'a MemberId>) {
    let mut blocks = Blocks::new(message, look, limit);
    blocks.add_cards();
    if let Some(link) = result {
        blocks.add_text(&format!("[Go to the result]({link})"));
    }
    if look == Look::Plain && !message.footer().is_empty() {
        blocks.add_small(&[Span::Plain(message.footer().to_owned())]);
    }
    let strangers = std::mem::take(&mut blocks.strangers);
    let mut blocks = blocks.finish();
    // Discord refuses a message with nothing in it.
    if blocks.is_empty() && message.alerts().is_empty() {
        blocks.push(Block { body: "Done.".to_owned(), ..Block::default() });
    }
    (blocks, strangers)
}

/// How many of these blocks one message holds.
fn on_first_page(blocks: &[Block], look: Look) -> usize {
    let mut used = CUT_SHORT.len();
    let fits = |block: &&Block| {
        // A title grows by its escapes.
        used +=
            (2 * markdown::length(&block.title)).min(TITLE_LIMIT) + markdown::length(&block.body);
        used <= EMBED_TEXT
    };
    let most = if look == Look::Plain { 1 } else { EMBEDS };
    blocks.iter().take(most).take_while(fits).count().max(1).min(blocks.len())
}

/// The content: who must act, and a mention of anyone else whom it pings or a card could not name.
fn alerts(message: &Message, strangers: &[&MemberId]) -> Vec<Block> {
    let mut blocks = Blocks::new(message, Look::Plain, CONTENT_LIMIT - 1);
    let is_alerted = |member: &MemberId| {
        let mut spans = message.alerts().iter().flatten();
        spans.any(|span| matches!(span, Span::Mention(it) if it == member))
    };
    message.alerts().iter().for_each(|line| blocks.add_line(line));
    let mut others = strangers.to_vec();
    for member in message.pings().iter().filter(|member| !is_alerted(member)) {
        others.extend((!others.contains(&member)).then_some(member));
    }
    let mentions = others.into_iter().map(|member| Span::Mention(member.clone()));
    blocks.add_line(&mentions.flat_map(|it| [it, Span::Plain(" ".into())]).collect::<Vec<Span>>());
    blocks.finish()
}

fn embed(Block { title, body, tone }: Block) -> CreateEmbed {
    let mut embed = CreateEmbed::new().colour(colour(tone));
    let title = markdown::title(&title, TITLE_LIMIT);
    if !title.trim().is_empty() {
        embed = embed.title(title);
    }
    if body.is_empty() { embed } else { embed.description(body) }
}

fn colour(tone: Tone) -> u32 {
    match tone {
        Tone::Success => 0x3B_A5_5D,
        Tone::Crit => 0xF1_C4_0F,
        Tone::Failure => 0x80_84_8E,
        Tone::Harm | Tone::Fumble => 0xD8_3C_3E,
        Tone::Refusal => 0xE6_7E_22,
        _ => 0x58_65_F2,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn rendered(message: Value) -> Vec<Value> {
        let message: Message = serde_json::from_value(message).unwrap();
        pages(&message, Look::Cards)
            .iter()
            .map(|page| serde_json::to_value(page).unwrap())
            .collect()
    }

    fn body(page: &Value) -> &str {
        page["embeds"][0]["description"].as_str().unwrap()
    }

    #[test]
    fn a_long_body_splits_between_lines_with_the_title_first_and_the_buttons_last() {
        let line = "🎲*".repeat(100);
        let buttons = [json!({"label": "Done", "id": "1|done", "typed": "/done"})];
        let lines = vec![[&line]; 25];
        let pages = rendered(json!({"title": "T", "lines": lines, "buttons": buttons}));

        let counts: Vec<_> = pages.iter().map(|page| body(page).lines().count()).collect();
        assert_eq!(counts, [10, 10, 5]);
        assert_eq!(pages[0]["embeds"][0]["title"], "T");
        assert_eq!(pages[1]["embeds"][0]["title"], Value::Null);
        assert_eq!(pages[1]["components"], json!([]));
        assert_eq!(pages[2]["components"][0]["components"][0]["custom_id"], "1|done");
    }

    #[test]
    fn one_overlong_line_loses_nothing_and_closes_its_emphasis_on_each_page() {
        let pages = rendered(json!({"lines": [[{"strong": "_".repeat(9_000)}]]}));
        for body in pages.iter().map(body) {
            assert!(markdown::length(body) <= DESCRIPTION_LIMIT);
            assert!(body.trim_start_matches('\u{200b}').starts_with("**") && body.ends_with("**"));
        }
        assert_eq!(
            pages.iter().map(|page| body(page).matches(r"\_").count()).sum::<usize>(),
            9_000
        );
    }

    #[test]
    fn only_the_listed_members_are_pinged() {
        let lines = json!([[{"mention": "7"}, {"mention": "8"}]]);
        let pages = rendered(json!({"lines": lines, "pings": ["7", "7", "0"]}));
        assert!(pages[0]["content"].as_str().unwrap().contains("<@8>"));
        assert!(!body(&pages[0]).contains("<@"));
        assert_eq!(pages[0]["allowed_mentions"], json!({"parse": [], "users": ["7"], "roles": []}));
    }

    #[test]
    fn a_hundred_pings_fit() {
        let pings: Vec<_> = (0..100).map(|number| (u64::MAX - number).to_string()).collect();
        let pages = rendered(json!({"lines": [["Up"]], "pings": pings}));
        let contents: Vec<_> = pages.iter().map(|page| page["content"].as_str().unwrap()).collect();
        assert!(contents.iter().all(|content| content.len() <= 2_000));
        assert_eq!(contents.concat().matches("<@").count(), 100);
    }

    #[test]
    fn a_board_stays_on_one_page() {
        let board = json!({"key": "tracker", "pinned": true, "finished": false});
        let pages = rendered(json!({"lines": vec![["x".repeat(99)]; 100], "board": board}));
        assert_eq!(pages.len(), 1);
        assert!(body(&pages[0]).ends_with(CUT_SHORT));
        assert!(markdown::length(body(&pages[0])) <= DESCRIPTION_LIMIT);
    }

    #[test]
    fn many_cards_take_several_pages_in_either_look_and_none_is_lost() {
        let lines: Vec<_> =
            (0..50).map(|at| [format!("line {at} {}", "x".repeat(at * 9))]).collect();
        let card = |at: usize| json!({"headline": {"line": at}, "lines": {"start": at + 1, "end": at + 2}});
        let cards: Vec<_> = (0..50).step_by(2).map(card).collect();
        for is_plain in [false, true] {
            let pages = rendered(json!({"lines": lines, "cards": cards, "is_plain": is_plain}));
            for page in &pages {
                let embeds = page["embeds"].as_array().unwrap();
                let texts = embeds.iter().flat_map(|it| [&it["title"], &it["description"]]);
                assert!(texts.map(|it| it.as_str().unwrap().len()).sum::<usize>() <= 6_000);
                assert!(embeds.len() <= if is_plain { 0 } else { 10 });
                assert!(page["content"].as_str().unwrap().len() <= 2_000);
            }
            assert_eq!(json!(pages).to_string().matches("line ").count(), 50);
        }
    }

    #[test]
    fn an_empty_message_still_says_something() {
        assert_eq!(body(&rendered(json!({"lines": [[], [" "]]}))[0]), "Done.");
    }
}
