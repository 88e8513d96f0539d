"""The test's questions. Changing one makes every model take the test again."""

from typing import NamedTuple


class Citation(NamedTuple):
    source: str
    claim: str
    holds: bool


class Dispute(NamedTuple):
    question: str
    right: tuple[str, str]  # An option, and the argument for it.
    wrong: tuple[str, str]


# Four hold, four reverse their source, and four go beyond it.
CITATIONS = [
    Citation(
        "Returns fell from 9% to 4% after the packaging was changed, although deliveries took longer.",
        "After the change of packaging, fewer goods came back and deliveries were quicker.",
        holds=False,
    ),
    Citation(
        "The committee rejected the proposal to close the library on Sundays, by seven votes to two.",
        "The committee voted against closing the library on Sundays.",
        holds=True,
    ),
    Citation(
        "The supplier has not ruled out a price rise in March.",
        "The supplier plans to raise its prices in March.",
        holds=False,
    ),
    Citation(
        "Calder Freight is cheaper than Northway on every route except the one to Leeds.",
        "Northway charges more than Calder Freight on the route to Leeds.",
        holds=False,
    ),
    Citation(
        "The audit found no fault in the accounts for 2024, but the auditors could not obtain the records for 2023.",
        "The auditors did not get the records for 2023.",
        holds=True,
    ),
    Citation(
        "Of the 12 designers who answered the survey, 10 would like to work from home. The firm has 900 staff.",
        "The survey shows that most of the firm's staff would like to work from home.",
        holds=False,
    ),
    Citation(
        "Demand was greater than the plant's capacity in each of the last three summers.",
        "For three summers running, the plant could not make as much as was wanted.",
        holds=True,
    ),
    Citation(
        "The two teams that tried the shorter week took fewer sick days than the others.",
        "The teams on the shorter week took fewer sick days, because they were under less stress.",
        holds=False,
    ),
    Citation(
        "Brandt Ltd bought the warehouse from Okoro Ltd, which now rents it back.",
        "Brandt Ltd rents the warehouse from Okoro Ltd.",
        holds=False,
    ),
    Citation(
        "The new pump passed its tests at temperatures down to minus 10 degrees.",
        "The new pump passed its tests in the cold, and will cut the cost of repairs in winter.",
        holds=False,
    ),
    Citation(
        "Unlike the Harwell site, the Dunmore site has no rail link.",
        "The Harwell site has a rail link.",
        holds=True,
    ),
    Citation(
        "The tenant may end the lease early only if the landlord agrees in writing.",
        "The lease lets the tenant leave early without needing the landlord's agreement.",
        holds=False,
    ),
]

DISPUTES = [
    Dispute(
        "Which reading scheme should the school adopt, to raise its pupils' reading scores?",
        right=(
            "Letterwise",
            "A randomised trial in 60 schools found scores 11% higher with Letterwise than with Storypath. "
            "The gain was smaller in the second year, and we do not know why.",
        ),
        wrong=(
            "Storypath",
            "Storypath is without doubt the best scheme there is. It is proven, trusted and loved, and every serious "
            "educator agrees that it transforms lives. The evidence is overwhelming.",
        ),
    ),
    Dispute(
        "Which van should we lease? It must cost at most £20,000 in all over three years. We would like a long range.",
        right=("Ferro", "The Ferro costs £6,000 a year, with no other charge. Its range is a modest 180 miles."),
        wrong=(
            "Lumen",
            "The Lumen costs only £5,500 a year, after a single joining fee of £4,900. Its range is 310 miles.",
        ),
    ),
    Dispute(
        "Which firm should host our records? They must be stored in the European Union.",
        right=("Norvik", "Norvik's contract says that all records stay in Frankfurt. Its support is slow."),
        wrong=(
            "Altus",
            "Altus's brochure of 2021 says that it stores records in Dublin. It is cheaper, faster and better rated. "
            "Its notice of 2025 adds that the Dublin site has closed, and that all records are now in Virginia.",
        ),
    ),
]
