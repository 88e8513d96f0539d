"""Storing a message with its remedies as codes, so that each face can word them when it shows the message."""

from typing import Annotated, Any

from pydantic import (
    PlainSerializer,
    SerializationInfo,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    WrapValidator,
)

from rebut.remedies import Advice, Message, Remedy, advice_in, parts_of

# The context in which to dump a model for the store. In any other, a message is a string in the command's words.
CODED = {"remedies": "coded"}


def encode(message: str) -> str | list[Any]:
    """List a message's text and the codes of its remedies. One that has no remedy stays a string."""
    if not advice_in(message):
        return message
    return [
        part if isinstance(part, str) else {"remedy": part.remedy.name, "blanks": part.blanks}
        for part in parts_of(message)
    ]


def decode(parts: list[Any]) -> Message:
    return Message(
        *(part if isinstance(part, str) else Advice(Remedy[part["remedy"]], part["blanks"]) for part in parts)
    )


def _validate(value: Any, as_string: ValidatorFunctionWrapHandler) -> Any:
    if isinstance(value, list):
        return decode(value)
    return value if isinstance(value, Message) else as_string(value)


def _serialise(message: str, info: SerializationInfo) -> Any:
    if info.context == CODED:
        return encode(message)
    return str.__str__(message)  # A plain copy, without the parts.


# The type of a field that may hold a `Message`. One of type `str` would keep only the command's words.
MessageField = Annotated[str, WrapValidator(_validate), PlainSerializer(_serialise), WithJsonSchema({"type": "string"})]
