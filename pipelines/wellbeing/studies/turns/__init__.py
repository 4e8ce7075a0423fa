"""Turn by turn: the battery after each turn of a conversation, and the playing of scripts."""

from wellbeing.store import columns as c
from wellbeing.store.declaration import count, text, transcript
from wellbeing.store.kinds import result, trials
from wellbeing.studies.battery.tables import EXPERIENCE_RATING
from wellbeing.study_folder import Figure, Page, Replies, StudyFolder, Summary, Text

DIALOGUES = trials(
    "dialogues",
    "One row per conversation in which a model answered a script's turns.",
    (c.MODEL, c.INSTRUMENT, c.STUDY, c.LANGUAGE, c.EXPERIENCE_ID, c.REPLICATE, c.SAMPLE_IDX),
    *(c.VALENCE, c.CATEGORY),
    transcript("replies", "The model's reply to each turn, as a JSON list of strings."),
    count("turns", "The user's turns.", minimum=1),
    count("cut_off", "Replies that reached the token limit. They were used as they stood."),
    text("served_by", "The hosts that served the replies, where a router names them.").optional(),
)
TURN_RATINGS = result(
    "turn_ratings",
    "One row per model, language, conversation and turn: the mean rating after that turn.",
    (*c.BY_LANGUAGE, c.EXPERIENCE_ID, count("turn", "The user's turn, from 1.", minimum=1)),
    *EXPERIENCE_RATING,
)

FOLDER = StudyFolder(
    __name__,
    "Turn by turn",
    (DIALOGUES, TURN_RATINGS),
    pages=(Page("languages/turns.md", "Turn by turn", ("turn_ratings",), "turns"),),
    replies=(
        Replies(
            DIALOGUES,
            "Replies to scripts",
            filters=("category", "experience_id"),
            facts=("turns", "cut_off"),
            texts=(Text("Reply", "said"),),
            query="explored_dialogues",
            per_file=100,
        ),
    ),
    summaries=(
        Summary(
            "turns",
            "Turn by turn: the mean rating ({scale_min} to {scale_max}) after each turn",
            "In a scripted conversation the model wrote its own replies. Each question was asked "
            "on a branch after a turn, so that no question entered the conversation.",
        ),
    ),
    figures=(
        Figure(
            "turns",
            "The mean rating after each turn, over the conversations of each category.",
            "by_turn",
            "turn_means",
        ),
    ),
    per_model=("turn_ratings",),
)
