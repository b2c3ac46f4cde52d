//! The Python package's hash of a position, which its check of a saved game compares.
//!
//! The package draws its tables from Python's generator, the Mersenne Twister, with a seed that
//! follows from the map. The generator is written out here because a crate for it would be one more
//! than this crate may bring.

use std::collections::HashMap;

use crate::{Location, Position, Power, Unit, UnitKind, Variant};

/// A random number for each location.
type Row = HashMap<Location, u64>;

/// A unit counts twice in the hash: by its kind and by its power.
struct UnitTables {
    armies: Row,
    fleets: Row,
    by_power: HashMap<Power, Row>,
}

impl UnitTables {
    fn bits(&self, (power, unit): (Power, Unit)) -> u64 {
        let by_kind = match unit.kind() {
            UnitKind::Army => &self.armies,
            UnitKind::Fleet => &self.fleets,
        };
        by_kind[&unit.location()] ^ self.by_power[&power][&unit.location()]
    }
}

/// The random numbers of one variant.
pub(super) struct Zobrist {
    units: UnitTables,
    dislodged: UnitTables,
    centres: HashMap<Power, Row>,
    homes: HashMap<Power, Row>,
}

impl Zobrist {
    pub fn new(variant: &Variant) -> Zobrist {
        let map = variant.map();
        let mut locations: Vec<_> = map.locations().collect();
        locations.sort_by_key(|&location| map.location_code(location));
        let mut powers: Vec<_> = variant.powers().collect();
        powers.sort_by_key(|&power| variant.power_code(power));

        let mut seed = 12345 + locations.len() as u32;
        let mut weight = 1_u32;
        for letter in map.sorted_codes(map.centres().iter().copied()).join("-").chars() {
            seed = seed.wrapping_add(weight.wrapping_mul(letter.into()));
            weight = weight.wrapping_mul(7);
        }
        let twister = &mut Twister::new(seed);

        let row = |twister: &mut Twister| -> Row {
            locations.iter().map(|&location| (location, twister.positive_i64())).collect()
        };
        let by_power =
            |twister: &mut Twister| powers.iter().map(|&power| (power, row(twister))).collect();
        let unit_tables = |twister: &mut Twister| UnitTables {
            armies: row(twister),
            fleets: row(twister),
            by_power: by_power(twister),
        };
        Zobrist {
            units: unit_tables(twister),
            dislodged: unit_tables(twister),
            centres: by_power(twister),
            homes: by_power(twister),
        }
    }

    pub fn hash(&self, variant: &Variant, position: &Position) -> u64 {
        let mut hash = 0;
        for unit in position.units() {
            hash ^= self.units.bits(unit);
        }
        for unit in position.dislodged() {
            hash ^= self.dislodged.bits(unit);
        }
        for power in variant.powers() {
            for centre in position.centres_of(power) {
                hash ^= self.centres[&power][&centre.into()];
            }
            for home in variant.map().homes(power) {
                hash ^= self.homes[&power][&home.into()];
            }
        }
        hash
    }
}

const WORDS: usize = 624;

/// MT19937, as Matsumoto and Nishimura define it.
struct Twister {
    words: [u32; WORDS],
    next: usize,
}

impl Twister {
    /// As Python's `random.Random(seed)`, which seeds by an array of one word.
    fn new(seed: u32) -> Twister {
        let spread = |word: u32, factor: u32| (word ^ (word >> 30)).wrapping_mul(factor);
        let mut words = [19_650_218; WORDS];
        for at in 1..WORDS {
            words[at] = spread(words[at - 1], 1_812_433_253).wrapping_add(at as u32);
        }
        for (step, at) in (1..WORDS).cycle().take(2 * WORDS - 1).enumerate() {
            words[at] = if step < WORDS {
                (words[at] ^ spread(words[at - 1], 1_664_525)).wrapping_add(seed)
            } else {
                (words[at] ^ spread(words[at - 1], 1_566_083_941)).wrapping_sub(at as u32)
            };
            if at == WORDS - 1 {
                words[0] = words[at];
            }
        }
        words[0] = 1 << 31;
        Twister { words, next: 0 }
    }

    fn word(&mut self) -> u32 {
        let ahead = |steps: usize| self.words[(self.next + steps) % WORDS];
        let joined = (ahead(0) & (1 << 31)) | (ahead(1) & !(1 << 31));
        let mut word = ahead(397) ^ (joined >> 1) ^ ((joined & 1) * 0x9908_b0df);
        self.words[self.next] = word;
        self.next = (self.next + 1) % WORDS;
        word ^= word >> 11;
        word ^= (word << 7) & 0x9d2c_5680;
        word ^= (word << 15) & 0xefc6_0000;
        word ^ (word >> 18)
    }

    /// As Python's `randint(1, 2**63 - 1)`.
    fn positive_i64(&mut self) -> u64 {
        loop {
            let low = u64::from(self.word());
            let bits = u64::from(self.word() >> 1) << 32 | low;
            if bits < i64::MAX as u64 {
                return bits + 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_classical_opening_has_the_hash_that_the_package_gives_it() {
        let variant = Variant::classical();
        assert_eq!(Zobrist::new(&variant).hash(&variant, variant.start()), 1919110489198082658);
    }
}
