//! The engine on a simulated disk. Each command is a real `/roll`, with writes of the test's own.

mod benchmark;
mod power_cuts;

use std::path::Path;
use std::pin::pin;
use std::task::{Context, Waker};

use tempfile::tempdir;
use volley_commands::{Input, Member, MemberId, Place};

use super::*;
use crate::store::simulated::{Fault, SimulatedDisk};

fn start(store: Store) -> Engine {
    Engine::start(store, Referee::new(&crate::packs::built_in()).unwrap()).unwrap()
}

fn start_simulated(folder: &Path) -> (Engine, Arc<SimulatedDisk>) {
    let disk = SimulatedDisk::new(folder);
    (start(Store::open_on(disk.clone(), folder).unwrap()), disk)
}

fn request(channel: &str, line: &str) -> Request {
    let member = Member::new(MemberId::new("ann"), "Ann", true);
    Request::new(Place::new("server", channel), member, now(), entropy(), Input::Line(line.into()))
}

fn roll() -> Request {
    request("table", "/roll 1d20")
}

fn put(key: impl Into<String>) -> Vec<Write> {
    vec![Write::Put(key.into(), b"1".to_vec())]
}

/// A roll's footer, which holds its log number; or the refusal; or `repeat`.
fn summary(answer: oneshot::Receiver<Answer>) -> String {
    match answer.blocking_recv().unwrap() {
        Answer::Repeat => "repeat".into(),
        Answer::Done(outcome) if outcome.is_refusal() => format!("{:?}", outcome.reply()),
        Answer::Done(outcome) => outcome.posts()[0].footer().to_owned(),
    }
}

/// Keeps the writer inside a roll until the sender is dropped.
fn hold(engine: &Engine) -> mpsc::Sender<()> {
    let ((release, released), (enter, entered)) = (mpsc::channel(), mpsc::channel());
    engine.submit(request("held", "/roll 1d20"), move |_| {
        enter.send(()).unwrap();
        assert_eq!(released.recv(), Err(mpsc::RecvError));
        put("held")
    });
    entered.recv().unwrap();
    release
}

#[test]
fn waiting_commands_run_in_order_and_share_syncs() {
    let folder = tempdir().unwrap();
    let (engine, disk) = start_simulated(folder.path());
    let held = hold(&engine);
    let answers: Vec<_> = (0..200).map(|_| engine.submit(roll(), |_| Vec::new())).collect();
    drop(held);
    for (number, answer) in (1..).zip(answers) {
        assert_eq!(summary(answer), format!("#{number}"));
    }
    assert!(disk.file_syncs() < 200);
    engine.shutdown();
}

#[test]
fn a_repeated_event_changes_nothing_in_its_group_or_after_a_restart() {
    let folder = tempdir().unwrap();
    for expected in [["#1", "repeat", "#2"], ["repeat", "repeat", "repeat"]] {
        let engine = start(Store::open(folder.path()).unwrap());
        let answers =
            ["7", "7", "8"].map(|id| engine.submit(roll().with_event(id), |_| Vec::new()));
        assert_eq!(answers.map(summary), expected);
        engine.shutdown();
    }
}

#[test]
fn old_events_are_forgotten_and_recent_ones_kept() {
    let folder = tempdir().unwrap();
    let engine = start(Store::open(folder.path()).unwrap());
    let seen = |id: u32| if id == 500 { now() } else { Timestamp::from_seconds(1) };
    let writes = (0..1_000).map(|id| events::remember(&id.to_string(), seen(id))).collect();
    engine.write(writes).blocking_recv().unwrap().unwrap();
    engine.shutdown();

    let engine = start(Store::open(folder.path()).unwrap());
    for _ in 0..8 {
        engine.write(Vec::new()).blocking_recv().unwrap().unwrap();
    }
    let left = engine.view().scan("event/", 10).unwrap();
    assert_eq!(left.iter().map(|(key, _)| key).collect::<Vec<_>>(), ["event/500"]);
    engine.shutdown();
}

#[test]
fn a_panic_refuses_its_own_command_and_no_other() {
    let folder = tempdir().unwrap();
    let (engine, _) = start_simulated(folder.path());
    let before = engine.submit(roll(), |_| Vec::new());
    let broken = engine.submit(roll(), |_| panic!("on purpose"));
    let after = engine.submit(roll(), |_| Vec::new());
    assert!(summary(broken).contains(FAULT));
    assert_eq!([summary(before), summary(after)], ["#1", "#2"]);
    engine.shutdown();
}

#[test]
fn a_refusal_records_nothing() {
    let folder = tempdir().unwrap();
    let (engine, _) = start_simulated(folder.path());
    summary(engine.submit(request("table", "/nonsense").with_event("7"), |_| put("outbox")));
    assert_eq!(engine.view().scan("", 1).unwrap(), []);
    engine.shutdown();
}

#[test]
fn a_full_disk_refuses_commands_until_there_is_room() {
    let folder = tempdir().unwrap();
    let (engine, disk) = start_simulated(folder.path());
    disk.set_fault(Some(Fault::Full));
    let answers = ["7", "7"].map(|id| engine.submit(roll().with_event(id), |_| put("outbox")));
    assert!(answers.map(summary).iter().all(|refusal| refusal.contains("its disk is full")));
    assert!(engine.write(put("note")).blocking_recv().unwrap().is_err());
    assert_eq!(engine.view().scan("", 1).unwrap(), []);
    disk.set_fault(None);
    assert_eq!(summary(engine.submit(roll().with_event("7"), |_| Vec::new())), "#1");
    engine.shutdown();
}

#[test]
fn a_stuck_writer_refuses_at_once_and_holds_up_no_reader() {
    let folder = tempdir().unwrap();
    let (engine, _) = start_simulated(folder.path());
    let held = hold(&engine);
    let queued: Vec<_> = (0..WRITER_QUEUE).map(|_| engine.write(Vec::new())).collect();
    assert!(summary(engine.submit(roll(), |_| Vec::new())).contains(BUSY));

    let status = engine.submit(request("held", "/status"), |_| Vec::new()).blocking_recv();
    assert!(!format!("{:?}", status.unwrap()).contains(BUSY));
    assert_eq!(engine.view().scan("", 1).unwrap(), []);

    drop(held);
    engine.shutdown();
    assert!(queued.into_iter().all(|receipt| receipt.blocking_recv().unwrap().is_ok()));
    assert!(summary(engine.submit(roll(), |_| Vec::new())).contains(BUSY));
}

#[test]
fn no_reader_sees_half_a_commit() {
    let folder = tempdir().unwrap();
    let (engine, _) = start_simulated(folder.path());
    let all = |round: u8| (0..300).map(move |key| Write::Put(format!("key/{key}"), vec![round]));
    let last = (0..40).map(|round| engine.write(all(round).collect())).fold(None, |_, it| Some(it));
    while last.as_ref().unwrap().is_empty() {
        let pairs = engine.view().scan("key/", usize::MAX).unwrap();
        assert!(matches!(pairs.len(), 0 | 300) && pairs.iter().all(|pair| pair.1 == pairs[0].1));
    }
    engine.shutdown();
}

#[test]
fn only_a_due_time_wakes_the_timer() {
    let folder = tempdir().unwrap();
    let (engine, _) = start_simulated(folder.path());
    for (key, wakes) in [("due/1", true), ("other", false)] {
        engine.write(put(key)).blocking_recv().unwrap().unwrap();
        let woken = pin!(engine.due_changed()).poll(&mut Context::from_waker(Waker::noop()));
        assert_eq!(woken.is_ready(), wakes);
    }
    engine.shutdown();
}
