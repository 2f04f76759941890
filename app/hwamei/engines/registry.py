"""Finds the engines that the catalogue names and the remote one, and checks their options."""

import contextlib
import importlib
from collections.abc import Mapping
from typing import cast

from hwamei.engines import remote
from hwamei.engines.protocol import LANGUAGE_OPTION, EngineInfo, EngineModule, Option, Options, OptionValue, Preset
from hwamei.errors import InputError
from hwamei.models.catalogue import catalogue

DEFAULT_ENGINE = "kokoro"


def engine_ids() -> list[str]:
    """Lists the engines' ids, with the default first."""
    local = (model.engine for model in catalogue().values() if model.engine)
    return list(dict.fromkeys([DEFAULT_ENGINE, *local, remote.INFO.id]))


def engine_module(engine_id: str) -> EngineModule:
    if engine_id not in engine_ids():
        known = ", ".join(engine_ids())
        raise InputError("There is no engine “{name}”. Choose one of: {known}.", name=engine_id, known=known)
    return cast(EngineModule, importlib.import_module(f"hwamei.engines.{engine_id}"))


def engine_info(engine_id: str = "") -> EngineInfo:
    return engine_module(engine_id or DEFAULT_ENGINE).INFO


def engine_infos() -> Mapping[str, EngineInfo]:
    return {engine_id: engine_info(engine_id) for engine_id in engine_ids()}


def unlisted_preset(voice_id: str) -> tuple[EngineInfo, Preset] | None:
    """Gives the speech server's voice that has this id, with its engine."""
    found = ((info, info.unlisted_preset(voice_id)) for info in engine_infos().values())
    return next(((info, preset) for info, preset in found if preset), None)


def checked_options(info: EngineInfo, given: Options) -> Options:
    """Checks the given options and fills in the defaults. A number may be given as text."""
    known = {option.name: option for option in info.options}
    if LANGUAGE_OPTION in given:
        _check_language(info, str(given[LANGUAGE_OPTION]), known.get(LANGUAGE_OPTION))
    if unknown := sorted(given.keys() - known.keys() - set(info.ignored_options)):
        if not known:
            raise InputError("{engine} has no options, so leave out “{name}”.", engine=info.title, name=unknown[0])
        raise InputError(
            "{engine} has no option “{name}”. It has: {known}.",
            engine=info.title,
            name=unknown[0],
            known=", ".join(known),
        )
    return {name: _checked_value(option, given.get(name, option.default)) for name, option in known.items()}


def model_ids(info: EngineInfo, options: Options) -> tuple[str, ...]:
    """Lists the catalogue entries that the engine needs with these checked options."""
    chosen = (option.models.get(str(options[option.name])) for option in info.options)
    return tuple(dict.fromkeys([*info.models, *filter(None, chosen)]))


def options_for_model(info: EngineInfo, model_id: str) -> Options:
    """Returns the default options, changed as far as needed to make the engine use this model."""
    using = {
        option.name: choice for option in info.options for choice, used in option.models.items() if used == model_id
    }
    return checked_options(info, using)


def choices_without(info: EngineInfo, model_id: str) -> list[str]:
    """Lists the option choices that do not need this model, as they are typed: `vocoder=48khz`."""
    return [
        f"{option.name}={choice}"
        for option in info.options
        for choice in option.choices
        if model_id in option.models.values() and option.models.get(choice) != model_id
    ]


def _check_language(info: EngineInfo, language: str, option: Option | None) -> None:
    names = {"engine": info.title, "known": ", ".join(info.languages)}
    if language not in (*info.languages, *(option.choices if option else ())):
        raise InputError("{engine} cannot speak “{language}”. It speaks: {known}.", language=language, **names)
    if option is None:
        raise InputError("{engine} tells the language ({known}) from the text, so leave that option out.", **names)


def _checked_value(option: Option, value: OptionValue) -> OptionValue:
    if option.choices:
        if str(value) not in option.choices:
            raise InputError("{name} must be one of: {choices}.", name=option.name, choices=", ".join(option.choices))
        return str(value)
    lowest, highest = option.limits
    if option.is_text:
        text = " ".join(str(value).split())
        if len(text) > highest or not text.isprintable():
            raise InputError("{name} must be text of at most {limit} characters.", name=option.name, limit=highest)
        return text
    is_whole = isinstance(option.default, int)
    with contextlib.suppress(ValueError, OverflowError):
        number = float(value)
        if lowest <= number <= highest and (number.is_integer() or not is_whole):
            return int(number) if is_whole else number
    if is_whole:
        raise InputError(
            "{name} must be a whole number from {lowest} to {highest}.",
            name=option.name,
            lowest=lowest,
            highest=highest,
        )
    raise InputError("{name} must be from {lowest} to {highest}.", name=option.name, lowest=lowest, highest=highest)
