"""Styles the part of the editor's text that is in view. A highlighter would go through a whole book first."""

import contextlib
from collections.abc import Iterator

import shiboken6
from PySide6.QtCore import QEvent, QObject, QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QFont, QTextBlock, QTextCharFormat, QTextCursor, QTextLayout
from PySide6.QtWidgets import QPlainTextEdit

from hwamei.documents.positions import Edit, ScatteredEdit, Snapshot, Span
from hwamei.errors import InputError, Message
from hwamei.job import Job
from hwamei.text.markup import TAG
from hwamei.ui import theme
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.translation import tr, translated
from hwamei.ui.widgets.avatar import voice_colour
from hwamei.ui.write import ruby
from hwamei.ui.write.controllers.directing import Directing
from hwamei.ui.write.controllers.marks import Mark, MarkStyle, doubts, markup_marks
from hwamei.ui.write.controllers.performing import stale_performances
from hwamei.ui.write.controllers.readings import shown

_DELAY_MS = 30
_MARGIN_POSITIONS = 1_500
"""Styled above and below the view, so that scrolling finds it ready."""
_SIZES = {MarkStyle.HEADING: 1.2, MarkStyle.SILENT: 0.8, MarkStyle.TAG: 0.68, MarkStyle.BRACKET: 0.68}
_Styled = tuple[int, int, QTextCharFormat]
"""Two offsets, and the format between them."""


class TextMarks(QObject):
    def __init__(self, directing: Directing, editor: QPlainTextEdit) -> None:
        super().__init__(editor)
        self._directing = directing
        self._editor = editor
        self._styled: Span | None = None
        self._job = Job()
        self._tags: list[Span] = []
        """The positions of the styled tags. The one that the caret is in is unfolded."""
        self._unfolded: Span | None = None
        self._timer = make_timer(self, _DELAY_MS, self._start)
        editor.verticalScrollBar().valueChanged.connect(self._on_view_changed)
        editor.cursorPositionChanged.connect(self._on_caret_moved)
        editor.installEventFilter(self)
        for signal in (directing.text.edited, directing.text.replaced, directing.voices.listed):
            signal.connect(self.refresh)
        directing.text.edited.connect(self._follow)
        directing.services.preferences.changed.connect(self._on_preferences)
        self.refresh()

    def refresh(self) -> None:
        self._styled = None
        self._job.cancel()
        self._timer.start()

    def remark_at(self, cursor: QTextCursor) -> str:
        """Returns what is wrong with the tag at a cursor, or that the words there are silent."""
        marks, index = cursor.block().layout().formats(), cursor.positionInBlock()
        remarks = (mark.format.toolTip() for mark in marks if mark.start <= index <= mark.start + mark.length)
        return next(filter(None, remarks), "")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._on_view_changed()
        return False

    def _follow(self, edit: Edit) -> None:
        """Moves a paragraph's styles with what is typed in it, so that they do not flicker until it is styled anew."""
        block = self._editor.document().findBlock(edit.position)
        layout, inside = block.layout(), Edit(edit.position - block.position(), edit.removed, edit.added)
        if isinstance(edit, ScatteredEdit) or layout.preeditAreaText() or not (styles := layout.formats()):
            return
        for styled in styles:
            start, end = inside.moved(Span(styled.start, styled.start + styled.length)) or (0, 0)
            styled.start, styled.length = start, end - start
        layout.setFormats([styled for styled in styles if 0 < styled.length < block.length() - styled.start])

    def _on_preferences(self, names: set[str]) -> None:
        if names & {"mark_unsure", "text_scale"}:
            self.refresh()

    def _tag_at_caret(self) -> Span | None:
        caret = self._editor.textCursor().position()
        return next((span for span in self._tags if span.start < caret < span.end), None)

    def _on_caret_moved(self) -> None:
        if self._tag_at_caret() != self._unfolded:
            self.refresh()

    def _on_view_changed(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _start(self) -> None:
        editor, directing, document = self._editor, self._directing, self._editor.document()
        corners = QPoint(0, 0), editor.viewport().rect().bottomRight()
        top, bottom = (editor.cursorForPosition(corner).position() for corner in corners)
        if self._styled and self._styled.start <= top and bottom <= self._styled.end:
            return
        first = document.findBlock(max(top - _MARGIN_POSITIONS, 0))
        last = document.findBlock(min(bottom + _MARGIN_POSITIONS, document.characterCount() - 1))
        span = self._styled = Span(first.position(), last.position() + last.length() - 1)
        snapshot, voice = directing.text.snapshot(), directing.voices.selected
        shows_doubts = directing.services.preferences.values.mark_unsure

        def work(job: Job) -> list[Mark]:
            offsets = Span(*map(snapshot.offset, span))
            marks = markup_marks(snapshot.text, *offsets)
            with contextlib.suppress(InputError):  # The faulty tag has its mark.
                marks += stale_performances(directing.services.studio, snapshot.text, offsets)
                for doubt in (
                    doubts(directing.services.studio.speech, snapshot.text, voice, offsets, job) if shows_doubts else ()
                ):
                    marks.append(Mark(*doubt, MarkStyle.DOUBT))
            return marks

        self._job.cancel()
        self._job = directing.services.tasks.start(
            work, lambda marks: self._show(snapshot, span, marks) if shiboken6.isValid(self) else None
        )

    def _show(self, snapshot: Snapshot, span: Span, marks: list[Mark]) -> None:
        if snapshot is not self._directing.text.snapshot():
            self.refresh()
            return
        document = self._editor.document()
        formats = {key: self._format(*key) for key in {mark[2:] for mark in marks}}
        ranges: dict[int, list[QTextLayout.FormatRange]] = {block.position(): [] for block in self._blocks(span)}
        self._tags = [snapshot.span(*mark[:2]) for mark in marks if mark.style in (MarkStyle.READING, MarkStyle.TAG)]
        self._unfolded = self._tag_at_caret()
        parts: list[_Styled] = []
        for mark in sorted(marks, key=lambda mark: mark.style.value):
            if mark.style is MarkStyle.READING:
                parts += self._of_reading(snapshot, mark)
            elif mark.style is MarkStyle.TAG and snapshot.text[mark.start] != "<":
                parts += self._of_tag(snapshot, mark, formats[mark[2:]])
            else:
                parts.append((mark.start, mark.end, formats[mark[2:]]))
        for first, last, wanted_format in parts:
            start, end = snapshot.span(first, last)
            for block in self._blocks(Span(max(start, span.start), min(end - 1, span.end))):
                styled = QTextLayout.FormatRange()
                styled.start = max(start - block.position(), 0)
                styled.length = min(end - block.position(), block.length() - 1) - styled.start
                styled.format = wanted_format
                ranges[block.position()].append(styled)
        # Styling is no edit, and a screen reader must not be told of one.
        with QSignalBlocker(document):
            for block in self._blocks(span):
                layout, wanted = block.layout(), ranges[block.position()]
                if layout.formats() != wanted and not layout.preeditAreaText():
                    layout.setFormats(wanted)
                    document.markContentsDirty(block.position(), block.length())

    def _of_tag(self, snapshot: Snapshot, mark: Mark, label: QTextCharFormat) -> list[_Styled]:
        """Shows a tag as a small label, whose brackets are seen only while the caret is in it."""
        bracket = self._format(MarkStyle.BRACKET, None, None)
        if snapshot.span(mark.start, mark.end) != self._unfolded:
            bracket.setForeground(QColor(Qt.GlobalColor.transparent))
        padding = QTextCharFormat(bracket)
        padding.setBackground(label.background())
        start, end = mark.start, mark.end
        edges = [(start, start + 1, bracket), (start + 1, start + 2, padding), (end - 2, end - 1, padding)]
        return [*edges, (end - 1, end, bracket), (start + 2, end - 2, label)]

    def _of_reading(self, snapshot: Snapshot, mark: Mark) -> list[_Styled]:
        """Folds a reading's tag into ruby. It is written out while the caret is in it, or if it is long."""
        tag, font = TAG.match(snapshot.text, mark.start), self._editor.font()
        assert tag
        (first, last), written, reading = tag.span("written"), tag["written"], shown(tag["reading"])
        label, bracket = (self._format(style, None, None) for style in (MarkStyle.TAG, MarkStyle.BRACKET))
        if snapshot.span(mark.start, mark.end) == self._unfolded or not ruby.fits_above(written, reading, font):
            return [(mark.start, first, bracket), (last, mark.end - 2, label), (mark.end - 2, mark.end, bracket)]
        padded = ruby.folded_format(font, ruby.padding_px(written, reading, font))
        return [
            (mark.start, first - 1, ruby.folded_format(font, is_tall=True)),
            (first - 1, first, padded),
            (first, last, ruby.base_format(reading)),
            (last, last + 1, padded),
            (last + 1, mark.end, ruby.folded_format(font)),
        ]

    def _blocks(self, span: Span) -> Iterator[QTextBlock]:
        block = self._editor.document().findBlock(span.start)
        while block.isValid() and block.position() <= span.end:
            yield block
            block = block.next()

    def _format(self, style: MarkStyle, voice_name: str | None, fault: Message | None) -> QTextCharFormat:
        colours, result = theme.colours(), QTextCharFormat()
        voice = self._directing.voice_named(voice_name) if voice_name else None
        if style in _SIZES:
            result.setFontPointSize(self._editor.font().pointSizeF() * _SIZES[style])
        if style in (MarkStyle.HEADING, MarkStyle.SPEAKER, MarkStyle.TAG):
            result.setFontWeight(QFont.Weight.Normal if style is MarkStyle.TAG else QFont.Weight.DemiBold)
        if voice:
            result.setForeground(voice_colour(voice.id))
        elif style in (MarkStyle.TAG, MarkStyle.SPEAKER, MarkStyle.SILENT, MarkStyle.BRACKET):
            result.setForeground(QColor(colours.disabled if style is MarkStyle.BRACKET else colours.muted))
        if style is MarkStyle.TAG:
            result.setBackground(QColor(colours.hover))
        if style is MarkStyle.STRESS:
            result.setFontWeight(QFont.Weight.Bold)
        if style is MarkStyle.SILENT:
            result.setToolTip(tr("This is not spoken."))
        if style is MarkStyle.FAULT or (style is MarkStyle.TAG and voice_name and not voice):
            result.setToolTip(translated(fault) if fault else tr("No voice is called “{name}”.", name=voice_name))
            result.setForeground(QColor(colours.danger))
            result.setBackground(QColor(colours.danger_soft))
        if style is MarkStyle.DOUBT:
            result.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            result.setUnderlineColor(QColor(colours.danger))
        return result
