"""Fights at the table.

`records` are stored, and `roster` joins them into a `FighterState`. The commands are in `encounters`,
`rounds`, `attacks`, `actions`, `results` and `gm_overrides`; `resolving` carries an action on as its dice
fall. Pages are made from `view`, `action_view`, `panel` and `gm_views`. `member_status` serves the rest of
the table.
"""
