//! Telling a yes or a no from other things that a person types.

use boardjudge_kernel::text::{CASUAL_YES_WORDS, NO_WORDS, YES_WORDS, fold};

/// Words that may go with a yes or a no, as in `no thanks` and `yes, go ahead`.
const COURTESIES: &[&str] = &["PLEASE", "THANKS", "THANK", "YOU"];
const MORE_FOR_YES: [&str; 4] = ["GOAHEAD", "DOIT", "AGREE", "AGREED"];
const MORE_FOR_NO: [&str; 3] = ["WAY", "DONT", "CANCEL"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum YesOrNo {
    Yes,
    No,
    /// It has a yes or a no in it, but says more.
    Unclear,
}

impl YesOrNo {
    /// `None` if the line has no such word.
    pub fn read(line: &str) -> Option<YesOrNo> {
        let words = line.split(|c: char| c.is_whitespace() || ",;.!".contains(c)).map(fold);
        let words: Vec<_> = words.filter(|word| !is_courtesy(word)).collect();
        let is_yes = |word: &str| YES_WORDS.contains(&word) || CASUAL_YES_WORDS.contains(&word);
        let is_no = |word: &str| NO_WORDS.contains(&word);
        let says_only = |is_meant: &dyn Fn(&str) -> bool, more: &[&str]| {
            let rest: String = words.iter().filter(|word| !is_meant(word)).cloned().collect();
            !words.is_empty() && (rest.is_empty() || more.contains(&&*rest))
        };
        // Later in a line, a single letter is part of a name, as in `F Bre - N Atl`.
        let is_either = |(place, word): (usize, &String)| {
            (is_yes(word) || is_no(word)) && (place == 0 || word.len() > 1)
        };
        if says_only(&is_yes, &MORE_FOR_YES) {
            Some(YesOrNo::Yes)
        } else if says_only(&is_no, &MORE_FOR_NO) {
            Some(YesOrNo::No)
        } else {
            words.iter().enumerate().any(is_either).then_some(YesOrNo::Unclear)
        }
    }
}

fn is_courtesy(word: &str) -> bool {
    word.is_empty() || COURTESIES.contains(&word)
}
