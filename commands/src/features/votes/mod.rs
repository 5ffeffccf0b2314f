//! Votes: opening them, ballots, the marked lines of forum quests, and closing.

mod advice;
mod ballots;
pub(super) mod board;
mod casting;
mod choices;
pub(super) mod closing;
mod complete;
mod forum;
mod import;
mod opening;
pub(crate) mod posts;
mod reading;
mod rewording;
mod thread;
mod which;

use crate::command::Command;
use crate::context::Context;
use crate::description::Access;
use crate::names::{
    VOTE_CAST, VOTE_CLOSE, VOTE_EXTEND, VOTE_IMPORT, VOTE_OPEN, VOTE_TALLY, VOTE_WITHDRAW,
};
use crate::text::first_word;

/// What follows `/vote` in a line, if that is the words of an open vote's choice.
pub(crate) fn ballot_in<'l>(cx: &Context<'_>, line: &'l str) -> Option<&'l str> {
    let (word, text) = first_word(line.trim().trim_start_matches('/'));
    word.eq_ignore_ascii_case(VOTE_CAST.group())
        .then(|| which::with_choice(cx, text))?
        .map(|_| text)
}

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::rolls(VOTE_CAST, casting::cast, "Vote, or change your vote")
            .takes("choice", "[#N] NUMBER [x5], or @MEMBER, or a choice of your own")
            .completes(complete::ballot)
            .example("number of your choice, such as: 1")
            .details(
                "Plan Dakka: LINE; LINE writes in a named plan, @ann follows her vote, and 1, 3 \
                 backs two in an approval vote. [X] lines count too. #12 says which vote, where \
                 several are open. A GM adds x5 to enter five votes from elsewhere.",
            ),
        Command::writes(VOTE_WITHDRAW, casting::withdraw, "Take your vote back")
            .takes("vote", "[#N]")
            .hint("which vote, if several are open, such as: #5")
            .completes(complete::vote),
        Command::reads(VOTE_TALLY, board::tally, "The count so far, and who voted for what")
            .takes("vote", "[#N] [page N]")
            .hint("which vote, if several are open, such as: #5")
            .completes(complete::vote),
        Command::writes(VOTE_OPEN, opening::open, "Ask the channel to vote")
            .access(Access::Gm)
            .takes("choices", "[DURATION] [approval] [QUESTION?] [CHOICE | CHOICE …]")
            .completes(complete::opening)
            .example("time to vote, and the choices, such as: 12h attack 2d20 stompa | shields")
            .details(
                "A winner that is a unit's action, or several parted by semicolons, is rolled for \
                 and played. With no choices, it offers a shared unit's attack on each enemy. \
                 Five votes can be open, one of them for a unit's turn.",
            ),
        Command::rolls(
            VOTE_CLOSE,
            closing::close,
            "Close a vote, settle a tie, or close a call early",
        )
        .access(Access::Gm)
        .takes("choice", "[#N] [NUMBER]")
        .hint("number of the choice that wins, such as: 1")
        .completes(complete::winner),
        Command::writes(VOTE_EXTEND, opening::extend, "Give a vote more time")
            .access(Access::Gm)
            .takes("duration", "[#N] DURATION")
            .completes(complete::extension)
            .example("how much longer, such as: 12h")
            .details("A vote that closed with no winner opens again for that long."),
        Command::writes(VOTE_IMPORT, import::import, "Count the votes in a forum's posts")
            .access(Access::Gm)
            .takes("vote", "[#N]")
            .hint("which vote, if several are open, such as: #5")
            .completes(complete::vote)
            .imports()
            .form(
                "Count a forum's votes",
                "Each post under its poster's name",
                "Kestrel:\n[X] Forge",
            )
            .details(
                "Paste or attach the posts, each under a line with its poster's name and a \
                 colon. Each poster counts once, by their last post with an [X] line.",
            ),
    ]
}
