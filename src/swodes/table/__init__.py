"""Internal. A campaign: its commands, its event log, and what each seat may see.

A front end may use these. The import contract in `pyproject.toml` keeps it from the working parts.

To open one:
    `campaign.Campaign`, `demo.stock_demo`, `storage.backups.back_up`, and `storage.store.Store` for a file
    that is not in play.
To change it, `Campaign.do(seat, request_id, command, ...)` with a command from:
    `commands`: `books`, `checks`, `editing`, `gear`, `house_rules`, `import_export`, `journal`, `members`,
    `powers`, `rolling` and `seats`;
    `fight`: `actions`, `attacks`, `encounters`, `gm_overrides`, `results` and `rounds`;
    `undo`.
To read it:
    `views.visibility.view_of` for all that one seat may see, the other modules of `views` and `search`, and
    `fight.panel` and `fight.gm_views`. They return the types in `records`.
For slow work, which runs in other processes:
    `book_service.service.BookService`, with the functions of `book_service.jobs` and `handout_picture`.
"""
