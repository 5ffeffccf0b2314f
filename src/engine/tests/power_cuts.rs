//! Cuts the power under a busy engine, and looks for every command that had been answered.

use rand::prelude::*;

use super::*;

/// Each has a member of its own, so they run in parallel. Two of them share a server.
const TABLES: [&str; 3] = ["a/1", "a/2", "b/1"];

/// How many commands each table gets between two cuts.
const BURST: usize = 4;

/// Returns the first loss in `cuts` power cuts, on a disk that has `fault` from the start of play.
fn first_loss(seed: u64, cuts: usize, fault: Option<Fault>) -> Result<(), String> {
    let (folder, mut random) = (tempdir().unwrap(), StdRng::seed_from_u64(seed));
    let (rig, disk) = Rig::simulated(folder.path());
    disk.set_fault(fault);
    (0..cuts).try_for_each(|cut| {
        let numbers = (cut * BURST..).take(BURST);
        let commands = numbers.flat_map(|number| (0..TABLES.len()).map(move |it| (it, number)));
        let submit = |(table, number): (usize, usize)| {
            // Unsynced bookkeeping comes between the commands, and its erasures force compactions.
            rig.engine.write(&[Write::Erase("scratch/".into())]);
            let (account, mark) = (Account::Member(table as u64), put(key(table, number)));
            (table, number, rig.workers.submit(roll(TABLES[table]), account, move |_| mark.clone()))
        };
        let mut answers: Vec<_> = commands.map(submit).collect();
        answers.shuffle(&mut random);

        let mut answered = [cut * BURST; TABLES.len()];
        for (table, number, answer) in answers.drain(..random.random_range(0..=answers.len())) {
            assert_eq!(summary(answer), format!("#{}", number + 1));
            answered[table] = answered[table].max(number + 1);
        }
        let remains = tempdir().unwrap();
        disk.cut_power(remains.path(), &mut random);
        answers.into_iter().for_each(|(_, _, answer)| drop(summary(answer)));

        let after = Rig::start(Store::open(remains.path()).map_err(|error| error.to_string())?);
        (0..TABLES.len()).try_for_each(|table| check(&after, table, answered[table]))
    })
}

fn key(table: usize, number: usize) -> String {
    format!("command/{table}/{number:06}")
}

/// The store must hold the table's first `answered` commands, or more, once each and in order.
fn check(rig: &Rig, table: usize, answered: usize) -> Result<(), String> {
    let found = rig.keys(&format!("command/{table}/"));
    let next = summary(rig.submit(roll(TABLES[table])));
    let has_gap = (0..).zip(&found).any(|(number, found)| *found != key(table, number));
    let left = found.len();
    if left < answered || has_gap || next != format!("#{}", left + 1) {
        return Err(format!("{answered} were answered, {left} are left, and next is {next}"));
    }
    Ok(())
}

#[test]
fn no_answered_command_is_lost() {
    assert_eq!(first_loss(7, 12, None), Ok(()));
}

#[test]
#[ignore = "takes minutes"]
fn no_answered_command_is_lost_in_a_thousand_power_cuts() {
    assert_eq!((0..100).try_for_each(|seed| first_loss(seed, 10, None)), Ok(()));
}

#[test]
fn the_same_test_fails_without_the_journals_sync() {
    assert!(first_loss(7, 12, Some(Fault::NoFileSync)).is_err());
}

#[test]
fn the_same_test_fails_without_the_folders_sync() {
    assert!(first_loss(7, 200, Some(Fault::NoFolderSync)).is_err());
}
