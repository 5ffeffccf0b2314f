//! A whole line: parts, repeats, `dc` and `vs`.

use super::Parser;
use super::cursor::{Cursor, END};
use crate::limits::{DICE_ASKED, DICE_ROLLED, REPEATS, ROWS, TERMS_ROLLED};
use crate::line::{Against, Part};
use crate::tree::{Function, Node};
use crate::{Error, Expr};

impl Parser<'_, '_> {
    pub(super) fn line(&mut self) -> Result<Vec<Part>, Error> {
        let mut parts = self.part()?;
        while !self.cursor.after(is_separator).is_at_end() {
            parts.append(&mut self.part()?);
        }
        // One plain roll is already held to a lower limit.
        if !matches!(&parts[..], [part] if part.is_plain()) {
            check_size(&parts).map_err(|error| error.at(0..self.cursor.text().len()))?;
        }
        Ok(parts)
    }

    /// What stands before the next `;`. It is several parts if it names a saved roll that is.
    fn part(&mut self) -> Result<Vec<Part>, Error> {
        self.cursor = self.cursor.after(is_separator);
        self.last_pool_end = None;
        let title = self.title();
        let start = self.cursor;
        let mut parts = match self.repeats()? {
            None => self.body()?,
            Some(repeats) => self.repeated_body(repeats, start)?,
        };
        if title.is_none() && self.cursor.is_at_end() {
            return Ok(parts);
        }
        let comment = self.comment(&parts, start)?;
        for part in &mut parts {
            part.title = title.clone().or(part.title.take());
            part.comment = comment.clone().or(part.comment.take());
        }
        Ok(parts)
    }

    /// Reads `6x`, `6#`, or the `6` of `6 4d6`.
    fn repeats(&mut self) -> Result<Option<i64>, Error> {
        let number =
            self.cursor.integer().filter(|(_, after)| matches!(after.peek(), ' ' | 'x' | '#'));
        let Some((repeats, after)) = number else { return Ok(None) };
        let next = after.after_spaces();
        let is_spaced = next.position() > after.position();
        let body = if matches!(next.peek(), 'x' | '#') { next.next().after_spaces() } else { next };
        let is_at_roll = || self.is_at_operand(body.after(|it| matches!(it, '+' | '-')));
        let is_repeat = match next.peek() {
            '#' if is_spaced => body.is_at_dice() || self.macro_at(body).is_some(),
            '#' => is_at_roll(),
            'x' if is_spaced => false,
            'x' if next.next().peek() == ' ' => is_at_roll(),
            'x' => body.is_at_dice() || (!body.is_at_digit() && is_at_roll()),
            'd' if is_spaced && body.is_at_dice() && repeats != 1 => {
                let message = "This could be several rolls, or one roll of several dice.";
                let (text, gap) = (next.text(), after.position()..next.position());
                let error =
                    Error::new(message, self.cursor.position()..next.after_word().position());
                return Err(error.or_edit(text, gap.clone(), "x ").or_edit(text, gap, ""));
            }
            _ => is_spaced && body.is_at_dice(),
        };
        if !is_repeat {
            return Ok(None);
        }
        if next.peek() != '#' && (is_spaced || next.next().peek() != ' ') {
            self.doubt();
        }
        self.cursor = body;
        Ok(Some(repeats))
    }

    fn repeated_body(&mut self, repeats: i64, start: Cursor) -> Result<Vec<Part>, Error> {
        let span = start.position()..start.after_digits().position();
        let mut parts = self.body()?;
        if !parts.iter().all(|part| part.expr.has_dice()) {
            // With no dice to repeat, `2x 3` is a product.
            self.cursor = self.cursor.moved_to(start.position());
            return self.body();
        }
        if repeats == 0 {
            return Err(Error::new("A roll must be made at least once.", span));
        }
        for part in &mut parts {
            let repeats = repeats.saturating_mul(part.repeats.into());
            part.repeats = REPEATS.check(repeats).map_err(|error| error.at(span.clone()))?;
        }
        Ok(parts)
    }

    /// An expression or a saved line, and what it is rolled against.
    fn body(&mut self) -> Result<Vec<Part>, Error> {
        let start = self.cursor.position();
        let mut parts = self.saved_line()?.unwrap_or_default();
        let is_lone = parts.len() == 1;
        match parts.pop_if(|part| is_lone && part.is_plain()) {
            Some(mut part) => {
                self.operand_read_ahead = Some(part.expr.into_node());
                part.expr = Expr::new(self.checked_expression()?);
                parts.push(part);
            }
            None if parts.is_empty() => {
                let expr = Expr::new(self.checked_expression()?);
                parts = vec![Part { title: None, repeats: 1, expr, against: None, comment: None }];
            }
            None => self.check_stands_alone(start)?,
        }
        if self.cursor.is_at_end() {
            return Ok(parts);
        }
        self.read_advantage()?;
        let against = self.against()?;
        let second = self.cursor;
        if self.against()?.is_some() {
            let span = self.span_from(second.after_spaces().position());
            let error = Error::new("A roll takes one dc or vs.", span);
            return Err(error.or_edit(second.text(), self.span_from(second.position()), ""));
        }
        if !matches!(against, Some(Against::Opponent(_))) {
            self.read_spelt_advantage(&parts);
        }
        let advantage = self.advantage.take();
        for part in &mut parts {
            part.against = against.clone().or(part.against.take());
            if advantage.is_some() {
                self.advantage.clone_from(&advantage);
                let mut node = part.expr.node().clone();
                self.apply_advantage(&mut node)?;
                DICE_ASKED
                    .check(node.dice_asked())
                    .map_err(|error| error.at(self.span_from(start)))?;
                part.expr = Expr::new(node);
            }
        }
        Ok(parts)
    }

    fn against(&mut self) -> Result<Option<Against>, Error> {
        if self.cursor.peek() != ' ' {
            return Ok(None);
        }
        let word = self.cursor.after_spaces();
        let versus =
            word.past_word("vs").map(|after| after.past(".").unwrap_or(after).after_spaces());
        let dc = versus.unwrap_or(word).past("dc").filter(|after| !after.peek().is_alphabetic());
        let Some(value) =
            dc.map(|after| after.after(|it| matches!(it, ' ' | ':' | '='))).or(versus)
        else {
            return Ok(None);
        };
        // What follows is a comment in `1d20 vs goblin`, and is missing in `1d20 vs`.
        if matches!(value.peek(), END | ';' | '#') {
            let span = word.position()..value.position();
            let error =
                Error::new("Say what to roll against, as in dc 15 or vs 1d20+2.", span.clone());
            return Err(error.or_edit(word.text(), span, ""));
        }
        if !self.is_at_operand(value.after(|it| matches!(it, '+' | '-' | ' '))) {
            return Ok(None);
        }
        self.cursor = value;
        if dc.is_none() {
            return Ok(Some(Against::Opponent(Expr::new(self.checked_expression()?))));
        }
        let node = Node::Call(Function::Ceil, Box::new(self.sum()?));
        match self.bounds(&node, value.position())?.rounded_down() {
            (Some(dc), _) if !node.has_dice() => Ok(Some(Against::Dc(dc))),
            _ => {
                let message = "A DC is a plain number. To roll against dice, use vs.";
                let error = Error::new(message, self.span_from(value.position()));
                Err(error.or_edit(word.text(), word.position()..value.position(), "vs "))
            }
        }
    }
}

/// Repeats, volleys and saved rolls multiply, so a short line can ask for a great deal.
fn check_size(parts: &[Part]) -> Result<(), Error> {
    let sum = |measure: fn(&Part) -> u64| parts.iter().map(measure).sum::<u64>();
    DICE_ROLLED.check(sum(Part::fewest_dice))?;
    ROWS.check(sum(Part::rows))?;
    TERMS_ROLLED.check(sum(|part| part.rows() * part.terms()))?;
    Ok(())
}

fn is_separator(character: char) -> bool {
    matches!(character, ' ' | ';')
}
