//! Dice that can be checked: `/luck` and `/seed reveal`.

use volley_rules::{Line, Viewer, counted};

use super::screen::{self, Pages};
use crate::command::{Answer, Command, Done, Event};
use crate::completion::any_member;
use crate::context::{Context, Transaction};
use crate::description::Access;
use crate::error::Result;
use crate::names::{EXPORT, LUCK, SEED_REVEAL};
use crate::table::{Luck, Profile, Seed};

/// The most kinds of die for each member, in the list of everyone.
const MOST_KINDS: usize = 3;

/// How many standard errors from the expected mean count as out of the ordinary.
const UNUSUAL: f64 = 2.0;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::reads(LUCK, luck, "How everyone's dice have run, beside what chance predicts")
            .takes("member", "[@member] [page N]")
            .completes(any_member)
            .hint("whose dice, such as: @ann"),
        Command::writes(
            SEED_REVEAL,
            reveal_seed,
            "Publish the table's dice seed and start a new one",
        )
        .access(Access::Gm),
    ]
}

fn luck(cx: &Context<'_>, text: &str) -> Result<Answer> {
    let (text, page) = screen::split_page(text);
    let member = (!text.is_empty()).then(|| cx.mentioned(text)).transpose()?;
    let mut profiles: Vec<Profile> = match &member {
        None => cx.profiles()?,
        Some(member) => cx.profile(member)?.into_iter().collect(),
    };
    profiles.retain(|profile| !profile.luck.is_empty());
    profiles.sort_by_key(|profile| {
        std::cmp::Reverse(profile.luck.values().map(|luck| luck.rolled).sum::<u64>())
    });
    let line = LUCK.with(member.map(|member| cx.mention(&member)).unwrap_or_default());
    let mut pages = Pages::new("How the dice have run", line, [], &Viewer::Public);
    for profile in &profiles {
        let mut kinds: Vec<(&u32, &Luck)> = profile.luck.iter().collect();
        kinds.sort_by_key(|(_, luck)| std::cmp::Reverse(luck.rolled));
        kinds.truncate(if text.is_empty() { MOST_KINDS } else { usize::MAX });
        let dice = kinds.into_iter().flat_map(|(sides, luck)| lines(*sides, luck));
        pages.groups.push(
            [Line::new(), Line::new().strong(&profile.name)].into_iter().chain(dice).collect(),
        );
    }
    pages.groups.push(vec![
        Line::new(),
        Line::new().faint(match profiles.len() {
            0 => "No public dice have been rolled yet. Entered dice do not count.",
            _ => "Fair dice run high or low about one time in twenty.",
        }),
    ]);
    // Turning the pages is no one else's business.
    let answer = if page > 1 { Answer::private } else { Answer::public };
    Ok(answer(pages.show(page)))
}

/// Gives up seeds that came back from a backup, and returns the line that says so.
pub(crate) fn replace_restored_seeds(tx: &mut Transaction<'_>) -> Result<Option<Line>> {
    if !tx.table.record.seeds.are_restored(tx.request) {
        return Ok(None);
    }
    retire_seed(tx)?;
    let line = Line::new().faint("Volley was restored from a backup. The new seed's hash: ");
    Ok(Some(line.code(tx.table.record.seeds.public.hash())))
}

/// Changes the public seed, and returns the old one, which exports show from now on.
fn retire_seed(tx: &mut Transaction<'_>) -> Result<Seed> {
    let (request, seeds) = (tx.cx.request, &mut tx.cx.table.record.seeds);
    let old = seeds.public;
    tx.writes.push(seeds.reveal(request)?);
    Ok(old)
}

fn reveal_seed(tx: &mut Transaction<'_>, _: &str) -> Result<Done> {
    let (old, new) = (retire_seed(tx)?, tx.table.record.seeds.public);
    tx.reply.heading("The dice seed is revealed");
    tx.reply.say(Line::from("Seed: ").code(String::from(old)));
    tx.reply.say(Line::from("Its hash: ").code(old.hash()));
    tx.reply.say(Line::from("The new seed's hash: ").code(new.hash()));
    tx.reply.say(
        Line::from("Anyone can now check the dice so far, with a JSON export and ")
            .code("volley verify")
            .text("."),
    );
    tx.reply.buttons.extend(screen::button("Export as JSON", &EXPORT.with("json")));
    Ok(Done::openly(Event::Changed))
}

fn lines(sides: u32, luck: &Luck) -> Vec<Line> {
    let (count, faces) = (luck.rolled as f64, f64::from(sides));
    let (mean, expected) = (luck.sum as f64 / count, (faces + 1.0) / 2.0);
    let error = ((faces * faces - 1.0) / 12.0 / count).sqrt();
    let line = Line::from(format!(
        "d{sides}: {}, mean {mean:.1} (expected {expected:.1}) · ",
        counted(luck.rolled, "roll")
    ));
    let mut lines = vec![match mean - expected {
        gap if gap > UNUSUAL * error => line.good("high"),
        gap if gap < -UNUSUAL * error => line.bad("low"),
        _ => line.text("ordinary"),
    }];
    if sides == 20 {
        let (crits, fumbles) = (counted(luck.highest, "crit"), counted(luck.lowest, "fumble"));
        lines.push(
            Line::new()
                .faint(format!("{crits}, {fumbles} (expected {:.1} of each)", count / faces)),
        );
    }
    lines
}
