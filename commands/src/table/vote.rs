//! A vote: its choices and ballots.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use volley_rules::{MemberId, UnitId};

use super::PlannedAction;
use crate::stored::is_default;

/// What starts the id of a forum's poster. No front end's ids have spaces.
const POSTER: &str = "forum ";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vote {
    /// The entry that opened it, which is its number.
    pub(crate) opened: u64,
    /// Who settles a tie at a table that has no GM.
    pub(crate) opener: MemberId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) question: Option<String>,
    /// Whether each voter backs as many choices as they like.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_approval: bool,
    pub(crate) choices: Vec<Choice>,
    /// By member, or by [`poster`].
    pub(crate) ballots: BTreeMap<MemberId, Ballot>,
    /// How long it runs, in seconds.
    pub(crate) length: Option<u64>,
    /// The unit whose action it decides.
    pub(crate) unit: Option<UnitId>,
    /// Whether it runs beside the fight. It then holds up no turn, and lapses with none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_aside: bool,
    /// Whether it closed with no winner, and waits for a GM to choose.
    pub(crate) tied: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub(crate) label: String,
    /// What is played if it wins.
    #[serde(rename = "deed")]
    pub(crate) action: Option<PlannedAction>,
    /// Votes from elsewhere, which a GM entered.
    pub(crate) outside: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_write_in: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Ballot {
    /// The index of a choice.
    One(usize),
    Several(Vec<usize>),
    /// Whatever another voter backs when the vote is counted.
    Follows {
        follows: MemberId,
    },
}

/// The voter who goes by `name` on a forum, and is no member here.
pub(crate) fn poster(name: &str) -> MemberId {
    MemberId::new([POSTER, name].concat())
}

/// The name of a voter who is a forum's poster.
pub(crate) fn poster_name(voter: &MemberId) -> Option<&str> {
    voter.as_str().strip_prefix(POSTER)
}

impl Ballot {
    pub(crate) fn backing(mut choices: Vec<usize>) -> Self {
        choices.sort_unstable();
        choices.dedup();
        match choices[..] {
            [only] => Self::One(only),
            _ => Self::Several(choices),
        }
    }

    /// The choices that it names itself.
    pub(crate) fn choices(&self) -> &[usize] {
        match self {
            Self::One(index) => std::slice::from_ref(index),
            Self::Several(indices) => indices,
            Self::Follows { .. } => &[],
        }
    }

    pub(crate) fn leader(&self) -> Option<&MemberId> {
        match self {
            Self::Follows { follows } => Some(follows),
            _ => None,
        }
    }
}

impl Vote {
    /// Each voter with the choices that their ballot comes to.
    ///
    /// That is none for those who follow in a circle, or follow someone who has not voted.
    pub(crate) fn backing(&self) -> Vec<(&MemberId, &[usize])> {
        let mut followers: HashMap<&MemberId, Vec<&MemberId>> = HashMap::new();
        let mut settled: Vec<(&MemberId, &[usize])> = Vec::with_capacity(self.ballots.len());
        for (voter, ballot) in &self.ballots {
            match ballot.leader() {
                Some(leader) => followers.entry(leader).or_default().push(voter),
                None => settled.push((voter, ballot.choices())),
            }
        }
        let mut next = 0;
        while let Some(&(leader, choices)) = settled.get(next).filter(|_| !followers.is_empty()) {
            settled.extend(followers.remove(leader).into_iter().flatten().map(|it| (it, choices)));
            next += 1;
        }
        settled.extend(followers.into_values().flatten().map(|voter| (voter, &[][..])));
        settled.sort_unstable_by_key(|(voter, _)| *voter);
        settled
    }

    /// The votes for each choice.
    pub(crate) fn tally(&self) -> Vec<u64> {
        let mut tally: Vec<u64> = self.choices.iter().map(|choice| choice.outside).collect();
        for index in self.backing().into_iter().flat_map(|(_, choices)| choices) {
            tally.get_mut(*index).into_iter().for_each(|votes| *votes += 1);
        }
        tally
    }

    /// Whether any of its choices is a unit's action.
    pub(crate) fn offers_action(&self) -> bool {
        self.choices.iter().any(|choice| choice.action.is_some())
    }

    /// Takes a voter out. Those who followed them keep what that had come to.
    pub(super) fn forget(&mut self, voter: &MemberId) {
        let theirs = self.ballots.remove(voter);
        self.ballots.retain(|follower, ballot| {
            let heir = theirs.as_ref().filter(|it| it.leader() != Some(follower));
            ballot.leader() != Some(voter) || heir.map(|it| ballot.clone_from(it)).is_some()
        });
    }

    /// Gives each poster whose name `is_private` a number instead. Their votes still count.
    pub(super) fn unname_posters(&mut self, is_private: impl Fn(&str) -> bool, stand_in: &str) {
        let leaders = self.ballots.values().filter_map(Ballot::leader);
        let all = self.ballots.keys().chain(leaders);
        let named = all.filter(|voter| poster_name(voter).is_some_and(&is_private));
        let unused = (1..).map(|number| poster(&format!("{stand_in} {number}")));
        let unused = unused.filter(|voter| !self.ballots.contains_key(voter));
        let mut renamed: BTreeMap<MemberId, MemberId> = BTreeMap::new();
        named.zip(unused).for_each(|(old, new)| drop(renamed.insert(old.clone(), new)));
        let rename = |voter: MemberId| renamed.get(&voter).cloned().unwrap_or(voter);
        let ballots = std::mem::take(&mut self.ballots).into_iter();
        let ballots = ballots.map(|(voter, ballot)| match ballot {
            Ballot::Follows { follows } => {
                (rename(voter), Ballot::Follows { follows: rename(follows) })
            }
            ballot => (rename(voter), ballot),
        });
        self.ballots = ballots.collect();
    }
}
