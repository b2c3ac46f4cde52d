"""Models: descriptions of a dict's values, by which they are checked and turned into JSON and back.

A model maps each key to a `ParserType`, or to something that `get_type` makes one of.
"""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from copy import copy
from typing import Any

from .common import assert_no_common_keys, is_dictionary, is_sequence
from .exceptions import TypeException, ValueException

LOGGER = logging.getLogger("diplomacy.utils.parsing")

_Function = Callable[[Any], Any]


def _require(is_met: bool, complaint: str) -> None:
    """The package refuses a faulty model with this class of error."""
    if not is_met:
        raise AssertionError(complaint)


def _check_type(element: object, expected: Any) -> None:
    if not isinstance(element, expected):
        raise TypeException(expected, type(element))


def _unchanged(value: Any) -> Any:
    return value


class ParserType(ABC):
    primitives = (bytes, int, float, bool, str, dict)

    @abstractmethod
    def validate(self, element: Any) -> None:
        """Raises an error unless the element is of this type."""

    def update(self, element: Any) -> Any:
        """The element with its defaults filled in, and in its proper container."""
        return element

    def to_type(self, json_value: Any) -> Any:
        return json_value

    def to_json(self, raw_value: Any) -> Any:
        return raw_value


class PrimitiveType(ParserType):
    def __init__(self, element_type: type) -> None:
        _require(element_type in self.primitives, f"{element_type} is no primitive type")
        self.element_type = element_type

    def __str__(self) -> str:
        return self.element_type.__name__

    def validate(self, element: Any) -> None:
        _check_type(element, self.element_type)


class SequenceOfPrimitivesType(ParserType):
    """Any one of several primitive types."""

    def __init__(self, seq_of_primitives: Iterable[type]) -> None:
        self.seq_of_primitives = tuple(PrimitiveType(it).element_type for it in seq_of_primitives)
        _require(bool(self.seq_of_primitives), "no type is given")

    def __str__(self) -> str:
        return "type in: " + ", ".join(it.__name__ for it in self.seq_of_primitives)

    def validate(self, element: Any) -> None:
        _check_type(element, self.seq_of_primitives)


class EnumerationType(ParserType):
    def __init__(self, enum_values: Iterable[Any]) -> None:
        self.enum_values = set(enum_values)
        is_primitive = all(isinstance(it, self.primitives) for it in self.enum_values)
        _require(bool(self.enum_values) and is_primitive, "give one or more primitive values")

    def __str__(self) -> str:
        return f"in ({', '.join(map(str, sorted(self.enum_values)))})"

    def validate(self, element: Any) -> None:
        if not any(type(element) is type(it) and element == it for it in self.enum_values):
            raise ValueException(self.enum_values, element)

    def to_type(self, json_value: Any) -> Any:
        self.validate(json_value)
        return json_value


class StringableType(ParserType):
    """Written with `str`, and read by the class's `from_string` or else by its constructor."""

    def __init__(self, element_type: Any) -> None:
        self.element_type = element_type
        self.use_from_string = hasattr(element_type, "from_string")

    def __str__(self) -> str:
        return str(self.element_type.__name__)

    def validate(self, element: Any) -> None:
        if not isinstance(element, self.element_type):
            try:
                is_faithful = self.to_json(self.to_type(str(element))) == str(element)
            except Exception:  # noqa: BLE001
                is_faithful = False
            if not is_faithful:
                raise TypeException(self.element_type, type(element))

    def to_type(self, json_value: Any) -> Any:
        read = self.element_type.from_string if self.use_from_string else self.element_type
        return read(json_value)

    def to_json(self, raw_value: Any) -> Any:
        return str(raw_value)


class JsonableClassType(ParserType):
    def __init__(self, jsonable_element_type: Any) -> None:
        _require(
            hasattr(jsonable_element_type, "from_dict"), f"{jsonable_element_type} is no Jsonable"
        )
        self.element_type = jsonable_element_type

    def __str__(self) -> str:
        return str(self.element_type.__name__)

    def validate(self, element: Any) -> None:
        _check_type(element, self.element_type)

    def to_type(self, json_value: Any) -> Any:
        return self.element_type.from_dict(json_value)

    def to_json(self, raw_value: Any) -> Any:
        return raw_value.to_dict()


class ConverterType(ParserType):
    """Accepts whatever a function can turn into the type."""

    def __init__(
        self,
        element_type: Any,
        converter_function: _Function,
        json_converter_function: _Function | None = None,
    ) -> None:
        self.element_type = get_type(element_type)
        self.converter_function = converter_function
        self.json_converter_function = json_converter_function or converter_function

    def validate(self, element: Any) -> None:
        self.element_type.validate(self.converter_function(element))

    def update(self, element: Any) -> Any:
        return self.element_type.update(self.converter_function(element))

    def to_type(self, json_value: Any) -> Any:
        return self.element_type.to_type(self.json_converter_function(json_value))

    def to_json(self, raw_value: Any) -> Any:
        return self.element_type.to_json(raw_value)


class DefaultValueType(ParserType):
    """`None` stands for the default, which is given as JSON."""

    def __init__(self, element_type: Any, default_json_value: Any) -> None:
        self.element_type = get_type(element_type)
        self.default_json_value = default_json_value
        _require(not isinstance(element_type, DefaultValueType), "the type has a default already")
        self.validate(self.to_type(None))

    def __str__(self) -> str:
        return f"{self.element_type} (default {self.default_json_value})"

    def validate(self, element: Any) -> None:
        if element is not None:
            self.element_type.validate(element)

    def update(self, element: Any) -> Any:
        return self.to_type(None) if element is None else self.element_type.update(element)

    def to_type(self, json_value: Any) -> Any:
        value = copy(self.default_json_value) if json_value is None else json_value
        return None if value is None else self.element_type.to_type(value)

    def to_json(self, raw_value: Any) -> Any:
        if raw_value is None:
            return copy(self.default_json_value)
        return self.element_type.to_json(raw_value)


class OptionalValueType(DefaultValueType):
    def __init__(self, element_type: Any) -> None:
        super().__init__(element_type, None)


class SequenceType(ParserType):
    """A list, or what `sequence_builder` makes of one."""

    def __init__(self, element_type: Any, sequence_builder: _Function | None = None) -> None:
        self.element_type = get_type(element_type)
        self.sequence_builder = sequence_builder or _unchanged

    def __str__(self) -> str:
        return f"[{self.element_type}]"

    def validate(self, element: Any) -> None:
        if not is_sequence(element):
            raise TypeException("a sequence", type(element))
        for item in element:
            self.element_type.validate(item)

    def update(self, element: Any) -> Any:
        return self.sequence_builder([self.element_type.update(it) for it in element])

    def to_type(self, json_value: Any) -> Any:
        return self.sequence_builder([self.element_type.to_type(it) for it in json_value])

    def to_json(self, raw_value: Any) -> Any:
        return [self.element_type.to_json(it) for it in raw_value]


class DictType(ParserType):
    """A dict, or what `dict_builder` makes of one. In JSON its keys are strings."""

    def __init__(self, key_type: Any, val_type: Any, dict_builder: _Function | None = None) -> None:
        is_ready = isinstance(key_type, StringableType)
        self.key_type = key_type if is_ready else StringableType(key_type)
        self.val_type = get_type(val_type)
        self.dict_builder = dict_builder or _unchanged

    def __str__(self) -> str:
        return f"{{{self.key_type} => {self.val_type}}}"

    def validate(self, element: Any) -> None:
        if not is_dictionary(element):
            raise TypeException("a dictionary", type(element))
        for key, value in element.items():
            self.key_type.validate(key)
            self.val_type.validate(value)

    def update(self, element: Any) -> Any:
        return self.dict_builder(_convert(element, self.key_type.update, self.val_type.update))

    def to_type(self, json_value: Any) -> Any:
        return self.dict_builder(_convert(json_value, self.key_type.to_type, self.val_type.to_type))

    def to_json(self, raw_value: Any) -> Any:
        return _convert(raw_value, self.key_type.to_json, self.val_type.to_json)


def _convert(items: Any, for_key: _Function, for_value: _Function) -> dict[Any, Any]:
    return {for_key(key): for_value(value) for key, value in items.items()}


class IndexedSequenceType(ParserType):
    """A dict of objects, keyed by their attribute `key_name`. In JSON it is a list."""

    def __init__(self, dict_type: DictType, key_name: str) -> None:
        _require(isinstance(dict_type, DictType), f"{dict_type} is no DictType")
        self.dict_type = dict_type
        self.sequence_type = SequenceType(dict_type.val_type)
        self.key_name = str(key_name)

    def __str__(self) -> str:
        return f"{{{self.dict_type.val_type}.{self.key_name}}}"

    def validate(self, element: Any) -> None:
        self.dict_type.validate(element)

    def update(self, element: Any) -> Any:
        return self.dict_type.update(element)

    def to_type(self, json_value: Any) -> Any:
        objects = self.sequence_type.to_type(json_value)
        return self.update({getattr(it, self.key_name): it for it in objects})

    def to_json(self, raw_value: Any) -> Any:
        return self.sequence_type.to_json(raw_value.values())


def get_type(desired_type: Any) -> ParserType:
    """Accepts a `ParserType`, a primitive type, or several primitive types in a list, tuple or set."""
    if isinstance(desired_type, ParserType):
        return desired_type
    if isinstance(desired_type, list | tuple | set):
        return SequenceOfPrimitivesType(desired_type)
    return PrimitiveType(desired_type)


def to_type(json_value: Any, parser_type: Any) -> Any:
    return get_type(parser_type).to_type(json_value)


def to_json(raw_value: Any, parser_type: Any) -> Any:
    return get_type(parser_type).to_json(raw_value)


def update_model(
    model: dict[str, Any], additional_keys: dict[str, Any], allow_duplicate_keys: bool = True
) -> dict[str, Any]:
    """A new model with the keys of both."""
    if not allow_duplicate_keys:
        assert_no_common_keys(model, additional_keys)
    return model | additional_keys


def extend_model(model: dict[str, Any], additional_keys: dict[str, Any]) -> dict[str, Any]:
    return update_model(model, additional_keys, allow_duplicate_keys=False)


def validate_data(data: dict[str, Any], model: dict[str, Any]) -> None:
    """A missing key counts as `None`, and keys that the model lacks are ignored."""
    _require(isinstance(data, dict), f"{data!r} is no dict")
    for key, parser_type in model.items():
        try:
            get_type(parser_type).validate(data.get(key))
        except (TypeException, ValueException) as error:
            error.message = f"{key}: {error.message}"
            error.args = (error.message,)
            raise


def update_data(data: dict[str, Any], model: dict[str, Any]) -> dict[str, Any]:
    """Fills in the defaults, in place."""
    for key, parser_type in model.items():
        data[key] = get_type(parser_type).update(data.get(key))
    return data
