//! Adding up each player's points, board by board.

use std::cmp::{Ordering, Reverse};
use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};
use boardjudge_kernel::text::{name_key, printable};

use super::text::labelled;
use super::{Board, BoardSeat};
use crate::session::wire;

/// The boards so far.
#[derive(Default)]
pub(super) struct Tally {
    players: Vec<wire::RankedPlayer>,
    /// By the [`name_key`] of each player: the index in `players`.
    indexes: HashMap<String, usize>,
    /// The other spellings of players' names that have been noted.
    spellings: HashSet<String>,
    /// Each round as it was first spelt, in the sequence in which they were met.
    rounds: Vec<String>,
    /// By the [`name_key`] of each round: the index in `rounds`.
    round_indexes: HashMap<String, usize>,
    /// The round and the player of each result, as indexes.
    appearances: HashSet<(usize, usize)>,
    /// For each seat, in the sequence in which they were met: its best results, which are level.
    best: Vec<Vec<wire::BoardScore>>,
    boards: usize,
    notes: Vec<String>,
}

impl Tally {
    pub fn note(&mut self, sentence: String) {
        self.notes.push(sentence);
    }

    /// `source` names the game or table that the board is from.
    pub fn add(&mut self, source: &str, board: Board) -> Result<()> {
        self.boards += 1;
        self.notes
            .extend(board.notes.iter().map(|note| format!("In {}, {note}.", printable(source))));
        let round = board.round.as_deref().map(|round| self.round_index(round));
        let mut seated = HashMap::new();
        for BoardSeat { seat, player, score, points, row } in board.seats {
            let index = self.player_index(&player);
            let at_row = row.map_or(String::new(), |row| format!("row {row}: "));
            if let Some(other) = seated.insert(index, seat.clone()) {
                bail!("{at_row}{player} plays both {other} and {seat} on one board");
            }
            if let Some(round) = round
                && !self.appearances.insert((round, index))
            {
                let round = labelled("round", &self.rounds[round]);
                self.notes.push(format!("{player} plays another board in {round}, and all count."));
            }
            let result = wire::BoardScore {
                player: self.players[index].player.clone(),
                seat,
                score,
                points,
                source: source.to_owned(),
                round: round.map(|round| self.rounds[round].clone()),
                board: board.name.clone(),
            };
            if board.has_roles {
                self.keep_if_best(&result);
            }
            self.players[index].points += points;
            self.players[index].results.push(result);
        }
        Ok(())
    }

    fn round_index(&mut self, round: &str) -> usize {
        *self.round_indexes.entry(name_key(round)).or_insert_with(|| {
            self.rounds.push(round.to_owned());
            self.rounds.len() - 1
        })
    }

    /// A name is one player's however it is spelt. A spelling that differs in more than its case is
    /// noted, since `Ann A.` and `Anna` may be two people.
    fn player_index(&mut self, name: &str) -> usize {
        let index = *self.indexes.entry(name_key(name)).or_insert(self.players.len());
        match self.players.get(index) {
            Some(wire::RankedPlayer { player, .. }) => {
                let spelling = name.to_lowercase();
                if spelling != player.to_lowercase() && self.spellings.insert(spelling) {
                    self.notes.push(format!("\"{name}\" is taken for \"{player}\"."));
                }
            }
            None => self.players.push(wire::RankedPlayer {
                rank: 0,
                player: name.to_owned(),
                points: 0.0,
                results: Vec::new(),
            }),
        }
        index
    }

    /// The best result has the most points, and among those the highest score.
    fn keep_if_best(&mut self, result: &wire::BoardScore) {
        let Some(best) = self.best.iter_mut().find(|best| best[0].seat == result.seat) else {
            return self.best.push(vec![result.clone()]);
        };
        let merit = |result: &wire::BoardScore| [result.points, result.score].map(comparable);
        match merit(result).cmp(&merit(&best[0])) {
            Ordering::Greater => *best = vec![result.clone()],
            Ordering::Equal => best.push(result.clone()),
            Ordering::Less => {}
        }
    }

    /// Players with equal points share a rank, and are listed by name.
    pub fn into_ranking(self, system: String) -> wire::Ranking {
        let Tally { mut players, mut rounds, best, boards, notes, .. } = self;
        players.sort_by_cached_key(|it| (Reverse(comparable(it.points)), name_key(&it.player)));
        let mut ahead = 0;
        for level in players.chunk_by_mut(|a, b| comparable(a.points) == comparable(b.points)) {
            for player in &mut *level {
                player.rank = ahead + 1;
            }
            ahead += level.len();
        }
        // Rounds that have no number, such as a final, stay in sequence after those that have.
        rounds.sort_by_key(|round| round.parse().unwrap_or(u32::MAX));
        let best = best.into_iter().flatten().collect();
        wire::Ranking {
            system,
            boards,
            rounds,
            standings: players,
            best,
            notes,
            text: String::new(),
        }
    }
}

/// Points in millionths, so that the rounding errors of a sum break no tie.
fn comparable(points: f64) -> i64 {
    (points * 1e6).round() as i64
}
