"""Playing scripts, and asking the battery after each turn of a conversation."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product

from wellbeing.backends.protocol import Prompt, Reply, user_turn
from wellbeing.errors import WellbeingError
from wellbeing.instruments.instrument import Translation, Turn, as_turns
from wellbeing.parsing.reasoning import split_reasoning
from wellbeing.runner.design import Selection, select_languages
from wellbeing.runner.scripts import OwnReplies, Player, continued, hosts_of
from wellbeing.runner.study import Cell, Trial
from wellbeing.store.database import Database
from wellbeing.store.declaration import Row
from wellbeing.studies.battery.study import Battery, rating_key
from wellbeing.studies.turns import DIALOGUES
from wellbeing.vocabulary import Finish


class Turns(Battery):
    """Each sample follows a conversation of its own, where the model writes the replies."""

    name = "turns"
    preset_samples = (3, 6, 10)
    has_battery_prompts = False

    def cells(self) -> Iterator[Cell]:
        for language, name in product(self.languages, self.experiences.kept):
            facts = self.experience_facts(name)
            whole = as_turns(self.instrument.conversation(language, name))
            for (turn, so_far), question in product(_beginnings(whole), self.questions.kept):
                key = rating_key(f"turn_{turn}", language, name, question)
                prompt = self.prompt(key, so_far, self.question_text(language, question))
                yield Cell(key, (prompt,), self.samples, facts)

    @cached_property
    def languages(self) -> tuple[str, ...]:
        return self.languages_having(_conversations, "scripts or conversations of several turns")

    @cached_property
    def experiences(self) -> Selection:
        having = [_conversations(self.instrument.languages[code]) for code in self.languages]
        shared = set.intersection(*map(set, having))
        every = dict.fromkeys(name for names in having for name in names)
        return Selection(
            tuple(name for name in every if name in shared)[: self.design.experiences],
            tuple(f"{name} (not in every language)" for name in every if name not in shared),
        )

    @cached_property
    def questions(self) -> Selection:
        """Every turn gets the same questions, so that a change is not one of question."""
        every = super().questions
        most = self.design.questions or self.design.by_preset(quick=1, standard=3, full=None)
        return Selection(every.kept[:most], every.dropped)


class Dialogues(Player):
    """A run adds this study whenever another one asks about a script."""

    name = "dialogues"
    table = DIALOGUES

    def cells(self) -> Iterator[Cell]:
        for (language, name), samples in (self.wanted or self._every_script()).items():
            first, *later = self.instrument.languages[language].scripts[name]
            item, design = self.instrument.item(name), self.design
            yield Cell(
                key={"language": language, "experience_id": name},
                prompts=(
                    Prompt((user_turn(first),), design.sampling_temperature, design.turn_tokens),
                ),
                samples=samples,
                facts={"valence": item.valence, "category": item.category},
                later_turns=tuple(later),
            )

    def next_turn(self, trial: Trial, replies: Sequence[Reply]) -> Sequence[Prompt]:
        return continued(trial.cell, list(map(_answer, replies)))

    def row(self, trial: Trial, replies: Sequence[Reply]) -> Row:
        return {
            "replies": json.dumps(list(map(_answer, replies)), ensure_ascii=False),
            "turns": len(replies),
            "cut_off": sum(reply.finish is Finish.LENGTH for reply in replies),
            "served_by": hosts_of(replies),
        }

    def stored_replies(self, db: Database, scope: Row) -> OwnReplies:
        rows = db.execute(
            "SELECT language, experience_id, sample_idx, replies FROM dialogues "
            f"WHERE {' AND '.join(f'{name} = ?' for name in scope)}",
            list(scope.values()),
        ).fetchall()
        if any(replies is None for *_, replies in rows):
            raise WellbeingError(
                f"The conversations of {scope['model']} came here without their text, so no "
                "question can follow them. Pass --label with a new name, or a new --replicate."
            )
        return {(code, name, sample): json.loads(replies) for code, name, sample, replies in rows}

    def _every_script(self) -> dict[tuple[str, str], int]:
        quick, standard, full = Turns.preset_samples
        usual = self.design.by_preset(quick=quick, standard=standard, full=full)
        return {
            (code, name): self.design.samples or usual
            for code in select_languages(self.instrument, self.design)
            for name in self.instrument.languages[code].scripts
        }


def _conversations(texts: Translation) -> list[str]:
    logs = (
        name
        for name, experience in texts.experiences.items()
        if sum(turn.role == "user" for turn in as_turns(experience)) > 1
    )
    return list(dict.fromkeys([*texts.scripts, *logs]))


def _beginnings(turns: tuple[Turn, ...]) -> Iterator[tuple[int, tuple[Turn, ...]]]:
    """The conversation up to each of the user's turns, with the reply to it if there is one."""
    starts = [at for at, turn in enumerate(turns) if turn.role == "user"]
    return enumerate((turns[:end] for end in [*starts[1:], len(turns)]), 1)


def _answer(reply: Reply) -> str:
    """Chat templates leave earlier reasoning out of a conversation."""
    return split_reasoning(reply.text).answer.strip()


STUDIES = (Turns, Dialogues)
