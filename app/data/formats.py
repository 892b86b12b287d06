"""Opening a file of any supported format as a grid of cells."""

import codecs
import gzip
import io
import itertools
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from softclust.algorithms.errors import InputError
from softclust.algorithms.progress import Progress, part_of
from softclust.app.data.delimited import read_delimited
from softclust.app.data.grid import Grid, check_bytes, check_shape
from softclust.app.data.table import Kind, Reading, ReadOptions, quoted

# What spreadsheets and their users' systems write.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "cp949", "gb18030", "big5hkscs"),
)
_PIECE_BYTES = 250_000  # copying one holds the GIL, which a repaint needs many times
_LOOK_AHEAD_BYTES = 4_000_000
_ARFF_START = re.compile(rb"(?i)(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*[\r\n])*+@relation\s")
_NOT_A_TABLE = (
    "The file is binary, not a table. Save the data as CSV, xlsx, ods, Parquet or ARFF; "
    "if it is text, set its encoding."
)


def open_grid(path: Path, options: ReadOptions, progress: Progress) -> Grid:
    """The format is told by the content, because names often lie."""
    loading, decoding, progress = (part_of(progress, "Reading", part, 3) for part in range(3))
    data = _load(path, loading)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from softclust.app.data.workbooks import read_workbook

        return read_workbook(data, options.sheet, progress)
    if data.startswith(b"PAR1") and b"\0" in data:
        return _read_parquet(data, progress)
    encoding = options.encoding or _detect_encoding(data)
    data = _as_utf8(data, encoding, decoding)
    if _ARFF_START.match(data[:_LOOK_AHEAD_BYTES]):
        from softclust.app.data.arff import read_arff

        grid = read_arff(data, progress)
    elif re.match(rb'(?i)(\xef\xbb\xbf)?\s*(<\?xml|<!doctype|<html|<table|\[?\s*\{\s*")', data):
        raise InputError("The file holds JSON, XML or HTML, not a table. Save the data as CSV.")
    else:
        grid = read_delimited(data, options, progress)
    return replace(grid, reading=replace(grid.reading, encoding=encoding))


def _load(path: Path, progress: Progress) -> bytes:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Choose a file in it.")
    try:
        size = path.stat().st_size
        check_bytes(size)
        with path.open("rb") as file:
            packed = file.peek(2).startswith(b"\x1f\x8b")
            stream = gzip.GzipFile(fileobj=file) if packed else file
            content = io.BytesIO()
            while piece := stream.read(_PIECE_BYTES):
                content.write(piece)
                check_bytes(content.tell())
                progress("Opening", file.tell() / size if size else 0)
            return content.getvalue()
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and folder.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path.name} is a damaged gzip file. Get a fresh copy.") from None
    except OSError as error:
        raise InputError(
            f"Could not read {path.name}: {error.strerror}. Check that you may read it, "
            "and that no other program has it locked."
        ) from None


def _detect_encoding(data: bytes) -> str:
    import chardet

    # Plain ASCII tells chardet nothing, and it holds the GIL while it reads.
    telling = (piece for piece in _pieces(data) if not piece.isascii() or 0 in piece)
    sample = b"".join(itertools.islice(telling, 100))
    found = chardet.detect(
        sample, max_bytes=1_000_000, include_encodings=_ENCODINGS, compat_names=False
    )
    if found["encoding"] is None:
        raise InputError(_NOT_A_TABLE)
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def _pieces(data: bytes) -> Iterator[bytes]:
    """A few whole lines at a time, so that no character is cut."""
    stream = io.BytesIO(data)
    while piece := stream.read(8000):
        yield piece + stream.readline(_LOOK_AHEAD_BYTES)


def _as_utf8(data: bytes, encoding: str, progress: Progress) -> bytes:
    try:
        "a".encode(encoding)  # refuses codecs that are not for text, too
    except (LookupError, ValueError):
        raise InputError(
            f"{quoted(encoding)} is not a known encoding. Try utf-8, utf-16 or cp1252."
        ) from None
    decoder = codecs.getincrementaldecoder(encoding)()
    unchanged = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
    result = io.BytesIO()
    for start in range(0, len(data), _PIECE_BYTES):
        progress("Opening", start / len(data))
        end = start + _PIECE_BYTES
        try:
            text = decoder.decode(data[start:end], final=end >= len(data))
            if not unchanged:
                result.write(text.encode())
        except UnicodeError:
            raise InputError(f"The file is not {encoding} text. Set another encoding.") from None
    return data if unchanged else result.getvalue()


def _read_parquet(data: bytes, progress: Progress) -> Grid:
    try:
        scan = pl.scan_parquet(io.BytesIO(data))
        check_shape(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        frame = scan.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise InputError("The Parquet file is damaged or cut short. Get a fresh copy.") from None
    columns = []
    kinds: dict[str, Kind] = {}
    for index, column in enumerate(frame.get_columns()):
        progress("Reading", index / frame.width)
        if column.dtype in (pl.Categorical, pl.Enum):
            kinds[column.name] = "category"
        if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration):
            kinds[column.name] = "text"
            texts = [None if value is None else str(value) for value in column.to_list()]
            column = pl.Series(column.name, texts, pl.String)
        columns.append(column if column.dtype.is_numeric() else column.cast(pl.String))
    return Grid(pl.DataFrame(columns), None, Reading("parquet"), frame.columns, kinds)
