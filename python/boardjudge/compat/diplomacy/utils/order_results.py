"""The words for what came of an order."""


class OrderResult(str):
    """A string that also has a number."""

    code: int

    def __new__(cls, code: int, message: str) -> "OrderResult":  # noqa: PYI034
        result = super().__new__(cls, message)
        result.code = code
        return result

    @property
    def message(self) -> str:
        return str(self)

    def __getnewargs__(self) -> tuple[int, str]:  # type: ignore[override]
        return self.code, self.message

    def __repr__(self) -> str:
        return f"{self.code}:{self}"


OK = OrderResult(0, "")
NO_CONVOY = OrderResult(10001, "no convoy")
BOUNCE = OrderResult(10002, "bounce")
VOID = OrderResult(10003, "void")
CUT = OrderResult(10004, "cut")
DISLODGED = OrderResult(10005, "dislodged")
DISRUPTED = OrderResult(10006, "disrupted")
DISBAND = OrderResult(10007, "disband")
MAYBE = OrderResult(10008, "maybe")
