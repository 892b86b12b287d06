"""Any widget as an SVG file."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QBuffer, QPoint, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from softclust.widgets.pictures import png_bytes
from softclust.widgets.theme import theme

_STAND_IN = "stands for"
_set_aside: list[list[QImage]] = []  # for the SVG that is being drawn, if one is


def svg_of(widget: QWidget) -> Callable[[], bytes]:
    """Draw now. The function that comes back finishes the file, and is safe on any thread."""
    _set_aside.append([])
    try:
        whole = _alone(widget, on_canvas=True)
        draft = b"".join([whole.removesuffix(b"</svg>\n"), *_parts(widget, "part"), b"</svg>\n"])
    finally:
        images = _set_aside.pop()
    return partial(_finished, draft, images)


def draw_pixels(painter: QPainter, area: QRectF, image: QImage) -> None:
    """Draw a large image. An SVG gets a stand-in for now: compressing the image would stall."""
    if _set_aside:
        images = _set_aside[-1]
        images.append(image.copy())
        image = image.copy(0, 0, 1, 1)
        image.setText(_STAND_IN, str(len(images) - 1))
    painter.drawImage(area, image)


def _alone(widget: QWidget, on_canvas: bool = False) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(widget.size())
    generator.setViewBox(widget.rect())
    generator.setResolution(widget.logicalDpiX())
    generator.setTitle(widget.accessibleName())
    generator.setDescription("Drawn by Softclust")
    with QPainter(generator) as painter:
        if on_canvas:
            painter.fillRect(widget.rect(), theme().canvas)
        QWidget.render(widget, painter, QPoint(), renderFlags=QWidget.RenderFlag(0))
    return bytes(buffer.data().data())


def _parts(widget: QWidget, name: str) -> Iterator[bytes]:
    """A group for each child. Drawing them itself, Qt would not move their clip paths along."""
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    for index, child in enumerate(children):
        if child.isHidden() or child.isWindow() or child.size().isEmpty():
            continue
        own = f"{name}-{index}"
        x, y, width, height = child.x(), child.y(), child.width(), child.height()
        yield (
            f'<defs><clipPath id="{own}"><rect width="{width}" height="{height}"/></clipPath>'
            f'</defs><g transform="translate({x},{y})" clip-path="url(#{own})">'
        ).encode()
        body = _alone(child).partition(b"</desc>")[2]
        yield re.sub(
            rb' id="|="url\(#', rb"\g<0>%b-" % own.encode(), body.removesuffix(b"</svg>\n")
        )
        yield from _parts(child, own)
        yield b"</g>"


def _finished(draft: bytes, images: list[QImage]) -> bytes:
    def real_image(found: re.Match[bytes]) -> bytes:
        number = QImage.fromData(b64decode(found[0])).text(_STAND_IN)
        return b64encode(png_bytes(images[int(number)])) if number else found[0]

    # Qt's names for the system's fonts mean nothing to a browser, which would fall back on a serif.
    draft = re.sub(rb'(font-family="[^"]*)', rb"\1, sans-serif", draft)
    # Browsers smooth an image unless told otherwise, which would smear a heatmap's bands.
    sharp = b'image-rendering="optimizeSpeed"'
    draft = draft.replace(sharp, sharp + b' style="image-rendering: pixelated"')
    return re.sub(rb'(?<=href="data:image/png;base64,)[^"]+', real_image, draft)
