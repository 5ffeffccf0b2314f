//! A monster's actions as its gear, with what limits their use.

use super::gear::{self, Gear};
use super::monster::{Feature, Section};
use super::multiattack::{self, bare};
use super::traits;
use crate::import::draft::{Draft, Entry, MAX_NAME, fitted, id_of};
use crate::import::pattern::{number, pattern};

/// How many pools there are that hold an attack to its share of a multiattack.
const LIMITS: i64 = 4;

/// What says that an action takes the place of an attack.
const SWAPS: [&str; 4] = ["replace", "in place of", "instead", " or "];

/// The most actions that are automated, which leaves room for spells.
const MOST: usize = 12;

pattern!(USAGE = r" ?\((?:recharge ([1-6])(?: ?- ?6)?|([0-9]+)/day|(recharges? after [^)]*))\)");

#[derive(Clone, Copy, PartialEq, Eq)]
enum Usage {
    Recharge(i64),
    Daily(i64),
}

struct Action {
    /// Its feature's place.
    index: usize,
    name: String,
    gear: Gear,
    costs: Vec<&'static str>,
}

/// Adds the gear to `draft` and to `unit`. Gives the places of the features of which nothing is
/// left to say.
pub(super) fn add(
    name: &str,
    features: &[Feature],
    unit: &mut Entry,
    draft: &mut Draft,
) -> Vec<usize> {
    let mut actions = playable(features, unit);
    let multiattack =
        features.iter().position(|it| id_of(bare(&it.name), MAX_NAME) == "multiattack");
    let mut whole: Vec<usize> = Vec::new();
    if let Some(index) = multiattack {
        whole.extend(share_attacks(features, index, &mut actions, unit).then_some(index));
    }
    let is_magical = features.iter().any(traits::makes_magical);
    for Action { index, name: called, gear, costs } in actions {
        let (called, is_cut) = fitted(&called);
        whole.extend((gear.is_whole && !is_cut).then_some(index));
        let thrown = gear.thrown.map(|entry| (fitted(&format!("{called} (thrown)")).0, entry));
        for (called, fields) in [(called, gear.entry)].into_iter().chain(thrown) {
            let mut entry = Entry::default();
            entry.set("name", called.as_str());
            entry.append(fields);
            if is_magical && gear.is_attack {
                entry.set("magic", true);
            }
            entry.set_costs(&costs);
            let id = format!("{} {called}", id_of(name, MAX_NAME - 12));
            unit.list("gear", [draft.add("gear", &id, &entry)]);
        }
    }
    whole
}

fn playable(features: &[Feature], unit: &mut Entry) -> Vec<Action> {
    let mut actions = Vec::new();
    // A unit has one pool for each kind of limit, and so one action, or one choice of actions.
    let mut taken: Vec<(&str, usize)> = Vec::new();
    let mut choice: Option<(usize, Usage)> = None;
    for (index, feature) in features.iter().enumerate() {
        let own = usage(&feature.name).map(|usage| (index, usage));
        if feature.text.contains("one of the following") {
            choice = own;
            continue;
        }
        let is_choice = |(head, _): &(usize, Usage)| {
            let noun = features[*head].name.split(' ').next().unwrap_or_default();
            feature.name.contains(noun)
        };
        let limit = own.or(choice.filter(is_choice));
        let name = USAGE.replace(&feature.name, "").into_owned();
        // Some homebrew has no heading over its actions.
        let gear = match feature.section {
            _ if id_of(&name, MAX_NAME).is_empty() || actions.len() >= MOST => None,
            Section::Actions | Section::BonusActions => gear::of(feature),
            Section::Traits => gear::of(feature).filter(|it| it.is_attack),
            _ => None,
        };
        let Some(mut gear) = gear else { continue };
        let mut costs = Vec::new();
        if let Some((owner, usage)) = limit {
            let (pool, stat, value) = match usage {
                Usage::Recharge(least) => ("charge", "recharge", least),
                Usage::Daily(times) => ("uses", "uses", times),
            };
            if taken.iter().any(|(it, by)| *it == pool && *by != owner) {
                continue;
            }
            taken.push((pool, owner));
            unit.set(stat, value);
            costs.push(pool);
            // Any simpler mind takes the first attack that it can, and so would never use this.
            unit.set("mind", "smart");
        }
        if feature.section == Section::BonusActions {
            gear.set("quick", true);
        }
        actions.push(Action { index, name, gear, costs });
    }
    actions
}

fn usage(name: &str) -> Option<Usage> {
    let found = USAGE.captures(name)?;
    Some(number(&found, 1).map_or(Usage::Daily(number(&found, 2).unwrap_or(1)), Usage::Recharge))
}

/// Shares out the attacks of the multiattack at `index`, and says whether that is all of it.
fn share_attacks(
    features: &[Feature],
    index: usize,
    actions: &mut [Action],
    unit: &mut Entry,
) -> bool {
    let text = features[index].text.to_lowercase();
    let (mut attacks, others): (Vec<&mut Action>, Vec<&mut Action>) = actions
        .iter_mut()
        .filter(|it| features[it.index].section != Section::BonusActions)
        .partition(|it| it.gear.is_attack);
    let names: Vec<&str> = attacks.iter().map(|it| it.name.as_str()).collect();
    let read = multiattack::read(&features[index], &names).filter(|_| !names.is_empty());
    let Some(read) = read else { return false };
    unit.set("attacks", read.attacks);
    // What it may use as well as attacking takes none of the attacks.
    let is_extra = |name: &str| {
        let name = name.to_lowercase();
        let is_swap = |part: &str| SWAPS.iter().any(|it| part.contains(it));
        text.split('.').any(|sentence| sentence.contains(bare(&name)) && !is_swap(sentence))
    };
    others.into_iter().filter(|it| is_extra(&it.name)).for_each(|it| it.gear.set("quick", true));
    let (mut pools, mut is_whole) = (1..=LIMITS, read.is_whole);
    for (attack, limit) in attacks.iter_mut().zip(read.limits) {
        match limit {
            0 => attack.gear.set("alone", true),
            _ if limit == read.attacks => {}
            _ => match pools.next() {
                Some(pool) => {
                    unit.set(format!("limit{pool}"), limit);
                    attack.gear.set("does", "multiattack");
                    attack.gear.set("limit", pool);
                }
                None => is_whole = false,
            },
        }
    }
    is_whole
}
