from hwamei.studio.synthesis.options import SpeechOptions


def speak(studio, text, voice=None, *, job=None, options=None, **choices):
    return studio.speech.speak(text, SpeechOptions(voice, engine_options=options, **choices), job)
