//! `/join` and `/add`.

use volley_rules::internal::System;
use volley_rules::{Fit, Library, Line, Refusal, Setting, Unit, UnitId, fold};

use super::stats;
use crate::command::{Answer, Command, Done, Event, Secrecy};
use crate::completion::{finish_with, ids, owned};
use crate::context::{Context, Transaction};
use crate::controls::ButtonStyle;
use crate::description::{Access, Amendable};
use crate::error::{Result, refuse};
use crate::features::{setup, sheets};
use crate::grammar::settings::{FLAGS, Keys};
use crate::grammar::{Words, spelling};
use crate::names::{ADD, JOIN, REMOVE, STATUS};
use crate::outcome::Completion;
use crate::reply::{Reply, ValidFor};
use crate::text::{excerpt, shortened};
use volley_rules::internal::keys::{HIDDEN, NAME, OWNER, RESERVE, SHARED, SIDE};

const MAX_COPIES: u64 = 100;

/// What a player cannot decide about their own unit.
const GM_SETTINGS: [&str; 5] = [SIDE, OWNER, HIDDEN, SHARED, RESERVE];

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::rolls(JOIN, join, "Bring your unit to the table")
            .takes("unit", "[TEMPLATE] [as NAME] [stat=value …]")
            .completes(complete_join)
            .example("template or saved sheet, and a name, such as: warhound as Tankred")
            .details(
                "Takes a template or one of your saved sheets; with neither, the system's \
                 default unit. A player has one unit a table.",
            ),
        Command::rolls(ADD, add, "Add enemies, or allies")
            .access(Access::Starter)
            .takes("unit", "TEMPLATE [x3] [as NAME] [hidden] [shared] [reserve] [stat=value …]")
            .completes(complete_add)
            .example("template, how many, and any stats, such as: stompa x2 hp=8")
            .details(
                "Also takes side=players, pos=X,Y and owner=@member. An unknown name with stats \
                 makes a blank unit. Players see no numbers of a hidden unit, and nothing of a \
                 reserve.",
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
    let keys = Keys::new(tx.game().rules(), &[]);
    let is_bare = words.first().is_none_or(|word| word.is("as")) || keys.starts_setting(&words, 0);
    let typed = words.take(if is_bare { 0 } else { name_length(tx, &words) });
    let sheet = sheets::find(tx, typed.text(), &library)?;
    let (system, template) = match &sheet {
        Some(sheet) => (library.system(sheet.system_id())?.clone(), sheet.template().to_owned()),
        None if is_bare => {
            let system = tx.fight_system()?;
            let template = library.default_template(system.id())?.to_owned();
            (system, template)
        }
        None => template(tx, &library, typed.text()).map_err(|why| match why.candidates() {
            // With no template like it, the word was most likely meant as a name.
            Some((_, all)) if all.len() > 3 => why.with_example(format!("{JOIN} as {text}")),
            _ => why,
        })?,
    };
    let Particulars { mut settings, copies, name } = Particulars::read(tx, &system, words)?;
    settings.extend(pressed.and_then(|_| display_name(tx)));
    let system = system.id();
    if copies > 1 {
        refuse!("{JOIN} brings one unit. A GM can {ADD} more.");
    }
    if settings.iter().any(|(key, _)| GM_SETTINGS.contains(&key.to_lowercase().as_str())) {
        tx.require_gm("choose a unit's side, owner or secrecy")?;
    }
    if sheet.is_some() || settings.iter().any(|(key, _)| key != NAME) {
        tx.require_trust("choose a unit's stats")?;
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
    tx.play(|play| play.add(unit))?;
    let unit = tx.cx.game().unit(id)?;
    let mut lines = vec![Line::from("Played by ").strong(&tx.member()?.name)];
    if !differences.is_empty() {
        let listed = Line::from("Unlike the template: ").then(Line::join(differences, " · "));
        lines.push(unit.veil(listed, ""));
    }
    tx.reply.extend(lines.into_iter().map(|line| unit.if_seen(line)));
    Ok(Done::logged(Event::Changed, Secrecy::of_stats(unit)))
}

fn add(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (library, mut words) = (tx.library()?, Words::new(text));
    // `/add 3 goblin` and `/add x3 goblin` say the same as `/add goblin x3`.
    let leading = words
        .first()
        .filter(|_| words.len() > 1)
        .and_then(|word| word.copies().or(word.text.parse().ok()));
    words.take(leading.is_some().into());
    let typed = words.take(name_length(tx, &words)).text();
    let here = tx.fight_system()?;
    let has_stats = Particulars::read(tx, &here, words.clone()).is_ok_and(|it| it.has_stats(&here));
    // With stats, a book's Troll is a unit of its own, and not whichever template has the
    // word in it.
    let is_meant = |(system, id): &(System, String)| {
        let is_whole = fold(id) == fold(typed) || !id.contains('-') && id.starts_with(&fold(typed));
        !has_stats || is_whole && (*system == here || !tx.game().has_fight())
    };
    let (system, template) = match template(tx, &library, typed) {
        Ok(found) if is_meant(&found) => (found.0, Some(found.1)),
        Err(unknown) if !has_stats && !words.iter().any(|word| word.is_numeric()) => {
            return Err(unknown.into());
        }
        _ => (here, None),
    };
    let particulars = Particulars::read(tx, &system, words)?;
    let is_unknown = template.is_none() && !particulars.has_stats(&system);
    let (system, Particulars { settings, copies, name }) = (system.id(), particulars);
    if is_unknown {
        library.blank(system, typed, UnitId::new(0), &settings)?;
        return Err(library.templates(Some(system)).unknown(typed).into());
    }
    let copies = leading.unwrap_or(copies);
    if !(1..=MAX_COPIES).contains(&copies) {
        refuse!("Add from 1 to {MAX_COPIES} copies at once.");
    }
    setup::ensure_fight(tx, system)?;
    tx.require_gm(&format!("use {ADD}"))?;
    let model = match &template {
        Some(template) => library.recruit(system, template, UnitId::new(0), &settings)?,
        None => library.blank(system, typed, UnitId::new(0), &settings)?,
    };
    let units: Vec<Unit> = (0..copies).map(|_| model.with_id(tx.table.new_unit_id())).collect();
    refuse_namesake(tx, name.as_deref().filter(|_| copies == 1))?;
    let secrecy = units.iter().map(Secrecy::of_stats).fold(Secrecy::Open, Secrecy::max);
    let first = units.first().filter(|_| template.is_none()).map(Unit::id);
    tx.play(|play| play.add_copies(units))?;
    if let Some(blank) = first.and_then(|id| tx.cx.game().unit(id).ok()) {
        tx.reply.say(
            blank.if_seen(
                Line::new().faint(
                    "No template has that name, so it is a blank unit with the stats given.",
                ),
            ),
        );
    }
    Ok(Done::logged(Event::Changed, secrecy))
}

/// What follows a template's name.
struct Particulars {
    settings: Vec<Setting>,
    copies: u64,
    name: Option<String>,
}

impl Particulars {
    fn read(cx: &Context<'_>, system: &System, mut words: Words<'_>) -> Result<Self> {
        let (keys, mut settings, mut copies) = (Keys::new(system, &[]), Vec::new(), 1);
        while let Some(word) = words.first() {
            if let Some(count) = word.copies() {
                copies = count;
                words.take(1);
            } else if words.eat(&["as"]) {
                settings.push((
                    NAME.to_owned(),
                    words.take(keys.name_length(&words)).text().to_owned(),
                ));
            } else if !words.eat(&[",", "and", "with"]) {
                settings.push(keys.take(&mut words)?);
            }
        }
        let name =
            settings.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(NAME)).map(|it| it.1.clone());
        Ok(Self { settings: stats::with_owner(cx, settings)?, copies, name })
    }

    fn has_stats(&self, system: &System) -> bool {
        self.settings.iter().any(|(key, _)| system.is_stat(key))
    }
}

/// How many words name a template, whose system may not be known yet.
fn name_length(cx: &Context<'_>, words: &Words<'_>) -> usize {
    let possible = match cx.game().has_fight() {
        true => std::slice::from_ref(cx.game().rules()),
        false => cx.packs.built_in.systems(),
    };
    let length =
        possible.iter().map(|system| Keys::new(system, &[]).name_length(words)).min().unwrap_or(1);
    let filler =
        words.get(length.saturating_sub(1)).is_some_and(|word| word.is_any(&["with", ","]));
    (length - usize::from(filler && length > 1)).min(words.len())
}

/// The template that `typed` names: one of this table's system, unless only another's fits exactly.
fn template(cx: &Context<'_>, library: &Library, typed: &str) -> Result<(System, String), Refusal> {
    let (local, all) = (library.templates(Some(cx.fight_system()?.id())), library.templates(None));
    let typed = typed
        .strip_suffix('s')
        .filter(|one| all.best(typed).is_none() && all.best(one).is_some())
        .unwrap_or(typed);
    match (local.best(typed).map(|it| it.0), all.best(typed).map(|it| it.0)) {
        (Some(Fit::Exact), _) => local.pick(typed),
        (_, Some(Fit::Exact)) => all.pick(typed),
        (None, _) if !cx.game().has_fight() => all.pick(typed),
        _ => local.pick(typed),
    }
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
            [sheets.clone(), templates(cx)].concat()
        } else {
            let name = cx.member().ok().filter(|_| head.ends_with(' ') && !head.contains("as "));
            let name = name.map(|member| format!("as {}", member.name));
            name.into_iter().chain(setting_words(cx, head)).collect()
        }
    })
}

fn complete_add(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    finish_with(text, |head| match head {
        "" => templates(cx),
        _ if head.ends_with(' ') => {
            let mut words = [owned(&["x2"]), owned(&FLAGS)].concat();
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
        let (system, template) =
            match template(cx, &library, words.take(name_length(cx, &words)).text()) {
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

/// The templates of the fight's system, or with no fight of every system, the table's first.
fn templates(cx: &Context<'_>) -> Vec<String> {
    let Ok(library) = cx.library() else { return Vec::new() };
    let here = ids(&library.templates(Some(cx.game().rules().id())));
    if cx.game().has_fight() { here } else { [here, ids(&library.templates(None))].concat() }
}
