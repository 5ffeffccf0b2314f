//! What may come next in an action of a system file.

use volley_rules::internal::Deed;
use volley_rules::{Unit, fold};

use crate::completion::{MAX_COMPLETIONS, ids, owned};
use crate::context::Context;
use crate::grammar::spelling;
use crate::names::{ATTACK, CHECK, CommandName, USE};
use crate::table::sight;

/// What may follow `head`, whether or not it is legal.
pub(super) fn words(
    cx: &Context<'_>,
    command: CommandName,
    (unit, mut deeds): (&Unit, Vec<Deed>),
    head: &str,
) -> Vec<String> {
    deeds.retain(|deed| match command {
        ATTACK => deed.is_for_foes,
        USE => deed.is_gear,
        CHECK => deed.id == CHECK.as_str(),
        _ => true,
    });
    let typed = format!(" {} ", fold(head));
    let has = |word: &str| typed.contains(&format!(" {} ", fold(word)));
    let units = sight::units(cx.game(), &cx.viewer());
    let targets = |deed: &Deed| -> Vec<String> {
        let is_for_all = deed.targets > 0 && !deed.needs_target;
        let fits = |it: &&Unit| {
            let is_foe = it.side() != unit.side();
            it.is_active()
                && !has(it.name())
                && (is_for_all || if is_foe { deed.is_for_foes } else { deed.is_for_friends })
        };
        let mut targets: Vec<&Unit> = units.iter().copied().filter(fits).collect();
        targets.sort_by_key(|it| it.side() == unit.side());
        targets.into_iter().take(MAX_COMPLETIONS).map(spelling::name).collect()
    };
    let named = deeds.iter().find(|deed| has(&deed.id) || has(&deed.name));
    let Some(deed) = named.or(deeds.first().filter(|_| command == CHECK || !head.is_empty()))
    else {
        // Each has its turn before any has a second target.
        let each: Vec<Vec<String>> = deeds.iter().map(targets).collect();
        let line = |place: usize, (deed, targets): (&Deed, &Vec<String>)| match targets.get(place) {
            Some(target) if deed.needs_target => Some(format!("{} {target}", deed.id)),
            _ => (place == 0).then(|| deed.id.clone()),
        };
        let lines = (0..MAX_COMPLETIONS)
            .flat_map(|place| deeds.iter().zip(&each).filter_map(move |it| line(place, it)));
        let bare = each.first().filter(|_| command == ATTACK).into_iter().flatten().cloned();
        return lines.chain(bare).collect();
    };
    let mut words = targets(deed);
    words.extend(cx.game().rules().action_options().filter(|it| !has(it)).map(str::to_owned));
    if deed.takes_stat {
        let stats = ids(&unit.number_names());
        match stats.iter().any(|stat| has(stat)) {
            true => words.extend(owned(&["10", "15"])),
            false => words = [stats, words].concat(),
        }
    }
    [words, owned(&["+1", "-1"])].concat()
}
