//! The board as text: the squares in two columns, which fit 80 whatever the edition.

use std::collections::BTreeSet;

use boardjudge_kernel::text::{counted, fold, printable};
use boardjudge_monopoly::{Edition, Player, Square, SquareKind};
use console::{Alignment, measure_text_width, pad_str, style, truncate_str};

use super::{At, deeds};

const SQUARE_WIDTH: usize = 38;
const OWNER_WIDTH: usize = 5;
/// A group that is called after a colour has that colour, by its number among a terminal's 256.
const NAMED_COLOURS: [(&str, u8); 13] = [
    ("BROWN", 130),
    ("LIGHTBLUE", 117),
    ("PINK", 212),
    ("ORANGE", 208),
    ("RED", 196),
    ("YELLOW", 226),
    ("GREEN", 34),
    ("DARKBLUE", 27),
    ("BLUE", 33),
    ("PURPLE", 135),
    ("GREY", 246),
    ("GRAY", 246),
    ("WHITE", 231),
];
const OTHER_COLOURS: [u8; 8] = [173, 80, 176, 214, 167, 149, 72, 69];
const NO_STREET: u8 = 250;

pub(super) fn draw(at: &At) -> String {
    let marks = Marks::of(at.rules);
    let squares: Vec<_> = at.rules.squares().map(|square| cell(at, &marks, square)).collect();
    let (left, right) = squares.split_at(squares.len().div_ceil(2));
    let mut text = String::new();
    for (row, left) in left.iter().enumerate() {
        let right = right.get(row).map_or("", String::as_str);
        text += format!("{left} | {right}").trim_end();
        text.push('\n');
    }
    for player in at.rules.players().iter() {
        text += &player_line(at, &marks, player);
    }
    text + "@ token, 2h houses, H hotel, M mortgaged. Play runs down each column.\n"
}

/// What stands for each player.
struct Marks {
    /// An initial, or the number of the seat if two players share one.
    tokens: Vec<String>,
    /// The name, cut short; or the token, if two would then look alike.
    owners: Vec<String>,
}

impl Marks {
    fn of(edition: &Edition) -> Marks {
        let players = edition.players().iter();
        let names: Vec<_> = players.map(|player| printable(edition.player_name(player))).collect();
        let are_distinct =
            |marks: &[String]| marks.iter().collect::<BTreeSet<_>>().len() == marks.len();
        let mut tokens: Vec<String> =
            names.iter().map(|name| fold(name).chars().take(1).collect()).collect();
        if !are_distinct(&tokens) {
            tokens = (1..=names.len()).map(|number| number.to_string()).collect();
        }
        let mut owners: Vec<_> =
            names.iter().map(|name| truncate_str(name, OWNER_WIDTH, "").into_owned()).collect();
        if !are_distinct(&owners) {
            owners = tokens.iter().map(|token| format!("({token})")).collect();
        }
        Marks { tokens, owners }
    }
}

/// The group, the name, the tokens, and then the owner or the price, and the buildings.
fn cell(at: &At, marks: &Marks, square: Square) -> String {
    let edition = at.rules;
    let here = at.state.playing().iter().filter(|&player| at.state.square(player) == square);
    let tokens: String = here.map(|player| &*marks.tokens[player.index()]).collect();
    let tokens = if tokens.is_empty() {
        tokens
    } else {
        format!(" {}", style(format!("@{tokens}")).for_stderr().bold().reverse())
    };
    let holding = holding(at, marks, square);
    let group = group_tag(edition, square);
    let room =
        SQUARE_WIDTH.saturating_sub(measure_text_width(&group) + measure_text_width(&holding) + 2);
    let name = printable(edition.square_name(square));
    let name = truncate_str(&name, room.saturating_sub(measure_text_width(&tokens)), "~");
    format!(
        "{group} {} {holding}",
        pad_str(&format!("{name}{tokens}"), room, Alignment::Left, None)
    )
}

fn holding(at: &At, marks: &Marks, square: Square) -> String {
    let edition = at.rules;
    let owner = match (at.state.owner(square), edition.kind(square)) {
        (Some(owner), _) if owner == at.seat => {
            style(&marks.owners[owner.index()]).for_stderr().bold().to_string()
        }
        (Some(owner), _) => marks.owners[owner.index()].clone(),
        (None, _) if edition.properties().contains(square) => {
            let price = printable(&edition.write_money(edition.price(square)));
            style(truncate_str(&price, 2 * OWNER_WIDTH, "~")).for_stderr().dim().to_string()
        }
        (None, _) => String::new(),
    };
    let buildings = match at.state.levels().get(square) {
        0 if at.state.mortgaged().contains(square) => style("M ".to_owned()),
        0 => style("  ".to_owned()),
        level if level == edition.hotel_level() => style("H ".to_owned()).red().bold(),
        level => style(format!("{level}h")).green().bold(),
    };
    format!("{} {}", pad_str(&owner, OWNER_WIDTH, Alignment::Left, None), buildings.for_stderr())
}

/// Three letters, such as `ora` or `lbl`, on the group's colour.
fn group_tag(edition: &Edition, square: Square) -> String {
    let Some(index) = edition.groups().position(|(_, group)| group.contains(square)) else {
        return "   ".to_owned();
    };
    let name = deeds::group_name(edition, square);
    let letters = match name.split_once(' ') {
        Some((first, rest)) => fold(first).chars().take(1).chain(fold(rest).chars()).collect(),
        None => fold(name),
    };
    let letters = letters.to_lowercase();
    let tag = pad_str(&letters, 3, Alignment::Left, Some("")).into_owned();
    let colour = match NAMED_COLOURS.iter().find(|(known, _)| *known == fold(name)) {
        Some(&(_, colour)) => colour,
        None if edition.kind(square) != SquareKind::Street => NO_STREET,
        None => OTHER_COLOURS[index % OTHER_COLOURS.len()],
    };
    style(tag).for_stderr().color256(16).on_color256(colour).to_string()
}

fn player_line(at: &At, marks: &Marks, player: Player) -> String {
    let edition = at.rules;
    let name = printable(edition.player_name(player));
    let name = truncate_str(&name, 20, "~");
    let token = &marks.tokens[player.index()];
    if !at.state.playing().contains(player) {
        return format!("@{token} {name} is bankrupt.\n");
    }
    let cash = edition.write_money(at.state.cash(player));
    let mut text = format!("@{token} {name} has {cash}");
    let cards = at.state.jail_cards(player).iter().count();
    if cards > 0 {
        text += &format!(" and {}", counted(cards, "jail card"));
    }
    if at.state.is_in_jail(player) {
        text += ", and is in jail";
    }
    text + ".\n"
}
