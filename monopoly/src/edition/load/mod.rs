//! Checking an edition's file, and building its tables. A fault is noted and passed over, so that
//! one reading finds them all. Every text that is kept is made [`printable`].

mod decks;

use std::sync::{Arc, OnceLock};
use std::{array, io};

use boardjudge_kernel::record::game_of;
use boardjudge_kernel::ron_text::with_plain_line_ends;
use boardjudge_kernel::sort::sort_by;
use boardjudge_kernel::text::{counted, is_same_name, printable};
use boardjudge_kernel::variant::{Sources, Text, is_game_file};
use boardjudge_kernel::{Notation, VariantError};
use boardjudge_variants::MONOPOLY;

use super::entries::{GroupEntry, SquareEntry};
use super::file::{Merged, Monopoly, merged, unknown};
use super::{Data, Edition, Group, HOTEL_RENT, SquareData, SquareKind};
use crate::board::MOST_PLAYERS;
use crate::text::separators;
use crate::{Card, Deck, Money, Square, Squares};

const FEWEST_SQUARES: usize = 4;
/// How many players an edition starts with, if its options allow.
const USUAL_PLAYERS: u8 = 4;

/// The editions of `variants/monopoly`, each loaded when it is first asked for.
static BUILT_IN: [OnceLock<Edition>; MONOPOLY.len()] = [const { OnceLock::new() }; _];

impl Edition {
    /// The current US edition, for four players.
    pub fn us() -> Edition {
        Edition::built_in("monopoly-us").expect("the US edition is built in")
    }

    /// The built-in edition with this name, whatever its case, spaces and punctuation.
    pub fn built_in(name: &str) -> Option<Edition> {
        match MONOPOLY.iter().position(|file| is_same_name(file.stem, name)) {
            Some(index) => Some(load_built_in(index)),
            None => Edition::built_ins().find(|edition| is_same_name(edition.name(), name)),
        }
    }

    /// Every built-in edition.
    pub fn built_ins() -> impl Iterator<Item = Edition> {
        (0..MONOPOLY.len()).map(load_built_in)
    }

    /// Whether a variant file is for this game, which it says by beginning with `Monopoly(`. A
    /// game file of Monopoly is one too.
    pub fn is_edition_file(text: &str) -> bool {
        if is_game_file(text) {
            return game_of(text).is_ok_and(|game| game == Edition::GAME);
        }
        ron::Deserializer::from_str(&with_plain_line_ends(text))
            .is_ok_and(|ron| ron.remainder().starts_with("Monopoly"))
    }

    /// Loads the text of an edition that extends no other, or a built-in one.
    ///
    /// The error has every fault in the text, with its line and column.
    pub fn from_ron(text: &str) -> Result<Edition, VariantError> {
        Edition::from_ron_with(text, |_| Err(io::Error::other("no other file is at hand")))
    }

    /// Loads the text of an edition. `read` gives the text of each file that is extended and is not
    /// built in.
    ///
    /// The error has every fault in any of the files.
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

/// Skips the check for thousands separators, which would slow the start of every command.
fn load_built_in(index: usize) -> Edition {
    let file = MONOPOLY[index];
    let load = || {
        Sources::gather::<Monopoly>(file.text, |_| Err(io::ErrorKind::NotFound.into()))
            .and_then(|sources| load(&sources))
            .unwrap_or_else(|error| panic!("{}.ron: {error}", file.stem))
    };
    BUILT_IN[index].get_or_init(load).clone()
}

/// Refuses sums such as `1,500`. Only new text is checked: the copy of an edition in a game file
/// must keep the meaning with which the game was played.
pub(super) fn refuse_separators(text: &str) -> Result<(), VariantError> {
    let found = if is_game_file(text) { Vec::new() } else { separators(text) };
    if found.is_empty() {
        return Ok(());
    }
    let texts = [text.to_owned()];
    let sources = Sources::stored(&texts);
    for separator in found {
        sources.fault_at(&texts[0][separator.bytes], separator.message, separator.suggestion);
    }
    Err(sources.take_error())
}

pub(super) fn load(sources: &Sources) -> Result<Edition, VariantError> {
    let Some(file) = merged(sources) else { return Err(sources.take_error()) };
    let data = Loader { sources, file: &file, groups: Vec::new(), jail_cards: Vec::new() }.data();
    if !sources.is_faultless() {
        return Err(sources.take_error());
    }
    let (fewest, most) = data.options.players;
    let count = USUAL_PLAYERS.clamp(fewest, most);
    Ok(Edition { players: super::numbered(count.into()), data: Arc::new(data) })
}

struct Loader<'a> {
    sources: &'a Sources<'a>,
    file: &'a Merged<'a>,
    groups: Vec<Group>,
    jail_cards: Vec<Card>,
}

impl Loader<'_> {
    fn data(mut self) -> Data {
        let file = self.file;
        self.groups =
            file.groups.iter().filter_map(|(name, entry)| self.group(name, entry)).collect();
        let mut squares: [_; Square::LIMIT] =
            array::from_fn(|_| SquareData::plain("a square off the board", SquareKind::Rest));
        for (index, entry) in file.squares.iter().enumerate() {
            squares[index] = self.square(index, entry);
        }
        let all = || (0..Square::LIMIT).map(Square::new);
        let of_kind =
            |kind| -> Squares { all().filter(|at| squares[at.index()].kind == kind).collect() };
        let jails = of_kind(SquareKind::Jail);
        self.check_board(of_kind(SquareKind::Go), jails);

        let mut decks = Vec::new();
        for (index, (name, cards)) in file.decks.iter().enumerate() {
            decks.push(self.deck(Deck(index as u8), name, cards));
        }
        let streets = of_kind(SquareKind::Street);
        let mut colours: Vec<_> = self.groups.iter().map(|group| group.squares).collect();
        colours.retain(|&lots| streets.is_superset(lots));
        let cheapest_house = streets.iter().map(|lot| squares[lot.index()].house_cost).min();
        let properties = self.groups.iter().map(|group| group.squares).collect();
        self.check_options(&squares, properties);
        Data {
            name: printable(&file.name),
            about: file.about.as_deref().map(printable),
            currency: printable(&file.currency),
            texts: self.sources.texts(),
            options: file.options,
            jail: jails.first().unwrap_or(Square::GO),
            properties,
            colours,
            cheapest_house: cheapest_house.unwrap_or(Money::MAX),
            streets,
            len: file.squares.len(),
            squares,
            groups: self.groups,
            decks,
            jail_cards: self.jail_cards,
            incomes: Default::default(),
        }
    }

    /// `None` if no square is in it, as when an edition has replaced the board that it extends.
    fn group(&self, name: &Text, entry: &GroupEntry) -> Option<Group> {
        let is_member = |&index: &usize| self.file.squares[index].is_in(name);
        let squares: Squares =
            (0..self.file.squares.len()).filter(is_member).map(Square::new).collect();
        squares.first()?;
        self.check_name(name);
        match entry {
            GroupEntry::Streets { house } => self.check_price(name, *house),
            GroupEntry::ByCount { rents: figures } | GroupEntry::ByThrow { times: figures } => {
                if figures.len() < squares.len() {
                    let has = counted(squares.len(), "square");
                    let what = format!("has {has}, but {}", counted(figures.len(), "figure"));
                    let help = "give a figure for each number that one player can own";
                    self.sources.fault(name, what, help);
                }
            }
        }
        Some(Group { name: printable(name), squares })
    }

    fn square(&self, index: usize, entry: &SquareEntry) -> SquareData {
        let Loader { sources, file, groups, .. } = self;
        let name = entry.name();
        self.check_name(name);
        let plain = |kind| SquareData::plain(name, kind);
        let tax = |flat, percent| plain(SquareKind::Tax { flat, percent });
        let (group, price, own_rents) = match entry {
            SquareEntry::Street(_, group, price, rents) => (group, *price, Some(rents)),
            SquareEntry::Property(_, group, price) => (group, *price, None),
            SquareEntry::Go(_) => return plain(SquareKind::Go),
            SquareEntry::Draw(deck) => {
                return plain(self.find_deck(deck).map_or(SquareKind::Rest, SquareKind::Draw));
            }
            SquareEntry::Tax(_, flat) => return tax(*flat, None),
            SquareEntry::TaxOrPercent(_, flat, percent) => return tax(*flat, Some(*percent)),
            SquareEntry::Jail(_) => return plain(SquareKind::Jail),
            SquareEntry::GoToJail(_) => return plain(SquareKind::GoToJail),
            SquareEntry::FreeParking(_) => return plain(SquareKind::FreeParking),
            SquareEntry::Rest(_) => return plain(SquareKind::Rest),
        };
        self.check_price(name, price);
        let is_namesake = |(other, entry): (usize, &SquareEntry)| {
            (other < index || entry.group().is_none()) && is_same_name(entry.name(), name)
        };
        let is_group_name = groups.iter().any(|group| is_same_name(&group.name, name));
        if is_group_name || file.squares.iter().enumerate().any(is_namesake) {
            let help = "give each property a name of its own";
            sources.fault(name, "is also the name of another square or a group", help);
        }
        let found = file.groups.iter().find(|(known, _)| is_same_name(known, group));
        let Some((_, group_entry)) = found else {
            unknown(sources, group, "group", &mut file.groups.iter().map(|(name, _)| &**name));
            return plain(SquareKind::Rest);
        };
        let (kind, house_cost, rents) = match (group_entry, own_rents) {
            (GroupEntry::Streets { house }, Some(rents)) => (SquareKind::Street, *house, rents),
            (GroupEntry::ByCount { rents }, None) => (SquareKind::Railroad, Money::ZERO, rents),
            (GroupEntry::ByThrow { times }, None) => (SquareKind::Utility, Money::ZERO, times),
            _ => {
                let help =
                    "a `Street` belongs to `Streets`, and a `Property` to `ByCount` or `ByThrow`";
                sources.fault(group, "is the wrong kind of group for this square", help);
                return plain(SquareKind::Rest);
            }
        };
        if kind == SquareKind::Street && rents.len() != HOTEL_RENT + 1 {
            let help = "give six: bare, with one to four houses, and with a hotel";
            sources.fault(name, format!("has {}", counted(rents.len(), "rent")), help);
        }
        let group = groups.iter().find(|group| group.squares.contains(Square::new(index)));
        let group = group.map_or(Squares::NONE, |group| group.squares);
        SquareData { price, house_cost, group, rents: rents.clone(), ..plain(kind) }
    }

    fn check_board(&self, gos: Squares, jails: Squares) {
        let sources = self.sources;
        let Merged { name, squares, .. } = self.file;
        if squares.len() < FEWEST_SQUARES {
            let help = format!(
                "list at least {FEWEST_SQUARES} in `squares`, or name an edition that it `extends`"
            );
            sources.fault(name, format!("has {}", counted(squares.len(), "square")), help);
            return;
        }
        if !gos.contains(Square::GO) {
            let help = "begin the board with `Go(\"Go\")`";
            sources.fault(squares[0].name(), "is the first square, but no `Go`", help);
        }
        if jails.is_empty() {
            sources.fault(name, "has no jail", "add a square `Jail(\"Jail\")`");
        }
        for extra in (gos - Square::GO).iter().chain(jails.iter().skip(1)) {
            let name = squares[extra.index()].name();
            sources.fault(name, "is a second Go or jail", "make it a `Rest`");
        }
    }

    fn check_options(&self, squares: &[SquareData], properties: Squares) {
        let options = &self.file.options;
        let (fewest, most) = options.players;
        let dealt = usize::from(options.deeds_dealt);
        let mut prices: Vec<_> = squares.iter().map(|square| square.price).collect();
        sort_by(&mut prices, |one, other| other.cmp(one));
        let dearest: Money = prices.into_iter().take(dealt).sum();
        let fault = |key: &str, what: &str, help: &str| {
            let place = self.sources.find_key(key).unwrap_or(&self.file.name);
            self.sources.fault_at(place, format!("the edition {what}"), help);
        };
        if fewest < 2 || most < fewest || usize::from(most) > MOST_PLAYERS {
            let help = "give the fewest and the most, within `(2, 8)`";
            fault("players", "has impossible `players`", help);
        }
        if !(1..=4).contains(&options.houses_per_hotel) {
            fault("houses_per_hotel", "has an impossible `houses_per_hotel`", "give 1 to 4");
        }
        if !(1..=100).contains(&options.jail_turns) {
            fault("jail_turns", "has impossible `jail_turns`", "give 1 to 100");
        }
        if dealt * usize::from(most) > properties.len() {
            let help = "lower `deeds_dealt`, or the most `players`";
            fault("deeds_dealt", "deals more deeds than its board has", help);
        }
        if options.pay_for_dealt_deeds && dearest > options.cash {
            let help = "raise `cash`, or lower `deeds_dealt`";
            fault("pay_for_dealt_deeds", "may deal deeds that a player cannot pay for", help);
        }
    }

    fn check_name(&self, name: &str) {
        if let Err(what) = super::check_name(name) {
            self.sources.fault(name, what, "rename it");
        }
    }

    /// Half of a price must be exact.
    fn check_price(&self, name: &str, price: Money) {
        if price == Money::ZERO || !price.is_whole() {
            let help = "give a whole sum above zero";
            self.sources.fault(name, format!("has a price of {price}"), help);
        }
    }
}
