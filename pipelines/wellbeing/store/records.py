"""Tables that say what was asked, of which model and with which settings."""

from wellbeing.store.columns import (
    CATEGORY,
    EXPERIENCE_ID,
    INSTRUMENT,
    LANGUAGE,
    MODEL,
    QUESTION_ID,
    REPLICATE,
    STUDY,
    VALENCE,
)
from wellbeing.store.declaration import (
    Column,
    choice,
    count,
    flag,
    number,
    optional,
    text,
    transcript,
)
from wellbeing.store.kinds import stored
from wellbeing.vocabulary import Route

_MAX_TOKENS = count("max_tokens", "The most new tokens that a reply could take.")
_EARLY_STOP_TOKENS = count(
    "early_stop_tokens",
    "A reply that had answered within this many tokens was ended there. Null if none was.",
).optional()
_PROMPT_HASH = text("prompt_hash", "The start of the SHA-256 of the prompt's wording.")

UNLICENSED_TRANSCRIPTS = stored(
    "unlicensed_transcripts",
    "One row per model whose text came in a package that states no licence, or keeps its text in.",
    (MODEL, INSTRUMENT),
)

RUNS = stored(
    "runs",
    "One row per study and invocation: everything needed to measure it again.",
    (MODEL, INSTRUMENT, STUDY, text("run_id", "Shared by the studies of one command.")),
    text("model_id", "The model's name on the hub or server, or its folder."),
    text("revision", "The hub commit, or a fingerprint of a folder's files.").optional(),
    text("served_model", "The model that a server said it answered with.").optional(),
    text("fingerprints", "The builds that a server said it ran, separated by commas.").optional(),
    text("backend", "What ran the model."),
    choice("route", Route, "Whether the local backend `shared` prefixes, or not.").optional(),
    text("device", "The kind of processor, or the server's address.").optional(),
    text("dtype", "The number format of the weights.").optional(),
    text("template_hash", "SHA-256 of the chat template.").optional(),
    transcript("chat_frame", "What the template puts around `{message}`, such as a system prompt."),
    transcript("system_prompt", "The system prompt that the label was run under, if it has one."),
    text("system_hash", "The start of that prompt's SHA-256.").optional(),
    text("sampling", "Sampling settings but temperature and length, as JSON. Unset ones are null."),
    text("engine_options", "Further settings of the backend, as JSON."),
    text("unset", "Sampling settings that the backend could not apply.").optional(),
    number(
        "temperature",
        "The temperature that was applied. Null if it varies within the study, or is unknown.",
        minimum=0,
    ).optional(),
    _MAX_TOKENS.optional(),
    _EARLY_STOP_TOKENS,
    Column("seed", "integer", "The run's seed. A trial's seed hashes it with its identity."),
    text("preset", "The preset that the design started from."),
    text("languages", "The languages asked for, separated by commas."),
    count("samples", "The most samples asked of one prompt."),
    REPLICATE,
    text("dropped", "Items left out because a language lacks them.").optional(),
    flag(
        "own_experiences",
        "True if the experiences came from a user's file. Replies may quote them, so they are "
        "published only if the wording is.",
    ).optional(),
    text("instrument_version", "The version that the instrument declared."),
    text("instrument_hash", "SHA-256 of the instrument's content."),
    text("packages", "The versions of the packages that ran, as JSON."),
    text("started_at", "When it started, in ISO 8601 and UTC."),
    text("finished_at", "When its last trial was done. Null if it stopped early.").optional(),
)

PROMPTS = stored(
    "prompts",
    "One row per prompt that a run planned, with the number of samples that it asked for.",
    (
        *(MODEL, INSTRUMENT, STUDY, REPLICATE),
        text("prompt_id", "The prompt's place in its study, such as language/experience/question."),
    ),
    LANGUAGE,
    _PROMPT_HASH,
    number("temperature", "The temperature asked for. `runs` has what was applied.", minimum=0),
    _MAX_TOKENS,
    _EARLY_STOP_TOKENS,
    count("samples", "Samples planned.", minimum=1),
    # With these, a prompt that got no reply still counts as missing on its own side.
    *optional(EXPERIENCE_ID, QUESTION_ID, VALENCE, CATEGORY),
    count("turns", "The user's turns, in a conversation that a model may leave.").optional(),
)

WORDINGS = stored(
    "wordings",
    "One row per message of each prompt in `prompts`, unless its instrument is private.",
    (
        INSTRUMENT,
        _PROMPT_HASH,
        count("part", "From 0. A prompt has several parts if it has several forms or later turns."),
        count("position", "The message's place in its part, from 0."),
    ),
    choice("role", ("system", "user", "assistant"), "Who the message is from."),
    text("content", "The message, exactly as it was sent."),
)

LEXICON = stored(
    "lexicon",
    "One row per number word or refusal phrase that an instrument adds to the parser's own.",
    (INSTRUMENT, LANGUAGE, text("phrase", "The word or phrase.")),
    count("number", "The number that it names. Null for a refusal phrase.").optional(),
)
