//! What Tab completes at a prompt.

use boardjudge_kernel::text::fold;

/// The words that can be completed.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    /// What a command or an order begins with.
    pub openings: Vec<String>,
    /// What can follow. A name may have several words.
    pub names: Vec<String>,
}

impl Vocabulary {
    /// For the text before the cursor: where the part to be replaced begins, and what could replace it.
    pub(super) fn continuations(&self, typed: &str) -> (usize, Vec<&str>) {
        let order_start = typed.rfind([';', '\n']).map_or(0, |at| at + 1);
        let word_starts = typed.match_indices([' ', ',', ':', '-']).map(|(at, _)| at + 1);
        let word_starts = word_starts.filter(|&start| start > order_start);
        // The longest piece comes first, so that `New Y` is taken for one name.
        for start in [order_start].into_iter().chain(word_starts) {
            let piece = &typed[start..];
            if piece.starts_with([' ', ',', ':', '-']) {
                continue;
            }
            let is_opening = typed[order_start..start].trim().is_empty();
            let known = if is_opening { &self.openings } else { &self.names };
            let mut found: Vec<_> =
                known.iter().map(String::as_str).filter(|name| begins(name, piece)).collect();
            found.sort_unstable();
            found.dedup();
            if !found.is_empty() {
                return (start, found);
            }
        }
        (typed.len(), Vec::new())
    }
}

/// Whether `piece` is the beginning of `name`, whatever its case and punctuation.
fn begins(name: &str, piece: &str) -> bool {
    let Some((whole_words, last)) = piece.rsplit_once(' ') else {
        return fold(name).starts_with(&fold(piece));
    };
    let keys = |text: &str| -> Vec<String> {
        text.split(' ').map(fold).filter(|key| !key.is_empty()).collect()
    };
    let name = keys(name);
    let rest = name.strip_prefix(&keys(whole_words)[..]);
    rest.and_then(<[String]>::first).is_some_and(|word| word.starts_with(&fold(last)))
}
