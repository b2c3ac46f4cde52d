"""Games as NumPy arrays: many stepped in one call, recorded ones, and many plans on one position."""

from ._batch import Batch, SparseMask, Step
from ._plans import Outcomes, PlanFault, PlanJudge
from ._recorded import RecordedPhases, recorded_phases

__all__ = [
    "Batch",
    "Outcomes",
    "PlanFault",
    "PlanJudge",
    "RecordedPhases",
    "SparseMask",
    "Step",
    "recorded_phases",
]
