"""Sharing pages among threads. ONNX Runtime lets go of Python's lock, so one model serves every core."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def map_in_threads(job: Callable[[Task], Result], tasks: Iterable[Task], threads: int) -> Iterator[Result]:
    """Yields the results in order.

    The tasks are made in the caller's thread, as PDFium requires, and only just ahead of their turn, since
    each holds a picture. `Executor.map` would make them all at once.
    """
    pool = ThreadPoolExecutor(threads)
    started: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            started.append(pool.submit(job, task))
            if len(started) > 2 * threads:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
