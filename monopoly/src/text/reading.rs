//! Reading an order as people write it. Whether it is legal is left to validation.

use boardjudge_kernel::text::{excerpt, nearest};
use boardjudge_kernel::{Diagnostic, DiagnosticKind};

use super::words::{Names, Words};
use crate::{
    Bundle, Edition, JailCard, Levels, Money, Offer, Order, Player, Position, Question, Square,
    Squares,
};

type Result<T> = std::result::Result<T, Diagnostic>;

const VERBS: [&str; 19] = [
    "pass", "wait", "buy", "decline", "bid", "pay", "draw", "throw", "use", "move", "accept",
    "reject", "raise", "concede", "build", "sell", "mortgage", "lift", "offer",
];
/// Words that change nothing in an order.
const FILLERS: &[&str] =
    &["A", "AN", "AND", "AT", "FROM", "IT", "MY", "OF", "ON", "THE", "TO", "YOUR", "PLEASE"];

pub(crate) fn read_order(
    edition: &Edition,
    position: &Position,
    player: Player,
    text: &str,
) -> Result<Order> {
    let words = Words::of(text);
    if words.is_too_long() {
        return Err(words.unreadable("this is too long for an order", "give one order to a line"));
    }
    let question = edition.question(position);
    let mut reader = Reader { edition, position, question, player, words };
    let order = reader.order()?;
    reader.skip_fillers();
    if reader.words.is_done() {
        return Ok(order);
    }
    let extra = excerpt(reader.words.peek());
    let message = format!("{extra:?} cannot follow `{}`", edition.spell_order(&order));
    Err(reader.words.unreadable(&message, "leave it out, or put a semicolon before another order"))
}

struct Reader<'a> {
    edition: &'a Edition,
    position: &'a Position,
    question: Question,
    player: Player,
    words: Words<'a>,
}

/// Something that can be traded.
#[derive(Clone, Copy)]
enum Item {
    Deeds(Squares),
    Card(JailCard),
}

/// One clause of an order to build or sell, such as `2 houses on each orange`.
#[derive(Default)]
struct Clause {
    lots: Squares,
    count: Option<u8>,
    says_hotel: bool,
    says_each: bool,
    says_all: bool,
}

impl Reader<'_> {
    fn order(&mut self) -> Result<Order> {
        let question = self.question;
        let words = &mut self.words;
        let is_auction = matches!(question, Question::Bid(_) | Question::SealedBids(_));
        // A leading number is a list marker, except in an auction, where it is a bid.
        if !is_auction {
            words.take_with(|word| word.trim_end_matches(')').parse::<u8>().ok());
        }
        words.take(&["I"]);
        Ok(if words.take(&["PASS", "DONE", "NO", "N"]) {
            Order::Pass
        } else if words.take(&["WAIT"]) {
            words.take(&["FOR", "UNTIL"]);
            Order::Wait(if words.is_done() { Money::MAX } else { self.sum()? })
        } else if words.take(&["BUY"])
            || (matches!(question, Question::Buy(_)) && words.take(&["YES", "Y"]))
        {
            self.property_on_offer()?;
            Order::Buy
        } else if words.take(&["DECLINE", "AUCTION"]) {
            self.property_on_offer()?;
            Order::Decline
        } else if words.take(&["BID"]) || (is_auction && words.next_has_digit()) {
            Order::Bid(self.sum()?)
        } else if words.take(&["PAY"]) {
            self.payment()
        } else if words.take(&["DRAW"]) {
            self.skip_fillers();
            self.words.take(&["CARD"]);
            Order::Draw
        } else if words.take(&["THROW", "ROLL"]) {
            self.skip_fillers();
            self.words.take(&["DICE"]);
            if question == Question::Throw { Order::Pass } else { Order::Throw }
        } else if words.take(&["USE"]) {
            let mut names = Names::of([]);
            self.add_card_names(&mut names, self.player, |card| card);
            Order::UseCard(self.name(&names, "jail card")?)
        } else if words.take(&["MOVE", "GO"]) {
            Order::MoveTo(self.destination()?)
        } else if words.take(&["ACCEPT"])
            || (matches!(question, Question::Offer(..)) && words.take(&["YES", "Y"]))
        {
            Order::Accept
        } else if words.take(&["REJECT", "REFUSE"]) {
            Order::Reject
        } else if words.take(&["RAISE"]) {
            words.take(&["CASH"]);
            Order::RaiseCash
        } else if words.take(&["CONCEDE", "BANKRUPT"]) {
            Order::Concede
        } else if words.take(&["BUILD"]) {
            Order::Build(self.plan(true)?)
        } else if words.take(&["SELL"]) {
            Order::Sell(self.plan(false)?)
        } else if words.take(&["MORTGAGE"]) {
            Order::Mortgage(self.properties()?)
        } else if words.take(&["LIFT", "UNMORTGAGE", "REDEEM"]) {
            Order::Lift(self.properties()?)
        } else if words.take(&["OFFER"]) {
            // `Bob: Baltic Avenue, 50 for Boardwalk`
            let to = self.name(&Names::players(self.edition), "player")?;
            Order::Offer(Offer { to, give: self.bundle(self.player)?, take: self.bundle(to)? })
        } else {
            return Err(self.unknown_verb());
        })
    }

    fn unknown_verb(&self) -> Diagnostic {
        let word = self.words.peek();
        let suggestion = match nearest(word, VERBS.into_iter()) {
            Some(verb) => format!("did you mean `{verb}`?"),
            None => format!("begin with one of: {}", VERBS.join(", ")),
        };
        if self.words.is_done() {
            return self.words.unreadable("this is no order", &suggestion);
        }
        self.words.unreadable(&format!("no order begins with {:?}", excerpt(word)), &suggestion)
    }

    /// `buy` and `decline` may name the property on offer, but no other.
    fn property_on_offer(&mut self) -> Result<()> {
        self.skip_fillers();
        if self.words.is_done() {
            return Ok(());
        }
        let span = self.words.span();
        let named = self.lots()?;
        if matches!(self.question, Question::Buy(square) if named != square.into()) {
            let message = "that is not the property on offer";
            let hint = "only the one on which a player has landed can be bought from the bank";
            return Err(Diagnostic::new(DiagnosticKind::Illegal, span, message, hint));
        }
        Ok(())
    }

    fn payment(&mut self) -> Order {
        self.skip_fillers();
        if self.words.take(&["PERCENT", "PERCENTAGE"])
            || self.words.take_with(|word| word.strip_suffix('%')).is_some()
        {
            return Order::PayPercent;
        }
        self.words.take(&["FINE", "FLAT"]);
        self.words.take(&["TAX"]);
        Order::Pay
    }

    /// `2 Park Place, a hotel on Boardwalk, 1 on each orange`; to sell, also `all orange`.
    fn plan(&mut self, builds: bool) -> Result<Levels> {
        let names = Names::of(self.edition.lot_names());
        let hotel = self.edition.hotel_level();
        let mut plan = Levels::NONE;
        while !self.words.take(&["NOTHING"]) {
            let span = self.words.span();
            let clause = self.clause(&names, builds)?;
            if clause.lots.len() > 1 && !clause.says_each && !clause.says_all {
                let message = "the count could be for the group or for each of its lots";
                let hint = "say `each`, as in `1 on each orange`, or name the lots";
                return Err(Diagnostic::new(DiagnosticKind::Ambiguous, span, message, hint));
            }
            for lot in clause.lots.iter() {
                let level = self.position.levels().get(lot);
                if clause.says_hotel && !builds && level != hotel {
                    let message = format!("{} has no hotel", self.edition.square_name(lot));
                    let hint = "sell houses, if it has any";
                    return Err(Diagnostic::new(DiagnosticKind::Illegal, span, message, hint));
                }
                let levels = match clause.count.unwrap_or(1) {
                    _ if clause.says_all && !clause.says_hotel => level,
                    1 if clause.says_hotel && builds => (hotel - level).max(1),
                    // A lot takes one hotel, so validation will refuse this.
                    2.. if clause.says_hotel => Levels::MAX,
                    count => count,
                };
                plan.add(lot, levels);
            }
            if self.words.is_done() {
                break;
            }
        }
        Ok(plan)
    }

    fn clause(&mut self, names: &Names<Squares>, builds: bool) -> Result<Clause> {
        let mut clause = Clause::default();
        loop {
            let words = &mut self.words;
            if let Some(lots) = words.take_whole_name(names) {
                return Ok(Clause { lots, ..clause });
            } else if clause.count.is_none()
                && let Some(count) = words.take_with(|word| word.parse::<u32>().ok())
            {
                clause.count = Some(count.min(Levels::MAX.into()) as u8);
            } else if words.take(&["HOTEL", "HOTELS"]) {
                clause.says_hotel = true;
            } else if words.take(&["EACH", "EVERY"]) {
                clause.says_each = true;
            } else if !builds && words.take(&["ALL"]) {
                clause.says_all = true;
            } else if !words.take(FILLERS) && !words.take(&["HOUSE", "HOUSES", "BUILDINGS"]) {
                return Ok(Clause { lots: self.lots()?, ..clause });
            }
        }
    }

    fn properties(&mut self) -> Result<Squares> {
        let mut squares = Squares::NONE;
        while !self.words.take(&["NOTHING"]) {
            squares |= self.lots()?;
            if self.words.is_done() {
                break;
            }
        }
        Ok(squares)
    }

    /// One side of a trade, which ends at `for` or at the end of the order.
    fn bundle(&mut self, owner: Player) -> Result<Bundle> {
        let mut names =
            Names::of(self.edition.lot_names().map(|(name, lots)| (name, Item::Deeds(lots))));
        self.add_card_names(&mut names, owner, Item::Card);
        let mut bundle = Bundle::default();
        let mut has_sum = false;
        while !self.words.is_done() {
            let item = if let Some(item) = self.words.take_whole_name(&names) {
                item
            } else if self.words.take(&["FOR"]) {
                break;
            } else if self.words.take(FILLERS) || self.words.take(&["NOTHING"]) {
                continue;
            } else if let Some(square) = self.words.take_square_number(self.edition) {
                Item::Deeds(square.into())
            } else if !self.words.next_has_digit() {
                self.words.take_name(&names, "property or jail card")?
            } else if has_sum {
                let message = "one side of the trade has two sums";
                let hint = "write one, without spaces";
                return Err(self.words.error(DiagnosticKind::Ambiguous, message, hint));
            } else {
                bundle.cash = self.sum()?;
                has_sum = true;
                continue;
            };
            match item {
                Item::Deeds(deeds) => bundle.deeds |= deeds,
                Item::Card(card) => bundle.cards.insert(card),
            }
        }
        Ok(bundle)
    }

    /// Adds every jail card's name. Plain `card` means the first one that `owner` holds.
    fn add_card_names<T>(&self, names: &mut Names<T>, owner: Player, meaning: fn(JailCard) -> T) {
        for card in self.edition.jail_cards() {
            names.add(&self.edition.jail_card_name(card), meaning(card));
        }
        let held = self.position.jail_cards.get(owner.index());
        let first_held = held.and_then(|cards| cards.iter().next());
        if let Some(card) = first_held.or(self.edition.jail_cards().next()) {
            names.add("card", meaning(card));
            names.add("jail card", meaning(card));
        }
    }

    /// Where several squares share a name, it means those of them that the token can reach.
    fn destination(&mut self) -> Result<Square> {
        let edition = self.edition;
        self.words.take(&["TO"]);
        if let Some(square) = self.words.take_square_number(edition) {
            return Ok(square);
        }
        let reach = if let Question::Move(reach) = self.question { reach } else { Squares::NONE };
        let has_namesake_in_reach = |square| {
            reach.iter().any(|near| edition.square_name(near) == edition.square_name(square))
        };
        let others: Squares =
            edition.squares().filter(|&square| !has_namesake_in_reach(square)).collect();
        self.name(&Names::squares(edition, reach | others), "square")
    }

    /// A property or a group.
    fn lots(&mut self) -> Result<Squares> {
        let names = Names::of(self.edition.lot_names());
        loop {
            if let Some(square) = self.words.take_square_number(self.edition) {
                return Ok(square.into());
            } else if let Some(lots) = self.words.take_whole_name(&names) {
                return Ok(lots);
            } else if !self.words.take(FILLERS) {
                return self.words.take_name(&names, "property or group");
            }
        }
    }

    /// A name after any fillers. They are skipped one by one, since a name may begin with one.
    fn name<T: Copy>(&mut self, names: &Names<T>, what: &str) -> Result<T> {
        loop {
            if let Some(meaning) = self.words.take_whole_name(names) {
                return Ok(meaning);
            } else if !self.words.take(FILLERS) {
                return self.words.take_name(names, what);
            }
        }
    }

    fn sum(&mut self) -> Result<Money> {
        self.words.take_sum(&|word| self.edition.read_money(word))
    }

    fn skip_fillers(&mut self) {
        while self.words.take(FILLERS) {}
    }
}
