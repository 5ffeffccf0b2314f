//! A whole line: parts, repeats, `dc`, `under` and `vs`.

use super::Parser;
use super::cursor::{Cursor, END};
use super::refusals::separates_thousands;
use super::telling::says_secret;
use super::words::words;
use crate::limits::{DICE_ASKED, DICE_ROLLED, REPEATS, ROWS, TERMS_ROLLED};
use crate::line::{Against, Part};
use crate::tree::{Function, Node};
use crate::{Error, Expr};

impl Parser<'_, '_> {
    pub(super) fn line(&mut self) -> Result<Vec<Part>, Error> {
        self.takes_word_labels = true;
        let mut parts = self.part()?;
        while !self.cursor.after(is_separator).is_at_end() {
            let comma = Some(self.cursor.after_spaces()).filter(|it| it.peek() == ',');
            self.cursor = comma.map_or(self.cursor, Cursor::next);
            let mut more = self.part()?;
            if let Some(comma) = comma.filter(|_| !more.iter().all(|part| part.expr.has_dice())) {
                let message = "A comma parts two rolls only where both have dice.";
                return Err(Error::new(message, comma.position()..comma.next().position()));
            }
            parts.append(&mut more);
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
        let mut title = self.title();
        let after_secret = self.cursor.past("secret ").or_else(|| self.cursor.past("secretly "));
        if let Some(after) = after_secret.filter(|it| !it.after_spaces().is_at_end()) {
            self.context.is_secret = true;
            self.cursor = after.after_spaces();
            title = title.or_else(|| self.title()).or(Some("secret".into()));
        }
        if let Some(title) = &title {
            self.context.is_secret |= says_secret(title);
            self.doubt_title(title);
        }
        self.read_opening_advantage();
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

    /// Whether this comma, after a roll with dice, is followed by another.
    pub(super) fn is_at_next_roll(&self, comma: Cursor) -> bool {
        let next = comma.next().after_spaces();
        let rest = next.after(|it| it != ';').since(next.position());
        let touches = comma.position() == self.cursor.position();
        let is_dice = |word: Cursor| word.is_at_dice() || touches && self.macro_at(word).is_some();
        comma.peek() == ','
            && !separates_thousands(comma)
            && self.is_at_operand(next)
            && words(rest).any(is_dice)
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
            letter if letter.is_alphabetic() && is_spaced && body.is_at_dice() && repeats != 1 => {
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
            self.doubt_or("a product", after.position()..body.position(), "*");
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
        if self.cursor.is_at_end() && self.advantage.is_none() {
            return Ok(parts);
        }
        self.read_advantage()?;
        let against = self.against()?.or_else(|| self.under(&parts, start));
        let second = self.cursor;
        if self.against()?.is_some() {
            let span = self.span_from(second.after_spaces().position());
            return Err(Error::new("A roll takes one dc, under or vs.", span));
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

    /// Reads `under 45`. With anything but a plain number after it, the word starts a comment.
    fn under(&mut self, parts: &[Part], start: usize) -> Option<Against> {
        let (before, open_brackets) = (self.cursor, self.context.open_brackets);
        let word = before.past(" ")?.after_spaces();
        let value = word.past("under").filter(|it| !it.peek().is_alphabetic())?;
        let value = value.after(|it| matches!(it, ' ' | ':' | '='));
        if !self.is_at_operand(value.past("-").unwrap_or(value)) {
            return None;
        }
        let is_over = |at: Cursor| matches!(at.peek(), END | ' ' | ';' | '#' | ',' | ':');
        let percent = value.integer().and_then(|(target, at)| Some((target, at.past("%")?)));
        let target = if let Some((target, after)) = percent.filter(|(_, after)| is_over(*after)) {
            self.cursor = after;
            Some(target)
        } else {
            self.cursor = value;
            let node = self.target().ok().filter(|node| !node.has_dice());
            node.and_then(|node| self.bounds(&node, value.position()).ok()?.rounded_down().0)
        };
        let Some(target) = target.filter(|_| is_over(self.cursor)) else {
            (self.cursor, self.context.open_brackets) = (before, open_brackets);
            return None;
        };
        // Some games roll each of several d20s under the target.
        if let [part] = parts
            && let Some(pool) = part.expr.node().as_pool()
            && let Some(count @ 2..) = pool.count.fixed()
            && pool.is_d20()
            && pool.modifiers.is_none()
        {
            self.doubt_or("each die alone", start..before.position(), &format!("{count}x 1d20"));
        }
        Some(Against::Under(target))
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
            return Err(Error::new("Say what to roll against, as in dc 15 or vs 1d20+2.", span));
        }
        if !self.is_at_operand(value.after(|it| matches!(it, '+' | '-' | ' '))) {
            return Ok(None);
        }
        self.cursor = value;
        if dc.is_none() {
            return Ok(Some(Against::Opponent(Expr::new(self.checked_expression()?))));
        }
        let node = Node::Call(Function::Ceil, Box::new(self.target()?));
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
