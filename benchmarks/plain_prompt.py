"""The baseline for the keyless method: its model gets a whole task in one prompt, and reasons before it answers."""

from collections.abc import Sequence

import torch

from rebut.models.embedded.choosing import text_to_text
from rebut.models.embedded.encoders import Encoders
from rebut.sources.corpus import Corpus
from rebut.sources.files import read_paths

REASONING = 100  # Tokens.
BATCH = 8
LABELS = {"yes": "supported", "no": "refuted", "it is not possible to tell": "unknown"}


def answers(tasks: Sequence[str], options: Sequence[str]) -> list[str]:
    """Pick for each task the option that is likeliest after the reasoning, so that no answer is lost to wording."""
    order, found = sorted(set(tasks), key=lambda task: (len(task), task)), {}
    for start in range(0, len(order), BATCH):
        batch = order[start : start + BATCH]
        found |= zip(batch, answer_batch(batch, options), strict=True)
    return [found[task] for task in tasks]


@torch.inference_mode()
def answer_batch(tasks: Sequence[str], options: Sequence[str]) -> list[str]:
    tokenizer, model = text_to_text(Encoders().questions)
    listed = "\n".join(f"- {option}" for option in options)
    prompts = [f"{task}\nOptions:\n{listed}\nLet's think step by step." for task in tasks]
    inputs = tokenizer(prompts, padding=True, return_tensors="pt")
    read = {"encoder_outputs": model.get_encoder()(**inputs), "attention_mask": inputs.attention_mask}
    said = tokenizer.batch_decode(model.generate(**read, max_new_tokens=REASONING), skip_special_tokens=True)
    reasonings = [reply.partition("answer")[0].rpartition(".")[0] for reply in said]

    def likelihoods(option: str) -> torch.Tensor:
        answers = [f"{reasoning}. The answer: {option}." for reasoning in reasonings]
        replies = tokenizer(answers, padding=True, return_tensors="pt")
        odds = model(**read, labels=replies.input_ids).logits.log_softmax(-1)
        return (odds.gather(-1, replies.input_ids[..., None])[..., 0] * replies.attention_mask).sum(1)

    return [options[n] for n in torch.stack([likelihoods(option) for option in options]).argmax(0)]


def labels(claims: Sequence[str], documents: str) -> list[str]:
    """Label each claim, shown with the three passages that a keyword search finds for it."""
    corpus, tasks = Corpus(read_paths([documents]).files), []
    for claim in claims:
        found = "\n".join(passage.text for passage in corpus.passages(corpus.keyword_search(claim, 3)))
        tasks.append(f"{found}\n\nDoes the text above show that this claim is true? {claim}")
    return [LABELS[answer] for answer in answers(tasks, list(LABELS))]
