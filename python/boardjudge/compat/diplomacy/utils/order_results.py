"""The words for what came of an order."""

from typing import cast

from .common import StringableCode

ORDER_RESULT_OFFSET = 10000


class OrderResult(StringableCode):
    def __new__(cls, code: int, message: str) -> "OrderResult":  # noqa: PYI034
        return cast(OrderResult, super().__new__(cls, code, message))


OK = OrderResult(0, "")
NO_CONVOY = OrderResult(10001, "no convoy")
BOUNCE = OrderResult(10002, "bounce")
VOID = OrderResult(10003, "void")
CUT = OrderResult(10004, "cut")
DISLODGED = OrderResult(10005, "dislodged")
DISRUPTED = OrderResult(10006, "disrupted")
DISBAND = OrderResult(10007, "disband")
MAYBE = OrderResult(10008, "maybe")
