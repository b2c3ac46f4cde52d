//! The grammar of orders, as data.
//!
//! It is ambiguous on purpose. `A` is an army and an article, `Eng` a sea and a nation, `S` a
//! support and a coast. The parser follows every reading, and the board decides between them.

use Part::*;
use Role::*;

use crate::UnitKind;

/// A piece of a sentence.
#[derive(Clone, Copy, Debug)]
pub(super) enum Part {
    /// Any one of these words, which are separated by spaces.
    Say(&'static str),
    Arrow,
    Number,
    Nation(Role),
    Place(Role),
    /// A sea on a written route. Which one does not matter (DATC 4.A.6).
    Sea,
    /// Notes the kind of a unit, and takes no word.
    Kind(Role, UnitKind),
    /// Notes that a convoy is asked for, and takes no word.
    ByConvoy,
    All(&'static [Part]),
    OneOf(&'static [Part]),
    Maybe(&'static [Part]),
    Repeat(&'static [Part]),
}

/// What a unit or place is to its sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The unit that is ordered.
    Subject,
    /// The unit that is supported or convoyed.
    Object,
    Destination,
    /// A second destination, after "or".
    Alternative,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verb {
    Hold,
    Move,
    SupportHold,
    SupportMove,
    Convoy,
    Retreat,
    Disband,
    Build,
    Waive,
    /// A unit and nothing else, which in the winter is a build or a removal.
    Unsaid,
}

const ARMY: Part = Say("A ARMY AMY");
const FLEET: Part = Say("F FLEET FLT");
const THE: Part = Maybe(&[Say("THE MY OUR YOUR HIS HER THEIR ITS")]);
const ARTICLE: Part = OneOf(&[THE, Say("A AN")]);
const WILL: Part = Maybe(&[Say("WILL SHALL SHOULD IS TO")]);
const DASH: Part = Maybe(&[Arrow]);
const HOLD: Part = All(&[
    Say("H HOLD HOLDS HOLDING HLD STAND STANDS STAY STAYS REMAIN REMAINS XXX DEFEND DEFENDS"),
    Maybe(&[OneOf(&[Say("POSITION PUT FAST"), All(&[Say("IN"), Say("PLACE POSITION")])])]),
]);
const MOVE: Part = Say(
    "M MOVE MOVES MOVING MV MTO GO GOES ATTACK ATTACKS ATTACKING ADVANCE ADVANCES MARCH MARCHES SAIL SAILS",
);
const SUPPORT: Part = Say("S SUP SUPP SUPPORT SUPPORTS SUPPORTING");
const CONVOY: Part = Say("C CON CONV CVY CONVOY CONVOYS CONVOYING TRANSPORT TRANSPORTS CARRIES");
const RETREAT: Part = Say("R RET RTO RETREAT RETREATS RETREATING");
const DISBAND: Part = OneOf(&[
    Say("D DSB REM DISBAND DISBANDS DISBANDED REMOVE REMOVES REMOVED DESTROY DESTROYS OTB"),
    All(&[Say("OFF"), THE, Say("BOARD")]),
]);
const BUILD: Part = Say("B BLD BUILD BUILDS BUILT");
const TO: Part = OneOf(&[Arrow, Say("TO INTO CTO")]);
const ONTO: Part = OneOf(&[TO, Say("ON AGAINST")]);

/// `A Par`, `Paris`, `the French army in Paris`, `(FRA AMY PAR)`, `the Paris army`
macro_rules! unit {
    ($role:expr) => {{
        const KIND: Part = OneOf(&[
            All(&[ARMY, Kind($role, UnitKind::Army)]),
            All(&[FLEET, Kind($role, UnitKind::Fleet)]),
            Say("UNIT"),
        ]);
        const NATION: Part = Maybe(&[Nation($role)]);
        const AT: Part = Maybe(&[Say("IN AT ON FROM")]);
        OneOf(&[
            All(&[ARTICLE, Maybe(&[Say("NEW")]), NATION, KIND, NATION, AT, Place($role)]),
            // Here `A` can only be an army.
            All(&[THE, NATION, AT, Place($role), Maybe(&[KIND])]),
        ])
    }};
}

const UNIT: Part = unit!(Subject);
const OTHER: Part = unit!(Object);
const THERE: Part =
    All(&[Place(Destination), Maybe(&[Say("OR"), Maybe(&[TO]), Place(Alternative)])]);

/// `-`, `to`, `moves to`, `attacks`
const GOES: Part = OneOf(&[TO, All(&[WILL, MOVE, Maybe(&[ONTO])])]);

/// `via convoy`, `by sea`, `VIA`, `via Nth and Nwg`, `convoyed by F Nth`
const VIA: Part = All(&[
    OneOf(&[Say("VIA CONVOY CONVOYED"), All(&[Say("VIA BY WITH USING"), Say("C CONVOY SEA")])]),
    ByConvoy,
    Maybe(&[
        Maybe(&[Say("VIA BY THROUGH")]),
        Repeat(&[Maybe(&[OneOf(&[Arrow, Say("AND")])]), Maybe(&[FLEET]), Sea]),
    ]),
]);

/// `- Nwy`, `- Nth - Nwy`, `to Norway via convoy`, `by convoy to Norway`
const JOURNEY: Part = OneOf(&[
    All(&[GOES, Repeat(&[Sea, Arrow, ByConvoy]), THERE, Maybe(&[VIA])]),
    All(&[Maybe(&[WILL, Maybe(&[MOVE])]), VIA, TO, THERE]),
]);

/// `A Par - Bur`, `the attack from Paris on Burgundy`, `move to Burgundy from Paris`
const OTHERS_MOVE: Part = OneOf(&[
    All(&[OTHER, Maybe(&[Say("S")]), Maybe(&[Say("IN"), THE]), JOURNEY]),
    All(&[DASH, ARTICLE, MOVE, Maybe(&[Say("OF BY")]), OTHER, ONTO, THERE, Maybe(&[VIA])]),
    All(&[DASH, ARTICLE, Maybe(&[MOVE]), Maybe(&[ONTO]), THERE, Say("FROM BY"), OTHER]),
]);

/// `A Ber`, `A Ber H`, `hold to Berlin`
const OTHERS_HOLD: Part = OneOf(&[
    All(&[OTHER, Maybe(&[OneOf(&[WILL, Say("IN S"), Arrow]), HOLD])]),
    All(&[DASH, ARTICLE, HOLD, Maybe(&[Say("TO OF FOR")]), OTHER]),
]);

const SUPPORTS: Part = All(&[UNIT, OneOf(&[WILL, Arrow]), SUPPORT, Maybe(&[Say("FOR")])]);
const SERIAL: Part = Maybe(&[Number]);

pub(super) const SENTENCES: &[(Verb, Part)] = &[
    (Verb::Hold, All(&[UNIT, OneOf(&[WILL, Arrow]), HOLD])),
    (Verb::Hold, All(&[HOLD, Maybe(&[Say("WITH")]), UNIT])),
    (Verb::Move, All(&[UNIT, JOURNEY])),
    (
        Verb::Move,
        All(&[OneOf(&[Say("MOVE M SEND"), All(&[Say("CONVOY"), ByConvoy])]), UNIT, JOURNEY]),
    ),
    (Verb::Move, All(&[MOVE, Maybe(&[TO]), THERE, Say("FROM WITH"), UNIT, Maybe(&[VIA])])),
    (Verb::SupportHold, All(&[SUPPORTS, OTHERS_HOLD])),
    (Verb::SupportHold, All(&[SUPPORT, OTHERS_HOLD, Say("WITH FROM"), UNIT])),
    (Verb::SupportMove, All(&[SUPPORTS, OTHERS_MOVE])),
    (Verb::SupportMove, All(&[SUPPORT, OTHERS_MOVE, Say("WITH FROM"), UNIT])),
    (Verb::Convoy, All(&[UNIT, OneOf(&[WILL, Arrow]), CONVOY, OTHERS_MOVE])),
    (Verb::Retreat, All(&[UNIT, WILL, RETREAT, Maybe(&[TO]), THERE])),
    (Verb::Retreat, All(&[RETREAT, UNIT, TO, THERE])),
    (Verb::Disband, All(&[UNIT, OneOf(&[WILL, Arrow, All(&[RETREAT, Maybe(&[TO])])]), DISBAND])),
    (Verb::Disband, All(&[DISBAND, SERIAL, UNIT])),
    (Verb::Build, All(&[UNIT, OneOf(&[WILL, Arrow]), BUILD])),
    (Verb::Build, All(&[BUILD, SERIAL, UNIT])),
    (Verb::Waive, All(&[Maybe(&[BUILD]), Say("WAIVE WAIVES WAIVED WVE")])),
    (
        Verb::Waive,
        All(&[
            OneOf(&[
                Say("WAIVE WAIVES SKIP DECLINE POSTPONE NO"),
                All(&[Say("DO"), Say("NOT"), Maybe(&[Say("USE")])]),
            ]),
            OneOf(&[ARTICLE, Say("ONE 1")]),
            Say("BUILD"),
            Maybe(&[Say("ORDER")]),
        ]),
    ),
];

/// Sentences without a verb, which count only if the text is none of the others.
pub(super) const FRAGMENTS: &[(Verb, Part)] = &[
    (Verb::Move, All(&[OneOf(&[ARMY, FLEET]), Place(Subject), THERE, Maybe(&[VIA])])),
    (Verb::Unsaid, UNIT),
];

/// `- `, `2. `, `France: `, `Order 1: `
pub(super) const OPENING: Part =
    All(&[DASH, SERIAL, Maybe(&[Nation(Subject), DASH]), Maybe(&[Say("ORDER ORDERS")]), SERIAL]);

/// The verdicts that judges print after an order.
pub(super) const CLOSING: Part = Repeat(&[
    DASH,
    Say(
        "SUCCEEDS SUCCEEDED SUCCESS SUCCESSFUL OK FAILS FAILED FAIL FAILURE BOUNCE BOUNCES BOUNCED CUT VOID \
         DISLODGED DESTROYED DISRUPTED INVALID ILLEGAL GIVEN AVAILABLE",
    ),
]);

/// A remark that opens with one of these takes something back, so it cannot just be dropped.
pub(super) const HEDGES: Part = Say(
    "OR IF UNLESS ELSE OTHERWISE NOT NO NEVER BUT THEN AND ONLY EXCEPT INSTEAD RATHER MAYBE PERHAPS POSSIBLY \
     ACTUALLY ALTERNATIVELY CANCEL CANCELLED CANCELED IGNORE SCRATCH WAIT DON DO VIA BY",
);

/// A unit in the position on a sheet.
pub(super) const LISTED_UNIT: Part = All(&[DASH, UNIT]);

/// `A Bur may retreat to`, `A Bur ->`
pub(super) const RETREATING_UNIT: Part =
    All(&[LISTED_UNIT, OneOf(&[TO, All(&[Maybe(&[Say("MAY CAN")]), RETREAT, Maybe(&[TO])])])]);
