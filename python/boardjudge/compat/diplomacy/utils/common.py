"""Small helpers for names, times and types, and the string with a code that results and errors are."""

import os
import re
import time
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

from .exceptions import CommonKeyException

EPOCH = datetime(1970, 1, 1)
REGEX_CONSECUTIVE_UPPER_CASES = re.compile("[A-Z]{2,}")
REGEX_LOWER_THEN_UPPER_CASES = re.compile("([a-z0-9])([A-Z])")
REGEX_UNDERSCORE_THEN_LETTER = re.compile("_([a-z])")
REGEX_START_BY_LOWERCASE = re.compile("^[a-z]")

_DICT_METHODS = "__bool__ __contains__ __getitem__ __iter__ __len__ items keys values"


def generate_token(n_bytes: int = 128) -> str:
    """Random bytes, in hexadecimal."""
    return os.urandom(n_bytes).hex()


def timestamp_microseconds() -> int:
    """The time since the start of 1970."""
    return time.time_ns() // 1000


def is_dictionary(dict_to_check: object) -> bool:
    """Whether it is a dict, or has a dict's methods for reading."""
    return isinstance(dict_to_check, dict) or all(
        hasattr(dict_to_check, method) for method in _DICT_METHODS.split()
    )


def is_sequence(seq_to_check: object) -> bool:
    """Whether it can be iterated, and is neither a string nor a dictionary."""
    is_excluded = isinstance(seq_to_check, str) or is_dictionary(seq_to_check)
    return hasattr(seq_to_check, "__iter__") and not is_excluded


def camel_case_to_snake_case(name: str) -> str:
    return re.sub("(?<=[A-Za-z0-9])(?=[A-Z])", "_", name).lower()


def snake_case_to_upper_camel_case(name: str) -> str:
    return re.sub("(?:^|_)([a-z])", lambda match: match[1].upper(), name)


def assert_no_common_keys(dict1: Iterable[Any], dict2: Iterable[Any]) -> None:
    for key in dict1:
        if key in dict2:
            raise CommonKeyException(key)


def to_string(element: object) -> str:
    """As `str`, but in quotes of the other kind if the text contains a quote."""
    text = str(element)
    if '"' in text:
        return f"'{text}'"
    return f'"{text}"' if "'" in text else text


def str_cmp_class(compare_function: Callable[[str, str], int]) -> type:
    """A class of strings that compare by this function, which is negative if its first comes first."""

    class StringComparator:
        def __init__(self, value: object) -> None:
            self.value = str(value)

        def __repr__(self) -> str:
            return repr(self.value)

        def __str__(self) -> str:
            return self.value

        def __hash__(self) -> int:
            return hash(self.value)

        def __eq__(self, other: object) -> bool:
            return compare_function(self.value, str(other)) == 0

        def __lt__(self, other: object) -> bool:
            return compare_function(self.value, str(other)) < 0

    StringComparator.__name__ += str(id(compare_function))
    return StringComparator


class StringableCode(str):
    """A message with a number. It equals its message, and anything of this class with its number."""

    code: int | None = None

    def __new__(cls, code: int | str | None, message: str | None = None) -> "StringableCode":  # noqa: PYI034
        """A text alone, such as `10004:cut`, is read as both."""
        if isinstance(code, str) or message is None:
            number, _, rest = str(code).partition(":")
            code, message = (int(number), rest) if number.isdecimal() else (None, str(code))
        made = super().__new__(cls, message)
        made.code = code
        return made

    @property
    def message(self) -> str:
        return str(self)

    def format(self, *values: object) -> "StringableCode":  # type: ignore[override]
        return StringableCode(self.code, self.message.format(*values))

    def __mod__(self, values: object) -> "StringableCode":
        return StringableCode(self.code, self.message % values)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, StringableCode):
            return self.code == other.code
        return str.__eq__(self, str(other))

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __bool__(self) -> bool:
        """True even if the message is empty, as in the package."""
        return True

    def __repr__(self) -> str:
        return f"{self.code}:{self}"

    def __reduce__(self) -> tuple[Any, ...]:
        return str.__new__, (type(self), self.message), vars(self)
