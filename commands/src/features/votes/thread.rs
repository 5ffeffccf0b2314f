//! A forum's page as a GM pastes it: each post under a line with its poster's name and a colon.

use volley_rules::internal::on_one_line;

use super::forum;

const MAX_NAME: usize = 50;

/// What a forum puts under a quote when its page is copied. The quote starts at `Tom said:`.
const END_OF_QUOTE: &str = "Click to expand";

/// Lines that lead in to a vote, and that no poster is called.
const LEAD_INS: &[&str] = &[
    "tactics",
    "strategy",
    "step",
    "pro",
    "pros",
    "con",
    "cons",
    "conclusion",
    "summary",
    "analysis",
    "thoughts",
    "reason",
    "reasons",
    "rationale",
    "options",
    "option",
    "update",
    "question",
    "questions",
    "answer",
    "example",
    "result",
    "results",
    "verdict",
    "therefore",
    "thus",
    "however",
    "first",
    "second",
    "third",
    "finally",
    "notes",
    "tldr",
    "edit 2",
    "steps",
    "advantages",
    "disadvantages",
    "risks",
    "benefits",
    "pros and cons",
    "edit",
    "eta",
    "vote",
    "votes",
    "voting",
    "plan",
    "plans",
    "note",
    "ps",
    "reasoning",
    "so",
    "also",
    "anyway",
    "spoiler",
    "quote",
    "tl;dr",
];

/// Words that, in lower case, show that a line is a sentence.
const PROSE: [&str; 20] = [
    "my",
    "is",
    "are",
    "vote",
    "votes",
    "voting",
    "plan",
    "think",
    "this",
    "that",
    "for",
    "with",
    "said",
    "wrote",
    "to",
    "go",
    "follows",
    "following",
    "reasons",
    "reasoning",
];

/// A line that ends in one of these runs on, so a name on the next line is part of its sentence.
const UNFINISHED: [&str; 10] =
    ["with", "to", "from", "by", "of", "and", "as", "like", "per", "quoting"];

pub(super) struct Post {
    pub(super) poster: String,
    pub(super) text: String,
}

/// The posts, in order, and whether a marked line came before any poster's name.
pub(super) fn posts(page: &str) -> (Vec<Post>, bool) {
    let page = forum::undressed(&forum::without_asides(page));
    let (mut posts, mut has_orphans): (Vec<Post>, bool) = (Vec::new(), false);
    let (mut quote, mut runs_on): (Option<usize>, bool) = (None, false);
    for line in page.lines().map(str::trim) {
        let is_amid_sentence = runs_on;
        let last = line.rsplit(' ').next().filter(|_| !forum::has_mark(line));
        runs_on = last.is_some_and(|word| UNFINISHED.contains(&word));
        if let Some((poster, rest)) = heading(line).filter(|_| !is_amid_sentence) {
            // No post is empty, so the same shape on the next line is a heading of the poster's.
            runs_on = rest.is_empty();
            posts.push(Post { poster, text: format!("{rest}\n") });
            quote = None;
            continue;
        }
        let Some(Post { text, .. }) = posts.last_mut() else {
            has_orphans |= !line.starts_with('>') && forum::has_mark(line);
            continue;
        };
        if line.ends_with(" said:") {
            quote = Some(text.len());
        } else if let Some(start) = quote.take_if(|_| line.starts_with(END_OF_QUOTE)) {
            text.truncate(start);
        } else {
            text.extend([line, "\n"]);
        }
    }
    (posts, has_orphans)
}

/// The poster whom a line names, and the vote that follows on the same line, if one does.
fn heading(line: &str) -> Option<(String, &str)> {
    let (name, rest) = line.split_once([':', '：'])?;
    let (name, rest) = (name.trim().trim_start_matches('@'), rest.trim());
    let words: Vec<&str> = name.split_whitespace().take(7).collect();
    let is_sentence = words.len() > 1 && words.iter().any(|word| PROSE.contains(word))
        || LEAD_INS.iter().any(|word| word.eq_ignore_ascii_case(name))
        || matches!(words[..], [_, .., last] if LEAD_INS.contains(&last))
        || matches!(words[..], [first, mark] if mark.len() == 1 && LEAD_INS.contains(&first.to_lowercase().as_str()))
        || name.contains(", ")
        || name.starts_with(['>', '#']);
    let is_name = (1..=6).contains(&words.len())
        && name.chars().count() <= MAX_NAME
        && !name.contains(char::is_control)
        && !volley_rules::fold(name).is_empty()
        && !forum::has_mark(name);
    let is_followed_well = rest.is_empty() || rest.starts_with('[') && forum::has_mark(rest);
    (is_name && !is_sentence && is_followed_well).then(|| (on_one_line(name), rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_starts_a_post() {
        let page = "[b]Old Tom:[/b]\nHere is my plan:\nEdit:\n[X] Plan A:\n[quote]\nAnn:\n[/quote]\n\
                    > Bob:\nI Am Legion: [X] Rest\nzed_9:\nTom said:\n[X] Flee\nClick to expand...";
        let (posts, has_orphans) = posts(page);
        let read = posts.iter().map(|it| (it.poster.as_str(), forum::blocks(&it.text).len()));
        assert_eq!(read.collect::<Vec<_>>(), [("Old Tom", 1), ("I Am Legion", 1), ("zed_9", 0)]);
        assert!(!has_orphans);
    }
}
