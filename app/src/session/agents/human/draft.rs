//! An answer in the making.

use boardjudge_kernel::{Call, Notation, RejectedOrder};

/// What a person has typed so far. All of it is legal.
#[derive(Clone)]
pub(super) struct Draft<R: Notation> {
    entries: Vec<String>,
    orders: Vec<R::Order>,
}

/// Why an entry is not added.
pub(super) enum Refused {
    NoOrder,
    Faults(Vec<RejectedOrder>),
}

impl<R: Notation> Draft<R> {
    pub fn new() -> Self {
        Draft { entries: Vec::new(), orders: Vec::new() }
    }

    pub fn orders(&self) -> &[R::Order] {
        &self.orders
    }

    pub fn text(&self) -> String {
        self.entries.iter().map(|entry| format!("{entry}\n")).collect()
    }

    /// This draft with another entry. A new order takes the place of an earlier one for the same thing.
    pub fn with(&self, call: &mut Call<'_, R>, entry: &str) -> Result<Self, Refused> {
        // Two orders that are alike may both be meant, as two waivers are. If not, one is a repetition.
        self.extended(call, entry, true).or_else(|_| self.extended(call, entry, false))
    }

    fn extended(
        &self,
        call: &mut Call<'_, R>,
        entry: &str,
        keeps_alike: bool,
    ) -> Result<Self, Refused> {
        let rules = call.rules();
        let added = read(call, entry);
        let mut longer = Draft::new();
        for earlier in &self.entries {
            let orders = read(call, earlier);
            let is_kept = |order: &&R::Order| {
                !added
                    .iter()
                    .any(|new| rules.replaces(new, order) && !(keeps_alike && new == *order))
            };
            let kept: Vec<_> = orders.iter().filter(is_kept).collect();
            if kept.len() == orders.len() {
                longer.entries.push(earlier.clone());
            } else {
                longer.entries.extend(kept.into_iter().map(|order| rules.write_order(order)));
            }
        }
        longer.entries.push(entry.to_owned());
        let faults = call.check(&longer.text());
        if !faults.is_empty() {
            return Err(Refused::Faults(faults));
        }
        longer.orders = read(call, &longer.text());
        if added.is_empty() && longer.orders == self.orders {
            return Err(Refused::NoOrder);
        }
        Ok(longer)
    }
}

fn read<R: Notation>(call: &Call<'_, R>, text: &str) -> Vec<R::Order> {
    let sheet = call.rules().read_sheet(call.state(), Some(call.seat()), text);
    let lines = sheet.map(|sheet| sheet.now).unwrap_or_default();
    lines.into_iter().filter_map(|(_, line)| line.order).collect()
}
