from sweep import *  # noqa: F403
