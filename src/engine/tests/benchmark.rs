//! Measures the engine and the store with no front end. `docs/storage.md` has the command.

use std::fs::{self, File};
use std::io::Write as _;
use std::time::{Duration, Instant};

use super::*;

const COMMANDS: u32 = 100_000;
const TABLES: u32 = 10_000;
const SERVERS: u32 = 1_000;
const A_SECOND: u32 = 2_000;

/// A roll, with about 6 KB of other writes: a table, an undo image, a log entry and a post.
fn submit(rig: &Rig, number: u32) -> oneshot::Receiver<Answer> {
    let (table, turn) = (number.wrapping_mul(7_919) % TABLES, number / TABLES);
    let request = roll(&format!("{}/{table}", table % SERVERS)).with_event(number.to_string());
    let key = |name: String| request.place().host_key(&name);
    let writes = vec![
        Write::Put(key("table".into()), vec![b'x'; 2_000]),
        Write::Put(key(format!("undo/{turn}")), vec![b'x'; 1_800]),
        Write::Put(key(format!("log/{turn}")), vec![b'x'; 800]),
        Write::Put(format!("post/{number}"), vec![b'x'; 700]),
    ];
    let answer =
        rig.workers.submit(request, Account::Member(table.into()), move |_| writes.clone());
    rig.engine.write(&[Write::Delete(format!("post/{}", number.saturating_sub(100)))]);
    answer
}

fn report(name: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, slow, worst] = [50, 99, 100].map(|part| times[(times.len() - 1) * part / 100]);
    println!(
        "{name}: {} answered, median {median:.2?}, 99% {slow:.2?}, worst {worst:.2?}",
        times.len()
    );
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

fn size(path: &Path) -> u64 {
    match fs::read_dir(path) {
        Ok(entries) => entries.flatten().map(|entry| size(&entry.path())).sum(),
        Err(_) => fs::metadata(path).map_or(0, |file| file.len()),
    }
}

fn print_memory(name: &str) {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let lines = status.lines().filter(|it| it.starts_with("VmRSS") || it.starts_with("VmHWM"));
    println!("{name}: {}", lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" "));
}

#[test]
#[ignore = "a benchmark"]
fn store_benchmark() {
    let (folder, mut probe) = (tempdir().unwrap(), tempfile::tempfile().unwrap());
    let rig = Rig::start(Store::open(folder.path()).unwrap());
    let sync = |probe: &mut File| probe.write_all(&[0; 6_000]).and_then(|()| probe.sync_data());
    let alone = |number| (timed(|| sync(&mut probe)), timed(|| summary(submit(&rig, number))));
    let (syncs, commands) = (0..1_000).map(alone).unzip();
    report("one sync", syncs);
    report("one command", commands);
    print_memory("at rest");

    let (sent, pending) = mpsc::channel::<(Instant, _)>();
    let waiter = thread::spawn(move || {
        let wait = |(due, answer): (Instant, _)| match summary(answer) {
            busy if busy.contains(BUSY) => None,
            number if number.starts_with('#') => Some(due.elapsed()),
            refusal => panic!("{refusal}"),
        };
        pending.into_iter().filter_map(wait).collect()
    });
    let started = Instant::now();
    for number in 1_000..COMMANDS {
        let due = started + Duration::from_secs(1) * (number - 1_000) / A_SECOND;
        thread::sleep(due.saturating_duration_since(Instant::now()));
        sent.send((due, submit(&rig, number))).unwrap();
        if number == COMMANDS * 3 / 4 {
            rig.engine.write(&[Write::Erase("nothing/".into())]);
        }
    }
    drop(sent);
    report(&format!("{A_SECOND} a second, with a compaction"), waiter.join().unwrap());
    print_memory("under load");
    println!("stop: {:.2?}", timed(|| drop(rig)));

    let sizes = [size(folder.path()), size(&folder.path().join("journal"))].map(|it| it >> 20);
    println!("folder and journal: {sizes:?} MiB");
    for name in ["after a clean stop", "with a rebuild"] {
        let started = Instant::now();
        let _store = Store::open(folder.path()).unwrap();
        println!("start {name}: {:.2?}", started.elapsed());
    }
    print_memory("in all");
}
