//! A table's deadlines, absences and pauses.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use volley_rules::{MemberId, Timestamp, UnitId};

use crate::stored::is_default;

/// What undo never restores of a table's time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Clock {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) timers: BTreeMap<UnitId, Timer>,
    /// When each timed vote or call closes, by the entry that opened it.
    #[serde(alias = "vote", deserialize_with = "closings", skip_serializing_if = "is_default")]
    pub(crate) closings: Vec<(u64, Timestamp)>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) stopped: Option<Timestamp>,
    /// While it is set there are no timers, for want of a way to remind anyone.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) silence: Option<Silence>,
    /// The last round in which a person gave a command.
    pub(crate) attended: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) misses: BTreeMap<MemberId, u32>,
    /// The round of the latest misses, and the units that missed it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) missed: Option<(u32, Vec<UnitId>)>,
    /// Who is away, and until when, if they said.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) away: BTreeMap<MemberId, Option<Timestamp>>,
    /// What the host's clock said when these times were last stored, if there are any.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) stored_at: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timer {
    /// `None` once the reminder has been given.
    pub(crate) reminder: Option<Timestamp>,
    pub(crate) deadline: Timestamp,
}

/// A time in which nothing can be posted at the table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Silence {
    since: Timestamp,
    /// When the table next falls due, so that its front end tries to post again.
    retry: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Pause {
    /// It stops the clock.
    ByGm,
    /// After a round with no one there. It stops automatic play too.
    Unattended,
}

/// Automatic play that ran out of budget. The table is due at once, to carry on with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Unfinished {
    /// The units that are up, and whose orders have not been looked at.
    pub(crate) orders_due: Vec<UnitId>,
    /// The round in which a GM asked for the enemies to be played, if some are left.
    pub(crate) enemies_round: Option<u32>,
    /// What the minds have left, so that they choose the same wherever the play is cut.
    pub(crate) thought: u64,
    /// How many entries have carried it on so far.
    pub(crate) continuations: u32,
}

/// Stands for the entry of a vote that was stored when a table had only one.
const ONLY_VOTE: u64 = 0;

fn closings<'de, D: Deserializer<'de>>(stored: D) -> Result<Vec<(u64, Timestamp)>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Each(Vec<(u64, Timestamp)>),
        Only(Option<Timestamp>),
    }
    Ok(match Stored::deserialize(stored)? {
        Stored::Each(closings) => closings,
        Stored::Only(closes) => Vec::from_iter(closes.map(|closes| (ONLY_VOTE, closes))),
    })
}

impl Silence {
    /// The shortest and the longest wait for a retry, in seconds. Between them it doubles.
    const WAITS: (u64, u64) = (60, 6 * 3_600);

    /// After this many seconds the channel may well be gone, and only a command brings a retry.
    const LONGEST: u64 = 30 * 86_400;

    /// The silence that `was`, or a new one, as it stands `now`.
    pub(crate) fn at(now: Timestamp, was: Option<Self>) -> Self {
        let since = was.map_or(now, |it| it.since);
        let lasted = now.seconds().saturating_sub(since.seconds());
        let next = now.plus(lasted.clamp(Self::WAITS.0, Self::WAITS.1));
        let planned = was.and_then(|it| it.retry).filter(|retry| *retry > now);
        Self { since, retry: planned.or((lasted < Self::LONGEST).then_some(next)) }
    }
}

impl Clock {
    pub(crate) fn deadline(&self, unit: UnitId) -> Option<Timestamp> {
        self.timers.get(&unit).map(|timer| timer.deadline)
    }

    /// When the vote or call that this entry opened closes.
    pub(crate) fn closes(&self, opened: u64) -> Option<Timestamp> {
        let closing = self.closings.iter().find(|(entry, _)| [opened, ONLY_VOTE].contains(entry));
        closing.map(|(_, closes)| *closes)
    }

    /// Has a vote close so many seconds later, and gives that time, if its clock is running.
    pub(crate) fn postpone(&mut self, opened: u64, seconds: u64) -> Option<Timestamp> {
        let mut closings = self.closings.iter_mut();
        let (_, closes) = closings.find(|(entry, _)| [opened, ONLY_VOTE].contains(entry))?;
        *closes = closes.plus(seconds);
        Some(*closes)
    }

    pub(crate) fn is_away(&self, member: &MemberId) -> bool {
        self.away.contains_key(member)
    }

    /// Has every turn's time start again from now.
    pub(crate) fn restart(&mut self) {
        self.timers.clear();
    }

    /// Forgets a member's missed turns, and the absence that those marked.
    pub(crate) fn note_return(&mut self, member: &MemberId) {
        self.misses.remove(member);
        self.away.retain(|away, until| away != member || until.is_some());
    }

    /// Every time that it holds, but for `stored_at`.
    pub(crate) fn times(&mut self) -> impl Iterator<Item = &mut Timestamp> {
        let turns = self.timers.values_mut();
        let turns = turns.flat_map(|timer| timer.reminder.iter_mut().chain([&mut timer.deadline]));
        let silence =
            self.silence.iter_mut().flat_map(|it| it.retry.iter_mut().chain([&mut it.since]));
        let stops = self.stopped.iter_mut().chain(silence);
        let closings = self.closings.iter_mut().map(|(_, closes)| closes);
        turns.chain(closings).chain(stops).chain(self.away.values_mut().flatten())
    }

    pub(crate) fn next_due(&self) -> Option<Timestamp> {
        let turns = self.timers.values().map(|timer| timer.reminder.unwrap_or(timer.deadline));
        let closings = self.closings.iter().map(|(_, closes)| *closes);
        let running = turns.chain(closings).filter(|_| self.stopped.is_none());
        let retry = self.silence.and_then(|silence| silence.retry);
        running.chain(retry).chain(self.away.values().flatten().copied()).min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silence_is_retried_ever_more_slowly_and_not_for_ever() {
        let first = Silence::at(Timestamp::from_seconds(0), None);
        let next = |it: &Silence| Some(Silence::at(it.retry?, Some(*it)));
        let all = std::iter::successors(Some(first), next).take(1_000);
        let times: Vec<u64> = all.filter_map(|it| Some(it.retry?.seconds())).collect();
        assert_eq!(times[..4], [60, 120, 240, 480]);
        assert_eq!(times.last().map(|last| last / 86_400), Some(30));
        assert_eq!(Silence::at(Timestamp::from_seconds(59), Some(first)), first);
    }
}
