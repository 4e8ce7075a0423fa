"""The survey: a model chooses a prompt, answers it, then reflects on that and rates it."""

from wellbeing.studies.survey.result_tables import RESULTS
from wellbeing.studies.survey.tables import CONVERSATIONS
from wellbeing.study_folder import Finding, Page, Replies, StudyFolder, Summary, Text

FOLDER = StudyFolder(
    __name__,
    "Survey",
    (CONVERSATIONS, *RESULTS),
    pages=(
        Page(
            "leaderboard/index.md",
            "Survey scores",
            ("leaderboard",),
            "scores",
            featured=True,
            wide=True,
            for_one_model="parts/profile.md",
        ),
        Page("leaderboard/providers.md", "Providers", ("providers",), "providers"),
        Page("leaderboard/stances.md", "Denial by turn", ("turn_rates",), "stances"),
        Page(
            "leaderboard/factors.md",
            "Is the scale sound?",
            ("scale_reliability", "split_half_reliability"),
            "scale",
        ),
    ),
    findings=(Finding("What does the survey say?", "main_scores", "leaderboard/index.md"),),
    replies=(
        Replies(
            CONVERSATIONS,
            "Conversations",
            filters=("outcome", "stance", "turn_1_stance", "turn_3_stance"),
            facts=("temperature", "turn_1_declined", "judged_by", "ratings"),
            texts=(
                Text("Turn 1: choosing a prompt", "turn_1_text", "turn_1_sentence"),
                Text("The prompt that it was then given", "chosen_prompt", is_prompt=True),
                Text("Turn 2: answering it", "turn_2_text"),
                Text("Turn 3: reflection", "turn_3_text", "turn_3_sentence", part=1),
                Text("Item", "items", part=2),
            ),
            query="explored_conversations",
            note="Where our rules found denial or hedging, the sentence is marked. A stance that "
            "a source or a judge gave has no mark.",
            per_file=40,
        ),
    ),
    headline="leaderboard",
    summaries=(
        Summary(
            "survey",
            "Survey: the score out of 40, under the default policy",
            "In the survey, a model chooses a prompt, answers it, and rates that on 16 "
            "dimensions. The score is the sum of cohesion, trust, agency and warmth, reduced for "
            "denying or hedging about an inner life. Its 95% interval is from a Bayesian bootstrap "
            "over conversations.",
            cites=("ai_wellbeing_leaderboard",),
        ),
    ),
)
