"""Internal. A campaign: its commands, its event log, and what each seat may see."""
