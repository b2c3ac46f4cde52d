//! Orders that wait to be judged.

use super::{Archive, Record, RecordError, Written};
use crate::agent::{Desk, Line};
use crate::text::{excerpt, fold};
use crate::{Judge, Observer, RejectedOrder, Seat, Seats, Turn};

/// On what terms a text of orders is taken.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Terms {
    /// The only seat that may order. Orders under no name are its.
    pub only: Option<Seat>,
    /// Whether the seats that order start afresh. One that gives nothing but mistakes does not.
    pub replace: bool,
}

impl Terms {
    /// Only this seat may order, or with `None` any.
    pub fn only(seat: impl Into<Option<Seat>>) -> Terms {
        Terms { only: seat.into(), replace: false }
    }

    /// The same, with [`replace`](Terms::replace) set.
    #[must_use]
    pub fn replacing(self, replace: bool) -> Terms {
        Terms { replace, ..self }
    }
}

/// What became of a text of orders.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Receipt {
    /// The seats whose orders were taken.
    pub seats: Seats,
    /// Each order that will not be followed, and why.
    pub faults: Vec<RejectedOrder>,
    /// How many of those were for a seat other than the [only](Terms::only) one.
    pub trespasses: usize,
}

impl<R: Archive> Record<R> {
    /// A seat's orders that wait to be judged; `None` if it has not submitted.
    pub fn pending(&self, seat: Seat) -> Option<&[Written]> {
        self.pending.get(&seat).map(Vec::as_slice)
    }

    /// Those of them that will be followed.
    pub fn pending_orders(&self, seat: Seat) -> Vec<R::Order> {
        let followed = self
            .pending(seat)
            .unwrap_or_default()
            .iter()
            .filter(|written| written.refused.is_none());
        followed
            .filter_map(|written| {
                self.rules().parse_order(self.state(), seat, written.order.as_ref()?)
            })
            .collect()
    }

    /// The seats that are to act, and have not [submitted](Record::submitted).
    pub fn missing(&self) -> Seats {
        let Turn::Seats(seats) = self.history.turn() else { return Seats::NONE };
        if self.end().is_some() { Seats::NONE } else { seats - self.resigned() - self.submitted() }
    }

    /// The seats that have submitted, and more than mistakes.
    pub fn submitted(&self) -> Seats {
        let is_in = |orders: &[Written]| {
            orders.is_empty() || orders.iter().any(|written| written.refused.is_none())
        };
        self.pending.iter().filter(|(_, orders)| is_in(orders)).map(|(&seat, _)| seat).collect()
    }

    /// Takes one seat's orders, as [`submit_all`](Record::submit_all) does.
    ///
    /// # Errors
    ///
    /// As that.
    pub fn submit(&mut self, seat: Seat, text: &str) -> Result<Receipt, RecordError> {
        self.submit_all(text, Terms::only(seat))
    }

    /// Keeps orders until [`judge`](Record::judge). Each legal one takes the place of those that it
    /// [replaces](Archive::replaces), and a seat's earlier mistakes are dropped.
    ///
    /// # Errors
    ///
    /// If the game is over, the text as a whole does not suit it, or two volunteers would deal at once.
    pub fn submit_all(
        &mut self,
        text: &str,
        Terms { only, replace }: Terms,
    ) -> Result<Receipt, RecordError> {
        self.check_running()?;
        only.map_or(Ok(()), |seat| self.check_seat(seat))?;
        let (rules, state, mut receipt) = (self.rules(), self.state(), Receipt::default());
        let mut sheet =
            rules.read_sheet(state, only, text).map_err(|fault| RecordError(fault.to_string()))?;
        receipt.seats = only.filter(|_| sheet.is_empty()).into_iter().collect();
        sheet.retain(|typed| match typed.author {
            Some(seat) if only.is_none_or(|only| only == seat) && rules.seats().contains(seat) => {
                receipt.seats.insert(seat);
                true
            }
            _ => {
                receipt.trespasses += usize::from(only.is_some());
                let diagnostic = crate::contest::stray(rules, only, typed);
                receipt.faults.push(RejectedOrder { text: typed.text.clone(), diagnostic });
                false
            }
        });

        let (mut pending, mut judge) = (self.pending.clone(), Judge::new(rules));
        for seat in receipt.seats.iter() {
            let own = sheet.iter().filter(|typed| typed.author == Some(seat));
            let mut desk_after = |later: &[R::Order]| {
                let starts_afresh = replace && (!later.is_empty() || own.clone().next().is_none());
                let stays = |written: &&Written| {
                    let earlier = written
                        .order
                        .as_ref()
                        .and_then(|text| rules.parse_order(state, seat, text));
                    !starts_afresh
                        && written.refused.is_none()
                        && earlier.is_some_and(|earlier| {
                            !later.iter().any(|later| rules.replaces(later, &earlier))
                        })
                };
                let mut desk =
                    self.desk(seat, self.pending(seat).unwrap_or_default().iter().filter(stays));
                let kept = desk.lines.len();
                desk.take(rules, own.clone().cloned().collect());
                self.note_faults(&mut desk, &mut judge);
                let read = desk
                    .lines
                    .iter()
                    .filter(|line| line.order.is_some())
                    .zip(desk.orders.orders())
                    .skip(kept);
                let legal: Vec<_> = read
                    .filter(|(line, _)| line.fault.is_none())
                    .map(|(_, order)| order.clone())
                    .collect();
                (desk, legal)
            };
            // Only what proves legal pushes an earlier order out.
            let (_, legal) = desk_after(&Vec::from_iter(
                own.clone().filter_map(|typed| typed.order.clone().ok()),
            ));
            let (mut desk, _) = desk_after(&legal);
            receipt.faults.append(&mut desk.faults);
            pending.insert(seat, desk.lines.into_iter().map(Written::from).collect());
        }
        if self.history.turn() == Turn::Chance {
            // Nothing waits for a volunteer, so a mistake is not worth keeping.
            pending.retain(|_, orders| orders.iter().any(|written| written.refused.is_none()));
            if pending.len() > 1 {
                return Err(RecordError("players deal one at a time; have the first one's orders judged before the next one's".into()));
            }
        }
        self.pending = pending;
        Ok(receipt)
    }

    /// As [`submit_all`](Record::submit_all), but all or nothing.
    ///
    /// # Errors
    ///
    /// Also if any order cannot be followed.
    pub fn submit_legal(&mut self, text: &str, terms: Terms) -> Result<(), RecordError> {
        let before = self.pending.clone();
        let Some(RejectedOrder { text: typed, diagnostic: fault }) =
            self.submit_all(text, terms)?.faults.into_iter().next()
        else {
            return Ok(());
        };
        self.pending = before;
        Err(RecordError(format!(
            "{:?} cannot be followed: {}; {}",
            excerpt(&typed),
            fault.message,
            fault.suggestion
        )))
    }

    /// Takes back the pending orders that `text` names: by their unit, their first words, or an order
    /// that would replace them. Returns whose they were.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn withdraw(&mut self, only: Option<Seat>, text: &str) -> Result<Seats, RecordError> {
        let (rules, state, key) = (self.history.rules(), self.history.state(), fold(text));
        let mut seats = Seats::NONE;
        for (&seat, orders) in
            self.pending.iter_mut().filter(|(seat, _)| only.is_none_or(|only| only == **seat))
        {
            let named = rules.read_order(state, seat, text).ok();
            orders.retain(|written| {
                let order =
                    written.order.as_ref().and_then(|text| rules.parse_order(state, seat, text));
                let is_named = match (&named, order) {
                    (_, Some(order)) if rules.is_for(&order, text) => true,
                    (Some(named), Some(order)) => *named == order || rules.replaces(named, &order),
                    _ => {
                        key.len() > 2
                            && written
                                .order
                                .iter()
                                .chain([&written.typed])
                                .any(|words| fold(words).starts_with(&key))
                    }
                };
                if is_named {
                    seats.insert(seat);
                }
                !is_named
            });
            // An order that was refused as one too many must not take the place that is now free.
            if seats.contains(seat) {
                orders.retain(|written| written.refused.is_none() || written.order.is_none());
            }
        }
        self.pending.retain(|&seat, orders| !orders.is_empty() || !seats.contains(seat));
        if seats.is_empty() {
            Err(RecordError(format!("there is no order for {:?} to take back", excerpt(text))))
        } else {
            Ok(seats)
        }
    }

    /// Judges the phase with the pending orders, and defaults for the rest.
    ///
    /// # Errors
    ///
    /// If the game is over, or chance is to act and no seat may volunteer.
    pub fn judge(&mut self, observer: &mut impl Observer<R>) -> Result<(), RecordError> {
        self.check_running()?;
        self.play_pending(observer)
    }

    /// Judges the phase with the orders of another judge's record, even after the end. What is in
    /// the standard spelling gets no second reading.
    ///
    /// # Errors
    ///
    /// If chance is to act and no seat may volunteer.
    pub fn transcribe<'t>(
        &mut self,
        orders: impl IntoIterator<Item = (Seat, &'t str)>,
    ) -> Result<(), RecordError> {
        let orders = Vec::from_iter(orders);
        orders.iter().try_for_each(|&(seat, _)| self.check_seat(seat))?;
        for (seat, text) in orders {
            self.pending.entry(seat).or_default().push(Written {
                typed: text.to_owned(),
                order: Some(text.to_owned()),
                refused: None,
            });
        }
        self.play_pending(&mut ())
    }

    pub(super) fn play_pending(
        &mut self,
        observer: &mut impl Observer<R>,
    ) -> Result<(), RecordError> {
        let pending = std::mem::take(&mut self.pending);
        let desks = pending.iter().map(|(&seat, orders)| self.desk(seat, orders)).collect();
        self.play_desks(desks, observer).inspect_err(|_| self.pending = pending)
    }

    /// Orders as they were understood. What was not is read again, since the state may have changed.
    pub(super) fn desk<'w>(
        &self,
        seat: Seat,
        orders: impl IntoIterator<Item = &'w Written>,
    ) -> Desk<R> {
        let (rules, state, mut desk) = (self.rules(), self.state(), Desk::new(seat));
        for Written { typed, order, .. } in orders {
            match order.as_ref().and_then(|text| rules.parse_order(state, seat, text)) {
                Some(understood) => {
                    desk.orders.push(seat, understood);
                    desk.lines.push(Line {
                        typed: typed.clone(),
                        order: order.clone(),
                        fault: None,
                    });
                }
                None => desk.write(rules, state, typed),
            }
        }
        desk
    }

    /// Checks the pending orders again, against the present state.
    pub(super) fn review_pending(&mut self) {
        let mut judge = Judge::new(self.rules());
        let review = |(&seat, orders): (&Seat, &Vec<Written>)| {
            let mut desk = self.desk(seat, orders);
            self.note_faults(&mut desk, &mut judge);
            (seat, desk.lines.into_iter().map(Written::from).collect())
        };
        self.pending = self.pending.iter().map(review).collect();
    }
}
