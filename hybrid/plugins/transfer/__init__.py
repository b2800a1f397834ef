"""The deep-transfer system: `linguistics.transfer`, with the engine's tokens and n-gram model."""
