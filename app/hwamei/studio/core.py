"""Assembles the Studio, which is all that a front end can use."""

from pathlib import Path

from hwamei.documents.library import DocumentLibrary
from hwamei.settings import SettingsFile
from hwamei.studio.cloning.service import Cloning
from hwamei.studio.models import Models
from hwamei.studio.runtime.pool import ModelPool
from hwamei.studio.runtime.remote import RemoteServer
from hwamei.studio.speech.performing import Performing
from hwamei.studio.speech.pronunciations import SavedPronunciations
from hwamei.studio.speech.service import Speech
from hwamei.studio.speech.transcribing import Transcribing
from hwamei.studio.synthesis.cache import SentenceCache
from hwamei.studio.voices import VoiceCatalogue
from hwamei.system import paths, storage

_PERSONAL = ("voices", "documents", "talk", "speech-cache", "settings.json", "pronunciations.csv", "hwamei.log")


class Studio:
    """The entry point to voices, documents, models, speech and cloning. Models are fetched and loaded on first use.

    Any part may be used from any thread. Callers share the models block by block.
    """

    def __init__(self, home: Path | None = None, *, asks_before_upload: bool = False) -> None:
        self.home = home or paths.home_folder()
        storage.make_private_folder(self.home, _PERSONAL)
        self.settings = SettingsFile(self.home)
        pool = ModelPool(self.settings, RemoteServer(self.home, asks_first=asks_before_upload))
        cache = SentenceCache(self.home / "speech-cache", self.settings)
        self.pronunciations = SavedPronunciations(self.home / "pronunciations.csv")
        self.documents = DocumentLibrary(self.home, cache.forget_document)
        self.models = Models(pool)
        self.voices = VoiceCatalogue(self.home / "voices", self.models, cache.forget_voice)
        self.speech = Speech(self.voices, self.models, self.pronunciations, pool, cache, self.documents.performances)
        self.performing = Performing(self.speech, self.models, pool)
        self.transcribing = Transcribing(self.documents, pool)
        self.cloning = Cloning(self.voices, self.models, self.speech, self.settings, pool)
