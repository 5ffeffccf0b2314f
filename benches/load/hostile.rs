//! A member who spends their whole rate limit on the costliest lines that are legal.

use crate::driver::{Driver, Pace, Run};
use crate::stand_in::events::Speaker;
use crate::{FIGHTS, SERVERS};

/// How many commands everyone else sends meanwhile, and how fast.
const OTHERS: usize = 10_000;
const OTHERS_A_SECOND: u32 = 1_000;

/// A hundred units, of which all but one think hard and roll the most dice allowed.
const SET_UP: [&str; 5] = [
    "/fight start opposed",
    "/join hp=1000000",
    "/add ogre x99 mind=smart natural=1000d100/10000",
    "/config enemies=auto",
    "/initiative",
];

const COSTLY: [&str; 5] =
    ["/done", "/odds 1000d6dl1", "/map", "/roll 10x 1000d1000000", "/export json"];

/// Each table takes five commands to set up, and a member may send 120 at once.
const TABLES: u64 = 4;
const ROUNDS: usize = 5;

/// Times other tables' commands while the member's burst runs. Every tenth is in the member's server.
pub fn play_beside<'a>(
    driver: &mut Driver,
    others: impl Iterator<Item = (Speaker, &'a str)>,
) -> Run {
    // These ids are beyond those of the other members and tables.
    let (first, server) = (2 * FIGHTS, 1 + SERVERS);
    for line in SET_UP.into_iter().chain(COSTLY.repeat(ROUNDS)) {
        for table in 0..TABLES {
            driver.send_untimed(Speaker::new(first, server, first + table), line);
        }
    }
    let neighbour = |number: u64| {
        let line = ["/roll 1d20", "/log", "/odds 2d6"][number as usize % 3];
        (Speaker::new(first + 1 + number, server, first + TABLES + number % 50), line)
    };
    let mixed = others.zip(0..).map(|(it, at)| if at % 10 == 0 { neighbour(at / 10) } else { it });
    driver.run(mixed.take(OTHERS), Pace::PerSecond(OTHERS_A_SECOND), 15)
}
