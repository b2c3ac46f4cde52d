//! Numbers in English words, up to the thousands.

const BELOW_TWENTY: &str = "ZERO ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN ELEVEN TWELVE \
    THIRTEEN FOURTEEN FIFTEEN SIXTEEN SEVENTEEN EIGHTEEN NINETEEN";
const TENS: &str = "TWENTY THIRTY FORTY FIFTY SIXTY SEVENTY EIGHTY NINETY";
/// After any other word, `one` means a card, as in "the doctor one".
const COUNTED_SINGLY: [&str; 6] = ["SPACE", "SQUARE", "STEP", "DOLLAR", "POUND", "EURO"];

/// The number with which these words begin, and how many words it has.
pub(super) fn leading_number(words: &[&str]) -> Option<(u32, usize)> {
    match words {
        ["FIVER", ..] => return Some((5, 1)),
        ["TENNER", ..] => return Some((10, 1)),
        _ => {}
    }
    let first = below_hundred(words);
    let (count, len) = first.unwrap_or((1, 0));
    let rest = &words[len..];
    let scale = match rest.first() {
        Some(&"HUNDRED") => 100,
        Some(&"THOUSAND") => 1000,
        _ => {
            return match below_hundred(rest) {
                // "One fifty" is 150.
                Some((tail @ 10.., more)) if count < 10 => Some((count * 100 + tail, len + more)),
                _ if count == 1 && !rest.first().is_some_and(|it| COUNTED_SINGLY.contains(it)) => {
                    None
                }
                _ => first,
            };
        }
    };
    let start = len + 1 + usize::from(rest.get(1) == Some(&"AND"));
    match leading_number(&words[start..]) {
        Some((tail, more)) if tail < scale => Some((count * scale + tail, start + more)),
        _ => Some((count * scale, len + 1)),
    }
}

fn below_hundred(words: &[&str]) -> Option<(u32, usize)> {
    let place = |list: &str, at: usize| {
        let word = words.get(at)?;
        list.split(' ').position(|known| known == *word).map(|place| place as u32)
    };
    let Some(tens) = place(TENS, 0) else { return place(BELOW_TWENTY, 0).map(|it| (it, 1)) };
    Some(match place(BELOW_TWENTY, 1) {
        Some(units @ 1..=9) => (20 + tens * 10 + units, 2),
        _ => (20 + tens * 10, 1),
    })
}
