//! Events in words.

use boardjudge_kernel::Seats;
use boardjudge_kernel::text::{counted, listing};

use super::notation::noun;
use crate::{
    Arrest, Debt, Edition, Event, Money, Offer, Player, Position, Purpose, Reason, Release, Square,
    SquareKind, WindowKind,
};

impl Edition {
    /// An event as a sentence without the full stop. `position` is the one that came with it.
    pub fn narrate(&self, position: &Position, event: &Event) -> String {
        let (who, name, money) = (
            |player| self.player_name(player),
            |square| self.square_name(square),
            |sum| self.write_money(sum),
        );
        match *event {
            Event::Dealt { player, square } => format!("{} is dealt {}", who(player), name(square)),
            Event::TurnBegan { player } => format!("{}'s turn begins", who(player)),
            Event::Threw { player, throw, purpose } => {
                let purpose = match purpose {
                    Purpose::Opening => " to see who starts",
                    Purpose::Move if throw.is_triple() => ", a triple",
                    Purpose::Move if throw.is_double() => ", a double",
                    Purpose::Move => "",
                    Purpose::Jail => " in jail",
                    Purpose::Rent => " for the rent",
                };
                format!("{} throws {throw}{purpose}", who(player))
            }
            Event::Moved { player, to, .. } if self.kind(to) == SquareKind::Jail => {
                format!("{} visits {}", who(player), name(to))
            }
            Event::Moved { player, to, .. } => format!("{} lands on {}", who(player), name(to)),
            Event::Rested { player } => {
                format!("{} rests on {}", who(player), name(position.square(player)))
            }
            Event::Paid { from: None, to, amount, reason } => format!(
                "{} collects {} {}",
                self.payee(to),
                money(amount),
                self.reason(position, reason)
            ),
            Event::Paid { from, to, amount, reason } => {
                format!(
                    "{} pays {} {} {}",
                    self.payee(from),
                    self.payee(to),
                    money(amount),
                    self.reason(position, reason)
                )
            }
            Event::Owes(debt) => self.debt_sentence(position, debt),
            Event::RentFree { square, .. } if position.mortgaged.contains(square) => {
                format!("no rent is due, as {} is mortgaged", name(square))
            }
            Event::RentFree { owner, .. } => {
                format!("no rent is due, as {} is in jail", who(owner))
            }
            Event::MayBuy { player, square } => format!(
                "{} may buy {} for {}",
                who(player),
                name(square),
                money(self.price(square))
            ),
            Event::Bought { player, square, price } => {
                format!("{} buys {} for {}", who(player), name(square), money(price))
            }
            Event::Declined { player, square } => {
                format!("{} declines {}", who(player), name(square))
            }
            Event::Drew { player, card } => format!(
                "{} draws from {}: \"{}\"",
                who(player),
                self.deck_name(card.deck()),
                self.card_text(card)
            ),
            Event::NoCard { player, deck } => {
                format!("{} draws nothing from {}", who(player), self.deck_name(deck))
            }
            Event::Jailed { player, cause: Arrest::ThirdDouble } => {
                format!("{} goes to jail for a third double", who(player))
            }
            Event::Jailed { player, .. } => format!("{} goes to jail", who(player)),
            Event::StaysInJail { player } => format!("{} stays in jail", who(player)),
            Event::Released { player, by } => match by {
                Release::Fine => format!("{} leaves jail", who(player)),
                Release::Card(card) => {
                    format!("{} leaves jail with the {}", who(player), self.jail_card_name(card))
                }
                Release::Double => format!("{} leaves jail by that double", who(player)),
                Release::Time => {
                    format!("{} has no throw left, and must pay and leave jail", who(player))
                }
            },
            Event::AuctionOpened { lot } => format!("the bank auctions {}", self.lot_name(lot)),
            Event::Bid { player, amount } => format!("{} bids {}", who(player), money(amount)),
            Event::Withdrew { player } => format!("{} passes", who(player)),
            Event::Won { player, square, price } => {
                format!("{} wins {} at auction for {}", who(player), name(square), money(price))
            }
            Event::Unsold { lot } => format!("nobody bids for {}", self.lot_name(lot)),
            Event::Built { player, square, level, cost, .. } => {
                format!(
                    "{} builds on {} for {}, which makes {}",
                    who(player),
                    name(square),
                    money(cost),
                    self.level_name(level)
                )
            }
            Event::Sold { player, square, level, refund, .. } => {
                format!(
                    "{} sells from {} for {}, which leaves {}",
                    who(player),
                    name(square),
                    money(refund),
                    self.level_name(level)
                )
            }
            Event::Shortage { player, building, rivals } => {
                let stock = counted(self.in_bank(position, building) as usize, noun(building));
                format!(
                    "{} wants some of the bank's {stock}, which {} may want too",
                    who(player),
                    self.names(rivals)
                )
            }
            Event::Lapsed { player, square } => {
                format!("{}'s plan for {} goes no further", who(player), name(square))
            }
            Event::Mortgaged { player, square, amount } => {
                format!("{} mortgages {} for {}", who(player), name(square), money(amount))
            }
            Event::Lifted { player, square, cost } => format!(
                "{} lifts the mortgage on {} for {}",
                who(player),
                name(square),
                money(cost)
            ),
            Event::Offered { player, offer } => self.offer_sentence(player, &offer),
            Event::Traded { player, offer, interest } => {
                let sides = [player, offer.to]
                    .into_iter()
                    .zip(interest)
                    .filter(|&(_, sum)| sum != Money::ZERO);
                let interest: String = sides
                    .map(|(side, sum)| format!("; {} pays {} in interest", who(side), money(sum)))
                    .collect();
                format!(
                    "{} trades {} to {} for {}{interest}",
                    who(player),
                    self.bundle_name(&offer.give),
                    who(offer.to),
                    self.bundle_name(&offer.take)
                )
            }
            Event::Rejected { player, offer } => {
                format!("{} does not take {}'s offer", who(offer.to), who(player))
            }
            Event::WindowOpened { window } => format!("the window {} opens", window_name(window)),
            Event::Bankrupt { player, debt: None } => format!("{} leaves the game", who(player)),
            Event::Bankrupt { player, debt: Some(debt) } => {
                let means = if self.options().sudden_death {
                    position.cash(player)
                } else {
                    self.could_raise(position, player)
                };
                format!(
                    "{} is bankrupt, owing {} {} with only {} to be had",
                    who(player),
                    self.payee(debt.creditor),
                    money(debt.amount),
                    money(means)
                )
            }
            Event::HandedOver { player, deeds, .. } if deeds.is_empty() => {
                format!("{} leaves no property", who(player))
            }
            Event::HandedOver { to, deeds, .. } => {
                let names = listing(deeds.iter().map(name), "and");
                let is_built = deeds.intersects(position.levels.lots());
                let buildings = if is_built { ", with the buildings" } else { "" };
                format!("{} takes over {names}{buildings}", self.payee(to))
            }
            Event::Ended { winners } => self.verdict(position, winners),
        }
    }

    pub(super) fn verdict(&self, position: &Position, winners: Seats) -> String {
        let worth = winners.lowest().map_or(Money::ZERO, |winner| self.worth(position, winner));
        let verb = if winners.single().is_some() { "wins" } else { "share the win" };
        format!("{} {verb}, worth {}", self.names(winners), self.write_money(worth))
    }

    pub(super) fn debt_sentence(
        &self,
        position: &Position,
        Debt { debtor, creditor, amount, reason }: Debt,
    ) -> String {
        format!(
            "{} owes {} {} {}",
            self.player_name(debtor),
            self.payee(creditor),
            self.write_money(amount),
            self.reason(position, reason)
        )
    }

    pub(super) fn offer_sentence(&self, from: Player, offer: &Offer) -> String {
        let (give, take) = (self.bundle_name(&offer.give), self.bundle_name(&offer.take));
        format!(
            "{} offers {} {give} for {take}",
            self.player_name(from),
            self.player_name(offer.to)
        )
    }

    fn reason(&self, position: &Position, reason: Reason) -> String {
        match reason {
            Reason::Salary => "in salary".into(),
            Reason::Rent(square) => format!(
                "in rent for {}{}",
                self.square_name(square),
                self.rent_basis(position, square)
            ),
            Reason::Tax(square) => format!("in {}", self.square_name(square)),
            Reason::Card(_) => "by the card".into(),
            Reason::Fine => "as the fine".into(),
            Reason::Bid(square) | Reason::Deed(square) => {
                format!("for {}", self.square_name(square))
            }
            Reason::Interest => "in interest on the mortgages taken over".into(),
            Reason::Estate => "as all that is left".into(),
            Reason::Bonus => "by a house rule".into(),
        }
    }

    /// Why a rent is more than the lowest on its deed.
    fn rent_basis(&self, position: &Position, square: Square) -> String {
        let (group, level) = (self.group(square), position.levels.get(square));
        let own =
            position.owner(square).map(|owner| position.deeds(owner) & group).unwrap_or_default();
        match self.kind(square) {
            SquareKind::Street if level > 0 => format!(" with {}", self.level_name(level)),
            SquareKind::Street if own == group => " in a whole group".into(),
            SquareKind::Railroad | SquareKind::Utility if own.len() > 1 => {
                format!(", one of {} {}", own.len(), self.group_name(group))
            }
            _ => String::new(),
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
