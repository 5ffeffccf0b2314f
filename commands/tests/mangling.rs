//! The manual's lines, mistyped as people mistype. None may quietly do something else.

use volley_commands::{Input, Message, Outcome, find};

use crate::script::Played;
use crate::table::{Server, files, messages, repository, speaker};

/// A line as it was mistyped, and the words of it that a reply would have to show as read.
struct Mangled {
    line: String,
    changed: String,
}

struct Mangler(u64);

impl Mangler {
    fn below(&mut self, limit: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    /// One of each kind of mistake, in the text after the command's name.
    fn mangle(&mut self, name: &str, text: &str) -> Vec<Mangled> {
        let (text, dice) = text.split_at(text.find("rolled ").unwrap_or(text.len()));
        let words: Vec<String> = text.split_whitespace().map(str::to_owned).collect();
        let mut all = Vec::new();
        let mut add = |range: std::ops::Range<usize>, changed: String| {
            let mut words = words.clone();
            words.splice(range, [changed.clone()]);
            all.push(Mangled { line: format!("/{name} {} {dice}", words.join(" ")), changed });
        };
        let at = self.below(words.len() + 1);
        add(at..at, "please".into());
        let is_word =
            |word: &str| word.len() > 3 && word.bytes().all(|it| it.is_ascii_alphabetic());
        let plain: Vec<usize> = (0..words.len()).filter(|at| is_word(&words[*at])).collect();
        if plain.is_empty() {
            return all;
        }
        let at = plain[self.below(plain.len())];
        let (word, mut letters) = (&words[at], words[at].clone().into_bytes());
        let place = 1 + self.below(letters.len() - 2);
        match self.below(4) {
            0 => letters.insert(place, letters[place]),
            1 => drop(letters.remove(place)),
            2 => letters[place] = b'q',
            _ => letters.swap(place, place + 1),
        }
        add(at..at + 1, String::from_utf8(letters).unwrap());
        // A word that changes sides with one of these makes another sound line.
        if let Some(next) = words.get(at + 1).filter(|it| !["|", "as"].contains(&it.as_str())) {
            add(at..at + 2, format!("{next} {word}"));
        }
        let capital = word[..1].to_uppercase() + &word[1..];
        let phone = [capital, format!("{word}."), format!("{word},"), format!("{word}\u{a0}")];
        add(at..at + 1, phone[self.below(phone.len())].clone());
        all
    }
}

/// What a line came to: the table, and all that was said.
fn result(server: &mut Server, outcome: &Outcome) -> (String, String) {
    (server.table("gm").to_string().to_lowercase(), server.text(outcome).to_lowercase())
}

/// Checks the lines that a refusal offers, and gives how many there were.
fn check_offers(server: &Server, who: &str, line: &str, refusal: &Outcome) -> usize {
    let buttons: Vec<_> = messages(refusal).flat_map(Message::controls).collect();
    assert!(buttons.len() <= 3, "{line}");
    for button in &buttons {
        let name = |line: &str| find(line).map(|(command, _)| command.name());
        assert_eq!(name(button.typed()), name(line), "{line}");
        for input in [Input::Button(button.id().into()), Input::Line(button.typed().into())] {
            let mut server = server.clone();
            let request = server.request(who, input);
            let outcome = server.run(&request);
            assert!(
                !outcome.is_refusal(),
                "{line} offers {}: {}",
                button.typed(),
                server.text(&outcome)
            );
        }
    }
    buttons.len()
}

#[test]
fn a_mistyped_line_is_refused_or_means_the_same_or_says_how_it_was_read() {
    let (mut mangler, mut faults) = (Mangler(14), Vec::new());
    let (mut tried, mut offered) = (0, 0);
    for page in files(&repository().join("docs"), "md") {
        let (page, mut server) = (std::fs::read_to_string(page).unwrap(), Server::new(1));
        let mut is_playing = false;
        for line in page.lines() {
            if let Some(kind) = line.strip_prefix("```") {
                is_playing = kind.starts_with("volley");
                if is_playing && kind != "volley more" {
                    server = Server::new(
                        kind.strip_prefix("volley seed=").map_or(1, |it| it.parse().unwrap()),
                    );
                }
            }
            let Some(input) = line.strip_prefix("> ").filter(|_| is_playing) else { continue };
            let (before, (who, text)) = (server.clone(), speaker(input));
            let Some((command, text)) = find(text).filter(|_| text.starts_with('/')) else {
                // A button may be missing where the page has imported a pack.
                drop(Played::new(&mut server, input));
                continue;
            };
            let outcome = server.say(input);
            let clean = result(&mut server.clone(), &outcome);
            if outcome.is_refusal() {
                continue;
            }
            for Mangled { line, changed } in
                (0..3).flat_map(|_| mangler.mangle(command.name(), text))
            {
                let mut server = before.clone();
                let outcome = server.say(&format!("{who}: {line}"));
                tried += 1;
                if outcome.is_refusal() {
                    offered += check_offers(&before, who, &line, &outcome);
                    continue;
                }
                let (table, said) = result(&mut server, &outcome);
                // A name, a comment or a choice is free text, which the reply repeats.
                let mut words = changed.split_whitespace().filter(|word| !word.contains("[["));
                let is_told = said.contains("read as")
                    || said.contains(changed.to_lowercase().trim())
                    || changed.contains("[[") && words.all(|word| said.contains(word));
                if !is_told && (&table, &said) != (&clean.0, &clean.1) {
                    faults.push(format!("{input} as {line}:\n{said}"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    assert!(tried > 200 && offered > 20, "{tried} lines, {offered} offers");
}
