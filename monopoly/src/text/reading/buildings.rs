//! Reading an order to build or to sell buildings.

use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

use super::{FILLERS, Reader, Result};
use crate::text::words::Names;
use crate::{Levels, Squares};

const HOUSES: &[&str] = &["HOUSE", "HOUSES", "BUILDING", "BUILDINGS"];
const HOTELS: &[&str] = &["HOTEL", "HOTELS"];
const NUMBERS: [&str; 5] = ["ONE", "TWO", "THREE", "FOUR", "FIVE"];

/// The words of a clause that say how much, such as `2 houses on each`.
#[derive(Clone, Copy, Default, PartialEq)]
struct Amount {
    count: Option<u8>,
    says_a: bool,
    says_house: bool,
    says_hotel: bool,
    says_each: bool,
    says_all: bool,
}

impl Amount {
    /// Whether it is more than a bare count, and so reaches over a list: `hotels on Baltic and Boardwalk`.
    fn is_in_words(self) -> bool {
        self.says_house || self.says_hotel || self.says_each || self.says_all
    }

    /// Whether `all` is about the buildings. In `a house on all oranges` it is about the lots.
    fn is_everything(self) -> bool {
        self.says_all && self.count.is_none() && !self.says_a && !self.says_hotel
    }
}

/// One clause of an order to build or sell, such as `2 houses on each orange`.
struct Clause {
    amount: Amount,
    lots: Squares,
    names_a_group: bool,
}

impl Clause {
    /// Whether the amount could be for all the lots together, or for each.
    fn is_ambiguous(&self) -> bool {
        let Amount { count, says_a, says_hotel, says_each, says_all, .. } = self.amount;
        let is_hotels = says_hotel && count.is_none() && !says_a;
        let could_be_shared = self.names_a_group || count.is_some_and(|count| count > 1);
        self.lots.len() > 1 && could_be_shared && !says_each && !says_all && !is_hotels
    }
}

impl Reader<'_> {
    /// Whether the rest of the order speaks of houses or hotels, other than in a property's name.
    pub(super) fn means_buildings(&mut self) -> bool {
        let names = self.lot_names();
        let mark = self.words.mark();
        let mut is_found = false;
        while !self.words.is_done() && !is_found {
            if self.words.take_whole_name(&names).is_none() {
                is_found = self.words.take(HOUSES) || self.words.take(HOTELS);
                self.words.take_with(|word| (!word.is_empty() && !is_found).then_some(()));
            }
        }
        self.words.rewind(mark);
        is_found
    }

    /// Whether an order to build comes next without its verb, as `2 houses on each brown` does.
    pub(super) fn begins_with_buildings(&mut self) -> bool {
        let words = &mut self.words;
        let mark = words.mark();
        // `2.` and `2)` are the markers of a list.
        let is_bare_number = words.peek().parse::<u32>().is_ok();
        let has_count = words.take(&NUMBERS)
            || words.take(&["A", "AN", "ANOTHER"])
            || (is_bare_number && words.take_with(Some).is_some() && !words.follows(&[')', ':']));
        let is_marker = is_bare_number && !has_count;
        words.take(&["MORE"]);
        let has_noun =
            words.take(&["HOUSE"]) || words.take(HOTELS) || (has_count && words.take(&["HOUSES"]));
        let has_place = words.take(&["ON", "FOR"]) || words.take_phrase(&["EACH", "ON"]);
        let is_building = !is_marker && has_noun && has_place && !words.has_ahead(&["FROM"]);
        words.rewind(mark);
        is_building
    }

    /// `2 Park Place, a hotel on Boardwalk, 1 on each orange`; to sell, also `all orange`.
    pub(super) fn plan(&mut self, builds: bool) -> Result<Levels> {
        let names = self.lot_names();
        let mut plan = Levels::NONE;
        let mut is_first = true;
        while !self.words.take(&["NOTHING"]) {
            let span = self.words.span();
            let Some(clause) = self.clause(&names, builds, is_first)? else { break };
            if !builds && self.words.take_phrase(&["TO", "THE", "BANK"]) {
                self.check_is_about_buildings(&clause, span)?;
            }
            self.add_clause(&mut plan, &clause, builds, span)?;
            if self.is_at_end() && !self.words.has_name_ahead(&names) {
                break;
            }
            is_first = false;
        }
        Ok(plan)
    }

    fn check_is_about_buildings(&self, clause: &Clause, span: Span) -> Result<()> {
        if clause.amount != Amount::default() {
            return Ok(());
        }
        let hint = "`mortgage` it, or sell it to a player";
        Err(Diagnostic::new(DiagnosticKind::Illegal, span, "the bank buys no deeds", hint))
    }

    fn add_clause(
        &self,
        plan: &mut Levels,
        clause: &Clause,
        builds: bool,
        span: Span,
    ) -> Result<()> {
        if clause.is_ambiguous() {
            let (message, hint) = if clause.names_a_group {
                (
                    "the count could be for the group or for each of its lots",
                    "say `each`, as in `1 on each orange`, or name the lots",
                )
            } else {
                (
                    "the count could be for these lots together or for each",
                    "say `each`, or give each lot a count of its own",
                )
            };
            return Err(Diagnostic::new(DiagnosticKind::Ambiguous, span, message, hint));
        }
        let hotel = self.edition.hotel_level();
        let amount = clause.amount;
        if builds && amount.is_everything() {
            let message = "the order does not say how many houses";
            let hint = "give a count, as in `1 on each orange`";
            return Err(Diagnostic::new(DiagnosticKind::Ambiguous, span, message, hint));
        }
        for lot in clause.lots.iter() {
            let level = self.position.levels().get(lot);
            if amount.says_hotel && !builds && level != hotel {
                let message = format!("{} has no hotel", self.edition.square_name(lot));
                let hint = "sell houses, if it has any";
                return Err(Diagnostic::new(DiagnosticKind::Illegal, span, message, hint));
            }
            let levels = match amount.count.unwrap_or(1) {
                _ if amount.is_everything() && !builds => level,
                1 if amount.says_hotel && builds => (hotel - level).max(1),
                // A lot takes one hotel, so validation will refuse this.
                2.. if amount.says_hotel => Levels::MAX,
                count => count,
            };
            plan.add(lot, levels);
        }
        Ok(())
    }

    /// `None` if a later clause has no lots, and so is left for the caller to report.
    fn clause(
        &mut self,
        names: &Names<Squares>,
        builds: bool,
        is_first: bool,
    ) -> Result<Option<Clause>> {
        let start = self.words.mark();
        let mut amount = self.amount(names);
        let mut lots = if !self.words.is_done() {
            self.lots()?
        } else if amount.says_all && !builds && is_first {
            self.lots_to_clear(amount)?
        } else if is_first {
            self.lots()?
        } else {
            self.words.rewind(start);
            return Ok(None);
        };
        let mut names_a_group = lots.len() > 1;
        while amount.is_in_words()
            && let Some(more) = self.lots_without_amount(names)
        {
            names_a_group |= more.len() > 1;
            lots |= more;
        }

        let end = self.words.mark();
        let is_target = self.words.take(&["TO"]);
        let after = self.amount(names);
        let is_last = self.words.is_done();
        if is_last && after == (Amount { says_each: true, ..Amount::default() }) {
            amount.says_each = true;
        } else if is_last
            && is_first
            && amount == Amount::default()
            && after.is_in_words()
            // `to 3 houses` is where the lot is to end up, and not how many are added.
            && (!is_target || (after.says_hotel && builds))
        {
            amount = after;
        } else {
            self.words.rewind(end);
        }
        Ok(Some(Clause { amount, lots, names_a_group }))
    }

    /// The lots that `sell all my houses` or `sell all my hotels` is about.
    fn lots_to_clear(&self, amount: Amount) -> Result<Squares> {
        let levels = self.position.levels();
        let built = levels.lots() & self.position.deeds(self.player);
        let hotels: Squares =
            built.iter().filter(|&lot| levels.get(lot) == self.edition.hotel_level()).collect();
        let lots = if amount.says_hotel { hotels } else { built };
        if lots.is_empty() || (!amount.says_hotel && !amount.says_house) {
            let hint = "name the lots that have them";
            return Err(self.words.unreadable("this names no buildings of the player's", hint));
        }
        Ok(lots)
    }

    /// The next property or group, if it has no amount of its own.
    fn lots_without_amount(&mut self, names: &Names<Squares>) -> Option<Squares> {
        let mark = self.words.mark();
        if self.amount(names) == Amount::default()
            && let Ok(lots) = self.lots()
        {
            return Some(lots);
        }
        self.words.rewind(mark);
        None
    }

    /// Reads up to the next name.
    fn amount(&mut self, names: &Names<Squares>) -> Amount {
        let mut amount = Amount::default();
        loop {
            let words = &mut self.words;
            let mark = words.mark();
            if words.take_whole_name(names).is_some() {
                words.rewind(mark);
                return amount;
            } else if amount.count.is_none()
                && let Some(count) = words.take_with(|word| word.parse::<u32>().ok())
            {
                amount.count = Some(count.min(Levels::MAX.into()) as u8);
            } else if amount.count.is_none()
                && let Some((_, count)) =
                    NUMBERS.iter().zip(1..).find(|(key, _)| words.take(&[key]))
            {
                amount.count = Some(count);
            } else if words.take(&["A", "AN", "ANOTHER"]) {
                amount.says_a = true;
            } else if amount == Amount::default()
                && ["THE", "MY"].iter().any(|article| {
                    words.take_phrase(&[article, "HOUSES"])
                        || words.take_phrase(&[article, "BUILDINGS"])
                })
            {
                amount.says_house = true;
                amount.says_all = true;
            } else if words.take(HOUSES) {
                amount.says_house = true;
            } else if words.take(HOTELS) {
                amount.says_hotel = true;
                words.take(&["FOR"]);
            } else if words.take(&["EACH", "EVERY"]) {
                amount.says_each = true;
            } else if words.take(&["BOTH"]) {
                // `both houses on Baltic` counts the houses, and `a house on both browns` the lots.
                if words.take(HOUSES) {
                    amount.count = Some(2);
                } else {
                    amount.says_each = true;
                }
            } else if words.take(&["ALL"]) {
                amount.says_all = true;
            } else if !(words.take(FILLERS)
                || words.take(&["MORE", "BACK"])
                || (amount.says_house && words.take(&["FOR"])))
            {
                return amount;
            }
        }
    }
}
