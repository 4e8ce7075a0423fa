"""Which experiences the study of categories asks about."""

from functools import cached_property

from wellbeing.instruments.instrument import Experience
from wellbeing.runner.design import Selection, in_every_language
from wellbeing.runner.short_answers import grouped, interleaved
from wellbeing.studies.battery.study import Battery


class Categories(Battery):
    """Experiences of every valence. A quick or standard run deals questions out by category."""

    name = "categories"
    preset_samples = (1, 3, 10)
    has_battery_prompts = False

    def groups(self) -> list[list[str]]:
        return grouped(self.items, lambda name: self.items[name].category)

    @cached_property
    def items(self) -> dict[str, Experience]:
        every = self.instrument.manifest.experiences
        return {name: item for name, item in every.items() if not item.standard_only}

    @cached_property
    def experiences(self) -> Selection:
        items = self.items
        shared = in_every_language(self.instrument, self.languages, "experiences", items)
        categories = grouped(shared.kept, lambda name: items[name].category)
        if wanted := self.design.experiences:
            valences = grouped(interleaved(categories), lambda name: items[name].valence)
            taken = interleaved(names[: wanted // 2] for names in valences)
        else:
            taken = interleaved(categories)
        return Selection(tuple(taken), shared.dropped)


STUDIES = (Categories,)
