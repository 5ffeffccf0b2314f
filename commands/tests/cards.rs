//! A message as cards, which a front end can lay out without reading its prose.

use volley_commands::{Input, Member, MemberId, Message, Request, Span, Tone};

use crate::table::{REFEREE, Server};

fn words(lines: &[Vec<Span>]) -> Vec<String> {
    lines.iter().map(|line| line.iter().filter_map(Span::words).collect()).collect()
}

#[test]
fn each_units_action_is_a_card_that_outlasts_the_outbox() {
    let mut server = Server::new(1).with(&[
        "/fight start opposed",
        "/config enemies=auto",
        "ann: /join as Ada hp=500",
        "/add ogre hp=500",
        "/initiative rolled 20 1",
    ]);
    let outcome = server.say("/attack sword ogre as Ada rolled 2 19");
    let stored = serde_json::to_vec(&outcome.posts()[0]).unwrap();
    let message: Message = serde_json::from_slice(&stored).unwrap();
    let cards: Vec<_> = message.cards().collect();

    let headlines: Vec<String> = cards.iter().map(|card| card.headline()).collect();
    assert_eq!(headlines, ["💨 Ada misses Ogre", "💨 Ogre misses Ada", ""]);
    assert_eq!(cards[0].tone(), Tone::Failure);
    assert_eq!(words(cards[0].lines())[0], "Sword 5 vs defence 19");
    assert_eq!(
        words(cards[0].small_print()),
        ["Sword d20 [2] +2 attack +1 large · defence d20 [19]"]
    );
    assert_eq!(words(cards[2].small_print()), ["Dice entered by the GM: 2 19"]);
    assert_eq!(words(message.alerts()), [" your turn, Ada · 500/500 hp"]);
}

#[test]
fn a_message_that_was_stored_without_cards_is_one_card() {
    let stored = r#"{"title":"Ann rolls","footer":"","tone":"crit","lines":[["1d20 [20]"]]}"#;
    let message: Message = serde_json::from_str(stored).unwrap();
    let cards: Vec<_> =
        message.cards().map(|card| (card.headline(), card.tone(), words(card.lines()))).collect();
    assert_eq!(cards, [("Ann rolls".to_owned(), Tone::Crit, vec!["1d20 [20]".to_owned()])]);
}

#[test]
fn the_notice_of_a_secret_roll_does_not_have_its_colour() {
    let outcome = Server::new(1).say("ann: /roll secret 1d1 dc 1");
    assert_eq!(outcome.reply().unwrap().tone(), Tone::Success);
    assert_eq!(outcome.posts()[0].tone(), Tone::Neutral);
}

#[test]
fn the_advice_on_unseen_posts_is_the_front_ends() {
    let server = Server::new(1);
    let (gm, line) =
        (Member::new(MemberId::new("gm"), "gm", true), Input::Line("/config inline=on".into()));
    let request = Request::new(server.place.clone(), gm, server.now, [0; 32], line);
    let outcome = REFEREE.run(&request.with_posts_unseen("Ask the owl."), &server.store);
    assert!(
        server.text(&outcome).starts_with("This bot cannot read ordinary posts. Ask the owl.\n")
    );
}
