//! The `[X]` lines of a forum quest's post, as its readers write them for tally programs.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::choices;
use crate::features::calls::planned;
use crate::request::Input;
use crate::text::shortened;

/// The most marked lines that are read in one post.
const MOST_LINES: usize = 60;

/// What may stand in a vote's box. A rank, a score or a minus is not support.
const MARKS: &str = "xX×✓✔✗✘☒☑✅хХ+";

/// The tags that only dress their text.
static DRESS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(concat!(
        r"(?i)\[/?(?:[biu*]|color|colour|size|font|url|user|center|left|right|indent|list|",
        r"i?spoiler|plain|heading)(?:[= ][^\]\n]{0,300})?\]|\*\*|__|\|\||",
        r"[\u{200b}-\u{200f}\u{2060}\u{fe0f}\u{feff}]",
    ))
    .ok()
});

/// The tags and marks whose text is not the poster's vote: quotes, code, and what is struck out.
static ASIDES: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?i)\[(/?)(quote|i?code|s|strike)(?:[= ][^\]\n]{0,300})?\]|(```|~~)").ok()
});

/// One marked line, with the steps that are indented under it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Block {
    /// The `Name` of `[X][Name] Kael`, which says what is being voted on.
    pub(super) task: Option<String>,
    pub(super) head: String,
    pub(super) steps: Vec<String>,
    /// The steps that have a task, each of which may be for a vote of its own.
    pub(super) parts: Vec<Block>,
    /// Whether it is a `Base Plan`, which is put forward and not voted for.
    pub(super) is_proposal: bool,
}

impl Block {
    fn new(task: Option<&str>, head: &str) -> Self {
        Self { task: task.map(str::to_owned), head: head.to_owned(), ..Self::default() }
    }

    /// As it would be typed. A plan in prose may run on, and is cut to a choice's length.
    pub(super) fn text(&self) -> String {
        let (head, steps) = (self.head.trim_end_matches([':', '.', ';']), self.steps.join("; "));
        let has_steps = planned::starts(choices::parted(head).1);
        let text = match (steps.is_empty(), has_steps) {
            (true, _) => self.head.clone(),
            (false, true) => format!("{head}; {steps}"),
            (false, false) => format!("{head}: {steps}"),
        };
        shortened(&text, choices::MAX_LENGTH)
    }
}

impl Input {
    /// Whether a post may hold a vote. It is a quick test, to see which are worth a request.
    pub fn may_hold_vote(post: &str) -> bool {
        has_mark(post)
    }
}

/// Whether some text has a ticked box in it, such as `[X]`.
pub(super) fn has_mark(text: &str) -> bool {
    text.match_indices('[').any(|(at, _)| after_mark(&text[at..]).is_some())
}

/// The votes of a post. One that is a tally program's output, with its `#####`, has none.
pub(super) fn blocks(post: &str) -> Vec<Block> {
    let post = undressed(&without_asides(post));
    // On Discord, `>>>` quotes all that follows.
    let lines = post.lines().map(str::trim).take_while(|line| !line.starts_with(">>>"));
    if lines.clone().any(|line| line.starts_with("#####")) {
        return Vec::new();
    }
    let (mut blocks, mut top): (Vec<Block>, usize) = (Vec::new(), usize::MAX);
    for (depth, task, words) in lines.filter_map(marked).take(MOST_LINES) {
        match blocks.last_mut().filter(|_| depth > top) {
            Some(block) => {
                block.steps.push(words.trim_end_matches(['.', ';']).to_owned());
                block.parts.extend(task.map(|task| Block::new(Some(task), words)));
            }
            None => {
                let proposed = ["base ", "proposed "].iter().find_map(|it| after(words, it));
                let proposed = proposed.filter(|rest| after(rest, "plan").is_some());
                let block = Block::new(task, proposed.unwrap_or(words));
                blocks.push(Block { is_proposal: proposed.is_some(), ..block });
                top = depth;
            }
        }
    }
    blocks
}

/// A command's text with a line break before each mark, since Discord's field has no lines.
pub(super) fn unflattened(text: &str) -> String {
    let mut lines = String::with_capacity(text.len());
    if text.contains('\n') || marked(&undressed(text)).is_none() {
        return text.to_owned();
    }
    for word in text.split_inclusive(' ') {
        let is_next = after_mark(word.trim_start_matches(is_dash)).is_some();
        let line = lines.rsplit('\n').next().unwrap_or_default();
        if is_next && has_mark(line) {
            // The dash of `- [X]` belongs to the new line.
            let end = lines.trim_end_matches(|it| is_dash(it) || it == ' ').len();
            lines.insert(end, '\n');
        }
        lines += word;
    }
    lines
}

/// A choice without the box before it, ticked or not.
pub(super) fn without_box(text: &str) -> &str {
    let text = text.trim();
    let empty = || text.strip_prefix("[]").or_else(|| text.strip_prefix("[ ]"));
    after_mark(text).or_else(empty).unwrap_or(text)
}

/// `text` without its quotes, code and struck words. What is never closed hides nothing.
pub(super) fn without_asides(text: &str) -> String {
    let (mut open, mut cuts): (Vec<(String, usize)>, Vec<Range<usize>>) = Default::default();
    for found in ASIDES.iter().flat_map(|pattern| pattern.captures_iter(text)) {
        let (Some(whole), Some(name)) = (found.get(0), found.get(2).or(found.get(3))) else {
            continue;
        };
        let name = name.as_str().to_ascii_lowercase();
        // Tags nest only so deep, and a stray one must not cost a search of all before it.
        let mut recent = open.iter().enumerate().rev().take(8);
        let opener = recent.find(|(_, (it, _))| *it == name).map(|(at, (_, start))| (at, *start));
        // Two tildes strike out only within a line.
        let opener =
            opener.filter(|(_, start)| name != "~~" || !text[*start..whole.start()].contains('\n'));
        match (found.get(1).map(|slash| slash.is_empty()), opener) {
            (Some(false) | None, Some((at, start))) => {
                open.truncate(at);
                while cuts.pop_if(|inner| inner.start >= start).is_some() {}
                cuts.push(start..whole.end());
            }
            (Some(false), None) => {}
            (Some(true) | None, _) => open.push((name, whole.start())),
        }
    }
    let (mut kept, mut from) = (String::with_capacity(text.len()), 0);
    for cut in cuts {
        kept += &text[from..cut.start];
        kept.extend(text[cut.clone()].contains('\n').then_some('\n'));
        from = cut.end;
    }
    kept + &text[from..]
}

/// `text` without bold, colours, links and the like.
pub(super) fn undressed(text: &str) -> String {
    let bare = DRESS.as_ref().map_or(text.into(), |tags| tags.replace_all(text, ""));
    bare.replace("\\[", "[").replace("\\]", "]")
}

/// A marked line's depth, its task if it has one, and its words.
fn marked(line: &str) -> Option<(usize, Option<&str>, &str)> {
    let is_lead = |it: char| is_dash(it) || it.is_whitespace() || "*_•".contains(it);
    let (lead, rest) = line.split_at(line.len() - line.trim_start_matches(is_lead).len());
    let rest = after_mark(rest)?.trim_start();
    let tagged = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let (task, words) = match tagged.filter(|(_, words)| !words.trim().is_empty()) {
        Some((task, words)) => (Some(task.trim()), words),
        None => (None, rest),
    };
    let words = words.trim_matches(|it: char| it.is_whitespace() || "*_".contains(it));
    let bare = ["write-in:", "write in:", "writein:"].iter().find_map(|it| after(words, it));
    let words = bare.unwrap_or(words).trim_start();
    (!words.is_empty()).then(|| (lead.chars().filter(|it| is_dash(*it)).count(), task, words))
}

/// What follows the ticked box that `text` starts with.
fn after_mark(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('[')?.trim_start_matches(' ');
    let rest = inside.strip_prefix(|it: char| MARKS.contains(it))?;
    rest.trim_start_matches([' ', '\u{fe0f}', '\\']).strip_prefix(']')
}

/// What follows `start`, which is matched in either case.
fn after<'t>(text: &'t str, start: &str) -> Option<&'t str> {
    let (head, rest) = text.split_at_checked(start.len())?;
    head.eq_ignore_ascii_case(start).then_some(rest)
}

fn is_dash(letter: char) -> bool {
    "-–—".contains(letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(post: &str) -> Vec<String> {
        blocks(post).iter().map(Block::text).collect()
    }

    #[test]
    fn the_lines_that_questers_write_are_votes() {
        for post in [
            "[X] Forge",
            "[x]Forge",
            " [ ✔️ ] Forge",
            "[+] Forge",
            "- [x] Forge",
            "**[X] Forge**",
            "*[X] Forge*",
            "\\[X\\] Forge",
            "[B][COLOR=rgb(1, 2, 3)][X] Forge[/COLOR][/B]",
            "[X] [url=https://example.com/1]Forge[/url]",
            "[X][Place] Forge",
            "[X] Write-in: Forge",
            "[quote=\"Tom, post: 4\"]\n[quote]\n[X] Flee\n[/quote]\n[X] Hide\n[/QUOTE][X] Forge",
            "[s][X] Flee[/s]\n~~[X] Hide~~\n> [X] Run\n[X] Forge\n>>> so\n[X] Wait",
            "```\n[X] Flee\n```\n`[X] Hide`\n[quote]\r\n[X] Forge\r\n",
            "Not [X] Flee\n[ ] Hide\n[-] Run\n[1] Wait\n[X]\n[spoiler][X] Forge[/spoiler]",
        ] {
            assert!(has_mark(post), "{post}");
            assert_eq!(texts(post), ["Forge"], "{post}");
        }
        assert!(texts("[color=transparent]##### Tally[/color]\n[X] Forge").is_empty());
    }

    #[test]
    fn indented_lines_are_steps() {
        let plan = ["Plan Dakka: attack boyz; move away boyz", "Rest"];
        let post = "[X] Plan Dakka:\n-[X] attack boyz.\nsince\n-- [X] move away boyz\n[X] Rest";
        assert_eq!(texts(post), plan);
        let flat = "[X] Plan Dakka -[X] attack boyz - [X] move away boyz [X] Rest";
        assert_eq!(texts(&unflattened(flat)), plan);
        assert_eq!(texts("[X] attack boyz\n—[X] shields"), ["attack boyz; shields"]);
    }
}
