"""LuxTTS, whose graphs are ZipVoice-Distill's: it continues a few seconds of the person's own recording."""

from hwamei.engines.protocol import Engine, EngineInfo, Option, Options
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.models.store import ModelStore

PRECISION = Option(
    "precision",
    Message("Precision"),
    default="int8",
    choices=("int8", "float"),
    models={"int8": "lux", "float": "lux-float"},
)
VOCODER = Option(
    "vocoder",
    Message("Vocoder"),
    default="24khz",
    choices=("24khz", "48khz", "griffin-lim"),
    models={"24khz": "lux-vocoder", "48khz": "lux-vocoder-48khz"},
)
STEPS = Option("steps", Message("Steps"), default=4, limits=(2, 16))

INFO = EngineInfo(
    id="lux",
    title="LuxTTS",
    summary=Message("The closest likeness, with accent and manner, but slower. Its licence is unsettled."),
    models=(),
    languages=("en", "zh"),
    clones=True,
    needs_transcript=True,
    run_on_real_weights=False,
    method_version=1,
    options=(PRECISION, VOCODER, STEPS),
    likeness_rank=100,
    shapes_voice=False,
    # Its users report lost words when it is hurried, and long gaps when it is slowed.
    speed_limits=(0.8, 1.15),
)


def load(store: ModelStore, threads: int, options: Options, job: Job) -> Engine:
    from hwamei.engines.lux.engine import LuxEngine
    from hwamei.engines.lux.sampler import Sampler
    from hwamei.engines.lux.tokens import Tokenizer
    from hwamei.engines.lux.vocoder import LuxVocoder

    precision = str(options[PRECISION.name])
    model_id = PRECISION.models[precision]
    suffix = "_int8" if precision == "int8" else ""
    encoder, decoder = (store.path(model_id, f"{name}{suffix}.onnx") for name in ("text_encoder", "fm_decoder"))
    sampler = Sampler(encoder, decoder, threads)
    job.check()
    vocoder = LuxVocoder(store, str(options[VOCODER.name]), threads)
    return LuxEngine(Tokenizer(store.path(model_id, "tokens.txt")), sampler, vocoder)
