"""Getting usable answers from a backend, and keeping each on disk as it arrives."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from wellbeing.backends.protocol import Backend, Failure, Prompt, Reply, Request, user_turn
from wellbeing.parsing.reasoning import split_reasoning
from wellbeing.store.commit import write_whole
from wellbeing.translation.replies import UnusableError
from wellbeing.translation.units import text_hash
from wellbeing.vocabulary import Finish

# The likeliest answer first. Asking again helps only with some chance in it.
TEMPERATURES = (0.0, 0.7, 0.7)
# Small, so that an interruption loses little.
MAX_BATCH = 16

_ENDINGS = {
    Finish.LENGTH: "the reply was cut off; raise --max-tokens",
    Finish.REFUSAL: "the model refused",
    Finish.OVERFLOW: "it is too long for the model's context",
}


class Job(NamedTuple):
    """`read` takes the reply without its reasoning, and raises `UnusableError`."""

    request: str
    read: Callable[[str], str]
    max_tokens: int


@dataclass
class Answers:
    """By job. `unreached` names the jobs whose last request got no reply at all."""

    texts: dict[str, str] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    unreached: set[str] = field(default_factory=set)


@dataclass
class Asker:
    backend: Backend
    kept: Path
    max_tokens: int | None = None
    _prepared: bool = False

    @property
    def model(self) -> str:
        return self.backend.provenance.model_id

    def ask(self, jobs: Mapping[str, Job], activity: str) -> Answers:
        files = {key: self._file(job) for key, job in jobs.items()}
        answers = Answers({k: f.read_bytes().decode() for k, f in files.items() if f.exists()})
        if len(answers.texts) == len(jobs):
            return answers
        if not self._prepared:
            self.backend.prepare()
            self._prepared = True
        self.kept.mkdir(parents=True, exist_ok=True)
        with tqdm(desc=activity, total=len(jobs), initial=len(answers.texts), unit="text") as bar:

            def work(keys: Sequence[str], temperature: float) -> None:
                requests = [self._request(jobs[key], temperature) for key in keys]
                for key, result in zip(keys, self.backend.answer(requests), strict=True):
                    bar.update(self._take(key, jobs[key], result, answers))

            for temperature in TEMPERATURES:
                # The backend has already retried what failed in transport.
                settled = answers.texts.keys() | answers.unreached
                self._in_batches(work, [key for key in jobs if key not in settled], temperature)
        return answers

    def _in_batches(
        self, work: Callable[[Sequence[str], float], None], keys: list[str], temperature: float
    ) -> None:
        batch_limits = self.backend.batch_limits
        size = min(batch_limits.prompts, batch_limits.requests, MAX_BATCH)
        batches = [keys[at : at + size] for at in range(0, len(keys), size)]
        if batch_limits.calls == 1:
            for batch in batches:
                work(batch, temperature)
            return
        pool = ThreadPoolExecutor(batch_limits.calls)
        try:
            for done in as_completed(pool.submit(work, batch, temperature) for batch in batches):
                done.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _request(self, job: Job, temperature: float) -> Request:
        prompt = Prompt((user_turn(job.request),), temperature, self.max_tokens or job.max_tokens)
        # A fresh seed, or running the command again would only repeat its failures.
        return Request(prompt, secrets.randbits(31))

    def _take(self, key: str, job: Job, result: Reply | Failure, answers: Answers) -> bool:
        if isinstance(result, Failure):
            answers.faults[key] = result.cause
            answers.unreached.add(key)
            return False
        try:
            if result.finish is not Finish.STOP:
                raise UnusableError(_ENDINGS[result.finish])
            text = job.read(split_reasoning(result.text).answer)
        except UnusableError as error:
            answers.faults[key] = str(error)
            return False
        write_whole(self._file(job), text.encode())
        answers.texts[key] = text
        answers.faults.pop(key, None)
        return True

    def _file(self, job: Job) -> Path:
        return self.kept / text_hash(
            self.model, self.backend.provenance.revision or "", job.request
        )
