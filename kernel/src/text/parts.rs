//! Splitting a long text into parts that each fit in one message.

/// The most characters that one message may have. The default is Discord's 2,000.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MessageLimit(usize);

/// A [`MessageLimit`] would leave no room for a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a part must have room for at least {} characters", MessageLimit::LEAST)]
#[non_exhaustive]
pub struct LimitTooSmall;

impl MessageLimit {
    const LEAST: usize = 20;

    /// A limit of so many characters, which must be at least 20.
    pub fn new(characters: usize) -> Result<MessageLimit, LimitTooSmall> {
        if characters < Self::LEAST { Err(LimitTooSmall) } else { Ok(MessageLimit(characters)) }
    }

    /// Splits a text into parts within the limit, which joined together are that text again.
    ///
    /// Parts end between paragraphs, and so in a report between powers. A paragraph that is too long
    /// by itself is split between lines, such a line between words, and such a word anywhere.
    /// Characters are counted in UTF-16, as Discord's own editor does, so most emoji count as two.
    ///
    /// ```
    /// use boardjudge_kernel::text::MessageLimit;
    ///
    /// let report = "France\n  A PAR H\n\nItaly\n  A ROM H\n";
    /// let parts = MessageLimit::new(30)?.split(report);
    /// assert_eq!(parts, ["France\n  A PAR H\n\n", "Italy\n  A ROM H\n"]);
    /// # Ok::<(), boardjudge_kernel::text::LimitTooSmall>(())
    /// ```
    pub fn split(self, mut text: &str) -> Vec<&str> {
        let blank_at_end = text.len() - text.trim_end().len();
        let mut parts = Vec::new();
        while !text.is_empty() {
            let (part, rest) = text.split_at(self.end_of_first_part(text, blank_at_end));
            parts.push(part);
            text = rest;
        }
        parts
    }

    /// `blank_at_end` is how many bytes of white space the text ends with.
    fn end_of_first_part(self, text: &str, blank_at_end: usize) -> usize {
        let mut length = 0;
        let first_too_many = text.char_indices().find(|(_, c)| {
            length += c.len_utf16();
            length > self.0
        });
        let Some((room, _)) = first_too_many else { return text.len() };

        // A chat refuses a blank message, so there must be something on both sides of a cut.
        let start = text[..room].find(|c: char| !c.is_whitespace()).unwrap_or(room);
        let last = text.floor_char_boundary(text.len().saturating_sub(blank_at_end + 1));
        let end = if start < last { room.min(last) } else { room };
        let after_last = |gap: &str| text[start..end].rfind(gap).map(|at| start + at + gap.len());
        ["\n\n", "\n", " "].into_iter().find_map(after_last).unwrap_or(end)
    }
}

impl Default for MessageLimit {
    fn default() -> MessageLimit {
        MessageLimit(2000)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn the_parts_of_any_text_fit_and_add_up_to_it(text in "[aé🎲 \n]{0,300}", most in 20..80usize) {
            let parts = MessageLimit::new(most).unwrap().split(&text);
            prop_assert!(parts.iter().all(|part| (1..=most).contains(&part.encode_utf16().count())));
            prop_assert_eq!(parts.concat(), text);
        }

        #[test]
        fn a_paragraph_that_fits_is_never_cut(
            paragraphs in prop::collection::vec("[A-Z]{1,5}(\n  [a-z]{1,5}){0,4}\n\n", 0..20),
            most in 40..120usize,
        ) {
            let text = paragraphs.concat();
            for part in MessageLimit::new(most).unwrap().split(&text) {
                prop_assert!(part.ends_with("\n\n") && part.trim() != "", "{:?}", part);
            }
        }
    }
}
