"""Where the package's standard map differs from ours: in sequences, in some names, and in Switzerland."""

#: Its names for our built-in variants.
MAPS = {
    "standard": "Classical",
    "standard_france_austria": "France vs Austria",
    "standard_germany_italy": "Italy vs Germany",
    "standard_fleet_rome": "Fleet Rome",
    "pure": "Pure",
}

#: Each power with its adjective and homes, and then its first units.
POWERS = [
    "AUSTRIA (AUSTRIAN) BUD TRI VIE, A BUD, A VIE, F TRI",
    "ENGLAND (ENGLISH) EDI LON LVP, F EDI, F LON, A LVP",
    "FRANCE (FRENCH) BRE MAR PAR, F BRE, A MAR, A PAR",
    "GERMANY (GERMAN) BER KIE MUN, F KIE, A BER, A MUN",
    "ITALY (ITALIAN) NAP ROM VEN, F NAP, A ROM, A VEN",
    "RUSSIA (RUSSIAN) MOS SEV STP WAR, A WAR, A MOS, F SEV, F STP/SC",
    "TURKEY (TURKISH) ANK CON SMY, F ANK, A CON, A SMY",
]

NEUTRALS = "BEL BUL DEN GRE HOL NWY POR RUM SER SPA SWE TUN"


def _duel(*powers: str) -> str:
    """Two powers play, and the homes of the others become neutral."""
    others = [it for it in POWERS if not it.startswith(powers)]
    homes = " ".join(it.partition(") ")[2].partition(",")[0] for it in others)
    return f"UNPLAYED ALL EXCEPT {' '.join(powers)}\nUNOWNED {homes} {NEUTRALS}"


#: What each variant adds to the standard map's file.
VARIANTS = {
    "standard_france_austria": _duel("AUSTRIA", "FRANCE"),
    "standard_germany_italy": _duel("GERMANY", "ITALY"),
    "standard_fleet_rome": ", ".join(["UNPLAYED ALL", *POWERS])
    .replace("A ROM", "F ROM")
    .replace(", ", "\n"),
}

#: The lists of neighbours that are not in the sequence of the alphabet, or that have Switzerland.
NEIGHBOURS = {
    "BAL": "BER BOT DEN LVN KIE PRU SWE",
    "BAR": "NWY NWG STP/NC",
    "BUR": "BEL GAS RUH MAR MUN PAR PIC SWI",
    "CON": "AEG BUL/EC BUL/SC BLA ANK SMY",
    "GAS": "BUR BRE MAO mar PAR SPA/NC",
    "LON": "ENG NTH YOR WAL",
    "MAR": "BUR gas LYO PIE SPA/SC SWI",
    "MUN": "BER BOH BUR KIE RUH SIL TYR SWI",
    "NTH": "BEL DEN EDI ENG LON HEL HOL NWY NWG SKA YOR",
    "NWG": "BAR CLY EDI NAO NWY NTH",
    "PAR": "BUR BRE GAS PIC",
    "PIE": "LYO MAR TUS TYR ven SWI",
    "SKA": "DEN NWY NTH SWE",
    "TYR": "BOH MUN PIE TRI VEN VIE SWI",
    "TYS": "ION LYO ROM NAP TUN TUS WES",
    "WES": "MAO LYO NAF SPA/SC TUN TYS",
    "SWI": "MAR BUR MUN TYR PIE",
}

#: Where these stand in the list of places.
RANKS = {"NWY": "NTG", "NWG": "NWZ"}

#: Where these stand in the list of names, which is otherwise in the sequence of the alphabet.
_NAME_RANKS = {
    "GULF OF LYON": "GULF OF A",
    "NORTH ATLANTIC OCEAN": "NORTH AA",
    "SWITZERLAND": "ZZ",
}


def name_rank(name: str) -> str:
    """A province comes after its coasts."""
    return _NAME_RANKS.get(name, name) + "~"


#: The other names that `Map.aliases` has for a place. A plus stands for a space.
ALIASES = {
    "ADR": "ADRIATIC",
    "AEG": "AEGEAN",
    "BAL": "BALTIC",
    "BAR": "BARENTS",
    "BER": "BERL",
    "BLA": "BLACK BS",
    "BUL/EC": "BUL(/EC) BULGARIA/EC BULGARIA(/EC) BUL/NC BUL(/NC) BULGARIA/NC BULGARIA(/NC)",
    "BUL/SC": "BUL(/SC) BULGARIA/SC BULGARIA(/SC)",
    "BUL": "BULG",
    "BUR": "BURG BURGANDY",
    "EAS": "EMED EAST EASTERN EASTMED EMS EME EMD EAS+MED",
    "ENG": "CHANNEL ECH ENG+CH",
    "GAL": "GALACIA",
    "GAS": "GASC",
    "LYO": "GOL GULFOFL LYON GULF+OF+LYONS LYONS",
    "BOT": "GOB BOTH GULFOFB BOTHNIA",
    "HEL": "HELGOLAND HELIGOLAND HELIGOLAND+BIGHT HELG",
    "ION": "IONIAN",
    "IRI": "IRISH IRS",
    "LVP": "LIVP LPL",
    "LVN": "LIVO LVO LVA LIV LIVON",
    "MAR": "MARS",
    "MAO": "MIDATLANTICOCEAN MIDATLANTIC MID MAT",
    "NAO": "NAT NA",
    "NAF": "NORA N+AFR",
    "NTH": "NORSEA NTS NS",
    "NWY": "NOR NORW",
    "NWG": "NORWEGIAN NORWSEA NRG NORG",
    "PIE": "PID",
    "POR": "PORT",
    "PRU": "PRUS",
    "RUM": "ROMANIA",
    "SER": "SERB",
    "SEV": "SEVASTAPOL SEVAST SEVA",
    "SKA": "SKAGERRACK SKAG",
    "SPA/NC": "SPA(/NC) SPAIN/NC SPAIN(/NC) SPN/NC SPN(/NC) SPA(NORTH+COAST)",
    "SPA/SC": "SPA(/SC) SPAIN/SC SPAIN(/SC) SPN/SC SPN(/SC) SPA(SOUTH+COAST) SPA/WC",
    "SPA": "SPN",
    "STP/NC": "STP(/NC) STPETE/NC STPETE(/NC) ST+PETERSBURG/NC STP(NORTH+COAST)",
    "STP/SC": "STP(/SC) STPETE/SC STPETE(/SC) ST+PETERSBURG/SC STP(SOUTH+COAST)",
    "STP": "STPETE",
    "TUS": "TUSC",
    "TYR": "TYL TRL TYO TYROL",
    "TYS": "TYRR TYRRHENIAN TYN TYH TYRHH",
    "VIE": "VIEN",
    "WES": "WMED WEST WESTERN WESTMED WMS WME WMD WEST+MED WES+MED WESTERN+MED",
    "YOR": "YORK YONKERS",
}
