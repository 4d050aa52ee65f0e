"""Keras and JAX, set up for a worker. Import them from here, because the settings must come first."""

import os
import platform
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from platformdirs import user_cache_path

from lstmsweep.search_spaces import StudyError

os.environ["KERAS_BACKEND"] = "jax"
os.environ["PJRT_NPROC"] = "1"  # One XLA thread: the cores are shared out between workers instead.
# Unrolling takes a third of the compiler's time, and gains nothing here. XLA reads this option from its flags alone.
os.environ["XLA_FLAGS"] = f"--xla_backend_extra_options=xla_cpu_disable_loop_unrolling {os.getenv('XLA_FLAGS', '')}"
os.environ.setdefault("JAX_PLATFORMS", "cpu")  # On a GPU, the first worker would reserve most of its memory.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import jax
import keras

__all__ = ["compiled", "jax", "keras"]

if keras.backend.backend() != "jax":
    raise StudyError(f"This worker has Keras on {keras.backend.backend()}. Start it with KERAS_BACKEND=jax.")

# Less time to compile programs this small, and they run no slower.
_COMPILER_OPTIONS: dict[str, Any] = {
    "xla_backend_optimization_level": 1,
    "xla_cpu_parallel_codegen_split_count": 1,
    "xla_cpu_prefer_vector_width": 512,
    "xla_llvm_disable_expensive_passes": True,
}

# The cache holds machine code that will be run, so it is private to this user and this host.
_CACHE = user_cache_path("lstmsweep") / f"xla-{platform.node()}-{platform.machine()}"
with suppress(OSError):  # Without a cache, every program is compiled.
    _CACHE.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name, value in {
        "jax_compilation_cache_dir": str(_CACHE),
        "jax_compilation_cache_max_size": 200_000_000,
        "jax_persistent_cache_min_compile_time_secs": 0,
    }.items():
        jax.config.update(name, value)  # type: ignore[no-untyped-call]


def compiled(lowered: Any) -> Any:
    """The executable of a lowered function. XLA drops options between releases, and these only save time."""
    try:
        with _healing_cache():
            return lowered.compile(_COMPILER_OPTIONS)
    except jax.errors.JaxRuntimeError as error:
        if not (unknown := [name for name in _COMPILER_OPTIONS if name in str(error)]):
            raise
        del _COMPILER_OPTIONS[unknown[0]]
        return compiled(lowered)


@contextmanager
def _healing_cache() -> Iterator[None]:
    """JAX compiles anew when a cached program is damaged, but warns and keeps the damage. Empty the cache instead."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield
    if any("persistent compilation cache" in str(warning.message) for warning in caught):
        with suppress(OSError):
            shutil.rmtree(_CACHE)
            _CACHE.mkdir(mode=0o700)
