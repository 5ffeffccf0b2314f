//! The panel's menus.

use volley_rules::{Action, Unit};

use super::draft::{Draft, Variant};
use crate::context::Context;
use crate::controls::{Menu, MenuChoice};
use crate::features::options::{self, Offer};
use crate::features::screen::PAGE;
use crate::grammar::spelling;
use crate::names::TURN;
use crate::text::plain;

const MOST_MENUS: usize = 4;
const MOST_CHOICES: usize = 25;

/// A choice before it has its button.
struct Choice {
    offer: Offer,
    detail: String,
    is_picked: bool,
}

pub(super) fn of_turn(cx: &Context<'_>, draft: &Draft<'_>, page: usize) -> Vec<Menu> {
    let (game, unit) = (cx.game(), draft.unit);
    let pick = |label: String, action: &Action| {
        Offer::with_text(label, TURN, spelling::attack(action)).by(unit)
    };
    let target = draft.attack.as_ref().map(|(foe, _)| foe.id());
    let again = match &draft.attack {
        Some((_, action)) => pick(String::new(), action),
        None => Offer::new("", TURN).by(unit),
    };
    let mut menus: Vec<Menu> = Vec::new();

    let foes = options::foes(game, unit, None);
    if foes.len() > 1 {
        let choice = |foe: &&Unit| {
            let gap = unit
                .distance(foe)
                .map(|gap| format!(" · {}", game.measure().at_most(gap)))
                .unwrap_or_default();
            let detail = plain(&foe.health_line().show(&cx.viewer())) + &gap;
            let offer = pick(foe.name().to_owned(), &draft.on(game, foe));
            Choice { offer, detail, is_picked: Some(foe.id()) == target }
        };
        menus.extend(menu(cx, "Target…", &foes, choice, &again, page));
    }
    let weapons = draft.weapons(game);
    if weapons.len() > 1 {
        let choice = |it: &Variant| Choice {
            is_picked: it.is_picked,
            ..pick(it.name.clone(), &it.action).into()
        };
        menus.extend(menu(cx, "Weapon…", &weapons, choice, &again, page));
    }
    // Discord takes no second pick of a row that it shows as picked.
    let choice = |it: &Variant| match it.is_picked {
        true => pick(format!("Without {}", it.name), &it.action).into(),
        false => pick(it.name.clone(), &it.action).into(),
    };
    let prompt = if game.rules().is_from_file() {
        "Options for the attack…"
    } else {
        "Attack with an ability…"
    };
    menus.extend(menu(cx, prompt, &draft.abilities(game), choice, &again, page));

    let (uses, moves) = (options::uses(game, unit), options::moves(game, unit, target).collect());
    if menus.len() + 2 > MOST_MENUS {
        menus.extend(deeds(cx, unit, "Use or move now…", [uses, moves].concat(), &again, page));
    } else {
        menus.extend(deeds(cx, unit, "Use now…", uses, &again, page));
        menus.extend(deeds(cx, unit, "Move now…", moves, &again, page));
    }
    menus
}

/// A menu whose choices are taken at once. `again` opens the same panel.
pub(super) fn deeds(
    cx: &Context<'_>,
    unit: &Unit,
    prompt: &str,
    offers: Vec<Offer>,
    again: &Offer,
    page: usize,
) -> Option<Menu> {
    menu(cx, prompt, &offers, |offer| offer.clone().by(unit).into(), again, page)
}

pub(super) fn units(cx: &Context<'_>, units: &[&Unit], page: usize) -> Option<Menu> {
    let choice = |unit: &&Unit| Choice {
        detail: plain(&unit.health_line().show(&cx.viewer())),
        ..Offer::new(unit.name(), TURN).by(unit).into()
    };
    menu(cx, "Unit…", units, choice, &Offer::new("", TURN), page)
}

/// One page of a list. Where there are others, its last choice turns to the next.
fn menu<T>(
    cx: &Context<'_>,
    prompt: &str,
    all: &[T],
    choice: impl Fn(&T) -> Choice,
    again: &Offer,
    page: usize,
) -> Option<Menu> {
    let length = if all.len() > MOST_CHOICES { MOST_CHOICES - 1 } else { MOST_CHOICES };
    let pages = all.len().div_ceil(length);
    let shown = all.chunks(length).nth(page.checked_rem(pages)?)?.iter().map(choice);
    let next = (pages > 1).then(|| {
        let text = format!("{} {PAGE} {}", again.whole_text(), page % pages + 2);
        Choice::from(Offer::with_text("Others…", TURN, text.trim_start().to_owned()))
    });
    let mut choices: Vec<MenuChoice> = Vec::new();
    for Choice { offer, detail, is_picked } in shown.chain(next) {
        let button = offer.button(cx, cx.this_turn(), &cx.viewer());
        if let Some(button) =
            button.filter(|it| choices.iter().all(|other| other.button.id != it.id))
        {
            choices.push(MenuChoice { button, detail, is_picked });
        }
    }
    (!choices.is_empty()).then(|| Menu { prompt: prompt.to_owned(), choices })
}

impl From<Offer> for Choice {
    fn from(offer: Offer) -> Self {
        Self { offer, detail: String::new(), is_picked: false }
    }
}
