//! Several names as a person would list them: `Goblins 1–3 and Ogre`.

/// The most kinds of unit that are named, and the most runs of numbers for each.
const MOST_KINDS: usize = 4;
const MOST_RUNS: usize = 5;

/// The endings of singulars whose plurals do more than add an s.
const ENDINGS: [(&str, &str); 6] = [
    ("lf", "lves"),
    ("rf", "rves"),
    ("ief", "ieves"),
    ("sman", "smen"),
    ("ch", "ches"),
    ("sh", "shes"),
];

/// Some names, with numbered copies together. However many there are, it fits a headline.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut kinds: Vec<(&str, Vec<u32>)> = Vec::new();
    for name in names {
        match numbered(name) {
            None => kinds.push((name, Vec::new())),
            Some((kind, number)) => {
                match kinds
                    .iter_mut()
                    .find(|(known, numbers)| *known == kind && !numbers.is_empty())
                {
                    Some((_, numbers)) => numbers.push(number),
                    None => kinds.push((kind, vec![number])),
                }
            }
        }
    }
    let rest = kinds.split_off(if kinds.len() > MOST_KINDS { MOST_KINDS - 1 } else { kinds.len() });
    let others: usize = rest.iter().map(|(_, numbers)| numbers.len().max(1)).sum();
    let named = kinds.into_iter().map(|(kind, numbers)| copies(kind, numbers));
    with_and(named.chain((others > 0).then(|| format!("{others} others"))).collect())
}

/// The kind and the number of a copy, such as `Goblin 2`. `R2` and `Agent 007` are none.
pub fn numbered(name: &str) -> Option<(&str, u32)> {
    let (kind, number) = name.rsplit_once(' ').filter(|(_, it)| !it.starts_with(['0', '+']))?;
    Some((kind, number.parse().ok()?))
}

fn copies(kind: &str, mut numbers: Vec<u32>) -> String {
    numbers.sort_unstable();
    let runs = numbers.chunk_by(|left, right| right - left == 1).map(|run| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run.iter().map(u32::to_string).collect(),
    });
    match (numbers.as_slice(), runs.collect::<Vec<String>>()) {
        ([], _) => kind.to_owned(),
        ([only], _) => format!("{kind} {only}"),
        (all, runs) if runs.len() > MOST_RUNS => format!("{} {}", all.len(), plural(kind)),
        (_, runs) => format!("{} {}", plural(kind), runs.join(", ")),
    }
}

/// `A, B and C`.
pub(super) fn with_and(mut parts: Vec<String>) -> String {
    match parts.pop() {
        Some(last) if !parts.is_empty() => format!("{} and {last}", parts.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// The plural of a name, which is left as it is unless it ends as an English singular does.
pub fn plural(name: &str) -> String {
    if let Some(plural) =
        ENDINGS.iter().find_map(|(one, many)| Some([name.strip_suffix(one)?, many].concat()))
    {
        return plural;
    }
    match name.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if name.ends_with(|last: char| !last.is_ascii_lowercase() || "sxz".contains(last)) => {
            name.to_owned()
        }
        _ => format!("{name}s"),
    }
}

/// What a word in lower case may be the plural of, the likeliest first.
pub fn singulars(word: &str) -> impl Iterator<Item = String> {
    let endings = [("", "s"), ("", "es"), ("y", "ies"), ("man", "men"), ("f", "ves")];
    endings.into_iter().filter_map(|(one, many)| Some([word.strip_suffix(many)?, one].concat()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_plural_leads_back_to_its_singular() {
        for name in ["harpy", "wolf", "dwarf", "thief", "swordsman", "witch", "monkey", "ogre"] {
            assert!(singulars(&plural(name)).any(|one| one == name), "{name}");
        }
    }

    #[test]
    fn copies_are_listed_together() {
        for (names, expected) in [
            ("Ada", "Ada"),
            ("Goblin 2", "Goblin 2"),
            ("Goblin 3;Goblin 1;Goblin 2;Goblin 4", "Goblins 1–4"),
            ("Wolf 1;Ogre;Wolf 3;Wolf 4", "Wolves 1, 3–4 and Ogre"),
            ("Boyz 1;Boyz 2;Harpy 1;Harpy 2;Agent 007", "Boyz 1–2, Harpies 1–2 and Agent 007"),
            ("Rat 1;Rat 3;Rat 5;Rat 7;Rat 9;Rat 11", "6 Rats"),
            ("A;B;C;D;E 1;E 2", "A, B, C and 3 others"),
        ] {
            assert_eq!(listed(names.split(';')), expected);
        }
    }
}
