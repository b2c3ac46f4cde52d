//! Reading an order as people write it. Whether it is legal is left to validation.

mod answers;
mod buildings;
mod names;
mod trades;

use boardjudge_kernel::text::{CASUAL_YES_WORDS, excerpt, nearest};
use boardjudge_kernel::{Diagnostic, DiagnosticKind};

use self::trades::Verb;
use super::words::{Names, Words};
use crate::{Edition, Money, Order, Player, Position, Question, Squares};

type Result<T> = std::result::Result<T, Diagnostic>;

const VERBS: [&str; 21] = [
    "pass", "wait", "buy", "decline", "bid", "pay", "draw", "throw", "use", "move", "accept",
    "reject", "raise", "concede", "build", "sell", "mortgage", "lift", "offer", "trade", "give",
];
/// Words that change nothing in an order.
const FILLERS: &[&str] = &[
    "A", "AN", "AND", "AT", "FROM", "IT", "MY", "OF", "ON", "THE", "THIS", "TO", "YOUR", "PLEASE",
    "THANKS", "NOW",
];
/// Words that may come before the verb, as in `I'd like to`.
const OPENINGS: &[&str] =
    &["I", "ID", "ILL", "IM", "AM", "WILL", "WOULD", "LIKE", "WANT", "TO", "LETS", "PLEASE"];
/// Words that may follow a sum.
const UNITS: &[&str] = &["DOLLAR", "DOLLARS", "BUCKS", "POUND", "POUNDS", "EURO", "EUROS"];
/// Up to this, a number in words may be a count or an abbreviation, as `Ten` is of Tennessee.
const MOST_COUNTED: u32 = 10;

pub(crate) fn read_order(
    edition: &Edition,
    position: &Position,
    player: Player,
    text: &str,
) -> Result<Order> {
    let mut reader = Reader::new(edition, position, player, text)?;
    let order = reader.order()?;
    if reader.is_at_end() {
        return Ok(order);
    }
    reader.skip_fillers();
    let extra = excerpt(reader.words.peek());
    let spelt = edition.say_order(position, player, &order);
    let message = format!("{extra:?} cannot follow `{spelt}`");
    Err(reader.words.unreadable(&message, "leave it out, or put a semicolon before another order"))
}

impl Edition {
    /// Reads some properties or groups as an order would name them, such as `Baltic and the
    /// railroads`. `my` means `player`'s.
    pub fn read_properties(
        &self,
        position: &Position,
        player: Player,
        text: &str,
    ) -> Result<Squares> {
        Reader::new(self, position, player, text)?.properties(self.properties())
    }
}

struct Reader<'a> {
    edition: &'a Edition,
    position: &'a Position,
    question: Question,
    player: Player,
    /// The player to whom the order is spoken, as in `Bob, I'll give you 450 for Boardwalk`.
    addressee: Option<Player>,
    words: Words<'a>,
}

impl<'a> Reader<'a> {
    fn new(
        edition: &'a Edition,
        position: &'a Position,
        player: Player,
        text: &'a str,
    ) -> Result<Self> {
        let words = Words::of(text);
        if words.is_too_long() {
            let message = "this is too long for an order";
            return Err(words.unreadable(message, "give one order to a line"));
        }
        let question = edition.question(position);
        Ok(Reader { edition, position, question, player, addressee: None, words })
    }

    fn order(&mut self) -> Result<Order> {
        // A leading number is a list marker, unless it is a bid or counts buildings.
        if !self.is_auction() && !self.begins_with_buildings() {
            self.words.take_with(|word| word.trim_end_matches(')').parse::<u8>().ok());
        }
        self.words.skip(CASUAL_YES_WORDS);
        match self.take_addressee() {
            Some(addressee) => self.offer_to(addressee),
            None => self.own_order(),
        }
    }

    fn own_order(&mut self) -> Result<Order> {
        self.words.skip(OPENINGS);
        if let Some(answer) = self.answer()? {
            return Ok(answer);
        } else if self.begins_with_buildings() {
            return self.plan(true).map(Order::Build);
        }
        let own = self.position.deeds(self.player);
        let mortgaged = own & self.position.mortgaged;
        let words = &mut self.words;
        if words.take(&["BUY", "PURCHASE"]) {
            self.purchase()
        } else if words.take(&["SELL"]) {
            self.sale()
        } else if words.take(&["BUILD", "PUT", "PLACE", "ADD", "ERECT", "UPGRADE"]) {
            self.plan(true).map(Order::Build)
        } else if words.take(&["REMOVE", "DEMOLISH"]) {
            self.plan(false).map(Order::Sell)
        } else if words.take(&["MORTGAGE"]) || words.take_phrase(&["TAKE", "OUT", "A", "MORTGAGE"])
        {
            let blocked = self.edition.blocked_by_buildings(self.position, self.player);
            self.properties(own - mortgaged - blocked).map(Order::Mortgage)
        } else if words.take(&["LIFT", "UNMORTGAGE", "REDEEM", "REPAY"])
            || words.take_phrase(&["PAY", "OFF"])
        {
            self.properties(mortgaged).map(Order::Lift)
        } else if words.take(&["PAY"]) {
            if self.words.has_ahead(&["MORTGAGE", "MORTGAGES"]) {
                self.properties(mortgaged).map(Order::Lift)
            } else {
                self.payment_or_trade()
            }
        } else if words.take(&["OFFER", "PROPOSE"]) {
            self.trade(Verb::Offer)
        } else if words.take(&["GIVE"]) {
            self.trade(Verb::Give)
        } else if words.take(&["TRADE", "SWAP", "EXCHANGE"]) {
            self.trade(Verb::Swap)
        } else {
            self.bare_destination().ok_or_else(|| self.unknown_verb())
        }
    }

    /// Where a square is to be chosen, its name is answer enough.
    fn bare_destination(&mut self) -> Option<Order> {
        let mark = self.words.mark();
        if matches!(self.question, Question::Move(_))
            && let Ok(square) = self.destination()
        {
            return Some(Order::MoveTo(square));
        }
        self.words.rewind(mark);
        None
    }

    /// `buy it`, `buy a house on Baltic` or `buy Baltic from Bob for 100`.
    fn purchase(&mut self) -> Result<Order> {
        if let Some(lifting) = self.buying_back() {
            return Ok(lifting);
        }
        let start = self.words.mark();
        let from_bank = self.property_on_offer().map(|()| Order::Buy);
        if from_bank.is_ok() && self.is_at_end() {
            return from_bank;
        }
        let end = self.words.mark();
        self.words.rewind(start);
        if self.means_buildings() {
            self.plan(true).map(Order::Build)
        } else if self.names_another_player() || self.names_deed_of_another_player() {
            self.trade(Verb::Buy)
        } else {
            self.words.rewind(end);
            from_bank
        }
    }

    /// `buy back Baltic` or `buy Baltic back`, of the player's own deeds.
    fn buying_back(&mut self) -> Option<Order> {
        let start = self.words.mark();
        let own = self.position.deeds(self.player);
        let mortgaged = own & self.position.mortgaged;
        let is_back_first = self.words.take(&["BACK"]);
        let after_back = self.words.mark();
        let lots = if is_back_first { self.properties(mortgaged) } else { self.lots() };
        if let Ok(lots) = lots
            && own.is_superset(lots)
            && (is_back_first || self.words.take(&["BACK"]))
        {
            return Some(Order::Lift(lots));
        }
        // What another player has can be bought back too.
        self.words.rewind(after_back);
        if !self.names_deed_of_another_player() {
            self.words.rewind(start);
        }
        None
    }

    /// `sell a house on Baltic` or `sell Baltic to Bob for 100`.
    fn sale(&mut self) -> Result<Order> {
        let start = self.words.mark();
        let of_buildings = self.plan(false).map(Order::Sell);
        if of_buildings.is_ok() && self.is_at_end() {
            return of_buildings;
        }
        let end = self.words.mark();
        self.words.rewind(start);
        let is_trade = self.names_another_player() || self.words.has_ahead(&["FOR"]);
        if is_trade && !self.means_buildings() {
            return self.trade(Verb::Sell);
        }
        self.words.rewind(end);
        of_buildings
    }

    /// `pay the fine` or `pay Bob 100 for Baltic`.
    fn payment_or_trade(&mut self) -> Result<Order> {
        let start = self.words.mark();
        let payment = self.payment();
        if payment.is_ok() && self.is_at_end() {
            return payment;
        }
        let end = self.words.mark();
        self.words.rewind(start);
        if self.names_another_player() || self.names_deed_of_another_player() {
            return self.trade(Verb::Pay);
        }
        self.words.rewind(end);
        payment
    }

    fn names_another_player(&mut self) -> bool {
        let others = self.edition.players() - self.player.into();
        let names = others.iter().map(|player| (self.edition.player_name(player), player));
        self.words.has_name_ahead(&Names::of(names))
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

    fn is_auction(&self) -> bool {
        matches!(self.question, Question::Bid(_) | Question::SealedBids(_))
    }

    /// Whether a sum comes next, in digits or in words.
    fn is_sum_next(&mut self) -> bool {
        let mark = self.words.mark();
        let number = self.words.take_number_in_words();
        self.words.rewind(mark);
        let is_name = || self.words.begins_a_name(&self.lot_names());
        self.words.next_has_digit() || number.is_some_and(|it| it > MOST_COUNTED && !is_name())
    }

    fn sum(&mut self) -> Result<Money> {
        let sum = self.words.take_sum(&|word| self.edition.read_money(word))?;
        self.words.take(UNITS);
        Ok(sum)
    }

    fn skip_fillers(&mut self) {
        self.words.skip(FILLERS);
    }

    /// Whether nothing but fillers is left.
    fn is_at_end(&mut self) -> bool {
        let mark = self.words.mark();
        self.skip_fillers();
        let is_done = self.words.is_done();
        self.words.rewind(mark);
        is_done
    }

    fn ambiguous(&self, message: &str, suggestion: &str) -> Diagnostic {
        self.words.error(DiagnosticKind::Ambiguous, message, suggestion)
    }
}
