"""A real llama.cpp server on loopback, with the smallest chat model. Run as a program, it serves a GGUF file."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONTEXT = 4_096


@contextmanager
def serving(file, folder, context=CONTEXT):
    """The server's address. It stops when its input closes, so it cannot outlive the tests."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        (folder / "server.log").open("w") as log,
        subprocess.Popen([sys.executable, __file__, file, str(context)], stderr=log, **pipes) as server,
    ):
        yield next(line.strip() for line in server.stdout if line.startswith("http")) + "/v1"


def write_gguf(file):
    import gguf
    import safetensors

    from rebut.models.embedded.hub import fetch

    source = Path(fetch(MODEL))
    config = json.loads((source / "config.json").read_text())
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_context_length(CONTEXT)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    tokenizer = json.loads((source / "tokenizer.json").read_text(encoding="utf-8"))
    vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head, eight_bit = config["hidden_size"] // config["num_attention_heads"], gguf.GGMLQuantizationType.Q8_0
    for name, stored in safetensors.deserialize((source / "model.safetensors").read_bytes()):
        bits = np.frombuffer(stored["data"], np.uint16).astype(np.uint32) << 16  # bfloat16 is half of a float32.
        weights = bits.view(np.float32).reshape(stored["shape"])
        if name.endswith(("q_proj.weight", "k_proj.weight")):  # llama.cpp rotates neighbours, and not halves.
            weights = weights.reshape(-1, 2, head // 2, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        name = names.get_name(name, try_suffixes=[".weight"])
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
        else:
            writer.add_tensor(name, gguf.quantize(weights, eight_bit), raw_dtype=eight_bit)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    import xllamacpp

    parameters = xllamacpp.CommonParams()
    parameters.model.path = sys.argv[1]
    parameters.n_ctx = int(sys.argv[2])
    parameters.n_parallel, parameters.kv_unified = 4, True  # The defaults of llama-server: four slots, one cache.
    parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = 1
    parameters.sampling.dry_multiplier = 0.8  # Without it, so small a model repeats itself until it is cut off.
    running = xllamacpp.Server(parameters)
    print(running.listening_address, flush=True)
    sys.stdin.read()
