//! The lines of a `.map` file that name places and give their borders.

use std::collections::HashSet;

use boardjudge_kernel::text::excerpt;

use super::{FormatError, MapFile, fault, title_case};
use crate::text::without_coast;

#[derive(Default)]
pub(super) struct PlaceLines {
    /// `None` until the code has a line of its own.
    pub terrain: Option<String>,
    /// Whether that line has the code in small letters.
    pub bars_fleets: bool,
    /// As they are written: `bur` is for armies only, `Bur` for fleets only, and `BUR` for both.
    pub neighbours: Vec<String>,
    pub name: Option<String>,
    pub aliases: Vec<String>,
    /// The file and line where it is first named as a neighbour.
    first_mention: Option<(String, usize)>,
}

impl PlaceLines {
    /// Adds each neighbour, or removes it if it begins with `-`.
    fn change_neighbours(&mut self, changes: &[&str]) {
        for &change in changes {
            if let Some(removed) = change.strip_prefix('-') {
                self.neighbours.retain(|known| !is_part_of(known, removed));
            } else {
                self.neighbours.retain(|known| !known.eq_ignore_ascii_case(change));
                self.neighbours.push(change.to_owned());
            }
        }
    }
}

/// Whether `code` is `place` or one of its coasts.
fn is_part_of(code: &str, place: &str) -> bool {
    code.eq_ignore_ascii_case(place) || without_coast(code).eq_ignore_ascii_case(place)
}

/// The code in `BEL ABUTS PIC HOL`, and the words after `ABUTS` if that is there.
fn code_and_neighbours<'a>(
    words: &'a [&'a str],
) -> Result<(&'a str, Option<&'a [&'a str]>), String> {
    match words {
        [] => Err("this line needs the code of a place".into()),
        [code] => Ok((code, None)),
        [code, word, neighbours @ ..] if word.eq_ignore_ascii_case("ABUTS") => {
            Ok((code, Some(neighbours)))
        }
        [_, word, ..] => Err(format!("expected ABUTS, and found {:?}", excerpt(word))),
    }
}

impl MapFile {
    fn entry(&mut self, code: &str) -> &mut PlaceLines {
        self.codes.entry(code.to_uppercase()).or_default()
    }

    /// `North Sea = nth norsea north+sea`
    pub(super) fn read_names(&mut self, name: &str, spellings: &str) -> Result<(), String> {
        let mut spellings = spellings.split_whitespace();
        let code = spellings.next().unwrap_or("");
        if code.is_empty() || name.contains("->") {
            return Err("renaming, or a name without a code, cannot be imported".into());
        }
        let place = self.entry(code);
        place.name = Some(title_case(name.trim()));
        let aliases = spellings.filter(|alias| !alias.ends_with('?'));
        place.aliases = aliases.map(|alias| alias.replace('+', " ")).collect();
        Ok(())
    }

    /// `COAST BEL ABUTS PIC HOL`. Without `ABUTS`, the place keeps the borders that it has.
    pub(super) fn define_place(&mut self, terrain: &str, words: &[&str]) -> Result<(), String> {
        let (code, neighbours) = code_and_neighbours(words)?;
        let place = self.entry(code);
        if let Some(neighbours) = neighbours {
            place.neighbours.clear();
            place.change_neighbours(neighbours);
        }
        place.bars_fleets = code.starts_with(char::is_lowercase);
        if place.terrain.replace(terrain.to_owned()).is_none() {
            self.place_count += 1;
        }
        Ok(())
    }

    /// `AMEND MAR ABUTS SWI -SPA`
    pub(super) fn amend_place(&mut self, words: &[&str]) -> Result<(), String> {
        let (code, changes) = code_and_neighbours(words)?;
        let place = self.entry(code);
        if place.terrain.is_none() {
            return Err("there is no such place to amend".into());
        }
        place.change_neighbours(changes.unwrap_or_default());
        Ok(())
    }

    /// Forgets all that has been said of these places and their coasts.
    pub(super) fn drop_places(&mut self, codes: &[String]) {
        let dropped: HashSet<_> = codes.iter().map(String::as_str).collect();
        let stays = |code: &str| !dropped.contains(code) && !dropped.contains(without_coast(code));
        self.codes.retain(|code, _| stays(code));
        self.place_count = self.codes.values().filter(|place| place.terrain.is_some()).count();
        for place in self.codes.values_mut() {
            place.neighbours.retain(|neighbour| stays(&neighbour.to_uppercase()));
        }
        self.neutral_centres.retain(|centre| stays(centre));
        for power in &mut self.powers {
            power.retain_places(stays);
        }
    }

    /// Remembers where each neighbour on a line is first named.
    pub(super) fn note_mentions(&mut self, words: &[&str], file: &str, line: usize) {
        let neighbours = words.iter().skip_while(|word| !word.eq_ignore_ascii_case("ABUTS"));
        for code in neighbours.skip(1).filter(|code| !code.starts_with('-')) {
            self.entry(code).first_mention.get_or_insert_with(|| (file.to_owned(), line));
        }
    }

    pub(super) fn check_neighbours(&self) -> Result<(), FormatError> {
        for (code, place) in &self.codes {
            if let (None, Some((file, line))) = (&place.terrain, &place.first_mention) {
                let cause = format!("it borders {:?}, which has no line of its own", excerpt(code));
                return Err(fault(file, *line, cause));
            }
        }
        Ok(())
    }
}
