//! The short tags that tell powers apart in a picture.

use std::collections::HashSet;

use boardjudge_kernel::{text::fold, variant::Sources};

use crate::variant::file::PowerEntry;

/// More characters than this do not fit under a unit.
const LONGEST: usize = 3;

/// Each power's tag. No two are alike.
///
/// A power that is given none gets its initial, with a number if the initial is shared: `J`, `A1`,
/// `A2`. That has one Latin letter at most, so it spells no word, whatever the name. The first few
/// letters of a name can spell a slur.
pub(super) fn of(powers: &[PowerEntry], sources: &Sources) -> Vec<String> {
    let mut taken = HashSet::new();
    for tag in powers.iter().filter_map(|power| power.tag.as_ref()) {
        if !(1..=LONGEST).contains(&tag.chars().count()) || !tag.chars().all(char::is_alphanumeric)
        {
            sources.fault(tag, "cannot be a tag", "use one to three letters or digits");
        } else if !taken.insert(fold(tag)) {
            let help = "tags must differ by more than case and accents";
            sources.fault(tag, "is already the tag of another power", help);
        }
    }

    let initials: Vec<_> = powers.iter().map(|power| initial(&power.name)).collect();
    let mut tags = Vec::new();
    for (power, initial) in powers.iter().zip(&initials) {
        if let Some(tag) = &power.tag {
            tags.push(tag.to_string());
            continue;
        }
        let is_shared = initials.iter().filter(|&other| other == initial).count() > 1;
        let mut number = usize::from(is_shared);
        let mut tag = if is_shared { format!("{initial}{number}") } else { initial.clone() };
        while tag.is_empty() || !taken.insert(tag.clone()) {
            number += 1;
            tag = format!("{initial}{number}");
        }
        tags.push(tag);
    }
    tags
}

/// Empty unless the name begins with a Latin letter: in other scripts one character can be a word.
fn initial(name: &str) -> String {
    fold(name).chars().take(1).filter(char::is_ascii_alphabetic).collect()
}
