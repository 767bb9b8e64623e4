"""A priority queue of numbered items in arrays: a binary heap that knows each item's place."""

from typing import NamedTuple

import numpy as np

from gridkit.plugin import Floats, Ints


class Queue(NamedTuple):
    items: Ints
    """The heap, from place 1. items[0] is its size."""
    priorities: Floats
    """By place."""
    places: Ints
    """By item; 0 if it is not queued."""


def new_queue(capacity: int) -> Queue:
    return Queue(np.zeros(capacity + 1, int), np.zeros(capacity + 1), np.zeros(capacity, int))


def push(queue: Queue, item: int, priority: float) -> None:
    """Add an item, or raise its priority."""
    place = queue.places[item]
    if place == 0:
        queue.items[0] += 1
        place = queue.items[0]
    elif priority <= queue.priorities[place]:
        return
    while place > 1 and queue.priorities[place >> 1] < priority:
        _put(queue, place, queue.items[place >> 1], queue.priorities[place >> 1])
        place >>= 1
    _put(queue, place, item, priority)


def pop(queue: Queue) -> int:
    """Take the item with the highest priority."""
    top: int = queue.items[1]
    size = queue.items[0] - 1
    queue.items[0] = size
    item, priority = queue.items[size + 1], queue.priorities[size + 1]
    place, child = 1, 2
    while child <= size:
        child += int(child < size and queue.priorities[child + 1] > queue.priorities[child])
        if queue.priorities[child] <= priority:
            break
        _put(queue, place, queue.items[child], queue.priorities[child])
        place, child = child, 2 * child
    _put(queue, place, item, priority)
    queue.places[top] = 0
    return top


def _put(queue: Queue, place: int, item: int, priority: float) -> None:
    queue.items[place], queue.priorities[place], queue.places[item] = item, priority, place
