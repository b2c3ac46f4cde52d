"""The words of orders, and the signs that `Map.norm` and `Map.alias` put in their place."""


def _table(*rows: tuple[str, str]) -> dict[str, str]:
    return {word: sign for sign, words in rows for word in words.split()}


#: Single words. One whose sign is empty is left out.
KEYWORDS = _table(
    ("", ">"),
    ("-", "-"),
    ("A", "ARMY"),
    ("F", "FLEET"),
    ("W", "WING"),
    ("", "THE"),
    *((f"/{coast}", coast) for coast in ("NC", "SC", "EC", "WC")),
    ("", "MOVE MOVES MOVING ATTACK ATTACKS ATTACKING"),
    ("R", "RETREAT RETREATS RETREATING"),
    ("S", "SUPPORT SUPPORTS SUPPORTING"),
    ("C", "CONVOY CONVOYS CONVOYING"),
    ("H", "HOLD HOLDS HOLDING"),
    ("B", "BUILD BUILDS BUILDING"),
    ("D", "DISBAND DISBANDS DISBANDING DESTROY DESTROYS DESTROYING REMOVE REMOVES REMOVING"),
    ("V", "WAIVE WAIVES WAIVING WAIVED"),
    ("K", "KEEP KEEPS KEEPING"),
    ("P", "PROXY PROXIES PROXYING"),
    ("", "IS WILL IN AT ON TO"),
    ("\\", "OF FROM"),
    ("?", "WITH"),
    ("=", "TSR"),
    ("VIA", "VIA"),
    ("~", "THROUGH OVER BY"),
    ("|", "OR BOUNCE CUT"),
    ("?", "VOID"),
    ("~", "DISLODGED"),
    ("*", "DESTROYED"),
)

#: Phrases, as they read once their keywords have been replaced.
ALIASES = {
    **{f"{side} COAST \\": f"/{side[0]}C \\" for side in ("NORTH", "SOUTH", "EAST", "WEST")},
    "AN A": "A",
    "A F": "F",
    "A W": "W",
    "NO C": "?",
    "~ C": "^",
    "~ =": "=",
    "? =": "=",
    **{f"~ {way}": "_" for way in ("LAND", "WATER", "SEA")},
    "VIA C": "VIA",
    "TRANS SIBERIAN RAILROAD": "=",
    "V B": "B V",
}
