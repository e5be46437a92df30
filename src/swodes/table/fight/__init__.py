"""Fights at the table.

`records` are stored, and `roster` joins them into a `FighterState`, which is who makes any roll, in a fight
or not. The commands are in `encounters`, `rounds`, `attacks`, `harm`, `actions`, `force_points`, `results`
and `gm_overrides`; `resolving` carries an action on as its dice fall. `squads` says who is listed
together, and `medpacs` keeps the count of first aid. Pages are made from `view`,
`action_view`, `panel` and `gm_views`.
"""
