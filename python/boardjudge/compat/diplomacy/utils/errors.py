"""The package's numbered errors, in our own words. Two with the same number are equal."""

from typing import cast

from .common import StringableCode

MAP_ERROR_OFFSET = 20000
GAME_ERROR_OFFSET = 21000
STD_ERROR_OFFSET = 22000


class Error(StringableCode):
    """The base of the three kinds."""


class _OffsetError(Error):
    _offset: int

    def __new__(cls, code: int, message: str) -> "_OffsetError":  # noqa: PYI034
        return cast(_OffsetError, super().__new__(cls, cls._offset + code, message))


class MapError(_OffsetError):
    _offset = MAP_ERROR_OFFSET


class GameError(_OffsetError):
    _offset = GAME_ERROR_OFFSET


class StdError(_OffsetError):
    _offset = STD_ERROR_OFFSET


MAP_LEAST_TWO_POWERS = MapError(0, "a map needs two powers or more")
MAP_LOC_NOT_FOUND = MapError(1, "%s has a name but no terrain")
MAP_SITE_ABUTS_TWICE = MapError(2, "%s lists its neighbour %s twice")
MAP_NO_FULL_NAME = MapError(3, "%s has terrain but no name")
MAP_ONE_WAY_ADJ = MapError(4, "%s borders %s, but not the other way round")
MAP_BAD_HOME = MapError(5, "%s has the home %s, which is not on the map")
MAP_BAD_INITIAL_OWN_CENTER = MapError(6, "%s starts with the centre %s, which is not on the map")
MAP_BAD_INITIAL_UNITS = MapError(7, "%s starts with %s, which cannot stand there")
MAP_CENTER_MULT_OWNED = MapError(8, "%s has more than one owner")
MAP_BAD_PHASE = MapError(9, "the first phase, %s, is not a season, a year and a kind")
MAP_FILE_NOT_FOUND = MapError(10, "the map file %s is missing or is not UTF-8 text")
MAP_BAD_VICTORY_LINE = MapError(11, "VICTORY takes whole numbers")
MAP_BAD_ROOT_MAP_LINE = MapError(12, "MAP takes one name")
MAP_TWO_ROOT_MAPS = MapError(13, "MAP may be given only once")
MAP_FILE_MULT_USED = MapError(14, "%s is included more than once")
MAP_BAD_ALIASES_IN_FILE = MapError(15, "the names in %s cannot be read")
MAP_RENAME_NOT_SUPPORTED = MapError(16, "a place cannot be renamed")
MAP_BAD_RENAME_DIRECTIVE = MapError(17, "the renaming %s cannot be read")
MAP_INVALID_LOC_ABBREV = MapError(18, "%s cannot be the code of a place")
MAP_LOC_RESERVED_KEYWORD = MapError(19, "%s is a word of orders, and cannot name a place")
MAP_DUP_LOC_OR_POWER = MapError(20, "the name %s is taken by a place or a power")
MAP_DUP_ALIAS_OR_POWER = MapError(21, "the alias %s is taken by a place or a power")
MAP_OWNS_BEFORE_POWER = MapError(22, "%s %s must follow a power")
MAP_INHABITS_BEFORE_POWER = MapError(23, "INHABITS %s must follow a power")
MAP_HOME_BEFORE_POWER = MapError(24, "%s %s must follow a power")
MAP_UNITS_BEFORE_POWER = MapError(25, "UNITS must follow a power")
MAP_UNIT_BEFORE_POWER = MapError(26, "the unit %s must follow a power")
MAP_INVALID_UNIT = MapError(27, "%s is not a kind of unit and a place")
MAP_DUMMY_REQ_LIST_POWERS = MapError(28, "DUMMIES needs the names of powers")
MAP_DUMMY_BEFORE_POWER = MapError(29, "DUMMY alone must follow a power")
MAP_NO_EXCEPT_AFTER_DUMMY_ALL = MapError(30, "only EXCEPT may follow %s ALL")
MAP_NO_POWER_AFTER_DUMMY_ALL_EXCEPT = MapError(31, "%s ALL EXCEPT needs the names of powers")
MAP_NO_DATA_TO_AMEND_FOR = MapError(32, "%s has no terrain to amend")
MAP_NO_ABUTS_FOR = MapError(33, "ABUTS must come before the neighbours of %s")
MAP_UNPLAYED_BEFORE_POWER = MapError(34, "UNPLAYED alone must follow a power")
MAP_NO_EXCEPT_AFTER_UNPLAYED_ALL = MapError(35, "only EXCEPT may follow UNPLAYED ALL")
MAP_NO_POWER_AFTER_UNPLAYED_ALL_EXCEPT = MapError(
    36, "UNPLAYED ALL EXCEPT needs the names of powers"
)
MAP_NO_SUCH_POWER_TO_REMOVE = MapError(37, "there is no power %s to remove")
MAP_RENAMING_UNOWNED_DIR_NOT_ALLOWED = MapError(38, "UNOWNED cannot be renamed")
MAP_RENAMING_UNDEF_POWER = MapError(39, "there is no power %s to rename")
MAP_RENAMING_POWER_NOT_SUPPORTED = MapError(40, "a power cannot be renamed")
MAP_POWER_NAME_EMPTY_KEYWORD = MapError(41, "%s is left out of orders, and cannot name a power")
MAP_POWER_NAME_CAN_BE_CONFUSED = MapError(42, "the power %s would be taken for a place or an order")
MAP_ILLEGAL_POWER_ABBREV = MapError(43, "a power's letter cannot be M or a question mark")
MAP_MISSING_ADJ = MapError(44, "%s must list its neighbour %s")

GAME_UNKNOWN_POWER = GameError(0, "there is no power %s")
GAME_UNKNOWN_UNIT_TYPE = GameError(1, "%s is no kind of unit")
GAME_UNKNOWN_LOCATION = GameError(2, "there is no place %s")
GAME_UNKNOWN_COAST = GameError(3, "there is no coast %s")
GAME_UNKNOWN_ORDER_TYPE = GameError(4, "%s is no kind of order")
GAME_FORBIDDEN_RULE = GameError(5, "the rule %s rules out %s")
GAME_UNRECOGNIZED_ORDER_DATA = GameError(6, "%s has no meaning in an order")
GAME_AMBIGUOUS_PLACE_NAME = GameError(7, "%s could mean several places")
GAME_BAD_PHASE_NOT_IN_FLOW = GameError(8, "the year has no such phase")
GAME_BAD_BEGIN_PHASE = GameError(9, "the game cannot begin in that phase")
GAME_BAD_YEAR_GAME_PHASE = GameError(10, "the phase's year cannot be read")
GAME_BAD_ADJUSTMENT_ORDER = GameError(11, "%s is no build or removal")
GAME_BAD_RETREAT = GameError(12, "%s cannot retreat so: %s")
GAME_ORDER_TO_INVALID_UNIT = GameError(13, "the ordered unit %s cannot stand there")
GAME_ORDER_INCLUDES_INVALID_UNIT = GameError(14, "the order names %s, which cannot stand there")
GAME_ORDER_INCLUDES_INVALID_DEST = GameError(15, "the order names %s, where that unit cannot go")
GAME_ORDER_NON_EXISTENT_UNIT = GameError(16, "there is no %s to order")
GAME_ORDER_TO_FOREIGN_UNIT = GameError(17, "%s belongs to another power")
GAME_UNIT_MAY_ONLY_HOLD = GameError(18, "%s can do nothing but hold")
GAME_CONVOY_IMPROPER_UNIT = GameError(19, "%s %s: only a fleet at sea convoys")
GAME_INVALID_ORDER_NON_EXISTENT_UNIT = GameError(
    20, "the %s is for a unit that is not there: %s %s"
)
GAME_INVALID_ORDER_RECIPIENT = GameError(21, "the %s cannot be for that unit: %s %s")
GAME_BAD_ORDER_SYNTAX = GameError(22, "the %s cannot be read: %s %s")
GAME_ORDER_RECIPIENT_DOES_NOT_EXIST = GameError(23, "nobody is there to receive the %s: %s %s")
GAME_UNIT_CANT_SUPPORT_ITSELF = GameError(24, "%s %s: a support must be for another unit")
GAME_UNIT_CANT_BE_CONVOYED = GameError(25, "%s %s: only an army on a shore is convoyed")
GAME_BAD_CONVOY_DESTINATION = GameError(26, "%s %s: a convoy cannot end there")
GAME_SUPPORTED_UNIT_CANT_REACH_DESTINATION = GameError(27, "%s %s: the other unit cannot get there")
GAME_UNIT_CANT_PROVIDE_SUPPORT_TO_DEST = GameError(
    28, "%s %s: a unit supports only where it could move"
)
GAME_IMPROPER_CONVOY_ORDER = GameError(29, "%s %s: a convoy names an army and its move")
GAME_IMPROPER_SUPPORT_ORDER = GameError(
    30, "%s %s: a support names a unit, and its move if it has one"
)
GAME_IMPOSSIBLE_CONVOY_ORDER = GameError(
    31, "%s %s: this fleet is on no route between those shores"
)
GAME_BAD_MOVE_ORDER = GameError(32, "%s %s: the move cannot be read")
GAME_UNIT_CANT_CONVOY = GameError(33, "%s %s: this unit cannot go by convoy")
GAME_MOVING_UNIT_CANT_RETURN = GameError(34, "%s %s: a move cannot end where it began")
GAME_CONVOYING_UNIT_MUST_REACH_COST = GameError(
    35, "%s %s: that is no neighbour, and a convoy ends on a shore"
)
GAME_ARMY_CANT_CONVOY_TO_COAST = GameError(
    36, "%s %s: an army lands in a province, and not on a named coast"
)
GAME_CONVOY_UNIT_USED_TWICE = GameError(37, "%s %s: the route passes a fleet twice")
GAME_UNIT_CANT_MOVE_INTO_DEST = GameError(38, "%s %s: the unit cannot get there")
GAME_UNIT_CANT_MOVE_VIA_CONVOY_INTO_DEST = GameError(
    39, "%s %s: no fleets can carry the unit there"
)
GAME_BAD_CONVOY_MOVE_ORDER = GameError(40, "%s %s: the route cannot be read")
GAME_CONVOY_THROUGH_NON_EXISTENT_UNIT = GameError(41, "%s %s: a sea on the route has no fleet")
GAME_IMPOSSIBLE_CONVOY = GameError(42, "%s %s: there is no such route")
GAME_INVALID_HOLD_ORDER = GameError(43, "%s %s: nothing may follow a hold")
GAME_UNRECOGNIZED_ORDER_TYPE = GameError(44, "%s %s: there is no such kind of order")
GAME_INVALID_RETREAT = GameError(45, "%s %s: that retreat is not allowed")
GAME_NO_CONTROL_OVER = GameError(46, "you do not play %s")
GAME_UNIT_NOT_IN_RETREAT = GameError(47, "%s is not dislodged")
GAME_TWO_ORDERS_FOR_RETREATING_UNIT = GameError(48, "the dislodged %s has an order already")
GAME_INVALID_RETREAT_DEST = GameError(49, "%s: that place is closed to the retreat")
GAME_BAD_RETREAT_ORDER = GameError(50, "%s is no retreat or disbanding")
GAME_DATA_FOR_NON_POWER = GameError(51, "%s is given for something that is no power")
GAME_UNABLE_TO_FIND_RULES = GameError(52, "the list of rules is missing")
GAME_BUILDS_IN_ALL_ALT_SITES = GameError(53, "all the other sites (%s) have a build: %s")
GAME_NO_SUCH_UNIT = GameError(54, "there is no unit %s")
GAME_MULTIPLE_ORDERS_FOR_UNIT = GameError(55, "%s has an order already")
GAME_INVALID_BUILD_SITE = GameError(56, "%s: nothing can be built there")
GAME_MULT_BUILDS_IN_SITE = GameError(57, "%s: that centre has a build already")
GAME_INVALID_BUILD_ORDER = GameError(58, "%s: that unit cannot be built")
GAME_NO_WAIVE_WITH_DISBAND = GameError(59, "a removal cannot be waived")
GAME_ORDER_NOT_ALLOWED = GameError(60, "%s is not allowed now")

STD_GAME_BAD_ORDER = StdError(0, "%s cannot be read")
STD_GAME_UNIT_REORDERED = StdError(1, "%s is ordered a second time")
STD_GAME_UNORDERABLE_UNIT = StdError(2, "%s cannot be ordered")
