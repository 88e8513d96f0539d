"""The baseline for the keyless verdict: its model gets a whole task in one prompt, and reasons before it answers."""

import torch

from rebut.models.embedded.choosing import text_to_text
from rebut.models.embedded.encoders import Encoders

REASONING = 100  # Tokens.


def answer(task: str, options: list[str]) -> str:
    """The option that the model finds likeliest to follow its reasoning, so that no reply is lost to its wording."""
    tokenizer, model = text_to_text(Encoders().questions)
    listed = "\n".join(f"- {each}" for each in options)
    inputs = tokenizer(f"{task}\nOptions:\n{listed}\nLet's think step by step.", return_tensors="pt")
    with torch.inference_mode():
        read = model.get_encoder()(**inputs)
        said = tokenizer.decode(model.generate(encoder_outputs=read, max_new_tokens=REASONING)[0], True)
        reasoning = said.partition("answer")[0].rpartition(".")[0]

        def surprise(option: str) -> float:
            labels = tokenizer(f"{reasoning}. The answer: {option}.", return_tensors="pt").input_ids
            return float(model(encoder_outputs=read, labels=labels).loss) * labels.numel()

        return min(options, key=surprise)
