//! Commands that overlap. Each test holds a command or a sync still, so that none depends on timing.

use super::*;
use crate::engine::workers::MOST_COMMANDS;

const BOB: Account = Account::Member(2);

/// Returns once all earlier commands at `table` have been staged.
fn await_staging(rig: &Rig, table: &str) -> oneshot::Receiver<Answer> {
    rig.hold(roll(table), ANN).1
}

#[test]
fn a_tables_commands_see_each_other_and_share_a_sync_for_which_all_wait() {
    let folder = tempdir().unwrap();
    let (rig, disk) = Rig::simulated(folder.path());
    let (syncs, stall) = (disk.file_syncs(), disk.stall_syncs());
    let mut answers: Vec<_> = (0..100).map(|_| rig.submit(roll("a/1"))).collect();
    let refusal = rig.submit(request("a/1", "/nonsense"));
    answers.push(await_staging(&rig, "a/1"));
    assert!(refusal.is_empty() && answers.iter().all(|answer| answer.is_empty()));
    assert_eq!(rig.keys(""), [""; 0]);

    drop(stall);
    for (number, answer) in (1..).zip(answers) {
        assert_eq!(summary(answer), format!("#{number}"));
    }
    assert!(disk.file_syncs() - syncs <= 3);
}

#[test]
fn a_failed_commit_refuses_what_was_staged_on_it_and_reruns_what_was_running() {
    let folder = tempdir().unwrap();
    let (rig, disk) = Rig::simulated(folder.path());
    let stall = disk.stall_syncs();
    let staged = [(); 3].map(|()| rig.submit(roll("a/1")));
    let (held, running) = rig.hold(roll("a/1"), ANN);

    disk.set_fault(Some(Fault::SyncFails));
    drop(stall);
    assert!(staged.map(summary).iter().all(|refusal| refusal.contains("its disk has failed")));
    disk.set_fault(None);
    drop(held);
    assert_eq!(summary(running), "#1");
}

#[test]
fn all_that_one_member_can_set_going_holds_up_no_other_table() {
    let folder = tempdir().unwrap();
    let (rig, _) = Rig::simulated(folder.path());
    let stuck = [("a/1", ANN), ("a/2", Account::Timers), ("a/3", Account::Files)];
    let held = stuck.map(|(table, account)| rig.hold(roll(table), account).0);
    let elsewhere = |number| rig.submit(roll(&format!("a/other-{number}")));
    let queued: Vec<_> = (0..MOST_COMMANDS).map(elsewhere).collect();
    assert!(summary(rig.submit(roll("a/1"))).contains(BUSY));

    for table in ["a/quiet", "b/quiet"] {
        assert_eq!(summary(rig.workers.submit(roll(table), BOB, |_| Vec::new())), "#1");
    }
    assert!(!summary(rig.submit(request("a/1", "/log"))).contains(BUSY));
    assert!(
        !rig.workers.complete(request("a/1", "/help "), ANN).blocking_recv().unwrap().is_empty()
    );

    drop(held);
    assert!(queued.into_iter().all(|answer| summary(answer) == "#1"));
}

#[test]
fn simulations_hold_up_no_table_and_end_when_the_bot_stops() {
    let folder = tempdir().unwrap();
    let (rig, _) = Rig::simulated(folder.path());
    for line in ["/fight start opposed", "/join", "/add ogre"] {
        assert!(!outcome(rig.submit(request("a/1", line))).is_refusal());
    }
    let simulations = [(); 5].map(|()| rig.submit(request("a/1", "/simulate 100,000,000")));
    for line in ["/initiative", "/status"] {
        assert!(!outcome(rig.submit(request("a/1", line))).is_refusal());
    }
    assert!(simulations[0].is_empty());

    rig.workers.shutdown();
    let answers = simulations.map(summary);
    assert!(answers.iter().all(|it| it.contains("Time ran") || it.contains(BUSY)), "{answers:?}");
    assert!(answers[4].contains(BUSY));
}

#[test]
fn a_command_runs_again_if_another_table_changed_what_it_read() {
    let folder = tempdir().unwrap();
    let (rig, _) = Rig::simulated(folder.path());
    let elsewhere = |line| outcome(rig.workers.submit(request("a/2", line), BOB, |_| Vec::new()));
    assert!(!elsewhere("/macro set swing 1d1").is_refusal());
    let (held, answer) = rig.hold(request("a/1", "/roll swing"), ANN);
    assert!(!elsewhere("/macro set swing 2d1").is_refusal());
    drop(held);
    assert_eq!(outcome(answer).totals(), Some(&[2][..]));

    let (held, answer) = rig.hold(roll("a/1"), ANN);
    assert!(!elsewhere("/erase server confirm").is_refusal());
    drop(held);
    assert_eq!(summary(answer), "#1");
}

#[test]
fn a_stop_refuses_what_has_not_started_and_stores_what_has() {
    let folder = tempdir().unwrap();
    let (rig, _) = Rig::simulated(folder.path());
    let (held, running) = rig.hold(roll("a/1"), ANN);
    let waiting = rig.submit(roll("a/1"));
    rig.workers.stop();
    assert!(summary(waiting).contains(BUSY) && summary(rig.submit(roll("b/1"))).contains(BUSY));
    drop(held);
    drop(rig);
    assert_eq!(summary(running), "#1");
    assert!(folder.path().join("clean-stop").exists());
}
