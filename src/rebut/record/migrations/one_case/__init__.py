"""The data migration of revision 0005, from a copy of the case in every run to one case that runs add to.

It works on JSON and SQL alone, and imports none of Rebut's models, so that later changes to those cannot break it.

`old_runs` reads a family of linked runs, and `history` turns it into one case, which `writing` stores.
"""
