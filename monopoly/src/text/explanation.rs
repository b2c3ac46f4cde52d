//! Explaining a turn: the events that follow each throw, with the rule and the arithmetic of each.

use std::ops::Range;

use boardjudge_kernel::Observer;
use boardjudge_kernel::text::{counted, fold, listing};

use super::words::{Names, Words};
use crate::edition::{Auctions, Effect};
use crate::{
    Arrest, Card, Debt, Edition, Event, Flow, Lot, Money, Player, Position, Purpose, Reason,
    Record, Release, Square, SquareKind,
};

const SHARING_RULE: &str = " The creditors share the estate: each deed goes to the one who has got \
    least, and the cash makes the shares as even as it can.";

/// Which events the user has asked about.
enum Subject<'a> {
    Everything,
    Flow(Flow),
    /// The events whose sentences mention one of these names.
    Names(Vec<&'a str>),
}

/// Explains the throws in `steps` that concern `subject`, or returns `None` if there are none.
pub(crate) fn explain(
    record: &Record,
    steps: Range<usize>,
    subject: Option<&str>,
) -> Result<Option<String>, String> {
    let edition = record.rules();
    let subject = subject.map_or(Ok(Subject::Everything), |text| read_subject(edition, text))?;
    let mut explainer = Explainer {
        edition,
        subject,
        paragraphs: Vec::new(),
        card: None,
        pips: 0,
        has_moved: false,
        explained_debt: None,
    };
    // The throw and the card that caused a payment may lie in earlier steps of the turn.
    let turn = record.state_at(steps.start).turns();
    let mut turn_start = steps.start;
    while turn_start > 0 && record.state_at(turn_start - 1).turns() == turn {
        turn_start -= 1;
    }
    record.replay(turn_start..steps.start, &mut explainer);
    for paragraph in &mut explainer.paragraphs {
        paragraph.is_wanted = false;
    }
    record.replay(steps, &mut explainer);
    let wanted = explainer.paragraphs.iter().filter(|paragraph| paragraph.is_wanted);
    let text: String = wanted.map(|paragraph| format!("\n{}", paragraph.text)).collect();
    Ok(if text.is_empty() { None } else { Some(format!("Turn {}\n{text}", turn + 1)) })
}

fn read_subject<'a>(edition: &'a Edition, text: &str) -> Result<Subject<'a>, String> {
    if let Some(player) = edition.player(text) {
        return Ok(Subject::Names(vec![edition.player_name(player)]));
    } else if let Ok(flow) = text.parse().or_else(|_| format!("{text}s").parse()) {
        return Ok(Subject::Flow(flow));
    }
    if let Some(square) = Words::of(text).take_square_number(edition) {
        return Ok(Subject::Names(vec![edition.square_name(square)]));
    }
    let mut names = Names::of(edition.lot_names());
    for square in edition.squares() {
        let name = edition.square_name(square);
        if !edition.properties().contains(square) && edition.square(name) == Some(square) {
            names.add(name, square.into());
        }
    }
    let squares =
        Words::of(text).take_name(&names, "player, square or group").map_err(|error| {
            let flows = "dice, rent, cards, auctions, building, trades, jail, the bank or the game";
            let suggestion = error.suggestion.trim_end_matches('?');
            format!("{}; {suggestion}, or ask about {flows}", error.message)
        })?;
    Ok(Subject::Names(squares.iter().map(|square| edition.square_name(square)).collect()))
}

struct Explainer<'a> {
    edition: &'a Edition,
    subject: Subject<'a>,
    paragraphs: Vec<Paragraph>,
    /// The card that sent the token to where it is.
    card: Option<Card>,
    /// The total of the latest throw.
    pips: u8,
    /// Whether the token has moved since the latest card was drawn.
    has_moved: bool,
    /// A debt that was explained when it fell due, and so is not explained again when it is paid.
    explained_debt: Option<Reason>,
}

/// One throw to move, and all that followed from it.
#[derive(Default)]
struct Paragraph {
    text: String,
    /// Whether one of its events concerns the subject.
    is_wanted: bool,
}

impl Observer<Edition> for Explainer<'_> {
    fn observe(&mut self, position: &Position, event: Event) {
        if let Event::Threw { throw, purpose, .. } = event {
            self.pips = throw.total();
            if matches!(purpose, Purpose::Move | Purpose::Jail) {
                self.card = None;
                self.paragraphs.push(Paragraph::default());
            }
        } else if let Event::Drew { card, .. } = event {
            self.card = Some(card);
            self.has_moved = false;
        } else if let Event::Moved { .. } = event {
            // A card moves a token once. A second move is Mr. Monopoly's.
            if self.has_moved {
                self.card = None;
            }
            self.has_moved = true;
        }
        if event.least_verbosity().is_none() {
            return;
        }
        let sentence = self.edition.narrate(position, &event);
        let mut paragraph = self.paragraphs.pop().unwrap_or_default();
        paragraph.is_wanted |= match &self.subject {
            Subject::Everything => true,
            Subject::Flow(flow) => event.flow() == *flow,
            Subject::Names(names) => names.iter().any(|name| mentions(&sentence, name)),
        };
        paragraph.text += &format!("{sentence}.\n");
        if let Some(rule) = self.rule(position, event) {
            paragraph.text += &format!("  {rule}\n");
        }
        self.paragraphs.push(paragraph);
    }
}

impl Explainer<'_> {
    /// The rule behind an event, with its arithmetic.
    #[expect(clippy::wildcard_enum_match_arm, reason = "most events need no explanation")]
    fn rule(&mut self, position: &Position, event: Event) -> Option<String> {
        let edition = self.edition;
        let money = |sum| edition.write_money(sum);
        Some(match event {
            Event::Paid { reason, .. } if self.explained_debt.take() == Some(reason) => {
                return None;
            }
            Event::Paid { from, to, amount, reason } => {
                self.payment_rule(position, from.or(to)?, amount, reason)?
            }
            Event::Owes(Debt { debtor, amount, reason, .. }) => {
                self.explained_debt = Some(reason);
                self.payment_rule(position, debtor, amount, reason)?
            }
            Event::Jailed { cause: Arrest::ThirdDouble, .. } => {
                "A third double in one turn is not moved, and ends the turn.".into()
            }
            Event::Jailed { .. } => {
                "The token goes there directly, so no salary is due, and the turn ends.".into()
            }
            Event::StaysInJail { .. } | Event::Released { by: Release::Time, .. } => {
                let turns = counted(edition.options().jail_turns.into(), "turn");
                format!("Only a double frees a player, who has {turns} to throw one.")
            }
            Event::AuctionOpened { lot } => {
                let what = match lot {
                    Lot::Deed(_) => "A property that is not bought, or falls to the bank,",
                    Lot::Building(_) => "When players want more buildings than the bank has, each",
                };
                let how = if edition.options().auctions == Auctions::FreeForAll {
                    " Anybody may raise at any time, until nobody will."
                } else {
                    ""
                };
                format!("{what} goes to the highest bidder.{how}")
            }
            Event::TurnLost { .. } => "A card cost that turn, which still counts as one.".into(),
            Event::RentFree { square, .. } if !position.mortgaged.contains(square) => {
                "In this edition an owner in jail collects no rent.".into()
            }
            Event::Ended { .. } if edition.round_limit() == Some(position.rounds()) => {
                let rounds = counted(position.rounds() as usize, "round");
                format!("In this edition the richest player wins after {rounds}.")
            }
            Event::Built { square, levels, cost, .. } => {
                let printed = money(edition.house_cost(square));
                if cost == edition.house_cost(square) * levels.into() {
                    format!("A house there costs {printed}, and so does the step to a hotel.")
                } else {
                    format!("That is the winning bid, in place of the printed {printed}.")
                }
            }
            Event::Sold { square, levels, refund, .. } => {
                let printed = money(edition.house_cost(square));
                if refund < edition.house_cost(square).half() * levels.into() {
                    format!(
                        "The bank pays half of what was paid. A building in that group was won at \
                         auction for less than the printed {printed}, and such a one is sold first."
                    )
                } else {
                    format!("The bank pays half of the {printed} that a building there costs.")
                }
            }
            Event::Mortgaged { square, .. } => {
                let price = money(edition.price(square));
                format!("A mortgage brings half of the price, which is {price}.")
            }
            Event::Lifted { square, cost, .. } => {
                let loan = edition.price(square).half();
                let interest = money(cost - loan);
                format!("That is the loan of {}, and {interest} in interest.", money(loan))
            }
            Event::Traded { interest, .. } if interest != [Money::ZERO; 2] => self.interest_rule(),
            Event::Bankrupt { debt: Some(_), .. } if edition.options().sudden_death => {
                "In this edition a player who lacks the cash when a payment is due has lost.".into()
            }
            Event::Bankrupt { player, debt: Some(debt) } => format!(
                "That is {} in cash, and {} from selling every building and mortgaging every \
                 property, at half their prices.{}",
                money(position.cash(player)),
                money(edition.could_raise(position, player) - position.cash(player)),
                if edition.is_shared(debt) { SHARING_RULE } else { "" }
            ),
            _ => return None,
        })
    }

    fn payment_rule(
        &self,
        position: &Position,
        player: Player,
        amount: Money,
        reason: Reason,
    ) -> Option<String> {
        let edition = self.edition;
        let money = |sum| edition.write_money(sum);
        Some(match reason {
            Reason::Rent(square) => self.rent_rule(position, square)?,
            Reason::Salary => {
                "It is due each time that a token reaches or passes the first square.".into()
            }
            Reason::Tax(square)
                if let SquareKind::Tax { flat, percent: Some(percent) } = edition.kind(square)
                    && amount != flat =>
            {
                format!(
                    "That is {percent}% of cash, properties at their prices and buildings at cost, \
                     which was chosen over {}.",
                    money(flat)
                )
            }
            Reason::Tax(_) => "That is the sum on the square.".into(),
            Reason::Card(card) => {
                let Effect::Repairs { house, hotel } = edition.effect(card) else { return None };
                let mut houses = 0;
                let mut hotels = 0;
                for (_, level) in position.levels.on(position.deeds(player)).iter() {
                    houses += usize::from(level % edition.hotel_level());
                    hotels += usize::from(level == edition.hotel_level());
                }
                let houses = counted(houses, "house");
                let hotels = counted(hotels, "hotel");
                format!("That is {houses} at {}, and {hotels} at {}.", money(house), money(hotel))
            }
            Reason::Interest => self.interest_rule(),
            Reason::Fine | Reason::Bid(_) | Reason::Deed(_) | Reason::Estate | Reason::Bonus => {
                return None;
            }
        })
    }

    fn interest_rule(&self) -> String {
        let percent = self.edition.options().interest_percent;
        format!("Whoever receives a mortgaged property pays {percent}% of the loan at once.")
    }

    fn rent_rule(&self, position: &Position, square: Square) -> Option<String> {
        let edition = self.edition;
        let owner = position.owner(square)?;
        let name = edition.player_name(owner);
        let group = edition.group(square);
        let own = position.deeds(owner) & group;
        let level = position.levels.get(square);
        let rent = edition.rent(position, square, 1);
        let bare_rent = edition.rents(square)[0];
        let multiplier = match self.card.map(|card| edition.effect(card)) {
            Some(Effect::Nearest { times, .. }) => Some(times),
            _ => None,
        };
        let share = format!("{} of the {} {}", own.len(), group.len(), edition.group_name(group));
        let printed_rent = edition.write_money(if level > 0 { rent } else { bare_rent });
        let deed_says = format!("The deed says {printed_rent} with {}", edition.level_name(level));
        let mut rule = if edition.kind(square) == SquareKind::Utility {
            let basis = match multiplier {
                Some(times) => format!("By the card, {name} gets {times} times the fresh throw"),
                None => format!("{name} has {share}, for which the rent is {rent} times the throw"),
            };
            return Some(format!("{basis} of {}.", self.pips));
        } else if edition.kind(square) == SquareKind::Railroad {
            format!("{name} has {share}, for which the rent is {}.", edition.write_money(rent))
        } else if level > 0 {
            format!("{deed_says}.")
        } else if rent != bare_rent {
            format!("{deed_says}, and that is doubled because {name} has the whole group.")
        } else if own == group {
            format!("{deed_says}. In this edition a mortgage in the group stops the doubling.")
        } else {
            let lacking = listing((group - own).iter().map(|lot| edition.square_name(lot)), "and");
            format!("{deed_says}. It is not doubled, since {name} lacks {lacking}.")
        };
        if let Some(times) = multiplier {
            rule += &format!(" The card makes it {times} times that.");
        }
        Some(rule)
    }
}

/// Whether a sentence contains a name as whole words.
fn mentions(sentence: &str, name: &str) -> bool {
    let words =
        |text: &str| text.replace("'s", "").split_whitespace().map(fold).collect::<Vec<_>>();
    let name = words(name);
    words(sentence).windows(name.len().max(1)).any(|run| run == name)
}
