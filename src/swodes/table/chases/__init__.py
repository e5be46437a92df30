"""Chases: the gap between a quarry and each group that pursues it.

A chase belongs to an encounter, and each fighter's record holds its own gap. `groups` gathers the fighters
and places them, and `contest` rolls a round and moves the gaps. `commands` are the GM's, and `view` is the
track. A fight calls `groups` as it starts or is joined, and `contest` as each round begins.
"""
