//! `/join` and `/add`.

use volley_rules::internal::System;
use volley_rules::{Library, Line, Refusal, Setting, Side, Unit, UnitId, Viewer};

use super::particulars::{Particulars, TWO_COUNTS};
use super::{books, cast, own, stats, templates};
use crate::command::{Answer, Command, Done, Event, Secrecy};
use crate::completion::{finish_with, ids, owned};
use crate::context::{Context, Transaction};
use crate::controls::ButtonStyle;
use crate::description::{Access, Amendable};
use crate::error::{Result, refuse};
use crate::features::{campaigns, setup, sheets};
use crate::grammar::name::{self, Of};
use crate::grammar::settings::{FLAGS, Keys, MARKING_FLAGS, NAMING};
use crate::grammar::{Word, Words, spelling};
use crate::names::{ADD, JOIN, REMOVE, STATUS};
use crate::outcome::Completion;
use crate::reply::{Reply, ValidFor};
use crate::table::sight;
use crate::text::{excerpt, first_word, shortened};
use volley_rules::internal::keys::{ALLY, NAME, SIDE};

const MAX_COPIES: u64 = 100;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::rolls(JOIN, join, "Bring your unit to the table")
            .takes("unit", "[TEMPLATE] [as NAME] [stat=value …]")
            .completes(complete_join)
            .example("template or saved sheet, and a name, such as: warhound as Tankred")
            .details(
                "Takes a template, one of your saved sheets, or your unit in the campaign's cast; \
                 with none, the system's default unit. A player has one unit a table.",
            ),
        Command::rolls(ADD, add, "Add enemies, or allies")
            .access(Access::Starter)
            .takes(
                "unit",
                "TEMPLATE [x3] [as NAME] [ally] [hidden] [shared] [reserve] [stat=value …]",
            )
            .completes(complete_add)
            .example("template, how many, and any stats, such as: stompa x2 hp=8")
            .details(
                "Also takes at X,Y, owner=@member and initiative=N, and a saved sheet or one of \
                 the cast. An unknown name with stats makes a blank unit. Players see no numbers \
                 of a hidden unit, and nothing of a reserve, which with round=3 arrives by itself.",
            )
            .amendable(Amendable::Arrival),
    ]
}

/// What the Join button asks before it takes a member into a fight that is under way.
fn confirm_joining(cx: &Context<'_>) -> Result<Answer> {
    cx.require_trust("bring a unit into a running fight")?;
    let mut reply = Reply::titled("Join a fight that is under way?");
    reply.say(format!(
        "It is round {}. Your unit would enter now, and could be attacked.",
        cx.game().round()
    ));
    let join = cx.this_turn().button("Yes, join now", JOIN.as_str(), JOIN.as_str());
    reply.buttons.extend(join.map(|button| button.styled(ButtonStyle::Primary)));
    Ok(Answer::private(reply))
}

/// The member's display name, where it can be a unit's and no unit has it.
fn display_name(cx: &Context<'_>) -> Option<Setting> {
    let name = Unit::clean_name(&shortened(&cx.member().ok()?.name, 40)).ok()?;
    (!cx.game().has_unit_called(&name)).then(|| (NAME.to_owned(), name))
}

pub(crate) fn join(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let pressed = tx.pressed().filter(|_| text.is_empty());
    if pressed == Some(ValidFor::Always) && tx.game().is_running() && tx.own_units().is_empty() {
        return Ok(confirm_joining(tx)?.into());
    }
    let (library, mut words) = (tx.library()?, Words::new(text));
    let keys = Keys::new(&tx.fight_system()?, &[]);
    let is_bare =
        words.first().is_none_or(|word| word.is_any(&NAMING)) || keys.starts_setting(&words, 0);
    let typed = words.take(if is_bare { 0 } else { templates::name_length(tx, &words) });
    let member = match text.is_empty() {
        true => campaigns::own_unit(tx, tx.fight_system()?.id()),
        false => campaigns::find(tx, typed.text(), &library).filter(|_| !is_copy(&words)),
    };
    if let Some(member) = member.cloned() {
        return cast::bring(tx, &member, words, Particulars::default());
    }
    let sheet = sheets::find(tx, typed.text(), &library)?;
    let (system, template) = match &sheet {
        Some(sheet) => (library.system(sheet.system_id())?.clone(), sheet.template().to_owned()),
        None if is_bare => {
            let system = tx.fight_system()?;
            let template = library.default_template(system.id())?.to_owned();
            (system, template)
        }
        None => {
            templates::find(tx, &library, typed.text()).map_err(|why| match why.candidates() {
                // With no template like it, the word was most likely meant as a name.
                Some((_, [])) => why.with_example(match first_word(text) {
                    (first, rest) if templates::find(tx, &library, first).is_ok() => {
                        format!("{JOIN} {first} as {rest}")
                    }
                    _ => format!("{JOIN} as {text}"),
                }),
                _ => why,
            })?
        }
    };
    templates::require_local(tx, sheet.as_ref().map_or(&template, Unit::name), &system)?;
    let particulars = Particulars::read(tx, &system, words)?;
    if sheet.is_none()
        && !is_bare
        && !templates::is_meant(typed.text(), &template, particulars.stats(&system))
    {
        let reason = format!(
            "With stats, name a template in full, or put “as” before a name: “{}” only begins {template}.",
            excerpt(typed.text())
        );
        return Err(Refusal::new(reason).with_example(format!("{JOIN} as {text}")).into());
    }
    let stats = particulars.stats(&system);
    let Particulars { mut settings, copies, name, .. } = particulars;
    settings.extend(pressed.and_then(|_| display_name(tx)));
    let system = system.id();
    if copies.is_some_and(|copies| copies > 1) {
        refuse!("{JOIN} brings one unit. A GM can {ADD} more.");
    }
    books::require_gm_for_sides(tx, &settings)?;
    if sheet.is_some() || !books::are_looks(&settings) {
        tx.require_trust("choose a unit's stats")?;
    } else if library.is_monster(library.system(system)?, &template) {
        tx.require_trust(&format!("join as {template}, which is a monster"))?;
    }
    if tx.game().is_running() {
        tx.require_trust("bring a unit into a running fight")?;
    }
    if tx.may_start() {
        setup::ensure_fight(tx, system)?;
    }
    // A GM who plays several units names each.
    if let Some(own) = tx.own_units().first().filter(|own| own.system_id() == system)
        && !(tx.is_gm() && name.is_some() && !tx.table.state.auto_setup)
    {
        let reason = format!(
            "You already play {} here, and a player has one unit a table. A GM can {REMOVE} it.",
            own.name()
        );
        return Err(Refusal::new(reason).with_example(format!("{STATUS} {}", own.id())).into());
    }

    let (id, own) = (tx.table.new_unit_id(), setup::own_settings(tx)?);
    let settings = [own.clone(), settings].concat();
    let unit = match &sheet {
        Some(sheet) => sheet.travelling(id, &settings, &library)?,
        None => library.recruit(system, &template, id, &settings)?,
    };
    let plain = [own, vec![(NAME.to_owned(), shortened(unit.name(), 40))]].concat();
    let model = library
        .recruit(system, &template, id, &plain)
        .or_else(|_| library.blank(system, unit.name(), id, &plain))?;
    let differences = unit.differences(&model);
    refuse_namesake(tx, name.as_deref().or(sheet.as_ref().map(Unit::name)))?;
    let names = stats::names(tx);
    tx.play(|play| play.add(unit))?;
    stats::tell_renumbered(tx, names, &[]);
    let unit = tx.cx.game().unit(id)?;
    let mut lines = vec![Line::from("Played by ").strong(&tx.member()?.name)];
    if !differences.is_empty() {
        let listed = Line::from("Unlike the template: ").then(Line::join(differences, " · "));
        lines.push(unit.veil(listed, ""));
    }
    tx.reply.extend(lines.into_iter().map(|line| unit.if_seen(line)));
    let is_doubtful = is_bare && name.is_some();
    tx.reply.extend(is_doubtful.then(|| templates::note_on_name(&library, unit)).flatten());
    tx.reply.extend(stats::note_on_name(unit, stats));
    let new = own::note_new(unit, sheet.as_ref());
    new.into_iter().for_each(|line| tx.reply.small_print(line));
    let credit = templates::credit(unit, &template).filter(|_| sheet.is_none());
    credit.into_iter().for_each(|line| tx.reply.small_print(line));
    Ok(Done::logged(Event::Changed, Secrecy::of_stats(unit)))
}

fn add(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (library, mut words) = (tx.library()?, Words::new(text));
    let mut leading = Particulars::read_leading(tx, &library, &mut words);
    let named = words.take(templates::name_length(tx, &words));
    let (typed, here) = (named.text(), tx.fight_system()?);
    let asks_for_copies = || leading.copies.is_some() || is_copy(&words);
    let is_template = || templates::find(tx, &library, typed).is_ok();
    let member = campaigns::find(tx, typed, &library);
    if let Some(member) = member.filter(|_| !(asks_for_copies() && is_template())).cloned() {
        tx.require_gm(&format!("use {ADD}"))?;
        return cast::bring(tx, &member, words, leading);
    }
    if let Some(sheet) = sheets::find_for_gm(tx, typed, &library)? {
        return add_sheet(tx, &sheet, words, leading);
    }
    let given = Particulars::read(tx, &here, words.clone()).unwrap_or_default();
    let (stats, is_several) = (given.stats(&here), given.copies.or(leading.copies) > Some(1));
    // With stats, a book's Bandit is a unit of its own, and not another game's.
    let is_meant = |(system, id): &(System, String)| {
        (templates::is_meant(typed, id, stats) || is_several && templates::is_plural(typed, id))
            && (stats == 0 && !here.is_freeform() || *system == here || !templates::is_settled(tx))
    };
    let (system, template) = match templates::find(tx, &library, typed) {
        Ok(found) if is_meant(&found) => (found.0, Some(found.1)),
        _ if lists_templates(tx, &library, &named) => refuse!("Add one kind of unit at a time."),
        Err(_) if here.is_freeform() && tx.game().has_fight() => (here, None),
        Err(unknown) if stats == 0 && !words.iter().any(|word| word.is_numeric()) => {
            let slip = match &named[..] {
                [_, .., stat, value] if value.is_numeric() => {
                    stat.as_slip_among(&here.setting_names())
                }
                _ => None,
            };
            return Err(slip.unwrap_or(unknown).into());
        }
        _ => (here, None),
    };
    templates::require_local(tx, template.as_deref().unwrap_or(typed), &system)?;
    let particulars = Particulars::read(tx, &system, words)?;
    let is_unknown = template.is_none() && particulars.stats(&system) == 0 && !system.is_freeform();
    let has_side = [SIDE, ALLY].iter().any(|key| particulars.has(key) || leading.has(key));
    let (system, Particulars { mut settings, copies, name, spreads }) = (system.id(), particulars);
    settings.append(&mut leading.settings);
    if is_unknown {
        library.blank(system, typed, UnitId::new(0), &settings)?;
        return Err(library.templates(Some(system)).unknown(typed).into());
    }
    let copies = count_copies(leading.copies, copies, name.as_deref())?;
    setup::ensure_fight(tx, system)?;
    tx.require_gm(&format!("use {ADD}"))?;
    let mut model = match &template {
        Some(template) => library.recruit(system, template, UnitId::new(0), &settings)?,
        None => library.blank(system, name::free(&named, Of::Unit)?, UnitId::new(0), &settings)?,
    };
    // A quest's first unit is its readers' own.
    if model.is_shared()
        && !has_side
        && sight::side(tx.game(), Side::Players, &Viewer::Public).is_empty()
    {
        model = model.changed(&[(ALLY.to_owned(), "yes".to_owned())], &library)?;
    }
    let names = stats::names(tx);
    place(tx, &model, copies, spreads, name.as_deref())?;
    match &template {
        Some(template) => {
            templates::credit(&model, template).into_iter().for_each(|it| tx.reply.small_print(it));
        }
        None => {
            let note = "No template has that name, so it is a blank unit with the stats given.";
            tx.reply.say(model.if_seen(model.veil(Line::new().faint(note), "")));
        }
    }
    tx.reply.extend(stats::note_on_name(&model, stats));
    let count = named.first().and_then(Word::spelt_number).filter(|_| named.len() > 1);
    if let Some(count @ 2..) = count.filter(|_| template.is_none() && copies == 1) {
        let note = format!("Read as one unit's name. For {count} units, add x{count}.");
        tx.reply.say(model.if_seen(Line::new().faint(note)));
    }
    own::note_new(&model, None).into_iter().for_each(|line| tx.reply.small_print(line));
    stats::tell_renumbered(tx, names, &[]);
    Ok(Done::logged(Event::Changed, Secrecy::of_stats(&model)))
}

/// Whether the words after a name ask for copies, or for a unit of another name.
fn is_copy(words: &Words<'_>) -> bool {
    words.iter().any(|word| word.is_any(&NAMING) || word.copies().is_some())
}

fn add_sheet(
    tx: &mut Transaction<'_>,
    sheet: &Unit,
    words: Words<'_>,
    leading: Particulars,
) -> Result<Done> {
    let library = tx.library()?;
    let system = library.system(sheet.system_id())?;
    templates::require_local(tx, sheet.name(), system)?;
    let Particulars { settings, copies, name, spreads } = Particulars::read(tx, system, words)?;
    let copies = count_copies(leading.copies, copies, name.as_deref())?;
    setup::ensure_fight(tx, system.id())?;
    tx.require_gm(&format!("use {ADD}"))?;
    let settings = [vec![sheets::no_owner()], leading.settings, settings].concat();
    let model = sheet.copy_for_sheet(UnitId::new(0), &settings, &library)?;
    let names = stats::names(tx);
    place(tx, &model, copies, spreads, name.as_deref())?;
    tx.reply.small_print(model.if_seen(Line::new().faint("A copy of a saved sheet")));
    stats::tell_renumbered(tx, names, &[]);
    Ok(Done::logged(Event::Changed, Secrecy::of_stats(&model)))
}

/// How many copies the counts before and after a template's name come to.
fn count_copies(first: Option<u64>, second: Option<u64>, name: Option<&str>) -> Result<u64> {
    let copies = match (first, second) {
        (Some(first), Some(second)) if first != second => refuse!("{TWO_COUNTS}"),
        (first, second) => first.or(second).unwrap_or(1),
    };
    if copies > 1 && name.is_some_and(|name| name.contains(" and ")) {
        refuse!("Copies share one name, and are numbered. Add them one at a time to name each.");
    }
    if !(1..=MAX_COPIES).contains(&copies) {
        refuse!("Add from 1 to {MAX_COPIES} copies at once.");
    }
    Ok(copies)
}

/// Brings copies of `model` to the table. `name` is any that was typed for it.
fn place(
    tx: &mut Transaction<'_>,
    model: &Unit,
    copies: u64,
    spreads: bool,
    name: Option<&str>,
) -> Result<()> {
    let mut units: Vec<Unit> = (0..copies).map(|_| model.with_id(tx.table.new_unit_id())).collect();
    if spreads {
        tx.game().spread(&mut units);
    }
    refuse_namesake(tx, name.filter(|_| copies == 1))?;
    Ok(tx.play(|play| play.add_copies(units))?)
}

/// Whether the words are like `goblin and 2 ogres`.
fn lists_templates(cx: &Context<'_>, library: &Library, words: &Words<'_>) -> bool {
    let Some(at) = words.iter().position(|word| word.is_any(&[",", "and", "&", "+"])) else {
        return false;
    };
    let is_counted = words.get(at + 1).is_some_and(|word| word.is_count());
    [0..at, at + 1 + usize::from(is_counted)..words.len()]
        .into_iter()
        .all(|run| templates::find(cx, library, words.text_of(run)).is_ok())
}

fn refuse_namesake(cx: &Context<'_>, name: Option<&str>) -> Result<(), Refusal> {
    match name {
        Some(name) if cx.game().has_unit_called(name) => {
            refuse!(
                "There is already a unit called {}. Choose another name with “as”.",
                excerpt(name)
            )
        }
        _ => Ok(()),
    }
}

fn complete_join(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let sheets: Vec<String> =
        sheets::all(cx).unwrap_or_default().iter().map(spelling::name).collect();
    finish_with(text, |head| {
        if head.is_empty() {
            [campaigns::absent_names(cx), sheets.clone(), template_ids(cx)].concat()
        } else {
            let name = cx.member().ok().filter(|_| head.ends_with(' ') && !head.contains("as "));
            let name = name.map(|member| format!("as {}", member.name));
            name.into_iter().chain(setting_words(cx, head)).collect()
        }
    })
}

fn complete_add(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    finish_with(text, |head| match head {
        "" => {
            let sheets = sheets::all(cx).unwrap_or_default();
            let sheets = sheets.iter().map(spelling::name).collect();
            [campaigns::absent_names(cx), sheets, template_ids(cx)].concat()
        }
        _ if head.ends_with(' ') => {
            let mut words = [owned(&["x2"]), owned(&FLAGS), owned(&MARKING_FLAGS[..1])].concat();
            let typed = Words::new(head);
            words.retain(|word| {
                !typed.iter().any(|it| it.is(word) || word == "x2" && it.copies().is_some())
            });
            [words, setting_words(cx, head)].concat()
        }
        _ => setting_words(cx, head),
    })
}

/// The settings that may follow `head`, as its template has them, or else the default unit.
fn setting_words(cx: &Context<'_>, head: &str) -> Vec<String> {
    let model = || -> Result<Unit> {
        let (library, mut words) = (cx.library()?, Words::new(head));
        let (system, template) = match templates::find(
            cx,
            &library,
            words.take(templates::name_length(cx, &words)).text(),
        ) {
            Ok(found) => found,
            Err(_) => {
                let system = cx.fight_system()?;
                let template = library.default_template(system.id())?.to_owned();
                (system, template)
            }
        };
        Ok(library.recruit(system.id(), &template, UnitId::new(0), &[])?)
    };
    model().map(|unit| stats::words(cx, &unit, head)).unwrap_or_default()
}

/// The templates of the fight's system, or until it has one of every system, the table's first.
fn template_ids(cx: &Context<'_>) -> Vec<String> {
    let (Ok(library), Ok(system)) = (cx.library(), cx.fight_system()) else { return Vec::new() };
    let here = ids(&library.templates(Some(system.id())));
    if templates::is_settled(cx) { here } else { [here, ids(&library.templates(None))].concat() }
}
