"""Every route, one package for each part of the table."""

from swodes.web.routes import books, campaign, fight, members, play

ROUTES = [*campaign.routes, *play.routes, *fight.routes, *books.routes, *members.routes]
