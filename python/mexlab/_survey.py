"""Surveys: their rows as a table, and their parts on a Dask cluster."""

from __future__ import annotations

import itertools
import tempfile
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _native
from ._request import Request
from ._results import Survey

if TYPE_CHECKING:
    import pandas

# These decide what is done with the rows, and not what the rows are.
LOCAL_FLAGS = {"out", "plot", "color", "format"}

# Enough tasks wait on the scheduler to keep every thread busy, and no more.
TASKS_PER_THREAD = 2


def run(template: str, request: Request, client: Any) -> Survey:
    """Runs a survey here, or through `client`."""
    with tempfile.TemporaryDirectory() as scratch:
        borrows_folder = client is not None and "out" not in dict(request.flags)
        whole = replace(request, flags=[*request.flags, ("out", scratch)]) if borrows_folder else request
        if client is not None and not _fill(template, whole, client):
            # What the cluster did not finish in time must not be solved here instead.
            whole = replace(whole, time_limit="0")
        result = Survey(_native.run("survey", [template], whole))
    if borrows_folder:
        result._forget("out")
    result._read_rows = partial(_rows, template, request.flags)
    return result


def _rows(template: str, flags: list[tuple[str, str]]) -> pandas.DataFrame:
    try:
        import pandas
        import pyarrow  # type: ignore[import-untyped,unused-ignore]  # noqa: F401
    except ImportError as missing:
        raise ImportError("a survey's rows need: pip install 'mexlab[pandas]'") from missing
    with tempfile.TemporaryDirectory() as scratch:
        if "out" not in dict(flags):
            _native.run("survey", [template], Request([*flags, ("out", scratch)]))
        return pandas.read_parquet(dict(flags).get("out", scratch))


def _solve_part(template: str, request: Request, manifest: str, part: int) -> tuple[int, bytes]:
    return part, _native.Survey.solve_part(template, request, manifest, part)


def _fill(template: str, request: Request, client: Any) -> bool:
    """Has the cluster solve the parts that the folder lacks, and says whether there was time for all.

    The parts come back as bytes and are written here, so the workers need no disk.
    """
    from distributed import as_completed

    folder = _native.Survey(template, request)
    missing, manifest = folder.missing_parts(), folder.manifest()
    flags = [flag for flag in request.flags if flag[0] not in LOCAL_FLAGS]
    remote = Request(flags, memory_limit=request.memory_limit, threads=1)
    waiting = iter(missing)
    running: Any = as_completed()  # type: ignore[no-untyped-call,unused-ignore]
    unfinished: set[Any] = set()

    def feed() -> None:
        # Asked each time, since a cluster may grow or shrink.
        room = TASKS_PER_THREAD * max(sum(client.nthreads().values()), 1) - len(unfinished)
        for part in itertools.islice(waiting, max(room, 0)):
            future = client.submit(_solve_part, template, remote, manifest, part, pure=False)
            unfinished.add(future)
            running.add(future)

    try:
        feed()
        for done, future in enumerate(running, 1):
            folder.add_part(*future.result())
            unfinished.discard(future)
            if request.progress:
                request.progress("parts", done, len(missing))
            if folder.is_out_of_time():
                return False
            feed()
        return True
    finally:
        if unfinished:
            client.cancel(list(unfinished))
