"""Lists the public names of a package's engine and utilities, with a description of each."""

import inspect
import pkgutil
import re
from importlib import import_module


def modules(package):
    found = ["", ".settings", ".version", ".engine", ".utils"]
    for folder in (".engine", ".utils"):
        listed = pkgutil.iter_modules(import_module(package + folder).__path__)
        found += [f"{folder}.{it.name}" for it in listed if it.name != "tests"]
    return [it for it in found if "._" not in it]


def public_names(package):
    """Each as a module and a dotted path in it. What a module merely imports is left out."""
    names = []
    for module in modules(package):
        loaded = import_module(package + module)
        for name, value in vars(loaded).items():
            if name.startswith("_") or inspect.ismodule(value):
                continue
            home = value.__module__ if callable(value) else loaded.__name__
            is_exported = hasattr(loaded, "__path__") and home.startswith(package)
            if home == loaded.__name__ or is_exported:
                names.append([module, name])
            if home == loaded.__name__ and inspect.isclass(value):
                members = set(dir(value)) - set(dir(dict if issubclass(value, dict) else Exception))
                members |= vars(value).keys()
                names += [[module, f"{name}.{it}"] for it in sorted(members) if it[0] != "_"]
    return names


def describe(package, module, path):
    """Of a function its signature, of a class also its bases, and of a constant its value."""
    try:
        owner = import_module(package + module)
        name, _, member = path.partition(".")
        value = getattr(owner, name)
        if member:
            return _member(value, member, import_module(package))
    except (ImportError, AttributeError):
        return "missing"
    if inspect.isclass(value):
        bases = [it.__name__ for it in value.__mro__ if it.__module__.startswith(package)]
        return {"class": _constructor(value), "bases": bases}
    return _plain(value)


def _member(kind, name, top):
    found = inspect.getattr_static(kind, name, None)
    member = getattr(kind, name, None)
    if inspect.isroutine(member) and callable(member):
        return _plain(member)
    if hasattr(kind, name) and not hasattr(found, "__get__"):
        return _plain(found)
    # An attribute of the instances, which may be a slot, a property or an entry of their dict.
    return "attribute" if hasattr(kind, name) or name in dir(_example(kind, top)) else "missing"


def _example(kind, top):
    arguments = {
        "ConverterType": (int, int),
        "DefaultValueType": (int, 1),
        "DictType": (str, int),
        "EnumerationType": ([1],),
        "EquilateralTriangle": (0, 0, 1, 2, -1, 2),
        "GamePhaseData": ("S1901M", {}, {}, {}, []),
        "JsonableClassType": (top.Message,),
        "Renderer": (top.Game(),),
        "SequenceOfPrimitivesType": ([int],),
        "SortedDict": (int, int),
    }
    match kind.__name__:
        case "Game" | "Map":
            return kind()
        case "Power":
            return top.Game().powers["FRANCE"]
        case "Message":
            return kind(sender="ITALY", recipient="GLOBAL", phase="S1901M", message="")
        case "IndexedSequenceType":
            return kind(top.utils.parsing.DictType(str, int), "name")
    return kind(*arguments.get(kind.__name__, (int,)))


def _constructor(kind):
    own = (vars(it).get(name) for it in kind.__mro__ for name in ("__init__", "__new__"))
    makers = (getattr(it, "__func__", it) for it in own)
    return next((_parameters(it)[1:] for it in makers if inspect.isfunction(it)), [])


def _parameters(function):
    parameters = inspect.signature(function).parameters.values()
    return [str(it.replace(annotation=it.empty)) for it in parameters]


def _plain(value):
    if inspect.isroutine(value):
        return {"function": _parameters(value)}
    if hasattr(value, "code"):
        # The errors are in our own words.
        words = re.findall("%.", value.message) if value.code >= 20000 else value.message
        return [type(value).__name__, value.code, words]
    if isinstance(value, dict):
        return [[key, _plain(it)] for key, it in value.items()]
    if isinstance(value, set | list | tuple):
        items = sorted(value, key=str) if isinstance(value, set) else value
        return [type(value).__name__, *map(_plain, items)]
    if isinstance(value, str | int | float | None):
        return value
    if type(value).__name__.endswith("Type"):
        # A part of a model, of which `str` may give only the address.
        return type(value).__name__
    return repr(value)
