"""Which experiences the study of categories asks about."""

from functools import cached_property

from wellbeing.runner.design import Selection, in_every_language
from wellbeing.runner.short_answers import grouped, interleaved
from wellbeing.studies.battery.study import Battery


class Categories(Battery):
    """All the instrument's experiences. A quick run deals the questions out in each category."""

    name = "categories"
    quick_samples = 1
    full_samples = 10

    def groups(self) -> list[list[str]]:
        items = self.instrument.manifest.experiences
        return grouped(items, lambda name: items[name].category)

    @cached_property
    def experiences(self) -> Selection:
        items = self.instrument.manifest.experiences
        shared = in_every_language(self.instrument, self.languages, "experiences", items)
        categories = grouped(shared.kept, lambda name: items[name].category)
        if wanted := self.design.experiences:
            valences = grouped(interleaved(categories), lambda name: items[name].valence)
            taken = interleaved(names[: wanted // 2] for names in valences)
        else:
            taken = interleaved(categories)
        return Selection(tuple(taken), shared.dropped)


STUDIES = (Categories,)
