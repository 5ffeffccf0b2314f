//! Each system's secrets. `Foe` and bob's `Ally` are hidden, and ann's `Ada` and `Grunt` are not.
//!
//! Players may see verdicts, so a number that decides one is so far out, at both tables, that the
//! verdict is the same. Each system is played twice: `±` is `+` and then `-`, `∓` is the reverse,
//! and a line that starts with a sign is for that time alone.

pub struct System {
    pub id: &'static str,
    /// The templates of the players' units, of the enemies, and of another reserve.
    pub templates: [&'static str; 3],
    pub secrets: &'static [&'static str],
    /// What units do in this system alone.
    pub actions: &'static [&'static str],
}

pub const TITAN: System = System {
    id: "titan",
    templates: ["warhound", "stompa", "boyz"],
    secrets: &[
        "/set foe speed={500|700} max_shields={0|30} shields={0|30} imperial={no|yes}",
        "/set ally max_shields={40|60} shields={20|35} mounts={3|5}",
        "+/set foe dc={60|70} class={light|heavy}",
        "+/set ally dc={60|70}",
        "-/set foe imperial=no",
        "/give foe gatler off",
        "/give foe gatler range={700|900} infantry={1|5}",
        // Another bonus and another special rule, which come to the same shot.
        "/give ally vulcan off",
        "/give ally vulcan titan={1|0} light={5|4} heavy={1|0} to_hit={2|3} to_degrees={0|1}",
    ],
    actions: &[
        "ann: /attack 3d20 foe",
        "ann: /attack turbolaser foe, vulcan grunt done",
        "ann: /attack pugio foe",
        "bob: /attack vulcan grunt",
        "bob: /attack 3d20 foe done",
        "bob: /shields",
        "/attack 2d20 ada as foe",
        "/attack gatler ally as foe",
    ],
};

pub const OPPOSED: System = System {
    id: "opposed",
    templates: ["adventurer", "ogre", "goblin"],
    secrets: &[
        "/set foe attack=±{50|70} defence=∓{50|70} size={tiny|huge} int={1|4} str={3|1}",
        "/set ally attack=±{50|70} defence=∓{50|70} height={1|3} dex={2|6}",
        "/give foe club off",
        "/give foe club damage={1d6|1d6+2}",
        "/give foe {knife|rock}",
        "/give foe potion heals={1d4|2d6+1} charges={20|30}",
        "/give ally potion off",
        "/give ally potion heals={2d4|7} charges={20|30}",
    ],
    actions: &[
        "ann: /attack bow foe behind",
        "bob: /attack bow foe +2",
        "bob: /use potion",
        "bob: /use potion foe",
        "ann: /use potion ally",
        "/use potion as foe",
        "/attack club ally as foe",
    ],
};

pub const DESTINY: System = System {
    id: "destiny",
    templates: ["hero", "serpent", "vorrakai"],
    secrets: &[
        "/set foe speed=±{50|70} brawn={3|1} magic={1|3} armour={0|1} abilities=none",
        "/set ally speed=∓{90|95} brawn={4|2} magic={2|4} armour={1|2}",
        "/set ada brawn=3 abilities=bleed,piercing,cleave,riposte,webbed,heal,charm",
        "/give foe venom",
        "/give foe {dodge|haste}",
        "/give ally charm",
        "/give ally fearless adds_speed={2|3}",
        "/give ally dark-pact costs={4|5} adds_damage={4|6}",
        "/give ally might-of-stone adds_armour={1|2}",
        "/give ally overpower counter_dice={2|3}",
        "/give ally heal heals={4|1d6+1}",
        "/give ally potion heals={6|2d4} charges={20|30}",
        "/give ally quicksilver speed={2|3} charges={20|30}",
        "/give ally {locket|ring} max_health={+5|+9}",
    ],
    actions: &[
        "ann: /attack foe using piercing, riposte",
        "ann: /attack foe using cleave, webbed, charm",
        "ann: /support using heal on ally",
        "bob: /attack foe using fearless, dark-pact, might-of-stone",
        "bob: /attack foe using overpower, charm",
        "bob: /attack foe using quicksilver",
        "bob: /support using might-of-stone",
        "bob: /use potion",
        "bob: /use heal",
        "/check speed 9 as foe",
    ],
};

pub const POWERQUEST: System = System {
    id: "powerquest",
    templates: ["wielder", "bandit", "skarrix"],
    secrets: &[
        "/set foe hit=±{300|400} dodge=∓{300|400} ward={0|1} armour={2|0} naf={0|2} spd={1|2}",
        "/set ally hit=±{300|400} dodge=∓{300|400} ward={0|1} spd={30|40}",
        "/give foe {dagger|crossbow}",
        "/give foe stinger damage={2d6|3d6} effect_damage={1d6|1d4+1} effect_rounds={50|70}",
        "/give foe potion heals={1d4|2d6+1} charges={20|30}",
        "/give ally frostbite damage={3d6|9} effect_rounds={50|70} effect_hit={-5|-9}",
    ],
    actions: &[
        "ann: /attack fireball foe",
        "bob: /attack frostbite foe",
        "bob: /use potion",
        "/attack stinger ally as foe",
        "/attack mace ada as foe +5",
        "/use potion as foe",
    ],
};

pub const DRAKENSANG: System = System {
    id: "drakensang",
    templates: ["fighter", "orc", "vargling"],
    secrets: &[
        "/set foe swords=±{40|50} resist_mod=∓{60|80} armour={1|2} endurance_mod={30|50}",
        "/set ally swords=±{40|50} caster=yes astral_mod={60|90} charisma={30|40} armour={0|1}",
        "/set ally endurance_mod={30|50}",
        "/set foe endurance={40|68}",
        "/set ada caster=yes astral_mod=90 weapons=sword,flamedart,palsy,balm",
        "/give foe mighty-blow cost={5|3}",
        "/give foe {feint|hamstring}",
        "/give foe potion heals={1d4|2d6+1} charges={20|30}",
        "/give ally gap-thrust cost={7|2} at_mod={-2|-1} adds_damage={0|2}",
        "/give ally flamedart skill={200|300} cost={5|2} damage={2d6|1d4+3}",
        "/give ally balm skill={200|300} cost={5|2} heals={2d6|4}",
        "/give ally ironhide skill={200|300} effect_armour={1|2} effect_rounds={50|70}",
        "/give ally starwine heals={1d4|3} charges={20|30}",
        "/set ally astral-={1|2}",
    ],
    actions: &[
        "ann: /attack sword foe using feint",
        "ann: /attack flamedart foe",
        "ann: /attack palsy foe",
        "ann: /use balm ally",
        "bob: /attack sword foe using gap-thrust",
        "bob: /attack flamedart foe",
        "bob: /use balm",
        "bob: /use ironhide",
        "bob: /use starwine",
        "bob: /check charisma",
        "/attack ada using mighty-blow as foe",
        "/use potion as foe",
    ],
};

pub const BARROW: System = System {
    id: "barrow",
    templates: ["warden", "wight", "hound"],
    secrets: &[
        "/set foe aim=±{50|70} guard=∓{60|80} hide={0|1} build={lean|hulking}",
        "/set ally aim=±{50|70} guard=∓{60|80} hide={0|1} dread={3|5} max_embers={40|60}",
        "/set ally embers={30|50} shrugs={none|cold}",
        "/set ada max_embers=90 embers=90",
        "/give foe {sling|brand}",
        "/give ally spear off",
        "/give ally spear harm={1d8|2d6+1}",
        "/give ally salve off",
        "/give ally salve harm={1d4|3}",
        "bob: /react parry always",
    ],
    actions: &[
        "ann: /attack spear foe bold",
        "ann: /do brand foe, grunt",
        "ann: /use salve ally",
        "bob: /attack spear grunt",
        "bob: /do brand foe",
        "bob: /use salve",
        "bob: /do listen",
        "bob: /check dread 900",
        "/attack spear ally as foe",
        "/effect foe mired rounds={50|70}",
    ],
};

pub const FIFTH: System = System {
    id: "fifth",
    templates: ["fighter", "ogre", "goblin"],
    secrets: &[
        "/set foe prof=±{50|70} ac=∓{60|80} wis={1|3} dex_save=±{40|50} resists={none|cold}",
        "/set ally prof=±{50|70} ac=∓{60|80} athletics={90|95} level={5|6}",
        "/set ally max_winds={40|60} winds={30|50}",
        "/give foe {shortbow|javelin}",
    ],
    actions: &[
        "ann: /attack longsword foe adv",
        "bob: /attack longsword grunt",
        "bob: /use second-wind",
        "bob: /check athletics 5",
        "/attack ally as foe",
        "/damage foe 4 fire",
    ],
};

pub const PERCENTILE: System = System {
    id: "percentile",
    templates: ["trooper", "ganger", "cultist"],
    secrets: &[
        "/set foe bs=±{500|700} ws=±{500|700} willpower={30|60} dodge={-5|-9} armour={0|1}",
        "/set ally bs=±{500|700} ws=±{500|700} perception={300|400} max_supplies={40|60}",
        "/give foe {maul|rifle}",
    ],
    actions: &[
        "ann: /attack autogun foe",
        "bob: /attack autogun grunt single",
        "bob: /check perception",
        "bob: /do aim",
        "/attack ally as foe",
    ],
};
