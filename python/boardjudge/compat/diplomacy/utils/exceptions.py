"""The package's exceptions."""


class DiplomacyException(Exception):
    def __init__(self, message: str = "") -> None:
        super().__init__(message)
        self.message = message


class ResponseException(DiplomacyException):
    pass


class MapPowerException(ResponseException):
    pass


class NotOffered(NotImplementedError, AttributeError):
    """The package may have this, but the drop-in has not."""

    def __init__(self, owner: object, name: str = "") -> None:
        super().__init__(
            f"boardjudge's drop-in does not offer {type(owner).__name__}.{name}" if name else owner
        )
