//! The erasure of one member from one server, as a stored job that is done in bounded steps.
//!
//! It goes through the tables twice. First it takes the member off each as it is now, and leaves
//! a note there by which the past is read without them. Then it rewrites each table's past.

use serde::{Deserialize, Serialize};
use volley_rules::{MemberId, Timestamp, Unit};

use super::aliases::Vocabulary;
use super::draft::Draft;
use super::present;
use crate::context::Context;
use crate::error::{Result, refuse};
use crate::request::{Place, Request};
use crate::table::log::Subjects;
use crate::table::traces::Traces;
use crate::view::{View, Write};
use crate::{keys, stored};

/// How many of a member's names are looked for. Their own entries lose any name.
const MOST_NAMES: usize = 32;

/// How many members of a server may be under erasure at once, since each adds to every record.
const MOST_JOBS: usize = 16;

/// What it costs to decode a state and encode it again, in bytes read: in all, and for each unit.
const PER_STATE: usize = 4 << 10;
const PER_UNIT: usize = 1 << 10;

/// How many times as much it costs to rewrite an entry as to search it.
const REWRITING: usize = 2;

#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    member: MemberId,
    asked: Timestamp,
    /// The names that they are known to have gone by, oldest first.
    names: Vec<String>,
    stage: Stage,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    /// The member is off the tables up to this channel's.
    Present {
        after: Option<String>,
    },
    /// They are out of the past of the tables up to this channel's.
    Past {
        after: Option<String>,
    },
    /// They are being taken out of this table's.
    Table {
        channel: String,
        traces: Traces,
        next: Task,
    },
    Done,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Task {
    /// The log comes first, because it tells the member's earlier names.
    Entry {
        number: u64,
        /// Whether it has told one, which the entries before it must then be searched for too.
        has_new_name: bool,
    },
    UnitNames,
    /// The first state that an undo could restore, from this entry's on.
    Image(u64),
    HeldPosts,
    /// The parts that only the old states had a use for.
    Parts,
}

impl Task {
    const FIRST: Self = Self::Entry { number: 1, has_new_name: false };
}

/// What one step works with.
struct Step<'a> {
    cx: &'a Context<'a>,
    draft: &'a Draft<'a>,
    vocabulary: Vocabulary,
}

impl Job {
    /// Deletes what is the member's own, and takes the first step. `name` is theirs at present.
    pub(super) fn start(
        cx: &Context<'_>,
        member: &MemberId,
        name: Option<&str>,
    ) -> Result<(Vec<Write>, bool)> {
        let place = &cx.request.place;
        let earlier: Option<Self> = stored::read(cx.store, &keys::erasure(place, member))?;
        if earlier.is_none() && cx.store.scan(&keys::erasures(place), MOST_JOBS)?.len() == MOST_JOBS
        {
            refuse!("Volley is busy erasing other members here. Try again in a minute.");
        }
        let (names, stage) =
            (earlier.map(|it| it.names).unwrap_or_default(), Stage::Present { after: None });
        let mut job = Self { member: member.clone(), asked: cx.request.now, names, stage };
        name.into_iter().for_each(|name| job.learn(name));
        let mut writes = vec![
            Write::Delete(keys::member_macros(place, member)),
            Write::Delete(keys::sheets(place, member)),
            Write::Erase(keys::sheet_parts(place, member)),
        ];
        writes.extend(job.step(cx)?);
        Ok((writes, matches!(job.stage, Stage::Done)))
    }

    /// One of the server's unfinished jobs.
    pub(super) fn unfinished(cx: &Context<'_>) -> Result<Option<Self>> {
        Ok(stored::read_all(cx.store, &keys::erasures(&cx.request.place), 1)?.pop())
    }

    /// Does as much as one command may, and gives the writes, with the job's own progress.
    pub(super) fn step(&mut self, cx: &Context<'_>) -> Result<Vec<Write>> {
        let draft = Draft::new(cx.store);
        let step = Step { cx, draft: &draft, vocabulary: Vocabulary::default() };
        while !draft.is_spent() && !matches!(self.stage, Stage::Done) {
            let (writes, stage) = self.next(&step)?;
            if !draft.take(writes) {
                break;
            }
            self.stage = stage;
        }
        let (mut writes, place) = (draft.writes(), &cx.request.place);
        writes.push(match self.stage {
            // An erasure, so that the host drops its old copies of all that was rewritten.
            Stage::Done => Write::Erase(keys::erasure(place, &self.member)),
            _ => stored::put(keys::erasure(place, &self.member), self)?,
        });
        Ok(writes)
    }

    /// The next small piece of work, and the stage after it.
    fn next(&mut self, step: &Step<'_>) -> Result<(Vec<Write>, Stage)> {
        let server = &step.cx.request.place;
        let following =
            |after: &Option<String>| keys::next_channel(step.draft, server, after.as_deref());
        Ok(match self.stage.clone() {
            Stage::Present { after } => match following(&after)? {
                Some(channel) => {
                    (self.leave(step, &channel)?, Stage::Present { after: Some(channel) })
                }
                None => (Vec::new(), Stage::Past { after: None }),
            },
            Stage::Past { after } => match following(&after)? {
                Some(channel) => (Vec::new(), self.open_past(step, channel)?),
                None => (Vec::new(), Stage::Done),
            },
            Stage::Table { channel, mut traces, next } => {
                let (request, mut writes) = (self.request(step, &channel), Vec::new());
                match self.rewrite(step, &request, &mut traces, next, &mut writes)? {
                    Some(next) => (writes, Stage::Table { channel, traces, next }),
                    None => (writes, Stage::Past { after: Some(channel) }),
                }
            }
            Stage::Done => (Vec::new(), Stage::Done),
        })
    }

    fn leave(&mut self, step: &Step<'_>, channel: &str) -> Result<Vec<Write>> {
        let request = self.request(step, channel);
        let cx = step.open(&request)?;
        cx.profile(&self.member)?.into_iter().for_each(|profile| self.learn(&profile.name));
        let own = cx.game().with_bench().filter(|unit| unit.owner() == Some(&self.member));
        let units = own.map(Unit::id).collect();
        let mut traces = Traces { units, ..Traces::new(self.member.clone()) };
        step.vocabulary.add_aliases(&cx, &mut traces, &self.names)?;
        present::remove(cx, traces)
    }

    fn open_past(&self, step: &Step<'_>, channel: String) -> Result<Stage> {
        let request = self.request(step, &channel);
        let cx = step.open(&request)?;
        let noted = cx.table.record.erasing.iter().find(|it| it.member == self.member);
        // With no note, the channel had no table when the erasure began. It may have held posts.
        let mut traces = noted.cloned().unwrap_or_else(|| Traces::new(self.member.clone()));
        step.vocabulary.add_aliases(&cx, &mut traces, &self.names)?;
        Ok(Stage::Table { channel, traces, next: Task::FIRST })
    }

    /// Does one task in a table's past, and gives the next.
    fn rewrite(
        &mut self,
        step: &Step<'_>,
        request: &Request,
        traces: &mut Traces,
        task: Task,
        writes: &mut Vec<Write>,
    ) -> Result<Option<Task>> {
        let (place, store, tables) = (&request.place, step.draft, step.cx.tables);
        Ok(match task {
            // A second pass finds no new name, since no entry is the member's any more.
            Task::Entry { number, has_new_name } if number > traces.last_entry => {
                Some(if has_new_name { Task::FIRST } else { Task::UnitNames })
            }
            Task::Entry { number, mut has_new_name } => {
                let key = keys::entry(place, number);
                // With no entry, the table has been erased meanwhile.
                let Some(bytes) = store.get(&key)? else { return Ok(Some(Task::HeldPosts)) };
                if traces.may_be_in(&bytes) {
                    store.spend(REWRITING * bytes.len());
                    has_new_name |= self.learn_from_entry(step, request, traces, &bytes)?;
                    writes
                        .extend(traces.remove_from_entry(&bytes)?.map(|new| Write::Put(key, new)));
                }
                Some(Task::Entry { number: number + 1, has_new_name })
            }
            Task::UnitNames => {
                writes.extend(present::rename_units(step.open(request)?, traces)?);
                Some(Task::Image(0))
            }
            Task::Image(from) => {
                let cx = step.open(request)?;
                let Some(&entry) = cx.table.record.undoable.iter().find(|it| **it >= from) else {
                    return Ok(Some(Task::HeldPosts));
                };
                tables.rewrite_image(place, store, entry, traces, writes)?;
                Some(Task::Image(entry + 1))
            }
            Task::HeldPosts => {
                for (key, bytes) in store.scan(&place.host_key(""), usize::MAX)? {
                    store.spend(REWRITING * bytes.len());
                    writes.extend(traces.remove_from_posts(&bytes).map(|new| Write::Put(key, new)));
                }
                Some(Task::Parts)
            }
            Task::Parts => {
                let is_done = tables.finish_erasure(place, store, &self.member, writes)?;
                (!is_done).then_some(Task::Parts)
            }
        })
    }

    /// Notes the name under which the member made an entry, and says whether it is a new one.
    fn learn_from_entry(
        &mut self,
        step: &Step<'_>,
        request: &Request,
        traces: &mut Traces,
        entry: &[u8],
    ) -> Result<bool> {
        let actor = stored::decode::<Subjects>(entry)?.actor.filter(|it| it.id == self.member);
        let is_new = |name: &String| traces.aliases.iter().all(|alias| alias.name != *name);
        let Some(name) = actor.map(|actor| actor.name).filter(is_new) else { return Ok(false) };
        self.learn(&name);
        if traces.aliases.len() >= MOST_NAMES {
            traces.aliases.remove(1);
        }
        step.vocabulary.add_aliases(&step.open(request)?, traces, &[name]).map(|()| true)
    }

    fn learn(&mut self, name: &str) {
        if self.names.iter().all(|known| known != name) {
            if self.names.len() >= MOST_NAMES {
                // The first is the one that they go by now.
                self.names.remove(1);
            }
            self.names.push(name.to_owned());
        }
    }

    /// It rolls nothing and opens no table, so it needs no entropy.
    fn request(&self, step: &Step<'_>, channel: &str) -> Request {
        Request::due(Place::new(&step.cx.request.place.server, channel), self.asked, [0; 32])
    }
}

impl Step<'_> {
    fn open<'r>(&'r self, request: &'r Request) -> Result<Context<'r>> {
        let cx = self.cx.elsewhere(request, self.draft)?;
        self.draft.spend(PER_STATE + PER_UNIT * cx.game().with_bench().count());
        Ok(cx)
    }
}
