//! Telling from a record that it was played among only some of a variant's powers.

use boardjudge_kernel::Seats;

use super::SavedGame;
use crate::Variant;

impl SavedGame<'_> {
    /// The variant [among the powers](Variant::with_powers) that the record has, if it never names
    /// the others and begins as such a game does. Otherwise it is the variant as it is, since a record
    /// that begins later may leave out the powers that have been eliminated.
    pub fn among_its_powers(&self, variant: Variant) -> Variant {
        self.subset_of(&variant).unwrap_or(variant)
    }

    fn subset_of(&self, variant: &Variant) -> Option<Variant> {
        let mut named = Seats::NONE;
        for phase in &self.phases {
            let lists = [&phase.state.units, &phase.state.centers].into_iter().chain(&phase.orders);
            for name in lists.flat_map(|lists| lists.names()) {
                named.insert(variant.power(name)?);
                if (variant.players() - named).is_empty() {
                    return None;
                }
            }
        }
        let first = self.phases.first()?;
        let phase = first.phase().ok()?.filter(|&phase| phase == variant.start().phase())?;
        let names = (named & variant.players()).iter().map(|power| variant.power_name(power));
        let subset = variant.clone().with_powers(names).ok()?;
        let recorded = subset.setup(&first.position(&subset, phase, None).ok()?);
        let start = subset.setup(subset.start());
        (recorded.units == start.units && recorded.centers == start.centers).then_some(subset)
    }
}
