//! A game among some of a variant's powers.

use boardjudge_kernel::Seats;
use boardjudge_kernel::text::{excerpt, fold, listing, nearest};
use boardjudge_kernel::variant::Sources;

use super::file::VariantFile;
use super::{Variant, load};
use crate::{Power, VariantError};

/// Why a game cannot be played among some powers.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each case's message says what it is")]
pub enum PowersError {
    #[error("{variant} has no power called {:?}; {hint}", excerpt(name))]
    Unknown { variant: String, name: String, hint: String },
    #[error("{0} is named twice")]
    Repeated(String),
    #[error("{0} is neutral, so nobody plays it and it is in every game")]
    Neutral(String),
    #[error("a game needs at least two powers")]
    TooFew,
    #[error("the variant's rules cannot do without the other powers: {0}")]
    Needed(VariantError),
}

impl Variant {
    /// The same variant among these powers alone, and its neutral ones. The others have no units, and
    /// their centres are unowned and nobody's homes. As many centres win as before, and a condition
    /// that names a power that is left out is false.
    ///
    /// The powers keep their sequence, but not their ids: look those up again.
    ///
    /// ```
    /// use boardjudge_diplomacy::Variant;
    ///
    /// let duel = Variant::classical().with_powers(["France", "Austria"])?;
    /// assert_eq!((duel.players().len(), duel.centres_to_win()), (2, 18));
    /// assert_eq!(duel.power("Italy"), None);
    /// # Ok::<(), boardjudge_diplomacy::PowersError>(())
    /// ```
    pub fn with_powers(
        self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Variant, PowersError> {
        let whole = self.with_all_powers();
        let mut chosen = Seats::NONE;
        for name in names {
            let power = whole.player(name.as_ref().trim())?;
            if chosen.contains(power) {
                return Err(PowersError::Repeated(whole.power_name(power).to_owned()));
            }
            chosen.insert(power);
        }
        if chosen == whole.players() {
            return Ok(whole);
        }
        if chosen.len() < 2 {
            return Err(PowersError::TooFew);
        }
        whole.reloaded_without(whole.players() - chosen).map_err(PowersError::Needed)
    }

    /// The same variant with any powers back that [`with_powers`](Variant::with_powers) left out.
    #[must_use]
    #[expect(clippy::missing_panics_doc, reason = "the same texts have been loaded before")]
    pub fn with_all_powers(self) -> Variant {
        if !self.data.is_subset {
            return self;
        }
        self.reloaded_without(Seats::NONE).expect("a subset is made from a sound variant")
    }

    /// The codes of the powers that play, if [`with_powers`](Variant::with_powers) left any out.
    pub fn chosen_powers(&self) -> Option<Vec<String>> {
        let codes = self.players().iter().map(|power| self.power_code(power));
        self.data.is_subset.then(|| codes.collect())
    }

    fn player(&self, name: &str) -> Result<Power, PowersError> {
        match self.power(name) {
            Some(power) if self.players().contains(power) => Ok(power),
            Some(power) => Err(PowersError::Neutral(self.power_name(power).to_owned())),
            None => {
                let known = || self.players().iter().map(|power| self.power_name(power));
                let hint = match nearest(name, known()) {
                    Some(known) => format!("did you mean {known}?"),
                    None => format!("it has {}", listing(known(), "and")),
                };
                Err(PowersError::Unknown { variant: self.name().into(), name: name.into(), hint })
            }
        }
    }

    /// `left_out` has the ids of the whole variant.
    fn reloaded_without(&self, left_out: Seats) -> Result<Variant, VariantError> {
        let loaded = load::load_without(&Sources::stored(self.texts()), left_out)?;
        Ok(Variant { data: loaded.data, start: loaded.start, ..self.clone() })
    }
}

/// Takes powers out of a variant's merged file, and returns all their names, folded.
pub(super) fn leave_out(file: &mut VariantFile, left_out: Seats) -> Vec<String> {
    let mut names = Vec::new();
    for index in (0..file.powers.len()).rev() {
        if left_out.contains(Power::new(index)) {
            names.extend(file.powers.remove(index).names().map(|name| fold(name)));
        }
    }
    names
}
