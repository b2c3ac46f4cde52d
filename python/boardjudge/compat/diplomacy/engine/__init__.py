"""Games, powers, maps, messages and pictures."""
