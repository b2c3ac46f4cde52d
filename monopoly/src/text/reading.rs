//! Reading an order as people write it. Whether it is legal is left to validation.

use boardjudge_kernel::text::{excerpt, nearest};
use boardjudge_kernel::{Diagnostic, DiagnosticKind};

use super::words::{Name, Words};
use crate::{
    Bundle, Edition, JailCard, Levels, Money, Offer, Order, Player, Position, Question, Square,
    Squares,
};

type Read<T> = Result<T, Diagnostic>;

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
) -> Read<Order> {
    let mut reader = Reader { edition, position, player, words: Words::of(text) };
    if reader.words.is_too_long() {
        return Err(reader.words.fault(
            DiagnosticKind::Unreadable,
            "this is too long for an order",
            "give one order to a line",
        ));
    }
    let order = reader.order()?;
    reader.skip_fillers();
    if reader.words.is_done() {
        return Ok(order);
    }
    let message = format!(
        "{:?} cannot follow `{}`",
        excerpt(reader.words.peek()),
        edition.spell_order(&order)
    );
    Err(reader.words.fault(
        DiagnosticKind::Unreadable,
        message,
        "leave it out, or put a semicolon before another order",
    ))
}

struct Reader<'a> {
    edition: &'a Edition,
    position: &'a Position,
    player: Player,
    words: Words<'a>,
}

/// Something that can be traded.
#[derive(Clone, Copy)]
enum Item {
    Deeds(Squares),
    Card(JailCard),
}

impl Reader<'_> {
    fn order(&mut self) -> Read<Order> {
        let question = self.edition.question(self.position);
        // List marks, and the subject of a sentence.
        self.words.take_with(|word| {
            word.trim_end_matches(')')
                .parse::<u8>()
                .ok()
                .filter(|_| !matches!(question, Question::Bid(_) | Question::SealedBids(_)))
        });
        self.words.take(&["I"]);
        let words = &mut self.words;
        Ok(if words.take(&["PASS", "DONE", "NO", "N"]) {
            Order::Pass
        } else if words.take(&["WAIT"]) {
            words.take(&["FOR", "UNTIL"]);
            Order::Wait(if words.is_done() { Money::MAX } else { self.sum()? })
        } else if words.take(&["BUY"])
            || (matches!(question, Question::Buy(_)) && words.take(&["YES", "Y"]))
        {
            self.property_on_offer(&question)?;
            Order::Buy
        } else if words.take(&["DECLINE", "AUCTION"]) {
            self.property_on_offer(&question)?;
            Order::Decline
        } else if words.take(&["BID"])
            || words.peek().contains(|c: char| c.is_ascii_digit())
                && matches!(question, Question::Bid(_) | Question::SealedBids(_))
        {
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
            Order::UseCard(self.jail_card()?)
        } else if words.take(&["MOVE", "GO"]) {
            Order::MoveTo(self.square()?)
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
        } else {
            self.deal()?
        })
    }

    fn deal(&mut self) -> Read<Order> {
        let words = &mut self.words;
        Ok(if words.take(&["BUILD"]) {
            Order::Build(self.plan(true)?)
        } else if words.take(&["SELL"]) {
            Order::Sell(self.plan(false)?)
        } else if words.take(&["MORTGAGE"]) {
            Order::Mortgage(self.properties()?)
        } else if words.take(&["LIFT", "UNMORTGAGE", "REDEEM"]) {
            Order::Lift(self.properties()?)
        } else if words.take(&["OFFER"]) {
            Order::Offer(self.offer()?)
        } else {
            let suggestion = nearest(words.peek(), VERBS.into_iter())
                .map_or(format!("begin with one of: {}", VERBS.join(", ")), |verb| {
                    format!("did you mean `{verb}`?")
                });
            return Err(words.fault(
                DiagnosticKind::Unreadable,
                if words.is_done() {
                    "this is no order".into()
                } else {
                    format!("no order begins with {:?}", excerpt(words.peek()))
                },
                suggestion,
            ));
        })
    }

    /// `buy` and `decline` may name the property, but no other.
    fn property_on_offer(&mut self, question: &Question) -> Read<()> {
        self.skip_fillers();
        if self.words.is_done() {
            return Ok(());
        }
        let wrong = self.words.fault(
            DiagnosticKind::Illegal,
            "that is not the property on offer",
            "only the one on which a player has landed can be bought from the bank",
        );
        let named = self.lots()?;
        if matches!(question, Question::Buy(square) if named != (*square).into()) {
            Err(wrong)
        } else {
            Ok(())
        }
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
    fn plan(&mut self, builds: bool) -> Read<Levels> {
        let (mut plan, levels) = (Levels::NONE, self.position.levels());
        let (names, hotel) = (self.lot_names(), self.edition.hotel_level());
        while !self.words.take(&["NOTHING"]) {
            let (mut count, mut is_hotel, mut is_each, mut is_all) = (None, false, false, false);
            let ambiguity = self.words.fault(
                DiagnosticKind::Ambiguous,
                "the count could be for the group or for each of its lots",
                "say `each`, as in `1 on each orange`, or name the lots",
            );
            let lots = loop {
                if let Some(lots) = self.words.take_whole_name(&names) {
                    break lots;
                } else if let Some(number) = self
                    .words
                    .take_with(|word| word.parse::<u32>().ok().filter(|_| count.is_none()))
                {
                    count = Some(number.min(Levels::MAX.into()) as u8);
                } else if self.words.take(&["HOTEL", "HOTELS"]) {
                    is_hotel = true;
                } else if self.words.take(&["EACH", "EVERY"]) {
                    is_each = true;
                } else if !builds && self.words.take(&["ALL"]) {
                    is_all = true;
                } else if !self.words.take(FILLERS)
                    && !self.words.take(&["HOUSE", "HOUSES", "BUILDINGS"])
                {
                    break self.lots()?;
                }
            };
            if lots.len() > 1 && !is_each && !is_all {
                return Err(ambiguity);
            }
            if let Some(bare) =
                lots.iter().find(|&lot| is_hotel && !builds && levels.get(lot) != hotel)
            {
                let mut fault = ambiguity;
                (fault.kind, fault.message, fault.suggestion) = (
                    DiagnosticKind::Illegal,
                    format!("{} has no hotel", self.edition.square_name(bare)),
                    "sell houses, if it has any".into(),
                );
                return Err(fault);
            }
            for lot in lots.iter() {
                let count = match count.unwrap_or(1) {
                    _ if is_all && !is_hotel => levels.get(lot),
                    1 if is_hotel && builds => (hotel - levels.get(lot)).max(1),
                    count if is_hotel && count > 1 => Levels::MAX,
                    count => count,
                };
                plan.add(lot, count);
            }
            if self.words.is_done() {
                break;
            }
        }
        Ok(plan)
    }

    fn properties(&mut self) -> Read<Squares> {
        let mut squares = Squares::NONE;
        while !self.words.take(&["NOTHING"]) {
            squares |= self.lots()?;
            if self.words.is_done() {
                break;
            }
        }
        Ok(squares)
    }

    /// `Bob: Baltic Avenue, 50 for Boardwalk`
    fn offer(&mut self) -> Read<Offer> {
        let players: Vec<_> = self
            .edition
            .players()
            .iter()
            .map(|player| Name::new(self.edition.player_name(player), player))
            .collect();
        let to = self.named(&players, "player")?;
        let give = self.bundle(self.player)?;
        let take = self.bundle(to)?;
        Ok(Offer { to, give, take })
    }

    /// Up to `for`, or the end.
    fn bundle(&mut self, owner: Player) -> Read<Bundle> {
        let deeds = self.edition.lot_names().map(|(name, lots)| Name::new(name, Item::Deeds(lots)));
        let names: Vec<_> = deeds.chain(self.card_names(owner, Item::Card)).collect();
        let mut bundle = Bundle::default();
        let mut has_sum = false;
        while !self.words.is_done() {
            let item = match self.words.take_whole_name(&names) {
                Some(item) => item,
                None if self.words.take(&["FOR"]) => break,
                None if self.words.take(FILLERS) || self.words.take(&["NOTHING"]) => continue,
                None if let Some(square) = self.numbered_square() => Item::Deeds(square.into()),
                None if self.words.peek().contains(|c: char| c.is_ascii_digit()) => {
                    if has_sum {
                        return Err(self.words.fault(
                            DiagnosticKind::Ambiguous,
                            "one side of the trade has two sums",
                            "write one, without spaces",
                        ));
                    }
                    bundle.cash = self.sum()?;
                    has_sum = true;
                    continue;
                }
                None => self.words.take_name(&names, "property or jail card")?,
            };
            match item {
                Item::Deeds(deeds) => bundle.deeds |= deeds,
                Item::Card(card) => bundle.cards.insert(card),
            }
        }
        Ok(bundle)
    }

    fn jail_card(&mut self) -> Read<JailCard> {
        let names: Vec<_> = self.card_names(self.player, |card| card).collect();
        self.named(&names, "jail card")
    }

    /// Each jail card by its name, and the owner's first as just `card`.
    fn card_names<T>(
        &self,
        owner: Player,
        meaning: fn(JailCard) -> T,
    ) -> impl Iterator<Item = Name<T>> {
        let edition = self.edition;
        let held =
            self.position.jail_cards.get(owner.index()).and_then(|cards| cards.iter().next());
        let any = held.or(edition.jail_cards().next()).into_iter();
        let plain = any
            .flat_map(move |card| ["card", "jail card"].map(|name| Name::new(name, meaning(card))));
        edition
            .jail_cards()
            .map(move |card| Name::new(edition.jail_card_name(card), meaning(card)))
            .chain(plain)
    }

    fn square(&mut self) -> Read<Square> {
        // Of several squares with one name, those that are in reach are meant.
        let (edition, reach) = (
            self.edition,
            if let Question::Move(squares) = self.edition.question(self.position) {
                squares
            } else {
                Squares::NONE
            },
        );
        let is_meant = |&square: &Square| {
            reach.contains(square)
                || reach.iter().all(|near| edition.square_name(near) != edition.square_name(square))
        };
        let names: Vec<_> = edition
            .squares()
            .filter(is_meant)
            .map(|square| Name::new(edition.square_name(square), square))
            .collect();
        self.words.take(&["TO"]);
        self.numbered_square().map_or_else(|| self.named(&names, "square"), Ok)
    }

    /// A property or a group.
    fn lots(&mut self) -> Read<Squares> {
        let names = self.lot_names();
        loop {
            match self
                .numbered_square()
                .map(Squares::from)
                .or_else(|| self.words.take_whole_name(&names))
            {
                Some(lots) => return Ok(lots),
                None if self.words.take(FILLERS) => {}
                None => return self.words.take_name(&names, "property or group"),
            }
        }
    }

    fn lot_names(&self) -> Vec<Name<Squares>> {
        self.edition.lot_names().map(|(name, lots)| Name::new(name, lots)).collect()
    }

    fn numbered_square(&mut self) -> Option<Square> {
        self.words
            .take_with(|word| self.edition.squares().nth(word.strip_prefix('#')?.parse().ok()?))
    }

    /// A name, perhaps after fillers, with which a name can also begin.
    fn named<T: Copy>(&mut self, names: &[Name<T>], what: &str) -> Read<T> {
        loop {
            match self.words.take_whole_name(names) {
                Some(meaning) => return Ok(meaning),
                None if self.words.take(FILLERS) => {}
                None => return self.words.take_name(names, what),
            }
        }
    }

    fn sum(&mut self) -> Read<Money> {
        self.words.take_sum(|word| self.edition.read_money(word))
    }

    fn skip_fillers(&mut self) {
        while self.words.take(FILLERS) {}
    }
}
