//! Dice in prose: each `[[…]]` in a post, rolled once.

use volley_dice::{Report, Roll};
use volley_rules::{Line, Refusal};

use super::inline::{self, Fault, Inline, MAX_DEPTH, MAX_ROLLS};
use super::{Typed, tell};
use crate::command::{Act, Answer, Done, Event};
use crate::context::Transaction;
use crate::error::{Result, refuse};
use crate::features::macros::{Macros, REVEAL};
use crate::features::{calls, roll_text};
use crate::names::{LOG, ROLL};
use crate::reply::{Reply, ValidFor};
use crate::text::shortened;
use crate::{keys, stored};

pub(crate) fn roll_post(
    tx: &mut Transaction<'_>,
    id: &str,
    text: &str,
    asked: bool,
) -> Result<Done> {
    let key = keys::post(&tx.request.place, id);
    let rolled: Option<u64> = stored::read(tx.store, &key)?;
    let silence = || Ok(Answer::public(Reply::default()).into());
    if !asked && (!tx.table.record.config.inline || rolled.is_some()) {
        return silence();
    }
    if let Some(number) = rolled {
        let reason = format!(
            "That post was rolled as #{number}. A post is rolled once, however it is edited."
        );
        return Err(Refusal::new(reason).with_example(format!("{LOG} #{number}")).into());
    }
    let prose = inline::prose(text);
    let found = inline::find(&prose);
    let readings = found.iter().map(Inline::count).sum();
    let reader = Reader { macros: Macros::load(tx)?, readings };
    let rolls: Vec<&Inline<'_>> = found.iter().filter(|it| reader.has_dice(it, asked)).collect();
    let count: usize = rolls.iter().map(|it| it.count()).sum();
    match count {
        0 if !asked => return silence(),
        0 => refuse!("That post has no dice in double square brackets, such as [[1d20+5]]."),
        1..=MAX_ROLLS => {}
        _ => refuse!("A post can hold at most {MAX_ROLLS} rolls."),
    }
    let secrets: Vec<bool> = rolls.iter().map(|it| reader.is_secret(it)).collect();
    let mut post = Post {
        reader,
        room: roll_text::ROOM / count,
        // The entry of a secret roll can be revealed, so no action with its own secrets may join it.
        counts_for_call: !secrets.contains(&true),
        secret: Reply::default(),
        totals: Vec::new(),
        act: None,
        faults: Vec::new(),
    };
    let member = tx.member()?;
    tx.reply.heading(format!("{} rolls a post", member.name));
    for (roll, is_secret) in rolls.into_iter().zip(secrets) {
        tx.dice.in_secret = is_secret;
        post.outermost(tx, roll)?;
    }
    tx.dice.in_secret = false;
    if post.totals.is_empty() && tx.dice.rolled.is_empty() && !post.faults.is_empty() {
        return Err(post.faults.swap_remove(0).into());
    }
    let number = tx.table.next_entry();
    tx.put(key, &number)?;
    if post.secret.is_empty() {
        return Ok(Done::openly(Event::Rolled { totals: post.totals, act: post.act }));
    }
    calls::note_uncounted(tx, "a post with a secret roll answers no call");
    // A post that was rolled unasked has no private answer, so the channel is given the way to one.
    let read = format!("{LOG} #{number}");
    let notice = Line::new()
        .strong(&member.name)
        .text(" rolled in secret. They and the GMs can read it with ");
    tx.reply.say(notice.code(&read).text("."));
    tx.reply.buttons.extend(ValidFor::Always.button("Read it", &read, &read));
    let reveal = format!("{ROLL} {REVEAL} #{number}");
    tx.reply.private_buttons.extend(ValidFor::Always.button("Reveal", &reveal, &reveal));
    post.secret.conceal(&member.id);
    tx.reply.append(post.secret);
    Ok(Done::secretly(Event::RolledInSecret { totals: post.totals }))
}

struct Reader {
    macros: Macros,
    /// How many rolls share the work of checking one.
    readings: usize,
}

impl Reader {
    fn read(&self, text: &str) -> Result<Roll, volley_dice::Error> {
        self.macros.parse_one_of(text, self.readings)
    }

    /// Unasked, brackets with nothing like dice in them are only prose: `[[out of character]]`.
    fn has_dice(&self, inline: &Inline<'_>, asked: bool) -> bool {
        self.is_meant_as_roll(inline, asked) || inline.inner().any(|it| self.has_dice(it, asked))
    }

    fn is_meant_as_roll(&self, inline: &Inline<'_>, asked: bool) -> bool {
        let own = inline.sketch();
        let own = Typed::new(&own).dice;
        if inline.fault == Some(Fault::Unclosed) {
            let first = own.split_whitespace().next().unwrap_or_default();
            return first.contains(char::is_numeric) && !inline.text.starts_with('[');
        }
        let has_own_digits = || {
            let inner = inline.inner().map(|it| it.text.matches(char::is_numeric).count());
            inline.text.matches(char::is_numeric).count() > inner.sum()
        };
        !own.is_empty() && (asked || has_own_digits() || self.read(own).is_ok())
    }

    /// One secret makes the whole nest secret, since each total tells of those inside it.
    fn is_secret(&self, inline: &Inline<'_>) -> bool {
        let own = inline.sketch();
        let typed = Typed::new(&own);
        typed.is_secret
            || inline.label.is_some_and(Roll::says_secret)
            || self.read(typed.dice).map_or_else(|_| typed.may_be_secret(), |it| it.is_secret())
            || inline.inner().any(|inner| self.is_secret(inner))
    }
}

/// A post while it is being rolled.
struct Post {
    reader: Reader,
    /// The characters that each result may take.
    room: usize,
    counts_for_call: bool,
    secret: Reply,
    totals: Vec<i64>,
    act: Option<Act>,
    faults: Vec<Refusal>,
}

impl Post {
    fn outermost(&mut self, tx: &mut Transaction<'_>, inline: &Inline<'_>) -> Result<()> {
        let has_inner = inline.inner().next().is_some();
        let is_prose = has_inner && !self.reader.is_meant_as_roll(inline, false);
        if is_prose || inline.fault == Some(Fault::Unclosed) {
            if !is_prose {
                self.report(tx, inline, Refusal::new("This [[ is never closed. End it with ]]."));
            }
            for inner in inline.inner() {
                if self.reader.has_dice(inner, false) {
                    self.outermost(tx, inner)?;
                }
            }
            return Ok(());
        }
        let Some((roll, report, first)) = self.roll(tx, inline)? else { return Ok(()) };
        self.totals.extend(report.totals());
        let room = self.room;
        let reply = self.reply(tx);
        reply.extend(inline.label.map(|label| Line::new().strong(shortened(label, 100))));
        tell(reply, &roll, &report, room);
        if self.counts_for_call {
            self.act = calls::count_roll(tx, &roll, first, false)?.or(self.act.take());
        }
        Ok(())
    }

    /// Rolls what is inside it and then itself, and gives the place of its own first die.
    /// What cannot be read is reported, and gives nothing.
    fn roll(
        &mut self,
        tx: &mut Transaction<'_>,
        inline: &Inline<'_>,
    ) -> Result<Option<(Roll, Report, usize)>> {
        if inline.fault.is_some() {
            let why = format!("Rolls can be at most {MAX_DEPTH} levels deep, each closed by ]].");
            self.report(tx, inline, Refusal::new(why));
            return Ok(None);
        }
        let mut numbers = Vec::new();
        for inner in inline.inner() {
            let Some((roll, report, first)) = self.roll(tx, inner)? else { return Ok(None) };
            let room = self.room;
            if tx.dice.rolled.len() > first || roll.is_doubtful() {
                let reply = self.reply(tx);
                let lines = roll_text::lines(&report, room).into_iter();
                reply.extend(lines.map(|line| Line::new().faint("Inside: ").then(line)));
                reply.extend(roll_text::note(&roll));
            }
            let [total] = report.totals()[..] else {
                self.report(tx, inner, Refusal::new("A roll inside another must have one total."));
                return Ok(None);
            };
            numbers.push(total);
        }
        let text = inline.filled(numbers.into_iter());
        let typed = Typed { is_secret: tx.dice.in_secret, ..Typed::new(&text) };
        let why = match self.reader.read(typed.dice) {
            Ok(roll) if typed.is_secret || !roll.is_secret() => {
                let first = tx.dice.rolled.len();
                let report = roll.roll(&mut tx.dice)?;
                return Ok(Some((roll, report, first)));
            }
            Ok(_) => {
                Refusal::new("This is secret, but what is inside it was not. Start it with secret.")
            }
            Err(error) => typed.refusal(&error),
        };
        self.report(tx, inline, why);
        Ok(None)
    }

    fn report(&mut self, tx: &mut Transaction<'_>, inline: &Inline<'_>, why: Refusal) {
        let typed = format!("[[{}]]", shortened(inline.text.trim(), 30));
        let line = Line::new().bad("Not rolled").text(" ").code(typed).text(" ");
        self.reply(tx).say(line.then(why.reason().clone()));
        self.faults.push(why);
    }

    /// Where the roll in hand is told.
    fn reply<'r>(&'r mut self, tx: &'r mut Transaction<'_>) -> &'r mut Reply {
        if !tx.dice.in_secret {
            return &mut tx.reply;
        }
        if self.secret.is_empty() {
            self.secret.heading("In secret");
        }
        &mut self.secret
    }
}
