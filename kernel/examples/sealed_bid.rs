//! A sealed-bid game with a die. It has rules and words of its own, and the kernel does the rest.

use boardjudge_kernel::*;

/// Three times, a die sets the worth of a lot and two players bid for it in secret, from ten coins
/// each. The higher bid buys the lot, and equal bids buy nothing. The greater worth wins.
#[derive(Clone, Debug)]
pub struct SealedBid;

/// How the game stands.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Table {
    round: u8,
    lot: Option<u8>,
    coins: [u8; 2],
    worth: [u8; 2],
}

impl Rules for SealedBid {
    type State = Table;
    type Phase = (u8, bool); // the round, and whether its die has been thrown
    type Order = u8; // a bid
    type Refusal = &'static str;
    type Chance = u8; // a face of the die
    type Event = (Seat, u8); // who bought the lot, and at what price
    type Buffers = ();
    type OrderGenerator = ();
    type WakeConditions = ();

    fn seats(&self) -> Seats {
        Seats::first(2)
    }

    fn start(&self) -> Table {
        Table { round: 1, lot: None, coins: [10; 2], worth: [0; 2] }
    }
    fn buffers(&self) {}
    fn phase(&self, table: &Table) -> (u8, bool) {
        (table.round, table.lot.is_some())
    }
    fn turn(&self, table: &Table) -> Turn {
        let leads = |seat: &Seat| table.worth[seat.index()] >= table.worth[1 - seat.index()];
        match table.lot {
            Some(_) => Turn::Seats(Seats::first(2)),
            None if table.round <= 3 => Turn::Chance,
            None => Turn::Over { winners: Seats::first(2).iter().filter(leads).collect() },
        }
    }
    fn validate(
        &self,
        table: &Table,
        seat: Seat,
        bids: &[u8],
        _: &mut (),
        out: &mut Verdicts<Self>,
    ) {
        let mut may_bid = table.lot.is_some() && seat.index() < 2;
        for &bid in bids {
            let verdict = if !may_bid {
                Err("no bid is due")
            } else if bid > table.coins[seat.index()] {
                Err("too few coins")
            } else {
                Ok(bid)
            };
            may_bid &= verdict.is_err();
            out.give(verdict);
        }
    }
    fn default_orders(&self, _: &Table, _: Seat) -> Vec<u8> {
        vec![0]
    }
    fn advance(
        &self,
        table: &mut Table,
        bids: Accepted<u8>,
        _: &mut (),
        observer: &mut impl Observer<Self>,
    ) {
        let Some(lot) = table.lot.take() else { return };
        let bids = [0, 1].map(|index| bids.of(Seat::new(index)).first().copied().unwrap_or(0));
        table.round += 1;
        if let Some(buyer) = (0..2).find(|&index| bids[index] > bids[1 - index]) {
            table.coins[buyer] -= bids[buyer];
            table.worth[buyer] += lot;
            observer.observe(table, (Seat::new(buyer), bids[buyer]));
        }
    }
    fn apply_chance(
        &self,
        table: &mut Table,
        face: &u8,
        _: &mut impl Observer<Self>,
    ) -> Result<(), &'static str> {
        if !(1..=6).contains(face) {
            return Err("the die has no such face");
        }
        table.lot = Some(*face);
        Ok(())
    }

    fn score(&self, table: &Table, seat: Seat) -> f64 {
        table.worth[seat.index()].into()
    }

    fn order_generator(&self) {}
    fn list_orders(&self, table: &Table, seat: Seat, _: &mut ()) -> Vec<u8> {
        (0..=table.coins[seat.index()]).collect()
    }
    fn sample_orders(
        &self,
        table: &Table,
        seats: Seats,
        _: &mut (),
        rng: &mut Rng,
        out: &mut Submissions<u8>,
    ) {
        for seat in seats.iter() {
            out.push(seat, rng.below(usize::from(table.coins[seat.index()]) + 1) as u8);
        }
    }
    fn sample_chance(&self, table: &Table, rng: &mut Rng) -> Option<u8> {
        (self.turn(table) == Turn::Chance).then(|| 1 + rng.below(6) as u8)
    }
}

impl Notation for SealedBid {
    const GAME: &str = "sealed bid";
    type Options = ();
    type Setup = Table;
    type SetupError = std::convert::Infallible;

    fn write_order(&self, bid: &u8) -> String {
        bid.to_string()
    }
    fn read_order(&self, _: &Table, _: Seat, text: &str) -> Result<u8, Diagnostic> {
        let span = Span::whole(text);
        text.parse().map_err(|_| {
            Diagnostic::new(DiagnosticKind::Unreadable, span, "no bid", "write a number")
        })
    }
    fn write_state(&self, table: &Table) -> Table {
        table.clone()
    }
    fn read_state(&self, table: &Table) -> Result<Table, Self::SetupError> {
        Ok(table.clone())
    }

    fn write_chance(&self, face: &u8) -> String {
        face.to_string()
    }

    fn parse_chance(&self, text: &str) -> Option<u8> {
        text.parse().ok()
    }

    fn store(&self) -> (&[String], ()) {
        (&[], ())
    }

    fn restore(_: &[String], (): ()) -> Result<Self, Box<dyn std::error::Error>> {
        Ok(SealedBid)
    }
}

impl Reporting for SealedBid {
    fn summary(&self, table: &Table) -> String {
        format!("coins: {:?}\nworth: {:?}\n", table.coins, table.worth)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Orders in words, with reasons for refusals.
    let mut game = Record::new(&SealedBid);
    game.throw("5")?;
    let receipt = game.submit_all("P1: 4 \n P2: 11 \n P2: 3", Default::default())?;
    assert_eq!(receipt.faults[0].diagnostic.message, "too few coins");
    game.judge(&mut ())?;
    assert_eq!(game.state().worth, [5, 0]);

    // The past can be amended.
    let higher_bid = record::Correction::Orders("P2: 6", Default::default());
    assert_eq!(game.amend(None, &[higher_bid], [])?.record.state().worth, [0, 5]);

    // Agents under the runner, and the game file.
    let mut runner = Runner::new(&SealedBid);
    runner.play_recorded(&mut game, &mut [agent::Random; 2], 7, &mut ());
    assert_eq!(Record::<SealedBid>::from_json(&game.to_json())?.state(), game.state());

    // A round robin among three agents.
    let schedule = tournament::Schedule::new(2, &[None; 3], 7)?;
    let standings = tournament::hold(&mut runner, &schedule, 60, |_| agent::Random);
    assert!(standings.by_entrant().iter().all(|tally| tally.games == 40 && tally.wins > 0));

    for seed in 0..100 {
        laws::check(&SealedBid, seed, 50)?;
    }
    Ok(())
}
