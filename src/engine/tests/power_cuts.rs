//! Cuts the power under a busy engine, and looks for every command that had been answered.

use rand::prelude::*;

use super::*;

const BURST: usize = 6;

/// Returns the first loss in `cuts` power cuts, on a disk that has `fault` from the start of play.
fn first_loss(seed: u64, cuts: usize, fault: Option<Fault>) -> Result<(), String> {
    let (folder, mut random) = (tempdir().unwrap(), StdRng::seed_from_u64(seed));
    let (engine, disk) = start_simulated(folder.path());
    disk.set_fault(fault);
    let result = (0..cuts).try_for_each(|cut| {
        let mut answers = (cut * BURST..)
            .take(BURST)
            .map(|number| {
                // Unsynced bookkeeping comes between the commands, and its erasures force compactions.
                engine.write(vec![Write::Erase("scratch/".into())]);
                engine.submit(roll(), move |_| put(format!("command/{number:06}")))
            })
            .collect::<Vec<_>>();
        let awaited = random.random_range(0..=BURST);
        for answer in answers.drain(..awaited) {
            assert!(summary(answer).starts_with('#'));
        }
        let remains = tempdir().unwrap();
        disk.cut_power(remains.path(), &mut random);
        answers.into_iter().for_each(|answer| drop(summary(answer)));
        check(remains.path(), cut * BURST + awaited)
    });
    engine.shutdown();
    result
}

/// The store must open, and hold the first `answered` commands, or more, once each and in order.
fn check(remains: &Path, answered: usize) -> Result<(), String> {
    let engine = start(Store::open(remains).map_err(|error| error.to_string())?);
    let found = engine.view().scan("command/", usize::MAX).unwrap();
    let next = summary(engine.submit(roll(), |_| Vec::new()));
    engine.shutdown();
    let has_gap = (0..).zip(&found).any(|(number, it)| it.0 != format!("command/{number:06}"));
    if found.len() < answered || has_gap || next != format!("#{}", found.len() + 1) {
        return Err(format!(
            "{answered} were answered, {} are left, and next is {next}",
            found.len()
        ));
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
