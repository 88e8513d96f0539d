"""Who plays each role, and within what limits."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from rebut.engine.spec import Limits, Spec
from rebut.errors import InputError, nearest
from rebut.models.catalog import EMBEDDED_DEFAULT, ModelCard, ModelOptions, split_effort
from rebut.models.served import Served, ask_compatible, ask_ollama
from rebut.remedies import Message, Remedy
from rebut.runner.config import Config, given, validated
from rebut.runner.settings import RunSettings


def cast_roles(roles: Sequence[str], settings: RunSettings, config: Config) -> dict[str, str]:
    """Choose each role's model: its own argument, then `model`, then the configuration, then the embedded model."""
    named = named_roles(roles, settings)
    return {role: named.get(role) or config.roles.get(role) or config.model or EMBEDDED_DEFAULT for role in roles}


def named_roles(roles: Sequence[str], settings: RunSettings) -> dict[str, str]:
    """Return the model of each role that this call's arguments name."""
    named = {role.strip().lower(): model.strip() for role, model in (settings.get("roles") or {}).items()}
    for role in named:
        if role not in roles:
            raise InputError(f"Unknown role '{role}'. {nearest(role, roles)}")
    everyone = settings.get("model")
    cast = named if everyone is None else dict.fromkeys(roles, everyone.strip()) | named
    if not all(cast.values()):
        raise InputError("A model's name is empty. Write PROVIDER:NAME.")
    return cast


def model_options(
    names: Sequence[str], base_url: str | None, config: Config, stored: Mapping[str, ModelOptions] | None = None
) -> dict[str, ModelOptions]:
    """Resolve each model's options. `base_url` applies to the `compat:` models, or else to the one provider used."""
    hosted = {name.partition(":")[0] for name in names} - {"local"}
    if base_url and "compat" not in hosted and len(hosted) != 1:
        raise InputError("It is not clear which model --base-url is for. Name that model as compat:NAME.")
    inherited = next((options.base_url for name, options in (stored or {}).items() if name.startswith("compat:")), None)
    chosen = {}
    for name in dict.fromkeys(names):
        provider = name.partition(":")[0]
        configured = config.models.get(name) or config.models.get(split_effort(name)[0], ModelOptions())
        fields = {"base_url": config.base_url or inherited} if provider == "compat" else {}
        fields |= given((stored or {}).get(name, ModelOptions()).model_dump())
        fields |= given({"base_url": base_url}) if provider == "compat" or {provider} == hosted else {}
        chosen[name] = validated(ModelOptions, fields | given(configured.model_dump()))
        ModelCard(name, chosen[name])  # Refuses an unknown provider.
    return chosen


def ask_servers(models: Mapping[str, ModelOptions], keys: Mapping[str, str] | None) -> dict[str, Served]:
    """Ask Ollama and the user's own servers about these models. No model is loaded or called."""
    answers = {}
    for name, options in models.items():
        card = ModelCard(name, options)
        if card.provider == "ollama" or card.self_hosted:
            ask = ask_ollama if card.provider == "ollama" else ask_compatible
            with suppress(InputError):  # A missing key is reported when the run gets ready.
                answers[name] = ask(card.endpoint, card.model_id, card.key(keys or {}))
    return {name: served for name, served in answers.items() if served}


def limits(base: Limits, settings: RunSettings) -> Limits:
    return validated(Limits, base.model_dump() | given(settings, "budget", "max_calls", "concurrency", "timeout"))


def recast(spec: Spec, cast: Mapping[str, str], settings: RunSettings, config: Config) -> Spec:
    """Return a stored run's spec with new models for some roles. With none, `base_url` applies to those it has."""
    names = list((cast or spec.cast).values())
    models = spec.models | model_options(names, settings.get("base_url"), config, spec.models)
    changed = {name for name in names if name in cast.values() or models[name] != spec.models.get(name)}
    unknown = {name: models[name] for name in names if name in changed or name not in spec.served}
    update: dict[str, object] = {
        "cast": spec.cast | dict(cast),
        "models": models,
        "served": spec.served | ask_servers(unknown, settings.get("keys")),
        "seat_tests": {name: test for name, test in spec.seat_tests.items() if name not in changed},
        "limits": limits(spec.limits, settings),
    }
    if (lookups := settings.get("lookups")) is not None:
        update["lookups"] = validated(Config, {"lookups": lookups}).lookups
    return spec.model_copy(update=update)


def handovers(before: Spec, after: Spec, begun: Collection[str]) -> list[str]:
    """Write a note for each role that has `begun` and now changes its model. The cast names only the present one."""
    changed = [role for role in sorted(before.cast) if role in begun and before.cast[role] != after.cast[role]]
    for role in before.speaking_roles():
        if role in begun and before.card(role).small != after.card(role).small:
            raise InputError(
                Message(
                    f"{role} has finished calls, and small and capable models are asked different things. ",
                    Remedy.KEEP_PROFILE,
                )
            )
    return [f"{role} began on {before.cast[role]} and went on with {after.cast[role]}." for role in changed]


def warnings(spec: Spec) -> list[str]:
    cards = {card.name: card for card in map(spec.card, spec.speaking_roles())}.values()
    notes = []
    for card in cards:
        if rates := card.assumed_rates:
            notes.append(
                f"{card.name} is not in the price list, so the budget counts it at its vendor's dearest price: "
                f"${rates.input:g} in and ${rates.output:g} out for a million tokens. "
                "Set its input_price and output_price in the configuration to have it counted at its own."
            )
    if unpriced := [card.name for card in cards if not (card.priced or card.assumed_rates)]:
        notes.append(f"{', '.join(unpriced)}: unpriced, so the cap on calls bounds the cost and the budget cannot.")
    if on_a_plan := [card.name for card in cards if card.provider == "chatgpt"]:
        notes.append(f"{', '.join(on_a_plan)}: it uses your ChatGPT plan's allowance, which the budget does not count.")
    return notes
