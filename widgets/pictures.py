"""Any widget as pixels."""

from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, Qt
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


def image_of(widget: QWidget, scale: float = 2) -> QImage:
    image = QImage(widget.size() * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    image.fill(QColor(theme().canvas))
    # Not `widget.render`, which a plot redefines.
    QWidget.render(widget, image, renderFlags=QWidget.RenderFlag.DrawChildren)
    return image


def png_bytes(image: QImage) -> bytes:
    """Safe to call from any thread."""
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
