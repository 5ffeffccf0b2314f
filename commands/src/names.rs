//! The name of every command, written here and nowhere else.
//!
//! Declarations, hints and buttons all take a name from here. So a feature can point to another's
//! command without depending on that feature, and none can point to a command that is not there.

use std::fmt;

use crate::text::first_word;

/// A command's name. It displays with its slash, and sorts in the order of the manual.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CommandName(Position);

/// What the text after a name is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    /// Words among which `#3` is a unit's id.
    Units,
    /// A unit's action, which orders, votes and calls can hold too.
    Action,
    /// Words among which `#3` is an entry of the log, or a comment.
    Verbatim,
    /// The same, unless they are a whole action.
    VerbatimOrAction,
}

macro_rules! names {
    ($($constant:ident = $words:literal, $syntax:ident;)+) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        enum Position {
            $($constant),+
        }

        $(pub(crate) const $constant: CommandName = CommandName(Position::$constant);)+

        const ALL: &[(CommandName, &str, Syntax)] = &[$(($constant, $words, Syntax::$syntax)),+];
    };
}

names! {
    ROLL = "roll", Verbatim;
    ODDS = "odds", VerbatimOrAction;
    JOIN = "join", Units;
    INITIATIVE = "initiative", Units;
    ATTACK = "attack", Action;
    SHIELDS = "shields", Action;
    SUPPORT = "support", Action;
    USE = "use", Action;
    DO = "do", Action;
    CHECK = "check", Action;
    LOOT = "loot", Action;
    REST = "rest", Action;
    MOVE = "move", Action;
    DONE = "done", Action;
    REACT = "react", Units;
    FLEE = "flee", Action;
    TURN = "turn", Units;
    SAY = "say", Verbatim;
    DRAW = "draw", Verbatim;
    NOTE = "note", Verbatim;
    CLOCK = "clock", Verbatim;
    STATUS = "status", Units;
    MAP = "map", Units;
    ORDERS = "orders", Units;
    AWAY = "away", Units;
    VOTE_CAST = "vote cast", Verbatim;
    VOTE_WITHDRAW = "vote withdraw", Verbatim;
    VOTE_TALLY = "vote tally", Verbatim;
    RECAP = "recap", Units;
    WAITING = "waiting", Units;
    LOG = "log", Verbatim;
    LUCK = "luck", Units;
    SHEET_SAVE = "sheet save", Units;
    SHEET_LIST = "sheet list", Units;
    SHEET_DELETE = "sheet delete", Units;
    MACRO_SET = "macro set", Units;
    MACRO_LIST = "macro list", Units;
    MACRO_DELETE = "macro delete", Units;
    EXPORT = "export", Verbatim;
    LEAVE = "leave", Units;
    ERASE_ME = "erase me", Units;
    RULES = "rules", Units;
    HELP = "help", Units;
    FIGHT_START = "fight start", Units;
    FIGHT_END = "fight end", Units;
    FIGHT_PAUSE = "fight pause", Units;
    FIGHT_RESUME = "fight resume", Units;
    FIGHT_RETRY = "fight retry", Units;
    ADD = "add", Units;
    REMOVE = "remove", Units;
    SET = "set", Units;
    GIVE = "give", Units;
    TAKE = "take", Units;
    DAMAGE = "damage", Units;
    HEAL = "heal", Units;
    EFFECT = "effect", Units;
    ENEMIES = "enemies", Units;
    NEXT = "next", Units;
    VOTE_OPEN = "vote open", Units;
    VOTE_CLOSE = "vote close", Verbatim;
    VOTE_EXTEND = "vote extend", Verbatim;
    VOTE_IMPORT = "vote import", Verbatim;
    CALL = "call", Units;
    SIMULATE = "simulate", Units;
    UNDO = "undo", Verbatim;
    AMEND = "amend", Units;
    CONFIG = "config", Units;
    GM_ADD = "gm add", Units;
    GM_REMOVE = "gm remove", Units;
    GM_CLAIM = "gm claim", Units;
    PACK_IMPORT = "pack import", Units;
    PACK_LIST = "pack list", Units;
    PACK_EXPORT = "pack export", Units;
    PACK_REMOVE = "pack remove", Units;
    SEED_REVEAL = "seed reveal", Units;
    ERASE_TABLE = "erase table", Units;
    ERASE_SERVER = "erase server", Units;
}

/// What casts a spell.
pub(crate) const CAST: &str = "cast";

/// Other words for a command.
const SHORT_FORMS: [(&str, CommandName); 12] = [
    ("pass", DONE),
    ("end turn", DONE),
    (CAST, ATTACK),
    ("drink", USE),
    ("long rest", REST),
    ("init", INITIATIVE),
    ("retry", FIGHT_RETRY),
    ("afk", AWAY),
    ("me", SAY),
    ("tally", VOTE_TALLY),
    ("vote add", VOTE_CAST),
    ("vote unvote", VOTE_WITHDRAW),
];

/// Words that by themselves stand for a command and its text.
const WHOLE_FORMS: [(&str, CommandName, &str); 6] = [
    ("back", AWAY, "off"),
    ("me", STATUS, "me"),
    ("character", STATUS, "me"),
    ("hp", STATUS, "me"),
    ("spells", STATUS, "me full"),
    ("inventory", STATUS, "me full"),
];

/// What follows one or two `words` in a line, which is its `first` word and the `rest`.
fn after_words<'l>(first: &str, rest: &'l str, words: &str) -> Option<&'l str> {
    let (head, tail) = words.split_at_checked(first.len())?;
    match tail.strip_prefix(' ') {
        _ if !head.eq_ignore_ascii_case(first) => None,
        Some(tail) => {
            Some(first_word(rest)).filter(|it| tail.eq_ignore_ascii_case(it.0)).map(|it| it.1)
        }
        None => tail.is_empty().then_some(rest),
    }
}

impl CommandName {
    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        ALL.iter().map(|(name, ..)| *name)
    }

    /// The commands that are a unit's actions.
    pub(crate) fn actions() -> impl Iterator<Item = Self> {
        Self::all().filter(|name| name.is_action())
    }

    /// The command that `line` calls, with or without its slash, and the text after its name.
    pub(crate) fn split(line: &str) -> Option<(Self, &str)> {
        Self::split_in_full(line).or_else(|| Self::split_short(line))
    }

    /// The short forms, which Discord's list of commands does not have.
    fn split_short(line: &str) -> Option<(Self, &str)> {
        let (first, rest) = first_word(line.trim().trim_start_matches('/'));
        let is_number = |word: &str| word.parse::<u64>().is_ok();
        let (choice, count) = first_word(rest);
        let is_ballot = is_number(choice)
            && (count.is_empty() || count.strip_prefix(['x', '×']).is_some_and(is_number));
        if is_ballot && first.eq_ignore_ascii_case(VOTE_CAST.group()) {
            return Some((VOTE_CAST, rest));
        }
        let whole =
            WHOLE_FORMS.iter().find(|it| rest.is_empty() && it.0.eq_ignore_ascii_case(first));
        whole.map(|&(_, name, text)| (name, text)).or_else(|| {
            SHORT_FORMS
                .iter()
                .find_map(|&(words, name)| Some((name, after_words(first, rest, words)?)))
        })
    }

    /// The same, without short forms.
    pub(crate) fn split_in_full(line: &str) -> Option<(Self, &str)> {
        let (first, rest) = first_word(line.trim().trim_start_matches('/'));
        ALL.iter().find_map(|&(name, words, _)| Some((name, after_words(first, rest, words)?)))
    }

    /// Whether `line` starts with the name of a unit's action. A vote's “pass” is only a word.
    pub(crate) fn starts_action(line: &str) -> bool {
        Self::split_in_full(line).is_some_and(|(name, _)| name.is_action())
    }

    /// One word, or two for a subcommand, with no slash.
    pub(crate) fn as_str(self) -> &'static str {
        ALL[self.0 as usize].1
    }

    /// Its first word, which a subcommand shares with others.
    pub(crate) fn group(self) -> &'static str {
        first_word(self.as_str()).0
    }

    pub(crate) fn is_action(self) -> bool {
        self.syntax() == Syntax::Action
    }

    /// Whether a `#3` in this text after the name would be a unit's id.
    pub(crate) fn has_unit_ids(self, text: &str) -> bool {
        match self.syntax() {
            Syntax::Units | Syntax::Action => true,
            Syntax::Verbatim => false,
            Syntax::VerbatimOrAction => Self::starts_action(text),
        }
    }

    /// The line that calls it with `text`.
    pub(crate) fn with(self, text: impl AsRef<str>) -> String {
        let text = text.as_ref();
        ["/", self.as_str(), if text.is_empty() { "" } else { " " }, text].concat()
    }

    fn syntax(self) -> Syntax {
        ALL[self.0 as usize].2
    }
}

impl fmt::Display for CommandName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "/{}", self.as_str())
    }
}

impl From<CommandName> for String {
    fn from(name: CommandName) -> Self {
        name.with("")
    }
}
