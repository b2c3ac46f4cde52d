//! The board, coloured by where throws end.

use std::cmp::Reverse;
use std::fmt::Write;

use boardjudge_draw::{Colour, Label, Picture};
use boardjudge_kernel::sort::sort_by_key;
use boardjudge_kernel::text::counted;
use kurbo::Rect;

use super::middle::{LEFT, RIGHT, TOP};
use super::{Painter, rect};
use crate::{Landings, SquareKind};

/// From cold to hot. Each is darker than the last, so that the colour-blind can read them.
const RAMP: [u32; 4] = [0xfffdf0, 0xfdd880, 0xee7f34, 0x9c1c2e];
/// How many squares the list shows.
const LISTED: usize = 20;

fn shade(share: f64) -> Colour {
    let along = share.clamp(0.0, 0.999) * (RAMP.len() - 1) as f64;
    Colour::hex(RAMP[along as usize]).mixed(Colour::hex(RAMP[along as usize + 1]), along.fract())
}

impl Painter {
    /// A heat map of landings, with a list of the commonest. The jail counts prisoners and visitors alike.
    pub fn heat_map(&self, landings: &Landings) -> Picture {
        let edition = &self.edition;
        let jailed =
            |square| if edition.kind(square) == SquareKind::Jail { landings.in_jail() } else { 0 };
        let count = |square| landings.on(square) + jailed(square);
        let percent =
            |count: u64| format!("{:.1}%", 100.0 * count as f64 / landings.throws().max(1) as f64);
        let mut ranked: Vec<_> = edition.squares().collect();
        sort_by_key(&mut ranked, |&square| Reverse(count(square)));
        // The scale leaves out the top square, which as a rule is the jail and would pale the rest.
        // Most squares are much alike, so it is stretched at the hot end.
        let most = count(ranked[0]).max(1) as f64;
        let hot = count(ranked[1]).max(1) as f64;
        let colour = |square| shade((count(square) as f64 / hot).powi(3));

        let subtitle = format!("Where {} ended", counted(landings.throws() as usize, "throw"));
        let mut list = self.heading(&subtitle);
        for (&square, rank) in ranked.iter().take(LISTED).zip(0..) {
            let level = TOP + 105.0 + 42.0 * f64::from(rank);
            let left = LEFT + 270.0;
            let right = left + (RIGHT - left - 200.0) * count(square) as f64 / most;
            let mut figure = percent(count(square));
            if jailed(square) > 0 {
                figure += &format!(" ({} in jail)", percent(jailed(square)));
            }
            let name = Label::new(edition.square_name(square), (left - 12.0, level), 19.0);
            let bar = rect(Rect::new(left, level - 14.0, right, level + 14.0), colour(square), 1.0);
            let figure = Label::new(figure, (right + 10.0, level), 19.0).flush_left();
            _ = write!(list, "{}{bar}{figure}", name.flush_right().within(255.0));
        }
        let heated = |square| self.square(square, Some((colour(square), percent(count(square)))));
        let squares: String = edition.squares().map(heated).collect();
        self.picture(&subtitle, squares.into(), vec![list.into()])
    }
}
