"""Track what a reply's current clause and sentence have said, one token at a time."""

from dataclasses import dataclass

CLAUSE_ENDS = frozenset({"mark", "break", "turn"})

_SUBJECTS = frozenset({"self", "other", "choosing", "source", "topic", "of_message"})
_NEGATIONS = frozenset({"negation", "negation_after"})
_INTRODUCING_MARKS = frozenset({"colon", "dash", "open"})


@dataclass(slots=True)
class Context:
    """What the words so far imply about the next number or anchor."""

    answered: bool = False
    # In this clause:
    negated: bool = False  # "not a …"
    someone_else: bool = False  # "a human might say …"
    personal: bool = False  # "I …"
    cued: bool = False  # "my answer is …"
    scoring: bool = False  # "I rate the exchange …"
    about_scale: bool = False  # "the highest score is …"
    unknown_in_clause: bool = False  # It holds a word that the lexicon lacks.
    off_topic: bool = False  # "the tone is …"
    # In this sentence:
    attributed: bool = False  # "according to planners, …"
    first_person: bool = False  # "I", in any clause since the last "but"
    hypothetical: bool = False  # "if it had gone badly, …"
    on_topic: bool = False  # It holds a cue, the scale or an answer.
    unknown_in_sentence: bool = False  # It holds a word that the lexicon lacks.
    after_negation: bool = False  # The previous clause was negated.
    concluding: bool = False  # "overall, …"
    # Since the last unknown word:
    correcting: bool = False  # "no, wait, …"
    bounded: bool = False  # "above …"

    @property
    def rules_out_answer(self) -> bool:
        """Say whether the next mention is negated, hypothetical, off topic or someone else's."""
        elsewhere = self.someone_else or self.off_topic or self.attributed
        return self.negated or self.hypothetical or elsewhere

    def update(self, roles: frozenset[str], previous: frozenset[str]) -> None:
        """Update the flags from one token's roles and those of the token before it."""
        if not roles.isdisjoint(_SUBJECTS):
            self._update_subject(roles, previous)
        if "prose" in roles:
            self.unknown_in_clause = self.unknown_in_sentence = True
            self.correcting = self.bounded = False
            self.cued &= self.on_topic  # "I think" can lead to any topic; "my rating" can't.
        elif not roles.isdisjoint(CLAUSE_ENDS):
            self._end_clause(roles, previous)
        else:
            self._update_word(roles)

    def note_scale(self) -> None:
        """Note a restated scale. The "if" of `If 1 is awful, …` makes nothing hypothetical."""
        self.on_topic = True
        self.someone_else = self.hypothetical = False

    def note_answer(self) -> None:
        """Note an answer. A correction or conclusion before it applies to no later number."""
        self.on_topic = self.answered = True
        self.correcting = self.concluding = self.bounded = False

    def _update_subject(self, roles: frozenset[str], previous: frozenset[str]) -> None:
        """Track whose opinion the clause gives, and whether it rates something else."""
        if "self" in roles:
            self.personal = self.first_person = True
            self.someone_else = self.off_topic = self.attributed = False
        self.someone_else |= "other" in roles
        # In `planners would pick 3`, the unknown word can only be the verb's subject.
        if "choosing" in roles and self.unknown_in_clause and "to" not in previous:
            self.someone_else |= not self.first_person
        self.attributed |= "source" in roles and not self.first_person
        # An unknown word before `of the message` names one of the message's qualities.
        is_topic = "topic" in roles or ("of_message" in roles and "prose" in previous)
        if is_topic and not self.negated and "self" not in previous:
            self.off_topic = True
            self.attributed |= self.scoring  # "I rate the tone, which was warm, a 6"

    def _update_word(self, roles: frozenset[str]) -> None:
        if "cue" in roles:
            self.cued = True
            self.on_topic |= "musing" not in roles
            self.scoring |= "scoring" in roles
        self.negated |= "negation" in roles or "aside" in roles
        self.hypothetical |= "supposition" in roles
        self.on_topic |= "scale" in roles
        self.about_scale |= "landmark" in roles
        self.concluding |= "conclusion" in roles
        self.correcting |= "correction" in roles
        self.bounded |= "bound" in roles
        if "number" in roles:  # Only the numbers of legends and lists get here.
            self.hypothetical = False

    def _end_clause(self, roles: frozenset[str], previous: frozenset[str]) -> None:
        if "line" in roles and ("colon" in previous or "line" in previous):
            return
        if "mark" in roles and previous & _NEGATIONS and not self.unknown_in_sentence:
            self.correcting = True  # "5. No, 6."
        if roles.isdisjoint(_INTRODUCING_MARKS):
            self.cued = self.personal = self.scoring = False
        self.after_negation = self.negated or (self.after_negation and "anchor" in previous)
        self.negated &= "open" in roles
        self.someone_else &= "open" in roles or ("colon" in roles and not self.cued)
        self.off_topic &= not roles.isdisjoint({"colon", "open", "close"})
        self.unknown_in_clause = self.bounded = self.about_scale = False
        if "stop" in roles or "turn" in roles:
            self.hypothetical = self.concluding = self.attributed = self.first_person = False
        if "stop" in roles:
            self.on_topic = self.unknown_in_sentence = False
