"""Force powers, in a fight or outside one."""
