//! Missed phases and replacements, against a tally that the test keeps by itself.

use boardjudge_diplomacy::{Record, Variant};
use boardjudge_kernel::record::Audience;
use proptest::prelude::*;

use crate::seeded;

/// What France does before a phase is judged.
#[derive(Clone, Copy, Debug)]
enum Deed {
    Orders,
    SendsEmptyList,
    Talks,
    Misorders,
    Sleeps,
    /// It resigns, or if it has is taken over. Then it sends nothing.
    ChangesHands,
}

fn deeds() -> impl Strategy<Value = Vec<Deed>> {
    use Deed::*;
    let all = vec![Orders, SendsEmptyList, Talks, Misorders, Sleeps, ChangesHands];
    prop::collection::vec(prop::sample::select(all), 0..12)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn each_player_misses_the_phases_of_their_own_time_for_every_audience(deeds in deeds()) {
        let variant = Variant::built_in("France vs Austria").unwrap();
        let france = variant.power("France").unwrap();
        let mut game = Record::new(&variant);
        let mut misses = vec![0];
        let mut has_resigned = false;
        // Nothing moves, so every phase is one of movement.
        for deed in deeds {
            match deed {
                Deed::Orders => _ = game.submit(france, "A Par H").unwrap(),
                Deed::SendsEmptyList => _ = game.submit(france, "").unwrap(),
                Deed::Talks => _ = game.submit(france, "More soon").unwrap(),
                Deed::Misorders => _ = game.submit(france, "A Par - Mos").unwrap(),
                Deed::Sleeps => {}
                Deed::ChangesHands if has_resigned => {
                    game.replace_player(france, Some("Ann")).unwrap();
                    misses.push(0);
                    has_resigned = false;
                }
                Deed::ChangesHands => {
                    game.resign(france).unwrap();
                    has_resigned = true;
                }
            }
            let is_miss = !has_resigned && !matches!(deed, Deed::Orders | Deed::SendsEmptyList);
            prop_assert_eq!(game.missing().contains(france), is_miss);
            *misses.last_mut().unwrap() += usize::from(is_miss);
            game.judge(&mut ()).unwrap();
        }

        let public = game.view(Audience::EVERYBODY).into_record();
        let reopened = [&game, &public].map(|it| Record::from_json(&it.to_json()).unwrap());
        for record in reopened.iter().chain([&game, &public]) {
            let counts: Vec<_> = record.players(france).iter().map(|it| it.missed.len()).collect();
            prop_assert_eq!(&counts, &misses);
            prop_assert_eq!(record.resigned().contains(france), has_resigned);
        }
    }
}
