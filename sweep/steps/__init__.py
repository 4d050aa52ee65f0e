"""The steps of a study: prepare, plan, search, select, test, publish and export."""
