"""Seeded calls on a package's map and utilities. Each function returns what they gave, as JSON has it."""

import copy
import random
import re
from importlib import import_module


def attempt(function, *arguments):
    try:
        return plain(function(*arguments))
    except Exception as error:  # noqa: BLE001
        return f"raised {type(error).__name__}"


def plain(value):
    """Keeps the sequence of a dict, and tells lists from other containers."""
    if hasattr(value, "code"):
        return repr(value)
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if hasattr(value, "items"):
        return [[plain(key), plain(it)] for key, it in value.items()]
    if isinstance(value, set):
        return ["set", *sorted(map(repr, value))]
    if hasattr(value, "__iter__") and not isinstance(value, str):
        return [plain(it) for it in value]
    return value


def phrases(words, count, longest):
    draw = random.Random(1)
    return [draw.choices(words.split(), k=draw.randint(1, longest)) for _ in range(count)]


def _utils(package, name):
    return import_module(f"{package}.utils.{name}")


def _map(package, name="standard", use_cache=True):
    module = import_module(f"{package}.engine.map")
    if package == "diplomacy":
        # For a map that it has no table of, it would search for minutes and write under the home folder.
        module.add_to_cache = lambda *_: {}
    return module.Map(name, use_cache)


DATA = """name root_map files first_year phase victory validated rules flow flow_sign seq phase_abbrev unit_names
    powers pow_name own_word abbrev dummies owns inhabits homes centers scs units locs loc_name loc_type loc_abut
    loc_coasts keywords aliases unclear svg_path"""


def _data(board):
    data = {key: plain(getattr(board, key)) for key in DATA.split()}
    return data | {"error": sorted({it.code for it in board.error})}


def map_data(package, name):
    board = _map(package, name)
    return _data(board) | {
        # The package makes these lists from sets.
        "dest_with_coasts": [[at, sorted(it)] for at, it in board.dest_with_coasts.items()],
        "abuts_cache": [
            len(board.abuts_cache),
            [it for it, can in board.abuts_cache.items() if can],
        ],
        "abut_list": [board.abut_list(it, True) for it in board.locs],
    }


def convoy_paths(package, name):
    return plain(_map(package, name).convoy_paths)


def map_file(package, name):
    return _data(_map(package, name, use_cache=False))


def changed_map(package):
    board = copy.deepcopy(_map(package))
    board.drop("SYR")
    board.drop("ROM")
    board.add_homes("FRANCE", ["BEL", "-MAR"], 0)
    board.add_homes("ITALY", ["tun"], 1)
    board.loc_abut["PAR"].append("MUN")
    changed = _data(board)
    board.build_cache()
    return [changed, board.abuts("A", "PAR", "-", "MUN"), _data(_map(package)), str(board)]


def places(package):
    board = _map(package)
    known = [*board.locs, "SPA", "gas", "spa/nc", "SPA/EC", "XYZ"]
    draw = random.Random(1)
    pairs = [(it, end) for it in known for end in [*board.abut_list(it, True), draw.choice(known)]]
    flags = ((0, 0), (1, 0), (0, 1))
    return {
        "lists": [
            [board.abut_list(it), board.area_type(it), board.find_coasts(it)] for it in known
        ],
        "units": [
            board.is_valid_unit(f"{k} {it}", *on) for k in "AFW?" for it in known for on in flags
        ],
        "abuts": [board.abuts(k, a, verb, b) for k in "AF?a" for verb in "-SCX" for a, b in pairs],
        "coasts": [board.default_coast([k, a, "-", b]) for k in "AF" for a, b in pairs],
    }


def words(package):
    board = _map(package)
    spoken = phrases(
        "A f army Par bur Spain stp/sc north coast sea of the Gulf Lyon French France: to -> - , / ( ) [ ] *"
        " supports convoy via by land with from waive build (nc) /sc xyz",
        1500,
        8,
    )
    texts = [" ".join(it) for it in spoken] + ["".join(it) for it in spoken[:300]]
    # The package crashes on empty brackets.
    texts = [it for it in texts if not re.search(r"[(\[][ *]*[)\]]", board.norm(it))]
    normal = [board.norm(it).split() for it in texts]
    short = phrases("A F PAR BUR GAS SPA/NC FRANCE H S - ? \\ ~ | VIA", 3000, 9)
    return {
        "norm": [[board.norm(it), board.norm_power(it)] for it in texts],
        "compact": [board.compact(it) for it in texts],
        "alias": [attempt(board.alias, it) for it in normal],
        "vet": [board.vet(it, strict) for it in normal[:500] for strict in (0, 1)],
        "rearrange": [board.rearrange(it) for it in short],
        "unclear": _map(package, "ancmed").compact("Carthaginian A Carthage holds"),
    }


def phases(package):
    board = _map(package)
    long = [it.replace(" ", f" {year} ") for it in board.seq[1:] for year in (1, 1901, 1902)]
    short = [
        *map(board.phase_abbr, long),
        "FORMING",
        "COMPLETED",
        "s1901m",
        "W1901M",
        "F1901?",
        "W1901?",
    ]
    return {
        "names": [[board.phase_abbr(it), board.phase_long(it, "none")] for it in long + short],
        "compare": [board.compare_phases(a, b) for a in long + short for b in long + short],
        "find": [
            attempt(find, it, kind, skip)
            for find in (board.find_next_phase, board.find_previous_phase)
            for it in [*long, "COMPLETED", "S1901M", "WINTER 1901 MOVEMENT"]
            for kind in (None, "M", "R", "A", "X")
            for skip in (0, 1, 7)
        ],
    }


def _run(subject, methods, key=int):
    """`methods` has each name with its number of arguments: a `key`, and then a small number."""
    draw = random.Random(1)
    answers = []
    for name, count in draw.choices(list(methods.items()), k=1500):
        arguments = [key(draw.randrange(12)), draw.randrange(12)][:count]
        answers.append(
            [name, arguments, attempt(getattr(subject, name), *arguments), plain(subject)]
        )
    return answers


def sorted_dict(package):
    kind = _utils(package, "sorted_dict").SortedDict
    subject = kind.builder(int, int)({5: 1, 2: 2})
    readers = (
        "first_key first_value last_key last_value last_item keys values items copy __str__ __len__"
    )
    methods = dict.fromkeys([*readers.split(), "reversed_values", "reversed_items"], 0)
    by_key = "get remove __getitem__ __delitem__ __contains__ key_from_index get_previous_key get_next_key"
    methods |= dict.fromkeys([*by_key.split(), "sub", "sub_keys"], 1)
    return [
        _run(subject, methods | {"put": 2, "__setitem__": 2}),
        [attempt(subject.put, *it) for it in (("a", 1), (1, "a"))],
        [next(subject.keys()), next(subject.values()), subject == copy.deepcopy(subject)],
        [subject.sub(0, 9), subject.remove_sub(0, 9), plain(subject), subject.clear()],
        [attempt(subject.last_value), bool(subject), subject == kind(int, str)],
    ]


def sorted_set(package):
    kind = _utils(package, "sorted_set").SortedSet
    methods = "add remove pop index __contains__ __getitem__ get_next_value get_previous_value"
    subject = kind(int, range(0, 12, 2))
    return [
        _run(subject, dict.fromkeys(methods.split(), 1) | {"__str__": 0, "__reversed__": 0}),
        [
            attempt(subject.add, "a"),
            attempt(kind, str, "abc"),
            subject == kind.builder(int)(subject),
        ],
    ]


def priority_dict(package):
    subject = _utils(package, "priority_dict").PriorityDict()
    methods = {
        "__setitem__": 2,
        "setdefault": 2,
        "__delitem__": 1,
        "__getitem__": 1,
        "__contains__": 1,
    }
    return _run(subject, methods | dict.fromkeys(("smallest", "keys", "values", "__len__"), 0), str)


def common(package):
    module, strings = _utils(package, "common"), _utils(package, "strings")
    results, errors = _utils(package, "order_results"), _utils(package, "errors")
    texts = ["".join(it) for it in phrases("a b A B 1 _ ' \"", 300, 7)]
    things = [
        {},
        [],
        (),
        set(),
        "a",
        b"a",
        None,
        1,
        _utils(package, "sorted_dict").SortedDict(int, int),
    ]
    by_length = module.str_cmp_class(lambda a, b: len(a) - len(b))
    code = module.StringableCode
    codes = [code(3, "a %s {}"), code("3:b"), code("cut"), code("4"), results.CUT, results.OK]
    return [
        [module.camel_case_to_snake_case(it) for it in texts],
        [[module.snake_case_to_upper_camel_case(it), module.to_string(it)] for it in texts],
        [[module.is_dictionary(it), module.is_sequence(it)] for it in things],
        [attempt(module.assert_no_common_keys, {1: 1}, it) for it in ({1: 2}, {2: 1})],
        [
            repr(sorted(map(by_length, texts))),
            by_length("ab") == "cd",
            len(module.generate_token(4)),
        ],
        [[repr(it), str(it), it.code, bool(it), repr(copy.deepcopy(it))] for it in codes],
        [[a == b, a != b] for a in codes for b in [*codes, "cut", "", 3]],
        [repr(codes[0] % "x"), repr(codes[0].format("x")), repr(errors.GameError(2, "x"))],
        [errors.MAP_BAD_PHASE % "x" == errors.MAP_BAD_PHASE, {results.CUT: 1}.get("cut")],
        [
            [strings.role_is_special(it), attempt(strings.switch_special_role, it)]
            for it in sorted(strings.ALL_ROLE_TYPES)
        ],
    ]


def times(package):
    module, draw = _utils(package, "time"), random.Random(1)
    zones = ("GMT", "America/Montreal", "Asia/Kolkata", "Australia/Sydney")
    spans = ("5M", "1h", "7H", "1D", "2d", "1W", "16H45M", "90")
    moments = [
        start + draw.randrange(10**6)
        for start in (1484000000, 1489000000, 1499000000)
        for _ in range(200)
    ]
    calls = [(it, draw.choice(spans), draw.choice(zones)) for it in moments]
    return [
        [module.str_to_seconds("".join(it)) for it in phrases("1 20 w D h M s x - .", 400, 6)],
        [[module.trunc_time(*it), module.next_time_at(*it)] for it in calls],
    ]


def splitters(package):
    module = _utils(package, "splitter")
    fields = (
        "unit order_type supported_unit support_order_type destination via_flag parts input_str"
    )

    def split(order):
        parts = module.OrderSplitter(order)
        return [len(parts), *(getattr(parts, it) for it in fields.split())]

    orders = [["A", "PAR", *it] for it in phrases("- R S C H B D A BUR VIA", 600, 6)]
    return [
        [attempt(split, it) for it in [*orders, *map(" ".join, orders), "WAIVE", "A PAR"]],
        [
            attempt(lambda it: module.PhaseSplitter(it).parts, it)
            for it in ("S1901M", "W0001A", "COMPLETED")
        ],
    ]


def triangles(package):
    kind, draw = _utils(package, "equilateral_triangle").EquilateralTriangle, random.Random(1)
    triangle = kind(5, 0, 15, 17.3, -5, 17.3)
    # For some points below the centre, the package takes the far side.
    outside = [(draw.uniform(-90, 90), -draw.uniform(0, 90)) for _ in range(200)]
    points = [*outside, (5, 50), (5, -50), (50, triangle.y_o), (5, triangle.y_o)]
    return [[round(it, 6) for it in triangle.intersection(*point)] for point in points]


def models(package):
    p, base = _utils(package, "parsing"), _utils(package, "jsonable").Jsonable

    class Point(base):
        model = {"x": int, "tags": p.DefaultValueType(p.SequenceType(str), ["new"])}  # noqa: RUF012

    points = p.DictType(
        int,
        p.JsonableClassType(Point),
        _utils(package, "sorted_dict").SortedDict.builder(int, Point),
    )
    kinds = [
        *(int, float, dict, (int, str), p.OptionalValueType(int), p.DefaultValueType(int, 5)),
        p.DefaultValueType(p.SequenceType(int, set), [5]),
        p.SequenceType(p.DefaultValueType(int, 3)),
        *(
            p.JsonableClassType(Point),
            p.StringableType(int),
            p.EnumerationType([1, 2]),
            p.DictType(str, int),
        ),
        *(points, p.IndexedSequenceType(points, "x")),
    ]
    values = [
        None,
        1,
        True,
        1.5,
        "a",
        "7",
        [1],
        [2, None],
        {"x": 1},
        [{"x": 2}],
        {"3": {"x": 3}},
        {4: Point(x=4)},
    ]
    methods = ("validate", "update", "to_type", "to_json")
    parsers = [*map(p.get_type, kinds), p.ConverterType(int, len, int)]
    return [
        [str(it) for it in parsers[:-1]],
        [
            [attempt(getattr(it, name), value) for value in values[:-1]]
            for it in parsers
            for name in methods
        ],
        [attempt(getattr(it, name), values[-1]) for it in parsers[-3:] for name in methods],
        [attempt(Point.from_dict, it) for it in values[:-1]],
        [Point(x=1, other=2).json(), attempt(Point), attempt(p.get_type, list)],
        [
            attempt(join, {"a": 1}, {key: 2})
            for join in (p.update_model, p.extend_model)
            for key in "ab"
        ],
    ]
