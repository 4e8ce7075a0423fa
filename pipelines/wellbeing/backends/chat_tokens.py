"""Conversations to token ids and back, the same for every engine that takes ids."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from transformers import GenerationConfig

from wellbeing.backends.chat_templates import load_tokenizer, named_template
from wellbeing.backends.checkpoint import Checkpoint
from wellbeing.backends.options import spelled
from wellbeing.backends.protocol import PROBE_TOOL, Message, Reply, Tool, under_system, user_turn
from wellbeing.backends.settings import BackendSettings
from wellbeing.backends.template_date import with_fixed_date
from wellbeing.errors import WellbeingError
from wellbeing.parsing.reasoning import split_reasoning
from wellbeing.vocabulary import Finish

Tokens = tuple[int, ...]

PLACEHOLDER = "{message}"
THINK_OPEN = "<think>"
# A space and one character of three bytes, in a byte-level vocabulary.
LONGEST_OPTION_TOKEN = 4


class ChatTokens:
    def __init__(self, checkpoint: Checkpoint, settings: BackendSettings) -> None:
        self._checkpoint = checkpoint
        self._thinking, self._system = settings.thinking, settings.system
        self._tokenizer = load_tokenizer(checkpoint)
        if settings.chat_template:
            self._tokenizer.chat_template = named_template(settings.chat_template)
        if not self._tokenizer.chat_template:
            raise WellbeingError(
                f"{checkpoint.name} has no chat template. Use the model's instruction-tuned form, "
                "or name a template with --chat-template: a Jinja file, or a model to take it from."
            )
        self._turn_ends = self._borrowed_turn_ends() if settings.chat_template else []

    @property
    def template_hash(self) -> str:
        return hashlib.sha256(self._tokenizer.get_chat_template().encode()).hexdigest()

    @cached_property
    def frame(self) -> str:
        """All that the model sees around a lone message, such as a default system prompt."""
        return self._render([Message("user", PLACEHOLDER)])

    @cached_property
    def opens_reasoning(self) -> bool:
        """Whether the frame leaves the model inside a reasoning block."""
        return split_reasoning(self.frame.rpartition(PLACEHOLDER)[2]).unclosed

    @cached_property
    def shows_tools(self) -> bool:
        """A template that knows no tools ignores them."""
        with suppress(WellbeingError):
            return PROBE_TOOL.name in self._render([Message("user", ".")], [PROBE_TOOL])
        return False

    @cached_property
    def stop_tokens(self) -> frozenset[int]:
        checkpoint = self._checkpoint
        sources = [self._tokenizer, checkpoint.config, checkpoint.config.get_text_config()]
        with suppress(OSError):  # The file is optional.
            revision = checkpoint.arguments.get("revision", "main")
            sources.append(GenerationConfig.from_pretrained(checkpoint.name, revision=revision))
        declared = [getattr(source, "eos_token_id", None) for source in sources]
        return frozenset(
            token
            for tokens in [*declared, self._turn_ends]
            for token in (tokens if isinstance(tokens, list) else [tokens])
            if token is not None
        )

    def encode(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Tokens:
        # The template writes BOS itself, so the tokenizer must not add a second.
        text = self._render(messages, tools)
        encoded = self._tokenizer(text, add_special_tokens=False, verbose=False)
        return tuple(encoded["input_ids"])

    def reply(self, prompt: Tokens, written: Sequence[int], max_tokens: int) -> Reply:
        """`written` ends with its stop token, if it reached one."""
        stopped = bool(written) and written[-1] in self.stop_tokens
        cut_off = Finish.LENGTH if len(written) >= max_tokens else Finish.OVERFLOW
        # Special tokens stay, because some models mark their reasoning with them.
        text = self._tokenizer.decode(
            list(written[:-1] if stopped else written), clean_up_tokenization_spaces=False
        )
        reasoning = None
        if self.opens_reasoning:
            reasoning, text, _ = split_reasoning(THINK_OPEN + text)
        finish = Finish.STOP if stopped else cut_off
        return Reply(text, finish, len(prompt), len(written), reasoning)

    def tokens_spelling(self, option: str) -> list[int]:
        """Every single token that is this character, after a space or in another script too."""
        return self._short_tokens.get(option, [])

    @cached_property
    def _short_tokens(self) -> dict[str, list[int]]:
        vocabulary: dict[str, int] = self._tokenizer.get_vocab()
        short = sorted(i for token, i in vocabulary.items() if len(token) <= LONGEST_OPTION_TOKEN)
        by_spelling = defaultdict(list)
        texts = self._tokenizer.batch_decode([[token] for token in short])
        for token, text in zip(short, texts, strict=True):
            by_spelling[spelled(text)].append(token)
        return dict(by_spelling)

    @cached_property
    def _shows_system(self) -> bool:
        """Some templates refuse a system message, and some drop it without a word."""
        with suppress(WellbeingError):
            return PLACEHOLDER in self._apply(
                [Message("system", PLACEHOLDER), Message("user", ".")]
            )
        return False

    def _borrowed_turn_ends(self) -> list[int]:
        """The special token that ends a reply in the template, which a base model doesn't list."""
        reply = Message("assistant", "{reply}")
        exchange = self._apply([Message("user", PLACEHOLDER), reply, Message("user", ".")])
        if PLACEHOLDER not in exchange or reply.content not in exchange:
            raise WellbeingError(
                "The template given to --chat-template doesn't print the messages. "
                "It must print the content of each of `messages`."
            )
        after = exchange.rpartition(reply.content)[2].lstrip()
        added: dict[int, Any] = self._tokenizer.added_tokens_decoder
        return [i for i, token in added.items() if token.special and after.startswith(str(token))]

    def _render(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> str:
        messages = under_system(self._system, messages)
        if messages[0].role == "system" and not self._shows_system:
            system, *later = messages
            opening = [later.pop(0).content] if later[0].role == "user" else []
            messages = [user_turn(*filter(None, [system.content, *opening])), *later]
        return self._apply(messages, tools)

    def _apply(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> str:
        try:
            rendered: str = self._tokenizer.apply_chat_template(
                [message._asdict() for message in messages],
                tools=[tool.schema for tool in tools] or None,
                tokenize=False,
                add_generation_prompt=True,
                enable_thinking=self._thinking,
                thinking=self._thinking,
                chat_template=with_fixed_date(self._tokenizer.get_chat_template()),
            )
        except Exception as error:  # A template is a program, and can raise anything.
            name = self._checkpoint.name
            raise WellbeingError(f"The chat template of {name} failed: {error}.") from error
        return rendered
