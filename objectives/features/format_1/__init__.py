"""The inputs that models of format 1 were trained on. The `linear` baseline reads them too. All here is frozen."""
