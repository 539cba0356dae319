"""Formulas, properties of steps and a refinement in one model, since each adds to what the search keeps."""

from generators.formulas import Formulas
from generators.refinements import Refinements
from generators.step_properties import StepProperties
from language import syntax as s


class Combined(Formulas, StepProperties, Refinements):
    def claims(self) -> list[s.Tree]:
        return [*Refinements.claims(self), self.of_steps(), self.of_steps(), self.simple(), self.telling()]
