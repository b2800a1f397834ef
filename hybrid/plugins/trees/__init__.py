"""Trees over the engine's tokens, for the plugins that need syntax."""
