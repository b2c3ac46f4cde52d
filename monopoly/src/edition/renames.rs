//! The names that an edition has changed in the board that it extends, so that cards can follow.
//!
//! An old name is looked up here only if nothing has it any more. So a card that names a square
//! which is still on the board goes there, wherever that square now is.

use std::mem::discriminant;

use boardjudge_kernel::text::is_same_name;
use boardjudge_kernel::variant::Text;

use super::entries::SquareEntry;

/// Old names, each with its new one, in the sequence of the files.
#[derive(Default)]
pub(super) struct Renames<'a> {
    /// A square on which a card is drawn has its deck's name.
    squares: Vec<(Text<'a>, Text<'a>)>,
    groups: Vec<(Text<'a>, Text<'a>)>,
}

impl<'a> Renames<'a> {
    /// Compares the board before a file with the board after it.
    pub fn note(&mut self, old: &[SquareEntry<'a>], new: &[SquareEntry<'a>]) {
        for (index, square) in old.iter().enumerate() {
            let is_untouched = new.get(index).is_some_and(|now| {
                **now.name() == **square.name()
                    && now.group().map(|it| &**it) == square.group().map(|it| &**it)
            });
            if is_untouched {
                continue;
            }
            let kept = named(new, square.name());
            let Some(now) = kept.or_else(|| renamed(old, new, index)) else { continue };
            if kept.is_none() {
                self.squares.push((square.name().clone(), now.name().clone()));
            }
            if let (Some(group), Some(group_now)) = (square.group(), now.group())
                && !new.iter().any(|other| other.is_in(group))
            {
                self.groups.push((group.clone(), group_now.clone()));
            }
        }
    }

    /// What a square or a deck is called in the end. `None` if its name has not changed, or if its
    /// squares have been given different names.
    pub fn of_square(&self, name: &str) -> Option<&Text<'a>> {
        latest(&self.squares, name)
    }

    /// As [`of_square`](Renames::of_square), for a group.
    pub fn of_group(&self, name: &str) -> Option<&Text<'a>> {
        latest(&self.groups, name)
    }
}

fn latest<'r, 'a>(renames: &'r [(Text<'a>, Text<'a>)], name: &str) -> Option<&'r Text<'a>> {
    let mut found: Option<&Text> = None;
    let mut rest = renames;
    loop {
        let current = found.map_or(name, |it| &**it);
        let is_current = |(old, _): &(Text, Text)| is_same_name(old, current);
        let Some(first) = rest.iter().position(is_current) else { return found };
        let new = &rest[first].1;
        if rest.iter().any(|rename| is_current(rename) && !is_same_name(&rename.1, new)) {
            return None;
        }
        found = Some(new);
        rest = &rest[first + 1..];
    }
}

pub(super) fn named<'b, 'a>(
    board: &'b [SquareEntry<'a>],
    name: &str,
) -> Option<&'b SquareEntry<'a>> {
    board.iter().find(|square| is_same_name(square.name(), name))
}

/// The square with a new name that stands for `old[index]`. It is of the same kind, and has the
/// same place, or else is the only one with the same group and price.
fn renamed<'b, 'a>(
    old: &[SquareEntry],
    new: &'b [SquareEntry<'a>],
    index: usize,
) -> Option<&'b SquareEntry<'a>> {
    let square = &old[index];
    let could_be = |other: &&SquareEntry| {
        discriminant(*other) == discriminant(square) && named(old, other.name()).is_none()
    };
    let in_place = new.get(index).filter(|_| new.len() == old.len()).filter(could_be);
    let has_same_deed = |other: &&SquareEntry| {
        other.price() == square.price() && square.group().is_none_or(|group| other.is_in(group))
    };
    in_place.or_else(|| {
        let mut twins = new.iter().filter(has_same_deed).filter(could_be);
        twins.next().filter(|first| twins.all(|other| is_same_name(other.name(), first.name())))
    })
}
