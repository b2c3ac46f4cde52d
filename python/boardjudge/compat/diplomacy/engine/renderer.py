"""A game as SVG."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..utils.exceptions import NotOffered

if TYPE_CHECKING:
    from .game import Game

ARMY = "Army"
FLEET = "Fleet"
# The layers of the package's artwork.
LAYER_ORDER = "OrderLayer"
LAYER_UNIT = "UnitLayer"
LAYER_DISL = "DislodgedUnitLayer"


class Renderer:
    def __init__(self, game: "Game", svg_path: str | None = None) -> None:
        if svg_path:
            raise NotOffered("boardjudge's drop-in draws its own maps, and takes no svg_path")
        self.game = game

    @property
    def xml_map(self) -> str:
        """The map as SVG, without orders."""
        return self.render(incl_orders=False)

    def render(
        self,
        incl_orders: bool = True,
        incl_abbrev: bool = False,
        output_format: str = "svg",
        output_path: str | None = None,
    ) -> str:
        """Provinces have their codes if `incl_abbrev`, and otherwise their names."""
        if output_format != "svg":
            raise ValueError('only "svg" is offered here; a boardjudge.Game also draws PNG')
        svg = self.game._current_board().svg(bool(incl_orders), bool(incl_abbrev))
        if output_path:
            Path(output_path).write_text(svg, "utf-8")
        return svg
