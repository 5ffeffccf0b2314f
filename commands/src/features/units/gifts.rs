//! `/give` and `/take`: gear, counts and plain belongings.

use volley_rules::internal::Joint;
use volley_rules::internal::keys::{CHARGES, DAMAGE, HEALS, LASTING, NEW, SKIP};
use volley_rules::{Fit, Line, Names, Refusal, Setting, Unit, UnitId};

use super::changes::{after_unit, change, change_each};
use super::goods::{self, Count, Goods};
use super::stocks::Stock;
use super::subject::{self, Subject};
use super::{books, own};
use crate::command::{Command, Done, Secrecy};
use crate::completion::ids;
use crate::context::{Context, Transaction};
use crate::description::{Access, Amendable};
use crate::error::{Result, refuse};
use crate::grammar::Words;
use crate::grammar::groups::{self, Fallen};
use crate::grammar::name::{self, Of};
use crate::grammar::settings::Keys;
use crate::names::{GIVE, JOIN, SET, TAKE};
use crate::outcome::Completion;
use crate::text::excerpt;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::rolls(GIVE, give, "Hand out gear, gold or anything else")
            .access(Access::Partly)
            .takes("gift", "UNITS [N] THING [x2] [on GEAR] [field=value …] [off]")
            .completes(complete_give)
            .example("unit and what it gets, such as: stompa rokkits")
            .details(
                "An unknown name is a plain belonging or a count, such as 10 gold. With fields it \
                 is new gear: damage=1d12, heals=2d4 or armour=+1. A player hands over what their \
                 own unit has.",
            )
            .amendable(Amendable::Change),
        Command::rolls(TAKE, take, "Take gear, gold or anything else from a unit")
            .access(Access::Trusted)
            .takes("thing", "UNITS [N or all] THING")
            .completes(|cx, text| {
                after_unit(cx, text, |unit, said, _| holdings(unit).filter(|_| said < 2).collect())
            })
            .example("unit and what it loses, such as: warhound vulcan")
            .amendable(Amendable::Change),
    ]
}

fn keys(cx: &Context<'_>) -> Keys<'static> {
    Keys::new(cx.game().rules(), &[CHARGES, HEALS, DAMAGE])
}

fn give(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (subject, mut words) = match units_after(tx, Words::new(text), "to")? {
        Some(found) => found,
        None => subject::leading(tx, Words::new(text), "what to give", Fallen::Included)?,
    };
    if words.len() > 1 && words.eat_last(&["off"]) {
        return take_from(tx, &subject, words);
    }
    if words.len() > 2 {
        words.eat_last(&["each"]);
    }
    if !books::keeps(tx, &subject.units) {
        return hand_over(tx, subject, words);
    }
    let (library, keys, system) = (tx.library()?, keys(tx), tx.game().rules().clone());
    let is_bonus = words[0].is_signed() && keys.starts_setting(&words, 0);
    if words.get(1).is_some_and(|word| word.is("=")) || is_bonus && words.len() > 2 {
        refuse!("Name the thing before its numbers. {SET} changes a unit's own stats.");
    }
    let (before, is_signed) = (text[..words.span().start].to_owned(), words[0].is_signed());
    let (gifts, counts) = (library.gift_names(system.id()), own::in_use(tx));
    let on = words.iter().skip(1).position(|word| word.is_any(&["on", "onto"]));
    let length = name_length(&keys, &words);
    let named = words.take(on.map_or(length, |on| length.min(on + 1)));
    let gear = words.eat(&["on", "onto"]).then(|| words.take(keys.name_length(&words)).text());
    let settings = boosts_of_own(&counts, keys.take_all(words)?);
    let has_flag = |(_, value): &&Setting| matches!(&Words::new(value)[..], [_, .., last] if last.is_any(&[SKIP, LASTING]));
    if let Some((key, value)) =
        settings.iter().find(has_flag).filter(|_| !text.contains(['"', '“']))
    {
        refuse!(
            "Gear has no such flag, so {key} would be all of “{}”. If so, put it in quotes.",
            excerpt(value)
        );
    }
    let Goods { name, count, is_new } = Goods::read(named, &[&gifts, &counts])?;
    if matches!(count, Count::All) {
        refuse!("Say how many to give.");
    }
    let typed = name.text();
    let is_plain = settings.is_empty() && gear.is_none();
    if let Some(stock) = Stock::named(typed, &system, &library).filter(|_| is_plain && !is_new) {
        return shift_stock(tx, &subject, &stock, &count, 1);
    }
    let counted = goods::exact(&counts, typed).filter(|_| is_plain);
    // Beside an amount, `gold` is no start of the name of a golden ring.
    let is_begun = || !matches!(count, Count::Amount(_)) && gifts.best(typed).is_some();
    let known = match goods::exact(&gifts, typed) {
        _ if is_new && is_plain => None,
        Some(_) if own::is_among(&gifts, typed) => Some(typed.to_owned()),
        None if is_plain && counted.is_none() && is_begun() => Some(typed.to_owned()),
        known => known,
    };
    if known.is_none() && is_plain && system.takes_number(typed) {
        return shift_stat(tx, &subject, typed, &count, 1);
    }
    if is_signed && counted.is_none() {
        refuse!(
            "A bonus goes after the name, with its stat: sword attack=+2. A count has no sign."
        );
    }
    let is_count = known.is_none() && is_plain;
    if is_count && counted.is_none() && !is_new && matches!(count, Count::Amount(_)) {
        own::refuse_longer_name(tx, &name, &counts)?;
    }
    let name = match known.or(counted) {
        Some(name) => name,
        None => new_name(tx, &name, is_new || !is_plain, &[&gifts, &counts])?.to_owned(),
    };
    if is_count && matches!(count, Count::One) && !text.ends_with(['"', '”']) {
        refuse_copy_number(tx, &before)?;
    }
    let (first, card) = (tx.game().unit(subject.units[0])?.clone(), tx.reply.next_card());
    let done = counting(tx, &subject, &count, &name, |tx, number| {
        let (number, is_belonging) = (number.unwrap_or(1), !matches!(count, Count::Amount(_)));
        change_each(tx, &subject, Joint::Receive, Secrecy::of_stats, |play, unit| match is_count {
            true => play.give_count(unit, (&name, number), is_belonging),
            false => play.give_several(unit, (&name, number), gear, &settings, &library),
        })
    })?;
    let note = own::note_new(tx.game().unit(first.id())?, Some(&first));
    note.into_iter().for_each(|line| tx.reply.small_print_on(card, line));
    Ok(done)
}

/// How many words name a thing and say how many of it.
fn name_length(keys: &Keys<'_>, words: &Words<'_>) -> usize {
    let is_lead = |index: &usize| words[*index].is_count() || words[*index].is(NEW.trim_end());
    let lead = (0..words.len() - 1).take(2).take_while(is_lead).count();
    let mut rest = words.clone();
    rest.take(lead);
    let length = lead + keys.name_length(&rest);
    length + usize::from(words.get(length).is_some_and(|word| word.copies().is_some()))
}

/// Marks the settings that add to units' own stats.
fn boosts_of_own(counts: &Names<String>, mut settings: Vec<Setting>) -> Vec<Setting> {
    let is_own =
        |(key, value): &&mut Setting| value.starts_with(['+', '-']) && own::is_among(counts, key);
    settings.iter_mut().filter(is_own).for_each(|(key, _)| key.insert_str(0, NEW));
    settings
}

/// The name of something that nothing here has, unless it looks like anything else.
fn new_name<'t>(
    cx: &Context<'_>,
    words: &Words<'t>,
    is_forced: bool,
    known: &[&Names<String>; 2],
) -> Result<&'t str, Refusal> {
    let name = name::free(words, Of::Thing)?;
    if is_forced {
        return Ok(name);
    }
    own::refuse_slip(cx, name, known)?;
    let is_count = |it: &&crate::grammar::Word<'_>| it.is_numeric() && !it.is_signed();
    let doubt = if words.iter().any(|word| word.is_any(&["and", "&", "+"])) {
        "Give one thing at a time."
    } else if words.iter().any(|word| is_count(&word)) {
        "A count comes before the thing, as in 10 gold."
    } else if words.iter().any(|word| word.is_any(&["to", "from", "each", "for"])) {
        "Name the units first, and then the thing."
    } else {
        return Ok(name);
    };
    refuse!("{doubt} If “{}” is all one name, put it in quotes.", excerpt(name))
}

/// Refuses the `goblin 2` of `goblin 2 gold`, where `goblin` is a unit too.
fn refuse_copy_number(cx: &Context<'_>, whom: &str) -> Result<(), Refusal> {
    let (names, words) = (cx.unit_names(), Words::new(whom));
    let [_, .., last] = &words[..] else { return Ok(()) };
    let base = names.pick(words.text_of(0..words.len() - 1));
    if last.is_numeric() && base.is_ok() && base != names.pick(words.text()) {
        refuse!(
            "“{0}” could be a count, or part of a unit's name. Put a count after the unit's whole \
             name: {1} 1 ….",
            last.text,
            excerpt(words.text())
        );
    }
    Ok(())
}

fn take(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (subject, words) = match units_after(tx, Words::new(text), "from")? {
        Some(found) => found,
        None => subject::leading(tx, Words::new(text), "what to take", Fallen::LeftOut)?,
    };
    take_from(tx, &subject, words)
}

fn take_from(tx: &mut Transaction<'_>, subject: &Subject, words: Words<'_>) -> Result<Done> {
    books::require(tx, &subject.units)?;
    let had = held_by(tx, &subject.units);
    let Goods { name, count, .. } = Goods::read(words, &[&had])?;
    let name = name.text();
    if let Some(stock) = Stock::named(name, tx.game().rules(), &tx.library()?) {
        return shift_stock(tx, subject, &stock, &count, -1);
    }
    if goods::exact(&had, name).is_none() && tx.game().rules().takes_number(name) {
        return shift_stat(tx, subject, name, &count, -1);
    }
    counting(tx, subject, &count, name, |tx, number| {
        change_each(tx, subject, Joint::GiveUp, Secrecy::of_stats, |play, unit| {
            play.take_several(unit, name, number)
        })
    })
}

/// A player passes what their own unit has to each of some others.
fn hand_over(tx: &mut Transaction<'_>, mut subject: Subject, words: Words<'_>) -> Result<Done> {
    let own: Vec<&Unit> = tx.own_units().into_iter().filter(|it| books::is_own(tx, it)).collect();
    let giver = match own.iter().find(|unit| !subject.units.contains(&unit.id())).or(own.first()) {
        Some(unit) => unit.id(),
        None => {
            let reason = "Only a GM can hand things out. A player hands over what their unit has.";
            return Err(Refusal::new(reason).with_example(JOIN).into());
        }
    };
    if subject.units == [giver] {
        books::require(tx, &subject.units)?;
    }
    subject.units.retain(|unit| *unit != giver);
    let takers = subject.units.clone();
    let had = held_by(tx, &[giver]);
    let Goods { name, count, .. } = Goods::read(words, &[&had])?;
    let (library, game) = (tx.library()?, tx.game().clone());
    let stock = Stock::named(name.text(), game.rules(), &library);
    let is_held = stock.is_some() || goods::exact(&had, name.text()).is_some();
    if !is_held && game.rules().is_stat(name.text()) {
        refuse!("{} is a stat, which cannot be handed over.", excerpt(name.text()));
    }
    if matches!(count, Count::All) && takers.len() > 1 {
        refuse!("Say how many each of them gets.");
    }
    subject.units.push(giver);
    let giver_alone = Subject { units: vec![giver], is_telling: false };
    counting(tx, &giver_alone, &count, name.text(), |tx, number| {
        change(tx, &subject, Secrecy::of_stats, |play| {
            let Some(stock) = &stock else {
                let mut pairs = takers.iter().map(|taker| [giver, *taker]);
                return pairs.try_for_each(|pair| play.hand_over(pair, name.text(), number));
            };
            let giver = game.unit(giver)?;
            let each = number.unwrap_or(stock.held_by(giver));
            stock.shift(play, giver, -each * takers.len() as i64, &library)?;
            takers.iter().try_for_each(|it| stock.shift(play, game.unit(*it)?, each, &library))
        })
    })
}

/// Adds to one of the system's own stats, or with a `sign` of -1 takes from it.
fn shift_stat(
    tx: &mut Transaction<'_>,
    subject: &Subject,
    stat: &str,
    count: &Count,
    sign: i64,
) -> Result<Done> {
    if matches!(count, Count::One | Count::All) {
        refuse!("{} is a stat. Say how much of it, or use {SET}.", excerpt(stat));
    }
    let (library, game) = (tx.library()?, tx.game().clone());
    counting(tx, subject, count, stat, |tx, number| {
        let number = number.unwrap_or(1);
        let settings = [(format!("{stat}+"), (sign * number).to_string())];
        change_each(tx, subject, Joint::Change, Secrecy::of_stats, |play, id| {
            let unit = game.unit(id)?;
            match unit.number_named(stat).filter(|has| sign < 0 && *has < number) {
                Some(has) => refuse!("{} has only {has} {stat}.", unit.name()),
                None => play.set(id, &settings, &library),
            }
        })
    })
}

/// Adds to a stock, or with a `sign` of -1 takes from it.
fn shift_stock(
    tx: &mut Transaction<'_>,
    subject: &Subject,
    stock: &Stock,
    count: &Count,
    sign: i64,
) -> Result<Done> {
    let (library, game) = (tx.library()?, tx.game().clone());
    counting(tx, subject, count, &stock.pool, |tx, number| {
        change_each(tx, subject, Joint::Change, Secrecy::of_stats, |play, id| {
            let unit = game.unit(id)?;
            stock.shift(play, unit, sign * number.unwrap_or(stock.held_by(unit)), &library)
        })
    })
}

/// Makes a change with the number that `count` comes to, which for all is `None`.
fn counting(
    tx: &mut Transaction<'_>,
    subject: &Subject,
    count: &Count,
    what: &str,
    change: impl FnOnce(&mut Transaction<'_>, Option<i64>) -> Result<Done>,
) -> Result<Done> {
    let (number, working): (Option<i64>, Option<Line>) = match count {
        Count::One => (Some(1), None),
        Count::All => (None, None),
        Count::Copies(count) => (Some(*count), None),
        Count::Amount(amount) => {
            own::roll(tx, amount, &subject.units).map(|(total, working)| (Some(total), working))?
        }
    };
    // Dice that came to nothing must not be refused, or they could be rolled again.
    if let (Some(..=0), Some(working)) = (number, &working) {
        tx.reply.heading("Nothing changes hands");
        tx.reply.small_print(working.clone());
        return super::changes::change(tx, subject, Secrecy::of_stats, |_| Ok(()));
    }
    let card = tx.reply.next_card();
    let done = change(tx, number.map(|it| goods::check_count(it, what)).transpose()?)?;
    working.into_iter().for_each(|line| tx.reply.small_print_on(card, line));
    Ok(done)
}

/// All that can be taken from any of these units.
fn held_by(cx: &Context<'_>, units: &[UnitId]) -> Names<String> {
    let units = units.iter().filter_map(|id| cx.game().unit(*id).ok());
    let all: std::collections::BTreeSet<String> = units.flat_map(Unit::holding_ids).collect();
    let mut names = Names::new("belonging");
    all.iter().for_each(|id| names.push(id.clone(), id, id));
    names
}

fn holdings(unit: &Unit) -> impl Iterator<Item = String> + use<> {
    let spelt = |id: String| if id.contains([' ', ',', '=']) { format!("\"{id}\"") } else { id };
    unit.holding_ids().into_iter().map(spelt)
}

/// The units of `potion to Dan` or `potion from Dan`, and the other words. A line that starts with
/// a unit has none.
fn units_after<'t>(
    cx: &Context<'_>,
    mut words: Words<'t>,
    link: &str,
) -> Result<Option<(Subject, Words<'t>)>, Refusal> {
    let names = cx.unit_names();
    let Some(to) =
        words.iter().rposition(|word| word.is(link)).filter(|to| (1..words.len() - 1).contains(to))
    else {
        return Ok(None);
    };
    let is_group = || subject::take(cx, &mut words.clone(), 1, Fallen::Included).is_ok();
    if groups::starts(&words, &names) && is_group() {
        return Ok(None);
    }
    let leader = words.longest(&names, 0, to).filter(|(length, _)| *length < to);
    if leader.map(|(_, fit)| fit)
        >= words.longest(&names, to + 1, words.len()).map(|(_, fit)| fit).or(Some(Fit::Prefix))
    {
        return Ok(None);
    }
    let mut rest = words.cut(to..usize::MAX);
    rest.take(1);
    let subject = subject::take(cx, &mut rest, 0, Fallen::Included)?;
    if !rest.first().is_none_or(|word| word.is_any(&["on", "onto", "with"]))
        && !keys(cx).starts_setting(&rest, 0)
    {
        rest.finish()?;
    }
    words.append(rest);
    Ok(Some((subject, words)))
}

fn complete_give(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    after_unit(cx, text, |unit, said, head| {
        if !books::keeps(cx, &[unit.id()]) {
            return cx.own_units().into_iter().flat_map(holdings).filter(|_| said < 2).collect();
        }
        let (gear, counts) = (ids(&cx.game().gear_names(unit)), ids(&own::in_use(cx)));
        if head.ends_with(" on ") {
            return gear;
        }
        if said == 1 && Words::new(head).last().is_some_and(|word| word.is_numeric()) {
            return counts;
        }
        if said > 0 {
            return gear.iter().map(|id| format!("on {id}")).chain(["x2".to_owned()]).collect();
        }
        let gifts =
            cx.library().map(|it| ids(&it.gift_names(unit.system_id()))).unwrap_or_default();
        let taken = ids(&unit.belonging_names()).into_iter().map(|id| format!("{id} off"));
        // A unit whose hands are full is refused every gift, and can still give something up.
        let (first, rest) = gifts.split_at(gifts.len().min(3));
        first.iter().cloned().chain(taken).chain(counts).chain(rest.iter().cloned()).collect()
    })
}
