"""The tools that seats use.

Every seat reads through `loop.py`. `investigator.py` gives that loop the five tools of `sources.py`.
A plan also acts, so its calls go through `toolbox.py`, which asks for approval. Its tools are in `builtin.py`,
`workspace.py` and `servers.py`.
"""
