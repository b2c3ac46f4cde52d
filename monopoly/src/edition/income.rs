//! The rent that each group can be expected to earn. An income is what one opponent pays in one turn.

use boardjudge_kernel::sort::sort_by;

use super::HOTEL_RENT;
use super::odds::LONGEST_THROW;
use crate::{Edition, Square, SquareKind, Squares};

/// The most likely total of two dice.
pub(crate) const USUAL_THROW: u8 = 7;

/// An edition's incomes, which follow from its [odds](super::odds).
pub(crate) struct Incomes {
    /// Each property has a copy of its group's.
    by_square: [GroupIncome; Square::LIMIT],
    /// By square: those that a throw of two dice can reach from it.
    in_reach: [Squares; Square::LIMIT],
    /// The groups of streets, the most profitable first.
    colours: Vec<Squares>,
}

#[derive(Clone, Default)]
pub(crate) struct GroupIncome {
    /// By how many of its deeds a player holds.
    holdings: Box<[Holding]>,
    pub development: Development,
}

/// What some deeds of one group earn without buildings.
#[derive(Clone, Copy, Default)]
pub(crate) struct Holding {
    pub income: f32,
    /// What they stand to gain from the rest of the group. For a colour, that is what buildings
    /// would earn, times the square of their share.
    pub claim: f32,
}

/// Building on a colour group evenly, up to the level at which it earns most for its cost.
#[derive(Clone, Copy, Default)]
pub(crate) struct Development {
    /// That of the buildings, and the cash that mortgaging the lots would have raised.
    pub cost: f32,
    /// What each unit of that cost adds to the income.
    pub income_per_cost: f32,
}

impl Incomes {
    pub(super) fn new(edition: &Edition) -> Incomes {
        let odds = edition.rents_per_turn();
        let mut by_square = std::array::from_fn(|_| GroupIncome::default());
        for (first, group) in edition.each_group(edition.properties()) {
            let rent = |lot: Square, figure: usize| edition.rents(lot)[figure].to_f32();
            let income = GroupIncome::new(edition, first, |figure| {
                group.iter().map(|lot| odds[lot.index()] * rent(lot, figure)).sum()
            });
            for square in group.iter() {
                by_square[square.index()] = income.clone();
            }
        }
        let mut colours: Vec<_> = edition.each_group(edition.streets()).collect();
        let profit = |lot: Square| by_square[lot.index()].development.income_per_cost;
        sort_by(&mut colours, |one, other| profit(other.0).total_cmp(&profit(one.0)));
        let in_reach = std::array::from_fn(|from| {
            (2..=LONGEST_THROW).map(|steps| edition.ahead(Square::new(from), steps)).collect()
        });
        Incomes {
            by_square,
            in_reach,
            colours: colours.into_iter().map(|(_, group)| group).collect(),
        }
    }

    /// Those of a property's group.
    #[inline]
    pub fn of(&self, square: Square) -> &GroupIncome {
        &self.by_square[square.index()]
    }

    /// The squares that a throw of two dice can reach from this one.
    #[inline]
    pub fn in_reach(&self, from: Square) -> Squares {
        self.in_reach[from.index()]
    }

    /// The colour groups that have any of these lots, the most profitable first.
    #[inline]
    pub fn best_colours(&self, lots: Squares) -> impl Iterator<Item = Squares> {
        self.colours.iter().copied().filter(move |&group| lots.intersects(group))
    }
}

impl GroupIncome {
    /// `income` gives that of the whole group of `square`, at each of the figures on its deeds.
    fn new(edition: &Edition, square: Square, income: impl Fn(usize) -> f32) -> GroupIncome {
        let group = edition.group(square);
        let kind = edition.kind(square);
        let is_colour = kind == SquareKind::Street;
        let development =
            if is_colour { best_development(edition, group, &income) } else { Default::default() };
        let pips = if kind == SquareKind::Utility { USUAL_THROW } else { 1 };
        let holding = |held: usize| {
            let share = held as f32 / group.len() as f32;
            if held == 0 {
                Holding::default()
            } else if !is_colour {
                let [now, with_all] =
                    [held, group.len()].map(|held| share * income(held - 1) * f32::from(pips));
                Holding { income: now, claim: with_all - now }
            } else if held == group.len() {
                Holding { income: 2.0 * income(0), claim: 0.0 }
            } else {
                Holding { income: share * income(0), claim: share * share * development.income() }
            }
        };
        GroupIncome { holdings: (0..=group.len()).map(holding).collect(), development }
    }

    /// What these deeds of the group earn.
    #[inline]
    pub fn holding(&self, deeds: Squares) -> Holding {
        self.holdings[deeds.iter().count()]
    }
}

impl Development {
    /// What it adds to the income once it is complete.
    #[inline]
    pub fn income(self) -> f32 {
        self.cost * self.income_per_cost
    }
}

fn best_development(
    edition: &Edition,
    group: Squares,
    income: impl Fn(usize) -> f32,
) -> Development {
    let mortgages = edition.mortgage_value(group).to_f32();
    let one_house_each: f32 = group.iter().map(|lot| edition.house_cost(lot).to_f32()).sum();
    let mut best = Development::default();
    for level in 1..=edition.hotel_level() {
        let figure = if level == edition.hotel_level() { HOTEL_RENT } else { level.into() };
        let cost = (mortgages + one_house_each * f32::from(level)).max(1.0);
        let income_per_cost = (income(figure) - 2.0 * income(0)) / cost;
        if income_per_cost > best.income_per_cost {
            best = Development { cost, income_per_cost };
        }
    }
    best
}
