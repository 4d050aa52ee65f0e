"""What a study takes from outside lstmsweep. It is recorded once, so that every later step uses the very same."""

from dataclasses import dataclass, field

from lstmsweep.search_spaces import EncoderConfig, Network

from .baselines.chronos_weights import ChronosWeights


@dataclass(frozen=True)
class Externals:
    chronos: ChronosWeights | None = None
    encoders: dict[str, str] = field(default_factory=dict)
    """What the user's functions returned, as Keras's JSON, by `EncoderConfig.key`. So no job imports their modules."""

    def encoder(self, network: Network) -> str | None:
        """None for an architecture that is built in."""
        config = EncoderConfig.of(network)
        return self.encoders[config.key] if config else None

    def used_by(self, networks: list[Network], chronos: bool) -> Externals:
        """The part that a saved model needs."""
        keys = [config.key for config in map(EncoderConfig.of, networks) if config]
        return Externals(self.chronos if chronos else None, {key: self.encoders[key] for key in keys})
