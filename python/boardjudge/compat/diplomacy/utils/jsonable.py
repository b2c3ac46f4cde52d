"""A base class for objects that a model turns into JSON and back."""

import json
import logging
from typing import Any, ClassVar

from . import parsing
from .exceptions import TypeException

LOGGER = logging.getLogger("diplomacy.utils.jsonable")

_MODELS: dict[type, dict[str, Any]] = {}


class Jsonable:
    """A subclass names its attributes and their types in `model`, as `parsing` describes."""

    __slots__ = ()
    model: ClassVar[dict[str, Any]] = {}

    def __init__(self, **kwargs: Any) -> None:
        """Checks and sets each attribute of the model. Other keywords are ignored."""
        model = self.get_model()
        parsing.validate_data(kwargs, model)
        parsing.update_data(kwargs, model)
        for key in model:
            setattr(self, key, kwargs[key])

    def json(self) -> str:
        return json.dumps(self.to_dict(), separators=(",", ":"))

    def to_dict(self) -> dict[str, Any]:
        model = self.get_model()
        return {key: parsing.to_json(getattr(self, key), kind) for key, kind in model.items()}

    @classmethod
    def from_dict(cls, json_dict: dict[str, Any]) -> Any:
        if not isinstance(json_dict, dict):
            raise TypeException(dict, type(json_dict))
        given = dict(json_dict)
        cls.update_json_dict(json_dict)
        model = cls.get_model()
        return cls(**{key: parsing.to_type(given.get(key), kind) for key, kind in model.items()})

    @classmethod
    def update_json_dict(cls, json_dict: dict[str, Any]) -> None:
        """A hook of `from_dict`. As in the package, keys that it sets do not reach the new object."""

    @classmethod
    def build_model(cls) -> dict[str, Any]:
        """A subclass may override this to compute its model. It is called once."""
        return cls.model

    @classmethod
    def get_model(cls) -> dict[str, Any]:
        if cls not in _MODELS:
            _MODELS[cls] = cls.build_model()
        return _MODELS[cls]
