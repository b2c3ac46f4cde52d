"""A list and a dict that report each change, for values that are made when they are read."""

from collections.abc import Callable
from typing import Any


def _reporting(base: type, name: str) -> Callable[..., Any]:
    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        result = getattr(base, name)(self, *args, **kwargs)
        self._report(self)
        return result

    return method


def _watched(base: type, changers: str) -> type:
    """A copy or a pickle of such a value is a plain one."""

    def start(self: Any, items: Any = (), report: Callable[[Any], None] = lambda _: None) -> None:
        base.__init__(self, items)  # type: ignore[misc]
        self._report = report

    members = {name: _reporting(base, name) for name in changers.split()}
    members |= {"__init__": start, "__reduce__": lambda self: (base, (base(self),))}
    return type(base.__name__, (base,), members)


WatchedList = _watched(
    list, "__setitem__ __delitem__ __iadd__ append clear extend insert pop remove"
)
WatchedDict = _watched(dict, "__setitem__ __delitem__ __ior__ clear pop popitem setdefault update")
