//! The grammar of orders, as data.
//!
//! It is ambiguous on purpose. `A` is an army and an article, `Eng` a sea and a nation, `S` a
//! support and a coast. The parser follows every reading, and the board decides between them.

use Part::*;
use Role::*;

/// A piece of a sentence.
#[derive(Clone, Copy, Debug)]
pub(super) enum Part {
    /// Any one of these words, which are separated by spaces.
    Say(&'static str),
    Arrow,
    Number,
    Nation(Role),
    Place(Role),
    /// Takes no word, and fails if none of the next few could be a place. It only saves time.
    PlaceAhead,
    /// A sea on a written route. Which one does not matter (DATC 4.A.6).
    Sea,
    /// A coast by itself.
    Coast(Role),
    /// A kind of unit, by any of its names: `A`, `army`, or the variant's own, such as `king`.
    Kind(Role),
    /// The same, but not by its letter.
    KindInFull(Role),
    /// Any name for a fleet, which is not noted.
    Fleet,
    /// Takes no word, and fails unless orders to transform are being read.
    IfTransforms,
    /// As the destination: the province of the last unit that was named, or one of its coasts.
    SamePlace,
    /// Takes no word, and fails if a province's name follows with no punctuation before it.
    NoPlaceNext,
    /// Notes that a convoy is asked for, and takes no word.
    ByConvoy,
    /// Notes the kind of order, and takes no word.
    Means(Verb),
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
    /// Where a unit goes, or the unit into which it transforms.
    Destination,
    /// A second destination, after "or".
    Alternative,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Verb {
    Hold,
    Move,
    SupportHold,
    SupportMove,
    Convoy,
    Transform,
    Retreat,
    Disband,
    Build,
    Waive,
    /// A unit and nothing else, which in the winter is a build unless something says otherwise.
    #[default]
    Unsaid,
}

const THE: Part = Maybe(&[Say("THE MY OUR YOUR HIS HER THEIR ITS")]);
const ARTICLE: Part = OneOf(&[THE, Say("A AN")]);
const WILL: Part = Maybe(&[Say("WILL SHALL SHOULD IS TO")]);
const DASH: Part = Maybe(&[Arrow]);
const HOLD: Part = OneOf(&[STAND, UNORDERED]);
/// What judges print for a unit that had no order.
const UNORDERED: Part = OneOf(&[
    All(&[Maybe(&[STAND]), Say("NMR NMRS UNORDERED")]),
    All(&[Say("U"), Say("O")]),
    All(&[Say("NO"), Say("ORDER ORDERS MOVE MOVES"), Maybe(&[Say("PROCESSED RECEIVED GIVEN")])]),
]);
const STAND: Part = All(&[
    Say("H HOLD HOLDS HOLDING HLD STAND STANDS STAY STAYS REMAIN REMAINS XXX DEFEND DEFENDS"),
    Maybe(&[OneOf(&[Say("POSITION PUT FAST"), All(&[Say("IN"), Say("PLACE POSITION")])])]),
]);
pub(super) const MOVE: Part = Say(
    "M MOVE MOVES MOVING MV MTO GO GOES ATTACK ATTACKS ATTACKING ADVANCE ADVANCES MARCH MARCHES SAIL SAILS \
     TAKE TAKES TAKING CAPTURE CAPTURES ENTER ENTERS OCCUPY OCCUPIES INVADE INVADES",
);
const SUPPORT: Part = Say("S SUP SUPP SUPPORT SUPPORTS SUPPORTING");
pub(super) const CONVOY: Part =
    Say("C CON CONV CVY CONVOY CONVOYS CONVOYING CONVOYED TRANSPORT TRANSPORTS CARRIES");
const RETREAT: Part = Say("R RET RTO RETREAT RETREATS RETREATING");
const DISBAND: Part = OneOf(&[
    Say(
        "D DSB REM DISBAND DISBANDS DISBANDED REMOVE REMOVES REMOVED REMOVING DESTROY DESTROYS OTB",
    ),
    All(&[Say("OFF"), THE, Say("BOARD")]),
]);
const BUILD: Part = Say("B BLD BUILD BUILDS BUILT");
const TO: Part = OneOf(&[Arrow, Say("TO INTO CTO")]);
const ONTO: Part = OneOf(&[TO, Say("ON AGAINST")]);

/// `A Par`, `Paris`, `the French army in Paris`, `(FRA AMY PAR)`, `the Paris army`
macro_rules! unit {
    ($role:expr) => {{
        const KIND: Part = OneOf(&[Kind($role), Say("UNIT")]);
        const NATION: Part = Maybe(&[Nation($role)]);
        const AT: Part = Maybe(&[Say("IN AT ON FROM")]);
        All(&[
            PlaceAhead,
            OneOf(&[
                All(&[
                    ARTICLE,
                    Maybe(&[Say("NEW")]),
                    NATION,
                    KIND,
                    NATION,
                    AT,
                    Place($role),
                    NATION,
                ]),
                // Here `A` can only be an army.
                All(&[THE, NATION, AT, Place($role), Maybe(&[KIND])]),
            ]),
        ])
    }};
}

const UNIT: Part = unit!(Subject);
const OTHER: Part = unit!(Object);
/// A destination, and perhaps an alternative.
const PLACE: Part =
    All(&[Place(Destination), Maybe(&[Say("OR"), Maybe(&[TO]), Place(Alternative)])]);

/// `-`, `to`, `moves to`, `attacks`
const GOES: Part = OneOf(&[TO, All(&[WILL, MOVE, Maybe(&[ONTO])])]);

/// `via convoy`, `by sea`, `VIA`, `via Nth and Nwg`, `convoyed by F Nth`
const VIA: Part = All(&[
    OneOf(&[
        Say("VIA CONVOY CONVOYS CONVOYED"),
        All(&[Say("VIA BY WITH USING"), Say("C CONVOY SEA")]),
    ]),
    ByConvoy,
    Maybe(&[
        Maybe(&[Say("VIA BY THROUGH")]),
        Repeat(&[Maybe(&[OneOf(&[Arrow, Say("AND")])]), Maybe(&[Fleet]), Sea]),
    ]),
]);

const BY_LAND: Part = OneOf(&[Say("OVERLAND"), All(&[Say("BY VIA OVER"), Say("LAND")])]);

/// `- Nwy`, `- Nth - Nwy`, `to Norway via convoy`, `by convoy to Norway`
const JOURNEY: Part = OneOf(&[
    All(&[GOES, Repeat(&[Sea, Arrow, ByConvoy]), PLACE, Maybe(&[OneOf(&[VIA, BY_LAND])])]),
    All(&[Maybe(&[WILL, Maybe(&[MOVE])]), VIA, TO, PLACE]),
    All(&[Say("MOVEVIACONVOY"), ByConvoy, PLACE]),
]);

/// `A Par - Bur`, `the attack from Paris on Burgundy`, `move to Burgundy from Paris`
const OTHERS_MOVE: Part = OneOf(&[
    All(&[OTHER, Maybe(&[Say("S")]), Maybe(&[Say("IN"), THE]), JOURNEY]),
    All(&[DASH, ARTICLE, MOVE, Maybe(&[Say("OF BY")]), OTHER, ONTO, PLACE, Maybe(&[VIA])]),
    All(&[DASH, ARTICLE, Maybe(&[MOVE]), Maybe(&[ONTO]), PLACE, Say("FROM BY"), OTHER]),
]);

/// `A Ber`, `A Ber H`, `hold to Berlin`
const OTHERS_HOLD: Part = OneOf(&[
    All(&[OTHER, Maybe(&[OneOf(&[WILL, Say("IN S"), Arrow]), HOLD])]),
    All(&[DASH, ARTICLE, HOLD, Maybe(&[Say("TO OF FOR")]), OTHER]),
    All(&[IfTransforms, OTHER, TRANSFORMS]),
]);

const THEN: Part = OneOf(&[WILL, Arrow]);
const SUPPORTS: Part = All(&[THEN, SUPPORT, Maybe(&[Say("FOR")])]);
/// The number of an item in a list.
const INDEX: Part = Maybe(&[Number]);

/// As in godip's `kie Build Fleet`.
pub(super) const BUILT_KIND: Part = KindInFull(Subject);

const TRANSFORM: Part = Say(
    "T TRANS TRANSFORM TRANSFORMS TRANSFORMING TRANSFORMED CONVERT CONVERTS CONVERTING CONVERTED \
     BECOME BECOMES BECOMING",
);
/// These mean a transform only if a kind of unit follows.
const CHANGE: Part = Say("CHANGE CHANGES TURN TURNS SWITCH SWITCHES");
/// `(nc)`, `on the north coast`
const NEW_COAST: Part = All(&[Maybe(&[OneOf(&[TO, Say("ON AT")])]), THE, Coast(Destination)]);
/// `a fleet`, `F (nc)`
const NEW_KIND: Part = All(&[ARTICLE, Kind(Destination), OneOf(&[NEW_COAST, NoPlaceNext])]);
/// `F StP/nc`, `a fleet in Brest`
const NEW_UNIT: Part = All(&[ARTICLE, Kind(Destination), Maybe(&[Say("IN AT ON")]), SamePlace]);
/// What may follow the verb of a transform.
const NEW_FORM: Part =
    Maybe(&[OneOf(&[All(&[Maybe(&[TO]), OneOf(&[NEW_KIND, NEW_UNIT, SamePlace])]), NEW_COAST])]);
/// `T F Bre`, `transforms (nc)`, `-> army`, `turns into a fleet`
const TRANSFORMS: Part = All(&[
    IfTransforms,
    OneOf(&[
        All(&[THEN, TRANSFORM, NEW_FORM]),
        All(&[Maybe(&[WILL, CHANGE]), TO, OneOf(&[NEW_KIND, NEW_UNIT])]),
    ]),
]);

/// What follows the unit in an order that begins with it.
const PREDICATE: Part = OneOf(&[
    All(&[THEN, HOLD, Means(Verb::Hold)]),
    All(&[JOURNEY, Means(Verb::Move)]),
    All(&[OneOf(&[SUPPORTS, Say("SH")]), OTHERS_HOLD, Means(Verb::SupportHold)]),
    All(&[OneOf(&[SUPPORTS, Say("SM")]), OTHERS_MOVE, Means(Verb::SupportMove)]),
    All(&[THEN, CONVOY, OTHERS_MOVE, Means(Verb::Convoy)]),
    // In zines, the `A` or `F` of the other unit is joined to the verb.
    All(&[Say("SA SF"), OTHERS_HOLD, Means(Verb::SupportHold)]),
    All(&[Say("SA SF"), OTHERS_MOVE, Means(Verb::SupportMove)]),
    All(&[Say("CA"), OTHERS_MOVE, Means(Verb::Convoy)]),
    All(&[WILL, RETREAT, Maybe(&[TO]), PLACE, Means(Verb::Retreat)]),
    All(&[OneOf(&[THEN, All(&[RETREAT, Maybe(&[TO])])]), DISBAND, Means(Verb::Disband)]),
    All(&[THEN, BUILD, Maybe(&[BUILT_KIND]), Means(Verb::Build)]),
    All(&[TRANSFORMS, Means(Verb::Transform)]),
]);

/// An order that begins with its verb.
const COMMAND: Part = OneOf(&[
    All(&[HOLD, Maybe(&[Say("WITH")]), UNIT, Means(Verb::Hold)]),
    All(&[
        OneOf(&[Say("MOVE M SEND"), All(&[Say("CONVOY"), ByConvoy])]),
        UNIT,
        JOURNEY,
        Means(Verb::Move),
    ]),
    All(&[MOVE, Maybe(&[TO]), PLACE, Say("FROM WITH"), UNIT, Maybe(&[VIA]), Means(Verb::Move)]),
    All(&[SUPPORT, OTHERS_HOLD, Say("WITH FROM"), UNIT, Means(Verb::SupportHold)]),
    All(&[SUPPORT, OTHERS_MOVE, Say("WITH FROM"), UNIT, Means(Verb::SupportMove)]),
    All(&[CONVOY, OTHERS_MOVE, Say("WITH USING"), UNIT, Means(Verb::Convoy)]),
    All(&[RETREAT, UNIT, TO, PLACE, Means(Verb::Retreat)]),
    All(&[RETREAT, TO, PLACE, Say("FROM"), UNIT, Means(Verb::Retreat)]),
    All(&[Maybe(&[Say("DEFAULTS")]), DISBAND, INDEX, UNIT, Means(Verb::Disband)]),
    All(&[BUILD, INDEX, UNIT, Means(Verb::Build)]),
    All(&[WAIVER, Means(Verb::Waive)]),
    All(&[
        IfTransforms,
        OneOf(&[
            All(&[Say("T TRANSFORM CONVERT"), UNIT, NEW_FORM]),
            All(&[CHANGE, UNIT, TO, NEW_KIND]),
        ]),
        Means(Verb::Transform),
    ]),
]);

/// `Waive`, `waive a build`, `do not use build order`
const WAIVER: Part = OneOf(&[
    All(&[Maybe(&[BUILD]), Say("WAIVE WAIVES WAIVED WVE")]),
    All(&[
        OneOf(&[
            Say("WAIVE WAIVES SKIP DECLINE POSTPONE NO"),
            All(&[Say("DO"), Say("NOT"), Maybe(&[Say("USE")])]),
        ]),
        OneOf(&[ARTICLE, Say("ONE 1 ALL")]),
        Say("BUILD BUILDS"),
        Maybe(&[Say("ORDER")]),
    ]),
    All(&[Say("WAIVE NO"), THE, Say("OTHER SECOND THIRD LAST"), Maybe(&[Say("ONE BUILD")])]),
]);

/// Words that people add to an order, and that say nothing of it.
const COURTESY: Part = OneOf(&[
    Say("PLEASE PLS PLZ THANKS THX AGAIN TOO FIRST"),
    All(&[Say("THANK"), Say("YOU")]),
    All(&[Say("THIS"), Say("TURN TIME SEASON")]),
    All(&[Say("AS"), Say("USUAL BEFORE PLANNED AGREED")]),
    All(&[Say("IN"), Say("THAT THIS"), Say("ORDER")]),
]);

/// One whole order.
pub(super) const SENTENCE: Part =
    All(&[OPENING, OneOf(&[All(&[UNIT, PREDICATE]), COMMAND]), CLOSING]);

/// An order without a verb or an arrow, which counts only if the text is no sentence: `F Lon`,
/// `A Par Bur`, `bud Support vie gal`.
pub(super) const FRAGMENT: Part = All(&[
    OPENING,
    UNIT,
    Maybe(&[OneOf(&[
        All(&[PLACE, Maybe(&[VIA]), Means(Verb::Move)]),
        All(&[SUPPORT, OTHER, PLACE, Means(Verb::SupportMove)]),
        All(&[CONVOY, OTHER, PLACE, Means(Verb::Convoy)]),
    ])]),
    CLOSING,
]);

/// The unit with which an order begins.
pub(super) const SUBJECT: Part = All(&[OPENING, UNIT]);

/// Every order has one of these.
pub(super) const VERB: Part = OneOf(&[
    TO,
    HOLD,
    MOVE,
    SUPPORT,
    CONVOY,
    RETREAT,
    DISBAND,
    BUILD,
    All(&[IfTransforms, TRANSFORM]),
]);

/// Enough of an order to tell that one is meant.
pub(super) const ORDER_START: Part = All(&[
    OPENING,
    OneOf(&[
        All(&[UNIT, OneOf(&[Arrow, PREDICATE, MOVE, SUPPORT, CONVOY, RETREAT])]),
        All(&[OneOf(&[BUILD, DISBAND]), ARTICLE, Kind(Subject), Maybe(&[Say("IN AT")])]),
        COMMAND,
    ]),
]);

/// `- `, `2. `, `France: `, `Order 1: `, `I will `
const OPENING: Part = All(&[
    DASH,
    INDEX,
    Maybe(&[Nation(Subject), DASH]),
    Maybe(&[Say("I WE"), OneOf(&[WILL, Say("LL")])]),
    Maybe(&[Say("ORDER ORDERS SUB")]),
    INDEX,
]);

const CLOSING: Part = All(&[VERDICTS, Repeat(&[COURTESY])]);

/// The verdicts that judges print after an order.
const VERDICTS: Part = Repeat(&[
    DASH,
    Say(
        "SUCCEEDS SUCCEEDED SUCCESS SUCCESSFUL OK FAILS FAILED FAIL FAILURE BOUNCE BOUNCES BOUNCED CUT VOID \
         DISLODGED DESTROYED DISRUPTED INVALID ILLEGAL GIVEN AVAILABLE RESOLVED STANDOFF",
    ),
]);

/// The words with which a judge's verdict begins, when more of its words follow.
pub(super) const VERDICT: Part = All(&[
    DASH,
    OneOf(&[
        Say("SUCCEEDS SUCCEEDED FAILS FAILED FAIL BOUNCE BOUNCES BOUNCED CUT VOID DISLODGED \
             DESTROYED DISRUPTED INVALID ILLEGAL RESOLVED STANDOFF CANNOT"),
        All(&[Say("SUPPORT CONVOY MOVE RETREAT"), Say("CUT FAILED FAILS PATH DISRUPTED")]),
        All(&[Say("NO"), Say("CONVOY ORDER")]),
        All(&[Say("ORDERED"), Say("TO"), Say("MOVE")]),
    ]),
]);

/// `(Retreats to Venice)`, `(if dislodged, retreat to Venice)`
pub(super) const RETREAT_NOTE: Part =
    OneOf(&[RETREAT, All(&[Say("IF"), Say("DISLODGED")]), Say("RETREATED ANNIHILATED")]);

/// These begin a remark even without punctuation: `A Par - Bur to block Germany`.
pub(super) const PURPOSES: [&str; 4] = ["TO", "BECAUSE", "SINCE", "SO"];

/// A remark with one of these anywhere in it may withdraw the order, so it cannot just be dropped.
pub(super) const SECOND_THOUGHTS: Part = Say(
    "CORRECTION CORRECTED CHANGE CHANGED MEAN MEANT OOPS SORRY WITHDRAW WITHDRAWN RETRACT RETRACTED REVOKED \
     REPLACED SUPERSEDED CANCEL CANCELLED CANCELED DISREGARD KIDDING JOKING",
);

/// A remark that opens with one of these takes something back, so it cannot just be dropped.
pub(super) const HEDGES: Part = Say(
    "OR IF UNLESS ELSE OTHERWISE NOT NO NEVER BUT THEN AND ONLY EXCEPT INSTEAD RATHER MAYBE PERHAPS POSSIBLY \
     ACTUALLY ALTERNATIVELY IGNORE SCRATCH WAIT DON DO VIA BY USING NEXT LATER RETREAT RETREATS",
);

/// A unit in the position on a sheet.
pub(super) const LISTED_UNIT: Part = All(&[DASH, UNIT]);

/// `A Bur may retreat to`, `A Bur ->`
pub(super) const RETREATING_UNIT: Part =
    All(&[LISTED_UNIT, OneOf(&[TO, All(&[Maybe(&[Say("MAY CAN")]), RETREAT, Maybe(&[TO])])])]);
