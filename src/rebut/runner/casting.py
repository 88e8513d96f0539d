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
    """Resolve each model's options: from `base_url`, then its table in the configuration, then the stored run."""
    stored = stored or {}
    tables = {
        name: config.models.get(name) or config.models.get(split_effort(name)[0], ModelOptions()) for name in names
    }
    moved = _served_at_base_url(tables) if base_url else []
    stored_url = next((options.base_url for name, options in stored.items() if name.startswith("compat:")), None)
    chosen = {}
    for name, table in tables.items():
        fields = {"base_url": config.base_url or stored_url} if name.startswith("compat:") else {}
        fields |= given(stored.get(name, ModelOptions()).model_dump())
        fields |= given(table.model_dump())
        if name in moved:
            fields["base_url"] = base_url
        chosen[name] = validated(ModelOptions, fields)
        ModelCard(name, chosen[name])  # Refuses an unknown provider.
    return chosen


def _served_at_base_url(tables: Mapping[str, ModelOptions]) -> list[str]:
    """List the models that `--base-url` is for: the `compat:` ones, or else those of the one provider in use.

    One that is configured with an address of its own keeps it, unless it is the only one.
    """
    providers = {name.partition(":")[0] for name in tables} - {"local"}
    if "compat" not in providers and len(providers) != 1:
        raise InputError("It is not clear which model --base-url is for. Name that model as compat:NAME.")
    provider = "compat" if "compat" in providers else providers.pop()
    names = [name for name in tables if name.partition(":")[0] == provider]
    return names if len(names) == 1 else [name for name in names if not tables[name].base_url]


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
    # A `compat:` server on this machine may be a gateway to a paid service, but a local Ollama runs the model itself.
    may_charge = [card for card in cards if not (card.provider == "ollama" and card.self_hosted)]
    if unpriced := [card.name for card in may_charge if not (card.priced or card.assumed_rates)]:
        notes.append(f"{', '.join(unpriced)}: unpriced, so the cap on calls bounds the cost and the budget cannot.")
    if on_a_plan := [card.name for card in cards if card.provider == "chatgpt"]:
        notes.append(f"{', '.join(on_a_plan)}: it uses your ChatGPT plan's allowance, which the budget does not count.")
    return notes
