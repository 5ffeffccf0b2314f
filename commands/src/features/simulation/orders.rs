//! A table's default orders, as a simulation plays them.

use std::cell::RefCell;
use std::collections::HashMap;

use volley_rules::internal::{Order, Orders};
use volley_rules::{Action, Game, Refusal, Unit, UnitId, Viewer};

use crate::features::actor;
use crate::features::orders::steps::{List, Step, step_with};
use crate::grammar::action::Phrase;
use crate::names::{CommandName, USE};
use crate::table::Table;

/// The most meanings that are kept. Then it starts again.
const MOST_MEANINGS: usize = 10_000;

/// They are read as at the table. That costs more than playing them, so each meaning is kept.
pub(super) struct Defaults<'a> {
    table: &'a Table,
    meanings: RefCell<HashMap<Occasion, Result<Action, Refusal>>>,
}

/// An order, with all that a fight can change of what its words mean.
#[derive(PartialEq, Eq, Hash)]
struct Occasion {
    unit: UnitId,
    index: usize,
    /// For each unit, whether it is on the field and whether it is out.
    presence: Vec<u8>,
    unnamed_targets: Vec<UnitId>,
}

impl<'a> Defaults<'a> {
    pub(super) fn of(table: &'a Table) -> Self {
        Self { table, meanings: RefCell::default() }
    }

    /// `None` for the use of an item, whose name goes with its last charge.
    fn occasion(&self, game: &Game, id: UnitId, (index, line): (usize, &str)) -> Option<Occasion> {
        let unit =
            game.unit(id).ok().filter(|_| !matches!(CommandName::split(line), Some((USE, _))))?;
        let presence =
            |it: &Unit| u8::from(it.is_seen_by(&Viewer::Public)) + 2 * u8::from(it.is_out());
        let knowledge = actor::knowledge(&self.table.record, unit);
        Some(Occasion {
            unit: id,
            index,
            presence: game.arrivals().iter().map(presence).collect(),
            unnamed_targets: Phrase::unnamed_targets(line, game, unit, knowledge),
        })
    }
}

impl Orders for Defaults<'_> {
    fn count(&self, unit: UnitId) -> usize {
        self.table.state.default_orders(unit).len()
    }

    fn read(&self, game: &Game, unit: UnitId, index: usize) -> Order {
        let Some(order) = self.table.state.default_orders(unit).get(index) else {
            return Order::Stop;
        };
        let step = step_with(game, &self.table.record, unit, (order, List::Default), |read| {
            let Some(occasion) = self.occasion(game, unit, (index, &order.line)) else {
                return read();
            };
            let mut meanings = self.meanings.borrow_mut();
            if meanings.len() >= MOST_MEANINGS {
                meanings.clear();
            }
            meanings.entry(occasion).or_insert_with(read).clone()
        });
        match step {
            Ok(Step::Act(action)) => Order::Act(action),
            Ok(Step::Mind) => Order::Mind,
            Ok(Step::PassOver) => Order::PassOver,
            Err(_) => Order::Stop,
        }
    }
}
