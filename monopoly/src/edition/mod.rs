//! An edition: a board, its decks and its options, checked once and then shared.

mod entries;
mod file;
mod income;
mod load;
mod odds;
mod options;
mod renames;

use std::fmt;
use std::sync::{Arc, OnceLock};

use boardjudge_kernel::text::{excerpt, is_same_name, printable};
use boardjudge_kernel::variant::Sources;
use boardjudge_kernel::{Seats, VariantError};

pub(crate) use self::income::{Development, Holding, Incomes, USUAL_THROW};
pub(crate) use self::odds::throws_with_total;
pub(crate) use self::options::{Auctions, BuildWhen, FreeParking, Options};
use crate::{Card, Deck, JailCard, Money, Player, SetupError, Square, Squares};

/// Where the rent with a hotel is among a street's [rents](Edition::rents).
pub(crate) const HOTEL_RENT: usize = 5;
const LONGEST_NAME: usize = 60;

/// A game of Monopoly as it is to be judged: a board, decks and options, and who sits at the table.
///
/// It never changes, and clones share it. The ids and positions that it gives out belong to it.
#[derive(Clone)]
pub struct Edition {
    data: Arc<Data>,
    players: Arc<[String]>,
}

struct Data {
    name: String,
    about: Option<String>,
    currency: String,
    /// Its file and those that it extends, for game files to keep.
    texts: Vec<String>,
    options: Options,
    /// The board, and then blanks.
    squares: [SquareData; Square::LIMIT],
    len: usize,
    groups: Vec<Group>,
    /// The groups of streets.
    colours: Vec<Squares>,
    properties: Squares,
    streets: Squares,
    jail: Square,
    cheapest_house: Money,
    decks: Vec<DeckData>,
    jail_cards: Vec<Card>,
    /// Worked out when an agent first needs them.
    incomes: OnceLock<Incomes>,
}

struct SquareData {
    name: String,
    kind: SquareKind,
    price: Money,
    house_cost: Money,
    group: Squares,
    rents: Vec<Money>,
}

impl SquareData {
    fn plain(name: &str, kind: SquareKind) -> SquareData {
        SquareData {
            name: printable(name),
            kind,
            price: Money::ZERO,
            house_cost: Money::ZERO,
            group: Squares::NONE,
            rents: Vec::new(),
        }
    }
}

struct Group {
    name: String,
    squares: Squares,
}

struct DeckData {
    name: String,
    cards: Vec<CardData>,
}

struct CardData {
    text: String,
    effect: Effect,
    /// The name that the square to which it leads had before it was renamed.
    former_goal: Option<String>,
}

/// What a square does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SquareKind {
    /// The start, which pays the salary.
    Go,
    /// A property that takes buildings.
    Street,
    /// A property whose rent goes by how many of its group the owner has.
    Railroad,
    /// A property whose rent is a multiple of the throw.
    Utility,
    /// A card is drawn.
    Draw(Deck),
    /// The bank is paid.
    #[non_exhaustive]
    Tax {
        /// The usual sum.
        flat: Money,
        /// The share of their worth that players may choose to pay instead.
        percent: Option<u8>,
    },
    /// The jail, which may be visited.
    Jail,
    /// The square that sends a player to jail.
    GoToJail,
    /// Nothing happens, except by a house rule.
    FreeParking,
    /// Nothing happens.
    Rest,
}

/// What a card does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Advance(Square),
    BackTo(Square),
    Forward(u8),
    Back(u8),
    /// The rent is multiplied; at a utility, a fresh throw is.
    Nearest {
        group: Squares,
        times: u8,
    },
    Collect(Money),
    Pay(Money),
    CollectFromEach(Money),
    PayEach(Money),
    Repairs {
        house: Money,
        hotel: Money,
    },
    PayOrDraw(Money, Deck),
    GetOutOfJail(JailCard),
    GoToJail,
    LoseTurn,
}

impl Edition {
    /// The same edition for this many players, called `P1`, `P2` and so on.
    ///
    /// Fails if they are too few or too many.
    pub fn with_player_count(&self, count: usize) -> Result<Edition, SetupError> {
        self.check_count(count)?;
        Ok(Edition { data: self.data.clone(), players: numbered(count) })
    }

    /// The same edition for players with these names, in seat order. Characters that would
    /// change the direction of the text around a name are left out of it.
    ///
    /// Fails if they are too few or too many, or orders could not tell two apart.
    pub fn with_players(
        &self,
        names: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Edition, SetupError> {
        self.with_names(&names.into_iter().map(Into::into).collect::<Vec<_>>())
    }

    fn with_names(&self, names: &[String]) -> Result<Edition, SetupError> {
        self.check_count(names.len())?;
        for (index, name) in names.iter().enumerate() {
            let is_repeated = names[..index].iter().any(|other| is_same_name(other, name));
            if let Err(what) = if is_repeated { Err("is taken twice") } else { check_name(name) } {
                return Err(SetupError(format!("the player's name {:?} {what}", excerpt(name))));
            }
        }
        let players = names.iter().map(|name| printable(name)).collect();
        Ok(Edition { data: self.data.clone(), players })
    }

    /// The same edition with some options changed. They are written as in a file's `rules`.
    /// It keeps its players, unless the options no longer allow so many.
    ///
    /// ```
    /// use boardjudge_monopoly::{Edition, Money};
    ///
    /// let edition = Edition::us().with_rules("cash: 2000, free_parking: Pot(500)")?;
    /// assert_eq!(edition.start().pot(), Money::new(500));
    /// # Ok::<(), boardjudge_monopoly::VariantError>(())
    /// ```
    ///
    /// Fails if an option is unknown or impossible, or after some sixty changes in a row.
    pub fn with_rules(&self, rules: &str) -> Result<Edition, VariantError> {
        let text = format!("Monopoly(format: 1, name: {:?}, rules: ({rules}\n))", self.name());
        load::refuse_separators(&text)?;
        let edition = Edition::from_texts(&[&[text], self.texts()].concat())?;
        Ok(edition.with_names(&self.players).unwrap_or(edition))
    }

    /// Its name, such as `Monopoly US`.
    pub fn name(&self) -> &str {
        &self.data.name
    }

    /// What it is, in a few words.
    pub fn about(&self) -> Option<&str> {
        self.data.about.as_deref()
    }

    /// Each option that differs from the official game's, as a file would set it.
    pub fn house_rules(&self) -> impl Iterator<Item = String> {
        self.options().house_rules().into_iter()
    }

    /// After how many turns its rules end the game, so that the richest player wins.
    pub fn turn_limit(&self) -> Option<u32> {
        let limit = self.options().turn_limit;
        (limit > 0).then_some(limit)
    }

    /// After how many rounds its rules end the game, so that the richest player wins.
    pub fn round_limit(&self) -> Option<u32> {
        let limit = self.options().round_limit;
        (limit > 0).then_some(limit.into())
    }

    /// The most turns that a game can last, if its rules limit the turns or the rounds.
    pub fn most_turns(&self) -> Option<u32> {
        let by_rounds = self.round_limit().map(|rounds| rounds * self.players.len() as u32);
        self.turn_limit().into_iter().chain(by_rounds).min()
    }

    /// How many players it can seat.
    pub fn player_counts(&self) -> std::ops::RangeInclusive<usize> {
        self.options().players.0.into()..=self.options().players.1.into()
    }

    /// Everybody at the table, bankrupt or not.
    pub fn players(&self) -> Seats {
        Seats::first(self.players.len())
    }

    /// The player with this name, whatever its case and punctuation.
    pub fn player(&self, name: &str) -> Option<Player> {
        self.players.iter().position(|known| is_same_name(known, name)).map(Player::new)
    }

    /// A player's name.
    pub fn player_name(&self, player: Player) -> &str {
        self.players.get(player.index()).map_or("nobody", String::as_str)
    }

    /// Every square, from Go on.
    #[inline]
    pub fn squares(&self) -> impl ExactSizeIterator<Item = Square> + Clone + use<> {
        (0..self.data.len).map(Square::new)
    }

    /// The first square with this name, whatever its case and punctuation, or with this number.
    pub fn square(&self, name: &str) -> Option<Square> {
        let named = self.squares().find(|&square| is_same_name(self.square_name(square), name));
        named.or_else(|| self.squares().nth(name.trim().parse().ok()?))
    }

    /// A square's name.
    pub fn square_name(&self, square: Square) -> &str {
        &self.data(square).name
    }

    /// What a square does.
    #[inline]
    pub fn kind(&self, square: Square) -> SquareKind {
        self.data(square).kind
    }

    /// The squares that can be owned.
    #[inline]
    pub fn properties(&self) -> Squares {
        self.data.properties
    }

    /// A property's printed price. It is mortgaged for half.
    #[inline]
    pub fn price(&self, square: Square) -> Money {
        self.data(square).price
    }

    /// What each house on a street costs, and the hotel besides.
    #[inline]
    pub fn house_cost(&self, square: Square) -> Money {
        self.data(square).house_cost
    }

    /// The figures on a deed. A street's are bare, with one to four houses and with a hotel. The
    /// others' go by the number owned, and a utility's are multiples of the throw.
    #[inline]
    pub fn rents(&self, square: Square) -> &[Money] {
        &self.data(square).rents
    }

    /// The group of a property, itself included.
    #[inline]
    pub fn group(&self, square: Square) -> Squares {
        self.data(square).group
    }

    /// Each group, with its name.
    pub fn groups(&self) -> impl Iterator<Item = (&str, Squares)> + Clone {
        self.data.groups.iter().map(|group| (&*group.name, group.squares))
    }

    /// Each deck.
    pub fn decks(&self) -> impl Iterator<Item = Deck> + Clone + use<> {
        (0..self.data.decks.len() as u8).map(Deck)
    }

    /// A deck's name.
    pub fn deck_name(&self, deck: Deck) -> &str {
        self.data.decks.get(deck.index()).map_or("an unknown deck", |deck| &deck.name)
    }

    /// The cards of a deck.
    pub fn cards(&self, deck: Deck) -> impl ExactSizeIterator<Item = Card> + Clone + use<> {
        let count = self.data.decks.get(deck.index()).map_or(0, |deck| deck.cards.len());
        (0..count).map(move |number| Card::new(deck, number))
    }

    /// The edition's jail cards.
    pub fn jail_cards(&self) -> impl Iterator<Item = JailCard> + Clone + use<> {
        (0..self.data.jail_cards.len() as u8).map(JailCard)
    }

    /// The card that a jail card is.
    pub fn card_of(&self, card: JailCard) -> Card {
        self.data.jail_cards.get(card.index()).copied().unwrap_or(Card::BLANK)
    }

    #[inline]
    pub(crate) fn options(&self) -> &Options {
        &self.data.options
    }

    #[inline]
    pub(crate) fn incomes(&self) -> &Incomes {
        self.data.incomes.get_or_init(|| Incomes::new(self))
    }

    #[inline]
    pub(crate) fn streets(&self) -> Squares {
        self.data.streets
    }

    #[inline]
    pub(crate) fn colours(&self) -> impl Iterator<Item = Squares> + Clone {
        self.data.colours.iter().copied()
    }

    /// Each group that has any of `lots`, with the first of them.
    #[inline]
    pub(crate) fn each_group(
        &self,
        mut lots: Squares,
    ) -> impl Iterator<Item = (Square, Squares)> + Clone {
        std::iter::from_fn(move || {
            let first = lots.first()?;
            lots -= self.group(first) | first;
            Some((first, self.group(first)))
        })
    }

    #[inline]
    pub(crate) fn cheapest_house(&self) -> Money {
        self.data.cheapest_house
    }

    #[inline]
    pub(crate) fn jail(&self) -> Square {
        self.data.jail
    }

    #[inline]
    pub(crate) fn effect(&self, card: Card) -> Effect {
        self.card(card).effect
    }

    /// The text that is printed on a card.
    pub(crate) fn card_caption(&self, card: Card) -> &str {
        &self.card(card).text
    }

    /// The old name of a card's renamed square, which the card on the table may still show.
    pub(crate) fn former_goal(&self, card: Card) -> Option<&str> {
        self.card(card).former_goal.as_deref()
    }

    pub(crate) fn has_card(&self, card: Card) -> bool {
        card.number() < self.cards(card.deck()).len()
    }

    pub(crate) fn currency(&self) -> &str {
        &self.data.currency
    }

    pub(crate) fn texts(&self) -> &[String] {
        &self.data.texts
    }

    pub(crate) fn from_texts(texts: &[String]) -> Result<Edition, VariantError> {
        load::load(&Sources::stored(texts))
    }

    #[inline]
    fn data(&self, square: Square) -> &SquareData {
        &self.data.squares[square.index()]
    }

    #[inline]
    fn card(&self, card: Card) -> &CardData {
        &self.data.decks[card.deck().index()].cards[card.number()]
    }

    fn check_count(&self, count: usize) -> Result<(), SetupError> {
        if self.player_counts().contains(&count) {
            return Ok(());
        }
        let (fewest, most) = self.options().players;
        let range = if fewest == most { format!("{most}") } else { format!("{fewest} to {most}") };
        Err(SetupError(format!("{} is for {range} players, not {count}", self.name())))
    }
}

fn numbered(count: usize) -> Arc<[String]> {
    (1..=count).map(|number| format!("P{number}")).collect()
}

/// Checks that orders could use this name for a player, square, group or deck.
fn check_name(name: &str) -> Result<(), &'static str> {
    if !name.chars().any(char::is_alphabetic) {
        Err("has no letter")
    } else if name.chars().any(|c| matches!(c, ';' | '\n' | '\r')) {
        Err("has a semicolon or a line break, which would end an order")
    } else if name.chars().any(char::is_control) {
        Err("has a control character")
    } else if name.chars().count() > LONGEST_NAME {
        Err("has more than 60 characters")
    } else {
        Ok(())
    }
}

impl fmt::Debug for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Edition")
            .field("name", &self.name())
            .field("players", &self.players)
            .finish_non_exhaustive()
    }
}
