"""A model server on loopback, so that tests and benchmarks take the real HTTP path without a real provider."""

from standin.answers import Answer
from standin.players import play
from standin.server import Seen, StandIn

__all__ = ["Answer", "Seen", "StandIn", "play"]
