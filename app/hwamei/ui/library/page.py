"""What Write and Read have in common: the open document's name as the title, and its voice."""

from hwamei.ui.library.controllers.documents import Documents
from hwamei.ui.widgets.page import Page
from hwamei.ui.widgets.voice_chooser import VoiceChooser


class DocumentPage(Page):
    """A page for the open document. `untitled` stands in for a title that it lacks."""

    def __init__(self, documents: Documents, untitled: str) -> None:
        super().__init__(untitled)
        self._documents = documents
        self._untitled = untitled
        voices = documents.voices
        self.voice = VoiceChooser(
            lambda: (voices.all, voices.selected), voices.select, voices.listed, voices.selection_changed
        )
        for signal in (documents.text.replaced, documents.listed):
            signal.connect(self._show_title)
        self._show_title()

    def _show_title(self) -> None:
        self.title.setText(self._documents.entry.title or self._untitled)
