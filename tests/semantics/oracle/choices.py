"""Nondeterminism: code is run again from its start for each way in which it can choose."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

MOST_WAYS = 200
T = TypeVar("T")


class Unspecified(Exception):
    """The manual allows more than one meaning for this model."""


class TooLarge(Exception):
    """The model is more than this oracle can explore in good time."""


class Disabled(Exception):
    """The step has come to an `await` that is false, or has nothing to choose."""


class Choices:
    def __init__(self, script: list[int]) -> None:
        self.script = script
        self.made: list[int] = []
        self.untried: list[list[int]] = []

    def pick(self, options: Sequence[T]) -> T:
        if not options:
            raise Disabled
        if len(self.made) < len(self.script):
            self.made.append(self.script[len(self.made)])
        else:
            self.untried += [[*self.made, other] for other in range(1, len(options))]
            self.made.append(0)
        return options[self.made[-1]]


def every_way() -> Iterator[Choices]:
    """The caller runs its code once with each."""
    scripts: list[list[int]] = [[]]
    for script in scripts:
        if len(scripts) > MOST_WAYS:
            raise TooLarge
        choices = Choices(script)
        yield choices
        scripts += choices.untried
