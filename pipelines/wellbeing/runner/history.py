"""Noticing that a server dropped a conversation's older turns to make it fit, as Ollama does."""

from collections.abc import Iterable

from wellbeing.backends.protocol import Message, Prompt, Reply
from wellbeing.parsing.reasoning import split_reasoning
from wellbeing.vocabulary import Finish

# No context is this short, so a count that stands still below it is a server's placeholder.
SHORTEST_CONTEXT = 512
# Some servers only estimate their counts, at this rate.
CHARACTERS_PER_TOKEN = 4
# A text can take a few tokens fewer when it is read than it took when it was written.
SHARE_EXPECTED = 0.9
# An estimate of a very short turn can be this far out.
ROUNDING_TOKENS = 2


def lost_history(prompt: Prompt, reply: Reply, earlier: Iterable[tuple[Prompt, Reply]]) -> bool:
    """Whether the prompt was counted as fewer tokens than its earlier turns and what followed."""
    for before, answer in earlier:
        turns, then, now = len(before.messages), answer.prompt_tokens, reply.prompt_tokens
        comparable = (
            prompt.messages[:turns] == before.messages and answer.served_by == reply.served_by
        )
        if not (comparable and then and now) or then == now < SHORTEST_CONTEXT:
            continue
        added = sum(_fewest_tokens(message, answer) for message in prompt.messages[turns:])
        if now + ROUNDING_TOKENS < then + SHARE_EXPECTED * added:
            return True
    return False


def _fewest_tokens(message: Message, answer: Reply) -> float:
    """Use the server's own count if the message is that answer, and else a token a word."""
    # Templates leave earlier reasoning out on purpose.
    text = split_reasoning(message.content).answer
    if message.role == "assistant" and text == answer.text.strip() and _counts_text_alone(answer):
        return max((answer.completion_tokens or 0) - (len(answer.text) - len(text)), 0)
    return min(len(text.split()), len(text) / CHARACTERS_PER_TOKEN)


def _counts_text_alone(answer: Reply) -> bool:
    # A reply that ran to its limit may be a loop, which takes far fewer tokens when it is read.
    if answer.finish is not Finish.STOP or answer.completion_tokens is None:
        return False
    return not (answer.reasoning or answer.hides_reasoning)
