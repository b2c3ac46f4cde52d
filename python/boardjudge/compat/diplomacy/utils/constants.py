"""The package's defaults."""

DEFAULT_GAME_RULES = ("SOLITAIRE", "NO_PRESS", "IGNORE_ERRORS", "POWER_CHOICE")

# Only the package's server and client act on these, but programs use them as defaults of their own.
ATTEMPT_DELAY_SECONDS = 5
DEFAULT_BACKUP_DELAY_SECONDS = 600
DEFAULT_HOST = "localhost"
DEFAULT_PING_SECONDS = 30
DEFAULT_PORT = 8432
DEFAULT_SSL_PORT = 8433
NB_CONNECTION_ATTEMPTS = 12
PRIVATE_BOT_TIMEOUT_SECONDS = 60
REQUEST_TIMEOUT_SECONDS = 30


class OrderSettings:
    """The values of `Power.order_is_set`."""

    ORDER_NOT_SET = 0
    ORDER_SET_EMPTY = 1
    ORDER_SET = 2
    ALL_SETTINGS = {ORDER_NOT_SET, ORDER_SET_EMPTY, ORDER_SET}  # noqa: RUF012
