//! A server as it fills its quota, and after it makes room.

use super::*;

/// An engine that allows each server a megabyte.
fn with_quota(folder: &Path) -> Rig {
    Rig::with_quota(Store::open(folder).unwrap(), Some(1))
}

/// Stores about `percent` of the quota at the table `a/old`, in place of what was there.
fn fill(rig: &Rig, percent: usize) {
    let key = Place::new("a", "old").host_key("filler");
    let stored = rig.engine.write(&[Write::Put(key, vec![b' '; percent * 10_000])]);
    stored.blocking_recv().unwrap().unwrap();
}

#[test]
fn a_gm_is_warned_once_as_the_quota_nears() {
    let folder = tempdir().unwrap();
    let rig = with_quota(folder.path());
    let warning = |request: Request| {
        let place = request.place().clone();
        rig.engine.quota_warning(&place, &outcome(rig.submit(request))).map(|it| format!("{it:?}"))
    };
    fill(&rig, 79);
    assert_eq!(warning(roll("a/1")), None);

    fill(&rig, 85);
    let (player, line) = (Member::new(MemberId::new("bob"), "Bob", false), "/roll 1d4".into());
    let by_player = Request::new(Place::new("a", "1"), player, now(), entropy(), Input::Line(line));
    assert_eq!([warning(by_player), warning(roll("b/1"))], [None, None]);
    assert!(warning(roll("a/1")).unwrap().contains("85% of its 1 MB"));
    assert_eq!(warning(roll("a/1")), None);
}

#[test]
fn a_full_server_stores_no_more_and_can_still_read_export_and_erase() {
    let folder = tempdir().unwrap();
    let rig = with_quota(folder.path());
    let pack = format!("name = \"big\"\nsystem = \"opposed\"\n# {}", "x".repeat(9_000));
    let import = request("a/1", "/pack import").with_file("big.toml", pack.into());
    for request in [import, roll("a/old")] {
        assert!(!outcome(rig.submit(request)).is_refusal());
    }
    fill(&rig, 110);
    drop(rig);

    let rig = with_quota(folder.path());
    let before = rig.keys("");
    let refusal = summary(rig.submit(roll("a/1")));
    assert!(["1 MB", "/export", "/erase table"].iter().all(|it| refusal.contains(it)), "{refusal}");
    assert_eq!(rig.keys(""), before);
    assert_eq!(summary(rig.submit(roll("b/1"))), "#1");
    for line in ["/log", "/export md", "/pack remove big", "/erase table confirm", "/roll 1d20"] {
        assert!(!outcome(rig.submit(request("a/old", line))).is_refusal(), "{line}");
    }
}

#[test]
fn a_full_servers_timers_wait_for_room_and_hide_no_others() {
    let folder = tempdir().unwrap();
    let rig = with_quota(folder.path());
    let mut timers = Timers::new(rig.engine.clone()).unwrap();
    for (table, line) in [("a/1", "/away 1h"), ("a/2", "/away 2h"), ("b/1", "/away 3h")] {
        assert!(!outcome(rig.submit(request(table, line))).is_refusal());
    }
    let mut first = || timers.due(now().plus(86_400), 1, |_| true).unwrap().timers.remove(0).1;
    fill(&rig, 110);
    assert_eq!(first(), Place::new("b", "1"));
    fill(&rig, 0);
    assert_eq!(first(), Place::new("a", "1"));
}
