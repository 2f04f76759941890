"""Follows the tags that set speed, pitch, volume, stress and mood, from one point of a text to the next."""

import re
from dataclasses import dataclass, replace

from hwamei.text import markup, ssml
from hwamei.text.units import Direction, Mood

_DEEPEST_NESTING = 32


@dataclass(frozen=True)
class Prosody:
    """What is in force at one point of a text."""

    direction: Direction = Direction()  # noqa: RUF009 (it is frozen)
    """Its speed is the markup's own, not yet relative to a sentence's."""
    first_mood: Mood | None = None
    """The mood that the text began in, which [[mood]] returns to."""
    enclosing: tuple[Direction, ...] = ()
    """What was in force before each SSML element that is still open."""

    def after(self, tag: re.Match[str]) -> "Prosody":
        """Applies a tag of any kind. Raises InputError if its value cannot be used."""
        now = self.direction
        match markup.kind_of(tag):
            case "speed":
                now = replace(now, speed=markup.speed_factor(tag))
            case "pitch":
                now = replace(now, pitch_semitones=markup.pitch_semitones(tag))
            case "volume":
                now = replace(now, volume_db=markup.volume_db(tag))
            case "mood":
                now = replace(now, mood=markup.mood_of(tag) if tag["mood"] else self.first_mood)
            case "prosody" | "emphasis" if not tag[0].endswith("/>"):
                return self._after_element(ssml.element_of(tag[0]))
            case "paragraph_end" if tag[0] == "</speak>" and self.enclosing:
                return Prosody(replace(self.enclosing[0], mood=now.mood), self.first_mood)
        return replace(self, direction=now)

    def _after_element(self, element: ssml.Element) -> "Prosody":
        now = self.direction
        if element.closes:
            outer = replace(self.enclosing[-1], mood=now.mood) if self.enclosing else now
            return Prosody(outer, self.first_mood, self.enclosing[:-1])
        if element.name == "emphasis":
            inner = replace(now, stressed=element.attributes.get("level") not in ("none", "reduced"))
        else:
            factor, semitones, decibels = ssml.prosody_of(element)
            inner = replace(
                now,
                speed=clamped(now.speed * factor, markup.SPEED_LIMITS),
                pitch_semitones=clamped(now.pitch_semitones + semitones, markup.PITCH_LIMITS_SEMITONES),
                volume_db=clamped(now.volume_db + decibels, markup.VOLUME_LIMITS_DB),
            )
        return Prosody(inner, self.first_mood, (*self.enclosing, now)[-_DEEPEST_NESTING:])


def clamped(value: float, limits: tuple[float, float]) -> float:
    """Brings a value within its limits, rounded so that a tag can give it."""
    return round(min(max(value, limits[0]), limits[1]), 3)
