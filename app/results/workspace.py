"""`.softclust` files: a zip of JSON, Arrow tables and NumPy arrays. Nothing in one is executed."""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from softclust import __version__
from softclust.algorithms.errors import InputError
from softclust.algorithms.fcm.settings import MAX_CLUSTERS
from softclust.algorithms.progress import Progress, silent
from softclust.app.data.store import table_from_parts, table_to_parts
from softclust.app.data.table import Table
from softclust.app.files import atomic_write
from softclust.app.results.kinds import result_type
from softclust.app.results.result import Result

SUFFIX = ".softclust"
_VERSION = 1
_MANIFEST = "workspace.json"


@dataclass(frozen=True)
class Workspace:
    table: Table
    results: tuple[Result, ...] = ()  # at most one for each algorithm; the first is the model
    steps: dict[str, int] = field(default_factory=dict)  # where each algorithm's playback stood


def is_workspace(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save_workspace(workspace: Workspace, path: Path, progress: Progress = silent) -> None:
    # A result can be older than the latest change of roles, and so have a table of its own.
    tables = list(dict.fromkeys([workspace.table, *(each.table for each in workspace.results)]))
    manifest: dict[str, Any] = {"version": _VERSION, "written_by": __version__}
    manifest |= {"steps": workspace.steps, "tables": [], "results": []}
    with (
        atomic_write(path, workspace.table.path) as temporary,
        zipfile.ZipFile(temporary, "w") as archive,
    ):
        for index, table in enumerate(tables):
            facts, parts = table_to_parts(table)
            manifest["tables"].append(facts)
            for number, part in enumerate(parts):
                progress("Saving", 0.6 * number / facts["parts"])
                archive.writestr(f"table-{index}/{number}.arrow", part)
        for result in workspace.results:
            progress("Saving", 0.6)
            model, arrays = result.to_parts()
            manifest["results"].append(
                {
                    "algorithm": result.algorithm,
                    "table": tables.index(result.table),
                    "names": dict(result.edited_names),
                    "hues": result.kept_hues,
                    "model": model,
                }
            )
            for name, array in arrays.items():
                progress("Saving", 0.8)
                with archive.open(
                    f"{result.algorithm}/{name}.npy", "w", force_zip64=True
                ) as member:
                    np.save(member, array, allow_pickle=False)
        archive.writestr(_MANIFEST, json.dumps(manifest, indent=1))


def open_workspace(path: Path, progress: Progress = silent) -> Workspace:
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive, path, progress)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"Could not open {path}: {error.strerror}. Check the name.") from None
    except _Newer:
        raise
    except (
        *(zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, OverflowError),
        *(LookupError, TypeError, ValueError, AttributeError),
    ) as error:
        raise InputError(
            f"{path.name} is damaged, or is not a Softclust workspace. "
            "Open a backup, or fit the data again and save it."
        ) from error


class _Newer(InputError):
    pass


def _read(archive: zipfile.ZipFile, path: Path, progress: Progress) -> Workspace:
    # Nothing that we write is compressed, so no member can unpack to more than the file's size.
    if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
        raise ValueError("a compressed member")
    manifest = json.loads(archive.read(_MANIFEST))
    if manifest["version"] > _VERSION:
        raise _Newer(f"{path.name} was saved by a newer Softclust. Update Softclust to open it.")

    def read(name: str) -> bytes:
        progress("Opening", 0)
        return archive.read(name)  # which checks its CRC

    tables = [
        table_from_parts(facts, (read(f"table-{index}/{n}.arrow") for n in range(facts["parts"])))
        for index, facts in enumerate(manifest["tables"])
    ]
    results = []
    for saved in manifest["results"]:
        arrays = {
            Path(name).stem: np.load(io.BytesIO(read(name)), allow_pickle=False)
            for name in archive.namelist()
            if name.startswith(saved["algorithm"] + "/")
        }
        kind = result_type(saved["algorithm"])
        result = kind.from_parts(tables[saved["table"]], saved["model"], arrays, progress)
        names = {range(result.count)[int(i)]: str(name) for i, name in saved["names"].items()}
        hues = tuple(range(MAX_CLUSTERS).index(hue) for hue in saved.get("hues", ()))
        if len(hues) not in (0, result.count):
            raise ValueError("the colours do not fit the clusters")
        results.append(replace(result, edited_names=names, kept_hues=hues))
    steps = {str(name): int(step) for name, step in manifest["steps"].items()}
    return Workspace(tables[0], tuple(results), steps)
