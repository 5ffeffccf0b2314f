//! Reads text into a tree, by recursive descent.
//!
//! Spaces carry meaning (`3d6>4` counts dice, `3d6 > 4` tests the total), so there is no separate
//! lexer, and no rule takes the spaces that follow it.

mod advantage;
mod cursor;
mod dice;
mod doubts;
mod expression;
mod group;
mod handful;
mod labels;
mod line;
mod macros;
mod markup;
mod modifiers;
mod refusals;
mod spelling;
mod suffix;
mod telling;
mod words;

use std::ops::Range;

use crate::limits::CHARACTERS;
use crate::misplaced::MisplacedRule;
use crate::note::OtherMeaning;
use crate::odds::{Bounds, Budget, Known, Survey};
use crate::tree::{End, Node};
use crate::{Error, Expr, Roll};
use cursor::Cursor;

pub(crate) use macros::is_macro_name;
pub(crate) use telling::says_secret;
pub(crate) use words::{is_bracket_title, is_colon_title};

type Macros<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Reads one of `lines` lines that share the work of checking one.
pub(crate) fn line(text: &str, macros: Macros, lines: usize) -> Result<Roll, Error> {
    let read = |text: &str| {
        let mut context = Context::new(macros, Budget::for_line().share(lines));
        let parts = Parser::new(text, &mut context)?.line()?;
        let Context { is_doubtful, other, misplaced, is_secret, .. } = context;
        Ok(Roll { parts, is_doubtful, other, misplaced, is_secret })
    };
    // A correction must not turn part of the roll into words that change nothing.
    let works = |text: &str| read(text).is_ok_and(|roll: Roll| roll.misplaced.is_none());
    read(text).map_err(|error: Error| error.keep_suggestions(works))
}

pub(crate) fn expression(text: &str) -> Result<Node, Error> {
    expression_within(text, Budget::for_expression)
}

impl Expr {
    /// Reads an expression that was accepted once, perhaps by a version that spent longer on
    /// checking it. What [`Expr::parse`] accepts costs no more here.
    #[doc(hidden)]
    pub fn parse_stored(text: &str) -> Result<Self, Error> {
        expression(text).or_else(|_| expression_within(text, Budget::for_line)).map(Self::new)
    }
}

fn expression_within(text: &str, budget: fn() -> Budget) -> Result<Node, Error> {
    with_working_suggestions(text, |text| {
        let mut context = Context::new(&|_| None, budget());
        let mut parser = Parser::new(text, &mut context)?;
        let node = parser.checked_expression()?;
        if parser.cursor.after_spaces().is_at_end() { Ok(node) } else { Err(parser.unexpected()) }
    })
}

/// Refusals offer whatever might work. Only what does work is let through.
fn with_working_suggestions<T>(
    text: &str,
    parse: impl Fn(&str) -> Result<T, Error>,
) -> Result<T, Error> {
    parse(text).map_err(|error| error.keep_suggestions(|suggestion| parse(suggestion).is_ok()))
}

/// What a line shares with the saved rolls in it.
struct Context<'a> {
    macros: Macros<'a>,
    open_macros: Vec<String>,
    macro_characters: usize,
    open_brackets: u32,
    budget: Budget,
    known: Known,
    is_doubtful: bool,
    /// What the first doubtful spelling may have meant instead.
    other: Option<OtherMeaning>,
    is_secret: bool,
    /// The first comment that looks meant to change its roll.
    misplaced: Option<MisplacedRule>,
    /// Whether there is a product or a large or fractional number. Without one, nothing overflows.
    may_overflow: bool,
    /// Whether explosions and rerolls are cut off, so that none can go on for ever.
    has_bounded_chains: bool,
}

struct Parser<'a, 'c> {
    cursor: Cursor<'a>,
    context: &'a mut Context<'c>,
    /// An `adv` or `dis` that has been read, and applies once its expression is complete.
    advantage: Option<(End, Range<usize>)>,
    /// A saved roll that was read to see if it is a whole line, and is the next operand.
    operand_read_ahead: Option<Node>,
    /// Where a misplaced modifier would belong.
    last_pool_end: Option<usize>,
    /// Whether the operand being read follows a `+` or `-`.
    is_later_term: bool,
    /// Whether an earlier term of the sum being read counts successes.
    follows_count: bool,
    /// Whether plain words may label the terms being read.
    takes_word_labels: bool,
}

impl<'a> Context<'a> {
    fn new(macros: Macros<'a>, budget: Budget) -> Self {
        Self {
            macros,
            open_macros: Vec::new(),
            macro_characters: 0,
            open_brackets: 0,
            budget,
            known: Known::default(),
            is_doubtful: false,
            other: None,
            is_secret: false,
            misplaced: None,
            may_overflow: false,
            has_bounded_chains: false,
        }
    }

    fn survey(&mut self) -> Survey<'_> {
        Survey { budget: &mut self.budget, known: &mut self.known }
    }
}

impl<'a, 'c> Parser<'a, 'c> {
    fn new(text: &'a str, context: &'a mut Context<'c>) -> Result<Self, Error> {
        let most = CHARACTERS.most() as usize;
        if text.len() > most
            && let Some((excess, _)) = text.char_indices().nth(most)
        {
            CHARACTERS.check(most + 1).map_err(|error| error.at(excess..text.len()))?;
        }
        Ok(Self {
            cursor: Cursor::new(text),
            context,
            advantage: None,
            operand_read_ahead: None,
            last_pool_end: None,
            is_later_term: false,
            follows_count: false,
            takes_word_labels: false,
        })
    }

    fn span_from(&self, start: usize) -> Range<usize> {
        start..self.cursor.position()
    }

    /// The true range of a node that ends at the cursor.
    fn bounds(&mut self, node: &Node, start: usize) -> Result<Bounds, Error> {
        Bounds::find(node, &mut self.context.survey())
            .map_err(|error| error.at(self.span_from(start)))
    }
}
