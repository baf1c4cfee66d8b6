"""`cached_property` without the lock that Python 3.11 takes, which costs more than most of what it guards."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):
    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self._name = compute, compute.__name__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        value = self._compute(instance)
        setattr(instance, self._name, value)
        return value
