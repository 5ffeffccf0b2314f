//! Brackets, and the modifiers that work on totals or on merged dice.

use super::Parser;
use super::cursor::END;
use super::spelling::Modifier;
use super::suffix::{Counting, Placed, Target};
use crate::limits::BRACKETS;
use crate::tree::pool::{Pool, Scoring, Tally};
use crate::tree::{Comparison, Function, Group, Node, Operator, Term};
use crate::{Error, Expr, format};

pub(super) struct List {
    pub(super) members: Vec<Node>,
    has_comma: bool,
}

/// A sum of pools that can be merged, and of terms without dice.
struct Mergeable {
    pools: Vec<Node>,
    constants: Vec<Term>,
}

impl Parser<'_, '_> {
    pub(super) fn brackets(&mut self) -> Result<Node, Error> {
        let (start, is_braces) = (self.cursor.position(), self.cursor.peek() == '{');
        let List { mut members, has_comma } = self.list()?;
        match members.pop_if(|_| !has_comma) {
            Some(node) if is_braces => self.braced_value(node, start),
            Some(node) if self.cursor.is_at_die() => self.computed_dice(node, start),
            Some(node) => self.bracketed_value(node, start),
            None => {
                let size = members.len() as u32;
                let suffix =
                    self.suffix(&Target { top_face: None, size, counting: Counting::Always })?;
                let scoring = self.scoring(&suffix.modifiers)?;
                Ok(suffix.labelling(totals(members, scoring)))
            }
        }
    }

    /// Roll20's `[[2+1]]` inside a roll, which is a whole number.
    pub(super) fn double_brackets(&mut self) -> Result<Node, Error> {
        let (open, inside) = (self.cursor, self.cursor.next().next());
        let span = open.position()..inside.position();
        self.context.open_brackets = BRACKETS
            .check(self.context.open_brackets + 1)
            .map_err(|error| error.at(span.clone()))?;
        self.cursor = inside;
        let node = self.expression()?;
        let Some(after) = self.cursor.after_spaces().past("]]") else {
            let error =
                Error::new("Here, only dice and numbers can stand between [[ and ]].", span);
            let whole = open.text().trim().strip_prefix("[[").and_then(|it| it.strip_suffix("]]"));
            let whole = whole.filter(|it| !it.contains("]]"));
            return Err(whole.into_iter().fold(error, |error, it| error.or_try(it.to_owned())));
        };
        self.context.open_brackets -= 1;
        self.cursor = after;
        let node = if node.is_whole() { node } else { Node::Call(Function::Floor, Box::new(node)) };
        if self.cursor.is_at_die() {
            self.computed_dice(node, open.position())
        } else {
            self.bracketed_value(node, open.position())
        }
    }

    /// The values from the opening bracket at the cursor to its closing one.
    pub(super) fn list(&mut self) -> Result<List, Error> {
        let open = self.cursor;
        let close = if open.peek() == '{' { '}' } else { ')' };
        let span = open.position()..open.next().position();
        self.context.open_brackets =
            BRACKETS.check(self.context.open_brackets + 1).map_err(|error| error.at(span))?;
        self.cursor = open.next();
        let mut list = List { members: Vec::new(), has_comma: false };
        loop {
            list.members.push(self.expression()?);
            let mut ahead = self.cursor.after_spaces();
            let has_comma = ahead.peek() == ',';
            if has_comma {
                list.has_comma = true;
                ahead = ahead.next().after_spaces();
                self.cursor = ahead;
            }
            match ahead.peek() {
                found if found == close => {
                    self.cursor = ahead.next();
                    self.context.open_brackets -= 1;
                    return Ok(list);
                }
                END | ';' | '#' | ')' | '}' => return Err(self.unclosed(open, close)),
                _ if has_comma => {}
                _ if ahead.after(|it| it != close).is_at_end() => {
                    return Err(self.unclosed(open, close));
                }
                _ => return Err(self.unexpected()),
            }
        }
    }

    /// After `(…)` or a saved roll, a count is of the total. Keeping works on a lone pool's dice.
    pub(super) fn bracketed_value(&mut self, node: Node, start: usize) -> Result<Node, Error> {
        if !self.may_have_suffix() {
            return Ok(node);
        }
        let end = self.cursor.position();
        let suffix = self.suffix(&Target { size: dice_kept(&node).max(1), ..Target::total() })?;
        let scoring = self.scoring(&suffix.modifiers)?;
        let node = if scoring.is_plain() {
            node
        } else if scoring.selections.is_empty() || dice_kept(&node) <= 1 {
            totals(vec![node], scoring)
        } else if node.as_pool().is_some_and(can_merge) {
            Node::Merged(Box::new(Group { members: vec![node], scoring }))
        } else {
            let message = "Round brackets make one total, with nothing to keep or drop. \
                           Braces work on the dice.";
            let braced = format!("{{{}}}", Expr::new(node));
            let error = Error::new(message, self.span_from(start));
            return Err(error.or_edit(self.cursor.text(), start..end, &braced));
        };
        Ok(suffix.labelling(node))
    }

    /// After `{…}` with one member, modifiers work on its dice.
    fn braced_value(&mut self, node: Node, start: usize) -> Result<Node, Error> {
        let size = dice_kept(&node);
        let mergeable = Mergeable::of(&node);
        let counting = match &mergeable {
            Some(it) if it.constants.is_empty() => Counting::IfItSplits(it.faces()),
            _ if size <= 1 => Counting::Never,
            _ => Counting::Always,
        };
        let suffix = self.suffix(&Target { top_face: None, size, counting })?;
        let scoring = self.scoring(&suffix.modifiers)?;
        let node = match mergeable {
            _ if scoring.is_plain() => node,
            Some(it) if it.constants.is_empty() || scoring.tally.is_none() => it.scored(scoring),
            _ if size <= 1 => totals(vec![node], scoring),
            _ if scoring.tally.is_some() => {
                return Err(self.dice_or_total(&node, start, &suffix.modifiers));
            }
            _ => {
                let message =
                    "Braces can keep dice only from pools of a fixed size, added together.";
                return Err(Error::new(message, self.span_from(start)));
            }
        };
        Ok(suffix.labelling(node))
    }

    /// Reads a `t6` that follows a sum, and so tests its total.
    pub(super) fn count_total(&mut self, total: Node) -> Result<Node, Error> {
        let word = self.cursor.after_spaces();
        let first = self.modifier_word(word, &Target::total());
        if first.is_none() || !total.has_dice() {
            return Ok(total);
        }
        let (before, was_later_term) = (self.cursor, std::mem::take(&mut self.is_later_term));
        let suffix = self.suffix(&Target::total())?;
        self.is_later_term = was_later_term;
        self.doubt();
        let scoring = self.scoring(&suffix.modifiers)?;
        let node = match scoring.tally.filter(|_| scoring.selections.is_empty()) {
            Some(Tally { add: Some(add), subtract: None, .. }) => {
                Node::Test(Box::new(total), add.comparison, Box::new(Node::whole(add.number)))
            }
            Some(Tally { add: Some(_), .. }) => totals(vec![total], scoring),
            _ => {
                self.cursor = before;
                return Err(self.unexpected());
            }
        };
        Ok(suffix.labelling(node))
    }

    fn dice_or_total(&self, node: &Node, start: usize, modifiers: &[Placed]) -> Error {
        let (text, span) = (self.cursor.text(), self.span_from(start));
        let message = "This could test each die with the arithmetic applied, or test the total.";
        let mut error = Error::new(message, span.clone());
        let [
            Placed {
                modifier: Modifier::Succeed(test) | Modifier::CountSuccesses(Some(test)), ..
            },
        ] = modifiers
        else {
            return error;
        };
        if let Some(Mergeable { pools, constants }) = Mergeable::of(node)
            && let ([pool], [Term { operator, node: Node::Number(bonus) }]) =
                (&pools[..], &constants[..])
            && let Some(bonus) = bonus.as_whole()
        {
            let bonus =
                if *operator == Operator::Add { i128::from(bonus) } else { -i128::from(bonus) };
            // Testing each die is Roll20's reading, where `>` and `<` are inclusive.
            let symbol = format::symbol(match test.comparison {
                Comparison::Greater => Comparison::AtLeast,
                Comparison::Less => Comparison::AtMost,
                other => other,
            });
            let each =
                format!("{}{symbol}{}", Expr::new(pool.clone()), i128::from(test.number) - bonus);
            error = error.or_edit(text, span.clone(), &each);
        }
        let symbol = format::symbol(test.comparison);
        error.or_edit(text, span, &format!("{} {symbol} {}", Expr::new(node.clone()), test.number))
    }
}

impl Mergeable {
    fn of(node: &Node) -> Option<Self> {
        let mut found = Self { pools: Vec::new(), constants: Vec::new() };
        let lone = [Term { operator: Operator::Add, node: node.clone() }];
        for term in if let Node::Sum(terms) = node { &terms[..] } else { &lone } {
            match term.node.as_pool() {
                Some(pool) if term.operator == Operator::Add && can_merge(pool) => {
                    found.pools.push(term.node.clone());
                }
                _ if term.node.has_dice() => return None,
                _ => found.constants.push(term.clone()),
            }
        }
        (!found.pools.is_empty()).then_some(found)
    }

    fn faces(&self) -> crate::tree::pool::Faces {
        let pools = self.pools.iter().filter_map(Node::as_pool);
        let (lowest, highest) = pools.fold((1, 1), |(lowest, highest), pool| {
            let faces = pool.sides.fewest();
            let top = if pool.modifiers().compounds() { i64::MAX } else { *faces.end() };
            (lowest.min(*faces.start()), highest.max(top))
        });
        lowest..=highest
    }

    /// The constants are added once the dice are scored.
    fn scored(mut self, scoring: Scoring) -> Node {
        let node = Node::Merged(Box::new(Group { members: self.pools, scoring }));
        if self.constants.is_empty() {
            return node;
        }
        self.constants.insert(0, Term { operator: Operator::Add, node });
        Node::Sum(self.constants)
    }
}

fn totals(members: Vec<Node>, scoring: Scoring) -> Node {
    Node::Totals(Box::new(Group { members, scoring }))
}

fn can_merge(pool: &Pool) -> bool {
    pool.count.fixed().is_some()
        && pool.sides.fixed().is_some()
        && pool.modifiers().scoring.tally.is_none()
}

fn dice_kept(node: &Node) -> u32 {
    let kept = node.sum_over_pools(|pool| {
        pool.modifiers().scoring.kept_count(pool.count.most().unwrap_or(u32::MAX).into())
    });
    kept.try_into().unwrap_or(u32::MAX)
}
