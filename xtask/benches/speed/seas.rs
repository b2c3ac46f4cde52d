//! A map with more seas than a `u64` has bits, so that sets of seas need several words.

use std::fmt::Write;

use boardjudge_diplomacy::Variant;

/// A row of seas, each with a fleet and a shore of its own. Every fourth shore has an army.
pub fn row(seas: usize) -> Variant {
    let mut provinces = String::new();
    let mut borders = String::new();
    let mut units = String::new();
    for at in 0..seas {
        _ = write!(
            provinces,
            r#"(code: "S{at}", terrain: Sea), (code: "L{at}", terrain: Coastal),"#
        );
        _ = write!(borders, r#""S{at}": ["L{at}"],"#);
        _ = write!(units, r#""F S{at}","#);
        if at > 0 {
            _ = write!(borders, r#""S{at}": ["S{}"],"#, at - 1);
        }
        if at % 4 == 0 {
            _ = write!(units, r#""A L{at}","#);
        }
    }
    let text = format!(
        r#"(format: 1, name: "Row", first_phase: "S1901M", victory: (centres: 1),
            provinces: [{provinces}], borders: (fleet: {{{borders}}}),
            powers: [(name: "Red", units: [{units}]), (name: "Blue")])"#
    );
    Variant::from_ron(&text).expect("the row is a sound variant")
}
