use super::*;
use crate::pictures::scene::Shape;
use crate::pictures::{MAX_ALT_TEXT, chart};

fn odds(title: &str, chances: impl IntoIterator<Item = (i64, f64)>) -> Chart {
    let chances: Vec<_> = chances.into_iter().collect();
    let mean = chances.iter().map(|&(result, chance)| result as f64 * chance).sum();
    Chart { title: title.to_owned(), chances, mean, threshold: None, unit: "total".to_owned() }
}

fn against(least: i64, label: &str, chart: Chart) -> Chart {
    Chart { threshold: Some((least, label.to_owned())), ..chart }
}

/// The distribution of a sum of dice, each total passed through `then`.
fn dice(count: usize, sides: usize, then: fn(i64) -> i64) -> Vec<(i64, f64)> {
    let mut chances = vec![1.0];
    for _ in 0..count {
        let mut next = vec![0.0; chances.len() + sides - 1];
        for (total, chance) in chances.iter().enumerate() {
            next[total..total + sides].iter_mut().for_each(|sum| *sum += chance / sides as f64);
        }
        chances = next;
    }
    (count as i64..).map(then).zip(chances).collect()
}

fn exploding_die() -> Vec<(i64, f64)> {
    let results = (1..600).filter(|result| result % 6 != 0);
    results.map(|result| (result, 6_f64.powi(-1 - result as i32 / 6))).collect()
}

fn cases() -> Vec<(&'static str, Chart)> {
    let hits = dice(2, 6, |total| total + 3).into_iter().map(|(hit, chance)| (hit, chance * 0.6));
    let attack = odds("Zoë's rapier against Bandit 2", [(0, 0.4)].into_iter().chain(hits));
    let attack = Chart { unit: "damage".to_owned(), ..attack };
    let nonsense = odds(&"long ".repeat(400), [(9, 1e300), (3, f64::NAN), (1, 0.1), (1, -1.0)]);
    vec![
        ("one", odds("7", [(7, 1.0)])),
        ("d20", against(15, "DC 15: 55%", odds("1d20+5", dice(1, 20, |total| total + 5)))),
        ("3d6", odds("3d6", dice(3, 6, |total| total))),
        ("100d6", against(371, "DC 371: 11.5%", odds("100d6", dice(100, 6, |total| total)))),
        ("exploding", odds("1d6!", exploding_die())),
        ("negative", odds("4d6-20", dice(4, 6, |total| total - 20))),
        ("gaps", against(55, "DC 55: 37.5%", odds("2d4*10", dice(2, 4, |total| total * 10)))),
        ("million", odds("1d1000000", dice(1, 1_000_000, |total| total))),
        ("attack", against(11, "Drops it: 25%", attack)),
        ("extremes", odds("Extremes", [(i64::MIN, 0.4), (0, 0.2), (i64::MAX, 0.4)])),
        ("nonsense", against(i64::MIN, &"W".repeat(900), Chart { mean: f64::NAN, ..nonsense })),
    ]
}

#[test]
fn text_never_overlaps_or_leaves_the_canvas() {
    for (name, case) in cases() {
        let (scene, alt_text) = compose(&case).expect(name);
        scene.assert_legible(name);
        assert!(alt_text.chars().count() <= MAX_ALT_TEXT, "{name}");
        assert!(scene.shapes.len() < 250, "{name} is not binned");
    }
}

#[test]
fn bars_lose_no_chance_and_never_straddle_the_threshold() {
    let results = dice(2, 500, |total| total * 3 - 700);
    for threshold in [-694, -100, 0, 1, 2, 333, 2_300] {
        let bars = Bars::new(&results, Some(threshold)).unwrap();
        assert!(bars.width > bars.stride);
        assert!((bars.chances.iter().sum::<f64>() - 1.0).abs() < 1e-9);
        let drawn = bars.iter().filter(|&(least, _)| least >= threshold.into());
        let exact = results.iter().filter(|&&(result, _)| result >= threshold);
        let error = drawn.map(|bar| bar.1).sum::<f64>() - exact.map(|pair| pair.1).sum::<f64>();
        assert!(error.abs() < 1e-9, "{threshold}");
    }
}

#[test]
fn results_from_the_threshold_up_are_highlighted() {
    let (scene, _) = compose(&against(15, "DC 15", odds("", dice(1, 20, |total| total)))).unwrap();
    let is_dim =
        |shape: &&Shape| matches!(shape, Shape::Fill { colour, .. } if *colour == BELOW_THRESHOLD);
    assert_eq!(scene.shapes.iter().filter(is_dim).count(), 14);
    assert!(scene.says("DC 15") && scene.says("mean 10.5"));
}

#[test]
fn evenly_spaced_results_get_a_bar_each() {
    let bars = Bars::new(&dice(2, 4, |total| total * 10 + 3), None).unwrap();
    assert_eq!((bars.start, bars.width, bars.chances.len()), (23, 10, 7));
}

#[test]
fn a_long_tail_is_cut_and_the_chart_says_so() {
    let (scene, _) = compose(&odds("1d6!", exploding_die())).unwrap();
    assert!(scene.says("Not shown: above 27 (0.04%)"));
}

#[test]
fn alt_text_sums_up_the_distribution() {
    let picture = chart(&against(12, "DC 12: 37.5%", odds("3d6", dice(3, 6, |total| total))));
    let picture = picture.unwrap();
    assert!(picture.png.starts_with(b"\x89PNG"));
    assert_eq!(
        picture.alt_text,
        "Bar chart: 3d6. DC 12: 37.5%. The total runs from 3 to 18, with a mean of 10.5. \
         The 2 likeliest run from 10 to 11, at 12.5% each. At least 90% of results are from 6 to 15."
    );
}

#[test]
fn there_is_no_chart_of_nothing() {
    assert_eq!(chart(&odds("", [])), None);
    assert_eq!(chart(&odds("", [(1, 0.0), (2, f64::NAN)])), None);
}

#[test]
#[ignore = "writes every case to the temporary directory, to be looked at"]
fn gallery() {
    for (name, case) in cases() {
        let path = std::env::temp_dir().join(format!("volley-chart-{name}.png"));
        std::fs::write(path, chart(&case).unwrap().png).unwrap();
    }
}
