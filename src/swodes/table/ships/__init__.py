"""Vehicles between the shots: who sits where, the jobs of each seat, lost parts and their repair.

`stations` keeps the party's seats between scenes. `commands` has what a crew does, and `attempts` carries
those of its rolls that change something. `damage` has what the GM does outright. Pages are made from `view`
and `jobs`. A vehicle's condition, and who is aboard it in an encounter, are in the fight's records.
"""
