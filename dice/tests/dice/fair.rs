//! The verifiable generator. The vectors come from the Python in the manual.

use volley_dice::{Fair, Source, commitment};

fn seed() -> [u8; 32] {
    std::array::from_fn(|index| index as u8)
}

fn faces(cause: &str, sides: &[u32]) -> Vec<u32> {
    let mut dice = Fair::new(&seed(), cause);
    sides.iter().map(|sides| dice.die(*sides).unwrap()).collect()
}

#[test]
fn faces_match_the_published_method() {
    assert_eq!(faces("1", &[20; 10]), [15, 10, 20, 8, 17, 6, 7, 9, 18, 1]);
    assert_eq!(faces("tür", &[4, 6, 8, 100, 1_000_000]), [3, 5, 3, 32, 756_995]);
}

#[test]
fn words_that_would_bias_a_die_are_skipped() {
    let half_are_skipped = [(1 << 31) + 1; 4];
    assert_eq!(faces("2", &half_are_skipped), [1183959285, 455941361, 1495264473, 1965087279]);
}

#[test]
fn the_commitment_is_the_hash_of_the_seed() {
    let expected = "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd";
    assert_eq!(commitment(&seed()), expected);
}

#[test]
fn a_die_with_no_sides_is_refused() {
    assert!(Fair::new(&seed(), "").die(0).is_err());
}

#[test]
fn debug_output_keeps_the_key_secret() {
    assert_eq!(format!("{:?}", Fair::new(&seed(), "1")), "Fair { .. }");
}

#[test]
fn faces_pairs_and_causes_pass_a_chi_square_test() {
    fn chi_square(cells: usize, outcomes: impl Iterator<Item = u32>) -> f64 {
        let mut counts = vec![0.0_f64; cells];
        outcomes.for_each(|outcome| counts[outcome as usize - 1] += 1.0);
        let expected = counts.iter().sum::<f64>() / cells as f64;
        counts.iter().map(|count| (count - expected).powi(2) / expected).sum()
    }
    // Each range runs from the 0.1% point to the 99.9% point for its degrees of freedom.
    let d20s = faces("d20", &[20; 20_000]).into_iter();
    assert!((5.41..43.82).contains(&chi_square(20, d20s)));

    let d6s = faces("pairs", &[6; 20_000]);
    let pairs = d6s.chunks(2).map(|pair| (pair[0] - 1) * 6 + pair[1]);
    assert!((14.69..66.62).contains(&chi_square(36, pairs)));

    let first_of_each_cause = (0..4_000).map(|cause| faces(&cause.to_string(), &[20])[0]);
    assert!((5.41..43.82).contains(&chi_square(20, first_of_each_cause)));
}
