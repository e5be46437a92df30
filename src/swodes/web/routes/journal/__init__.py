"""Routes for notes, handouts and evenings."""

from swodes.web.routes.journal import evenings, handouts, notes

routes = [*notes.routes, *handouts.routes, *evenings.routes]
