"""Converts SmolLM2 or SmolVLM for llama.cpp, without torch: to_gguf.py MODEL FOLDER.

It writes `text.gguf`, and `mmproj.gguf` for a model that sees. It needs huggingface_hub, gguf and numpy.
"""

import json
import struct
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download

SEEING = ("model.vision_model.", "model.connector.")


def tensors(checkpoint):
    raw = (checkpoint / "model.safetensors").read_bytes()
    start = 8 + struct.unpack("<Q", raw[:8])[0]
    for name, entry in json.loads(raw[8:start]).items():
        if name != "__metadata__":
            assert entry["dtype"] == "BF16", name
            first, last = entry["data_offsets"]
            bits = np.frombuffer(raw, "<u2", (last - first) // 2, start + first).astype(np.uint32) << 16
            yield name, bits.view(np.float32).reshape(entry["shape"])


def write_text(checkpoint, config, path):
    heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]
    out = gguf.GGUFWriter(path, "llama")
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(heads)
    out.add_head_count_kv(kv_heads)
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_dimension_count(config["hidden_size"] // heads)
    out.add_vocab_size(config["vocab_size"])
    add_tokenizer(checkpoint, out)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in tensors(checkpoint):
        if name.startswith(SEEING):
            continue
        # llama.cpp wants the two rotary halves of each head interleaved.
        if count := heads if "q_proj" in name else kv_heads if "k_proj" in name else 0:
            halves = tensor.reshape(count, 2, tensor.shape[0] // count // 2, -1)
            tensor = halves.swapaxes(1, 2).reshape(tensor.shape)
        add_tensor(out, names, name.replace("text_model.", ""), tensor, quantized=tensor.ndim == 2)
    finish(out)


def add_tokenizer(checkpoint, out):
    tokenizer = json.loads((checkpoint / "tokenizer.json").read_text())
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    vocabulary = tokenizer["model"]["vocab"] | special
    tokens = sorted(vocabulary, key=vocabulary.get)
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types(
        [gguf.TokenType.CONTROL if one in special else gguf.TokenType.NORMAL for one in tokens]
    )
    gguf.SpecialVocab(checkpoint, load_merges=True).add_to_gguf(out)
    out.add_add_bos_token(False)


def write_vision(checkpoint, config, path):
    vision = config["vision_config"]
    preprocessor = json.loads((checkpoint / "preprocessor_config.json").read_text())
    out = gguf.GGUFWriter(path, "clip")
    out.add_clip_has_vision_encoder(True)
    out.add_clip_projector_type("idefics3")
    out.add_vision_projection_dim(config["text_config"]["hidden_size"])
    out.add_vision_projector_scale_factor(config["scale_factor"])
    out.add_vision_image_size(vision["image_size"])
    # With no preproc_image_size a picture is one tile, and not up to 17, each of which costs a CPU 20 s.
    out.add_vision_patch_size(vision["patch_size"])
    out.add_vision_embedding_length(vision["hidden_size"])
    out.add_vision_feed_forward_length(vision["intermediate_size"])
    out.add_vision_block_count(vision["num_hidden_layers"])
    out.add_vision_head_count(vision["num_attention_heads"])
    out.add_vision_attention_layernorm_eps(vision["layer_norm_eps"])
    out.add_vision_use_gelu(True)
    out.add_vision_image_mean(preprocessor["image_mean"])
    out.add_vision_image_std(preprocessor["image_std"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, vision["num_hidden_layers"])
    for name, tensor in tensors(checkpoint):
        if name.startswith(SEEING):
            add_tensor(out, names, name, tensor, quantized=tensor.ndim == 2 and ".embeddings." not in name)
    finish(out)


def add_tensor(out, names, name, tensor, quantized):
    name = names.get_name(name, try_suffixes=(".weight", ".bias"))
    if quantized:
        kind = gguf.GGMLQuantizationType.Q8_0
        out.add_tensor(name, gguf.quantize(tensor, kind), raw_dtype=kind)
    else:
        out.add_tensor(name, tensor)


def finish(out):
    out.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


def main(model, folder):
    wanted = ["*.json", "*.txt", "model.safetensors"]
    checkpoint = Path(snapshot_download(model, allow_patterns=wanted, ignore_patterns=["*/*"]))
    config = json.loads((checkpoint / "config.json").read_text())
    write_text(checkpoint, config.get("text_config", config), folder / "text.gguf")
    if "vision_config" in config:
        write_vision(checkpoint, config, folder / "mmproj.gguf")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
