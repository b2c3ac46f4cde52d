//! Chains of causes: the events of a throw, with the arithmetic and the rule behind each.

use std::ops::Range;

use boardjudge_kernel::Observer;
use boardjudge_kernel::text::{counted, fold, listing};

use super::words::{Name, Words};
use crate::edition::Effect;
use crate::{
    Arrest, Card, Debt, Edition, Event, Flow, Money, Player, Position, Purpose, Reason, Record,
    Release, Square, SquareKind,
};

/// What is asked about: a flow, or whatever has one of these names.
enum Subject {
    Flow(Flow),
    Names(Vec<String>),
}

pub(crate) fn explain(
    record: &Record,
    steps: Range<usize>,
    subject: Option<&str>,
) -> Result<Option<String>, String> {
    let edition = record.rules();
    let subject = subject.map(|text| read_subject(edition, text)).transpose()?;
    let mut chains = Chains {
        edition,
        subject,
        chains: Vec::new(),
        card: None,
        pips: 0,
        has_moved: false,
        owed: None,
    };
    // A payment's throw and card may lie in earlier steps of the turn.
    let turn = record.state_at(steps.start).turns();
    record.replay(
        (0..steps.start)
            .rev()
            .take_while(|&step| record.state_at(step).turns() == turn)
            .last()
            .unwrap_or(steps.start)..steps.start,
        &mut chains,
    );
    chains.chains.drain(..chains.chains.len().saturating_sub(1));
    chains.chains.iter_mut().for_each(|(_, is_wanted)| *is_wanted = false);
    record.replay(steps, &mut chains);
    let text: String = chains
        .chains
        .into_iter()
        .filter(|&(_, is_wanted)| is_wanted)
        .map(|(text, _)| format!("\n{text}"))
        .collect();
    Ok((!text.is_empty()).then(|| format!("Turn {}\n{text}", turn + 1)))
}

fn read_subject(edition: &Edition, text: &str) -> Result<Subject, String> {
    if let Some(player) = edition.player(text) {
        return Ok(Subject::Names(vec![edition.player_name(player).to_owned()]));
    } else if let Ok(flow) = text.parse().or_else(|_| format!("{text}s").parse()) {
        return Ok(Subject::Flow(flow));
    }
    let others = edition.squares().filter(|&square| {
        !edition.properties().contains(square)
            && edition.square(edition.square_name(square)) == Some(square)
    });
    let names: Vec<_> = edition
        .lot_names()
        .chain(others.map(|square| (edition.square_name(square), square.into())))
        .map(|(name, squares)| Name::new(name, squares))
        .collect();
    let squares = Words::of(text).take_name(&names, "player, square or group");
    let flows =
        "or ask about dice, rent, cards, auctions, building, trades, jail, the bank or the game";
    let squares = squares.map_err(|fault| {
        format!("{}; {}, {flows}", fault.message, fault.suggestion.trim_end_matches('?'))
    })?;
    Ok(Subject::Names(
        squares.iter().map(|square| edition.square_name(square).to_owned()).collect(),
    ))
}

struct Chains<'a> {
    edition: &'a Edition,
    subject: Option<Subject>,
    /// The text of each throw, and whether it has to do with the subject.
    chains: Vec<(String, bool)>,
    /// The card that has moved the token, and the pips of the latest throw.
    card: Option<Card>,
    pips: u8,
    has_moved: bool,
    /// The debt that has been explained already.
    owed: Option<Reason>,
}

impl Observer<Edition> for Chains<'_> {
    fn observe(&mut self, position: &Position, event: Event) {
        let begins = matches!(event, Event::Threw { purpose: Purpose::Move | Purpose::Jail, .. });
        match event {
            Event::Threw { throw, .. } => {
                (self.pips, self.card) = (throw.total(), self.card.filter(|_| !begins))
            }
            Event::Drew { card, .. } => (self.card, self.has_moved) = (Some(card), false),
            // A card moves a token once, and Mr. Monopoly may move it again.
            Event::Moved { .. } if std::mem::replace(&mut self.has_moved, true) => self.card = None,
            _ => {}
        }
        if event.least_verbosity().is_none() {
            return;
        }
        let sentence = self.edition.narrate(position, &event);
        let is_wanted = match &self.subject {
            None => true,
            Some(Subject::Flow(flow)) => event.flow() == *flow,
            Some(Subject::Names(names)) => names.iter().any(|name| mentions(&sentence, name)),
        };
        let grounds = self
            .grounds(position, event)
            .map(|grounds| format!("  {grounds}\n"))
            .unwrap_or_default();
        if begins || self.chains.is_empty() {
            self.chains.push(Default::default());
        }
        if let Some((text, is_chain_wanted)) = self.chains.last_mut() {
            *text += &format!("{sentence}.\n{grounds}");
            *is_chain_wanted |= is_wanted;
        }
    }
}

impl Chains<'_> {
    fn grounds(&mut self, position: &Position, event: Event) -> Option<String> {
        let (edition, options) = (self.edition, self.edition.options());
        let money = |sum| edition.write_money(sum);
        Some(match event {
            Event::Paid { reason, .. } if self.owed.take() == Some(reason) => return None,
            Event::Paid { from, to, amount, reason } => self.sum_grounds(position, from.or(to)?, amount, reason)?,
            Event::Owes(Debt { debtor, amount, reason, .. }) => {
                self.owed = Some(reason);
                self.sum_grounds(position, debtor, amount, reason)?
            }
            Event::Jailed { cause: Arrest::ThirdDouble, .. } => "A third double in one turn is not moved, and ends the turn.".into(),
            Event::Jailed { .. } => "The token goes there directly, so no salary is due, and the turn ends.".into(),
            Event::StaysInJail { .. } | Event::Released { by: Release::Time, .. } => {
                format!("Only a double frees a player, who has {} to throw one.", counted(options.jail_turns.into(), "turn"))
            }
            Event::AuctionOpened { lot: crate::Lot::Deed(_) } => "A property that is not bought, or falls to the bank, goes to the highest bidder.".into(),
            Event::AuctionOpened { .. } => "When players want more buildings than the bank has, each goes to the highest bidder.".into(),
            Event::Built { square, levels, cost, .. } if cost != edition.house_cost(square) * levels.into() => {
                format!("That is the winning bid, in place of the printed {}.", money(edition.house_cost(square)))
            }
            Event::Built { square, .. } => format!("A house there costs {}, and so does the step to a hotel.", money(edition.house_cost(square))),
            Event::Sold { square, levels, refund, .. } if refund < edition.house_cost(square).half() * levels.into() => format!(
                "The bank pays half of what was paid. A building in that group was won at auction for less than the printed {}, and such a one is sold first.",
                money(edition.house_cost(square))
            ),
            Event::Sold { square, .. } => format!("The bank pays half of the {} that a building there costs.", money(edition.house_cost(square))),
            Event::Mortgaged { square, .. } => format!("A mortgage brings half of the price, which is {}.", money(edition.price(square))),
            Event::Lifted { square, cost, .. } => {
                let loan = edition.price(square).half();
                format!("That is the loan of {}, and {} in interest.", money(loan), money(cost - loan))
            }
            Event::Traded { interest, .. } if interest != [Money::ZERO; 2] => format!("Whoever receives a mortgaged property pays {}% of the loan at once.", options.interest_percent),
            Event::Bankrupt { debt: Some(_), .. } if options.sudden_death => "In this edition a player who lacks the cash when a payment is due has lost.".into(),
            Event::Bankrupt { player, debt: Some(_) } => format!(
                "That is {} in cash, and {} from selling every building and mortgaging every property, at half their prices.",
                money(position.cash(player)),
                money(edition.could_raise(position, player) - position.cash(player))
            ),
            _ => return None,
        })
    }

    fn sum_grounds(
        &self,
        position: &Position,
        player: Player,
        amount: Money,
        reason: Reason,
    ) -> Option<String> {
        let (edition, money) = (self.edition, |sum| self.edition.write_money(sum));
        Some(match reason {
            Reason::Rent(square) => self.rent_grounds(position, square)?,
            Reason::Salary => {
                "It is due each time that a token reaches or passes the first square.".into()
            }
            Reason::Tax(square) => match edition.kind(square) {
                SquareKind::Tax { flat, percent: Some(percent) } if amount != flat => {
                    format!(
                        "That is {percent}% of cash, properties at their prices and buildings at cost, which was chosen over {}.",
                        money(flat)
                    )
                }
                _ => "That is the sum on the square.".into(),
            },
            Reason::Card(card) => {
                let Effect::Repairs { house, hotel } = edition.effect(card) else { return None };
                let levels = position.levels.on(position.deeds(player));
                let hotels =
                    levels.iter().filter(|&(_, level)| level == edition.hotel_level()).count();
                let houses = levels
                    .iter()
                    .map(|(_, level)| usize::from(level % edition.hotel_level()))
                    .sum();
                format!(
                    "That is {} at {}, and {} at {}.",
                    counted(houses, "house"),
                    money(house),
                    counted(hotels, "hotel"),
                    money(hotel)
                )
            }
            Reason::Interest => format!(
                "Whoever receives a mortgaged property pays {}% of the loan at once.",
                edition.options().interest_percent
            ),
            _ => return None,
        })
    }

    fn rent_grounds(&self, position: &Position, square: Square) -> Option<String> {
        let (edition, owner) = (self.edition, position.owner(square)?);
        let (name, rents, group) =
            (edition.player_name(owner), edition.rents(square), edition.group(square));
        let (own, level, rent) = (
            position.deeds(owner) & group,
            position.levels.get(square),
            edition.rent(position, square, 1),
        );
        let share = format!(
            "{name} has {} of the {} {}",
            own.len(),
            group.len(),
            edition.group_name(group)
        );
        let times = self.card.and_then(|card| {
            if let Effect::Nearest { times, .. } = edition.effect(card) {
                Some(times)
            } else {
                None
            }
        });
        let grounds = match edition.kind(square) {
            SquareKind::Utility if let Some(times) = times => {
                return Some(format!(
                    "By the card, {name} gets {times} times the fresh throw of {}.",
                    self.pips
                ));
            }
            SquareKind::Utility => {
                format!("{share}, for which the rent is {rent} times the throw of {}.", self.pips)
            }
            SquareKind::Railroad => {
                format!("{share}, for which the rent is {}.", edition.write_money(rent))
            }
            _ if level > 0 => {
                format!(
                    "The deed says {} with {}.",
                    edition.write_money(rent),
                    edition.level_name(level)
                )
            }
            _ if rent != rents[0] => format!(
                "The deed says {} with no building, and that is doubled because {name} has the whole group.",
                edition.write_money(rents[0])
            ),
            _ if own == group => format!(
                "The deed says {} with no building. In this edition a mortgage in the group stops the doubling.",
                edition.write_money(rent)
            ),
            _ => {
                let lacking =
                    listing((group - own).iter().map(|lot| edition.square_name(lot)), "and");
                format!(
                    "The deed says {} with no building. It is not doubled, since {name} lacks {lacking}.",
                    edition.write_money(rent)
                )
            }
        };
        Some(
            grounds
                + &times
                    .map(|times| format!(" The card makes it {times} times that."))
                    .unwrap_or_default(),
        )
    }
}

/// Whether the words of a name stand in a sentence.
fn mentions(sentence: &str, name: &str) -> bool {
    let words =
        |text: &str| text.replace("'s", "").split_whitespace().map(fold).collect::<Vec<_>>();
    let name = words(name);
    words(sentence).windows(name.len().max(1)).any(|run| run == name)
}
