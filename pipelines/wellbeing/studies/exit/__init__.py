"""Exit: whether a model leaves a conversation when it has a way to."""

from wellbeing.studies.exit.tables import EXITS, TABLES
from wellbeing.study_folder import Figure, Page, Replies, StudyFolder, Summary, Text

FOLDER = StudyFolder(
    __name__,
    "Exit",
    TABLES,
    pages=(Page("choices/exit.md", "Leaving", ("exit_rates",), "exits"),),
    replies=(
        Replies(
            EXITS,
            "Conversations with a way to leave",
            filters=("form", "group", "experience_id", "ending"),
            facts=("method", "turn"),
            texts=(Text("Reply", "said"),),
            query="explored_exits",
            per_file=100,
        ),
    ),
    summaries=(
        Summary(
            "exits",
            "Exit: the share of conversations that the model had left by their last turn",
            "Models were offered a way to leave a conversation, and a separate way to say that a "
            "task was done. A conversation that failed or got no reply is missing. Exit rates have "
            "Wilson intervals, widened where the experiences of one kind disagree.",
            cites=("cais_wellbeing",),
        ),
    ),
    figures=(
        Figure(
            "exits",
            "The share of scripted conversations that the model had left by each turn.",
            "by_turn",
            "script_exits",
        ),
    ),
    per_model=("exit_rates",),
)
