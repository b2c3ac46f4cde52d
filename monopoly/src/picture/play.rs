//! The tokens, and the latest turn: its throw, its moves and what came of them.

use std::fmt::Write;

use boardjudge_draw::{Colour, Escaped, Label};
use boardjudge_kernel::Observer;
use kurbo::{Point, Rect, Vec2};

use super::{Painter, rect};
use crate::{
    Chance, Edition, Event, Log, Player, Position, Purpose, Record, SpeedDie, Square, Throw,
    Verbosity,
};

/// How many turns before the last are told of.
const EARLIER_TURNS: u32 = 4;

/// The last throw, the moves that it brought about, and the log of a few turns.
pub(super) struct Latest {
    pub throw: Option<Throw>,
    pub moves: Vec<(Player, Square, Square)>,
    pub log: Log,
}

impl Latest {
    pub fn nothing(edition: &Edition) -> Latest {
        Latest { throw: None, moves: Vec::new(), log: Log::new(edition, Verbosity::Full) }
    }

    pub fn before(record: &Record, end: usize) -> Latest {
        let mut latest = Latest::nothing(record.rules());
        let is_throw = |&step: &usize| matches!(record.chance_at(step), Some(Chance::Throw(_)));
        if let Some(throw) = (0..end).rfind(is_throw) {
            let turn = record.state_at(throw).turns();
            let is_recent =
                |&step: &usize| record.state_at(step).turns().abs_diff(turn) <= EARLIER_TURNS;
            let start = (0..throw).rev().take_while(is_recent).last().unwrap_or(throw);
            record.replay(start..end, &mut latest);
        }
        // An edit may have put the token somewhere else since.
        if latest
            .moves
            .last()
            .is_some_and(|&(player, _, to)| record.state_at(end).square(player) != to)
        {
            latest.moves.clear();
        }
        latest
    }
}

impl Observer<Edition> for Latest {
    fn observe(&mut self, position: &Position, event: Event) {
        self.log.observe(position, event);
        match (event, self.moves.last()) {
            (Event::Threw { throw, purpose, .. }, _) => {
                self.throw = Some(throw);
                self.moves.retain(|_| purpose == Purpose::Rent);
            }
            (Event::Moved { player, from, to }, _) => self.moves.push((player, from, to)),
            (Event::Jailed { player, .. }, Some(&(_, _, from))) => {
                self.moves.push((player, from, position.square(player)))
            }
            _ => {}
        }
    }
}

impl Painter {
    /// A counter with the player's initial, or the seat's number if another has the same.
    pub(super) fn token(&self, player: Player, at: Point) -> String {
        let (edition, colour) = (&self.edition, self.colours[player.index()]);
        let initial =
            |player| edition.player_name(player).chars().take(1).flat_map(char::to_uppercase);
        let is_shared = edition
            .players()
            .iter()
            .any(|other| other != player && initial(other).eq(initial(player)));
        let letter =
            if is_shared { (player.index() + 1).to_string() } else { initial(player).collect() };
        format!(
            r##"<g class="token"><title>{}</title><circle cx="{x:.1}" cy="{y:.1}" r="15.5" fill="#fff"/><circle cx="{x:.1}" cy="{y:.1}" r="13.5" fill="{colour}" stroke="{}" stroke-width="1.5"/>{}</g>"##,
            Escaped(edition.player_name(player)),
            Colour::INK,
            Label::new(letter, at, 16.0).bold().colour(colour.contrast()),
            x = at.x,
            y = at.y,
        )
    }

    /// Those in jail are behind bars, above those who only visit.
    pub(super) fn tokens(&self, position: &Position) -> String {
        let mut svg = String::new();
        let place = |player| (position.square(player), position.is_in_jail(player));
        for player in position.playing().iter() {
            let (square, is_jailed) = place(player);
            let company =
                Vec::from_iter(position.playing().iter().filter(|&it| place(it) == place(player)));
            let (plot, rank) =
                (self.plot(square), company.iter().take_while(|&&it| it != player).count());
            let room = if self.groups[square.index()].is_some() {
                plot.face
            } else {
                plot.whole.inset(-6.0)
            };
            let gap = ((room.width() - 34.0) / (company.len() as f64 - 1.0)).min(32.0);
            let across = gap * (rank as f64 - (company.len() as f64 - 1.0) / 2.0);
            let at =
                Point::new(room.center().x + across, room.y1 - if is_jailed { 58.0 } else { 17.0 });
            svg += &self.token(player, at);
            if is_jailed {
                _ = write!(
                    svg,
                    r#"<path class="bars" d="M{:.1} {:.1}h32v36h-32zm8 0v36m16 0v-36" fill="none" stroke="{}" stroke-width="2.2"/>"#,
                    at.x - 16.0,
                    at.y - 18.0,
                    Colour::INK
                );
            }
        }
        svg
    }

    /// Each move is a line along the inside of the track.
    pub(super) fn moves(&self, moves: &[(Player, Square, Square)]) -> String {
        let mut svg = String::new();

        for &(player, from, to) in moves.iter().filter(|(_, from, to)| from != to) {
            let [start, end] = [from, to].map(|square| self.plot(square).doorstep);
            let count = self.edition.squares().len();
            // It goes the shorter way round, so as not to cross the middle field.
            let ahead = (to.index() + count - from.index()) % count;
            let (steps, stride) =
                if ahead * 2 <= count { (ahead, 1) } else { (count - ahead, count - 1) };
            let mut data = format!("M{:.1} {:.1}", start.x, start.y);
            let passed = (1..steps).map(|step| Square::new((from.index() + step * stride) % count));
            for at in passed.map(|square| self.plot(square).doorstep).chain([end]) {
                _ = write!(data, "L{:.1} {:.1}", at.x, at.y);
            }
            let (colour, ink) = (self.colours[player.index()], Colour::INK);
            let angle = (self.plot(to).whole.center() - end).atan2().to_degrees();
            _ = write!(
                svg,
                r#"<g class="move" stroke="{ink}" fill="{colour}"><path d="{data}" fill="none" stroke-width="6"/><path d="{data}" fill="none" stroke="{colour}" stroke-width="4"/><circle cx="{:.1}" cy="{:.1}" r="6"/><path d="M15 0L-6 11v-22z" transform="translate({:.1} {:.1}) rotate({angle:.0})"/></g>"#,
                start.x, start.y, end.x, end.y
            );
        }
        svg
    }
}

/// The dice, from `at` to the left.
pub(super) fn dice(throw: Throw, at: Point) -> String {
    let die = |place: f64, fill: Colour, pips: u8, word: &str| {
        let middle = at - Vec2::new(26.0 + 60.0 * place, 0.0);
        let mut svg = rect(Rect::from_center_size(middle, (50.0, 50.0)), fill, 2.0);
        let spots = [(0, 0, pips % 2 == 1), (1, -1, pips > 1), (1, 1, pips > 3), (1, 0, pips > 5)];
        for (x, y, _) in spots.into_iter().filter(|spot| spot.2) {
            for pip in [13.0, -13.0].map(|reach| middle + Vec2::new(x.into(), y.into()) * reach) {
                _ = write!(
                    svg,
                    r#"<circle cx="{}" cy="{}" r="4.6" fill="{}"/>"#,
                    pip.x,
                    pip.y,
                    fill.contrast()
                );
            }
        }
        svg + &Label::new(word, middle, 16.0).bold().colour(fill.contrast()).to_string()
    };
    let speed = throw.speed().map(|face| match face {
        SpeedDie::Bus => die(2.0, Colour::INK, 0, "bus"),
        SpeedDie::MrMonopoly => die(2.0, Colour::INK, 0, "next"),
        pips => die(2.0, Colour::INK, pips as u8, ""),
    });
    let [first, second] = throw.white();
    die(1.0, Colour::WHITE, first, "")
        + &die(0.0, Colour::WHITE, second, "")
        + &speed.unwrap_or_default()
}
