"""The scorer itself. It takes data and returns data: no Django, no clock, no network."""
