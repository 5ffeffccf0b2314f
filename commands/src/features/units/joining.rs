//! `/join`: a member brings their own unit.

use volley_rules::internal::keys::NAME;
use volley_rules::{Line, Refusal, Setting, Unit};

use super::arrivals::{is_copy, refuse_namesake};
use super::particulars::Particulars;
use super::{books, cast, own, stats, templates};
use crate::command::{Answer, Done, Event, Secrecy};
use crate::context::{Context, Transaction};
use crate::controls::{ButtonStyle, Menu, MenuChoice};
use crate::error::{Result, refuse};
use crate::features::{campaigns, setup, sheets};
use crate::grammar::Words;
use crate::grammar::settings::{Keys, NAMING};
use crate::names::{ADD, JOIN, REMOVE, STATUS};
use crate::reply::{Reply, ValidFor};
use crate::text::{excerpt, first_word, shortened};

/// As many as a menu holds.
const MOST_HEROES: usize = 25;

/// The templates that a player would choose among. Only a system file that marks its monsters tells
/// which those are.
fn heroes(cx: &Context<'_>) -> Vec<String> {
    let (system, library) = (cx.game().rules(), cx.library().ok());
    let Some(library) = library.filter(|_| system.is_from_file()) else { return Vec::new() };
    let templates = library.templates(Some(system.id()));
    let ids = templates.iter().map(|(.., id)| id.to_owned());
    let (monsters, heroes): (Vec<String>, Vec<String>) =
        ids.partition(|id| library.is_monster(system, id));
    if monsters.is_empty() || heroes.len() > MOST_HEROES { Vec::new() } else { heroes }
}

/// While a fight is being set up, a menu to join as each of its system's heroes, if it has several.
pub(crate) fn menu_of_heroes(cx: &Context<'_>) -> Option<Menu> {
    if !cx.game().has_fight() || cx.game().is_running() {
        return None;
    }
    let choice = |id: &String| {
        let button = ValidFor::Always.button(id, &JOIN.with(id), &JOIN.with(id))?;
        Some(MenuChoice { button, detail: String::new(), is_picked: false })
    };
    let choices: Vec<MenuChoice> = heroes(cx).iter().filter_map(choice).collect();
    (choices.len() > 1).then(|| Menu { prompt: "Join as…".to_owned(), choices })
}

/// `cleric as Mira`, from `as Mira the cleric` or `Mira cleric`, where the game tells its heroes.
fn with_template_first(cx: &Context<'_>, text: &str) -> Option<String> {
    let (mut words, heroes) = (Words::new(text), heroes(cx));
    words.eat(&NAMING);
    let is_article = words.first()?.is_any(&["a", "an", "the"]);
    let name = words.take(Keys::of_unit(cx.game().rules()).name_length(&words));
    let mut named = heroes.iter().filter(|id| name.iter().any(|word| word.is(id)));
    let template = named.next().filter(|_| named.next().is_none())?;
    let is_at_an_end = name.first()?.is(template) || name.last()?.is(template);
    let rest =
        name.iter().filter(|word| !word.is(template) && !word.is_any(&["a", "an", "the", ","]));
    let rest: Vec<&str> = rest.map(|word| &text[word.span.clone()]).collect();
    let settings = &text[name.span().end..];
    match rest.is_empty() {
        true => is_article.then(|| format!("{template}{settings}")),
        false => is_at_an_end.then(|| format!("{template} as {}{settings}", rest.join(" "))),
    }
}

/// What the Join button asks before it takes a member into a fight that is under way.
fn confirm_joining(cx: &Context<'_>, text: &str) -> Result<Answer> {
    cx.require_trust("bring a unit into a running fight")?;
    let mut reply = Reply::titled("Join a fight that is under way?");
    reply.say(format!(
        "It is round {}. Your unit would enter now, and could be attacked.",
        cx.game().round()
    ));
    let line = JOIN.with(text);
    let join = cx.this_turn().button("Yes, join now", &line, &line);
    reply.buttons.extend(join.map(|button| button.styled(ButtonStyle::Primary)));
    Ok(Answer::private(reply))
}

/// The member's display name, where it can be a unit's and no unit has it.
fn display_name(cx: &Context<'_>) -> Option<Setting> {
    let name = Unit::clean_name(&shortened(&cx.member().ok()?.name, 40)).ok()?;
    (!cx.game().has_unit_called(&name)).then(|| (NAME.to_owned(), name))
}

pub(crate) fn join(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    // A button that mends a typed line brings what was typed, and no more.
    let pressed =
        tx.pressed().filter(|_| text.is_empty() || heroes(tx).iter().any(|it| it == text));
    if pressed == Some(ValidFor::Always) && tx.game().is_running() && tx.own_units().is_empty() {
        return Ok(confirm_joining(tx, text)?.into());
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
    let is_named =
        sheet.is_some() || !is_bare && templates::find(tx, &library, typed.text()).is_ok();
    if let Some(text) = (!is_named).then(|| with_template_first(tx, text)).flatten() {
        return join(tx, &text);
    }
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
