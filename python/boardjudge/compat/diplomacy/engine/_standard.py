"""Where the package's standard map differs from ours: in sequences, in some names, and in Switzerland."""

#: Its names for our built-in variants.
MAPS = {
    "standard": "Classical",
    "standard_france_austria": "France vs Austria",
    "standard_germany_italy": "Italy vs Germany",
    "standard_fleet_rome": "Fleet Rome",
    "pure": "Pure",
}

#: The provinces of these powers' first units.
UNITS = {"AUSTRIA": "BUD VIE TRI", "GERMANY": "KIE BER MUN", "RUSSIA": "WAR MOS SEV STP"}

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
