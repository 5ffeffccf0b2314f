use std::io::Cursor;

use super::canvas::Rgb;
use super::*;
use crate::pictures::geometry::{Rect, at};
use crate::pictures::scene::{Align, Figure, SMALL};

/// The pixels of a PNG file, row by row.
fn decoded(file: &[u8]) -> Vec<Rgb> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes.as_chunks().0.to_vec()
}

fn pixels(canvas: &Canvas) -> Vec<Rgb> {
    let rows = canvas.alike_rows().flat_map(|alike| std::iter::repeat_n(alike.row, alike.count));
    rows.flatten().map(|&number| canvas.colours()[usize::from(number)]).collect()
}

fn strip() -> Scene {
    Scene { height: 40.0, shapes: Vec::new() }
}

#[test]
fn shapes_are_painted_in_order_and_cut_at_the_edges() {
    let mut scene = strip();
    scene.fill(Figure::Box(Rect::new(-100.0, -100.0, 180.0, 900.0), 0.0), Colour::hex(0xc80000));
    scene.fill(Figure::Circle(at(80.0, 20.0), 40.0), Colour::hex(0x0000c8).faded(51));
    scene.fill(Figure::Circle(at(5_000.0, f32::NAN), 40.0), Colour::INK);
    scene.text("off the end", at(790.0, 39.0), Align::Left, SMALL, Colour::INK);
    let found = decoded(&png(&scene).unwrap());
    assert_eq!(found.len(), 1_000 * 50);
    assert_eq!(
        [0, 99, 100, 200].map(|column| found[25 * 1_000 + column]),
        [[200, 0, 0], [160, 0, 40], [16, 18, 65], [20, 23, 31]]
    );
}

#[test]
fn text_is_inked_within_its_area_and_alike_each_time() {
    let mut scene = strip();
    let area = scene.text("Hello there", at(100.3, 20.0), Align::Left, SMALL, Colour::INK);
    let file = png(&scene).unwrap();
    let found = decoded(&file);
    let inked: Vec<_> = (0..found.len()).filter(|&index| found[index] != found[0]).collect();
    let place =
        |index: usize| at((index % 1_000) as f32 / DENSITY, (index / 1_000) as f32 / DENSITY);
    assert!(inked.iter().all(|&index| area.nearest(place(index)) == place(index)));
    assert!(inked.iter().any(|&index| place(index).x > area.right - 4.0));
    assert_eq!(found, pixels(&painted(&scene).unwrap()), "few colours are all kept");
    assert_eq!(png(&scene), Some(file));
}

#[test]
fn with_too_many_colours_flat_ones_stay_exact_and_edges_stay_near() {
    let mut scene = strip();
    let inks = [Colour::INK, Colour::BLUE, Colour::RED, Colour::GOLD, Colour::GREEN, Colour::RULE];
    for (index, (ground, ink)) in inks.iter().flat_map(|it| inks.map(|ink| (*it, ink))).enumerate()
    {
        let cell = Rect::new(index as f32 * 22.0, 0.0, 22.0, 40.0);
        scene.fill(Figure::Box(cell, 0.0), ground.faded(90));
        scene.text("@", cell.centre(), Align::Centre, SMALL, ink);
    }
    let canvas = painted(&scene).unwrap();
    assert!(canvas.colours().len() > 500);
    let (found, expected) = (decoded(&encode(&canvas).unwrap()), pixels(&canvas));
    assert!((0..36).all(|cell| found[cell * 55 / 2 + 10] == expected[cell * 55 / 2 + 10]));
    let errors = found.as_flattened().iter().zip(expected.as_flattened());
    let worst = errors.map(|(found, expected)| found.abs_diff(*expected)).max();
    assert!(worst <= Some(24), "{worst:?}");
}
