//! The short cuts of untold play and of changing a condition give what the long way does.

use crate::dice::NoDice;
use crate::model::action::{Action, Verb};
use crate::model::sheet::{Sheet, Written};
use crate::resolve::{Detail, Resolver};
use crate::{Game, Library, Play, Settings, UnitId};

const RULES: &str = r#"
name = "tests"
[system]
order = "sides"
out = "hp = 0 or cursed and might > 9"
[stats]
might = 2
guard = "10 + might - 3 * prone"
nerve = "guard + me[focus_on]"
vigour = "hp - 5"
focus_on = { word = "might" }
resists = ["fire"]
[pools]
mana = "nerve // 4"
marks = { start = 0 }
[fields]
level = 1
bite = "1d4"
reach = "might + 1"
kind = { word = "fire" }
[conditions]
prone = { adds = { might = -1 } }
cursed = { adds = { might = "mana + 1" } }
[gear]
wand = { does = "try", level = 2 }
charm = { adds = { guard = "2 * cursed" } }
[units]
mage = { gear = ["wand"], resists = ["cold"], pos = "0,0" }
imp = { might = 1, gear = ["wand", "charm"], pos = "3,0" }
[actions.try]
target = "any"
ends_turn = false
"#;

const NUMBERS: &str = "0 1 2 -3 0.5 small huge might them.might guard nerve them.nerve vigour hp \
    mana them.mana mana.max prone them.cursed round them.distance it.level it.reach it['bite'] \
    it['level'] it['kind'] me[it.kind] small*2";
const WORD_TESTS: [&str; 6] = [
    "sort = 'fire'",
    "sort != 'cold'",
    "it.kind = 'fire'",
    "sort in resists",
    "sort not in them.resists",
    "focus_on = them.focus_on",
];

struct Random(u64);

impl Random {
    fn pick<'a>(&mut self, options: &[&'a str]) -> &'a str {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        options[(self.0 >> 33) as usize % options.len()]
    }

    fn sum(&mut self) -> String {
        let first = self.pick(&NUMBERS.split_whitespace().collect::<Vec<_>>());
        match self.pick(&["", "", "+", "-"]) {
            "" => first.into(),
            sign => format!("{first} {sign} ({})", self.sum()),
        }
    }

    fn test(&mut self, depth: u8) -> String {
        let forms = ["word", "sum", "=", "!=", "<", ">=", "not", "and", "or", "and", "or"];
        match self.pick(&forms[..if depth == 0 { 6 } else { forms.len() }]) {
            "word" => self.pick(&WORD_TESTS).into(),
            "sum" => self.sum(),
            "not" => format!("not ({})", self.test(depth - 1)),
            join @ ("and" | "or") => {
                format!("({}) {join} ({})", self.test(depth - 1), self.test(depth - 1))
            }
            sign => format!("{} {sign} {}", self.sum(), self.sum()),
        }
    }

    /// Steps that leave a bit in `marks` for each test that holds.
    fn steps(&mut self) -> String {
        let mut steps =
            "let small = 2; let huge = 4000000000 * 4000000000; let sort = 'fire'".to_owned();
        for bit in 0..28 {
            let change = self.pick(&[
                "give me prone",
                "clear me prone",
                "give them cursed",
                "give me cursed",
                "clear me cursed",
                "set mana -= 1",
                "let small -= 1",
                "let sort = 'cold'",
            ]);
            steps += &format!("\nif {}: set marks += {}\n{change}", self.test(2), 1 << bit);
        }
        steps
    }
}

fn set_up(steps: &str) -> Game {
    let library = Library::default().with_source(&format!("{RULES}steps = \"\"\"\n{steps}\"\"\""));
    let (library, mut game, settings) = (library.unwrap(), Game::default(), Settings::default());
    let mut dice = NoDice;
    let mut play = Play::new(&mut game, &settings, &mut dice);
    play.start_fight("tests", &[], &library).unwrap();
    for (id, template) in [(1, "mage"), (2, "imp")] {
        play.add(library.recruit("tests", template, UnitId::new(id), &[]).unwrap()).unwrap();
    }
    game
}

#[test]
fn generated_steps_change_the_same_told_or_not_and_leave_no_stale_figure() {
    let (mut random, settings, mut marks) = (Random(1), Settings::default(), 0);
    for _ in 0..30 {
        let steps = random.steps();
        let game = set_up(&steps);
        for [by, on] in [[1, 2], [2, 1]].map(|pair| pair.map(UnitId::new)) {
            let [told, untold] = [Detail::Full, Detail::Outcome].map(|detail| {
                let (mut game, action) =
                    (game.clone(), Action::new(Verb::Do("wand".into(), vec![on])));
                Resolver::new(&mut game, &settings, &mut NoDice, detail)
                    .perform_checked(by, &action)
                    .unwrap();
                game.units
            });
            assert_eq!(told, untold, "{steps}");
            for unit in &told {
                let fresh = Sheet::new(unit.sheet.schema.clone(), Written::clone(&unit.sheet));
                assert_eq!(format!("{:?}", unit.sheet), format!("{fresh:?}"), "{steps}");
                marks += unit.number_named("marks").unwrap().count_ones();
            }
        }
    }
    assert!((400..1_280).contains(&marks), "tests should go both ways, and {marks} held");
}
