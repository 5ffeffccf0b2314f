//! Checks: a d20 against each attribute, with a skill to pay for what the dice overshoot.

use super::OUTLINE;
use super::stats::ATTRIBUTES;
use crate::text::bonus;
use crate::{Dice, Line, Names, Play, Refusal, Role, Tone, Unit, UnitId};

/// A check that has been rolled.
pub(super) struct Check {
    pub(super) succeeds: bool,
    /// Each die, with the number that it had to meet.
    pub(super) working: Line,
    /// Each die alone, for those who may not know the numbers.
    pub(super) faces: Line,
}

/// `/check courage`, or `/check courage/intuition/agility 5`.
pub(super) fn check(
    play: &mut Play<'_>,
    actor: UnitId,
    typed: &[String],
    skill: Option<i64>,
    modifier: i64,
) -> Result<(), Refusal> {
    let names = Names::of_words("attribute", ATTRIBUTES.iter().copied());
    let words = typed.iter().flat_map(|words| words.split('/'));
    let attributes = words.map(|word| names.pick(word)).collect::<Result<Vec<&str>, Refusal>>()?;
    if !matches!(attributes.len(), 1 | 3) {
        let reason = "A check takes one attribute, or three and a skill.";
        return Err(Refusal::new(reason).with_example("/check courage/intuition/agility 5"));
    }
    play.heading_of(actor, |name| format!("{name} checks {}", attributes.join("/")))?;
    let (unit, own) = (play.game.unit(actor)?, crate::field::bounded(skill.unwrap_or(0)));
    let check = Check::roll(play.dice, unit, &attributes, own + modifier)?;
    let line = unit.veil(check.working.clone(), check.faces.clone()).then(check.verdict());
    if skill.is_some() || modifier != 0 {
        play.say(Line::from(format!("Skill {own}")).then(bonus(modifier, "modifier")));
    }
    play.say(line);
    play.tone(if check.succeeds { Tone::Success } else { Tone::Failure });
    Ok(())
}

impl Check {
    /// Rolls a d20 for each attribute. A skill below zero lowers them all instead of paying.
    pub(super) fn roll(
        dice: &mut dyn Dice,
        unit: &Unit,
        attributes: &[impl AsRef<str>],
        skill: i64,
    ) -> Result<Self, Refusal> {
        let (points, mut over) = (skill.max(0), 0);
        let (mut working, mut faces) = (Vec::new(), Vec::new());
        for (index, name) in attributes.iter().map(AsRef::as_ref).enumerate() {
            let limit = unit.number(OUTLINE.stat(name)?) + skill.min(0);
            let excess = |face: u32| (i64::from(face) - limit).max(0);
            // Every failure is alike, and after the last die so is every success.
            let most = if index + 1 == attributes.len() { 0 } else { points };
            let grade = |face: u32| (points - over - excess(face)).clamp(-1, most);
            let face = dice.graded(Role::ATTACK, 20, &grade)?;
            over += excess(face);
            let past =
                if excess(face) > 0 { format!(", {} over", excess(face)) } else { String::new() };
            working.push(Line::from(format!("[{face}] vs {name} {limit}{past}")));
            faces.push(Line::from(format!("[{face}]")));
        }
        if points > 0 {
            working.push(match points - over {
                left @ 0.. => format!("{left} of {points} skill left").into(),
                _ => format!("{over} is more than skill {points}").into(),
            });
        }
        let (working, faces) = (Line::join(working, " · "), Line::join(faces, " "));
        Ok(Self { succeeds: over <= points, working, faces })
    }

    pub(super) fn verdict(&self) -> Line {
        let line = Line::from(" · ");
        if self.succeeds { line.good("success") } else { line.bad("failure") }
    }
}
