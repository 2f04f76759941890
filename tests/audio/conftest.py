from support.virtual_audio import no_audio_devices, virtual_audio

__all__ = ["no_audio_devices", "virtual_audio"]
