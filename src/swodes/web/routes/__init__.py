"""Every route, one package or module for each part of the table."""

from swodes.web.routes import aftermath, books, campaign, countdowns, fight, journal, members, play

ROUTES = [
    *campaign.routes,
    *play.routes,
    *fight.routes,
    *countdowns.routes,
    *aftermath.routes,
    *books.routes,
    *members.routes,
    *journal.routes,
]
