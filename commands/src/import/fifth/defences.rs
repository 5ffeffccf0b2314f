//! Resistances, immunities and vulnerabilities, as the words that the system's lists take.

use crate::import::pattern::pattern;

/// The stats that list them.
pub(in crate::import) const DEFENCES: [&str; 3] = ["resists", "immune", "vulnerable"];

pub(super) const TYPES: &str = "acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|\
                                psychic|radiant|slashing|thunder";

/// The conditions that an attack can inflict.
pub(super) const CONDITIONS: &str = "blinded|charmed|deafened|frightened|grappled|incapacitated|\
                                     paralyzed|petrified|poisoned|prone|restrained|stunned|unconscious";

const OTHER_WORDS: &str = "exhaustion|invisible|nonmagical|nonsilver|nonadamantine";

pattern!(
    MUNDANE = r"bludgeoning,? piercing,? (?:and )?slashing (?:damage )?from non-?magical (?:attacks|weapons)",
    r"(?: (?:that aren't|not made with) (silvered|adamantine)(?: weapons)?)?\.?\z"
);

/// The words for a phrase, and those of its parts that no word stands for.
pub(in crate::import) fn defences(phrase: &str) -> (Vec<String>, Vec<String>) {
    let (mut words, mut unread) = (Vec::new(), Vec::new());
    let is_known = |word: &&str| {
        [TYPES, CONDITIONS, OTHER_WORDS].iter().any(|list| list.split('|').any(|it| it == *word))
    };
    for part in phrase.split([';', '\n']).map(str::trim) {
        let lower = part.to_lowercase().replace("paralysed", "paralyzed");
        let mundane = MUNDANE.captures(&lower);
        let before = mundane.as_ref().and_then(|it| it.get(0)).map_or(lower.len(), |it| it.start());
        let listed = lower[..before].split([',', ' ', '/', '.']);
        let listed: Vec<&str> =
            listed.filter(|it| !["", "and", "none", "-", "—", "damage"].contains(it)).collect();
        if listed.iter().all(is_known) {
            words.extend(listed.into_iter().map(str::to_owned));
            words.extend(mundane.map(|found| match found.get(1).map(|it| it.as_str()) {
                None => "nonmagical".to_owned(),
                Some("silvered") => "nonsilver".to_owned(),
                Some(_) => "nonadamantine".to_owned(),
            }));
        } else {
            // A limit such as “from spells” may govern all the types before it, but not the conditions.
            let is_limited = lower.contains(" from ") || lower.contains(" while ");
            let items = lower.split(',').map(str::trim).filter(|it| !is_limited && is_known(it));
            words.extend(items.map(str::to_owned));
            unread.push(part.to_owned());
        }
    }
    (words, unread)
}
