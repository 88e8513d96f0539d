"""Models ranked by a round robin of matches."""

from rebut.runner.study import Study
from rebut.studies.tournament.assembly import assemble_tournament
from rebut.studies.tournament.fixtures import estimate, review
from rebut.studies.tournament.protocol import hold, review_recasting, tournament
from rebut.studies.tournament.schedule import Schedule
from rebut.studies.types import TournamentResult

STUDY = Study(
    name="tournament",
    assemble=assemble_tournament,
    protocol=tournament,
    size=lambda schedule: len(schedule.fixtures),
    unit=hold,
    options=Schedule,
    result=TournamentResult,
    roles=lambda _: (),
    estimate=estimate,
    searches=lambda schedule: 3 * len(schedule.fixtures),
    review=review,
    review_recasting=review_recasting,
)
