//! Reading the answer to a question, such as `yes`, `bid 120` or `pay the fine`.

use boardjudge_kernel::text::{NO_WORDS, YES_WORDS};
use boardjudge_kernel::{Diagnostic, DiagnosticKind};

use super::{Reader, Result};
use crate::edition::Effect;
use crate::text::words::Names;
use crate::{Lot, Money, Order, Question, Square};

impl Reader<'_> {
    /// `None` if the words begin no answer, or begin with `buy` or `pay`, as deals can too.
    pub(super) fn answer(&mut self) -> Result<Option<Order>> {
        if self.is_auction()
            && let Some(order) = self.answer_at_auction()?
        {
            return Ok(Some(order));
        }
        if self.question == Question::Jail
            && let Some(order) = self.answer_in_jail()
        {
            return Ok(Some(order));
        }
        let question = self.question;
        let is_purchase = matches!(question, Question::Buy(_));
        let is_offer = matches!(question, Question::Offer(..));
        let words = &mut self.words;
        Ok(Some(if words.take(&["PASS", "DONE"]) {
            Order::Pass
        } else if words.take(NO_WORDS) {
            self.no()
        } else if words.take(YES_WORDS)
            || words.take_phrase(&["TAKE", "IT"])
            || (is_offer && words.take(&["DEAL", "AGREE", "AGREED"]))
            || (is_offer && words.take_phrase(&["ITS", "A", "DEAL"]))
        {
            self.yes()?
        } else if words.take(&["WAIT"]) {
            words.take(&["FOR", "UNTIL"]);
            Order::Wait(if words.is_done() { Money::MAX } else { self.sum()? })
        } else if words.take(&["ACCEPT"]) {
            self.skip_the(&["OFFER", "TRADE", "DEAL"]);
            Order::Accept
        } else if (is_offer && words.take(&["DECLINE"]))
            || (!is_purchase && words.take(&["REJECT", "REFUSE"]))
        {
            self.skip_the(&["OFFER", "TRADE", "DEAL"]);
            Order::Reject
        } else if words.take(&["DECLINE", "AUCTION", "REJECT", "REFUSE"])
            || words.take_phrase(&["DONT", "BUY"])
            || words.take_phrase(&["DO", "NOT", "BUY"])
            || words.take_phrase(&["PUT", "IT", "UP", "FOR", "AUCTION"])
        {
            self.property_on_offer()?;
            Order::Decline
        } else if words.take(&["BID"]) {
            self.bid()?
        } else if words.take_phrase(&["POST", "BAIL"]) {
            Order::Pay
        } else if words.take(&["DRAW"]) {
            self.skip_the(&["CARD"]);
            Order::Draw
        } else if words.take(&["THROW", "ROLL"]) || words.take_phrase(&["TRY", "FOR"]) {
            self.skip_the(&["DICE", "AGAIN", "FOR"]);
            self.skip_the(&["DOUBLE", "DOUBLES"]);
            // A throw that is due comes once nobody deals.
            let is_due = matches!(question, Question::Throw | Question::Window(_));
            if is_due { Order::Pass } else { Order::Throw }
        } else if words.take(&["USE", "PLAY"]) {
            let cards = self.card_names(Some(self.player));
            let names = Names::of(cards.iter().map(|(name, card)| (&**name, *card)));
            Order::UseCard(self.name(&names, "jail card")?)
        } else if words.take(&["CONCEDE", "BANKRUPT"])
            || words.take_phrase(&["DECLARE", "BANKRUPTCY"])
            || words.take_phrase(&["GO", "BANKRUPT"])
            || self.gives_up()
        {
            Order::Concede
        } else if self.words.take(&["MOVE", "GO"]) {
            Order::MoveTo(self.destination()?)
        } else if self.words.take(&["RAISE"]) {
            self.skip_the(&["CASH", "MONEY"]);
            Order::RaiseCash
        } else {
            return Ok(None);
        }))
    }

    /// `give up` by itself. With more words it is about a trade.
    fn gives_up(&mut self) -> bool {
        let mark = self.words.mark();
        let gives_up = self.words.take_phrase(&["GIVE", "UP"]) && self.words.is_done();
        if !gives_up {
            self.words.rewind(mark);
        }
        gives_up
    }

    /// Skips one of these nouns, and the fillers before it.
    fn skip_the(&mut self, nouns: &[&str]) {
        self.skip_fillers();
        self.words.take(nouns);
    }

    fn no(&mut self) -> Order {
        self.words.skip(NO_WORDS);
        self.words.take(&["DEAL", "BID", "WAY", "CHANCE"]);
        self.words.take_phrase(&["THANK", "YOU"]);
        if let Question::Buy(_) = self.question {
            Order::Decline
        } else if let Question::Offer(..) = self.question {
            Order::Reject
        } else {
            Order::Pass
        }
    }

    fn yes(&mut self) -> Result<Order> {
        let suggestion = if let Question::Buy(_) = self.question {
            self.words.take(&["BUY"]);
            return self.property_on_offer().map(|()| Order::Buy);
        } else if let Question::Offer(..) = self.question {
            self.words.take(&["ACCEPT", "DEAL"]);
            return Ok(Order::Accept);
        } else if let Question::Bid(auction) = self.question {
            format!("name a sum, as in `bid {}`", auction.least())
        } else {
            "say what to do".to_owned()
        };
        Err(self.ambiguous("this is no question of yes or no", &suggestion))
    }

    /// `stay in jail`, which is to throw and not to pay, or the name of a jail card.
    fn answer_in_jail(&mut self) -> Option<Order> {
        if self.words.take(&["STAY", "REMAIN"]) {
            self.words.take(&["IN", "PUT", "HERE"]);
            self.skip_the(&["JAIL", "PRISON"]);
            return Some(Order::Throw);
        }
        let cards = self.card_names(Some(self.player));
        let names = Names::of(cards.iter().map(|(name, card)| (&**name, *card)));
        self.words.take_whole_name(&names).map(Order::UseCard)
    }

    /// The words that have a meaning of their own in an auction.
    fn answer_at_auction(&mut self) -> Result<Option<Order>> {
        let mark = self.words.mark();
        let words = &mut self.words;
        if words.take(&["OUT", "FOLD", "WITHDRAW"]) || words.take_phrase(&["DROP", "OUT"]) {
            return Ok(Some(Order::Pass));
        } else if words.take_phrase(&["RAISE", "BY"])
            && let Question::Bid(auction) = self.question
            && let Some((_, bid)) = auction.leader()
        {
            return Ok(Some(Order::Bid(bid + self.sum()?)));
        }
        words.rewind(mark);
        if words.take(&["RAISE"]) && !words.take(&["TO"]) && !words.is_done() {
            let message = "the sum could be the new bid or what is added";
            return Err(self.ambiguous(message, "say `raise to` or `raise by`"));
        }
        if words.take(&["OFFER", "GO", "DO"]) || words.take_phrase(&["MAKE", "IT"]) {
            words.take(&["TO"]);
        }
        // A player's name, such as P2, can have a digit too.
        if self.is_sum_next() && self.edition.player(self.words.peek()).is_none() {
            return self.bid().map(Some);
        }
        self.words.rewind(mark);
        Ok(None)
    }

    /// A sum, and perhaps the property that it is for.
    fn bid(&mut self) -> Result<Order> {
        let sum = self.sum()?;
        if self.words.take(&["FOR", "ON"]) && !self.is_at_end() {
            let span = self.words.span();
            let named = self.lots()?;
            if let Some(square) = self.deed_at_auction()
                && named != square.into()
            {
                let message =
                    format!("it is {} that is for sale", self.edition.square_name(square));
                return Err(Diagnostic::new(
                    DiagnosticKind::Illegal,
                    span,
                    message,
                    "bid for that",
                ));
            }
        }
        Ok(Order::Bid(sum))
    }

    fn deed_at_auction(&self) -> Option<Square> {
        if let Question::Bid(auction) = self.question
            && let Lot::Deed(square) = auction.lot()
        {
            Some(square)
        } else if let Question::SealedBids(square) = self.question {
            Some(square)
        } else {
            None
        }
    }

    /// `buy` and `decline` may name the property on offer and its price, but no others.
    pub(super) fn property_on_offer(&mut self) -> Result<()> {
        let on_offer = if let Question::Buy(square) = self.question { Some(square) } else { None };
        let start = self.words.mark();
        self.skip_the(&["PROPERTY"]);
        if !self.is_at_end() && !self.words.take(&["FOR"]) {
            let span = self.words.span();
            self.words.rewind(start);
            let named = self.lots()?;
            let is_owned = named.intersects(self.position.owned());
            if on_offer.map_or(is_owned, |square| named != square.into()) {
                let message = "that is not the property on offer";
                let hint = "only the one on which a player has landed can be bought from the bank";
                return Err(Diagnostic::new(DiagnosticKind::Illegal, span, message, hint));
            }
            self.words.take(&["FOR", "AT"]);
        }
        if self.is_sum_next() {
            let Some(square) = on_offer else {
                let message = "the bank has nothing on offer at a price";
                let hint = "land on a property to buy it, or `bid` in an auction";
                return Err(self.words.error(DiagnosticKind::Illegal, message, hint));
            };
            self.exact_sum(self.edition.price(square), "the price")?;
        }
        Ok(())
    }

    /// What follows `pay`: `the fine`, `$50`, `10%` and the like.
    pub(super) fn payment(&mut self) -> Result<Order> {
        self.skip_fillers();
        if self.words.take(&["PERCENT", "PERCENTAGE"])
            || self.words.take_with(|word| word.strip_suffix('%')).is_some()
        {
            return Ok(Order::PayPercent);
        }
        if let Some(due) = self.sum_due()
            && self.is_sum_next()
        {
            self.exact_sum(due, "the sum to pay")?;
        }
        self.words.skip(&["FINE", "BAIL", "FLAT", "TAX", "RENT", "DEBT"]);
        self.words.take(&["TO"]);
        if self.words.take_phrase(&["GET", "OUT"]) {
            self.skip_the(&["JAIL"]);
        }
        Ok(Order::Pay)
    }

    /// What `pay` would pay.
    fn sum_due(&self) -> Option<Money> {
        if let Question::Jail = self.question {
            Some(self.edition.options().fine)
        } else if let Question::Tax(square) = self.question {
            Some(self.edition.tax(self.position, square, false))
        } else if let Question::PayOrDraw(card) = self.question
            && let Effect::PayOrDraw(sum, _) = self.edition.effect(card)
        {
            Some(sum)
        } else {
            self.position.debt.map(|debt| debt.amount)
        }
    }

    /// Takes a sum, which must be `due`.
    fn exact_sum(&mut self, due: Money, what: &str) -> Result<()> {
        let span = self.words.span();
        if self.sum()? == due {
            return Ok(());
        }
        let message = format!("{what} is {}", self.edition.write_money(due));
        Err(Diagnostic::new(DiagnosticKind::Illegal, span, message, "leave the sum out"))
    }
}
