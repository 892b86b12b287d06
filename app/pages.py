"""HTML for reports and the inspector, from the templates in resources/templates."""

import base64
import functools
from pathlib import Path
from typing import Any

import jinja2

from softclust import resources
from softclust.app.files import atomic_write
from softclust.app.wording import number, percent
from softclust.widgets.palette import cluster_colour


def render(template: str, /, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


def prepare(*templates: str) -> None:
    """Compile templates ahead of their first use."""
    for template in templates:
        _environment().get_template(template)


def write_page(template: str, path: Path, source: Path | None, /, **values: Any) -> None:
    """Render a template that extends page.html, never over the file `source`."""
    page = render(template, **values)
    with atomic_write(path, source) as temporary:
        temporary.write_text(page, encoding="utf-8", errors="replace")


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(resources.__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "png": lambda data: "data:image/png;base64," + base64.b64encode(data).decode(),
        "number": number,
        "percent": percent,
        "whole": "{:,}".format,
        "colour": cluster_colour,
    }
    return environment
