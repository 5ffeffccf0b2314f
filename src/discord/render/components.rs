//! A message's menus and buttons, and a form's boxes, in Discord's rows.

use serenity::all::{
    ButtonStyle, CreateActionRow, CreateButton, CreateInputText, CreateModal, CreateSelectMenu,
    CreateSelectMenuKind, CreateSelectMenuOption, InputTextStyle,
};
use volley_commands::{Button, ButtonStyle as Style, Form, FormBox, Menu, MenuChoice};

use super::markdown;

const BUTTON_LABEL: usize = 80;
const CHOICE_TEXT: usize = 100;
const BUTTONS_IN_A_ROW: usize = 5;
const ROWS: usize = 5;

pub fn rows(menus: &[Menu], buttons: &[Button]) -> Vec<CreateActionRow> {
    let buttons = buttons.chunks(BUTTONS_IN_A_ROW);
    let buttons = buttons.map(|row| CreateActionRow::Buttons(row.iter().map(button).collect()));
    menus.iter().enumerate().map(menu).chain(buttons).take(ROWS).collect()
}

pub fn form(form: &Form) -> CreateModal {
    let row = |(index, it): (usize, FormBox)| {
        let input = CreateInputText::new(InputTextStyle::Paragraph, it.label, index.to_string())
            .max_length(u16::try_from(it.size).unwrap_or(u16::MAX))
            .required(it.is_required);
        CreateActionRow::InputText(if it.hint.is_empty() {
            input
        } else {
            input.placeholder(it.hint)
        })
    };
    let rows = form.boxes().into_iter().enumerate().map(row).collect();
    CreateModal::new(form.id(), form.title()).components(rows)
}

fn button(button: &Button) -> CreateButton {
    let style = match button.style() {
        Style::Primary => ButtonStyle::Primary,
        Style::Healing => ButtonStyle::Success,
        _ => ButtonStyle::Secondary,
    };
    CreateButton::new(button.id()).label(markdown::label(button.label(), BUTTON_LABEL)).style(style)
}

/// A choice's value is its button's id, so the menu's own id says nothing.
fn menu((index, menu): (usize, &Menu)) -> CreateActionRow {
    let option = |choice: &MenuChoice| {
        let label = markdown::label(choice.button().label(), CHOICE_TEXT);
        let option = CreateSelectMenuOption::new(label, choice.button().id());
        match choice.detail() {
            "" => option,
            detail => option.description(markdown::label(detail, CHOICE_TEXT)),
        }
        .default_selection(choice.is_picked())
    };
    let options = menu.choices().iter().map(option).collect();
    let select =
        CreateSelectMenu::new(format!("menu {index}"), CreateSelectMenuKind::String { options });
    CreateActionRow::SelectMenu(select.placeholder(markdown::label(menu.prompt(), CHOICE_TEXT)))
}
