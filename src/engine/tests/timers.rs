//! Which tables a front end is told to run, as the clock moves.

use super::*;

const YEAR: u64 = 365 * 86_400;

/// Sets a timer for a day after `time`, at the table `a/CHANNEL`.
fn set_timer(rig: &Rig, channel: &str, time: Timestamp) {
    let (member, line) = (Member::new(MemberId::new("ann"), "Ann", true), "/away 24h".into());
    let request =
        Request::new(Place::new("a", channel), member, time, entropy(), Input::Line(line));
    assert!(!outcome(rig.submit(request)).is_refusal());
}

/// The channels that are due at `time`.
fn look(rig: &Rig, timers: &mut Timers, time: Timestamp) -> Vec<String> {
    timers.note_time(time).unwrap();
    rig.engine.write(&[]).blocking_recv().unwrap().unwrap();
    let due = timers.due(time, 100, |_| true).unwrap();
    due.timers.iter().map(|(_, place)| place.channel().to_owned()).collect()
}

#[test]
fn timers_come_in_order_once_due_and_looking_for_none_stores_nothing() {
    let folder = tempdir().unwrap();
    let (rig, _) = Rig::simulated(folder.path());
    let (mut timers, start) = (Timers::new(rig.engine.clone()).unwrap(), now());
    assert!(look(&rig, &mut timers, start).is_empty() && rig.keys("").is_empty());
    for channel in (0..7).rev() {
        set_timer(&rig, &channel.to_string(), start.plus(channel));
    }
    assert_eq!(timers.due(start, 1, |_| true).unwrap().next, Some(start.plus(86_400)));
    assert_eq!(look(&rig, &mut timers, start.plus(86_405)), ["0", "1", "2", "3", "4", "5"]);
}

#[test]
fn once_the_clock_goes_back_every_table_is_due_until_it_has_run_even_across_a_restart() {
    let folder = tempdir().unwrap();
    let (rig, _) = Rig::simulated(folder.path());
    let start = || Timers::new(rig.engine.clone()).unwrap();
    let (mut timers, right, wrong) = (start(), now(), now().plus(YEAR));
    set_timer(&rig, "1", wrong);
    set_timer(&rig, "2", wrong);
    assert!(look(&rig, &mut timers, wrong).is_empty());

    assert_eq!(look(&rig, &mut timers, right), ["1", "2"]);
    timers.note_run(&Place::new("a", "1"));
    assert_eq!(look(&rig, &mut timers, right), ["2"]);

    let mut timers = start();
    for channel in look(&rig, &mut timers, right) {
        timers.note_run(&Place::new("a", channel));
    }
    assert!(look(&rig, &mut timers, right).is_empty());
    assert!(look(&rig, &mut start(), right).is_empty());
}
