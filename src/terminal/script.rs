//! Plays the lines on standard input, and answers each as soon as its change is stored.

use std::io::{self, BufRead, Read, Write};

use anstream::ColorChoice;
use volley_commands::MAX_LINE;

use super::line::{self, GM, Step};
use super::render::Colour;
use super::session::Session;
use super::{Style, json, render};

/// The most of a line that is kept. The rest is skipped, so no line can use up memory.
const LONGEST_LINE_BYTES: usize = 32 << 10;

/// The most of a line that a transcript repeats, in characters.
const LONGEST_ECHO: usize = 200;

pub fn run(mut session: Session, style: Style) -> io::Result<()> {
    let (mut input, (mut output, colour)) = (io::stdin().lock(), output(style));
    let mut bytes = Vec::new();
    while read_line(&mut input, &mut bytes)? {
        let text = String::from_utf8_lossy(&bytes);
        let is_too_long = bytes.len() > LONGEST_LINE_BYTES;
        let Some(step) = line::parse(&text) else { continue };
        let speaker = match step {
            Step::Command { speaker, .. } | Step::Post { speaker, .. } => speaker,
            _ => GM,
        };
        let step = if is_too_long {
            Step::Mistake(format!("That line is too long: the limit is {MAX_LINE} characters."))
        } else if str::from_utf8(&bytes).is_err() || bytes.contains(&0) {
            Step::Mistake("That line is not UTF-8 text. Save the script as UTF-8.".into())
        } else {
            step
        };
        let answer = match style {
            // A program gets each entry as soon as it is made, and what follows with its next line.
            Style::Json => json::line(&session.take(&step), session.table(speaker))?,
            Style::Text => {
                let exchange = session.take_to_the_end(&step);
                let echo: String = line::trim(&text).chars().take(LONGEST_ECHO).collect();
                let echo = match colour {
                    Colour::On => render::paint(render::CODE, &format!("> {echo}")),
                    Colour::Off => render::safe(&format!("> {echo}")),
                };
                echo + "\n" + &render::transcript(&exchange, colour)
            }
        };
        output.write_all(answer.as_bytes())?;
        output.flush()?;
    }
    Ok(())
}

/// Standard output, and whether it takes colour. If not, nothing need search it for codes.
fn output(style: Style) -> (Box<dyn Write>, Colour) {
    let stream = anstream::stdout();
    if style == Style::Text && stream.current_choice() != ColorChoice::Never {
        (Box::new(stream.lock()), Colour::On)
    } else {
        (Box::new(io::stdout().lock()), Colour::Off)
    }
}

/// Reads a line into `bytes`, or one byte more than is kept of it. Says whether there was one.
fn read_line(input: &mut impl BufRead, bytes: &mut Vec<u8>) -> io::Result<bool> {
    bytes.clear();
    input.take(LONGEST_LINE_BYTES as u64 + 1).read_until(b'\n', bytes)?;
    if bytes.len() > LONGEST_LINE_BYTES && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(!bytes.is_empty())
}
