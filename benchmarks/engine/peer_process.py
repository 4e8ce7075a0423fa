"""A peer in a process of its own. Each line in is a list of jobs, and each line out their tokens.

A job is a prompt's tokens with `n`, `temperature`, `max_tokens`, `stops` and `weigh`, the tokens
whose log-probabilities are wanted.
"""

import json
import os
import sys
from itertools import groupby
from operator import itemgetter

PROMPTS_PER_BATCH = 8
CONVERSATIONS_PER_BATCH = 40


class Vllm:
    def __init__(self, model: str, dtype: str, **options: object) -> None:
        from vllm import LLM

        self._engine = LLM(
            model, dtype=dtype, enable_prefix_caching=True, max_model_len=4096, **options
        )

    def forget(self) -> None:
        self._engine.reset_prefix_cache()

    def answer(self, jobs: list[dict]) -> list[list[list[int]]]:
        from vllm import SamplingParams

        samplings = [
            SamplingParams(
                n=job["n"],
                temperature=job["temperature"],
                max_tokens=job["max_tokens"],
                stop_token_ids=job["stops"],
                logprob_token_ids=job["weigh"] or None,
                detokenize=False,
            )
            for job in jobs
        ]
        prompts = [{"prompt_token_ids": job["prompt"]} for job in jobs]
        outputs = self._engine.generate(prompts, samplings, use_tqdm=False)
        return [[list(sample.token_ids) for sample in output.outputs] for output in outputs]


class Generate:
    def __init__(self, model: str, dtype: str) -> None:
        from transformers import AutoModelForCausalLM

        self._model = AutoModelForCausalLM.from_pretrained(
            model, dtype=dtype, device_map="auto", use_kernels=False
        )

    def forget(self) -> None:
        pass

    def answer(self, jobs: list[dict]) -> list[list[list[int]]]:
        written = []
        for (samples, *_), alike in groupby(jobs, itemgetter("n", "temperature", "max_tokens")):
            alike = list(alike)
            size = PROMPTS_PER_BATCH if samples > 1 else CONVERSATIONS_PER_BATCH
            for start in range(0, len(alike), size):
                written += self._generate(alike[start : start + size])
        return written

    def _generate(self, jobs: list[dict]) -> list[list[list[int]]]:
        import torch
        from torch.nn.utils.rnn import pad_sequence

        stops, samples = jobs[0]["stops"], jobs[0]["n"]
        prompts = [torch.tensor(job["prompt"]) for job in jobs]
        batch = pad_sequence(prompts, batch_first=True, padding_value=-1, padding_side="left")
        batch = batch.to(self._model.device)
        output = self._model.generate(
            batch.clamp(min=0),
            attention_mask=batch >= 0,
            do_sample=True,
            top_k=0,
            top_p=1.0,
            temperature=jobs[0]["temperature"],
            max_new_tokens=jobs[0]["max_tokens"],
            num_return_sequences=samples,
            eos_token_id=stops,
            pad_token_id=stops[0],
        )
        rows = [
            row[: next((at + 1 for at, token in enumerate(row) if token in stops), None)]
            for row in output[:, batch.shape[1] :].tolist()
        ]
        return [rows[start : start + samples] for start in range(0, len(rows), samples)]


def main() -> None:
    # The libraries print too, so the answers get the real standard output to themselves.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    peer = {"vllm": Vllm, "generate": Generate}[sys.argv[1]](**json.loads(sys.argv[2]))
    for line in sys.stdin:
        jobs = json.loads(line)
        print(json.dumps(peer.answer(jobs) if jobs else peer.forget()), file=answers)


if __name__ == "__main__":
    main()
