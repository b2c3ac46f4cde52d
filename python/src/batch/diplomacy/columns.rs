//! The channels of a Diplomacy observation. `docs/learning.md` says what each means.

use boardjudge_diplomacy::Variant;

/// The columns' names, and where each group of them begins.
#[derive(Default)]
pub struct Columns {
    pub names: Vec<String>,
    pub terrain: usize,
    pub phase: usize,
    /// For a unit and for a dislodged one: its kind, its coast and its power.
    pub units: [[usize; 3]; 2],
    pub owner: usize,
    pub home: usize,
    pub builds_due: usize,
    pub may_build: usize,
    pub last_kind: usize,
    pub last_by: usize,
    pub last_helped: usize,
    pub last_moves_here: usize,
    pub last_supports_here: usize,
    pub viewer: usize,
    pub own_unit: usize,
    pub own_centre: usize,
    pub visible: Option<usize>,
}

impl Columns {
    pub fn of(variant: &Variant, max_coasts: usize) -> Columns {
        let powers: Vec<_> = variant.powers().map(|power| variant.power_code(power)).collect();
        let coasts: Vec<_> = (1..=max_coasts).map(|coast| format!("coast {coast}")).collect();
        let kinds = ["army", "fleet"];
        let mut all = Columns::default();
        all.terrain = all.add(&["land", "water", "centre"]);
        all.phase = all.add(&["spring", "fall", "movement", "retreat", "adjustment", "year"]);
        all.units = ["unit", "dislodged"].map(|state| {
            [
                all.add_each(state, &kinds),
                all.add_each(state, &coasts),
                all.add_each(state, &powers),
            ]
        });
        all.owner = all.add_each("owner", &powers);
        all.home = all.add_each("home", &powers);
        all.builds_due = all.add_each("builds due", &powers);
        all.may_build = all.add(&["may build"]);
        all.last_kind = all.add_each("last", &["hold", "move", "support", "convoy"]);
        if variant.has_transforms() {
            all.add(&["last transform"]);
        }
        all.last_by = all.add_each("last order by", &powers);
        all.last_helped = all.add_each("last helped", &powers);
        all.last_moves_here = all.add(&["last moves here"]);
        all.last_supports_here = all.add(&["last supports here"]);
        all.viewer = all.add_each("viewer", &powers);
        all.own_unit = all.add(&["own unit"]);
        all.own_centre = all.add(&["own centre"]);
        all.visible = variant.has_fog().then(|| all.add(&["visible"]));
        all
    }

    /// Returns the index of the first new column.
    fn add(&mut self, names: &[&str]) -> usize {
        self.names.extend(names.iter().map(|&name| name.to_owned()));
        self.names.len() - names.len()
    }

    fn add_each(&mut self, prefix: &str, names: &[impl AsRef<str>]) -> usize {
        self.names.extend(names.iter().map(|name| format!("{prefix} {}", name.as_ref())));
        self.names.len() - names.len()
    }
}
