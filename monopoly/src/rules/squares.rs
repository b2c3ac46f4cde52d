//! Moving, and what each square does to whoever lands on it.

use boardjudge_kernel::Observer;

use super::Play;
use crate::edition::{Auctions, FreeParking, HOTEL_RENT};
use crate::position::Stage;
use crate::{
    Arrest, Edition, Event, Exemption, Money, Player, Position, Purpose, Reason, Square,
    SquareKind, Squares, Throw, WindowKind,
};

impl Edition {
    /// The rent on a square after a throw of `pips`. It is nothing if the square has no owner or is
    /// mortgaged.
    pub fn rent(&self, position: &Position, square: Square, pips: u8) -> Money {
        match position.owner(square) {
            Some(owner) if self.collects(position, owner, square) => {
                self.rent_to(position, owner, square, || pips)
            }
            _ => Money::ZERO,
        }
    }

    #[inline]
    fn collects(&self, position: &Position, owner: Player, square: Square) -> bool {
        !position.mortgaged.contains(square)
            && (self.options().rent_in_jail || !position.is_in_jail(owner))
    }

    #[inline(always)]
    fn rent_to(
        &self,
        position: &Position,
        owner: Player,
        square: Square,
        pips: impl FnOnce() -> u8,
    ) -> Money {
        let options = self.options();
        let rents = self.rents(square);
        let group = self.group(square);
        // Mortgaged properties count among those that are owned.
        let own = position.deeds(owner) & group;
        let kind = self.kind(square);
        if !matches!(kind, SquareKind::Street) {
            let figure = rents[own.iter().count() - 1];
            if matches!(kind, SquareKind::Utility) { figure * pips().into() } else { figure }
        } else if position.levels.lots().contains(square) {
            self.built_rent(position, square)
        } else if own == group
            && (options.double_rent_with_mortgage || !group.intersects(position.mortgaged))
        {
            rents[0] * 2
        } else {
            rents[0]
        }
    }

    /// The rent on a lot that has buildings.
    #[inline]
    pub(crate) fn built_rent(&self, position: &Position, lot: Square) -> Money {
        let level = position.levels.get(lot);
        self.rents(lot)[if level == self.hotel_level() { HOTEL_RENT } else { level.into() }]
    }

    /// What the income tax takes its share of: cash, every property at its full price, and buildings
    /// at cost.
    pub(crate) fn taxable_worth(&self, position: &Position, player: Player) -> Money {
        let deeds = position.deeds(player);
        position.cash(player)
            + self.total_price(deeds)
            + self.building_cost(&position.levels.on(deeds))
    }

    /// What a player on a tax square pays, by the flat sum or by the percentage.
    pub(crate) fn tax(&self, position: &Position, square: Square, by_percent: bool) -> Money {
        let SquareKind::Tax { flat, percent } = self.kind(square) else { return Money::ZERO };
        match percent {
            Some(percent) if by_percent => self
                .taxable_worth(position, position.mover)
                .percent(percent, self.options().round_up_to),
            _ => flat,
        }
    }

    #[inline]
    pub(crate) fn total_price(&self, squares: Squares) -> Money {
        squares.iter().map(|square| self.price(square)).sum()
    }

    #[inline]
    pub(crate) fn ahead(&self, from: Square, steps: usize) -> Square {
        Square::new((from.index() + steps) % self.squares().len())
    }

    /// Where the bus or a triple can take the mover.
    pub(crate) fn destinations(&self, position: &Position) -> Squares {
        match bus_rides(position) {
            Some(rides) => {
                rides.iter().map(|&steps| self.ahead(position.mover_square(), steps)).collect()
            }
            None => self.squares().collect(),
        }
    }
}

/// How far the bus can go: the sum of the white dice, or either one. `None` after a triple.
fn bus_rides(position: &Position) -> Option<[usize; 3]> {
    let throw = position.dice.throw?;
    let [first, second] = throw.white.map(usize::from);
    if throw.is_triple() { None } else { Some([first + second, first, second]) }
}

impl<O: Observer<Edition>> Play<'_, O> {
    #[inline(always)]
    pub(super) fn move_by(&mut self, pips: u8) {
        self.advance(pips.into());
        self.land_inline(None);
    }

    pub(super) fn move_by_choice(&mut self, to: Square) {
        let here = self.position.mover_square();
        let arrives = |&steps: &usize| self.edition.ahead(here, steps) == to;
        match bus_rides(self.position).and_then(|rides| rides.into_iter().find(arrives)) {
            Some(steps) => self.advance(steps),
            None => self.advance_to(to),
        }
        self.land(None);
    }

    /// On to the next property that the bank holds, or else to the next where rent is owed.
    pub(super) fn follow_mr_monopoly(&mut self) {
        let position = &*self.position;
        let theirs = position.owned() - position.deeds(position.mover);
        let earns = |&square: &Square| self.edition.rent(position, square, 1) != Money::ZERO;
        let owed: Squares = theirs.iter().filter(earns).collect();
        let unowned = self.edition.properties() - position.owned();
        let here = position.mover_square();
        if let Some(to) = unowned.next_after(here).or(owed.next_after(here)) {
            self.advance_to(to);
            self.land(None);
        }
    }

    /// Forward, by a whole lap if the token is there already.
    pub(super) fn advance_to(&mut self, to: Square) {
        let len = self.edition.squares().len();
        self.advance(1 + (to.index() + len - self.position.mover_square().index() - 1) % len);
    }

    /// Reaching or passing Go pays before the square is dealt with.
    #[inline(always)]
    fn advance(&mut self, steps: usize) {
        let player = self.position.mover;
        let len = self.edition.squares().len();
        let to = self.position.mover_square().index() + steps;
        if to < len {
            return self.place(Square::new(to));
        }
        self.place(Square::new(to % len));
        self.position.lapped = self.position.lapped.with(player);
        self.pay_from_bank(player, self.options.salary * (to / len) as u32, Reason::Salary);
        if to.is_multiple_of(len) {
            self.pay_from_bank(player, self.options.go_bonus, Reason::Bonus);
        }
    }

    #[inline]
    pub(super) fn place(&mut self, to: Square) {
        let player = self.position.mover;
        let from = std::mem::replace(&mut self.position.tokens[player.index()], to);
        self.emit(Event::Moved { player, from, to });
    }

    /// Applies the square that the mover is on. `times` is a card's multiple of the rent.
    #[inline(never)]
    pub(super) fn land(&mut self, times: Option<u8>) {
        self.land_inline(times);
    }

    /// The body of [`land`](Self::land), which a move by the dice takes without a call.
    #[inline(always)]
    fn land_inline(&mut self, times: Option<u8>) {
        let player = self.position.mover;
        let square = self.position.mover_square();
        self.position.stage = Stage::Landed;
        match self.edition.kind(square) {
            SquareKind::Street | SquareKind::Railroad | SquareKind::Utility => {
                self.land_on_property(square, times);
            }
            SquareKind::Draw(deck) => self.await_card(deck),
            SquareKind::Tax { percent: None, flat } => {
                if flat == Money::ZERO {
                    self.nothing_due(Exemption::NoCharge);
                }
                self.charge(player, None, flat, Reason::Tax(square));
            }
            SquareKind::Tax { .. } => self.position.stage = Stage::Tax,
            SquareKind::GoToJail => self.go_to_jail(Arrest::Square),
            SquareKind::FreeParking => {
                let prize = match self.options.free_parking {
                    FreeParking::Nothing => Money::ZERO,
                    FreeParking::Sum(sum) => sum,
                    FreeParking::Pot(fresh) => std::mem::replace(&mut self.position.pot, fresh),
                };
                self.pay_from_bank(player, prize, Reason::Bonus);
            }
            SquareKind::Go | SquareKind::Jail | SquareKind::Rest => {}
        }
        self.open_payment_window();
    }

    /// In an edition with windows, opens the one before the payment, unless the sum is not yet known.
    #[inline]
    pub(super) fn open_payment_window(&mut self) {
        if self.options.windows
            && matches!(self.position.stage, Stage::Landed | Stage::Buy | Stage::Round { .. })
        {
            self.open_window(WindowKind::BeforePayment);
        }
    }

    #[inline(always)]
    fn land_on_property(&mut self, square: Square, times: Option<u8>) {
        let player = self.position.mover;
        match (self.position.owner(square), times) {
            (None, _) if self.options.buy_on_first_lap || self.position.lapped.contains(player) => {
                self.position.stage = Stage::Buy;
                self.emit(Event::MayBuy { player, square });
            }
            (None, _) => self.nothing_due(Exemption::FirstLap),
            (Some(owner), _) if owner == player => self.nothing_due(Exemption::OwnProperty),
            (Some(owner), _) if !self.edition.collects(self.position, owner, square) => {
                self.emit(Event::RentFree { player, square, owner });
            }
            (Some(_), Some(times)) if self.edition.kind(square) == SquareKind::Utility => {
                self.position.stage = Stage::RentThrow { times };
            }
            (Some(owner), _) => {
                let rent =
                    self.edition.rent_to(self.position, owner, square, || self.position.pips());
                let rent = rent * times.unwrap_or(1).into();
                if rent == Money::ZERO {
                    self.nothing_due(Exemption::NoCharge);
                }
                self.charge(player, Some(owner), rent, Reason::Rent(square));
            }
        }
    }

    #[inline(always)]
    pub(super) fn nothing_due(&mut self, why: Exemption) {
        if O::WATCHES {
            let square = self.position.mover_square();
            self.emit(Event::NothingDue { player: self.position.mover, square, why });
        }
    }

    /// The fresh throw that a card calls for. It is no move, and has no bearing on doubles.
    pub(super) fn throw_for_rent(&mut self, throw: Throw, times: u8) {
        let player = self.position.mover;
        let square = self.position.mover_square();
        self.position.stage = Stage::Landed;
        self.emit(Event::Threw { player, throw, purpose: Purpose::Rent });
        if let Some(owner) = self.position.owner(square)
            && owner != player
        {
            let rent = Money::new(throw.total().into()) * times.into();
            self.charge(player, Some(owner), rent, Reason::Rent(square));
        }
        self.open_payment_window();
    }

    pub(super) fn pay_tax(&mut self, square: Square, by_percent: bool) {
        self.position.stage = Stage::Landed;
        let tax = self.edition.tax(self.position, square, by_percent);
        self.charge(self.position.mover, None, tax, Reason::Tax(square));
        self.open_payment_window();
    }

    pub(super) fn buy(&mut self, square: Square) {
        let player = self.position.mover;
        let price = self.edition.price(square);
        *self.cash(player) -= price;
        self.edition.transfer_deeds(self.position, square.into(), None, Some(player));
        self.position.stage = Stage::Landed;
        self.emit(Event::Bought { player, square, price });
    }

    pub(super) fn decline(&mut self, square: Square) {
        self.position.stage = Stage::Landed;
        self.emit(Event::Declined { player: self.position.mover, square });
        if self.options.auctions != Auctions::Never {
            self.position.for_sale |= square;
            if self.options.window_before_auction {
                self.open_window(WindowKind::BeforeAuction);
            }
        }
    }
}
