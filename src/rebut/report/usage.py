"""A run's models, calls and cost, each in one line."""

from rebut.record.results import Estimate, Health, Usage
from rebut.text import counted


def health_line(health: Health) -> str:
    lost = f", {health.lost} lost in an interruption" if health.lost else ""
    return f"{counted(health.valid, 'valid call')}, {health.retried} retried, {health.failed} failed{lost}"


def _dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.1 or not amount else f"${amount:.4f}"


def estimate_line(estimate: Estimate) -> str:
    usage = estimate.usage
    if estimate.low_usd == estimate.high_usd:
        return usage_line(usage)
    money = f"{_dollars(estimate.low_usd)} to {_dollars(estimate.high_usd)}"
    if unpriced := ", ".join(usage.unpriced_models):
        money += f", with {unpriced} unpriced"
    return f"{money}; {_work(usage)}"


def usage_line(usage: Usage) -> str:
    amount = usage.priced_cost_usd
    money = _dollars(amount)
    if usage.unpriced_models:
        unpriced = f"unpriced ({', '.join(usage.unpriced_models)})"
        money = f"{money} plus {unpriced}" if amount else unpriced
    if possible := usage.possible_cost_usd:
        money += f", perhaps up to {_dollars(amount + possible)} in all"
    return f"{money}; {_work(usage)}"


def _work(usage: Usage) -> str:
    searches = f"{counted(usage.searches, 'web search', 'web searches')}; " if usage.searches else ""
    return f"{searches}{counted(usage.calls, 'call')}, {usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"


def models_line(cast: dict[str, str], calls: int, idle: str) -> str:
    """Name the cast, unless it is only the embedded language model that a keyless run never calls."""
    if calls or not cast:
        return _cast(cast)
    if all(model.startswith("local:") for model in cast.values()):
        return "No model writes any text in this run."
    return f"{_cast(cast)}, {idle}"


def _cast(cast: dict[str, str]) -> str:
    roles = {model: [role for role in cast if cast[role] == model] for model in cast.values()}
    return "; ".join(f"{model} ({', '.join(names)})" for model, names in roles.items())
