//! Discord's limits on messages and commands, and Volley's own rule on mentions.

use std::collections::HashSet;

use serde_json::Value;

/// What is wrong with the body of a post or an edit.
pub fn message_problem(body: &Value) -> Result<(), String> {
    within("content", length(&body["content"]), 0, 2_000)?;
    within("nonce", length(&body["nonce"]), 0, 25)?;
    within("embeds", items(&body["embeds"]).len(), 0, 10)?;
    let mut in_embeds = 0;
    for embed in items(&body["embeds"]) {
        let texts = [&embed["title"], &embed["description"], &embed["footer"]["text"]];
        for (text, limit) in texts.into_iter().zip([256, 4_096, 2_048]) {
            within("an embed's text", length(text), 0, limit)?;
            in_embeds += length(text);
        }
    }
    within("all embeds", in_embeds, 0, 6_000)?;
    let shown = in_embeds + length(&body["content"]) + items(&body["attachments"]).len();
    within("the whole message", shown, 1, usize::MAX)?;

    within("rows", items(&body["components"]).len(), 0, 5)?;
    let mut ids = HashSet::new();
    for row in items(&body["components"]) {
        within("a row", items(&row["components"]).len(), 1, 5)?;
        for button in items(&row["components"]) {
            if button["type"] == 3 {
                within("a menu's row", items(&row["components"]).len(), 1, 1)?;
                menu_problem(button)?;
            } else {
                within("a label", length(&button["label"]), 1, 80)?;
            }
            if button["url"].is_string() {
                continue;
            }
            within("a custom id", length(&button["custom_id"]), 1, 100)?;
            require(ids.insert(button["custom_id"].as_str()), "a custom id is used twice")?;
        }
    }
    let mentions = &body["allowed_mentions"];
    require(mentions.is_object(), "there is no allowed_mentions")?;
    within("users to ping", items(&mentions["users"]).len(), 0, 100)?;
    within("kinds to ping", items(&mentions["parse"]).len() + items(&mentions["roles"]).len(), 0, 0)
}

fn menu_problem(menu: &Value) -> Result<(), String> {
    within("a placeholder", length(&menu["placeholder"]), 0, 150)?;
    within("a menu", items(&menu["options"]).len(), 1, 25)?;
    let mut values = HashSet::new();
    items(&menu["options"]).iter().try_for_each(|option| {
        within("an option's label", length(&option["label"]), 1, 100)?;
        within("an option's value", length(&option["value"]), 1, 100)?;
        within("an option's description", length(&option["description"]), 0, 100)?;
        require(values.insert(option["value"].as_str()), "an option's value is used twice")
    })
}

/// What is wrong with a form.
pub fn form_problem(data: &Value) -> Result<(), String> {
    within("a form's id", length(&data["custom_id"]), 1, 100)?;
    within("a form's title", length(&data["title"]), 1, 45)?;
    within("a form's rows", items(&data["components"]).len(), 1, 5)?;
    items(&data["components"]).iter().map(|row| &row["components"][0]).try_for_each(|input| {
        within("a box's label", length(&input["label"]), 1, 45)?;
        within("a box's placeholder", length(&input["placeholder"]), 0, 100)?;
        within("a box", input["max_length"].as_u64().unwrap_or(1) as usize, 1, 4_000)
    })
}

/// What is wrong with the choices of an autocompletion.
pub fn choices_problem(data: &Value) -> Result<(), String> {
    within("choices", items(&data["choices"]).len(), 0, 25)?;
    let mut texts = items(&data["choices"]).iter().flat_map(|it| [&it["name"], &it["value"]]);
    texts.try_for_each(|text| within("a choice", length(text), 1, 100))
}

/// What is wrong with a list of commands, or of one command's options.
pub fn commands_problem(list: &Value, limit: usize) -> Result<(), String> {
    within("commands or options", items(list).len(), 0, limit)?;
    let is_optional = |option: &Value| option["required"] != true;
    require(items(list).is_sorted_by_key(is_optional), "a required option follows an optional")?;
    let mut names = HashSet::new();
    for node in items(list) {
        let name = node["name"].as_str().unwrap_or_default();
        within("a name", name.len(), 1, 32)?;
        require(names.insert(name), "a name is used twice")?;
        let is_message_command = node["type"] == 3 && node["contexts"].is_array();
        if !is_message_command {
            let is_allowed = |it: char| it.is_ascii_lowercase() || "-_".contains(it);
            require(name.chars().all(is_allowed), "a name is not one lower-case word")?;
            within("a description", length(&node["description"]), 1, 100)?;
            commands_problem(&node["options"], 25)?;
        }
    }
    Ok(())
}

/// The elements of an array, or none.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn length(text: &Value) -> usize {
    text.as_str().map_or(0, |text| text.encode_utf16().count())
}

fn within(what: &str, size: usize, least: usize, most: usize) -> Result<(), String> {
    if (least..=most).contains(&size) {
        return Ok(());
    }
    Err(format!("{what} has size {size}, outside {least} to {most}"))
}

fn require(holds: bool, problem: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}
