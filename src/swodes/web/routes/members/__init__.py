"""Routes for the party and the cast."""

from swodes.web.routes.members import cast, character_builder, editing, gear, portraits, sheet

# The fixed addresses come before /cast/{member}.
routes = [
    *character_builder.routes,
    *cast.routes,
    *gear.routes,
    *editing.routes,
    *portraits.routes,
    *sheet.routes,
]
