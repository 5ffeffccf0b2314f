//! The modifiers of a [`Handful`], in the midst of a formula that the caller reads.

use super::suffix::{Counting, Target};
use super::{Context, Parser};
use crate::Error;
use crate::handful::{Before, Handful};
use crate::limits::SIDES;
use crate::odds::Budget;
use crate::tree::Node;
use crate::tree::pool::{Amount, Computed, Modifiers, Pool, Sides};

impl Handful {
    /// Reads the modifiers and labels that `text` starts with, and gives their length in bytes.
    ///
    /// `follows_count` is whether an earlier term of their sum counts dice, and `is_name` whether
    /// a word means something else to the caller.
    pub fn parse(
        text: &str,
        before: Before,
        follows_count: bool,
        is_name: &dyn Fn(&str) -> bool,
    ) -> Result<(Self, usize), Error> {
        let names = |word: &str| is_name(word).then(|| "0".to_owned());
        let mut context = Context::new(&names, Budget::none());
        context.has_bounded_chains = true;
        let mut parser = Parser::new(text, &mut context)?;
        parser.follows_count = follows_count;
        let amount = |fixed: Option<u32>, least: u32| match fixed {
            Some(number) => Amount::Fixed(number),
            None => {
                Amount::Computed(Box::new(Computed { node: Node::whole(1), least, most: None }))
            }
        };
        let (count, sides) = match before {
            Before::Dice(count, sides) => (count, Sides::Numbered(amount(sides, 1))),
            Before::Fudge(count) => (count, Sides::Fudge),
            Before::Group(size) => {
                let target = Target { top_face: None, size, counting: Counting::Always };
                let suffix = parser.suffix(&target)?;
                let scoring = parser.scoring(&suffix.modifiers)?;
                let modifiers = Some(Box::new(Modifiers { scoring, ..Modifiers::default() }));
                return Ok((Self { is_fudge: false, modifiers }, parser.cursor.position()));
            }
        };
        let suffix = parser.suffix(&Target {
            top_face: sides.fixed().map(|faces| *faces.end()),
            size: count.unwrap_or(u32::MAX),
            counting: match count {
                Some(_) => Counting::IfItSplits(sides.most(SIDES.most().into())),
                None => Counting::Always,
            },
        })?;
        let mut pool = Pool { count: amount(count, 0), sides, modifiers: None };
        parser.modify(&mut pool, &suffix.modifiers)?;
        let handful = Self { is_fudge: pool.sides == Sides::Fudge, modifiers: pool.modifiers };
        Ok((handful, parser.cursor.position()))
    }
}
