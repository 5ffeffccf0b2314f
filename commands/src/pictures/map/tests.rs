use super::*;
use crate::pictures::{MAX_ALT_TEXT, map};

fn unit(name: &str, friendly: bool, position: (f64, f64), left: i64, max: i64) -> Marker {
    let (position, health) = (Some(position), Health::Points { left, max });
    Marker { name: name.to_owned(), friendly, position, health, up: false, ranges: Vec::new() }
}

fn up(marker: Marker, ranges: &[(&str, f64)]) -> Marker {
    let ranges = ranges.iter().map(|&(name, reach)| (name.to_owned(), reach)).collect();
    Marker { up: true, ranges, ..marker }
}

fn field(title: &str, markers: impl IntoIterator<Item = Marker>) -> Battlefield {
    Battlefield { title: title.to_owned(), markers: markers.into_iter().collect() }
}

/// `count` units strewn over a square of side `span`, the same for the same `seed`.
fn crowd(count: usize, name: &str, corner: f64, span: f64, mut seed: u64) -> Battlefield {
    let mut next = move || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 40) as f64 / f64::from(1 << 24)
    };
    let markers = (1..=count).map(|number| {
        let position = (corner + (next() * span).round(), corner + (next() * span).round());
        let name = format!("{name} {number}");
        let marker = unit(&name, number % 3 == 1, position, (next() * 30.0) as i64 + 1, 30);
        match number {
            1 => up(marker, &[("Spear", 3.0), ("Sling", 30.0)]),
            _ if number % 11 == 0 => Marker { health: Health::Out, ..marker },
            _ => marker,
        }
    });
    field("Round 5", markers)
}

fn duel() -> Battlefield {
    let weapons = [("Power claw", 20.0), ("Gatling", 1_500.0), ("Missiles", 50_000.0)];
    let hidden = Health::Word("damaged".to_owned());
    field(
        "Ash Plains, round 2",
        [
            up(unit("Iron Verdict", true, (0.0, 0.0), 180, 240), &weapons),
            Marker { health: hidden, ..unit("Red Harvest", false, (4_000.0, 0.0), 0, 0) },
        ],
    )
}

/// A duel in which each side has company that is too close to tell apart at this scale.
fn escorts() -> Battlefield {
    let mut field = duel();
    field.markers.extend([
        unit("Lancer", true, (40.0, 30.0), 60, 80),
        unit("Second Squad", true, (10.0, -20.0), 12, 20),
        unit("Outrider", true, (1_200.0, 700.0), 14, 40),
        unit("Siege tank 1", false, (3_950.0, 60.0), 45, 45),
        unit("Siege tank 2", false, (3_950.0, -60.0), 9, 45),
        unit("Cultists", false, (2_600.0, -800.0), 20, 20),
    ]);
    field
}

fn brawl() -> Battlefield {
    field(
        "The Broken Oar, round 3",
        [
            up(unit("Zoë", true, (2.0, 3.0), 17, 24), &[("Rapier", 1.5), ("Dagger", 6.0)]),
            unit("Ярослав", true, (3.0, 5.0), 9, 31),
            unit("Θάλεια", true, (0.0, 1.0), 18, 18),
            unit("Bandit 1", false, (3.0, 3.0), 2, 11),
            unit("Bandit 2", false, (3.0, 5.0), 11, 11),
            Marker { health: Health::Out, ..unit("Bandit 3", false, (6.0, 1.0), 0, 11) },
            unit("Bandit captain", false, (10.0, 4.0), 52, 65),
            Marker { position: None, ..unit("Innkeeper", true, (0.0, 0.0), 4, 4) },
        ],
    )
}

const LONG_NAME: &str = "Warden of the Western Marches, Watch";

fn cases() -> Vec<(&'static str, Battlefield)> {
    let changed = |mut field: Battlefield, change: fn(&mut Marker)| {
        field.markers.iter_mut().for_each(change);
        field
    };
    let all_up = |marker: &mut Marker| *marker = up(marker.clone(), &[("Bow", 12.0), ("Axe", 2.0)]);
    let onto_a_line =
        |marker: &mut Marker| marker.position = marker.position.map(|(x, _)| (x, 0.0));
    let odd_ranges = [("a", f64::NAN), ("b", -1.0), ("c", f64::INFINITY), ("d", 1e-300)];
    let nonsense = [
        up(unit("", true, (0.0, -0.0), i64::MIN, i64::MAX), &odd_ranges),
        unit("\u{1b}[31m\n\u{202e}", false, (f64::NAN, f64::INFINITY), 5, 0),
        unit(&"W".repeat(5_000), false, (1e12, -1e12), i64::MAX, -1),
    ];
    let unspellable = [unit("龍", true, (0.0, 0.0), 5, 9), unit("虎", false, (9.0, 2.0), 5, 9)];
    vec![
        ("empty", field("", [])),
        ("one", crowd(1, "Scout", 0.0, 10.0, 1)),
        ("duel", duel()),
        ("brawl", brawl()),
        ("escorts", escorts()),
        ("line", changed(crowd(12, "Guard", 0.0, 30.0, 9), onto_a_line)),
        ("twelve", crowd(12, "Raider", 0.0, 60.0, 2)),
        ("long-names", crowd(5, LONG_NAME, -1e6, 2e6, 3)),
        ("long-crowd", crowd(16, LONG_NAME, 999_990.0, 10.0, 4)),
        ("hundred", crowd(100, "Skeleton", -50.0, 100.0, 5)),
        ("stack", crowd(6, "Rat", 5.0, 0.0, 6)),
        ("big-stack", crowd(100, "Rat", 5.0, 0.0, 6)),
        ("too-many", crowd(300, "Rat", 0.0, 40.0, 7)),
        ("all-up", changed(crowd(4, "Ranger", 0.0, 40.0, 8), all_up)),
        ("unplaced", changed(brawl(), |marker| marker.position = None)),
        ("unspellable", field("Round 1", unspellable)),
        ("nonsense", field(&"title ".repeat(500), nonsense)),
    ]
}

fn placed(field: &Battlefield) -> Vec<Placed<'_>> {
    let placed = |marker| Some(Placed { marker, position: position(marker)? });
    field.markers.iter().filter_map(placed).take(MAX_UNITS).collect()
}

#[test]
fn text_never_overlaps_or_leaves_the_canvas() {
    for (name, field) in cases() {
        let (scene, alt_text) = compose(&field);
        scene.assert_legible(name);
        assert!(alt_text.chars().count() <= MAX_ALT_TEXT, "{name}");
        assert!(!alt_text.contains(char::is_control), "{name}");
    }
    for seed in 0..60 {
        let (count, span) = (seed as usize % 20 + 1, 10_f64.powi(seed as i32 % 7));
        let name = if seed % 4 == 0 { LONG_NAME } else { "Orc" };
        let (scene, _) = compose(&crowd(count, name, -span / 3.0, span, seed));
        scene.assert_legible(&format!("seed {seed}"));
    }
}

#[test]
fn tokens_and_labels_are_apart_and_on_the_field() {
    for (name, field) in cases() {
        let units = placed(&field);
        if units.is_empty() {
            continue;
        }
        let view = View::new(&units, &rings::gather(&units), 0.0);
        let tokens = tokens::spread(&units, &view);
        assert_eq!(tokens.len(), units.len(), "{name}");
        for (index, token) in tokens.iter().enumerate() {
            assert!(view.area.contains(token.area()), "{name}");
            for other in &tokens[..index] {
                let apart = token.centre.distance(other.centre);
                assert!(apart >= tokens::MIN_APART, "{name}");
            }
        }
        for card in cards::place(&tokens, view.area).unwrap_or_default() {
            assert!(view.area.contains(card.area()), "{name}");
            assert!(!tokens.iter().any(|token| token.area().overlaps(card.area())), "{name}");
        }
    }
}

#[test]
fn rings_that_are_too_small_to_draw_use_up_no_colours() {
    let mut field = crowd(6, "Ranger", 0.0, 400.0, 8);
    for marker in &mut field.markers {
        *marker = up(marker.clone(), &[("Axe", 2.0), ("Bow", 120.0)]);
    }
    let (scene, _) = compose(&field);
    assert!(scene.says("too short to draw") && !scene.says("not drawn"));
}

#[test]
fn y_runs_up_at_the_same_scale_as_x() {
    let field = brawl();
    let view = View::new(&placed(&field), &[], 0.0);
    let (origin, other) = (view.point((0.0, 0.0)), view.point((3.0, 3.0)));
    assert!(other.x > origin.x);
    assert!(((other.x - origin.x) - (origin.y - other.y)).abs() < 0.01);
}

#[test]
fn a_vast_range_is_a_note_and_does_not_shrink_the_field() {
    let field = duel();
    let units = placed(&field);
    assert!(View::new(&units, &rings::gather(&units), 0.0).length(4_000.0) > 400.0);
    let (scene, _) = compose(&field);
    for words in ["Gatling 1.5 km", "Missiles 50 km", "reaches the whole map", "too short to draw"]
    {
        assert!(scene.says(words), "{words}");
    }
}

#[test]
fn a_crowd_gets_numbers_and_a_legend_but_a_dozen_keep_their_labels() {
    let (scene, alt_text) = compose(&crowd(100, "Orc", 0.0, 50.0, 1));
    assert!((1..=100).all(|number| scene.says(&format!("Orc {number}"))));
    assert_eq!(scene.texts().filter(|(text, _)| *text == "99").count(), 2);
    assert!(alt_text.contains("Orc 1 (marker 1, ") && alt_text.ends_with(" more."), "{alt_text}");
    for seed in 0..10 {
        assert!(!compose(&crowd(12, "Orc", 0.0, 50.0, seed)).1.contains("marker"), "seed {seed}");
    }
    assert!(compose(&crowd(300, "Orc", 0.0, 50.0, 1)).0.says("180 more not shown"));
}

#[test]
fn alt_text_says_who_is_where_and_how_far() {
    assert_eq!(
        compose(&duel()).1,
        "Map: Ash Plains, round 2. Distances are from Iron Verdict. Iron Verdict (players' side, \
         180/240) is up, at 0,0, with Power claw 20 m, Gatling 1.5 km, Missiles 50 km. \
         Red Harvest (enemy, damaged) is at 4000,0, 4 km away."
    );
    let (_, alt_text) = compose(&brawl());
    let find = |words| alt_text.find(words).expect(words);
    assert!(find("is at 3,3, 1 m away") < find("is at 10,4, 8.1 m away"));
    assert!(find("Bandit captain") < find("Innkeeper (players' side, 4/4) is not placed."));
}

#[test]
fn even_nonsense_is_painted() {
    for (name, field) in cases().iter().filter(|(name, _)| ["empty", "nonsense"].contains(name)) {
        assert!(map(field).expect(name).png.starts_with(b"\x89PNG"), "{name}");
    }
}

#[test]
#[ignore = "writes every case to the temporary directory, to be looked at"]
fn gallery() {
    for (name, field) in cases() {
        let path = std::env::temp_dir().join(format!("volley-map-{name}.png"));
        std::fs::write(path, map(&field).unwrap().png).unwrap();
    }
}
