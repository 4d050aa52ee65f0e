from objectives import *  # noqa: F403
