//! A reply as Discord messages: embeds, buttons, pings and files, within Discord's limits.

mod markdown;

use serde::Serialize;
use serenity::all::{
    ButtonStyle, CreateActionRow, CreateAllowedMentions, CreateAttachment, CreateButton,
    CreateEmbed, CreateEmbedFooter, UserId,
};
use volley_commands::{File, Message, Span, Tone};

const TITLE_LIMIT: usize = 256;
const DESCRIPTION_LIMIT: usize = 4_096;
/// With the title and the description, this stays within an embed's 6,000.
const FOOTER_LIMIT: usize = 1_024;
const LABEL_LIMIT: usize = 80;
const BUTTONS_IN_A_ROW: usize = 5;
const ROWS: usize = 5;
/// As many of the longest mentions as fit in a message's 2,000 characters of content.
const PINGS_ON_A_PAGE: usize = 80;

const CUT_SHORT: &str = "\n… and more than one message holds.";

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

impl Page {
    /// A page of one sentence from the bot itself.
    pub fn notice(words: &str) -> Self {
        Self::board(&Message::notice(words))
    }

    /// All of `message` that fits on one page, pinging no one.
    pub fn board(message: &Message) -> Self {
        let mut bodies = bodies(message.lines(), DESCRIPTION_LIMIT - CUT_SHORT.len()).into_iter();
        let mut body = bodies.next().unwrap_or_default();
        if bodies.next().is_some() {
            body.push_str(CUT_SHORT);
        }
        let embeds = vec![embed(message, body, true, true)];
        Self { embeds, components: button_rows(message), ..Self::default() }
    }

    /// The file to upload with the page.
    pub fn file(&self) -> Option<&CreateAttachment> {
        self.attachments.first()
    }

    fn ping(&mut self, users: &[UserId]) {
        self.content = users.iter().map(|user| format!("<@{user}>")).collect::<Vec<_>>().join(" ");
        self.allowed_mentions = CreateAllowedMentions::new().users(users.iter().copied());
    }

    fn attach(&mut self, file: &File) {
        let mut attachment = CreateAttachment::bytes(file.bytes(), file.name());
        if let Some(alt_text) = file.alt_text() {
            attachment = attachment.description(alt_text);
            let embed = self.embeds.pop().unwrap_or_default();
            self.embeds.push(embed.attachment(file.name()));
        }
        self.attachments.push(attachment);
    }
}

/// The one or more pages that show `message`. A board always takes one, so that it can be edited.
pub fn pages(message: &Message) -> Vec<Page> {
    let mut pages = match message.board() {
        Some(_) => vec![Page::board(message)],
        None => text_pages(message),
    };
    let mut pinged: Vec<UserId> =
        message.pings().iter().filter_map(|member| super::id(member.as_str())).collect();
    pinged.sort_unstable();
    pinged.dedup();

    let last = pages.len().saturating_sub(1);
    let pings = pinged.chunks(PINGS_ON_A_PAGE);
    pages.resize_with(last + pings.len().max(message.files().len()).max(1), Page::default);
    pages.iter_mut().skip(last).zip(pings).for_each(|(page, users)| page.ping(users));
    pages.iter_mut().skip(last).zip(message.files()).for_each(|(page, file)| page.attach(file));
    pages
}

fn text_pages(message: &Message) -> Vec<Page> {
    let bodies = bodies(message.lines(), DESCRIPTION_LIMIT);
    let count = bodies.len();
    let page = |(index, body)| {
        let is_last = index + 1 == count;
        let components = if is_last { button_rows(message) } else { Vec::new() };
        let embeds = vec![embed(message, body, index == 0, is_last)];
        Page { embeds, components, ..Page::default() }
    };
    bodies.into_iter().enumerate().map(page).collect()
}

/// Packs lines into one or more bodies of at most `limit`. Only a longer line is split.
fn bodies(lines: &[Vec<Span>], limit: usize) -> Vec<String> {
    let mut bodies = Vec::new();
    let (mut body, mut used) = (String::with_capacity(512), 0);
    let mut push = |text: &str, starts_line: bool| {
        let line_break = if starts_line && used > 0 { "\n" } else { "" };
        let length = markdown::length(text);
        if used + line_break.len() + length > limit {
            bodies.push(std::mem::take(&mut body));
            used = 0;
        } else {
            body.push_str(line_break);
            used += line_break.len();
        }
        body.push_str(text);
        used += length;
    };
    let mut line = markdown::Line::default();
    for spans in lines {
        line.set(spans);
        if markdown::length(line.text()) <= limit {
            push(line.text(), true);
        } else {
            line.pieces().enumerate().for_each(|(index, piece)| push(piece, index == 0));
        }
    }
    bodies.push(body);
    bodies.retain(|body| !body.trim().is_empty());
    bodies.resize(bodies.len().max(1), String::new());
    bodies
}

fn embed(message: &Message, body: String, is_first: bool, is_last: bool) -> CreateEmbed {
    let mut embed = CreateEmbed::new().colour(colour(message.tone()));
    let title = markdown::title(message.title(), TITLE_LIMIT);
    let has_title = is_first && !title.trim().is_empty();
    if has_title {
        embed = embed.title(title);
    }
    let footer = markdown::label(message.footer(), FOOTER_LIMIT);
    if is_last && !footer.trim().is_empty() {
        embed = embed.footer(CreateEmbedFooter::new(footer));
    }
    match (body.is_empty(), has_title) {
        (true, true) => embed,
        // Discord refuses an embed with nothing in it.
        (true, false) => embed.description("Done."),
        (false, _) => embed.description(body),
    }
}

fn colour(tone: Tone) -> u32 {
    match tone {
        Tone::Success => 0x3B_A5_5D,
        Tone::Crit => 0xF1_C4_0F,
        Tone::Failure => 0x80_84_8E,
        Tone::Fumble => 0xD8_3C_3E,
        Tone::Refusal => 0xE6_7E_22,
        _ => 0x58_65_F2,
    }
}

fn button_rows(message: &Message) -> Vec<CreateActionRow> {
    let button = |button: &volley_commands::Button| {
        let label = markdown::label(button.label(), LABEL_LIMIT);
        CreateButton::new(button.id()).label(label).style(ButtonStyle::Secondary)
    };
    let rows = message.buttons().chunks(BUTTONS_IN_A_ROW).take(ROWS);
    rows.map(|row| CreateActionRow::Buttons(row.iter().map(button).collect())).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn rendered(message: Value) -> Vec<Value> {
        let message: Message = serde_json::from_value(message).unwrap();
        pages(&message).iter().map(|page| serde_json::to_value(page).unwrap()).collect()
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
        assert_eq!(pages[0]["content"], "<@7>");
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
    fn an_empty_message_still_says_something() {
        assert_eq!(body(&rendered(json!({"lines": [[], [" "]]}))[0]), "Done.");
    }
}
