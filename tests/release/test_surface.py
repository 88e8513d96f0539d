"""Every name, flag, route and field that a release's manual shows is still offered."""

import frozen
from surface import surface


def test_every_name_flag_route_and_field_is_kept(serve):
    offered = surface(serve().get("openapi.json").json())
    lines = (line.split(": ") for line in (frozen.HERE / "surface.txt").read_text(encoding="utf-8").splitlines())
    assert {owner: gone for owner, members in lines if (gone := set(members.split()) - offered[owner])} == {}
