//! Games judged by vDiplomacy: each position, and all that the site offered and showed in it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::{fmt, fs::File, path::Path};

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::formats::SavedGame;
use boardjudge_diplomacy::{Order, OrderGenerator, PhaseKind, Position, Power, Resolver, Variant};
use flate2::read::GzDecoder;
use serde::Deserialize;

type ByPower<T> = BTreeMap<String, T>;
/// Statements about a position, such as `FRANCE may build A PAR`.
type Facts = BTreeSet<String>;

/// What a record has beyond an ordinary saved game.
#[derive(Deserialize)]
struct Game {
    id: String,
    winner: Option<String>,
    phases: Vec<Phase>,
}

#[derive(Deserialize)]
struct Phase {
    name: String,
    state: State,
    /// The slip of the site from which the phase's result comes.
    quirk: Option<String>,
}

#[derive(Deserialize)]
struct State {
    units: ByPower<Vec<String>>,
    retreats: Option<ByPower<BTreeMap<String, Vec<String>>>>,
    builds: Option<ByPower<Builds>>,
    visible: Option<ByPower<Vec<String>>>,
}

#[derive(Deserialize)]
struct Builds {
    /// Below zero for removals. It can be more than there are sites.
    count: isize,
    #[serde(default)]
    sites: Vec<String>,
}

/// How many things of each kind were compared.
#[derive(Default)]
pub struct Compared {
    phases: usize,
    quirks: usize,
    retreat_phases: usize,
    winters: usize,
    views: usize,
    wins: usize,
}

impl fmt::Display for Compared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Compared { phases, quirks, retreat_phases, winters, views, wins } = self;
        write!(
            f,
            "{phases} phases, {quirks} differ by a quirk; {retreat_phases} with retreats, \
             {winters} with builds, {views} views, {wins} wins"
        )
    }
}

/// The result of each game in a file.
pub fn check_file(
    variant: &Variant,
    path: &Path,
    compared: &mut Compared,
) -> Result<Vec<Result<()>>> {
    let mut results = Vec::new();
    for line in BufReader::new(GzDecoder::new(File::open(path)?)).lines() {
        let line = line?;
        let game: Game = serde_json::from_str(&line)?;
        let result = check_game(variant, &game, &SavedGame::from_json(&line)?, compared);
        results.push(result.context(game.id));
    }
    Ok(results)
}

fn check_game(
    variant: &Variant,
    game: &Game,
    saved: &SavedGame,
    compared: &mut Compared,
) -> Result<()> {
    let replay = saved.replay(variant)?;
    let twin = saved.replay(&variant.clone().with_resolver(Resolver::Reference))?;
    ensure!(replay.mismatches == twin.mismatches, "the resolvers differ");
    compared.phases += replay.phases;
    compared.quirks += replay.mismatches.len();
    for mismatch in &replay.mismatches {
        let phase = game.phases.iter().find(|phase| phase.name == mismatch.phase.code());
        ensure!(phase.is_some_and(|phase| phase.quirk.is_some()), "{mismatch}");
    }

    let reports = saved.reports(variant, |_| true)?;
    ensure!(reports.len() + 1 == game.phases.len(), "{} phases were judged", reports.len());
    for (phase, report) in game.phases.iter().zip(&reports) {
        check_position(variant, report.before(), &phase.state, compared)
            .context(phase.name.clone())?;
    }

    // A game may be set up with a power that has won already, so the first position is not asked.
    let won_early = reports.iter().skip(1).find(|report| {
        report.before().phase().kind() != PhaseKind::Retreat
            && !report.before().winners().is_empty()
    });
    ensure!(won_early.is_none(), "we have a winner before the game's end");
    let winner = reports.last().context("no phase was judged")?.after().winner();
    let recorded = game.winner.as_deref().map(|name| power(variant, name)).transpose()?;
    compared.wins += usize::from(recorded.is_some());
    let ours = winner.map(|power| variant.power_name(power));
    ensure!(winner == recorded, "the winner is {:?}, and ours is {ours:?}", game.winner);
    Ok(())
}

fn check_position(
    variant: &Variant,
    position: &Position,
    state: &State,
    compared: &mut Compared,
) -> Result<()> {
    if let Some(retreats) = &state.retreats {
        compared.retreat_phases += 1;
        same(&recorded_retreats(variant, retreats)?, &our_retreats(variant, position))?;
    }
    if let Some(builds) = &state.builds {
        compared.winters += 1;
        same(&recorded_builds(variant, builds)?, &our_builds(variant, position))?;
    }
    let position = &with_doomed_units(variant, position, state)?;
    for (name, codes) in state.visible.iter().flatten() {
        compared.views += 1;
        let sees = |code: &str| format!("{name} sees {code}");
        let visible = variant.visible(position, power(variant, name)?);
        let recorded: Result<Facts> =
            codes.iter().map(|code| Ok(sees(&place(variant, code)?))).collect();
        same(&recorded?, &visible.iter().map(|&at| sees(variant.map().code(at))).collect())?;
    }
    Ok(())
}

/// A unit with nowhere to retreat leaves our board at once. On the site it stays through the
/// retreats, and its power still sees from it.
fn with_doomed_units(variant: &Variant, position: &Position, state: &State) -> Result<Position> {
    let mut setup = variant.setup(position);
    let ours = setup.units.get_or_insert_default();
    for (name, units) in state.units.iter().filter(|_| state.visible.is_some()) {
        for text in units.iter().filter_map(|text| text.strip_prefix('*')) {
            let starred = format!("*{}", unit(variant, text)?);
            if ours.iter().all(|(_, listed)| !listed.contains(&starred)) {
                ours.push(name, vec![starred]);
            }
        }
    }
    Ok(variant.position(&setup)?)
}

fn recorded_retreats(
    variant: &Variant,
    retreats: &ByPower<BTreeMap<String, Vec<String>>>,
) -> Result<Facts> {
    let mut facts = Facts::new();
    for (name, units) in retreats {
        let name = variant.power_name(power(variant, name)?);
        for (text, places) in units {
            let unit = unit(variant, text)?;
            for to in places {
                facts.insert(format!("{name} may order {unit} R {}", place(variant, to)?));
            }
        }
    }
    Ok(facts)
}

fn our_retreats(variant: &Variant, position: &Position) -> Facts {
    let mut facts = Facts::new();
    for (power, order) in legal_orders(variant, position) {
        if let Order::Retreat { .. } = order {
            let name = variant.power_name(power);
            facts.insert(format!("{name} may order {}", variant.map().write_order(order)));
        }
    }
    facts
}

fn recorded_builds(variant: &Variant, builds: &ByPower<Builds>) -> Result<Facts> {
    let mut facts = Facts::new();
    for (name, Builds { count, sites }) in builds {
        let name = variant.power_name(power(variant, name)?);
        let units: Vec<_> = sites.iter().map(|text| unit(variant, text)).collect::<Result<_>>()?;
        add_builds(&mut facts, name, *count, &units);
    }
    Ok(facts)
}

fn our_builds(variant: &Variant, position: &Position) -> Facts {
    let legal = legal_orders(variant, position);
    let mut facts = Facts::new();
    for power in position.powers_to_order().iter() {
        let mut units = Vec::new();
        for &(author, order) in &legal {
            if let Order::Build { unit } = order
                && author == power
            {
                units.push(variant.map().write_unit(unit));
            }
        }
        add_builds(&mut facts, variant.power_name(power), variant.surplus(position, power), &units);
    }
    facts
}

fn add_builds(facts: &mut Facts, name: &str, count: isize, units: &[String]) {
    let sites: BTreeSet<_> = units.iter().filter_map(|unit| unit[2..].split('/').next()).collect();
    let count = count.min(sites.len() as isize);
    if count != 0 {
        facts.insert(format!("{name} has {count} to adjust"));
    }
    if count > 0 {
        facts.extend(units.iter().map(|unit| format!("{name} may build {unit}")));
    }
}

fn legal_orders(variant: &Variant, position: &Position) -> Vec<(Power, Order)> {
    let mut generator = OrderGenerator::new(variant);
    let legal = generator.of(position);
    let mut orders = Vec::new();
    for power in variant.players().iter() {
        for &province in legal.provinces(power) {
            orders.extend(legal.list(province).into_iter().map(|order| (power, order)));
        }
    }
    orders
}

pub fn same(recorded: &Facts, ours: &Facts) -> Result<()> {
    let missing: Vec<_> = recorded.difference(ours).collect();
    let extra: Vec<_> = ours.difference(recorded).collect();
    ensure!(recorded == ours, "only the site has {missing:?}, and only we have {extra:?}");
    Ok(())
}

pub fn power(variant: &Variant, name: &str) -> Result<Power> {
    variant.power(name).with_context(|| format!("no power is called {name}"))
}

/// Our code for one of the site's, which we may keep only as an alias.
pub fn place(variant: &Variant, code: &str) -> Result<String> {
    let location = variant.map().location(code).with_context(|| format!("{code} is no place"))?;
    Ok(variant.map().location_code(location))
}

pub fn unit(variant: &Variant, text: &str) -> Result<String> {
    let (kind, code) = text.split_once(' ').with_context(|| format!("{text} is no unit"))?;
    Ok(format!("{kind} {}", place(variant, code)?))
}
