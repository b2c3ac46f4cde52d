//! A map of who owns each centre at the end of many games.

use std::f64::consts::TAU;
use std::fmt::Write;

use boardjudge_draw::{Colour, Escaped, Label, Picture};
use boardjudge_kernel::picture::Draw;
use boardjudge_kernel::sort::sort_by;
use boardjudge_kernel::text::{counted, percentage};
use kurbo::{Point, Shape, Vec2};

use super::Atlas;
use super::colours::TINT_OPACITY;
use super::legend::{self, Flow, SAMPLE};
use super::svg::{Coords, circle};
use crate::{Power, Province};

/// A ring takes the place of a unit, for which every map leaves about this much room.
const RADIUS: f64 = 19.0;
const HOLE: f64 = 10.5;
const NOBODY: Colour = Colour::WHITE;
/// How strong the tint of a centre is that its usual owner hardly ever has.
const FAINTEST: f64 = 0.2;
/// A smaller share is what rounding has left over.
const LEAST_SHARE: f64 = 1e-12;

/// A centre with its owners and their shares of the games, the largest first. `None` is nobody.
struct Centre {
    province: Province,
    owners: Vec<(Option<Power>, f64)>,
}

impl Atlas {
    /// Who owns each centre at the end of this many games. `share` gives the share of them, from 0
    /// to 1, in which a power owns a centre. In the rest nobody does.
    ///
    /// ```
    /// use boardjudge_diplomacy::{Atlas, Variant};
    ///
    /// let atlas = Atlas::new(&Variant::built_in("France vs Austria").unwrap());
    /// assert!(atlas.centre_shares(10, |_, _| 0.4).to_svg().contains("nobody 20%"));
    /// ```
    pub fn centre_shares(&self, games: usize, share: impl Fn(Province, Power) -> f64) -> Picture {
        let variant = &self.variant;
        let mut centres = Vec::new();
        for &province in variant.map().centres() {
            let mut owners: Vec<_> =
                variant.powers().map(|power| (Some(power), share(province, power))).collect();
            owners.push((None, 1.0 - owners.iter().map(|(_, share)| share).sum::<f64>()));
            owners.retain(|&(_, share)| share > LEAST_SHARE);
            sort_by(&mut owners, |(_, one), (_, other)| other.total_cmp(one));
            centres.push(Centre { province, owners });
        }

        let tints: String = centres.iter().filter_map(|centre| tint(self, centre)).collect();
        let rings: String = centres.iter().map(|centre| marked(self, centre)).collect();
        let owners = self.owners_layer(&tints);
        let layers = self.layers(owners, String::new(), &[], &[], &[("shares", &rings)]);
        let title = format!("Who owns each centre at the end, over {}", counted(games, "game"));
        let entries = |flow: &mut Flow| powers(self, &centres, flow) + &key(self, flow);
        legend::frame_with(self, &title, layers, entries).with_substitutes(variant.substitutes())
    }
}

fn colour(atlas: &Atlas, owner: Option<Power>) -> Colour {
    owner.map_or(NOBODY, |power| atlas.pieces.colour(power))
}

fn name(atlas: &Atlas, owner: Option<Power>) -> &str {
    owner.map_or("nobody", |power| atlas.variant.power_name(power))
}

/// The province in the colour of its usual owner, and the paler the less often that power has it.
fn tint(atlas: &Atlas, centre: &Centre) -> Option<String> {
    let &(owner, share) = centre.owners.first()?;
    Some(format!(
        r##"<use xlink:href="#{}" fill="{}" fill-opacity="{:.2}"/>"##,
        Escaped(&atlas.shape_id(centre.province.into())),
        atlas.pieces.tint(owner?),
        FAINTEST + (TINT_OPACITY - FAINTEST) * share
    ))
}

/// A centre's ring, with its usual owner's tag if colours are not enough. A browser shows all the shares as a tooltip.
fn marked(atlas: &Atlas, Centre { province, owners }: &Centre) -> String {
    let at = atlas.board.stand(*province);
    let slices: Vec<_> =
        owners.iter().map(|&(owner, share)| (colour(atlas, owner), share)).collect();
    let usual = owners.first().and_then(|&(owner, _)| owner);
    let below = at + Vec2::new(0.0, RADIUS + 1.0);
    let tag = usual.and_then(|power| atlas.pieces.tag(power, below, Colour::WHITE));
    let in_words = |&(owner, share): &_| format!("{} {}%", name(atlas, owner), percentage(share));
    let shares: Vec<_> = owners.iter().map(in_words).collect();
    let tooltip = format!("{}: {}", atlas.variant.map().name(*province), shares.join(", "));
    let ring = ring(at, &slices);
    format!("<g><title>{}</title>{ring}{}</g>", Escaped(&tooltip), tag.unwrap_or_default())
}

/// Slices that go clockwise from the top, round the first one's percentage.
fn ring(at: Point, slices: &[(Colour, f64)]) -> String {
    let Some(&(first_colour, first_share)) = slices.first() else { return String::new() };
    // An arc of nearly half a turn is bent out of shape unless its ends are exact.
    let rim = |turns: f64| {
        let Point { x, y } = at + RADIUS * Vec2::from_angle(TAU * (turns - 0.25));
        format!("{x:.3} {y:.3}")
    };
    // The first slice is what the others leave of a disc, since an arc cannot go all the way round.
    let mut svg = circle(at, RADIUS + 1.2, Colour::INK) + &circle(at, RADIUS, first_colour);
    let mut turns = first_share;
    for &(colour, share) in &slices[1..] {
        let arc = format!("{}A{RADIUS} {RADIUS} 0 0 1 {}", rim(turns), rim(turns + share));
        _ = write!(svg, r#"<path d="M{}L{arc}z" fill="{colour}"/>"#, Coords(at));
        turns += share;
    }
    let number = Label::new(percentage(first_share).to_string(), at, 13.0).bold();
    svg += &circle(at, HOLE + 0.7, Colour::INK);
    svg += &circle(at, HOLE, Colour::WHITE);
    svg + &number.within(2.0 * HOLE - 2.0).to_string()
}

/// Those who own a centre that is shown, each with the mean number of its centres on the whole map.
fn powers(atlas: &Atlas, centres: &[Centre], flow: &mut Flow) -> String {
    let is_shown = |centre: &Centre| {
        let bounds = atlas.board.shapes[centre.province.index()].bounding_box();
        bounds.overlaps(atlas.frame())
    };
    let mut svg = String::new();
    for owner in atlas.variant.powers().map(Some).chain([None]) {
        let mut mean = 0.0;
        let mut is_listed =
            atlas.region.is_none() && owner.is_some_and(|it| atlas.variant.players().contains(it));
        for centre in centres {
            if let Some((_, share)) = centre.owners.iter().find(|(other, _)| *other == owner) {
                mean += share;
                is_listed |= is_shown(centre);
            }
        }
        if !is_listed {
            continue;
        }
        let sample = |at: Point| {
            let below = at + Vec2::new(0.0, 15.0);
            let tag = owner.and_then(|power| atlas.pieces.tag(power, below, Colour::WHITE));
            let disc = circle(at, 14.0, Colour::INK) + &circle(at, 12.8, colour(atlas, owner));
            disc + &tag.unwrap_or_default()
        };
        let counts = format!("{mean:.1} centres a game");
        svg += &flow.power(name(atlas, owner), &counts, Colour::INK, sample);
    }
    flow.new_row();
    svg
}

fn key(atlas: &Atlas, flow: &mut Flow) -> String {
    let slices = [(Colour::GREY, 0.6), (SAMPLE, 0.3), (NOBODY, 0.1)];
    let meaning = "each owner's share of the games, and the largest in percent";
    let mut svg = flow.sign(meaning, 42.0, |at| ring(at, &slices));
    svg += &flow.sign("the usual owner's colour, paler for a smaller share", 40.0, |at| {
        let half = |left: f64, opacity: f64| {
            let corner = Coords(at + Vec2::new(left, -10.0));
            let fill = Colour::GREY;
            format!(r#"<path d="M{corner}h18v20h-18z" fill="{fill}" fill-opacity="{opacity}"/>"#)
        };
        half(-18.0, 0.7) + &half(0.0, 0.3)
    });
    svg + &legend::signs_of_map(atlas, flow)
}
