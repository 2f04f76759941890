"""Every voice that can be asked for: the library's and the engines' own."""

import dataclasses
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path

from hwamei.engines import registry
from hwamei.engines.protocol import Refinement
from hwamei.errors import InputError, Message, UnknownVoiceError
from hwamei.job import Job
from hwamei.studio.enrolment.transcripts import language_of
from hwamei.studio.models import Models
from hwamei.studio.synthesis.options import builtin_voice, builtin_voices, default_voice, is_refined, resolve_voice
from hwamei.studio.synthesis.rendering import excerpt
from hwamei.text.markup import without_markup
from hwamei.voices import metadata
from hwamei.voices.library import VoiceLibrary
from hwamei.voices.voice import Voice, VoiceSettings

_LANGUAGE_SAMPLE_CHARACTERS = 2_000


class VoiceCatalogue(VoiceLibrary):
    """The user's library together with the engines' own voices. `on_deleted` gets the id of each deleted voice."""

    def __init__(self, folder: Path, models: Models, on_deleted: Callable[[str], None]) -> None:
        super().__init__(folder)
        self._models = models
        self._on_deleted = on_deleted

    def all(self) -> list[Voice]:
        """Lists the user's voices, then the default engine's, other installed engines', and the server's."""
        offered = [
            info
            for info in registry.engine_infos().values()
            if info.id == registry.DEFAULT_ENGINE or not self._models.missing(engine=info.id)
        ]
        builtin = (voice for info in offered for voice in builtin_voices(info))
        return [*self.scan().voices, *builtin, *self.of_server()]

    def of_server(self) -> list[Voice]:
        """Lists the connected speech server's own voices."""
        remote = self._models.remote
        return [builtin_voice(remote.info, preset) for preset in remote.presets()]

    def revision(self) -> str:
        return f"{super().revision()} {self._models.remote.file.revision()}"

    def find(self, name_or_id: str) -> Voice:
        """Looks a voice up. An exact id or name wins, the user's own first. Case is ignored if that leaves one."""
        wanted = _normalised(name_or_id)
        listing = self.scan()
        builtin = [voice for info in registry.engine_infos().values() for voice in builtin_voices(info)]
        # The server's come last, so that connecting never changes what a name means.
        if voice := _named(wanted, listing.voices, builtin) or _named(wanted, self.of_server()):
            return voice
        # Native names yield to all others, so that a voice which already bears one is still the one that is meant.
        for voice in builtin:
            if voice.native_name and wanted.casefold() in (voice.native_name, voice.full_name.casefold()):
                return voice
        if unlisted := registry.unlisted_preset(wanted):
            return builtin_voice(*unlisted)
        if listing.problems:
            raise UnknownVoiceError(
                "No usable voice is named “{name}”. {problem}", name=excerpt(wanted), problem=listing.problems[0]
            )
        raise UnknownVoiceError("No voice is named “{name}”. Choose one from the list of voices.", name=excerpt(wanted))

    def default(self, text: str = "", engine: str | None = None) -> Voice:
        """Gives the built-in voice for the language of `text`."""
        language = language_of(without_markup(text[:_LANGUAGE_SAMPLE_CHARACTERS]))
        info = registry.engine_info(engine or "")
        listed = [voice for voice in self.of_server() if voice.settings.engine == info.id]
        return next((voice for voice in listed if voice.language == language), None) or default_voice(info, language)

    def design(self, name: str, settings: VoiceSettings, language: str) -> Voice:
        if not metadata.checked_settings(settings).blend:
            raise InputError("A designed voice needs at least one built-in voice in its blend.")
        _check_blend(settings)
        return self.add(resolve_voice(Voice("", name, "designed", language, consent=True, settings=settings)).voice)

    def adjust(self, voice: Voice, settings: VoiceSettings, job: Job | None = None) -> Voice:
        """Stores new settings, but refuses an engine or options with which the voice could not speak."""
        if voice.kind == "builtin":
            raise InputError("“{name}” is built in and cannot be changed. Design a voice from it.", name=voice.title)
        _check_blend(settings)
        info = resolve_voice(dataclasses.replace(voice, settings=settings)).info
        before, voice = self.get(voice.id), self.set_settings(voice.id, settings)
        if job and is_refined(before) and not is_refined(voice):
            job.notify(
                Message(
                    "{engine} cannot use the refinement of “{name}”. It is kept, in case you change back.",
                    engine=info.title,
                    name=voice.name,
                )
            )
        return voice

    def check_refinement(self, engine_id: str, arrays: Refinement) -> None:
        """Has the engine check a refinement. That of an engine which this release lacks is kept, and never used."""
        if engine_id in registry.engine_ids() and (check := registry.engine_info(engine_id).check_refinement):
            check(arrays)

    def delete(self, voice_id: str, *, forever: bool = False, job: Job | None = None) -> None:
        """Also erases the voice's cached speech, and removes its recording from the speech server."""
        with self._models.remote.removing_unused(job or Job()):
            super().delete(voice_id, forever=forever)
            self._on_deleted(voice_id)

    def id_to_delete(self, name_or_id: str, *, forever: bool = False) -> str:
        """Finds the user's own voice that a command to delete means. With `forever`, it may be one in the bin.

        A voice that is too damaged to be listed is found by its id.
        """
        if name_or_id in self.ids(with_deleted=forever):
            return name_or_id
        # Erasing cannot be undone, so a name that could mean two voices means neither.
        if forever and (voice := _named(name_or_id, [*self.scan().voices, *self.deleted().voices])):
            return voice.id
        voice = self.find(name_or_id)
        if voice.kind == "builtin":
            raise InputError("“{name}” is built in. Choose a voice of your own.", name=voice.title)
        return voice.id

    def id_to_restore(self, name_or_id: str) -> str:
        voice = _named(name_or_id, self.deleted().voices)
        return voice.id if voice else name_or_id


def _check_blend(settings: VoiceSettings) -> None:
    if len(settings.blend) > 1 and any(map(registry.unlisted_preset, settings.blend)):
        raise InputError("A speech server's voice cannot be blended with another. Design from it alone.")


def _normalised(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())


def _named(wanted: str, *groups: Sequence[Voice]) -> Voice | None:
    wanted = _normalised(wanted)
    for fold in (str, str.casefold):
        for voices in groups:
            found = [voice for voice in voices if fold(voice.id) == fold(wanted)]
            found = found or [voice for voice in voices if fold(voice.name) == fold(wanted)]
            if len(found) > 1:
                raise UnknownVoiceError(
                    "Several voices are named “{name}”. Choose one by its id: {ids}.",
                    name=wanted,
                    ids=", ".join(voice.id for voice in found),
                )
            if found:
                return found[0]
    return None
