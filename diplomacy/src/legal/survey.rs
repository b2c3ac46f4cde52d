//! What every unit could do in a movement phase, gathered for the whole position at once.
//!
//! A loop over one unit's neighbours ends where the processor cannot foresee, and that costs more
//! than its body. So the steps of all units are laid end to end, and gone through in one loop.

use std::ops::Range;

use crate::board::{ByProvince, Lists, Marks, Pile, STRIDE, SeaSet, Slots};
use crate::rules::Board;
use crate::{Location, Map, Province, Terrain, Unit, UnitKind};

/// A way for a unit to be in a province at the end of the phase, which others might support.
#[derive(Clone, Copy, Debug)]
#[repr(align(8))]
pub(super) struct Claim {
    pub unit: Unit,
    pub to: Location,
    pub kind: ClaimKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ClaimKind {
    Stay,
    Step,
    /// A fleet's step to a province with named coasts, as a support may word it: without the coast.
    StepToEitherCoast,
    /// An army's move to a province that it cannot walk to.
    Voyage,
}

impl Claim {
    /// Whether some fleet that reaches the province might have no order about this claim.
    #[inline]
    pub fn is_doubtful(&self) -> bool {
        matches!(self.kind, ClaimKind::StepToEitherCoast | ClaimKind::Voyage)
    }
}

/// A unit's first claim on each province in its reach, and its further ones on named coasts.
#[derive(Clone, Debug, Default)]
struct Template {
    reach: usize,
    /// Filled up to whole strides.
    steps: Vec<[Claim; STRIDE]>,
    coasts: Vec<Claim>,
}

impl Template {
    fn new(map: &Map, unit: Unit) -> Template {
        let claim = |to: Location, kind| Claim { unit, to, kind };
        let coasts = map
            .destinations(unit)
            .iter()
            .filter(|to| to.is_coast())
            .map(|&to| claim(to, ClaimKind::Step));
        let first = |&province: &Province| {
            let is_whole = map.reach(unit, province).includes(province.into());
            claim(
                province.into(),
                if is_whole { ClaimKind::Step } else { ClaimKind::StepToEitherCoast },
            )
        };
        let in_reach = map.provinces_in_reach(unit);
        let stride = |provinces: &[Province]| {
            std::array::from_fn(|index| first(&provinces[index % provinces.len()]))
        };
        Template {
            reach: in_reach.len(),
            steps: in_reach.chunks(STRIDE).map(stride).collect(),
            coasts: coasts.collect(),
        }
    }
}

/// Fleets in seas that touch, and the land along them. The ranges are in [`Survey::places`].
#[derive(Clone, Debug, Default)]
struct Waterway {
    shores: Range<usize>,
    armies: Range<usize>,
}

#[derive(Debug)]
pub(super) struct Survey {
    pub fleets: SeaSet,
    pub claims: Lists<Claim>,
    /// Where the army in each province can be convoyed.
    pub landings: Lists<Province>,

    /// By [`Unit::index`].
    templates: Vec<Template>,
    /// The steps of all units, and which of them belong to the unit in each province.
    steps: Vec<Claim>,
    step_ranges: Slots<[u32; 2]>,
    /// For each step, how many claims there are on the provinces of all steps before it.
    claims_before: Vec<u32>,

    /// The waterway of the fleet in each sea.
    waterways: ByProvince<Waterway>,
    places: Pile<Province>,
    chain: Pile<Province>,
    charted: Marks,
    seen: Marks,
}

impl Survey {
    /// Every list gets room for the most that it can hold on this map.
    pub fn new(map: &Map) -> Survey {
        let is_coastal =
            |province| matches!(map.terrain(province), Terrain::Coastal | Terrain::Port);
        let shores = map.provinces().filter(|&province| is_coastal(province)).count();
        let voyages = |province| if is_coastal(province) { shores } else { 0 };
        let steps = |province| {
            (map.neighbours(province).len() + map.approaches(province).len())
                * (1 + map.coasts(province).len())
        };
        let all_steps = map.provinces().map(steps).sum::<usize>() + 2 * STRIDE;

        let mut templates = vec![Template::default(); Unit::index_limit(map.len())];
        for unit in map.provinces().flat_map(|province| map.possible_units(province)) {
            templates[unit.index()] = Template::new(map, unit);
        }
        let anywhere = Province::new(0);
        let any_claim = Claim {
            unit: Unit::new(UnitKind::Army, anywhere),
            to: anywhere.into(),
            kind: ClaimKind::Stay,
        };
        Survey {
            fleets: SeaSet::default(),
            claims: Lists::new(
                map.provinces().map(|province| 1 + steps(province) + voyages(province)),
                any_claim,
            ),
            landings: Lists::new(map.provinces().map(voyages), anywhere),
            templates,
            steps: vec![any_claim; all_steps],
            step_ranges: Slots::new(),
            claims_before: vec![0; all_steps],
            waterways: ByProvince::filled(map.len(), Waterway::default()),
            places: Pile::new(2 * all_steps, anywhere),
            chain: Pile::new(map.len(), anywhere),
            charted: Marks::new(),
            seen: Marks::new(),
        }
    }

    /// Surveys the position, whose units these are in the sequence of their provinces.
    pub fn take(&mut self, board: Board, units: &[Unit]) {
        self.claims.clear();
        self.landings.clear();
        let mut count = 0;
        for &unit in units {
            let (province, template) = (unit.province(), &self.templates[unit.index()]);
            self.claims.push(province, Claim { unit, to: province.into(), kind: ClaimKind::Stay });
            for (index, stride) in template.steps.iter().enumerate() {
                self.steps[count + index * STRIDE..][..STRIDE].copy_from_slice(stride);
            }
            template.coasts.iter().for_each(|&claim| self.claims.push(claim.to.province(), claim));
            self.step_ranges[province] = [count as u32, (count + template.reach) as u32];
            count += template.reach;
        }
        self.steps[..count].iter().for_each(|&claim| self.claims.push(claim.to.province(), claim));

        self.fleets = board.fleets();
        self.places.clear();
        self.charted.clear();
        for sea in units
            .iter()
            .map(|unit| unit.province())
            .take_while(|&sea| board.map.seas().contains(sea))
        {
            if board.position.has_army(sea) {
                self.waterways[sea] = Waterway::default();
            } else if self.charted.insert(sea) {
                self.chart_waterway(board, sea);
            }
        }

        let mut total = 0;
        for (step, before) in self.steps[..count].iter().zip(&mut self.claims_before) {
            *before = total;
            total += self.claims.len(step.to.province()) as u32;
        }
        self.claims_before[count..][..=STRIDE].fill(total);
    }

    fn chart_waterway(&mut self, board: Board, first: Province) {
        let Board { map, position, .. } = board;
        let first_shore = self.places.len();
        self.seen.clear();
        self.chain.clear();
        self.chain.push(first);
        let mut next = 0;
        while let Some(&sea) = self.chain.get(next) {
            next += 1;
            if !map.seas().is_plain() {
                self.chart_irregular_sea(board, sea);
                continue;
            }
            for &neighbour in map.neighbours(sea) {
                let is_sea = map.seas().contains(neighbour);
                self.places.push_if(neighbour, !is_sea & self.seen.insert(neighbour));
                // Marking a sea without a fleet does no harm.
                self.chain.push_if(
                    neighbour,
                    is_sea & position.is_occupied(neighbour) & self.charted.insert(neighbour),
                );
            }
        }

        let shores = first_shore..self.places.len();
        for index in shores.clone() {
            self.places.push_if(self.places[index], position.has_army(self.places[index]));
        }
        let waterway = Waterway { armies: shores.end..self.places.len(), shores };
        for index in waterway.armies.clone() {
            self.add_landings(map, self.places[index], waterway.shores.clone());
        }
        self.chain.iter().for_each(|&sea| self.waterways[sea] = waterway.clone());
    }

    /// A port may be both a shore and a link, and a border may lead only to the sea or from it.
    #[cold]
    fn chart_irregular_sea(&mut self, Board { map, position, .. }: Board, sea: Province) {
        for &neighbour in map.lanes().from[sea].iter().chain(&map.lanes().into[sea]) {
            self.places.push_if(
                neighbour,
                map.terrain(neighbour) != Terrain::Sea && self.seen.insert(neighbour),
            );
            let has_fleet = position.is_occupied(neighbour) && !position.has_army(neighbour);
            self.chain.push_if(
                neighbour,
                map.seas().contains(neighbour) && has_fleet && self.charted.insert(neighbour),
            );
        }
    }

    fn add_landings(&mut self, map: &Map, from: Province, shores: Range<usize>) {
        // An army on two waterways may reach a shore by both.
        self.seen.clear();
        self.seen.insert(from);
        self.landings[from].iter().for_each(|&known| _ = self.seen.insert(known));

        let unit = Unit::new(UnitKind::Army, from);
        for &shore in &self.places[shores] {
            let is_new = self.seen.insert(shore)
                && (map.seas().is_plain() || map.seas().link(from, shore, &self.fleets));
            self.landings.push_if(from, shore, is_new);
            let claim = Claim { unit, to: shore.into(), kind: ClaimKind::Voyage };
            self.claims.push_if(shore, claim, is_new & !map.reach(unit, shore).any());
        }
    }

    /// Whether a unit might have no order about some claim in its reach: it could carry an army, or
    /// move to a named coast.
    #[inline]
    pub fn has_doubts(&self, unit: Unit) -> bool {
        (self.convoy_count(unit) > 0) | !self.templates[unit.index()].coasts.is_empty()
    }

    /// How many claims there are on the provinces in a unit's reach.
    #[inline]
    pub fn claims_in_reach(&self, unit: Unit) -> usize {
        let [first, end] =
            self.step_ranges[unit.province()].map(|step| self.claims_before[step as usize]);
        (end - first) as usize
    }

    /// One of those claims, by its number.
    #[inline]
    pub fn claim_in_reach(&self, unit: Unit, number: usize) -> &Claim {
        let mut step = self.step_ranges[unit.province()][0] as usize;
        let wanted = self.claims_before[step] + number as u32;
        // The counts never fall, so those of the next unit's steps are too large to be passed.
        loop {
            let passed = self.claims_before[step + 1..][..STRIDE]
                .iter()
                .filter(|&&before| before <= wanted)
                .count();
            step += passed;
            if passed < STRIDE {
                return &self.claims[self.steps[step].to.province()]
                    [(wanted - self.claims_before[step]) as usize];
            }
        }
    }

    /// How many pairs of an army and a shore a fleet's waterway has.
    #[inline]
    pub fn convoy_count(&self, unit: Unit) -> usize {
        let Waterway { shores, armies } = &self.waterways[unit.province()];
        (shores.end - shores.start) * (armies.end - armies.start)
    }

    /// The armies and the shores along a fleet's waterway; none unless it is at sea.
    #[inline]
    pub fn waterway(&self, unit: Unit) -> (&[Province], &[Province]) {
        let waterway = &self.waterways[unit.province()];
        (&self.places[waterway.armies.clone()], &self.places[waterway.shores.clone()])
    }
}
