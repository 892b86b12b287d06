"""Any widget as pixels."""

import numpy as np
from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QSize, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QWidget

from softclust.widgets.theme import theme


def lay_out_unseen(widget: QWidget, width: int, height: int) -> None:
    """Size a widget that is in no window, so that it can be drawn."""
    widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    widget.resize(width, height)
    widget.show()
    settle(widget)


def settle(widget: QWidget) -> None:
    """Lay a widget out for new content, as the event loop would."""
    widget.grab()  # axes learn how much room their labels need only by painting
    QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def canvas(size: QSize, colour: str, scale: float = 2) -> QImage:
    """Safe to call from any thread. New memory for a large picture takes a while to come."""
    size = size * scale
    pixels = np.full((size.height(), size.width()), QColor(colour).rgb(), np.uint32)
    image = QImage(pixels.data, size.width(), size.height(), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    return image


def draw_on(image: QImage, widget: QWidget) -> QImage:
    # Not `widget.render`, which a plot redefines.
    QWidget.render(widget, image, renderFlags=QWidget.RenderFlag.DrawChildren)
    return image


def image_of(widget: QWidget, scale: float = 2) -> QImage:
    return draw_on(canvas(widget.size(), theme().canvas, scale), widget)


def png_bytes(image: QImage) -> bytes:
    """Safe to call from any thread."""
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
