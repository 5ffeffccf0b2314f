//! Several names as a person would list them: `Goblins 1–3 and Ogre`.

/// The most kinds of unit that are named, and the most runs of numbers for each.
const MOST_KINDS: usize = 4;
const MOST_RUNS: usize = 5;

/// Some names, with numbered copies together. However many there are, it fits a headline.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut kinds: Vec<(&str, Vec<u32>)> = Vec::new();
    for name in names {
        let numbered = name.rsplit_once(' ').filter(|(_, number)| !number.starts_with(['0', '+']));
        match numbered.and_then(|(kind, number)| Some((kind, number.parse().ok()?))) {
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

fn with_and(mut parts: Vec<String>) -> String {
    match parts.pop() {
        Some(last) if !parts.is_empty() => format!("{} and {last}", parts.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// The plural of a name, which is left as it is unless it ends as an English singular does.
pub fn plural(name: &str) -> String {
    let changes = [
        ("lf", "lves"),
        ("rf", "rves"),
        ("ief", "ieves"),
        ("sman", "smen"),
        ("ch", "ches"),
        ("sh", "shes"),
    ];
    if let Some(plural) =
        changes.iter().find_map(|(one, many)| Some([name.strip_suffix(one)?, many].concat()))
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

#[cfg(test)]
mod tests {
    use super::*;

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
