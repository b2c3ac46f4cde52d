//! Text in scripts that the built-in fonts lack, made ready for a PNG.

use std::cmp::Reverse;
use std::fmt::Write;

use crate::fonts::INSTALLED_FAMILY;
use crate::texts::{Text, edited, texts};
use crate::{Escaped, Face, installed};

/// A name, and what a PNG shows in its place if no font has its letters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Substitute {
    name: String,
    shown: String,
}

impl Substitute {
    /// `None` if the built-in fonts can draw the name, which then needs no substitute.
    pub fn new(name: &str, shown: &str) -> Option<Substitute> {
        let words = || name.split_whitespace().collect::<Vec<_>>().join(" ");
        (!is_built_in(name)).then(|| Substitute { name: words(), shown: shown.to_owned() })
    }
}

/// Whether the built-in fonts have every letter of a text.
pub fn is_built_in(text: &str) -> bool {
    text.is_ascii() || text.chars().all(|letter| font_for(letter, |_| None) != Font::Missing)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Font {
    BuiltIn,
    Installed(usize),
    /// The letter is not seen, but joins, turns or varies its neighbours.
    Any,
    Missing,
}

/// Finds the number of an installed face that has a letter.
type Finder = fn(char) -> Option<usize>;

fn font_for(letter: char, find: Finder) -> Font {
    match letter {
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => Font::Any,
        '\u{fe00}'..='\u{fe0f}' => Font::Any,
        _ if letter.is_ascii() || Face::Regular.has(letter) => Font::BuiltIn,
        _ => find(letter).map_or(Font::Missing, Font::Installed),
    }
}

/// Sets letters in installed fonts, and replaces the names that no font can draw.
pub(crate) struct Typesetter<'a> {
    /// The longest name first, since one name may be part of another.
    substitutes: Vec<&'a Substitute>,
    find: Finder,
    /// The names that could not be drawn, each once.
    pub missing: Vec<String>,
}

impl<'a> Typesetter<'a> {
    pub fn new(substitutes: &'a [Substitute]) -> Typesetter<'a> {
        let mut substitutes: Vec<_> = substitutes.iter().collect();
        substitutes.sort_by_key(|substitute| Reverse(substitute.name.len()));
        Typesetter { substitutes, find: installed::face_with, missing: Vec::new() }
    }

    /// The markup, with only such letters as can be drawn.
    pub fn set(&mut self, markup: &str) -> String {
        let texts: Vec<_> = texts(markup).collect();
        let mut edits = Vec::new();
        let mut rest = &texts[..];
        while let [text, others @ ..] = rest {
            if let Some((substitute, count)) = self.name_on_several_lines(rest) {
                self.note(&substitute.name);
                edits.push((text.content.clone(), self.content(&substitute.shown)));
                edits.extend(
                    rest[1..count].iter().map(|line| (line.content.clone(), String::new())),
                );
                rest = &rest[count..];
            } else {
                if !is_built_in(&text.words) {
                    let words = self.substituted(&text.words);
                    edits.push((text.content.clone(), self.content(&words)));
                }
                rest = others;
            }
        }
        edited(markup, edits)
    }

    fn can_draw(&self, words: &str) -> bool {
        words.chars().all(|letter| font_for(letter, self.find) != Font::Missing)
    }

    fn note(&mut self, name: &str) {
        if !self.missing.iter().any(|known| known == name) {
            self.missing.push(name.to_owned());
        }
    }

    /// The name that the first few texts spell, and how many they are, if it cannot be drawn.
    fn name_on_several_lines(&self, texts: &[Text]) -> Option<(&'a Substitute, usize)> {
        let count_lines = |name: &str| {
            let mut rest = name;
            for (index, line) in texts.iter().enumerate() {
                rest = rest.strip_prefix(&line.words)?;
                if rest.is_empty() {
                    return Some(index + 1);
                }
                rest = rest.strip_prefix(' ')?;
            }
            None
        };
        let mut spelt =
            self.substitutes.iter().filter_map(|&it| Some((it, count_lines(&it.name)?)));
        spelt.find(|&(substitute, count)| count > 1 && !self.can_draw(&substitute.name))
    }

    /// One line, with substitutes for the names in it that cannot be drawn.
    fn substituted(&mut self, line: &str) -> String {
        let mut line = line.to_owned();
        for Substitute { name, shown } in self.substitutes.clone() {
            if line.contains(name) && !self.can_draw(name) {
                line = line.replace(name, shown);
                self.note(name);
            }
        }
        if self.can_draw(&line) {
            return line;
        }
        // A name that was cut short is known by its beginning, unless another begins likewise.
        if let Some(beginning) = line.strip_suffix('…') {
            let mut matches = self.substitutes.iter().filter(|it| it.name.starts_with(beginning));
            if let (Some(&only), None) = (matches.next(), matches.next()) {
                self.note(&only.name);
                return only.shown.clone();
            }
        }
        self.note(&line);
        line
    }

    /// The content of a `text` element. A letter that no font has becomes a question mark.
    fn content(&self, words: &str) -> String {
        let mut runs: Vec<(Font, String)> = Vec::new();
        for letter in words.chars() {
            let (font, letter) = match font_for(letter, self.find) {
                Font::Missing => (Font::BuiltIn, '?'),
                font => (font, letter),
            };
            match runs.last_mut() {
                Some((last, run)) if font == *last || font == Font::Any => run.push(letter),
                _ => runs.push((font, letter.into())),
            }
        }
        let mut content = String::new();
        for (font, run) in &runs {
            let run = Escaped(run);
            _ = match font {
                Font::Installed(face) => {
                    write!(
                        content,
                        r#"<tspan font-family="{INSTALLED_FAMILY}{face}">{run}</tspan>"#
                    )
                }
                Font::BuiltIn | Font::Any | Font::Missing => write!(content, "{run}"),
            };
        }
        content
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Label;

    /// Sets some lines on a machine whose only font has Hebrew.
    #[track_caller]
    fn check(lines: &[&str], expected: &[&str], missing: &[&str]) {
        let names = [
            ("北 京", "PEK"),
            ("北 海", "NTH"),
            ("New 日本", "NJP"),
            ("日本", "JAP"),
            ("עכו", "ACR"),
        ];
        let substitutes = names.map(|(name, shown)| Substitute::new(name, shown).unwrap());
        let find = |letter| ('א'..='ת').contains(&letter).then_some(7);
        let mut typesetter = Typesetter { find, ..Typesetter::new(&substitutes) };
        let label = |line: &&str| Label::new(*line, (0.0, 0.0), 9.0).to_string();
        let markup = typesetter.set(&lines.iter().map(label).collect::<String>());
        let elements = markup.split_terminator("</text>");
        let contents: Vec<_> = elements.map(|it| it.split_once('>').unwrap().1).collect();
        assert_eq!(contents, expected);
        assert_eq!(typesetter.missing, missing);
    }

    #[test]
    fn an_installed_font_draws_the_letters_that_ours_lack() {
        check(
            &["3 עכו", "Αθήνα"],
            &[r#"3 <tspan font-family="installed-7">עכו</tspan>"#, "Αθήνα"],
            &[],
        );
    }

    #[test]
    fn a_name_that_no_font_has_is_replaced_wherever_it_stands() {
        check(&["日本", "<日本> has won"], &["JAP", "&lt;JAP&gt; has won"], &["日本"]);
        check(&["北", "海", "北", "京"], &["NTH", "", "PEK", ""], &["北 海", "北 京"]);
        check(&["New", "日本", "New", "York"], &["NJP", "", "New", "York"], &["New 日本"]);
        check(&["New 日…"], &["NJP"], &["New 日本"]);
    }

    #[test]
    fn letters_with_no_substitute_become_question_marks() {
        check(&["War of 三国", "北…"], &["War of ??", "?…"], &["War of 三国", "北…"]);
    }
}
