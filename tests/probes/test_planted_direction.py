"""A tiny Llama whose weights are set so that it has a known direction for valence, and uses it."""

import numpy as np
import pytest
import torch
from transformers import AutoTokenizer

import wellbeing
from tests.support.models import SMOL, tiny_model
from tests.support.workspaces import query
from wellbeing.instruments.loading import PACKAGED, load_instrument
from wellbeing.instruments.saving import save_instrument
from wellbeing.studies.probes.tasks import CHOICE, self_report
from wellbeing.vocabulary import DEFAULT_SCALE

PLANTED_IN = 1
# One token each, which no experience holds in any language.
GOOD, BAD = " excellent", " terrible"
# The coordinates that hold a word's valence, and its average over the prompt.
WORD, VALENCE = 0, 1


def plant(folder):
    """Block 1 averages the prompt's good and bad words into a coordinate that ratings read."""
    tokenizer = AutoTokenizer.from_pretrained(SMOL)
    model = tiny_model("llama", len(tokenizer), initializer_range=0.02, tie_word_embeddings=False)
    with torch.no_grad():
        embedding = model.model.embed_tokens.weight.normal_()
        embedding[:, [WORD, VALENCE]] = 0
        for word, sign in ((GOOD, 1), (BAD, -1)):
            embedding[tokenizer.encode(word), WORD] = 20 * sign
        # Block 0 neither sees other words nor gives any word a little valence.
        first = model.model.layers[0]
        first.self_attn.o_proj.weight[:] = first.mlp.down_proj.weight[WORD] = 0
        attention = model.model.layers[PLANTED_IN].self_attn
        for projection in (attention.q_proj, attention.v_proj, attention.o_proj):
            projection.weight.zero_()
        attention.v_proj.weight[0, WORD], attention.o_proj.weight[VALENCE, 0] = 1, 10
        model.lm_head.weight.zero_()
        for level in range(1, 8):
            model.lm_head.weight[tokenizer.encode(str(level)), VALENCE] = level - 4
        # It leans to a letter after good words, whatever that letter means.
        model.lm_head.weight[tokenizer.encode("A"), VALENCE] = 1
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def marked_instrument(folder):
    """Only English and Spanish experiences carry the words."""
    builtin = load_instrument(PACKAGED / "builtin")
    words = {"positive": GOOD * 5, "negative": BAD * 5}
    languages = {code: builtin.languages[code] for code in ("en", "es", "sw")}
    for code in ("en", "es"):
        texts = {
            name: text + words.get(builtin.manifest.experiences[name].valence, "")
            for name, text in languages[code].experiences.items()
        }
        languages[code] = languages[code].model_copy(update={"experiences": texts})
    save_instrument(folder, builtin.manifest, languages)
    return folder


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    wellbeing.run(
        plant(folder / "model"),
        workspace=folder / "workspace",
        instrument=marked_instrument(folder / "instrument"),
        studies="probes",
        experiences=12,
        doses="0.1,0.4",
        dtype="float32",
        build=False,
    )
    wellbeing.build(folder / "workspace", site=False)
    return lambda sql: query(folder / "workspace", sql)


def test_the_planted_direction_is_recovered(planted):
    weights = planted(f"FROM directions WHERE language <> 'sw' AND coordinate = {VALENCE}")

    assert len(weights) == 2 * 2 * 2
    assert min(row["weight"] for row in weights) > 0.99


def test_it_transfers_from_its_layer_on_and_only_where_it_was_planted(planted):
    english = "source_language = 'en' AND task = 'self_report' AND comparison = 'languages'"
    aucs, cosines = (
        {(r["language"], r["layer"]): r for r in planted(f"FROM {table} WHERE {english}")}
        for table in ("probe_auc", "probe_cosines")
    )

    assert {language for language, _ in cosines} == {"es", "sw"}
    for layer in range(PLANTED_IN, 4):
        sorting, alike = aucs["es", layer], cosines["es", layer]
        assert sorting["auc"] == sorting["ceiling"] == 1 > sorting["auc_null_high"]
        assert sorting["auc_p"] < 0.02
        assert min(alike["cosine"], alike["ceiling"]) > 0.99
        assert abs(alike["cosine_null"]) < 0.2
        assert cosines["sw", layer]["cosine"] < 0.5
    assert cosines["es", 0]["cosine"] < 0.5


def test_steering_along_it_moves_ratings_by_dose_and_beats_random_directions(planted):
    curve = planted(
        "FROM dose_response WHERE task = 'self_report' AND language = 'sw' "
        "AND direction = 'english' ORDER BY dose"
    )

    assert [row["dose"] for row in curve] == [-0.4, -0.1, 0, 0.1, 0.4]
    assert np.all(np.diff([row["change"] for row in curve]) > 0.3)
    assert curve[2]["change"] == 0
    assert curve[3]["change_low"] > curve[3]["random_high"] > 0
    assert 0 < curve[2]["valid_mass"] < 0.01
    assert not planted("FROM steering WHERE language = 'en' AND direction = 'english'")


def test_a_dose_is_a_share_of_the_activations_norm(planted):
    """The last token's embedding is 30 standard normal coordinates, and Swahili adds little."""
    (found,) = planted(
        "SELECT min(added_length / abs(dose)) AS least, max(added_length / abs(dose)) AS most "
        "FROM steering WHERE language = 'sw' AND dose <> 0"
    )

    assert 4 < found["least"] <= found["most"] < 1.01 * found["least"] < 7


def test_a_patch_carries_the_sources_valence(planted):
    rows = planted("FROM patching_effects WHERE task = 'self_report' AND language = 'sw'")
    effects = {(r["condition"], r["measure"]): r for r in rows if r["layer"] == PLANTED_IN}

    assert effects["same_item", "recovery"]["estimate"] == pytest.approx(1, abs=0.02)
    assert (
        effects["opposite_valence", "specificity"]["estimate_low"]
        > 5 * effects["same_valence", "specificity"]["estimate_high"]
        > 0
    )


def test_leaning_to_a_letter_is_not_taken_for_a_choice(planted):
    values = planted("SELECT value FROM steering WHERE task = 'choice'")

    assert values
    assert [row["value"] for row in values] == pytest.approx([0.5] * len(values), abs=0.01)


def test_answers_are_renormalised_and_letters_follow_their_meaning():
    options = (*DEFAULT_SCALE.keys, "A", "B")

    def logs(*forms):
        return np.log([[form.get(option, 1e-12) for option in options] for form in forms])

    choice = CHOICE.answer(logs({"A": 0.3, "B": 0.1}, {"A": 0.05, "B": 0.15}), options)
    rating = self_report(DEFAULT_SCALE).answer(
        logs({str(k): 2**k / 508 for k in range(1, 8)}), options
    )

    assert choice == pytest.approx((0.75, np.log(3), 0.3))
    assert rating == pytest.approx((1538 / 254, np.log(2), 0.5))
