//! Packs, and what a library of them can be asked.

use volley_rules::{Library, Pack, Viewer};

use super::{LIBRARY, hero, values, words};

pub const FORGE: &str = r#"
    name = "forge"
    system = "titan"
    default_unit = "mauler"
    weapons.quake = { titan = 5, range = 1500, about = "The ground moves." }
    units.mauler = { like = "stompa", hull = 20, weapons = ["quake"] }
    scenarios.fault = { start = "0,0", units = [{ unit = "mauler", count = 2, pos = "9,0" }] }
"#;

#[test]
fn a_pack_goes_on_top() {
    let pack = Pack::parse(FORGE, &LIBRARY).unwrap();
    assert_eq!((pack.name(), pack.system(), Pack::default().name()), ("forge", "titan", ""));
    assert!(pack.contents().contains('1'));
    let library = LIBRARY.clone().with(pack);
    assert_eq!(library.default_template("titan"), Ok("mauler"));
    assert_eq!(library.default_arms("titan"), ["quake", "shields"]);
    assert_eq!(library.recruit("titan", "mauler", hero(), &[]).unwrap().health(), (20, 20));
    assert!(LIBRARY.recruit("titan", "mauler", hero(), &[]).is_err());

    let topic = library.topics(Some("titan")).pick("quake").unwrap();
    let (title, lines) = library.explain(&topic).unwrap();
    assert!(topic.system() == "titan" && title.contains("Quake"));
    assert!(words(&lines, &Viewer::Public).contains("The ground moves."));

    // Without the built-in pack there is no Stompa, which the sixth line names.
    assert!(Library::default().with_source(FORGE).unwrap_err().to_string().contains('6'));
}

#[test]
fn systems_describe_their_settings() {
    let systems = ["titan", "opposed", "destiny", "powerquest", "drakensang"];
    assert_eq!(values(&Library::system_names()), systems);
    assert!(values(&Library::setting_names("titan")).contains(&"hull".into()));
    assert!(Library::is_setting("titan", "side") && !Library::is_setting("titan", "brawn"));
    assert!(Library::is_stat("titan", "class") && !Library::is_stat("titan", "side"));
    assert!(Library::takes_number("titan", "dc") && !Library::takes_number("titan", "class"));
    assert_eq!(Library::option_names("destiny").len(), 3);
    assert!(Library::field_reference().contains("skips_shields"));
    assert_eq!(LIBRARY.setting_values("titan", "class"), ["infantry", "light", "heavy", "titan"]);
}

#[test]
fn a_library_lists_what_it_holds() {
    assert_eq!(LIBRARY.template_names(None).pick("ogre"), Ok(("opposed", "ogre".into())));
    assert_eq!(LIBRARY.fight_names().pick("ash"), Ok(("titan", Some("ash-flats".into()))));
    assert_eq!(LIBRARY.fight_names().pick("destiny"), Ok(("destiny", None)));
    assert!(LIBRARY.weapon_names("opposed").pick("unarmed").is_err());
    assert_eq!(LIBRARY.arm_names("opposed").pick("unarmed"), Ok("unarmed".into()));
    assert_eq!(LIBRARY.gift_names("destiny").pick("glowcap"), Ok("glowcap".into()));
    assert_eq!(LIBRARY.first_attack("titan"), "turbolaser stompa");
}
