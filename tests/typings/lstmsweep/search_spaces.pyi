from search_spaces import *  # noqa: F403
