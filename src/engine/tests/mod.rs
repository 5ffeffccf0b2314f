//! The engine on a simulated disk. Each command is a real one, with writes of the test's own.

mod benchmark;
mod parallel;
mod power_cuts;
mod quota;
mod timers;

use std::path::Path;
use std::pin::pin;
use std::sync::mpsc;
use std::task::{Context, Waker};

use tempfile::tempdir;
use volley_commands::{Input, Member, MemberId, Place};

use super::*;
use crate::store::simulated::{Fault, SimulatedDisk};

const ANN: Account = Account::Member(1);

/// An engine and its workers, which shut down when this is dropped.
struct Rig {
    engine: Engine,
    workers: Workers,
}

impl Rig {
    fn start(store: Store) -> Self {
        Self::with_quota(store, None)
    }

    fn with_quota(store: Store, megabytes: Option<u64>) -> Self {
        let referee = Referee::new(&crate::packs::built_in()).unwrap();
        let engine = Engine::start(store, referee, megabytes).unwrap();
        Self { workers: Workers::start(engine.clone()).unwrap(), engine }
    }

    fn simulated(folder: &Path) -> (Self, Arc<SimulatedDisk>) {
        let disk = SimulatedDisk::new(folder);
        (
            Self::start(
                Store::open_on(disk.clone(), folder).unwrap().compacting_after_each_erasure(),
            ),
            disk,
        )
    }

    fn submit(&self, request: Request) -> oneshot::Receiver<Answer> {
        self.workers.submit(request, ANN, |_| Vec::new())
    }

    /// Stops a command after its first run and before its change is staged, until the sender is
    /// dropped.
    fn hold(
        &self,
        request: Request,
        account: Account,
    ) -> (mpsc::Sender<()>, oneshot::Receiver<Answer>) {
        let ((release, released), (enter, entered)) = (mpsc::channel(), mpsc::channel());
        let answer = self.workers.submit(request, account, move |_| {
            let _ = enter.send(());
            assert_eq!(released.recv(), Err(mpsc::RecvError));
            Vec::new()
        });
        entered.recv().unwrap();
        (release, answer)
    }

    fn keys(&self, prefix: &str) -> Vec<String> {
        self.engine.view().scan(prefix, usize::MAX).unwrap().into_iter().map(|it| it.0).collect()
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        self.workers.shutdown();
        self.engine.shutdown();
    }
}

/// Ann's line at a table that is written as `server/channel`.
fn request(table: &str, line: &str) -> Request {
    let (server, channel) = table.split_once('/').unwrap();
    let member = Member::new(MemberId::new("ann"), "Ann", true);
    Request::new(Place::new(server, channel), member, now(), entropy(), Input::Line(line.into()))
}

fn roll(table: &str) -> Request {
    request(table, "/roll 1d20")
}

fn put(key: impl Into<String>) -> Vec<Write> {
    vec![Write::Put(key.into(), b"1".to_vec())]
}

fn outcome(answer: oneshot::Receiver<Answer>) -> Outcome {
    match answer.blocking_recv().unwrap() {
        Answer::Done(outcome) => outcome,
        Answer::Repeat => panic!("a repeat"),
    }
}

/// A roll's footer, which holds its log number; or the private reply; or `repeat`.
fn summary(answer: oneshot::Receiver<Answer>) -> String {
    match answer.blocking_recv().unwrap() {
        Answer::Repeat => "repeat".into(),
        Answer::Done(outcome) if outcome.reply().is_some() => format!("{:?}", outcome.reply()),
        Answer::Done(outcome) => outcome.posts()[0].footer().to_owned(),
    }
}

#[test]
fn a_repeated_event_changes_nothing_in_its_group_or_after_a_restart() {
    let folder = tempdir().unwrap();
    for expected in [["#1", "repeat", "#2"], ["repeat", "repeat", "repeat"]] {
        let rig = Rig::start(Store::open(folder.path()).unwrap());
        let answers = ["7", "7", "8"].map(|id| rig.submit(roll("a/1").with_event(id)));
        assert_eq!(answers.map(summary), expected);
    }
}

#[test]
fn events_far_from_the_present_are_forgotten_and_recent_ones_kept() {
    let folder = tempdir().unwrap();
    let rig = Rig::start(Store::open(folder.path()).unwrap());
    let seen = |id: u32| match id {
        500 => now(),
        501 => now().plus(365 * 86_400),
        _ => Timestamp::from_seconds(1),
    };
    let writes: Vec<_> = (0..1_000).map(|id| events::remember(&id.to_string(), seen(id))).collect();
    rig.engine.write(&writes).blocking_recv().unwrap().unwrap();
    drop(rig);

    let rig = Rig::start(Store::open(folder.path()).unwrap());
    for _ in 0..8 {
        rig.engine.write(&[]).blocking_recv().unwrap().unwrap();
    }
    assert_eq!(rig.keys("event/"), ["event/500"]);
}

#[test]
fn a_panic_refuses_its_own_command_and_no_other() {
    let folder = tempdir().unwrap();
    let (rig, _) = Rig::simulated(folder.path());
    let before = rig.submit(roll("a/1"));
    let broken = rig.workers.submit(roll("a/1"), ANN, |_| panic!("on purpose"));
    let after = rig.submit(roll("a/1"));
    assert!(summary(broken).contains(FAULT));
    assert_eq!([summary(before), summary(after)], ["#1", "#2"]);
}

#[test]
fn a_refusal_records_nothing() {
    let folder = tempdir().unwrap();
    let (rig, _) = Rig::simulated(folder.path());
    let nonsense = request("a/1", "/nonsense").with_event("7");
    assert!(outcome(rig.workers.submit(nonsense, ANN, |_| put("outbox"))).is_refusal());
    assert_eq!(rig.keys(""), [""; 0]);
}

#[test]
fn a_full_disk_refuses_commands_until_there_is_room() {
    let folder = tempdir().unwrap();
    let (rig, disk) = Rig::simulated(folder.path());
    disk.set_fault(Some(Fault::Full));
    let answers = ["7", "7"].map(|id| rig.submit(roll("a/1").with_event(id)));
    assert!(answers.map(summary).iter().all(|refusal| refusal.contains("its disk is full")));
    assert!(rig.engine.write(&put("note")).blocking_recv().unwrap().is_err());
    assert_eq!(rig.keys(""), [""; 0]);
    disk.set_fault(None);
    assert_eq!(summary(rig.submit(roll("a/1").with_event("7"))), "#1");
}

#[test]
fn no_reader_sees_half_a_commit() {
    let folder = tempdir().unwrap();
    let (rig, _) = Rig::simulated(folder.path());
    let all = |round: u8| (0..300).map(move |key| Write::Put(format!("key/{key}"), vec![round]));
    let mut receipts: Vec<_> =
        (0..40).map(|round| rig.engine.write(&Vec::from_iter(all(round)))).collect();
    let last = receipts.pop().unwrap();
    while last.is_empty() {
        let pairs = rig.engine.view().scan("key/", usize::MAX).unwrap();
        assert!(matches!(pairs.len(), 0 | 300) && pairs.iter().all(|pair| pair.1 == pairs[0].1));
    }
}

#[test]
fn only_a_due_time_wakes_the_timer() {
    let folder = tempdir().unwrap();
    let (rig, _) = Rig::simulated(folder.path());
    for (key, wakes) in [("due/1", true), ("other", false)] {
        rig.engine.write(&put(key)).blocking_recv().unwrap().unwrap();
        let woken = pin!(rig.engine.due_changed()).poll(&mut Context::from_waker(Waker::noop()));
        assert_eq!((woken.is_ready(), rig.engine.0.committer.due_version()), (wakes, 1));
    }
}
