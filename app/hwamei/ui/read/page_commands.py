"""The commands that only Read has: bookmarks, the look of the page, and what is heard."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from hwamei.settings import READ_SCALE_LIMITS
from hwamei.text.prosody import clamped
from hwamei.ui.core.preferences import Preferences
from hwamei.ui.core.wording import share_text
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.read.page_view import PageView
from hwamei.ui.translation import tr
from hwamei.ui.widgets.announcements import announce
from hwamei.ui.widgets.command_set import CommandSet, Rule
from hwamei.ui.widgets.controls import literal

_ZOOM_STEP = 0.1
_EXCERPT_WIDTH_EM = 26


class PageCommands(CommandSet):
    def __init__(self, parent: QObject, window: QWidget, read_aloud: ReadAloud, view: PageView) -> None:
        super().__init__(parent, window)
        self._read_aloud = read_aloud
        self._view = view
        self._preferences = preferences = read_aloud.services.preferences
        self.bookmark = self._add("", lambda: read_aloud.bookmarks.toggle(self._here), "Ctrl+D")
        self.bookmarks = QMenu(tr("Bookmarks"), view)
        self.bookmarks.aboutToShow.connect(self._list_bookmarks)
        self.split = self._add(
            tr("Chapters begin with lines like this one"), lambda: read_aloud.contents.split_like(view.caret.start)
        )
        self.larger = self._add(tr("Larger text"), partial(self._zoom, 1), "Ctrl++", "Ctrl+=")
        self.smaller = self._add(tr("Smaller text"), partial(self._zoom, -1), QKeySequence.StandardKey.ZoomOut)
        spacings = {1.25: tr("Narrow"), 1.5: tr("Normal"), 1.9: tr("Wide")}
        self.spacing = _SettingMenu(tr("Line spacing"), preferences, "read_line_spacing", spacings, view)
        pauses = {0.25: tr("Very short"), 0.5: tr("Short"), 1.0: tr("Normal"), 1.5: tr("Long"), 2.5: tr("Very long")}
        self.pauses = _SettingMenu(tr("Pauses between sentences"), preferences, "read_pause_scale", pauses, view)
        self.citations = self._add(
            tr("Read citations and references"), lambda: preferences.change(read_citations=self.citations.isChecked())
        )
        self.citations.setCheckable(True)
        self.citations.setChecked(preferences.values.read_citations)
        self.of_type = [self.larger, self.smaller, self.spacing.menuAction()]
        self.of_hearing = [self.pauses.menuAction(), self.citations]
        view.zoomed.connect(self._zoom)
        read_aloud.bookmarks.toggled.connect(self._announce_bookmark)
        self._apply_rules_on(read_aloud.text.place_changed, view.cursorPositionChanged, preferences.changed)

    @property
    def is_bookmarked(self) -> bool:
        return self._read_aloud.bookmarks.at(self._here) is not None

    @property
    def _here(self) -> int:
        """The sentence being heard if it is on the page, or else what the user is looking at."""
        return self._view.position_in_view(self._read_aloud.text.place)

    def _apply_rules(self) -> None:
        super()._apply_rules()
        self.bookmark.setText(tr("Remove the bookmark") if self.is_bookmarked else tr("Add a bookmark"))

    def _rules(self) -> Iterable[Rule]:
        scale = self._preferences.values.read_text_scale
        yield [self.bookmark], self._read_aloud.text.current.length
        yield [self.split], self._read_aloud.contents.line_at(self._view.caret.start)
        yield [self.smaller], scale > READ_SCALE_LIMITS[0]
        yield [self.larger], scale < READ_SCALE_LIMITS[1]

    def _zoom(self, steps: float) -> None:
        scale = self._preferences.values.read_text_scale + steps * _ZOOM_STEP
        self._preferences.change(read_text_scale=clamped(scale, READ_SCALE_LIMITS), at_once=False)

    def _announce_bookmark(self, is_added: bool) -> None:
        announce(self._view, tr("Bookmark added") if is_added else tr("Bookmark removed"))

    def _list_bookmarks(self) -> None:
        menu, read_aloud = self.bookmarks, self._read_aloud
        self._apply_rules()
        menu.clear()
        menu.addAction(self.bookmark)
        menu.addSeparator()
        for bookmark in read_aloud.bookmarks.all:
            width_px = _EXCERPT_WIDTH_EM * menu.fontInfo().pixelSize()
            words = menu.fontMetrics().elidedText(
                read_aloud.bookmarks.words_at(bookmark), Qt.TextElideMode.ElideRight, width_px
            )
            share = share_text(bookmark.start / max(read_aloud.text.current.length, 1))
            menu.addAction(f"{literal(words)}\t{share}", partial(read_aloud.leap, bookmark.start))


class _SettingMenu(QMenu):
    """Offers a few values of one setting."""

    def __init__(
        self, title: str, preferences: Preferences, field: str, names: dict[float, str], parent: QWidget
    ) -> None:
        super().__init__(title, parent)
        group, current = QActionGroup(self), getattr(preferences.values, field)
        for value, name in names.items():
            action = group.addAction(self.addAction(name, partial(preferences.change, at_once=True, **{field: value})))
            action.setCheckable(True)
            action.setChecked(value == current)
