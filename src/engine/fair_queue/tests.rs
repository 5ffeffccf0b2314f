//! The order in which the queue gives out jobs. No thread or clock is involved.

use rand::prelude::*;

use super::*;

const ANN: Account = Account::Member(1);
const BOB: Account = Account::Member(2);

/// The lane of a table that is written as `server/channel`.
fn lane(table: &str) -> LaneId {
    let (server, channel) = table.split_once('/').unwrap();
    LaneId { server: server.into(), channel: channel.into(), account: None }
}

/// A queue whose jobs are their tables' names.
fn queue_of(jobs: &[(&'static str, Account)]) -> FairQueue<&'static str> {
    let mut queue = FairQueue::new(100);
    for (table, account) in jobs {
        queue.push(lane(table), *account, *table).unwrap();
    }
    queue
}

/// The order in which one thread would run the jobs.
fn one_by_one<Job>(queue: &mut FairQueue<Job>) -> Vec<Job> {
    let run = || {
        let (id, job) = queue.pop()?;
        queue.finish(id);
        Some(job)
    };
    std::iter::from_fn(run).collect()
}

/// The jobs that any number of threads could start now.
fn at_once<Job>(queue: &mut FairQueue<Job>) -> Vec<Job> {
    std::iter::from_fn(|| queue.pop()).map(|(_, job)| job).collect()
}

#[test]
fn servers_take_turns_and_so_do_their_tables() {
    let tables = ["a/1", "a/1", "a/1", "a/2", "a/3", "b/1", "b/1"];
    let jobs: Vec<_> = tables.into_iter().zip((0..).map(Account::Member)).collect();
    assert_eq!(one_by_one(&mut queue_of(&jobs)), ["a/1", "b/1", "a/2", "b/1", "a/3", "a/1", "a/1"]);
}

#[test]
fn an_account_takes_up_one_thread_however_many_tables_it_has() {
    for account in [ANN, Account::Timers, Account::Files] {
        let jobs = [("a/1", account), ("a/2", account), ("b/1", account), ("a/3", BOB)];
        assert_eq!(at_once(&mut queue_of(&jobs)), ["a/1", "a/3"]);
    }
}

#[test]
fn one_servers_timers_do_not_keep_anothers_waiting() {
    let jobs = ["a/1", "a/2", "a/3", "a/4", "b/1"].map(|table| (table, Account::Timers));
    assert_eq!(one_by_one(&mut queue_of(&jobs)), ["a/1", "a/2", "b/1", "a/3", "a/4"]);
}

#[test]
fn a_table_does_not_wait_for_an_account_that_is_busy_elsewhere() {
    for busy in [ANN, Account::Timers, Account::Files] {
        let mut queue = queue_of(&[("a/1", busy), ("a/2", busy), ("a/3", busy)]);
        assert_eq!(at_once(&mut queue), ["a/1"]);
        queue.push(lane("a/3"), BOB, "Bob's").unwrap();
        assert_eq!(one_by_one(&mut queue), ["a/3", "Bob's"]);
    }
}

#[test]
fn a_member_or_a_server_fills_only_its_own_part_of_the_queue() {
    let mut queue = FairQueue::new(100);
    let mut accepted = |table, accounts: &mut dyn Iterator<Item = Account>| {
        accounts.filter(|account| queue.push(lane(table), *account, ()).is_ok()).count()
    };
    assert_eq!(accepted("a/1", &mut [ANN; 500].into_iter()), 100);
    assert_eq!(accepted("a/1", &mut (2..5_000).map(Account::Member)), MOST_FOR_A_SERVER - 100);
    assert_eq!(accepted("b/1", &mut [BOB].into_iter()), 1);
}

#[test]
fn every_job_runs_once_in_its_lanes_order_and_nothing_is_left_behind() {
    let random = &mut StdRng::seed_from_u64(1);
    let (mut queue, mut running) = (FairQueue::new(usize::MAX), Vec::new());
    let mut expected = HashMap::<LaneId, VecDeque<u32>>::new();
    for step in 0..30_000 {
        match random.random_range(0..3) {
            0 if step < 20_000 => {
                let id =
                    lane(&format!("{}/{}", random.random_range(0..3), random.random_range(0..3)));
                queue.push(id.clone(), Account::Member(random.random_range(0..4)), step).unwrap();
                expected.entry(id).or_default().push_back(step);
            }
            1 if !running.is_empty() => {
                queue.finish(running.swap_remove(random.random_range(0..running.len())));
            }
            _ => {
                let Some((id, job)) = queue.pop() else { continue };
                assert_eq!(expected.get_mut(&id).unwrap().pop_front(), Some(job));
                assert!(!running.contains(&id) && running.len() < 4);
                running.push(id);
            }
        }
    }
    assert!(expected.values().all(VecDeque::is_empty));
    assert!(queue.lanes.is_empty() && queue.accounts_in_use.is_empty() && queue.waiting == 0);
    assert!(queue.waiting_by_account.0.is_empty() && queue.waiting_by_server.0.is_empty());
}
