"""The package's exceptions, with messages of our own."""

from collections.abc import Iterable
from typing import Any


class DiplomacyException(Exception):
    """The base of all the others."""

    _default_message = "The game could not do that."

    def __init__(self, message: str = "") -> None:
        self.message = str(message or self._default_message).strip()
        super().__init__(self.message)

    def __reduce__(self) -> tuple[Any, ...]:
        # A subclass takes other arguments than its message, so a copy must not call `__init__`.
        return _blank, (type(self), *self.args), vars(self)


def _blank(kind: type[Exception], *args: object) -> Exception:
    return kind.__new__(kind, *args)


class AlreadyScheduledException(DiplomacyException):
    _default_message = "That is on the schedule already."


class NotificationException(DiplomacyException):
    _default_message = "The notification is of no known kind."


class ResponseException(DiplomacyException):
    _default_message = "The request failed."


class AdminTokenException(ResponseException):
    _default_message = "Only an administrator may do this."


class DaidePortException(ResponseException):
    _default_message = "The port for DAIDE cannot be used."


class GameCanceledException(ResponseException):
    _default_message = "The game was called off."


class GameCreationException(ResponseException):
    _default_message = "No more games can be made."


class GameFinishedException(ResponseException):
    _default_message = "The game is over."


class GameIdException(ResponseException):
    _default_message = "No game has this id."


class GameJoinRoleException(ResponseException):
    _default_message = "A player may join a game in one role only."


class GameMasterTokenException(ResponseException):
    _default_message = "Only a game master may do this."


class GameNotPlayingException(ResponseException):
    _default_message = "The game is not under way."


class GameObserverException(ResponseException):
    _default_message = "Observers may not do this."


class GamePlayerException(ResponseException):
    _default_message = "This player is not in the game."


class GameRegistrationPasswordException(ResponseException):
    _default_message = "The game's password is wrong."


class GameRoleException(ResponseException):
    _default_message = "This role may not do that."


class GameSolitaireException(ResponseException):
    _default_message = "A game for one player takes no others."


class GameTokenException(ResponseException):
    _default_message = "The token is not for this game."


class MapIdException(ResponseException):
    _default_message = "No map has this name."


class PasswordException(ResponseException):
    _default_message = "The password is wrong."


class RequestException(ResponseException):
    _default_message = "The request cannot be understood."


class ServerRegistrationException(ResponseException):
    _default_message = "New users are not accepted."


class TokenException(ResponseException):
    _default_message = "The token is not known."


class UserException(ResponseException):
    _default_message = "The user is not known."


class CommonKeyException(DiplomacyException):
    def __init__(self, key: object) -> None:
        super().__init__(f"Both dicts have the key {key}.")


class KeyException(DiplomacyException):
    def __init__(self, key: object) -> None:
        super().__init__(f"The key {key} is not allowed.")


class LengthException(DiplomacyException):
    def __init__(self, expected_length: int, given_length: int) -> None:
        super().__init__(f"The length should be {expected_length}, and is {given_length}.")


class NaturalIntegerException(DiplomacyException):
    def __init__(self, integer_name: str = "") -> None:
        super().__init__(f"{integer_name or 'The number'} is too small.")


class NaturalIntegerNotNullException(NaturalIntegerException):
    """The number must be 1 or more."""


class RandomPowerException(DiplomacyException):
    def __init__(self, nb_powers: int, nb_available_powers: int) -> None:
        super().__init__(f"{nb_powers} powers cannot be drawn from {nb_available_powers}.")


class TypeException(DiplomacyException):
    def __init__(self, expected_type: object, given_type: object) -> None:
        super().__init__(f"The type should be {expected_type}, and is {given_type}.")


class ValueException(DiplomacyException):
    def __init__(self, expected_values: Iterable[object], given_value: object) -> None:
        super().__init__(f"{given_value} is none of {', '.join(map(str, expected_values))}.")


class FolderException(ResponseException):
    def __init__(self, folder_path: object) -> None:
        super().__init__(f"There is no folder {folder_path}.")


class GamePhaseException(ResponseException):
    def __init__(self, expected: object = None, given: object = None) -> None:
        super().__init__(f"The phase should be {expected}, and is {given}.")


class MapPowerException(ResponseException):
    def __init__(self, power_name: object) -> None:
        super().__init__(f"The map has no power {power_name}.")


class ServerDirException(ResponseException):
    def __init__(self, server_dir: object) -> None:
        super().__init__(f"There is no folder {server_dir} for a server.")


class NotOffered(NotImplementedError, AttributeError):
    """The package may have this, but the drop-in has not."""

    def __init__(self, owner: object, name: str = "") -> None:
        super().__init__(
            f"boardjudge's drop-in does not offer {type(owner).__name__}.{name}" if name else owner
        )
