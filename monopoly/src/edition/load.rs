//! Checking an edition's file, and building its tables. A fault is noted and passed over, so that
//! one reading finds them all. Every text that is kept is made [`printable`].

use std::{array, io, sync::Arc};

use boardjudge_kernel::text::{counted, is_same_name, printable};
use boardjudge_kernel::variant::{Sources, Text, VariantError};

use super::file::{
    CardEntry, EffectEntry, GroupEntry, Merged, Monopoly, SquareEntry, find_square, merged, unknown,
};
use super::{CardData, Data, DeckData, Edition, Effect, Group, SquareData, SquareKind};
use crate::board::MOST_PLAYERS;
use crate::text::separators;
use crate::{Card, Deck, JailCard, Money, Square, Squares};

const FEWEST_SQUARES: usize = 4;

impl Edition {
    /// Whether a variant file is for this game, which it says by beginning with `Monopoly(`.
    pub fn is_edition_file(text: &str) -> bool {
        ron::Deserializer::from_str(&boardjudge_kernel::ron_text::with_plain_line_ends(text))
            .is_ok_and(|ron| ron.remainder().starts_with("Monopoly"))
    }

    /// Loads the text of an edition that extends no other, or a built-in one.
    ///
    /// # Errors
    ///
    /// Every fault in it, with its line and column.
    pub fn from_ron(text: &str) -> Result<Edition, VariantError> {
        Edition::from_ron_with(text, |_| Err(io::Error::other("no other file is at hand")))
    }

    /// Loads the text of an edition. `read` gives the text of each file that is extended and is not
    /// built in.
    ///
    /// # Errors
    ///
    /// Every fault in any of them.
    pub fn from_ron_with(
        text: &str,
        mut read: impl FnMut(&str) -> io::Result<String>,
    ) -> Result<Edition, VariantError> {
        refuse_separators(text)?;
        let read_base = |name: &str| {
            let base = read(name)?;
            refuse_separators(&base).map_err(io::Error::other)?;
            Ok(base)
        };
        load(&Sources::gather::<Monopoly>(text, read_base)?)
    }
}

/// This is for text that comes in from a person. An edition that a game has been played by means
/// what it meant then, so the copy in a game file is not checked again.
pub(super) fn refuse_separators(text: &str) -> Result<(), VariantError> {
    let found = separators(text);
    if found.is_empty() {
        return Ok(());
    }
    let texts = [text.to_owned()];
    let sources = Sources::stored(&texts);
    for separator in found {
        sources.note(&texts[0][separator.bytes], separator.message, separator.suggestion);
    }
    Err(sources.error())
}

pub(super) fn load(sources: &Sources) -> Result<Edition, VariantError> {
    let data = merged(sources).map(|file| Loader { sources, file: &file }.data());
    let data = data.filter(|_| sources.is_faultless()).ok_or_else(|| sources.error())?;
    let (fewest, most) = data.options.players;
    Ok(Edition { players: super::numbered(4.clamp(fewest, most).into()), data: Arc::new(data) })
}

struct Loader<'a> {
    sources: &'a Sources<'a>,
    file: &'a Merged<'a>,
}

impl Loader<'_> {
    fn data(&self) -> Data {
        let file = self.file;
        let groups: Vec<_> =
            file.groups.iter().filter_map(|(name, entry)| self.group(name, entry)).collect();
        let squares: Vec<_> = file
            .squares
            .iter()
            .enumerate()
            .map(|(index, entry)| self.square(index, entry, &groups))
            .collect();
        let of_kind = |wanted: fn(SquareKind) -> bool| -> Squares {
            (0..squares.len())
                .filter(|&index| wanted(squares[index].kind))
                .map(Square::new)
                .collect()
        };
        let jails = of_kind(|kind| kind == SquareKind::Jail);
        self.check_board(of_kind(|kind| kind == SquareKind::Go), jails);

        let mut jail_cards = Vec::new();
        let decks = file.decks.iter().zip(0..).map(|((name, cards), index)| {
            self.deck(Deck(index), name, cards, &groups, &mut jail_cards)
        });
        let decks = decks.collect();
        let streets = of_kind(|kind| kind == SquareKind::Street);
        let data = Data {
            name: printable(&file.name),
            about: file.about.as_deref().map(printable),
            currency: printable(&file.currency),
            texts: self.sources.texts(),
            options: file.options,
            jail: jails.first().unwrap_or_default(),
            properties: groups.iter().map(|group| group.squares).collect(),
            colours: groups
                .iter()
                .map(|group| group.squares)
                .filter(|&lots| streets.is_superset(lots))
                .collect(),
            cheapest_house: streets
                .iter()
                .map(|lot| squares[lot.index()].house_cost)
                .min()
                .unwrap_or(Money::MAX),
            streets,
            len: squares.len(),
            squares: {
                let mut board = squares.into_iter();
                array::from_fn(|_| {
                    board
                        .next()
                        .unwrap_or(SquareData::plain("a square off the board", SquareKind::Rest))
                })
            },
            groups,
            decks,
            jail_cards,
        };
        self.check_options(&data);
        data
    }

    /// `None` if no square is in it, as when an edition has replaced the board that it extends.
    fn group(&self, name: &Text, entry: &GroupEntry) -> Option<Group> {
        let is_member = |index: &usize| match &self.file.squares[*index] {
            SquareEntry::Street(_, group, ..) | SquareEntry::Property(_, group, _) => {
                is_same_name(group, name)
            }
            _ => false,
        };
        let squares: Squares =
            (0..self.file.squares.len()).filter(is_member).map(Square::new).collect();
        squares.first()?;
        self.check_name(name);
        match entry {
            GroupEntry::Streets { house } => self.check_price(name, *house),
            GroupEntry::ByCount { rents: figures } | GroupEntry::ByThrow { times: figures } => {
                if figures.len() < squares.len() {
                    let what = format!(
                        "has {}, but {}",
                        counted(squares.len(), "square"),
                        counted(figures.len(), "figure")
                    );
                    self.sources.fault(
                        name,
                        what,
                        "give a figure for each number that one player can own",
                    );
                }
            }
        }
        Some(Group { name: printable(name), squares })
    }

    fn square(&self, index: usize, entry: &SquareEntry, groups: &[Group]) -> SquareData {
        let (sources, name) = (self.sources, entry.name());
        self.check_name(name);
        let plain = |kind| SquareData::plain(name, kind);
        let (group, price, own_rents) = match entry {
            SquareEntry::Street(_, group, price, rents) => (group, *price, Some(rents)),
            SquareEntry::Property(_, group, price) => (group, *price, None),
            SquareEntry::Go(_) => return plain(SquareKind::Go),
            SquareEntry::Draw(deck) => {
                return plain(self.find_deck(deck).map_or(SquareKind::Rest, SquareKind::Draw));
            }
            SquareEntry::Tax(_, flat) => {
                return plain(SquareKind::Tax { flat: *flat, percent: None });
            }
            SquareEntry::TaxOrPercent(_, flat, percent) => {
                return plain(SquareKind::Tax { flat: *flat, percent: Some(*percent) });
            }
            SquareEntry::Jail(_) => return plain(SquareKind::Jail),
            SquareEntry::GoToJail(_) => return plain(SquareKind::GoToJail),
            SquareEntry::FreeParking(_) => return plain(SquareKind::FreeParking),
            SquareEntry::Rest(_) => return plain(SquareKind::Rest),
        };
        self.check_price(name, price);
        let is_namesake = |(other, entry): (usize, &SquareEntry)| {
            let is_property = matches!(entry, SquareEntry::Street(..) | SquareEntry::Property(..));
            (other < index || !is_property) && is_same_name(entry.name(), name)
        };
        if self.file.squares.iter().enumerate().any(is_namesake)
            || groups.iter().any(|group| is_same_name(&group.name, name))
        {
            sources.fault(
                name,
                "is also the name of another square or a group",
                "give each property a name of its own",
            );
        }
        let Some((_, group_entry)) =
            self.file.groups.iter().find(|(known, _)| is_same_name(known, group))
        else {
            unknown(sources, group, "group", self.file.groups.iter().map(|(name, _)| &**name));
            return plain(SquareKind::Rest);
        };
        let (kind, house_cost, rents) = match (group_entry, own_rents) {
            (GroupEntry::Streets { house }, Some(rents)) => (SquareKind::Street, *house, rents),
            (GroupEntry::ByCount { rents }, None) => (SquareKind::Railroad, Money::ZERO, rents),
            (GroupEntry::ByThrow { times }, None) => (SquareKind::Utility, Money::ZERO, times),
            _ => {
                sources.fault(
                    group,
                    "is the wrong kind of group for this square",
                    "a `Street` belongs to `Streets`, and a `Property` to `ByCount` or `ByThrow`",
                );
                return plain(SquareKind::Rest);
            }
        };
        if kind == SquareKind::Street && rents.len() != 6 {
            sources.fault(
                name,
                format!("has {}", counted(rents.len(), "rent")),
                "give six: bare, with one to four houses, and with a hotel",
            );
        }
        let group =
            groups.iter().map(|group| group.squares).find(|lots| lots.contains(Square::new(index)));
        SquareData {
            price,
            house_cost,
            group: group.unwrap_or_default(),
            rents: rents.clone(),
            ..plain(kind)
        }
    }

    fn deck(
        &self,
        deck: Deck,
        name: &Text,
        cards: &[CardEntry],
        groups: &[Group],
        jail_cards: &mut Vec<Card>,
    ) -> DeckData {
        self.check_name(name);
        if deck.index() >= Deck::LIMIT {
            self.sources.fault(
                name,
                "is one deck too many",
                format!("an edition may have at most {}", Deck::LIMIT),
            );
        } else if !(1..=Card::LIMIT).contains(&cards.len()) {
            self.sources.fault(
                name,
                format!("has {}", counted(cards.len(), "card")),
                format!("a deck needs from 1 to {}", Card::LIMIT),
            );
        }
        let card = |(number, (text, entry)): (usize, &CardEntry)| {
            let effect = self.effect(text, entry, groups, JailCard(jail_cards.len() as u8))?;
            if let Effect::GetOutOfJail(_) = effect {
                jail_cards.push(Card::new(deck, number));
            }
            Some(CardData { text: printable(text), effect })
        };
        DeckData {
            name: printable(name),
            cards: cards.iter().take(Card::LIMIT).enumerate().filter_map(card).collect(),
        }
    }

    fn effect(
        &self,
        text: &Text,
        entry: &EffectEntry,
        groups: &[Group],
        next_jail_card: JailCard,
    ) -> Option<Effect> {
        let (sources, squares) = (self.sources, &self.file.squares);
        let square = |name: &Text| find_square(sources, squares, name).map(Square::new);
        Some(match *entry {
            EffectEntry::Advance(ref name) => Effect::Advance(square(name)?),
            EffectEntry::BackTo(ref name) => Effect::BackTo(square(name)?),
            EffectEntry::Back(steps) if (1..squares.len()).contains(&(steps as usize)) => {
                Effect::Back(steps as u8)
            }
            EffectEntry::Back(steps) => {
                let what = format!(
                    "goes back {steps}, on a board of {}",
                    counted(squares.len(), "square")
                );
                sources.fault(text, what, "go back at least one square, and less than a lap");
                return None;
            }
            EffectEntry::Nearest(ref name, times) => {
                let Some(group) = groups.iter().find(|group| is_same_name(&group.name, name))
                else {
                    unknown(
                        sources,
                        name,
                        "group on the board",
                        groups.iter().map(|group| &*group.name),
                    );
                    return None;
                };
                Effect::Nearest { group: group.squares, times }
            }
            EffectEntry::Collect(sum) => Effect::Collect(sum),
            EffectEntry::Pay(sum) => Effect::Pay(sum),
            EffectEntry::CollectFromEach(sum) => Effect::CollectFromEach(sum),
            EffectEntry::PayEach(sum) => Effect::PayEach(sum),
            EffectEntry::Repairs { house, hotel } => Effect::Repairs { house, hotel },
            EffectEntry::PayOrDraw(sum, ref deck) => Effect::PayOrDraw(sum, self.find_deck(deck)?),
            EffectEntry::GetOutOfJail if next_jail_card.index() < JailCard::LIMIT => {
                Effect::GetOutOfJail(next_jail_card)
            }
            EffectEntry::GetOutOfJail => {
                sources.fault(
                    text,
                    "is one jail card too many",
                    format!("an edition may have at most {}", JailCard::LIMIT),
                );
                return None;
            }
            EffectEntry::GoToJail => Effect::GoToJail,
        })
    }

    fn find_deck(&self, name: &Text) -> Option<Deck> {
        let decks = self.file.decks.iter().map(|(name, _)| &**name);
        let index = decks.clone().position(|known| is_same_name(known, name));
        if index.is_none() {
            unknown(self.sources, name, "deck", decks);
        }
        index.map(|index| Deck(index as u8))
    }

    fn check_board(&self, gos: Squares, jails: Squares) {
        let (sources, Merged { name, squares, .. }) = (self.sources, self.file);
        if squares.len() < FEWEST_SQUARES {
            let suggestion = format!(
                "list at least {FEWEST_SQUARES} in `squares`, or name an edition that it `extends`"
            );
            return sources.fault(
                name,
                format!("has {}", counted(squares.len(), "square")),
                suggestion,
            );
        }
        if !gos.contains(Square::GO) {
            sources.fault(
                squares[0].name(),
                "is the first square, but no `Go`",
                "begin the board with `Go(\"Go\")`",
            );
        }
        if jails.is_empty() {
            sources.fault(name, "has no jail", "add a square `Jail(\"Jail\")`");
        }
        for extra in (gos - Square::GO).iter().chain(jails.iter().skip(1)) {
            sources.fault(
                squares[extra.index()].name(),
                "is a second Go or jail",
                "make it a `Rest`",
            );
        }
    }

    fn check_options(&self, data: &Data) {
        let options = &data.options;
        let (fewest, most) = options.players;
        let dealt = usize::from(options.deeds_dealt);
        let mut prices: Vec<_> = data.squares.iter().map(|square| square.price).collect();
        prices.sort_unstable();
        let dearest: Money = prices.into_iter().rev().take(dealt).sum();
        let require = |holds: bool, key: &str, what: &str, suggestion: &str| {
            if !holds {
                self.sources.note(
                    self.sources.key(key).unwrap_or(&self.file.name),
                    format!("the edition {what}"),
                    suggestion,
                );
            }
        };
        require(
            2 <= fewest && fewest <= most && usize::from(most) <= MOST_PLAYERS,
            "players",
            "has impossible `players`",
            "give the fewest and the most, within `(2, 8)`",
        );
        require(
            (1..=4).contains(&options.houses_per_hotel),
            "houses_per_hotel",
            "has an impossible `houses_per_hotel`",
            "give 1 to 4",
        );
        require(
            (1..=100).contains(&options.jail_turns),
            "jail_turns",
            "has impossible `jail_turns`",
            "give 1 to 100",
        );
        require(
            dealt * usize::from(most) <= data.properties.len(),
            "deeds_dealt",
            "deals more deeds than its board has",
            "lower `deeds_dealt`, or the most `players`",
        );
        require(
            !options.pay_for_dealt_deeds || dearest <= options.cash,
            "pay_for_dealt_deeds",
            "may deal deeds that a player cannot pay for",
            "raise `cash`, or lower `deeds_dealt`",
        );
    }

    /// Orders must be able to name it.
    fn check_name(&self, name: &str) {
        if let Err(what) = super::check_name(name) {
            self.sources.fault(name, what, "rename it");
        }
    }

    /// Half of a price must be exact.
    fn check_price(&self, name: &str, price: Money) {
        if price == Money::ZERO || !price.is_whole() {
            self.sources.fault(
                name,
                format!("has a price of {price}"),
                "give a whole sum above zero",
            );
        }
    }
}
