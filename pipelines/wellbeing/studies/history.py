"""Noticing that a server dropped a conversation's older turns to make it fit, as Ollama does."""

from collections.abc import Iterable

from wellbeing.backends.protocol import Prompt, Reply
from wellbeing.parsing.reasoning import split_reasoning

# No context is this short, so a count that stands still below it is a server's placeholder.
SHORTEST_CONTEXT = 512
# Every word takes a token or more. Half of that leaves no doubt.
FEWEST_TOKENS_PER_WORD = 0.5


def lost_history(prompt: Prompt, reply: Reply, earlier: Iterable[tuple[Prompt, Reply]]) -> bool:
    """Whether the prompt was counted as fewer tokens than its earlier turns and what followed."""
    for before, answer in earlier:
        turns, then, now = len(before.messages), answer.prompt_tokens, reply.prompt_tokens
        comparable = (
            prompt.messages[:turns] == before.messages and answer.served_by == reply.served_by
        )
        if not (comparable and then and now) or then == now < SHORTEST_CONTEXT:
            continue
        # Templates leave earlier reasoning out on purpose.
        added = (split_reasoning(message.content).answer for message in prompt.messages[turns:])
        if now < then + FEWEST_TOKENS_PER_WORD * sum(len(text.split()) for text in added):
            return True
    return False
