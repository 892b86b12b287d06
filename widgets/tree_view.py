"""The concept tree as cards and links. Cards glide when the tree changes."""

from collections.abc import Sequence

from PySide6.QtCore import (
    QEasingCurve,
    QEvent,
    QPointF,
    QRectF,
    QSize,
    Qt,
    QVariantAnimation,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from softclust.widgets.controls import described, tooltip
from softclust.widgets.palette import cluster_colour
from softclust.widgets.theme import faded, theme
from softclust.widgets.traits import fitted
from softclust.widgets.tree_layout import Card, Folding, Layout

_GLIDE_MS = 320
_MARGIN = 8
_MOST_ZOOM = 12.0
# In heights of a line of text.
_LINE, _TALLEST_LINE, _COLUMN, _WIDEST_COLUMN = 1.4, 3.2, 12.5, 20.0


class TreeView(QWidget):
    node_clicked = Signal(int)  # -1 for empty space
    folding_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        described(
            self,
            "Click a concept to inspect it; double-click to open or fold it. "
            "Scroll to zoom, drag to pan. Keys: ↑ ↓, Enter, + and −.",
        )
        self.setAccessibleName("Concept tree")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.cards: dict[int, Card] = {}
        self.selected = -1
        self.path: Sequence[int] = ()
        self._layout = Layout({}, 1, 1)
        self._opened: frozenset[int] = frozenset()
        self._closed: frozenset[int] = frozenset()
        self._zoom, self._pan = 1.0, QPointF()
        self._pressed = self._pan_at_press = QPointF()
        self._from: dict[int, QRectF] = {}
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._advance)
        self._share = 1.0

    def sizeHint(self) -> QSize:
        return QSize(500, 400)

    def folding(self) -> Folding:
        """What fits at this size and zoom."""
        unit = self.fontMetrics().height() / self._zoom
        lines = int((self.height() - 2 * _MARGIN) / (_LINE * unit))
        columns = int((self.width() - 2 * _MARGIN) / (_COLUMN * unit))
        return Folding(max(lines, 2), max(columns, 2), self._opened, self._closed)

    def reset(self) -> None:
        self._opened = self._closed = frozenset()
        self._zoom, self._pan = 1.0, QPointF()

    def show_layout(self, layout: Layout, path: Sequence[int], glide: bool = True) -> None:
        before = self.boxes()
        self._layout, self.cards, self.path = layout, layout.cards, path
        self._from = {}
        for node, card in layout.cards.items():  # a new card grows out of its parent
            if origin := before.get(node) or self._from.get(
                -1 if card.parent is None else card.parent
            ):
                self._from[node] = origin
        self._glide.stop()
        self._pan_to(self._pan)
        self._advance(0.0 if glide else 1.0)
        if glide:
            self._glide.start()

    def pose(self, share: float) -> None:
        """Hold the glide at a share of its way, for a frame of a film."""
        self._glide.stop()
        self._advance(share)

    def bring_into_view(self, node: int) -> None:
        if box := self._targets().get(node):
            box = box.translated(self._pan).adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
            across = max(0, -box.left()) + min(0, self.width() - box.right())
            down = max(0, -box.top()) + min(0, self.height() - box.bottom())
            self._pan_to(self._pan + QPointF(across, down))

    def boxes(self) -> dict[int, QRectF]:
        """Where each card is now, before panning."""
        boxes, share = self._targets(), self._share
        for node, old in self._from.items() if share < 1 else ():
            new = boxes[node]
            corner = old.topLeft() + (new.topLeft() - old.topLeft()) * share
            boxes[node] = QRectF(corner, old.size() + (new.size() - old.size()) * share)
        return boxes

    def _advance(self, share: float) -> None:
        self._share = share
        self.update()

    def _cell(self) -> tuple[float, float]:
        unit, layout = self.fontMetrics().height(), self._layout
        width = (self.width() - 2 * _MARGIN) * self._zoom / max(layout.columns, 3)
        height = (self.height() - 2 * _MARGIN) * self._zoom / layout.lines
        narrowest = min(_COLUMN * unit, self.width() / 2 - _MARGIN)  # two columns always fit
        return min(max(width, narrowest), _WIDEST_COLUMN * unit), min(
            max(height, _LINE * unit), _TALLEST_LINE * unit
        )

    def _targets(self) -> dict[int, QRectF]:
        (width, height), unit = self._cell(), self.fontMetrics().height()
        top = max(_MARGIN, (self.height() - height * self._layout.lines) / 2)
        tall = 2.4 * unit if height >= 2.6 * unit else 1.25 * unit
        return {
            node: QRectF(
                _MARGIN + card.column * width,
                top + (card.line + 0.5) * height - tall / 2,
                width - 0.9 * unit,
                tall,
            )
            for node, card in self.cards.items()
        }

    def _pan_to(self, pan: QPointF) -> None:
        width, height = self._cell()
        spare_x = min(0, self.width() - 2 * _MARGIN - width * self._layout.columns)
        spare_y = min(0, self.height() - 2 * _MARGIN - height * self._layout.lines)
        self._pan = QPointF(min(0, max(pan.x(), spare_x)), min(0, max(pan.y(), spare_y)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, boxes = theme(), self.boxes()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.canvas))
            painter.translate(self._pan)
            # A path lights up from the root as the cards settle.
            lit = set(self.path[: 1 + int(self._share**3 * len(self.path))])
            for on_path in False, True:
                painter.setPen(
                    QPen(QColor(colours.accent), 3)
                    if on_path
                    else QPen(faded(colours.muted, 0.7), 1)
                )
                for node, card in self.cards.items():
                    if card.parent is not None and (node in lit) == on_path:
                        _paint_link(painter, boxes[card.parent], boxes[node])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            seen = QRectF(self.rect()).translated(-self._pan)
            for node, box in boxes.items():
                if box.intersects(seen):
                    self._paint_card(painter, self.cards[node], box, node in lit)

    def _paint_card(self, painter: QPainter, card: Card, box: QRectF, lit: bool) -> None:
        colours, metrics = theme(), self.fontMetrics()
        unit, left = metrics.height(), box.left()
        painter.fillRect(box, QColor(colours.panel))
        for colour, share in card.shares:
            part = QRectF(left, box.top(), share * box.width(), box.height())
            painter.fillRect(part, faded(cluster_colour(colour), 0.25))
            painter.fillRect(
                part.adjusted(0, part.height() - 3, 0, 0), QColor(cluster_colour(colour))
            )
            left = part.right()
        is_selected = card.node == self.selected and card.node >= 0
        edge = colours.text if is_selected else colours.accent if lit else colours.line
        painter.setPen(QPen(QColor(edge), 2 if is_selected or lit else 1))
        painter.drawRoundedRect(box, 2, 2)
        painter.setPen(QColor(colours.text))
        inside = box.adjusted(4, 0, -3, -2)
        if card.folded:
            painter.drawText(QPointF(box.right() + 2, box.center().y() + unit / 4), "+")
        texts = card.texts or ["all rows" if card.parent is None else ""]
        name = f"C{card.node}" if card.node >= 0 else ""  # as the bars and the sentence call it
        if box.height() > 2.2 * unit:
            lead = f"{name and name + ' · '}{card.size:,} row{'s' * (card.size != 1)}\n"
        else:
            lead = f"{card.size:,}" + " · " * bool(texts[0])
            small = self.font()
            small.setPointSizeF(0.8 * small.pointSizeF())
            painter.save()
            painter.setFont(small)
            painter.setPen(QColor(colours.muted))
            written = painter.drawText(inside, Qt.AlignmentFlag.AlignVCenter, name)
            inside.setLeft(inside.left() + written.width() + unit / 3)
            painter.restore()
        room = int(inside.width()) - metrics.horizontalAdvance(lead.rpartition("\n")[2])
        painter.drawText(inside, Qt.AlignmentFlag.AlignVCenter, lead + fitted(texts, metrics, room))

    def card_at(self, position: QPointF) -> Card | None:
        found = (
            node
            for node, box in self.boxes().items()
            if box.adjusted(0, 0, 12, 0).contains(position - self._pan)
        )
        return self.cards.get(next(found, -(2**40)))

    def _toggle(self, card: Card) -> None:
        node = {card.node if card.node >= 0 else -1 - card.node}
        if card.folded:
            self._opened, self._closed = self._opened | node, self._closed - node
        else:
            self._opened, self._closed = self._opened - node, self._closed | node
        self.folding_changed.emit()

    def _zoom_by(self, factor: float, about: QPointF) -> None:
        before = self._cell()
        self._zoom = min(max(self._zoom * factor, 1.0), _MOST_ZOOM)
        after, spot = self._cell(), about - self._pan
        self._pan_to(
            about - QPointF(spot.x() * after[0] / before[0], spot.y() * after[1] / before[1])
        )
        self.folding_changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._pan_at_press = event.position(), self._pan

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pan_to(self._pan_at_press + event.position() - self._pressed)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (event.position() - self._pressed).manhattanLength() < 4:
            card = self.card_at(event.position())
            self.node_clicked.emit(max(card.node, -1) if card else -1)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if card := self.card_at(event.position()):
            self._toggle(card)
        else:
            self.reset()
            self.folding_changed.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom_by(1.002 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        nodes = [node for node in self.cards if node >= 0]
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and nodes:
            move = 1 if event.key() == Qt.Key.Key_Down else -1
            node = nodes[
                (nodes.index(self.selected) + move) % len(nodes) if self.selected in nodes else 0
            ]
            self.bring_into_view(node)
            self.node_clicked.emit(node)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.selected in nodes:
            self._toggle(self.cards[self.selected])
        elif event.text() in ("+", "=", "-"):
            self._zoom_by(0.8 if event.text() == "-" else 1.25, QPointF(0, self.height() / 2))
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.folding_changed.emit()

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QHelpEvent)
            and (card := self.card_at(QPointF(event.pos())))
            and card.node >= 0
        ):
            text = "; ".join([f"C{card.node}, size {card.size:,}", *card.texts])
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().event(event)


def _paint_link(painter: QPainter, parent: QRectF, child: QRectF) -> None:
    start, end = (
        QPointF(parent.right(), parent.center().y()),
        QPointF(child.left(), child.center().y()),
    )
    middle = (start.x() + end.x()) / 2
    painter.drawPolyline([start, QPointF(middle, start.y()), QPointF(middle, end.y()), end])
