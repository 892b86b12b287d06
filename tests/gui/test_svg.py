"""An SVG shows what the window shows."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF, QTransform
from PySide6.QtSvg import QSvgRenderer

from softclust.widgets.pictures import image_of
from softclust.widgets.svg import svg_of


@pytest.fixture(params=["points", "cards", "icicle"])
def view(request, user):
    if request.param == "points":
        user.open("blobs-10k")
        user.click(user.window.fcm.field)
        return user.window.views()["All three"]
    user.open("mushrooms")
    if request.param == "icicle":
        user.click(user.window.cobweb.as_icicle)
    user.window.cobweb.stage.tree.cards.pose(1)
    return user.window.views()["Everything"]


def coarse(image):
    small = image.scaled(24, 16, mode=Qt.TransformationMode.SmoothTransformation)
    return np.array(small.constBits(), int)


def numbers(text):
    return [float(each) for each in re.findall(r"-?[\d.]+(?:e-?\d+)?", text)]


def texts(root):
    """Each text, and whether its start lies inside the clip paths that a browser would apply."""
    clips = {f"url(#{each.get('id')})": each[0] for each in root.findall(".//{*}clipPath")}

    def walk(element, to_page, area):
        if spelled := element.get("transform"):
            move = QTransform if spelled.startswith("matrix") else QTransform.fromTranslate
            to_page = move(*numbers(spelled)) * to_page
        if (clip := clips.get(element.get("clip-path"))) is not None:
            corners = numbers(clip.get("d") or f"0 0 {clip.get('width')} {clip.get('height')}")
            outline = QPolygonF([QPointF(*pair) for pair in np.reshape(corners, (-1, 2)).tolist()])
            area = area & to_page.mapRect(outline.boundingRect())
        if element.tag.endswith("}text"):
            start = QPointF(float(element.get("x")) + 1, float(element.get("y")) - 3)
            yield element.text, area.contains(to_page.map(start))
        for child in element:
            yield from walk(child, to_page, area)

    return list(walk(root, QTransform(), QRectF(*numbers(root.get("viewBox")))))


def test_it_looks_like_the_window(view):
    expected = image_of(view, 1)
    drawn = expected.copy()
    drawn.fill(0)
    with QPainter(drawn) as painter:
        QSvgRenderer(svg_of(view)()).render(painter)
    assert np.abs(coarse(drawn) - coarse(expected)).max() < 25


def test_no_plot_is_clipped_away(view):
    found = texts(ElementTree.fromstring(svg_of(view)()))
    assert {"Objective J", "Top-level utility"} & {text for text, _ in found}
    assert not [text for text, shown in found if not shown]
