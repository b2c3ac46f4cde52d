"""The triangle that the package draws round a convoying fleet. Renderers use it to end their arrows."""

_Point = tuple[float, float]


class EquilateralTriangle:
    """The corners are `a` at the top, `b` at the right and `c` at the left, and `o` is the centre."""

    def __init__(
        self,
        x_top: float,
        y_top: float,
        x_right: float,
        y_right: float,
        x_left: float,
        y_left: float,
    ) -> None:
        if not (y_top < y_left == y_right and x_left < x_top < x_right):
            raise AssertionError("the base must be level, with the top above it; y grows downwards")
        self.x_a, self.y_a = x_top, y_top
        self.x_b, self.y_b = x_right, y_right
        self.x_c, self.y_c = x_left, y_left
        self.height = y_left - y_top
        self.x_o, self.y_o = x_top, y_top + 2 * self.height / 3
        # Each sloping side is the line y = a * x + b.
        self.line_ab_a = self.height / (x_right - x_top)
        self.line_ab_b = y_right - x_right * self.line_ab_a
        self.line_ac_a = self.height / (x_left - x_top)
        self.line_ac_b = y_left - x_left * self.line_ac_a

    def intersection(self, x_m: float, y_m: float) -> _Point:
        """Where a ray from the centre through this point meets the outline."""
        across, down = x_m - self.x_o, y_m - self.y_o
        if not across and not down:
            return x_m, y_m
        crossings = []
        for slope, offset in (
            (self.line_ab_a, self.line_ab_b),
            (self.line_ac_a, self.line_ac_b),
            (0, self.y_b),
        ):
            if closing := down - slope * across:
                share = (slope * self.x_o + offset - self.y_o) / closing
                crossings.append((share, (self.x_o + share * across, self.y_o + share * down)))
        return min(it for it in crossings if it[0] > 0)[1]
