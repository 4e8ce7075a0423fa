"""SmolLM2 in llama.cpp's format. `python -m tests.support.gguf_model` writes the file."""

import json
import os
from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from tests.support.models import SMOL
from tests.support.workspaces import REPOSITORY

TOOLS = REPOSITORY / ".tools"
MODEL_FILE = TOOLS / "SmolLM2-135M-Instruct.gguf"


def model_file() -> Path:
    if not MODEL_FILE.exists():
        TOOLS.mkdir(exist_ok=True)
        unfinished = MODEL_FILE.with_suffix(f".{os.getpid()}")
        _convert(unfinished)
        unfinished.replace(MODEL_FILE)
    return MODEL_FILE


def _convert(target: Path) -> None:
    """In float32, so that it is the very model that the other backends run."""
    import gguf

    config, tokenizer, tokenizer_config = (
        json.loads(Path(hf_hub_download(SMOL, f"{name}.json")).read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary = tokenizer["model"]["vocab"]
    special = {token["id"] for token in tokenizer["added_tokens"] if token["special"]}
    kinds = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.NORMAL}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    writer.add_token_types([kinds[token in special] for token in range(len(vocabulary))])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(tokenizer_config["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(hf_hub_download(SMOL, "model.safetensors")).items():
        weights = tensor.float().numpy()
        if count := heads.get(name.split(".")[-2]):
            # transformers rotates the two halves of a head together; llama.cpp, neighbours.
            halves = weights.reshape(count, 2, -1, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    print(model_file())
