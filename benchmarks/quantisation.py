"""What eight-bit weights cost the embedded model: perplexity and next-token agreement against float32.

Usage: python benchmarks/quantisation.py DATA/motions/democratization/democratization.txt
"""

import sys
import time
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from rebut.models.catalog import EMBEDDED_DEFAULT
from rebut.models.embedded import hub, loading

folder = hub.fetch(EMBEDDED_DEFAULT.removeprefix("local:"))
text = Path(sys.argv[1]).read_text(encoding="utf-8")
tokens = AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt").input_ids[:, :500]
model, exact = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32), None
for name in ("float32", "eight-bit"):
    if exact is not None:
        loading.shrink(model)
    began = time.process_time()
    with torch.inference_mode():
        output = model(tokens, labels=tokens)
    speed, choices = tokens.numel() / (time.process_time() - began), output.logits.argmax(-1)
    exact = choices if exact is None else exact
    agreement = (choices == exact).float().mean()
    print(f"{name}: perplexity {output.loss.exp():.2f}, agreement {agreement:.1%}, reads {speed:.0f} tokens/s")
