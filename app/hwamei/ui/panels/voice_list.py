"""The voices, with a search box and the buttons that make new ones."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QRect, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QKeySequence, QPainter, QPen, QShortcut
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from hwamei.ui import theme
from hwamei.ui.commands import Commands
from hwamei.ui.logic.session import Session
from hwamei.ui.logic.wording import voice_summary
from hwamei.ui.translation import current_language, tr
from hwamei.ui.widgets.basics import action_button, column, label, line_edit, set_shown
from hwamei.voices.voice import Voice

_SUMMARY = Qt.ItemDataRole.AccessibleDescriptionRole
_IS_OWN = Qt.ItemDataRole.UserRole
_WIDTH_EM = 17


class VoicePanel(QWidget):
    def __init__(self, session: Session, commands: Commands, voice_menu: QMenu) -> None:
        super().__init__()
        self._voices = session.voices
        self._menu = voice_menu
        self._shown: list[Voice] = []
        self.search = line_edit(tr("Search voices"), hint=tr("Search voices"))
        self.search.addAction(theme.icon("search", theme.colours().muted), QLineEdit.ActionPosition.LeadingPosition)
        self.search.textChanged.connect(self._fill)
        self.list = self._make_list(commands)
        self.search.returnPressed.connect(self._choose_first)
        self._no_match = label(tr("No voice matches the search."), "muted")
        self.setLayout(
            column(
                self.search,
                self._no_match,
                self.list,
                action_button(commands.clone, tr("Record a voice…"), "microphone"),
                action_button(commands.design, tr("Design a voice…"), "design"),
                grow=self.list,
            )
        )
        self.setFixedWidth(max(232, _WIDTH_EM * self.fontInfo().pixelSize()))
        commands.find_voice.triggered.connect(self._focus_search)
        session.voices.listed.connect(self._fill)
        session.voices.selection_changed.connect(self._show_selected)
        self._fill()

    def _make_list(self, commands: Commands) -> QListWidget:
        view = QListWidget()
        view.setProperty("role", "voices")
        view.setAccessibleName(tr("Voices"))
        view.setItemDelegate(_VoiceDelegate(view))
        view.setUniformItemSizes(True)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._open_menu)
        view.currentRowChanged.connect(self._on_row)
        view.itemActivated.connect(commands.preview.trigger)
        delete = QShortcut(QKeySequence.StandardKey.Delete, view, context=Qt.ShortcutContext.WidgetShortcut)
        delete.setAutoRepeat(False)
        delete.activated.connect(commands.delete.trigger)
        return view

    def _fill(self) -> None:
        words = self.search.text().casefold().split()
        # The user's own voices lead, and built-in ones in the language of the interface come next.
        voices = sorted(self._voices.all, key=lambda v: v.kind == "builtin" and 1 + (v.language != current_language()))
        entries = [(voice, voice_summary(voice)) for voice in voices]
        entries = [(voice, summary) for voice, summary in entries if _matches(voice.name, summary, words)]
        self._shown = [voice for voice, _ in entries]
        with QSignalBlocker(self.list):
            self.list.clear()
            for voice, summary in entries:
                item = QListWidgetItem(voice.name, self.list)
                item.setData(_SUMMARY, summary)
                item.setData(_IS_OWN, voice.kind != "builtin")
        set_shown(self._no_match, bool(words) and not entries)
        self._show_selected()

    def _show_selected(self) -> None:
        selected = self._voices.selected
        with QSignalBlocker(self.list):
            self.list.setCurrentRow(self._shown.index(selected) if selected in self._shown else -1)

    def _on_row(self, index: int) -> None:
        if index >= 0:
            self._voices.select(self._shown[index])

    def _choose_first(self) -> None:
        self.list.setCurrentRow(0)
        self.list.setFocus()

    def _focus_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _open_menu(self, point: QPoint) -> None:
        self._menu.popup(self.list.viewport().mapToGlobal(point))


class _VoiceDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(100, round(2.5 * QFontInfo(option.font).pixelSize()) + 18)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        colours, box = theme.colours(), option.rect.adjusted(1, 1, -3, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            is_selected = option.state & QStyle.StateFlag.State_Selected
            has_focus = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(QPen(QColor(colours.accent), 1) if has_focus else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(QColor(colours.accent_soft if is_selected else colours.hover))
            painter.drawRoundedRect(QRectF(box), 8, 8)
        side = box.height() - 16
        badge, is_own, name = QRect(box.left() + 8, box.top() + 8, side, side), index.data(_IS_OWN), index.data()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.accent if is_own else colours.border))
        painter.drawEllipse(badge)
        painter.setPen(QColor(colours.on_accent if is_own else colours.text))
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, name[:1].upper())
        line = QRect(badge.right() + 10, box.top() + 8, box.right() - badge.right() - 14, side // 2)
        _draw_line(painter, line, name, colours.text)
        small = QFont(option.font)
        small.setPointSizeF(painter.fontInfo().pointSizeF() * 0.88)
        painter.setFont(small)
        _draw_line(painter, line.translated(0, side // 2 + 1), index.data(_SUMMARY), colours.muted)
        painter.restore()


def _draw_line(painter: QPainter, line: QRect, text: str, colour: str) -> None:
    painter.setPen(QColor(colour))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, line.width())
    painter.drawText(line, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, shown)


def _matches(name: str, summary: str, words: list[str]) -> bool:
    """The summary is matched by the starts of its words, or "male" would find every female voice."""
    traits = summary.casefold().split()
    return all(word in name.casefold() or any(trait.startswith(word) for trait in traits) for word in words)
