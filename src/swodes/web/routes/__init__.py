"""Every route, one package for each part of the table."""

from swodes.web.routes import books, campaign, fight, journal, members, play

ROUTES = [*campaign.routes, *play.routes, *fight.routes, *books.routes, *members.routes, *journal.routes]
