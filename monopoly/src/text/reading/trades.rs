//! Reading an offer, however it is put: `offer`, `give`, `trade`, `sell to` or `buy from`.
//!
//! Each is two sides with `for` between them, and the other player's name anywhere.

use boardjudge_kernel::Seats;

use super::{FILLERS, OPENINGS, Reader, Result};
use crate::text::words::Names;
use crate::{Bundle, JailCard, Money, Offer, Order, Player, Squares};

/// More words that change nothing in a trade.
const TRADE_FILLERS: &[&str] =
    &["NOTHING", "PLUS", "IN", "CASH", "EXCHANGE", "RETURN", "TRADE", "DEAL", "ALL"];
/// More words that may come before `swap`, as in `Bob, do you want to swap`.
const INVITATIONS: &[&str] = &["DO", "YOU", "WANNA", "CAN", "SHALL", "WE", "CARE"];

/// How a trade begins.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verb {
    Offer,
    Give,
    Pay,
    Sell,
    /// What the speaker gets comes first.
    Buy,
    /// Either side may come first.
    Swap,
}

/// Something that can be traded.
#[derive(Clone, Copy)]
enum Item {
    Deeds(Squares),
    Card(JailCard),
}

/// Whose the next item is said to be.
#[derive(Clone, Copy)]
enum Whose {
    Own,
    Partners,
}

impl Reader<'_> {
    /// Takes a player's name that has a comma after it.
    pub(super) fn take_addressee(&mut self) -> Option<Player> {
        let mark = self.words.mark();
        let named = self.words.take_whole_name(&Names::players(self.edition));
        self.addressee = named.filter(|_| self.words.follows_an_address());
        if self.addressee.is_none() {
            self.words.rewind(mark);
        }
        self.addressee
    }

    /// What is said to a player is an order only if it is surely the speaker's offer. `Bob, give 100`
    /// tells Bob what to do.
    pub(super) fn offer_to(&mut self, addressee: Player) -> Result<Order> {
        let start = self.words.mark();
        let is_first_person = self.words.is_next(&["I", "ID", "ILL"]);
        if !is_first_person {
            self.words.skip(&[OPENINGS, INVITATIONS].concat());
        }
        if addressee != self.player
            && (is_first_person || self.words.is_next(&["TRADE", "SWAP", "EXCHANGE"]))
            && let Order::Offer(offer) = self.own_order()?
            && offer.to == addressee
        {
            return Ok(Order::Offer(offer));
        }
        self.words.rewind(start);
        let name = self.edition.player_name(addressee);
        let hint = format!("leave the name out, or write `{name}:` before that player's own order");
        Err(self.ambiguous(&format!("this is said to {name}, and is no offer"), &hint))
    }

    pub(super) fn trade(&mut self, verb: Verb) -> Result<Order> {
        let start = self.words.mark();
        let mut partner = if verb == Verb::Offer { self.leading_partner()? } else { None };
        let sides = self.words.mark();
        let mut is_reversed = verb == Verb::Buy;
        let (mut first, mut second) = self.sides(is_reversed, &mut partner)?;
        let own = self.position.deeds(self.player);
        let is_theirs_first = !first.deeds.is_empty()
            && !first.deeds.intersects(own)
            && second
                .is_some_and(|second| !second.deeds.is_empty() && own.is_superset(second.deeds));
        if verb == Verb::Swap && is_theirs_first {
            // Read again, since `card` means the one that a side's owner holds.
            is_reversed = true;
            self.words.rewind(sides);
            (first, second) = self.sides(is_reversed, &mut partner)?;
        }
        let end = self.words.mark();
        self.words.rewind(start);
        if matches!(verb, Verb::Buy | Verb::Sell) && first.cash != Money::ZERO {
            let message = "this could be a count or cash";
            return Err(self.ambiguous(message, "name the deeds, and put the price after `for`"));
        }
        let [give, take] = if is_reversed {
            [second.unwrap_or_default(), first]
        } else {
            [first, second.unwrap_or_default()]
        };
        let to = match partner.or(self.addressee) {
            Some(partner) => partner,
            None => self.unnamed_partner(verb, &take)?,
        };
        if second.is_none() {
            self.check_may_be_a_gift(verb, to)?;
        }
        self.words.rewind(end);
        Ok(Order::Offer(Offer { to, give, take }))
    }

    /// Whether the rest of the order names a property that another player has, or speaks of its things.
    pub(super) fn names_deed_of_another_player(&mut self) -> bool {
        let mark = self.words.mark();
        let others = self.position.owned() - self.position.deeds(self.player);
        let players = Names::players(self.edition);
        let mut is_found = false;
        while !self.words.is_done() && !is_found {
            let before = self.words.mark();
            is_found = self.words.take_name_with_s(&players).is_some()
                || self.lots().is_ok_and(|lots| lots.intersects(others));
            self.words.rewind(self.words.mark().max(before + 1));
        }
        self.words.rewind(mark);
        is_found
    }

    /// The name in `offer Bob: ...`. It comes before any property of the same name, so that the
    /// standard spelling is always read rightly.
    fn leading_partner(&mut self) -> Result<Option<Player>> {
        let players = Names::players(self.edition);
        if let Some(partner) = self.words.take_whole_name(&players) {
            return Ok(Some(partner));
        } else if self.take_you() {
            return Ok(None);
        }
        let start = self.words.mark();
        let is_named_later = self.words.has_name_ahead(&players);
        let is_item_first = self.is_sum_next() || self.words.take(&["MY"]);
        let is_item_first = is_item_first || self.lots().is_ok();
        self.words.rewind(start);
        if is_named_later {
            return Ok(None);
        }
        match self.name(&players, "player") {
            Ok(partner) if !is_item_first || self.words.follows(&[':']) => Ok(Some(partner)),
            Err(fault) if !is_item_first => Err(fault),
            Ok(_) | Err(_) => {
                self.words.rewind(start);
                Ok(None)
            }
        }
    }

    /// Takes `you`, `to you` or the like, which leaves open who the partner is.
    fn take_you(&mut self) -> bool {
        let words = &mut self.words;
        self.edition.player("you").is_none()
            && (words.take(&["YOU"])
                || ["TO", "WITH", "FROM"].iter().any(|word| words.take_phrase(&[word, "YOU"])))
    }

    /// What stands before `for`, and what stands after it if there is one.
    fn sides(
        &mut self,
        is_reversed: bool,
        partner: &mut Option<Player>,
    ) -> Result<(Bundle, Option<Bundle>)> {
        let [before, after] =
            if is_reversed { [Whose::Partners, Whose::Own] } else { [Whose::Own, Whose::Partners] };
        let first = self.bundle(before, partner)?;
        if !self.words.take(&["FOR"]) {
            return Ok((first, None));
        }
        Ok((first, Some(self.bundle(after, partner)?)))
    }

    fn owner(&self, whose: Whose, partner: Option<Player>) -> Option<Player> {
        match whose {
            Whose::Own => Some(self.player),
            Whose::Partners => partner,
        }
    }

    /// One side of a trade, which ends at `for` or at the end of the order.
    fn bundle(&mut self, side: Whose, partner: &mut Option<Player>) -> Result<Bundle> {
        let mut bundle = Bundle::default();
        let mut has_sum = false;
        let mut whose = None;
        let lot_names = self.lot_names();
        let mut names = self.item_names(self.owner(side, *partner));
        while !self.words.is_done() {
            let mark = self.words.mark();
            let item = if let Some(item) = self.words.take_whole_name(&names) {
                item
            } else if self.words.take(&["FOR"]) {
                self.words.rewind(mark);
                break;
            } else if self.words.take(&["MY"]) {
                whose = Some(Whose::Own);
                continue;
            } else if self.words.take(&["HIS", "HER", "THEIR", "YOUR"]) {
                whose = Some(Whose::Partners);
                continue;
            } else if self.take_you() {
                continue;
            } else if let Some(player) = self.words.take_name_with_s(&Names::players(self.edition))
            {
                whose = Some(self.note_partner(player, partner, mark)?);
                names = self.item_names(self.owner(side, *partner));
                continue;
            } else if let Some(player) = self.named_player(partner.is_none())? {
                self.note_partner(player, partner, mark)?;
                names = self.item_names(self.owner(side, *partner));
                continue;
            } else if self.words.take(FILLERS) || self.words.take(TRADE_FILLERS) {
                continue;
            } else if let Some(lots) = self.whole_lots(&lot_names) {
                Item::Deeds(lots)
            } else if !self.is_sum_next() {
                self.words.take_name(&names, "property or jail card")?
            } else if has_sum {
                let message = "one side of the trade has two sums";
                return Err(self.ambiguous(message, "write one, without spaces"));
            } else {
                bundle.cash = self.cash()?;
                has_sum = true;
                continue;
            };
            self.skip_kind(&lot_names);
            match item {
                Item::Deeds(deeds) => {
                    // `my railroads` are those of the group that the speaker has.
                    let owner = whose.and_then(|whose| self.owner(whose, *partner));
                    let part = owner.map_or(deeds, |owner| deeds & self.position.deeds(owner));
                    bundle.deeds |= if part.is_empty() { deeds } else { part };
                }
                Item::Card(card) => bundle.cards.insert(card),
            }
            whose = None;
        }
        Ok(bundle)
    }

    fn item_names(&self, owner: Option<Player>) -> Names<Item> {
        let deeds = self.edition.lot_names().map(|(name, lots)| (name, Item::Deeds(lots)));
        let mut names = Names::of(deeds);
        for (name, card) in self.card_names(owner) {
            names.add(&name, Item::Card(card));
        }
        names
    }

    /// A sum, unless it could be the count in `2 railroads`.
    fn cash(&mut self) -> Result<Money> {
        let mark = self.words.mark();
        let number = self.words.peek().parse::<usize>().ok();
        let sum = self.sum()?;
        let end = self.words.mark();
        let groups = Names::of(self.edition.groups());
        if let Some(number) = number
            && !self.words.follows(&[',', '+', '&'])
            && let Some(group) =
                self.words.take_whole_name(&groups).or_else(|| self.words.take_name_with_s(&groups))
            && number <= group.len()
        {
            self.words.rewind(mark);
            return Err(self.ambiguous("this could be a count or cash", "name each deed"));
        }
        self.words.rewind(end);
        Ok(sum)
    }

    /// `to Bob`, `with Bob` or `from Bob`. While the partner `is_unknown`, also plain `Bob`, and
    /// whatever follows one of those words must be a player.
    fn named_player(&mut self, is_unknown: bool) -> Result<Option<Player>> {
        let mark = self.words.mark();
        let has_preposition = self.words.take(&["TO", "WITH", "FROM"]);
        let players = Names::players(self.edition);
        if has_preposition && is_unknown {
            return self.name(&players, "player").map(Some);
        } else if (has_preposition || is_unknown)
            && let Some(player) = self.words.take_whole_name(&players)
        {
            return Ok(Some(player));
        }
        self.words.rewind(mark);
        Ok(None)
    }

    /// Notes a player whose name began at `mark`.
    fn note_partner(
        &mut self,
        player: Player,
        partner: &mut Option<Player>,
        mark: usize,
    ) -> Result<Whose> {
        if player == self.player {
            return Ok(Whose::Own);
        }
        if *partner.get_or_insert(player) != player {
            self.words.rewind(mark);
            return Err(self.ambiguous("a trade is with one other player", "make two offers"));
        }
        Ok(Whose::Partners)
    }

    /// Who is meant if nobody is named: the owner of what is asked for, or else the only other player.
    fn unnamed_partner(&self, verb: Verb, take: &Bundle) -> Result<Player> {
        let others = self.position.others(self.player);
        let has_some = |&player: &Player| {
            let cards = self.position.jail_cards(player);
            take.deeds.intersects(self.position.deeds(player))
                || take.cards.iter().any(|card| cards.contains(card))
        };
        let owners: Seats = others.iter().filter(has_some).collect();
        if let Some(owner) = owners.single() {
            Ok(owner)
        } else if !owners.is_empty() {
            let message = format!("these belong to {}", self.edition.player_list(owners));
            Err(self.ambiguous(&message, "trade with one at a time"))
        } else if let Some(other) = others.single()
            && matches!(verb, Verb::Offer | Verb::Swap)
        {
            Ok(other)
        } else {
            let who = if verb == Verb::Sell { "buyer" } else { "other player" };
            let example = others.lowest().map_or("Bob", |other| self.edition.player_name(other));
            let hint = format!("add one, as in `to {example}`");
            Err(self.words.unreadable(&format!("the order names no {who}"), &hint))
        }
    }

    /// Only `offer` and `give` may leave out what comes in return.
    fn check_may_be_a_gift(&self, verb: Verb, to: Player) -> Result<()> {
        let name = self.edition.player_name(to);
        let (message, hint) = match verb {
            Verb::Offer | Verb::Give => return Ok(()),
            Verb::Buy => (
                "that is not the property on offer from the bank, and the order names no price",
                format!("to buy it from {name}, add `for` and a sum"),
            ),
            Verb::Sell => ("the order names no price", "add `for` and a sum".to_owned()),
            Verb::Pay | Verb::Swap => (
                "the order names nothing in return",
                format!("add `for` and what {name} is to give"),
            ),
        };
        Err(self.words.unreadable(message, &hint))
    }
}
