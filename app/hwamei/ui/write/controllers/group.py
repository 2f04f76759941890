"""Creates the controllers of the Write place, and corrects readings."""

from hwamei.errors import Message
from hwamei.text.forced import parse_reading
from hwamei.text.markup import with_reading
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.library.controllers.documents import Documents
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.write.controllers.cue_editing import CueEditing
from hwamei.ui.write.controllers.cue_fits import CueFits
from hwamei.ui.write.controllers.directing import Directing
from hwamei.ui.write.controllers.performing import Performer
from hwamei.ui.write.controllers.picture import Picture
from hwamei.ui.write.controllers.readings import WordReading
from hwamei.ui.write.controllers.transcript import Transcript


class WriteControllers(Controller):
    """Holds the controllers that direct and check the open text."""

    def __init__(self, services: Services, documents: Documents, read_aloud: ReadAloud) -> None:
        super().__init__(services)
        self.documents, self.text, self.voices = documents, documents.text, documents.voices
        self.read_aloud = read_aloud
        self.directing = Directing(services, self.text, self.voices, read_aloud)
        self.transcript = Transcript(documents)
        self.performer = Performer(self.directing)
        self.cue_fits = CueFits(services, self.read_aloud, documents.exports)
        self.cue_editing = CueEditing(self.text)
        self.picture = Picture(read_aloud)

    def force_reading(self, reading: WordReading, wanted: str | None) -> bool:
        """Has this one occurrence read as `wanted`, or with None as it would be by itself."""
        with self.services.notices.reporting():
            if wanted is not None:
                parse_reading(reading.written, wanted)
            self.text.write(reading.span, reading.written if wanted is None else with_reading(reading.written, wanted))
            return True
        return False

    def add_pronunciation(self, written: str, reading: str) -> bool:
        with self.services.notices.reporting():
            self.services.studio.pronunciations.change(lambda listed: listed.with_entry(written, reading))
            self.services.notices.tell(Message("“{written}” is in the pronunciation list now.", written=written))
            return True
        return False
