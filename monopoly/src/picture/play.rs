//! The tokens, and the latest turn: its throw, its moves and what came of them.

use std::fmt::Write;

use boardjudge_draw::{Colour, Escaped, Label, Tenths};
use boardjudge_kernel::record::Step;
use boardjudge_kernel::{Input, Observer};
use kurbo::{Point, Rect, Vec2};

use super::{Painter, coords, rect};
use crate::{
    Chance, Edition, Event, Log, Player, Position, Purpose, Record, SpeedDie, Square, Throw,
    Verbosity,
};

/// How many turns before the last one the log covers.
const EARLIER_TURNS: u32 = 4;
const INK: Colour = Colour::INK;

/// The last throw, the moves that it brought about, and the log of a few turns.
#[derive(Default)]
pub(super) struct Latest {
    pub throw: Option<Throw>,
    pub moves: Vec<(Player, Square, Square)>,
    pub log: String,
}

impl Latest {
    /// The last throw before a step, and the moves. The log is left empty.
    pub fn before(record: &Record, end: usize) -> Latest {
        let mut latest = Latest::default();
        // Moves from before the last throw that was not for rent are not shown.
        let begins_move = |event: &Event| matches!(event, Event::Threw { purpose, .. } if *purpose != Purpose::Rent);
        let has_move = |&step: &usize| {
            record.step(step).is_some_and(|step| step.events().events().any(begins_move))
        };
        let start =
            recent_steps(record, end).find(has_move).or_else(|| recent_steps(record, end).last());
        record.replay(start.unwrap_or(end)..end, &mut latest);
        // An edit may have put the token somewhere else since.
        if let Some(&(player, _, to)) = latest.moves.last()
            && record.state_at(end).square(player) != to
        {
            latest.moves.clear();
        }
        latest
    }
}

/// The log of the last few turns before a step.
pub(super) fn log_before(record: &Record, end: usize) -> String {
    let mut log = Log::new(record.rules(), Verbosity::Full);
    record.replay(recent_steps(record, end).last().unwrap_or(end)..end, &mut log);
    log.take()
}

/// The steps before `end`, backwards to a few turns before the last throw. None if nobody has thrown.
fn recent_steps(record: &Record, end: usize) -> impl Iterator<Item = usize> {
    let is_throw = |&step: &usize| {
        matches!(record.step(step).map(Step::input), Some(Input::Chance(Chance::Throw(_))))
    };
    let throw = (0..end).rfind(is_throw);
    let turns = |step| record.state_at(step).turns();
    (0..end).rev().take_while(move |&step| {
        throw.is_some_and(|throw| {
            step >= throw || turns(step).abs_diff(turns(throw)) <= EARLIER_TURNS
        })
    })
}

impl Observer<Edition> for Latest {
    fn observe(&mut self, position: &Position, event: Event) {
        if let Event::Threw { throw, purpose, .. } = event {
            self.throw = Some(throw);
            // A throw for a utility's rent belongs to the move that led there.
            if purpose != Purpose::Rent {
                self.moves.clear();
            }
        } else if let Event::Moved { player, from, to } = event {
            self.moves.push((player, from, to));
        } else if let Event::Jailed { player, .. } = event
            && let Some(&(_, _, from)) = self.moves.last()
        {
            self.moves.push((player, from, position.square(player)));
        }
    }
}

impl Painter {
    /// A counter with the player's initial, or the seat's number if another has the same.
    pub(super) fn token(&self, player: Player, at: Point) -> String {
        let edition = &self.edition;
        let colour = self.colours[player.index()];
        let initial =
            |player| edition.player_name(player).chars().take(1).flat_map(char::to_uppercase);
        let others = edition.players() - player.into();
        let is_shared = others.iter().any(|other| initial(other).eq(initial(player)));
        let letter =
            if is_shared { (player.index() + 1).to_string() } else { initial(player).collect() };
        let letter = Label::new(letter, at, 16.0).bold().colour(colour.contrast());
        let circle = format!(r#"circle cx="{}" cy="{}""#, Tenths(at.x), Tenths(at.y));
        let halo = format!(r##"<{circle} r="15.5" fill="#fff"/>"##);
        let counter =
            format!(r#"<{circle} r="13.5" fill="{colour}" stroke="{INK}" stroke-width="1.5"/>"#);
        let name = Escaped(edition.player_name(player));
        format!(r#"<g class="token"><title>{name}</title>{halo}{counter}{letter}</g>"#)
    }

    /// Every token on its square. Those in jail are behind bars, above those who only visit.
    pub(super) fn tokens(&self, position: &Position) -> String {
        let mut svg = String::new();
        let place = |player| (position.square(player), position.is_in_jail(player));
        for player in position.playing().iter() {
            let (square, is_jailed) = place(player);
            let together =
                || position.playing().iter().filter(|&other| place(other) == place(player));
            let gaps = together().count() as f64 - 1.0;
            let rank = together().take_while(|&other| other != player).count();
            let room = self.room(square);
            let across = ((room.width() - 34.0) / gaps).min(32.0) * (rank as f64 - gaps / 2.0);
            let height = if is_jailed { 58.0 } else { 17.0 };
            let at = Point::new(room.center().x + across, room.y1 - height);
            svg += &self.token(player, at);
            if is_jailed {
                let bars = format!("M{}h32v36h-32zm8 0v36m16 0v-36", coords(at - (16.0, 18.0)));
                let style = format!(r#"fill="none" stroke="{INK}" stroke-width="2.2""#);
                _ = write!(svg, r#"<path class="bars" d="{bars}" {style}/>"#);
            }
        }
        svg
    }

    /// Each move is a line along the inside of the track.
    pub(super) fn moves(&self, moves: &[(Player, Square, Square)]) -> String {
        let mut svg = String::new();
        for &(player, from, to) in moves.iter().filter(|(_, from, to)| from != to) {
            let start = self.layout(from).waypoint;
            let end = self.layout(to).waypoint;
            let count = self.edition.squares().len();
            // It goes the shorter way round, so as not to cross the middle field.
            let ahead = (to.index() + count - from.index()) % count;
            let (steps, stride) =
                if ahead * 2 <= count { (ahead, 1) } else { (count - ahead, count - 1) };
            let mut data = format!("M{}", coords(start));
            for step in 1..=steps {
                let square = Square::new((from.index() + step * stride) % count);
                _ = write!(data, "L{}", coords(self.layout(square).waypoint));
            }
            let colour = self.colours[player.index()];
            let angle = (self.layout(to).whole.center() - end).atan2().to_degrees();
            let arrowhead = format!("translate({}) rotate({angle:.0})", coords(end));
            _ = write!(svg, r#"<g class="move" stroke="{INK}" fill="{colour}">"#);
            _ = write!(svg, r#"<path d="{data}" fill="none" stroke-width="6"/>"#);
            _ = write!(svg, r#"<path d="{data}" fill="none" stroke="{colour}" stroke-width="4"/>"#);
            _ = write!(svg, r#"<circle cx="{}" cy="{}" r="6"/>"#, Tenths(start.x), Tenths(start.y));
            _ = write!(svg, r#"<path d="M15 0L-6 11v-22z" transform="{arrowhead}"/></g>"#);
        }
        svg
    }
}

/// The dice, from `at` to the left.
pub(super) fn dice(throw: Throw, at: Point) -> String {
    let die = |place: f64, fill: Colour, pips: u8, word: &str| {
        let middle = at - Vec2::new(26.0 + 60.0 * place, 0.0);
        let mut svg = rect(Rect::from_center_size(middle, (50.0, 50.0)), fill, 2.0);
        let ink = fill.contrast();
        // Pips come in pairs, on opposite sides of the middle.
        let pairs = [(0, 0, pips % 2 == 1), (1, -1, pips > 1), (1, 1, pips > 3), (1, 0, pips > 5)];
        for (across, down, _) in pairs.into_iter().filter(|&(_, _, is_shown)| is_shown) {
            for reach in [13.0, -13.0] {
                let Point { x, y } = middle + Vec2::new(across.into(), down.into()) * reach;
                _ = write!(svg, r#"<circle cx="{x}" cy="{y}" r="4.6" fill="{ink}"/>"#);
            }
        }
        svg + &Label::new(word, middle, 16.0).bold().colour(ink).to_string()
    };
    let speed = match throw.speed() {
        Some(SpeedDie::Bus) => die(2.0, INK, 0, "bus"),
        Some(SpeedDie::MrMonopoly) => die(2.0, INK, 0, "next"),
        Some(pips) => die(2.0, INK, pips as u8, ""),
        None => String::new(),
    };
    let [first, second] = throw.white();
    die(1.0, Colour::WHITE, first, "") + &die(0.0, Colour::WHITE, second, "") + &speed
}
