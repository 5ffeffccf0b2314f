//! A state as it is stored: a small head, which names the parts that hold the rest.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use volley_rules::internal::{GameRow, List, Piece, StoredGame, StoredGameRow};
use volley_rules::{Library, MemberId, Refusal, UnitId};

use super::book::{Book, BookRow};
use super::{Ballot, Call, Order, Orders, Pause, State, Unfinished, Vote};
use crate::parts::Parts;
use crate::stored::{self, is_default};
use crate::view::ViewError;

/// How every head begins, and no state of format 1 does.
const START: &[u8] = br#"{"format":2,"#;
const FORMAT: u32 = 2;

/// Ballots are shared out among this many parts, so that a new one rewrites few others.
const BALLOT_GROUPS: u32 = 32;

#[derive(Serialize, Deserialize)]
struct Head<'a, G> {
    format: u32,
    game: G,
    #[serde(default, skip_serializing_if = "is_default")]
    auto_setup: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pause: Option<Pause>,
    #[serde(default, skip_serializing_if = "List::is_empty")]
    orders: List<OrdersRow<'a>>,
    /// The first vote, without its ballots.
    #[serde(skip_serializing_if = "Option::is_none")]
    vote: Option<Piece<Vote>>,
    #[serde(default, skip_serializing_if = "List::is_empty")]
    ballots: List<(MemberId, Ballot)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    later_votes: Vec<VoteRow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    call: Option<Piece<Cow<'a, Call>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unfinished: Option<Unfinished>,
    #[serde(skip_serializing_if = "Option::is_none")]
    book: Option<BookRow>,
}

/// A vote without its ballots, and those.
type VoteRow = (Piece<Vote>, List<(MemberId, Ballot)>);

#[derive(Serialize, Deserialize)]
struct OrdersRow<'a> {
    unit: UnitId,
    next: Piece<Cow<'a, [Order]>>,
    default: Piece<Cow<'a, [Order]>>,
}

/// Whether a stored state is a head, or else whole as format 1 has it.
pub(super) fn is_head(bytes: &[u8]) -> bool {
    bytes.starts_with(START)
}

/// Adds the parts of `state`, and gives its head. Those of `stored` must be in `parts` already.
pub(super) fn encode(
    state: &State,
    stored: Option<&State>,
    parts: &mut Parts<'_>,
) -> Result<Vec<u8>, ViewError> {
    stored::encode(&store(state, stored, parts).map_err(ViewError::new)?)
}

/// Reads a state of either format, whose systems are among those of `library`.
pub(super) fn decode(
    bytes: &[u8],
    library: &Library,
    parts: &Parts<'_>,
) -> Result<State, ViewError> {
    if is_head(bytes) {
        return load(stored::decode(bytes)?, library, parts).map_err(ViewError::new);
    }
    let State::<StoredGame> { game, auto_setup, pause, orders, votes, call, unfinished, book } =
        stored::decode(bytes)?;
    let game = game.load(library).map_err(ViewError::new)?;
    Ok(State { game, auto_setup, pause, orders, votes, call, unfinished, book })
}

fn store<'a>(
    state: &'a State,
    stored: Option<&State>,
    parts: &mut Parts<'_>,
) -> Result<Head<'a, GameRow<'a>>, Refusal> {
    let State { game, auto_setup, pause, orders, votes, call, unfinished, book } = state;
    let mut rows = Vec::new();
    for (&unit, Orders { next, default }) in orders {
        let next = Piece::store(next.into(), parts)?;
        rows.push(OrdersRow { unit, next, default: Piece::store(default.into(), parts)? });
    }
    let mut votes = votes.iter().map(|vote| store_vote(vote.clone(), parts));
    let (vote, ballots) = votes.next().transpose()?.unzip();
    let later_votes = votes.collect::<Result<_, _>>()?;
    Ok(Head {
        format: FORMAT,
        game: GameRow::store(game, stored.map(|stored| &stored.game), parts)?,
        auto_setup: *auto_setup,
        pause: *pause,
        orders: List::store(rows, |row| row.unit.group(), parts)?,
        vote,
        ballots: ballots.unwrap_or_default(),
        later_votes,
        call: call.as_ref().map(|call| Piece::store(Cow::Borrowed(call), parts)).transpose()?,
        unfinished: unfinished.clone(),
        book: book.store(stored.map(|stored| &stored.book), parts)?,
    })
}

fn load(
    head: Head<'_, StoredGameRow>,
    library: &Library,
    parts: &Parts<'_>,
) -> Result<State, Refusal> {
    let orders = |OrdersRow { unit, next, default }: OrdersRow<'_>| -> Result<_, Refusal> {
        let (next, default) = (next.load(parts)?.into(), default.load(parts)?.into());
        Ok((unit, Orders { next, default }))
    };
    let vote = |(vote, ballots): VoteRow| -> Result<Vote, Refusal> {
        Ok(Vote { ballots: ballots.load(parts)?.into_iter().collect(), ..vote.load(parts)? })
    };
    let votes = head.vote.map(|vote| (vote, head.ballots)).into_iter().chain(head.later_votes);
    Ok(State {
        game: head.game.load(library, parts)?,
        auto_setup: head.auto_setup,
        pause: head.pause,
        orders: head.orders.load(parts)?.into_iter().map(orders).collect::<Result<_, _>>()?,
        votes: votes.map(vote).collect::<Result<_, _>>()?,
        call: head.call.map(|call| call.load(parts)).transpose()?.map(Cow::into_owned),
        unfinished: head.unfinished,
        book: Book::load(head.book, parts)?,
    })
}

fn store_vote(mut vote: Vote, parts: &mut Parts<'_>) -> Result<VoteRow, Refusal> {
    let mut ballots = Vec::from_iter(std::mem::take(&mut vote.ballots));
    ballots.sort_by_cached_key(ballot_group);
    Ok((Piece::store(vote, parts)?, List::store(ballots, ballot_group, parts)?))
}

fn ballot_group((member, _): &(MemberId, Ballot)) -> u32 {
    let mix = |hash: u32, byte: u8| hash.wrapping_mul(37).wrapping_add(byte.into());
    member.as_str().bytes().fold(0, mix) % BALLOT_GROUPS
}
