"""Internal. A campaign: a small core, and one folder for each feature.

`features.open_campaign` opens one. `Campaign.do(seat, request_id, command, ...)` changes it with a feature's
command, and `view.view_of` gives all that one seat may see. `pyproject.toml` lists the modules that a front
end may import.
"""
