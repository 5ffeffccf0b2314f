//! Gives modifiers their meaning, in the fixed order, and refuses those that clash.

use super::Parser;
use super::cursor::Cursor;
use super::spelling::Modifier;
use super::suffix::Placed;
use crate::Error;
use crate::tree::Comparison;
use crate::tree::pool::{Condition, Explosion, Modifiers, Pool, Scoring, Sides, Style, Tally};

impl Parser<'_, '_> {
    pub(super) fn modify(&mut self, pool: &mut Pool, placed: &[Placed]) -> Result<(), Error> {
        if placed.is_empty() {
            return Ok(());
        }
        if !placed.is_sorted_by_key(|placed| stage(placed.modifier)) {
            self.doubt();
        }
        let mut modifiers = Box::<Modifiers>::default();
        let is_chain = placed.iter().filter(|it| stage(it.modifier) == REROLL_STAGE).count() > 1;
        for each in placed {
            self.add_modifier(&mut modifiers, &pool.sides, each, is_chain)?;
        }
        pool.modifiers = Some(modifiers);
        if placed.iter().any(|placed| stage(placed.modifier) == COUNT_STAGE) {
            self.add_counts(pool, placed)?;
        }
        Ok(())
    }

    /// The modifiers of a group, which can only keep, drop and count.
    pub(super) fn scoring(&self, placed: &[Placed]) -> Result<Scoring, Error> {
        let mut scoring = Scoring::default();
        for each in placed {
            match each.modifier {
                Modifier::Select(selection) => scoring.selections.push(selection),
                modifier if stage(modifier) == COUNT_STAGE => {
                    self.count(scoring.tally.get_or_insert_default(), each, None)?;
                }
                _ => {
                    let message = "A group can only keep, drop and count. Put this on its dice.";
                    return Err(Error::new(message, each.span.clone()));
                }
            }
        }
        Ok(scoring)
    }

    fn add_modifier(
        &self,
        modifiers: &mut Modifiers,
        sides: &Sides,
        placed: &Placed,
        is_chain: bool,
    ) -> Result<(), Error> {
        match placed.modifier {
            Modifier::Select(selection) => modifiers.scoring.selections.push(selection),
            Modifier::Sort(first) => modifiers.sort = Some(first),
            Modifier::Minimum(least) => modifiers.minimum = modifiers.minimum.max(Some(least)),
            Modifier::Maximum(most) => {
                modifiers.maximum = Some(modifiers.maximum.map_or(most, |other| other.min(most)));
            }
            Modifier::Reroll { always, faces } => {
                self.add_reroll(modifiers, sides, placed, always, faces)?;
            }
            Modifier::LooseReroll { always, number } => {
                let is_bounded = self.context.has_bounded_chains;
                if !is_chain && !is_bounded && number > 1 && number >= *sides.fewest().end() {
                    return Err(self.rerolls_everything(placed, number));
                }
                let comparison = if is_chain { Comparison::Equal } else { Comparison::AtMost };
                self.add_reroll(
                    modifiers,
                    sides,
                    placed,
                    always,
                    Condition::new(comparison, number),
                )?;
            }
            Modifier::Explode(style, faces) => {
                self.add_explosion(modifiers, sides, placed, style, faces)?;
            }
            _ => {}
        }
        if modifiers.maximum.is_some() && modifiers.minimum > modifiers.maximum {
            return Err(Error::new("The minimum is above the maximum.", placed.span.clone()));
        }
        Ok(())
    }

    fn add_reroll(
        &self,
        modifiers: &mut Modifiers,
        sides: &Sides,
        placed: &Placed,
        always: bool,
        faces: Condition,
    ) -> Result<(), Error> {
        let list = if always { &mut modifiers.reroll_always } else { &mut modifiers.reroll_once };
        insert(list, simplest(faces, sides));
        if always
            && !self.context.has_bounded_chains
            && every_face(modifiers, sides, |face| modifiers.rerolls_always(face))
        {
            let message = "Every face is rerolled, so this never ends.";
            return Err(Error::new(message, placed.span.clone()));
        }
        Ok(())
    }

    fn rerolls_everything(&self, placed: &Placed, number: i64) -> Error {
        let message = format!("Alone, this rerolls {number} or less, which is every face.");
        let text = self.cursor.text();
        let digits = placed.span.start + name_length(text, placed);
        Error::new(message, placed.span.clone()).or_edit(text, digits..digits, "=")
    }

    fn add_explosion(
        &self,
        modifiers: &mut Modifiers,
        sides: &Sides,
        placed: &Placed,
        style: Style,
        faces: Option<Condition>,
    ) -> Result<(), Error> {
        let (text, span) = (self.cursor.text(), placed.span.clone());
        let top_face = sides.fixed().map(|faces| Condition::new(Comparison::Equal, *faces.end()));
        let faces = faces.map(|it| simplest(it, sides)).filter(|it| Some(*it) != top_face);
        let explosion = modifiers.explosion.get_or_insert(Explosion {
            style,
            on_top_face: false,
            on: Vec::new(),
        });
        if explosion.style != style || (faces.is_none() && explosion.on_top_face) {
            let error = Error::new("These dice already explode.", span.clone());
            return Err(if explosion.style == style {
                error.or_edit(text, span, "")
            } else {
                error
            });
        }
        match faces {
            Some(faces) => insert(&mut explosion.on, faces),
            None => explosion.on_top_face = true,
        }
        let faces = sides.fewest();
        if matches!(style, Style::Endless { .. })
            && !self.context.has_bounded_chains
            && every_face(modifiers, sides, |face| modifiers.explodes(face, &faces))
        {
            return Err(Error::new(
                "Every face explodes, so this never ends. xo explodes once.",
                span,
            ));
        }
        Ok(())
    }

    fn add_counts(&mut self, pool: &mut Pool, placed: &[Placed]) -> Result<(), Error> {
        let marks_crits = pool.is_single_d20();
        let top_face = pool.sides.fixed().map(|faces| *faces.end());
        let last = |wanted: fn(Modifier) -> bool| placed.iter().rposition(|it| wanted(it.modifier));
        // Failures need successes to come off, so beside them even a d20's `cs` counts.
        let counted = last(|it| matches!(it, Modifier::Subtract(_)))
            .filter(|_| last(|it| matches!(it, Modifier::Succeed(_))).is_none())
            .and_then(|_| last(|it| matches!(it, Modifier::CountSuccesses(_))));
        let modifiers = pool.modifiers.get_or_insert_default();
        for (index, each) in placed.iter().enumerate() {
            match each.modifier {
                Modifier::CountSuccesses(faces) if marks_crits && Some(index) != counted => {
                    let name =
                        each.span.start..each.span.start + name_length(self.cursor.text(), each);
                    match faces {
                        Some(_)
                            if each.span.end == self.cursor.position()
                                && self.cursor.moved_to(name.end).comparison().is_some() =>
                        {
                            self.doubt_or("a test", name, " ");
                        }
                        _ => self.doubt(),
                    }
                    let faces = faces.unwrap_or(Condition::new(Comparison::Equal, 20));
                    insert(&mut modifiers.crit, faces.inclusive());
                }
                Modifier::CountFailures(faces) if marks_crits => {
                    self.doubt();
                    insert(&mut modifiers.fumble, faces.inclusive());
                }
                modifier if stage(modifier) == COUNT_STAGE => {
                    self.count(modifiers.scoring.tally.get_or_insert_default(), each, top_face)?;
                    // In Roll20 these only colour the dice.
                    if matches!(modifier, Modifier::CountSuccesses(_) | Modifier::CountFailures(_))
                    {
                        self.doubt_or("the sum of the dice", each.span.clone(), "");
                    }
                }
                _ => {}
            }
        }
        if let Some(tally) = &mut modifiers.scoring.tally {
            tally.add = tally.add.map(Condition::inclusive);
            tally.subtract = tally.subtract.map(Condition::inclusive);
        }
        Ok(())
    }

    fn count(
        &self,
        tally: &mut Tally,
        placed: &Placed,
        top_face: Option<i64>,
    ) -> Result<(), Error> {
        let (text, span) = (self.cursor.text(), placed.span.clone());
        let is_cf = matches!(placed.modifier, Modifier::CountFailures(_));
        let (slot, condition) = match placed.modifier {
            Modifier::Subtract(condition) => (&mut tally.subtract, Some(condition)),
            Modifier::Succeed(condition)
            | Modifier::CountFailures(condition)
            | Modifier::CountSuccesses(Some(condition)) => (&mut tally.add, Some(condition)),
            _ => (&mut tally.add, top_face.map(|face| Condition::new(Comparison::Equal, face))),
        };
        let Some(condition) = condition else {
            return Err(Error::new("Here cs needs a comparison, as in cs>=8.", span));
        };
        if slot.replace(condition).is_some() {
            let message = "This is a second count. To take failures off successes, use f or df.";
            let error = Error::new(message, span.clone());
            return Err(if is_cf {
                error.or_edit(text, span.start..span.start + 1, "d")
            } else {
                error
            });
        }
        tally.of_failures |= is_cf;
        Ok(())
    }
}

const REROLL_STAGE: u8 = 0;
const COUNT_STAGE: u8 = 4;

/// Its place in the order in which modifiers apply.
fn stage(modifier: Modifier) -> u8 {
    match modifier {
        Modifier::Reroll { .. } | Modifier::LooseReroll { .. } => REROLL_STAGE,
        Modifier::Explode(..) => 1,
        Modifier::Minimum(_) | Modifier::Maximum(_) => 2,
        Modifier::Select(_) => 3,
        Modifier::Succeed(_)
        | Modifier::CountSuccesses(_)
        | Modifier::CountFailures(_)
        | Modifier::Subtract(_) => COUNT_STAGE,
        Modifier::Sort(_) => 5,
    }
}

/// One form for each set of faces, so that `r1`, `ro1` and `ro<2` are the same dice.
fn simplest(condition: Condition, sides: &Sides) -> Condition {
    let Condition { number, comparison } = condition.inclusive();
    let names_one_face = match comparison {
        Comparison::AtMost => number == *sides.fewest().start(),
        Comparison::AtLeast => sides.fixed().is_some_and(|faces| number == *faces.end()),
        _ => false,
    };
    Condition::new(if names_one_face { Comparison::Equal } else { comparison }, number)
}

fn insert(conditions: &mut Vec<Condition>, condition: Condition) {
    if let Err(place) = conditions.binary_search(&condition) {
        conditions.insert(place, condition);
    }
}

/// If any die that these sides can give passes on every face, then the smallest does.
fn every_face(modifiers: &Modifiers, sides: &Sides, passes: impl Fn(i64) -> bool) -> bool {
    let faces = sides.fewest();
    passes(*faces.start())
        && modifiers.landmarks(&faces, &Scoring::default()).into_iter().all(passes)
}

fn name_length(text: &str, placed: &Placed) -> usize {
    let start = Cursor::new(text.get(placed.span.clone()).unwrap_or_default());
    start.after(|it| it.is_ascii_alphabetic() || it == '!').position()
}
