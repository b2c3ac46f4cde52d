"""A checksum of an agent, by which a tournament's folder knows that the agent has changed.

It covers the agent's code, and the functions, classes and data that the code refers to. It leaves
out names, line numbers and addresses, so the same agent has the same checksum in the next run.
"""

from __future__ import annotations

import argparse
import hashlib
import site
import sys
import sysconfig
from collections import deque
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import partial
from numbers import Number
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

_PLAIN = (type(None), Number, str, bytes, bytearray, range, Enum, PurePath)
_LIBRARY_FOLDERS = (
    sysconfig.get_path("stdlib"),
    sysconfig.get_path("purelib"),
    sysconfig.get_path("platlib"),
    site.getusersitepackages(),
)
#: What Python keeps in a class for its own purposes.
_BOOKKEEPING = {"__doc__", "__module__", "__firstlineno__", "__slotnames__", "__annotations__"}


def checksum(agent: object) -> str:
    digest = hashlib.sha256()
    # The objects are kept so that no other takes the same id.
    seen: dict[int, object] = {}
    waiting = [agent]
    while waiting:
        value = waiting.pop()
        if isinstance(value, _PLAIN):
            digest.update(value if isinstance(value, bytes) else ascii(value).encode())
        elif id(value) not in seen:
            seen[id(value)] = value
            parts = list(_parts(value, is_the_agent=value is agent))
            digest.update(f"{type(value).__name__}[{len(parts)}]".encode())
            waiting += parts
        digest.update(b",")
    return digest.hexdigest()[:16]


def _parts(value: Any, is_the_agent: bool) -> Iterator[object]:
    if isinstance(value, CodeType):
        yield from (value.co_code, *value.co_names, *value.co_consts)
    elif isinstance(value, FunctionType):
        yield from _function_parts(value, is_the_agent)
    elif isinstance(value, MethodType):
        yield from (value.__func__, value.__self__)
    elif isinstance(value, partial):
        yield from (value.func, *value.args, value.keywords)
    elif isinstance(value, staticmethod | classmethod):
        yield value.__func__
    elif isinstance(value, property):
        yield value.fget
    elif isinstance(value, ModuleType):
        yield value.__name__
    elif isinstance(value, type):
        yield from _class_parts(value, is_the_agent)
    elif isinstance(value, Mapping):
        yield from (part for item in value.items() for part in item)
    elif isinstance(value, list | tuple | deque):
        yield from value
    elif isinstance(value, set | frozenset):
        yield from sorted(ascii(item) for item in value if isinstance(item, (*_PLAIN, tuple)))
    else:
        yield from _object_parts(value, is_the_agent)


def _function_parts(function: FunctionType, is_the_agent: bool) -> Iterator[object]:
    yield from (function.__code__, *(function.__defaults__ or ()), function.__kwdefaults__)
    used = []
    for cell in function.__closure__ or ():
        try:
            used.append(cell.cell_contents)
        except ValueError:
            used.append(None)
    names = list(_names(function.__code__))
    if is_the_agent or not _is_library(function.__module__):
        used += [function.__globals__[name] for name in names if name in function.__globals__]
    yield from used
    # Of the user's own modules, what the function may take from them.
    modules = [it for it in used if isinstance(it, ModuleType)]
    for module in modules:
        if not _is_library(module.__name__):
            members = [vars(module)[name] for name in names if name in vars(module)]
            modules += [it for it in members if isinstance(it, ModuleType) and it not in modules]
            yield from members


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _class_parts(kind: type, is_the_agent: bool) -> Iterator[object]:
    if is_the_agent or not _is_library(kind.__module__):
        yield {name: it for name, it in vars(kind).items() if name not in _BOOKKEEPING}
        yield from kind.__bases__
    else:
        yield kind.__qualname__


def _object_parts(value: Any, is_the_agent: bool) -> Iterator[object]:
    """A library's objects, such as clients and loggers, count only if they hold weights or settings."""
    kind = type(value)
    yield kind
    if hasattr(kind, "state_dict"):
        yield value.state_dict()
    if hasattr(kind, "tobytes"):
        yield value.tobytes()
    elif hasattr(kind, "tolist"):
        yield value.tolist()
    attributes = getattr(value, "__dict__", {})
    is_settings = isinstance(value, SimpleNamespace | argparse.Namespace)
    if is_the_agent or is_settings or not _is_library(kind.__module__):
        yield attributes
        yield from (getattr(value, name, None) for name in getattr(kind, "__slots__", ()))
    else:
        yield attributes.get("__wrapped__")


def _is_library(module: str | None) -> bool:
    if module in sys.builtin_module_names:
        return True
    file = getattr(sys.modules.get(module or ""), "__file__", None)
    return module != "__main__" and isinstance(file, str) and file.startswith(_LIBRARY_FOLDERS)
