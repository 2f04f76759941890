"""Makes small videos, pictures and books with covers, and reads finished files back."""

from fractions import Fraction

import av
import numpy as np
import soxr

from support.books import book_files, page, write_book
from support.decoded import decoded

FILM_TONE_HZ = 1000
_FRAMES_PER_S = 10


def picture(codec="png", width=40, height=60):
    encoder = av.CodecContext.create(codec, "w")
    encoder.width, encoder.height, encoder.time_base = width, height, Fraction(1)
    encoder.pix_fmt = {"mjpeg": "yuvj420p", "bmp": "bgr24"}.get(codec, "rgb24")
    pixels = np.full((height, width, 3), (200, 30, 30), np.uint8)
    return bytes((encoder.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")) + encoder.encode(None))[0])


def write_epub(path, cover=None, metadata="", item='id="art" properties="cover-image"', guide=""):
    pages = {"a.xhtml": page("<h1>Dawn</h1><p>Apple one.</p>"), "b.xhtml": page("<h1>尾声</h1><p>Banana two.</p>")}
    files = book_files(pages) | {"OPS/art work.png": cover or picture()}
    files["OPS/front.xhtml"] = page('<svg><image xlink:href="art%20work.png"/></svg>')
    facts = f"<metadata><dc:title>The Mill</dc:title><dc:creator>磨坊主</dc:creator>{metadata}</metadata>"
    listed = f'<manifest><item {item} href="art%20work.png" media-type="image/png"/>'
    files["OPS/book.opf"] = files["OPS/book.opf"].replace("<manifest>", f"{facts}<guide>{guide}</guide>{listed}")
    return write_book(path, files)


def write_film(path, duration_s=4, start_s=0, sound_from_s=0, rotation=0, speech=None):
    """A changing picture whose frames are stored out of order, and a tone or `speech` unless `sound_from_s` is None."""
    is_web = path.suffix == ".webm"
    with av.open(str(path), "w") as film:
        options = {"deadline": "realtime"} if is_web else {"bf": "2", "b_strategy": "0", "threads": "1"}
        video = film.add_stream("libvpx" if is_web else "libx264", _FRAMES_PER_S, options, width=48, height=32)
        if rotation:
            video.set_display_rotation(rotation)
        packets = []
        if sound_from_s is not None:
            sound = film.add_stream("libopus" if is_web else "aac", 48_000, layout="mono")
            times_s = np.arange(round((duration_s - sound_from_s) * 48_000)) / 48_000
            samples = (0.2 * np.sin(2 * np.pi * FILM_TONE_HZ * times_s)).astype(np.float32)
            samples = speech.resampled(48_000).samples if speech else samples
            frame = av.AudioFrame.from_ndarray(samples[np.newaxis], "flt", "mono")
            frame.sample_rate, frame.time_base = 48_000, Fraction(1, 48_000)
            frame.pts = round((start_s + sound_from_s) * 48_000)
            packets += sound.encode(frame) + sound.encode(None)
        for number in range(duration_s * _FRAMES_PER_S):
            frame = av.VideoFrame.from_ndarray(np.full((32, 48, 3), 5 * number % 256, np.uint8), "rgb24")
            frame.pts, frame.time_base = start_s * _FRAMES_PER_S + number, Fraction(1, _FRAMES_PER_S)
            packets += video.encode(frame)
        film.mux(sorted(packets + video.encode(None), key=lambda packet: packet.dts * packet.time_base))
    return path


def frames_of(path):
    """The pixels and rotation of each frame, and their times from the start."""
    with av.open(str(path)) as film:
        frames, start_s = list(film.decode(video=0)), film.start_time / av.time_base
        return [(each.to_ndarray().tobytes(), each.rotation) for each in frames], [
            each.time - start_s for each in frames
        ]


def level_db(clip, tone_hz, start_s, end_s):
    part = clip.between(start_s, end_s).samples
    phasor = np.exp(2j * np.pi * tone_hz * np.arange(len(part)) / clip.rate_hz)
    return 20 * np.log10(2 * abs(np.mean(part * phasor)) + 1e-9)


def tags_of(path):
    """With `chapters` as titles and times, and `cover` as bytes."""
    with av.open(str(path)) as container:
        marks = [
            (mark["metadata"]["title"], *(float(mark[edge] * mark["time_base"]) for edge in ("start", "end")))
            for mark in container.chapters()
        ]
        cover = bytes(next(container.demux(video=0))) if container.streams.video else None
        return {**container.streams.audio[0].metadata, **container.metadata, "chapters": marks, "cover": cover}


def measured_lufs(path):
    """BS.1770 from its own coefficients, for mono, or stereo with the same sound in both channels."""
    clip = decoded(path)
    samples = np.pad(soxr.resample(clip.samples, clip.rate_hz, 48_000), (0, 4_800))
    delay = np.exp(-2j * np.pi * np.fft.rfftfreq(len(samples)))
    shelf = np.polyval([1.19839281085285, -2.69169618940638, 1.53512485958697], delay)
    poles = np.polyval([0.73248077421585, -1.69065929318241, 1], delay)
    high_pass = (1 - delay) ** 2 / np.polyval([0.99007225036621, -1.99004745483398, 1], delay)
    weighted = np.fft.irfft(np.fft.rfft(samples) * shelf / poles * high_pass)
    powers = np.lib.stride_tricks.sliding_window_view(weighted**2, 19_200)[:-4_799:4_800].mean(axis=1)
    powers = powers[powers > 10 ** (-6.9309)]
    return -0.691 + 10 * np.log10(powers[powers > powers.mean() / 10].mean())
