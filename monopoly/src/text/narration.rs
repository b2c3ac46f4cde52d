//! Events in words.

use boardjudge_kernel::Seats;
use boardjudge_kernel::text::{counted, listing};

use super::notation::building_name;
use crate::{
    Arrest, Debt, Edition, Event, Exemption, Money, Offer, Player, Position, Purpose, Reason,
    Release, Square, SquareKind, WindowKind,
};

impl Edition {
    /// An event as a sentence without the full stop. `position` is the one that the observer
    /// was given with the event.
    pub fn narrate(&self, position: &Position, event: &Event) -> String {
        let who = |player| self.player_name(player);
        let name = |square| self.square_name(square);
        let money = |sum| self.write_money(sum);
        // Most events involve one player, who is the subject of the sentence.
        let actor = event.players().single().map_or("", who);
        match *event {
            Event::Dealt { square, .. } => format!("{actor} is dealt {}", name(square)),
            Event::TurnBegan { .. } => format!("{actor}'s turn begins"),
            Event::TurnLost { .. } => format!("{actor} loses this turn"),
            Event::Threw { throw, purpose, .. } => {
                let purpose = match purpose {
                    Purpose::Opening => " to see who starts",
                    Purpose::Move if throw.is_triple() => ", a triple",
                    Purpose::Move if throw.is_double() => ", a double",
                    Purpose::Move => "",
                    Purpose::Jail => " in jail",
                    Purpose::Rent => " for the rent",
                };
                format!("{actor} throws {throw}{purpose}")
            }
            Event::Moved { to, .. } if self.kind(to) == SquareKind::Jail => {
                format!("{actor} visits {}", name(to))
            }
            Event::Moved { to, .. } => format!("{actor} lands on {}", name(to)),
            Event::Rested { player } => {
                format!("{actor} rests on {}", name(position.square(player)))
            }
            Event::Paid { from, to, amount, reason } => {
                let payee = self.player_or_bank(to);
                let payment = self.payment_phrase(position, amount, reason);
                match from {
                    Some(payer) => format!("{} pays {payee} {payment}", who(payer)),
                    None => format!("{payee} collects {payment}"),
                }
            }
            Event::Owes(debt) => self.debt_sentence(position, debt),
            Event::RentFree { square, .. } if position.mortgaged.contains(square) => {
                format!("no rent is due, as {} is mortgaged", name(square))
            }
            Event::RentFree { owner, .. } => {
                format!("no rent is due, as {} is in jail", who(owner))
            }
            Event::NothingDue { square, why, .. } => match why {
                Exemption::OwnProperty => {
                    format!("no rent is due, as {} is {actor}'s own", name(square))
                }
                Exemption::FirstLap => {
                    let go = name(Square::GO);
                    format!("{actor} cannot buy {} before passing {go}", name(square))
                }
                Exemption::NoCharge => format!("{} charges {actor} nothing", name(square)),
                Exemption::NoRepairs => format!("{actor} has no buildings to pay for"),
            },
            Event::MayBuy { square, .. } => {
                format!("{actor} may buy {} for {}", name(square), money(self.price(square)))
            }
            Event::Bought { square, price, .. } => {
                format!("{actor} buys {} for {}", name(square), money(price))
            }
            Event::Declined { square, .. } => format!("{actor} declines {}", name(square)),
            Event::Drew { card, .. } => {
                let deck = self.deck_name(card.deck());
                format!("{actor} draws from {deck}: \"{}\"", self.card_text(card))
            }
            Event::NoCard { deck, .. } => {
                format!("{actor} draws nothing from {}", self.deck_name(deck))
            }
            Event::Jailed { cause: Arrest::ThirdDouble, .. } => {
                format!("{actor} goes to jail for a third double")
            }
            Event::Jailed { .. } => format!("{actor} goes to jail"),
            Event::StaysInJail { .. } => format!("{actor} stays in jail"),
            Event::Released { by, .. } => match by {
                Release::Fine => format!("{actor} leaves jail"),
                Release::Card(card) => {
                    format!("{actor} leaves jail with the {}", self.jail_card_name(card))
                }
                Release::Double => format!("{actor} leaves jail by that double"),
                Release::Time => format!("{actor} has no throw left, and must pay and leave jail"),
            },
            Event::AuctionOpened { lot } => format!("the bank auctions {}", self.lot_name(lot)),
            Event::Bid { amount, .. } => format!("{actor} bids {}", money(amount)),
            Event::Withdrew { .. } => format!("{actor} passes"),
            Event::Won { square, price, .. } => {
                format!("{actor} wins {} at auction for {}", name(square), money(price))
            }
            Event::Unsold { lot } => format!("nobody bids for {}", self.lot_name(lot)),
            Event::Built { square, level, cost, .. } => {
                let action = format!("builds on {} for {}", name(square), money(cost));
                format!("{actor} {action}, which makes {}", self.level_name(level))
            }
            Event::Sold { square, level, refund, .. } => {
                let action = format!("sells from {} for {}", name(square), money(refund));
                format!("{actor} {action}, which leaves {}", self.level_name(level))
            }
            Event::Shortage { player, building, rivals } => {
                let stock = self.in_bank(position, building) as usize;
                let stock = counted(stock, building_name(building));
                let rivals = self.player_list(rivals);
                let builder = who(player);
                format!("{builder} wants some of the bank's {stock}, which {rivals} may want too")
            }
            Event::Lapsed { square, .. } => {
                format!("{actor}'s plan for {} goes no further", name(square))
            }
            Event::Mortgaged { square, amount, .. } => {
                format!("{actor} mortgages {} for {}", name(square), money(amount))
            }
            Event::Lifted { square, cost, .. } => {
                format!("{actor} lifts the mortgage on {} for {}", name(square), money(cost))
            }
            Event::Offered { player, offer } => self.offer_sentence(player, &offer),
            Event::Traded { player, offer, interest } => {
                let give = self.bundle_name(&offer.give);
                let take = self.bundle_name(&offer.take);
                let mut text =
                    format!("{} trades {give} to {} for {take}", who(player), who(offer.to));
                for (side, sum) in [(player, interest[0]), (offer.to, interest[1])] {
                    if sum != Money::ZERO {
                        text += &format!("; {} pays {} in interest", who(side), money(sum));
                    }
                }
                text
            }
            Event::Rejected { player, offer } => {
                let terms = format!(
                    "{} for {}",
                    self.bundle_name(&offer.give),
                    self.bundle_name(&offer.take)
                );
                format!("{} does not take {}'s offer of {terms}", who(offer.to), who(player))
            }
            Event::WindowOpened { window } => format!("the window {} opens", window_name(window)),
            Event::Bankrupt { debt: None, .. } => format!("{actor} leaves the game"),
            Event::Bankrupt { player, debt: Some(debt) } => {
                let means = if self.options().sudden_death {
                    position.cash(player)
                } else {
                    self.could_raise(position, player)
                };
                let owed = format!("{} {}", self.creditor_name(debt), money(debt.amount));
                format!("{actor} is bankrupt, owing {owed} with only {} to be had", money(means))
            }
            Event::HandedOver { player, deeds, .. } if deeds.is_empty() => {
                format!("{} leaves no property", who(player))
            }
            Event::HandedOver { to, deeds, .. } => {
                let names = listing(deeds.iter().map(name), "and");
                let is_built = deeds.intersects(position.levels.lots());
                let buildings = if is_built { ", with the buildings" } else { "" };
                format!("{} takes over {names}{buildings}", self.player_or_bank(to))
            }
            Event::Ended { winners } => self.winners_sentence(position, winners),
        }
    }

    pub(super) fn winners_sentence(&self, position: &Position, winners: Seats) -> String {
        let worth = winners.lowest().map_or(Money::ZERO, |winner| self.worth(position, winner));
        let verb = if winners.single().is_some() { "wins" } else { "share the win" };
        format!("{} {verb}, worth {}", self.player_list(winners), self.write_money(worth))
    }

    pub(super) fn debt_sentence(&self, position: &Position, debt: Debt) -> String {
        let creditor = self.creditor_name(debt);
        let payment = self.payment_phrase(position, debt.amount, debt.reason);
        format!("{} owes {creditor} {payment}", self.player_name(debt.debtor))
    }

    /// To whom a debt is owed: a player's name, `the bank` or `the other players`.
    pub fn creditor_name(&self, debt: Debt) -> &str {
        if self.is_shared(debt) { "the other players" } else { self.player_or_bank(debt.creditor) }
    }

    pub(super) fn offer_sentence(&self, from: Player, offer: &Offer) -> String {
        let give = self.bundle_name(&offer.give);
        let take = self.bundle_name(&offer.take);
        let to = self.player_name(offer.to);
        format!("{} offers {to} {give} for {take}", self.player_name(from))
    }

    /// A sum and what it is for, such as `$200 in salary`.
    fn payment_phrase(&self, position: &Position, amount: Money, reason: Reason) -> String {
        let reason = match reason {
            Reason::Salary => "in salary".into(),
            Reason::Rent(square) => {
                let basis = self.rent_basis(position, square);
                format!("in rent for {}{basis}", self.square_name(square))
            }
            Reason::Tax(square) => format!("in {}", self.square_name(square)),
            Reason::Card(_) => "by the card".into(),
            Reason::Fine => "as the fine".into(),
            Reason::Bid(square) | Reason::Deed(square) => {
                format!("for {}", self.square_name(square))
            }
            Reason::Interest => "in interest on the mortgages taken over".into(),
            Reason::Estate if self.options().share_estates => "out of the estate".into(),
            Reason::Estate => "as all that is left".into(),
            Reason::Bonus => "by a house rule".into(),
        };
        format!("{} {reason}", self.write_money(amount))
    }

    /// Why a rent is more than the lowest on its deed.
    fn rent_basis(&self, position: &Position, square: Square) -> String {
        let group = self.group(square);
        let level = position.levels.get(square);
        let own =
            position.owner(square).map(|owner| position.deeds(owner) & group).unwrap_or_default();
        let kind = self.kind(square);
        if kind == SquareKind::Street && level > 0 {
            format!(" with {}", self.level_name(level))
        } else if kind == SquareKind::Street && own == group {
            " in a whole group".into()
        } else if matches!(kind, SquareKind::Railroad | SquareKind::Utility) && own.len() > 1 {
            format!(", one of {} {}", own.len(), self.group_name(group))
        } else {
            String::new()
        }
    }
}

pub(super) fn window_name(kind: WindowKind) -> &'static str {
    match kind {
        WindowKind::BeforeTurn => "before the turn",
        WindowKind::BeforePayment => "before payment",
        WindowKind::BeforeAuction => "before the auction",
        WindowKind::AfterPayment => "after payment",
    }
}
