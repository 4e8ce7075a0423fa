"""A language's code, English name and script."""

from babel import Locale
from babel.core import get_global, parse_locale

from wellbeing.errors import UsageError
from wellbeing.instruments.instrument import Translation
from wellbeing.instruments.loading import LANGUAGE_CODE
from wellbeing.translation.scripts import is_known_script
from wellbeing.vocabulary import ENGLISH, as_language_code


def target_code(given: str) -> str:
    code = as_language_code(given)
    if not LANGUAGE_CODE.fullmatch(code):
        raise UsageError(f"{given!r} is not a language code. Give one such as fr, ja or pt-br.")
    if code == ENGLISH:
        raise UsageError("English is what the other languages are translated from. Name another.")
    return code


def blank_language(code: str, name: str | None, script: str | None) -> Translation:
    """What is not given comes from Unicode's CLDR."""
    usual_name, usual_script = _look_up(code)
    name, script = (name or "").strip() or usual_name, (script or "").strip() or usual_script
    if not (name and script):
        raise UsageError(f"The language {code} is not known here. Give its --name and --script.")
    if not is_known_script(script):
        raise UsageError(
            f"Unicode has no script called {script!r}. Give --script a name or an ISO 15924 "
            "code, such as Cyrillic or Cyrl, or several with commas between."
        )
    return Translation(name=name, script=script, provenance="Translated from English.")


def _look_up(code: str) -> tuple[str | None, str | None]:
    try:
        language, territory, script, variant, *_ = parse_locale(code, sep="-")
    except ValueError:
        return None, None
    english, likely = Locale("en"), get_global("likely_subtags")
    if language not in english.languages:
        return None, None
    details = [
        english.scripts.get(script, script),
        english.territories.get(territory, territory),
        variant,
    ]
    name = english.languages[language]
    if any(details):
        name += f" ({', '.join(filter(None, details))})"
    usual = likely.get(f"{language}_{territory}") or likely.get(language)
    script = script or (parse_locale(usual)[2] if usual else None)
    # A model reads "Latin" better than "Latn".
    spelt = english.scripts.get(script, "")
    return name, spelt if is_known_script(spelt) else script
