"""Manages the models on this machine. Only `install` uses the network, and only for files that are missing."""

import contextlib
import functools
import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from hwamei.errors import InputError, Message, ModelError, StorageError
from hwamei.job import Job
from hwamei.models import derived
from hwamei.models.catalogue import Model, ModelFile, catalogue
from hwamei.models.integrity import HashCache, OnBytes
from hwamei.models.local_copy import copy_from_folder
from hwamei.models.locking import locked
from hwamei.system import paths, storage

_MOST_REPORTS = 1000


class ModelStore:
    """Installs, checks and finds models. It is cheap to make, and safe across threads and processes."""

    def __init__(self, folder: Path, mirror: str = "", models: Mapping[str, Model] | None = None) -> None:
        """`models` takes the place of the catalogue."""
        self.folder = folder
        self.mirror = mirror
        self._models = models
        self._hashes = HashCache(folder / ".hashes")

    @property
    def models(self) -> Mapping[str, Model]:
        return catalogue() if self._models is None else self._models

    def model(self, model_id: str) -> Model:
        if model_id not in self.models:
            raise InputError(
                "There is no model called {name}. Choose from: {known}.", name=model_id, known=", ".join(self.models)
            )
        return self.models[model_id]

    def fingerprint(self, model_id: str) -> str:
        return self.model(model_id).fingerprint

    def is_installed(self, model_id: str) -> bool:
        """Tells whether every file is there and none is known to be damaged. It reads no large file."""
        model = self.model(model_id)
        return all(
            any(self._hashes.known(path) in (None, file.sha256) for path in self._full_sized_copies(model, file))
            for file in model.files
        )

    def path(self, model_id: str, file_name: str) -> Path:
        """Returns a model's file, and hashes it again if it has changed since it was last checked."""
        model = self.model(model_id)
        file = model.file(file_name)
        path = self._sound_copy(model, file)
        if path is None:
            raise self._fault(model, file)
        return path

    def install(self, model_id: str, job: Job, source: Path | None = None) -> None:
        """Gets the files that are missing or damaged, from the folder `source` or else by download."""
        model = self.model(model_id)
        if source and not source.exists():
            raise InputError("There is no folder {path}. Choose the one that holds the model's files.", path=source)
        if not self._lacking(model, job):
            return
        with locked(self._lock_path(model.id), model.title, job), storage.storage_errors(self.folder / model.id):
            # Whoever held the lock may have done the work.
            lacking = self._lacking(model, job)
            self._make_room(model, lacking)
            if source:
                stage = Message("Copying {title}", title=model.title)
            else:
                stage = Message("Downloading {title}", title=model.title)
            for file, on_bytes in _ByteProgress(model, lacking, stage, job):
                self._fetch(model, file, source, on_bytes, job)
            storage.remove(self._partial_folder(model))

    def keep_placed(self, job: Job) -> None:
        """Copies the models that lie beside this program into the store, where an installed copy finds them too."""
        for model in self.models.values():
            for file in model.files:
                source = self._sound_copy(model, file, lambda _: job.check())
                if source and not source.is_relative_to(self.folder / model.id):
                    job.report(Message("Copying {title}", title=model.title))
                    target = self.folder / model.id / file.path
                    with storage.atomic_path(target) as draft:
                        target.parent.mkdir(parents=True, exist_ok=True)
                        shutil.copyfile(source, draft)

    def verify(self, model_id: str, job: Job) -> None:
        """Hashes every file, and drops damaged derived ones. Raises ModelError for a missing or damaged download."""
        model = self.model(model_id)
        for file, on_bytes in _ByteProgress(model, model.files, Message("Checking {title}", title=model.title), job):
            copies = self._full_sized_copies(model, file)
            if not any(self._hashes.measure(path, on_bytes) == file.sha256 for path in copies):
                raise self._fault(model, file)
        measure = functools.partial(self._hashes.measure, on_bytes=lambda _: job.check())
        for folder in (self.folder / model.id / "derived").glob("[!.]*"):
            if not derived.is_sound(folder, model.fingerprint, measure):
                storage.remove(folder)

    def remove(self, model_id: str) -> None:
        """Deletes what was downloaded, in part or whole, and what was derived from it."""
        model = self.model(model_id)
        if (self.folder / model.id).exists():
            with locked(self._lock_path(model.id), model.title, None):
                self._delete(model)
        if placed := [path for file in model.files for path in self._copies(model, file)]:
            raise ModelError(
                "{title} was placed by hand, so Hwamei leaves it alone. Delete {path} yourself to remove it.",
                title=model.title,
                path=placed[0].parent,
            )

    def derived(self, model_id: str, name: str, build: Callable[[Path], None], job: Job | None = None) -> Path:
        """Returns a folder that `build` fills once. End `name` with a version (`graphs-v2`); others are deleted."""
        model = self.model(model_id)
        job = job or Job()
        folder = self.folder / model.id / "derived" / name
        if not derived.is_sound(folder, model.fingerprint, self._hashes.sha256):
            with locked(self._lock_path(f"{model.id}.{derived.without_version(name)}"), model.title, job):
                if not derived.is_sound(folder, model.fingerprint, self._hashes.sha256):
                    job.report(Message("Preparing {title}", title=model.title))
                    derived.build_folder(folder, model.fingerprint, build, self._hashes)
        derived.clear_others(folder)
        return folder

    def _copies(self, model: Model, file: ModelFile) -> list[Path]:
        roots = [root / model.id for root in (self.folder, paths.placed_models_folder()) if root]
        places = dict.fromkeys(root / name for root in roots for name in (file.path, file.name))
        # Unlike Path.is_file, this never raises for a folder that may not be read.
        return [path for path in places if os.path.isfile(path)]  # noqa: PTH113

    def _full_sized_copies(self, model: Model, file: ModelFile) -> Iterator[Path]:
        for path in self._copies(model, file):
            try:
                size_bytes = path.stat().st_size
            except OSError:
                continue
            if file.may_have_size(size_bytes):
                yield path

    def _sound_copy(self, model: Model, file: ModelFile, on_bytes: OnBytes | None = None) -> Path | None:
        copies = self._full_sized_copies(model, file)
        return next((path for path in copies if self._hashes.sha256(path, on_bytes) == file.sha256), None)

    def _lacking(self, model: Model, job: Job) -> list[ModelFile]:
        return [file for file in model.files if not self._sound_copy(model, file, lambda _: job.check())]

    def _fault(self, model: Model, file: ModelFile) -> ModelError:
        if copies := self._copies(model, file):
            return ModelError(
                "{title} is damaged: {path} is not the published file. Install it again (hwamei models install {id}).",
                title=model.title,
                path=copies[0],
                id=model.id,
            )
        return ModelError(
            "{title} is not installed: {name} is missing. Install it (hwamei models install {id}).",
            title=model.title,
            name=file.name,
            id=model.id,
        )

    def _make_room(self, model: Model, lacking: Sequence[ModelFile]) -> None:
        """Clears what no download can resume, and refuses a download that cannot fit."""
        folder = self._partial_folder(model)
        folder.mkdir(parents=True, exist_ok=True)
        for partial in list(folder.iterdir()):
            if partial.name not in {file.sha256 for file in lacking}:
                storage.remove(partial)
        needed_bytes = sum(file.size_bytes for file in lacking) - sum(path.stat().st_size for path in folder.iterdir())
        free_bytes = shutil.disk_usage(folder).free
        if needed_bytes > free_bytes:
            raise StorageError(
                "{title} needs {needed} MB, but {folder} has {free} MB free. Make room or choose another folder.",
                title=model.title,
                needed=-(-needed_bytes // 10**6),
                folder=self.folder,
                free=free_bytes // 10**6,
            )

    def _fetch(self, model: Model, file: ModelFile, source: Path | None, on_bytes: OnBytes, job: Job) -> None:
        if copies := self._copies(model, file):
            job.notify(Message("{path} is damaged, so it is being fetched again.", path=copies[0]))
        partial = self._partial_folder(model) / file.sha256
        if source:
            copy_from_folder(model, file, source, partial, on_bytes, job)
        else:
            from hwamei.models.download import download

            download(model, file, self.mirror, partial, on_bytes, job)
        storage.flush_to_disk(partial)
        target = self.folder / model.id / file.path
        target.parent.mkdir(parents=True, exist_ok=True)
        storage.rename(partial, target)
        self._hashes.remember(target, file.sha256)

    def _delete(self, model: Model) -> None:
        """The models folder may be one of the user's own, so only what Hwamei puts there is deleted."""
        root = self.folder / model.id
        storage.remove(root / "derived")
        storage.remove(self._partial_folder(model))
        for file in model.files:
            with storage.storage_errors(root):
                (root / file.path).unlink(missing_ok=True)
                (root / file.name).unlink(missing_ok=True)
        for folder in [*((root / file.path).parent for file in model.files), root]:
            with contextlib.suppress(OSError):
                folder.rmdir()

    def _partial_folder(self, model: Model) -> Path:
        return self.folder / model.id / ".partial"

    def _lock_path(self, name: str) -> Path:
        return self.folder / ".locks" / f"{name}.lock"


class _ByteProgress:
    """Reports the bytes of one file after another as a share of the whole model."""

    def __init__(self, model: Model, files: Sequence[ModelFile], stage: Message, job: Job) -> None:
        self._files = files
        self._stage = stage
        self._job = job
        self._total_bytes = model.size_bytes
        self._earlier_bytes = model.size_bytes - sum(file.size_bytes for file in files)
        self._reported_bytes = 0

    def __iter__(self) -> Iterator[tuple[ModelFile, OnBytes]]:
        self._report(self._earlier_bytes)
        for file in self._files:
            yield file, functools.partial(self._advance, file)
            self._earlier_bytes += file.size_bytes
            self._report(self._earlier_bytes)

    def _advance(self, file: ModelFile, done_bytes: int) -> None:
        self._job.check()
        done_bytes = self._earlier_bytes + min(done_bytes, file.size_bytes)
        if abs(done_bytes - self._reported_bytes) * _MOST_REPORTS >= self._total_bytes:
            self._report(done_bytes)

    def _report(self, done_bytes: int) -> None:
        self._reported_bytes = done_bytes
        self._job.report(self._stage, done_bytes, self._total_bytes, "bytes")
